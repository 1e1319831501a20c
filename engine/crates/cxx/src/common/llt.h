// Low-level types, and their sizes. A TypeSize is an integer that knows whether it is scalable.

uint64_t TypeSize::getFixed(uint64_t Bits) { return Bits; }
uint64_t TypeSize::getFixedValue() { return *this + 0; }
uint64_t TypeSize::getValue() { return *this; }
bool TypeSize::hasValue() { return true; }
bool TypeSize::isFixed() { return !isScalable(); }
bool TypeSize::isZero() { return getKnownMinValue() == 0; }
bool TypeSize::isKnownMultipleOf(uint64_t N) { return getKnownMinValue() % N == 0; }
bool TypeSize::isKnownLE(TypeSize A, TypeSize B) {
  return (A.isFixed() || B.isScalable()) && A.getKnownMinValue() <= B.getKnownMinValue();
}
bool TypeSize::isKnownLT(TypeSize A, TypeSize B) {
  return (A.isFixed() || B.isScalable()) && A.getKnownMinValue() < B.getKnownMinValue();
}
bool TypeSize::isKnownGE(TypeSize A, TypeSize B) { return TypeSize::isKnownLE(B, A); }
bool TypeSize::isKnownGT(TypeSize A, TypeSize B) { return TypeSize::isKnownLT(B, A); }

struct ElementCount {
  unsigned Least = 0;
  bool Scalable = false;
  ElementCount get(unsigned N, bool IsScalable) { return {N, IsScalable}; }
  ElementCount getFixed(unsigned N) { return {N, false}; }
  ElementCount getScalable(unsigned N) { return {N, true}; }
  unsigned getKnownMinValue() { return Least; }
  unsigned getFixedValue() { assert(!Scalable && "the count is scalable"); return Least; }
  bool isScalable() { return Scalable; }
  bool isFixed() { return !Scalable; }
  bool isScalar() { return !Scalable && Least == 1; }
  bool isVector() { return Least > !Scalable; }
  bool isKnownEven() { return Least % 2 == 0; }
  bool isKnownMultipleOf(unsigned N) { return Least % N == 0; }
  ElementCount divideCoefficientBy(unsigned N) { return {Least / N, Scalable}; }
  ElementCount multiplyCoefficientBy(unsigned N) { return {Least * N, Scalable}; }
  ElementCount operator*(unsigned N) { return multiplyCoefficientBy(N); }
  bool operator==(ElementCount Other) { return Least == Other.Least && Scalable == Other.Scalable; }
  bool operator!=(ElementCount Other) { return !(*this == Other); }
};

class LLT {
  LLT vector(ElementCount Count, LLT Element) { return vector_(Count.Least, Count.Scalable, Element); }
  LLT vector(ElementCount Count, unsigned Bits) { return LLT::vector(Count, scalar(Bits)); }
  LLT fixed_vector(unsigned N, LLT Element) { return vector_(N, false, Element); }
  LLT fixed_vector(unsigned N, unsigned Bits) { return vector_(N, false, scalar(Bits)); }
  LLT scalable_vector(unsigned N, LLT Element) { return vector_(N, true, Element); }
  LLT scalable_vector(unsigned N, unsigned Bits) { return vector_(N, true, scalar(Bits)); }
  LLT scalarOrVector(ElementCount Count, LLT Element) {
    return Count.isScalar() ? Element : LLT::vector(Count, Element);
  }
  LLT scalarOrVector(ElementCount Count, uint64_t Bits) { return scalarOrVector(Count, scalar(Bits)); }
  bool isScalar(unsigned Bits) { return isScalar() && getScalarSizeInBits() == Bits; }
  bool isPointerVector() { return isVector() && isPointerOrPointerVector(); }
  bool isByteSized() { return getSizeInBits().isKnownMultipleOf(8); }
  ElementCount getElementCount() { return {lanes_(), isScalable()}; }
  LLT changeElementCount(ElementCount Count) { return scalarOrVector(Count, getScalarType()); }
  LLT changeVectorElementCount(ElementCount Count) { return LLT::vector(Count, getElementType()); }
  LLT changeVectorElementType(LLT Element) { return LLT::vector(getElementCount(), Element); }
  LLT multiplyElements(int Factor) {
    return changeElementCount(isVector() ? getElementCount() * Factor : ElementCount::getFixed(Factor));
  }
  LLT divide(int Factor) {
    unsigned Whole = isVector() ? lanes_() : getScalarSizeInBits();
    assert(Factor != 1 && Whole % Factor == 0 && "the type cannot be divided by this");
    return isVector() ? changeElementCount({Whole / Factor, isScalable()}) : scalar(Whole / Factor);
  }
};

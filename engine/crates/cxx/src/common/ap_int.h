// APInt, in terms of the few operations of ap_int.rs. KnownBits is two of them.

class APInt {
  APInt getZero(unsigned Width) { return APInt(Width, 0); }
  APInt getMinValue(unsigned Width) { return APInt(Width, 0); }
  APInt getAllOnes(unsigned Width) { return ~APInt(Width, 0); }
  APInt getMaxValue(unsigned Width) { return ~APInt(Width, 0); }
  APInt getOneBitSet(unsigned Width, unsigned Bit) { return getBitsSet(Width, Bit, Bit + 1); }
  APInt getSignMask(unsigned Width) { return getOneBitSet(Width, Width - 1); }
  APInt getSignedMinValue(unsigned Width) { return getSignMask(Width); }
  APInt getSignedMaxValue(unsigned Width) { return ~getSignMask(Width); }
  APInt getLowBitsSet(unsigned Width, unsigned Count) { return getBitsSet(Width, 0, Count); }
  APInt getHighBitsSet(unsigned Width, unsigned Count) { return getBitsSet(Width, Width - Count, Width); }
  APInt getBitsSetFrom(unsigned Width, unsigned Low) { return getBitsSet(Width, Low, Width); }
  APInt getBitsSet(unsigned Width, unsigned Low, unsigned High) {
    assert(Low <= High && High <= Width && "these bits are not within the APInt");
    return getAllOnes(Width).shl(Low) & ~getAllOnes(Width).shl(High);
  }
  APInt getSplat(unsigned Width, APInt Part) {
    APInt Whole = Part.zext(Width);
    for (unsigned Done = Part.getBitWidth(); Done < Width; Done *= 2) Whole |= Whole << Done;
    return Whole;
  }
  bool isSameValue(APInt A, APInt B) {
    unsigned Width = max(A.getBitWidth(), B.getBitWidth());
    return A.zext(Width) == B.zext(Width);
  }

  unsigned countl_one() { return (~*this).countl_zero(); }
  unsigned countr_one() { return (~*this).countr_zero(); }
  unsigned countLeadingZeros() { return countl_zero(); }
  unsigned countLeadingOnes() { return countl_one(); }
  unsigned countTrailingZeros() { return countr_zero(); }
  unsigned countTrailingOnes() { return countr_one(); }
  unsigned getActiveBits() { return getBitWidth() - countl_zero(); }
  unsigned getNumSignBits() { return isNegative() ? countl_one() : countl_zero(); }
  unsigned getSignificantBits() { return getBitWidth() - getNumSignBits() + 1; }
  unsigned logBase2() { return getActiveBits() - 1; }
  unsigned ceilLogBase2() { return (*this - 1).getActiveBits(); }
  int exactLogBase2() { return isPowerOf2() ? int(logBase2()) : -1; }
  uint64_t getLimitedValue(uint64_t Limit = UINT64_MAX) { return ugt(Limit) ? Limit : getZExtValue(); }
  std::optional<uint64_t> tryZExtValue() { if (isIntN(64)) return getZExtValue(); return nullopt; }
  std::optional<int64_t> trySExtValue() { if (isSignedIntN(64)) return getSExtValue(); return nullopt; }

  bool operator[](unsigned Bit) { return extractBits(1, Bit) == 1; }
  bool isZero() { return *this == 0; }
  bool isOne() { return *this == 1; }
  bool isAllOnes() { return ~*this == 0; }
  bool isMinValue() { return isZero(); }
  bool isMaxValue() { return isAllOnes(); }
  bool getBoolValue() { return !isZero(); }
  bool isNegative() { return slt(0); }
  bool isNonNegative() { return sge(0); }
  bool isStrictlyPositive() { return sgt(0); }
  bool isNonPositive() { return sle(0); }
  bool isSignBitSet() { return slt(0); }
  bool isSignBitClear() { return sge(0); }
  bool isSignMask() { return *this == getSignMask(getBitWidth()); }
  bool isMinSignedValue() { return isSignMask(); }
  bool isMaxSignedValue() { return (~*this).isSignMask(); }
  bool isPowerOf2() { return popcount() == 1; }
  bool isNegatedPowerOf2() { return isNegative() && (-*this).isPowerOf2(); }
  bool isIntN(unsigned Bits) { return getActiveBits() <= Bits; }
  bool isSignedIntN(unsigned Bits) { return getSignificantBits() <= Bits; }
  bool isMask() { return !isZero() && (*this & (*this + 1)) == 0; }
  bool isMask(unsigned Bits) { return *this == getLowBitsSet(getBitWidth(), Bits); }
  bool isShiftedMask() { return !isZero() && (*this | (*this - 1)).isMask(); }
  bool isShiftedMask(unsigned &Start, unsigned &Length) {
    if (!isShiftedMask()) return false;
    Start = countr_zero();
    Length = popcount();
    return true;
  }
  bool isSplat(unsigned Bits) { return *this == rotl(Bits); }
  bool isSubsetOf(APInt Other) { return (*this & ~Other) == 0; }
  bool intersects(APInt Other) { return (*this & Other) != 0; }

  APInt abs() { return isNegative() ? -*this : *this; }
  APInt shl(APInt Amount) { return shl(Amount.getLimitedValue(getBitWidth())); }
  APInt lshr(APInt Amount) { return lshr(Amount.getLimitedValue(getBitWidth())); }
  APInt ashr(APInt Amount) { return ashr(Amount.getLimitedValue(getBitWidth())); }
  APInt operator<<(auto Amount) { return shl(Amount); }
  APInt rotl(unsigned Amount) {
    Amount %= getBitWidth();
    return shl(Amount) | lshr(getBitWidth() - Amount);
  }
  APInt rotr(unsigned Amount) { return rotl(getBitWidth() - Amount % getBitWidth()); }
  APInt rotl(APInt Amount) { return rotl(Amount.urem(getBitWidth())); }
  APInt rotr(APInt Amount) { return rotr(Amount.urem(getBitWidth())); }
  APInt wide_() { return zext(max(getBitWidth(), 64u)); }
  APInt udiv(uint64_t N) { return wide_().udiv(APInt(64, N).zext(wide_().getBitWidth())).trunc(getBitWidth()); }
  uint64_t urem(uint64_t N) { return wide_().urem(APInt(wide_().getBitWidth(), N)).getZExtValue(); }
  APInt zext(unsigned Width) { assert(Width >= getBitWidth() && "zext would narrow"); return zextOrTrunc(Width); }
  APInt sext(unsigned Width) { assert(Width >= getBitWidth() && "sext would narrow"); return sextOrTrunc(Width); }
  APInt trunc(unsigned Width) { assert(Width <= getBitWidth() && "trunc would widen"); return zextOrTrunc(Width); }
  APInt getLoBits(unsigned Count) { return *this & getLowBitsSet(getBitWidth(), Count); }
  APInt getHiBits(unsigned Count) { return lshr(getBitWidth() - Count); }
  APInt extractBits(unsigned Count, unsigned Start) {
    assert(Start < getBitWidth() && Count <= getBitWidth() - Start && "these bits are not within the APInt");
    return lshr(Start).trunc(Count);
  }
  uint64_t extractBitsAsZExtValue(unsigned Count, unsigned Start) { return extractBits(Count, Start).getZExtValue(); }
  APInt concat(APInt Low) {
    unsigned Width = getBitWidth() + Low.getBitWidth();
    return zext(Width).shl(Low.getBitWidth()) | Low.zext(Width);
  }
  APInt multiplicativeInverse() {
    assert((*this)[0] && "only an odd number has an inverse");
    APInt Inverse = *this;
    while (*this * Inverse != 1) Inverse *= 2 - *this * Inverse;
    return Inverse;
  }

  // Each works out the exact result at twice the width, and sees whether it fits.
  APInt z_() { return zext(2 * getBitWidth()); }
  APInt s_() { return sext(2 * getBitWidth()); }
  APInt unsigned_(APInt Exact, bool &Overflow) { Overflow = !Exact.isIntN(getBitWidth()); return Exact.trunc(getBitWidth()); }
  APInt signed_(APInt Exact, bool &Overflow) { Overflow = !Exact.isSignedIntN(getBitWidth()); return Exact.trunc(getBitWidth()); }
  APInt uadd_ov(APInt B, bool &Overflow) { return unsigned_(z_() + B.z_(), Overflow); }
  APInt usub_ov(APInt B, bool &Overflow) { return unsigned_(z_() - B.z_(), Overflow); }
  APInt umul_ov(APInt B, bool &Overflow) { return unsigned_(z_() * B.z_(), Overflow); }
  APInt sadd_ov(APInt B, bool &Overflow) { return signed_(s_() + B.s_(), Overflow); }
  APInt ssub_ov(APInt B, bool &Overflow) { return signed_(s_() - B.s_(), Overflow); }
  APInt smul_ov(APInt B, bool &Overflow) { return signed_(s_() * B.s_(), Overflow); }
  APInt truncUSat(unsigned Width) { return isIntN(Width) ? trunc(Width) : getMaxValue(Width); }
  APInt truncSSat(unsigned Width) {
    return isSignedIntN(Width) ? trunc(Width) : isNegative() ? getSignedMinValue(Width) : getSignedMaxValue(Width);
  }
  APInt uadd_sat(APInt B) { return (z_() + B.z_()).truncUSat(getBitWidth()); }
  APInt usub_sat(APInt B) { return umax(*this, B) - B; }
  APInt sadd_sat(APInt B) { return (s_() + B.s_()).truncSSat(getBitWidth()); }
  APInt ssub_sat(APInt B) { return (s_() - B.s_()).truncSSat(getBitWidth()); }

  void setBits(unsigned Low, unsigned High) { *this |= getBitsSet(getBitWidth(), Low, High); }
  void clearBits(unsigned Low, unsigned High) { *this &= ~getBitsSet(getBitWidth(), Low, High); }
  void setBit(unsigned Bit) { setBits(Bit, Bit + 1); }
  void clearBit(unsigned Bit) { clearBits(Bit, Bit + 1); }
  void flipBit(unsigned Bit) { *this ^= getOneBitSet(getBitWidth(), Bit); }
  void setSignBit() { setBit(getBitWidth() - 1); }
  void clearSignBit() { clearBit(getBitWidth() - 1); }
  void setLowBits(unsigned Count) { setBits(0, Count); }
  void clearLowBits(unsigned Count) { clearBits(0, Count); }
  void setHighBits(unsigned Count) { setBits(getBitWidth() - Count, getBitWidth()); }
  void clearHighBits(unsigned Count) { clearBits(getBitWidth() - Count, getBitWidth()); }
  void setBitsFrom(unsigned Low) { setBits(Low, getBitWidth()); }
  void setAllBits() { setBitsFrom(0); }
  void clearAllBits() { *this = 0; }
  void flipAllBits() { *this = ~*this; }
  void negate() { *this = -*this; }
  void lshrInPlace(auto Amount) { *this = lshr(Amount); }
  void ashrInPlace(auto Amount) { *this = ashr(Amount); }
  void insertBits(APInt Part, unsigned Start) {
    clearBits(Start, Start + Part.getBitWidth());
    *this |= Part.zext(getBitWidth()) << Start;
  }
};
APInt operator-(APInt A) { return 0 - A; }
APInt umin(APInt A, APInt B) { return A.ult(B) ? A : B; }
APInt umax(APInt A, APInt B) { return A.ugt(B) ? A : B; }
APInt smin(APInt A, APInt B) { return A.slt(B) ? A : B; }
APInt smax(APInt A, APInt B) { return A.sgt(B) ? A : B; }

struct KnownBits {
  APInt Zero, One;
  KnownBits() {}
  KnownBits(unsigned Width) : Zero(Width, 0), One(Width, 0) {}
  KnownBits(APInt Zeros, APInt Ones) : Zero(Zeros), One(Ones) {}
  KnownBits makeConstant(APInt Value) { return {~Value, Value}; }
  unsigned getBitWidth() { return Zero.getBitWidth(); }
  bool hasConflict() { return Zero.intersects(One); }
  bool isUnknown() { return (Zero | One).isZero(); }
  bool isConstant() { return (Zero | One).isAllOnes(); }
  APInt getConstant() { assert(isConstant() && "not every bit is known"); return One; }
  bool isZero() { return Zero.isAllOnes(); }
  bool isAllOnes() { return One.isAllOnes(); }
  bool isNonZero() { return !One.isZero(); }
  bool isNegative() { return One.isNegative(); }
  bool isNonNegative() { return Zero.isNegative(); }
  bool isStrictlyPositive() { return isNonNegative() && isNonZero(); }
  bool isSignUnknown() { return !isNegative() && !isNonNegative(); }
  APInt getMinValue() { return One; }
  APInt getMaxValue() { return ~Zero; }
  APInt unknownSign_() { return APInt::getSignMask(getBitWidth()) & ~(Zero | One); }
  APInt getSignedMinValue() { return One | unknownSign_(); }
  APInt getSignedMaxValue() { return ~Zero & ~unknownSign_(); }
  unsigned countMinLeadingZeros() { return Zero.countl_one(); }
  unsigned countMinLeadingOnes() { return One.countl_one(); }
  unsigned countMinTrailingZeros() { return Zero.countr_one(); }
  unsigned countMinTrailingOnes() { return One.countr_one(); }
  unsigned countMaxLeadingZeros() { return One.countl_zero(); }
  unsigned countMaxLeadingOnes() { return Zero.countl_zero(); }
  unsigned countMaxTrailingZeros() { return One.countr_zero(); }
  unsigned countMaxTrailingOnes() { return Zero.countr_zero(); }
  unsigned countMinPopulation() { return One.popcount(); }
  unsigned countMaxPopulation() { return (~Zero).popcount(); }
  unsigned countMinSignBits() { return max(max(countMinLeadingZeros(), countMinLeadingOnes()), 1u); }
  unsigned countMaxActiveBits() { return getBitWidth() - countMinLeadingZeros(); }
  unsigned countMaxSignificantBits() { return getBitWidth() - countMinSignBits() + 1; }
  KnownBits trunc(unsigned Width) { return {Zero.trunc(Width), One.trunc(Width)}; }
  KnownBits anyext(unsigned Width) { return {Zero.zext(Width), One.zext(Width)}; }
  KnownBits zext(unsigned Width) { return {~(~Zero).zext(Width), One.zext(Width)}; }
  KnownBits sext(unsigned Width) { return {Zero.sext(Width), One.sext(Width)}; }
  KnownBits intersectWith(KnownBits B) { return {Zero & B.Zero, One & B.One}; }
  KnownBits unionWith(KnownBits B) { return {Zero | B.Zero, One | B.One}; }
  KnownBits operator&(KnownBits B) { return {Zero | B.Zero, One & B.One}; }
  KnownBits operator|(KnownBits B) { return {Zero & B.Zero, One | B.One}; }
  KnownBits operator^(KnownBits B) { return {Zero & B.Zero | One & B.One, Zero & B.One | One & B.Zero}; }
  bool haveNoCommonBitsSet(KnownBits A, KnownBits B) { return (A.Zero | B.Zero).isAllOnes(); }
};

// It holds for all values if it does for the pair that suits it least.
std::optional<bool> ICmpInst::compare(KnownBits A, KnownBits B, Predicate P) {
  if (isEquality(P)) {
    if (A.One.intersects(B.Zero) || A.Zero.intersects(B.One)) return P == ICMP_NE;
    if (A.isConstant() && B.isConstant()) return P == ICMP_EQ;
    return nullopt;
  }
  auto Least = [&](KnownBits K) { return isSigned(P) ? K.getSignedMinValue() : K.getMinValue(); };
  auto Most = [&](KnownBits K) { return isSigned(P) ? K.getSignedMaxValue() : K.getMaxValue(); };
  bool AtOneEnd = compare(Least(A), Most(B), P);
  if (AtOneEnd == compare(Most(A), Least(B), P)) return AtOneEnd;
  return nullopt;
}

// A run of values from Lower up to Upper, which may wrap. Equal ends mean none if 0, and else all.

struct ConstantRange {
  enum class OverflowResult { AlwaysOverflowsLow, AlwaysOverflowsHigh, MayOverflow, NeverOverflows };
  APInt Lower, Upper;
  ConstantRange(APInt Only) : Lower(Only), Upper(Only + 1) {}
  ConstantRange(APInt From, APInt To) : Lower(From), Upper(To) {}
  ConstantRange getEmpty(unsigned Width) { return {APInt::getZero(Width), APInt::getZero(Width)}; }
  ConstantRange getFull(unsigned Width) { return {APInt::getAllOnes(Width), APInt::getAllOnes(Width)}; }
  ConstantRange getNonEmpty(APInt From, APInt To) { return From == To ? getFull(From.getBitWidth()) : ConstantRange(From, To); }
  ConstantRange fromKnownBits(KnownBits Known, bool IsSigned) {
    if (IsSigned) return Known.isUnknown() ? getFull(Known.getBitWidth()) : getNonEmpty(Known.getSignedMinValue(), Known.getSignedMaxValue() + 1);
    return getNonEmpty(Known.getMinValue(), Known.getMaxValue() + 1);
  }
  ConstantRange makeExactICmpRegion(Predicate P, APInt C) {
    APInt Least = CmpInst::isSigned(P) ? APInt::getSignMask(C.getBitWidth()) : APInt::getZero(C.getBitWidth());
    if (P == ICMP_EQ) return ConstantRange(C);
    if (ICmpInst::isLE(P)) return getNonEmpty(Least, C + 1);
    if (ICmpInst::isGE(P)) return getNonEmpty(C, Least);
    return makeExactICmpRegion(CmpInst::getInversePredicate(P), C).inverse();
  }

  APInt getLower() { return Lower; }
  APInt getUpper() { return Upper; }
  unsigned getBitWidth() { return Lower.getBitWidth(); }
  bool isEmptySet() { return Lower == Upper && Lower.isZero(); }
  bool isFullSet() { return Lower == Upper && !Lower.isZero(); }
  bool isWrappedSet() { return Lower.ugt(Upper) && !Upper.isZero(); }
  bool isSingleElement() { return Upper == Lower + 1; }
  bool contains(APInt Value) { return isFullSet() || (Value - Lower).ult(Upper - Lower); }
  APInt end_(APInt Extreme, APInt Otherwise) { return contains(Extreme) ? Extreme : Otherwise; }
  APInt getUnsignedMin() { return end_(APInt::getZero(getBitWidth()), Lower); }
  APInt getUnsignedMax() { return end_(APInt::getAllOnes(getBitWidth()), Upper - 1); }
  APInt getSignedMin() { return end_(APInt::getSignedMinValue(getBitWidth()), Lower); }
  APInt getSignedMax() { return end_(APInt::getSignedMaxValue(getBitWidth()), Upper - 1); }
  ConstantRange inverse() { return Lower == Upper ? ConstantRange(~Lower, ~Upper) : ConstantRange(Upper, Lower); }
  ConstantRange subtract(APInt N) { return Lower == Upper ? *this : ConstantRange(Lower - N, Upper - N); }

  // The union, if Next starts within this run or just after it.
  optional<ConstantRange> extended_(ConstantRange Next) {
    APInt Size = (Upper - Lower).z_(), Gap = (Next.Lower - Lower).z_();
    if (Gap.ugt(Size)) return nullopt;
    Size = umax(Size, Gap + (Next.Upper - Next.Lower).z_());
    if (!Size.isIntN(getBitWidth())) return getFull(getBitWidth());
    return ConstantRange(Lower, Lower + Size.trunc(getBitWidth()));
  }
  optional<ConstantRange> exactUnionWith(ConstantRange Other) {
    if (isFullSet() || Other.isEmptySet()) return *this;
    if (isEmptySet() || Other.isFullSet()) return Other;
    if (auto Union = extended_(Other)) return Union;
    return Other.extended_(*this);
  }

  void getEquivalentICmp(Predicate &P, APInt &C, APInt &Offset) {
    Offset = APInt::getZero(getBitWidth());
    auto Give = [&](Predicate Chosen, APInt Bound) { P = Chosen; C = Bound; };
    if (Lower == Upper) Give(isEmptySet() ? ICMP_ULT : ICMP_UGE, Offset);
    else if (isSingleElement()) Give(ICMP_EQ, Lower);
    else if (inverse().isSingleElement()) Give(ICMP_NE, Upper);
    else if (Lower.isSignMask() || Lower.isZero()) Give(Lower.isZero() ? ICMP_ULT : ICMP_SLT, Upper);
    else if (Upper.isSignMask() || Upper.isZero()) Give(Upper.isZero() ? ICMP_UGE : ICMP_SGE, Lower);
    else {
      Give(ICMP_ULT, Upper - Lower);
      Offset = -Lower;
    }
  }

  // Whether exact sums from Least to Most fit between Bottom and Top.
  OverflowResult overflow_(APInt Least, APInt Most, APInt Bottom, APInt Top) {
    if (Least.sgt(Top)) return AlwaysOverflowsHigh;
    if (Most.slt(Bottom)) return AlwaysOverflowsLow;
    return Least.slt(Bottom) || Most.sgt(Top) ? MayOverflow : NeverOverflows;
  }
  OverflowResult unsigned_(APInt Least, APInt Most) {
    return overflow_(Least, Most, wide_(APInt::getZero(getBitWidth())), wide_(APInt::getAllOnes(getBitWidth())));
  }
  OverflowResult signed_(APInt Least, APInt Most) {
    return overflow_(Least, Most, APInt::getSignedMinValue(getBitWidth()).s_(), APInt::getSignedMaxValue(getBitWidth()).s_());
  }
  APInt wide_(APInt N) { return N.zext(getBitWidth() + 2); }
  OverflowResult unsignedAddMayOverflow(ConstantRange B) {
    return unsigned_(wide_(getUnsignedMin()) + wide_(B.getUnsignedMin()), wide_(getUnsignedMax()) + wide_(B.getUnsignedMax()));
  }
  OverflowResult unsignedSubMayOverflow(ConstantRange B) {
    return unsigned_(wide_(getUnsignedMin()) - wide_(B.getUnsignedMax()), wide_(getUnsignedMax()) - wide_(B.getUnsignedMin()));
  }
  OverflowResult signedAddMayOverflow(ConstantRange B) {
    return signed_(getSignedMin().s_() + B.getSignedMin().s_(), getSignedMax().s_() + B.getSignedMax().s_());
  }
  OverflowResult signedSubMayOverflow(ConstantRange B) {
    return signed_(getSignedMin().s_() - B.getSignedMax().s_(), getSignedMax().s_() - B.getSignedMin().s_());
  }
};

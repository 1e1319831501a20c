// APFloat. Every operation rounds to the nearest, and says nothing of exceptions.

// A format is its place in gisel's list of them.
enum fltSemantics { Half_, BFloat_, Single_, Double_, Quad_ };
enum RoundingMode { TowardZero, NearestTiesToEven, TowardPositive, TowardNegative, NearestTiesToAway };
using roundingMode = RoundingMode;
const RoundingMode rmTowardZero = TowardZero, rmNearestTiesToEven = NearestTiesToEven,
  rmTowardPositive = TowardPositive, rmTowardNegative = TowardNegative, rmNearestTiesToAway = NearestTiesToAway;
enum cmpResult { cmpLessThan, cmpEqual, cmpGreaterThan, cmpUnordered };

class APFloat {
  fltSemantics IEEEhalf() { return Half_; }
  fltSemantics BFloat() { return BFloat_; }
  fltSemantics IEEEsingle() { return Single_; }
  fltSemantics IEEEdouble() { return Double_; }
  fltSemantics IEEEquad() { return Quad_; }
  APFloat signed_(APFloat X, bool Negative) { return Negative ? -X : X; }
  APFloat getZero(fltSemantics S, bool Negative = false) { return signed_(APFloat(S, 0), Negative); }
  APFloat getOne(fltSemantics S, bool Negative = false) { return signed_(APFloat(S, 1), Negative); }
  APFloat getInf(fltSemantics S, bool Negative = false) { return getOne(S, Negative) / getZero(S); }
  APFloat getQNaN(fltSemantics S, bool Negative = false) { return signed_(nan_(S), Negative); }
  APFloat getNaN(fltSemantics S, bool Negative = false) { return getQNaN(S, Negative); }
  bool isFinite() { return !isNaN() && !isInfinity(); }
  bool isNonZero() { return !isZero(); }
  bool isFiniteNonZero() { return isFinite() && !isZero(); }
  bool isPosZero() { return isZero() && !isNegative(); }
  bool isNegZero() { return isZero() && isNegative(); }
  bool isPosInfinity() { return isInfinity() && !isNegative(); }
  bool isNegInfinity() { return isInfinity() && isNegative(); }
  bool isNormal() { return isFiniteNonZero() && !isDenormal(); }
  bool bitwiseIsEqual(APFloat B) { return getSemantics() == B.getSemantics() && bitcastToAPInt() == B.bitcastToAPInt(); }
  bool operator==(APFloat B) { return compare(B) == cmpEqual; }
  bool operator!=(APFloat B) { return compare(B) != cmpEqual; }
  bool operator<(APFloat B) { return compare(B) == cmpLessThan; }
  bool operator>(APFloat B) { return compare(B) == cmpGreaterThan; }
  bool operator<=(APFloat B) { return *this < B || *this == B; }
  bool operator>=(APFloat B) { return *this > B || *this == B; }
  void roundToIntegral(RoundingMode M) { *this = integral_(M); }
  void fusedMultiplyAdd(APFloat B, APFloat C, RoundingMode M) { nearest_(M); *this = fused_(B, C); }
  void changeSign() { *this = -*this; }
  void clearSign() { *this = signed_(*this, isNegative()); }
  void copySign(APFloat B) { *this = signed_(*this, isNegative() != B.isNegative()); }
  void add(APFloat B, RoundingMode M) { nearest_(M); *this += B; }
  void subtract(APFloat B, RoundingMode M) { nearest_(M); *this -= B; }
  void multiply(APFloat B, RoundingMode M) { nearest_(M); *this *= B; }
  void divide(APFloat B, RoundingMode M) { nearest_(M); *this /= B; }
  void convert(fltSemantics S, RoundingMode M, bool *LosesInfo) {
    nearest_(M);
    APFloat Old = *this;
    *this = in_(S);
    *LosesInfo = !in_(Old.getSemantics()).bitwiseIsEqual(Old);
  }
  void convertFromAPInt(APInt N, bool IsSigned, RoundingMode M) { nearest_(M); *this = of_(N, IsSigned); }
};
APFloat abs(APFloat X) { X.clearSign(); return X; }
APFloat neg(APFloat X) { return -X; }

// A predicate has a bit for each outcome on which it holds.
bool FCmpInst::compare(APFloat A, APFloat B, Predicate P) {
  return P & (A == B ? FCMP_OEQ : A > B ? FCMP_OGT : A < B ? FCMP_OLT : FCMP_UNO);
}

// Arithmetic on plain integers, and the conditions of comparisons.

const int INT_MAX = 2147483647, INT_MIN = -INT_MAX - 1, INT32_MAX = INT_MAX, INT32_MIN = INT_MIN;
const unsigned UINT_MAX = ~0u, UINT32_MAX = UINT_MAX;
const int64_t INT64_MAX = ~0ull >> 1, INT64_MIN = -INT64_MAX - 1;
const uint64_t UINT64_MAX = ~0ull;
const int CHAR_BIT = 8;

auto abs(auto N) { return N < 0 ? -N : N; }
auto gcd(auto A, auto B) { return B == 0 ? A : gcd(B, A % B); }
auto lcm(auto A, auto B) { return A / gcd(A, B) * B; }
auto divideCeil(auto N, auto By) { return N / By + (N % By != 0); }
uint64_t alignTo(uint64_t N, uint64_t Step) { return divideCeil(N, Step) * Step; }
uint64_t alignDown(uint64_t N, uint64_t Step) { return N - N % Step; }
bool has_single_bit(auto N) { return popcount(N) == 1; }
bool isPowerOf2_32(uint32_t N) { return popcount(N) == 1; }
bool isPowerOf2_64(uint64_t N) { return popcount(N) == 1; }
bool isMask_32(uint32_t N) { return isMask_64(N); }
bool isMask_64(uint64_t N) { return APInt(64, N).isMask(); }
bool isShiftedMask_32(uint32_t N) { return isShiftedMask_64(N); }
bool isShiftedMask_64(uint64_t N) { return APInt(64, N).isShiftedMask(); }
int bit_width(uint64_t N) { return 64 - countl_zero(N); }
unsigned Log2_32(uint32_t N) { return bit_width(N) - 1; }
unsigned Log2_64(uint64_t N) { return bit_width(N) - 1; }
unsigned Log2_32_Ceil(uint32_t N) { return bit_width(N - 1); }
unsigned Log2_64_Ceil(uint64_t N) { return bit_width(N - 1); }
auto bit_floor(auto N) { return N ? N / N << Log2_64(N) : N; }
auto bit_ceil(auto N) { return N > 1 ? bit_floor(N - 1) << 1 : N | 1; }
uint64_t NextPowerOf2(uint64_t N) { return N >> 63 ? 0 : 1ull << bit_width(N); }
uint64_t PowerOf2Ceil(uint64_t N) { return N ? NextPowerOf2(N - 1) : 0; }
uint64_t MinAlign(uint64_t A, uint64_t B) { return (A | B) & -(A | B); }
uint64_t maxUIntN(unsigned Bits) { return Bits ? UINT64_MAX >> (64 - Bits) : 0; }
int64_t maxIntN(unsigned Bits) { return maxUIntN(Bits) >> 1; }
int64_t minIntN(unsigned Bits) { return Bits ? -maxIntN(Bits) - 1 : 0; }
bool isUIntN(unsigned Bits, uint64_t N) { return Bits >= 64 || N <= maxUIntN(Bits); }
bool isIntN(unsigned Bits, int64_t N) { return Bits >= 64 || (minIntN(Bits) <= N && N <= maxIntN(Bits)); }
int64_t SignExtend64(uint64_t N, unsigned Bits) { return APInt(64, N).trunc(Bits).getSExtValue(); }

struct Align {
  uint64_t Bytes = 1;
  explicit Align(uint64_t N) : Bytes(N) { assert(isPowerOf2_64(N) && "an alignment is a power of two"); }
  uint64_t value() { return Bytes; }
  bool operator==(auto Other) { return Bytes == bytes_(Other); }
  bool operator!=(auto Other) { return Bytes != bytes_(Other); }
  bool operator<(auto Other) { return Bytes < bytes_(Other); }
  bool operator<=(auto Other) { return Bytes <= bytes_(Other); }
  bool operator>(auto Other) { return Bytes > bytes_(Other); }
  bool operator>=(auto Other) { return Bytes >= bytes_(Other); }
};
uint64_t bytes_(uint64_t N) { return N; }
uint64_t bytes_(Align A) { return A.Bytes; }
Align commonAlignment(Align A, uint64_t Offset) { return Align(MinAlign(A.Bytes, Offset)); }

enum AtomicOrdering {
  NotAtomic, Unordered, Monotonic, Acquire = 4, Release, AcquireRelease, SequentiallyConsistent
};

using Predicate = unsigned;
using MIFlag = uint32_t;
const uint32_t NoFlags = 0;
const Predicate BAD_FCMP_PREDICATE = 16, BAD_ICMP_PREDICATE = 42;
class CmpInst {
  bool isFPPredicate(Predicate P) { return P <= FCMP_TRUE; }
  bool isIntPredicate(Predicate P) { return P >= ICMP_EQ && P <= ICMP_SLE; }
  bool isSigned(Predicate P) { return P >= ICMP_SGT && P <= ICMP_SLE; }
  bool isUnsigned(Predicate P) { return P >= ICMP_UGT && P <= ICMP_ULE; }
  bool isOrdered(Predicate P) { return P >= FCMP_OEQ && P <= FCMP_ORD; }
  bool isUnordered(Predicate P) { return P >= FCMP_UNO && P <= FCMP_UNE; }
  bool isEquality(Predicate P) {
    return is_contained({ICMP_EQ, ICMP_NE, FCMP_OEQ, FCMP_ONE, FCMP_UEQ, FCMP_UNE}, P);
  }
  bool isRelational(Predicate P) { return !isEquality(P); }
  bool isTrueWhenEqual(Predicate P) {
    return isFPPredicate(P) ? (P & FCMP_UEQ) == FCMP_UEQ : ICmpInst::compare(APInt(), APInt(), P);
  }
  bool isFalseWhenEqual(Predicate P) { return isTrueWhenEqual(getInversePredicate(P)); }
  Predicate getOrderedPredicate(Predicate P) { return predicate_(P & FCMP_ORD); }
  Predicate getUnorderedPredicate(Predicate P) { return predicate_(P | FCMP_UNO); }
};
class FCmpInst : CmpInst {};
class ICmpInst : CmpInst {
  bool isGT(Predicate P) { return P == ICMP_SGT || P == ICMP_UGT; }
  bool isGE(Predicate P) { return P == ICMP_SGE || P == ICMP_UGE; }
  bool isLT(Predicate P) { return P == ICMP_SLT || P == ICMP_ULT; }
  bool isLE(Predicate P) { return P == ICMP_SLE || P == ICMP_ULE; }
  Predicate getSignedPredicate(Predicate P) { return isUnsigned(P) ? predicate_(P + 4) : P; }
  Predicate getUnsignedPredicate(Predicate P) { return isSigned(P) ? predicate_(P - 4) : P; }
};
unsigned getFCmpCode(Predicate P) { return P + 0; }

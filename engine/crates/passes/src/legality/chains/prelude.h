// What a chain can name besides its methods, predicates and mutations.

enum class AtomicOrdering {
  NotAtomic = 0, Unordered = 1, Monotonic = 2, Acquire = 4, Release = 5, AcquireRelease = 6,
  SequentiallyConsistent = 7
};
bool isAtLeastOrStrongerThan(unsigned A, unsigned B) {
  return A >= B && !(A == AtomicOrdering::Release && B == AtomicOrdering::Acquire);
}
bool isStrongerThan(unsigned A, unsigned B) { return A != B && isAtLeastOrStrongerThan(A, B); }
enum class CodeModel { Tiny, Small, Kernel, Medium, Large };

struct MemDesc {
  LLT MemoryTy;
  uint64_t AlignInBits;
  unsigned Ordering;
  unsigned FailureOrdering;
};
struct LegalityQuery {
  unsigned Opcode;
  ArrayRef<LLT> Types;
  ArrayRef<MemDesc> MMODescrs;
};
struct TypePairAndMemDesc {
  LLT Type0;
  LLT Type1;
  LLT MemTy;
  uint64_t Align;
};
using LegalityPredicate = std::function<bool(const LegalityQuery &)>;
using LegalizeMutation = std::function<std::pair<unsigned, LLT>(const LegalityQuery &)>;

// A predicate or a mutation that is written in Rust.
class Native_ {};
auto callable_(Native_ It) {
  return [=](const LegalityQuery &Query) { return It.run_(Query); };
}

class LegalizeRuleSet {
  unsigned immIdx(unsigned Index) { return Index; }
};
class TargetMachine {};
class TargetLowering {
  TargetMachine getTargetMachine() { return TargetMachine(); }
};
class AArch64Subtarget {
  TargetLowering getTargetLowering() { return TargetLowering(); }
  AArch64Subtarget getInstrInfo() { return AArch64Subtarget(); }
  bool isSVEAvailable() { return hasSVE(); }
  bool isSVEorStreamingSVEAvailable() { return hasSVE(); }
  bool isNeonAvailable() { return hasNEON(); }
};
const AArch64Subtarget ST = AArch64Subtarget();
const TargetMachine TM = TargetMachine();

// Locals that a part of AArch64's constructor is likely to name.
const bool HasCSSC = ST.hasCSSC();
const bool HasFP16 = ST.hasFullFP16();
const bool HasRCPC3 = ST.hasRCPC3();
const bool HasSVE = ST.hasSVE();
const LLT MinFPScalar = HasFP16 ? s16 : s32;
const SmallVector<LLT> PackedVectorAllTypeList = {v8s8, v16s8, v4s16, v8s16, v2s32, v4s32, v2s64, v2p0};
const SmallVector<LLT> ScalarAndPtrTypesList = {s8, s16, s32, s64, p0};
const auto always = [](const LegalityQuery &Query) { return true; };

// How a constructor ends.
class LegacyLegalizerInfo {
  void computeTables() {}
};
LegacyLegalizerInfo getLegacyLegalizerInfo() { return LegacyLegalizerInfo(); }
void verify(AArch64Subtarget InstrInfo) {}

// The function, its target and its legality table. There is one of each, so they hold no data.

class LLVMContext {};
class AttributeList {};
class TargetRegisterInfo {};
class DataLayout { bool isLittleEndian() { return !isBigEndian(); } };
class TargetInstrInfo {
  MCInstrDesc get(unsigned Opcode) { return {Opcode}; }
  bool isExtendLikelyToBeFolded(MachineInstr &Extend, MachineRegisterInfo) {
    if (Extend.getOpcode() == G_ANYEXT) return true;
    Register Wide = Extend.getReg(0);
    return MRI.hasOneNonDBGUse(Wide) && MRI.getOneNonDBGUser(Wide)->getOpcode() == G_PTR_ADD;
  }
};
class Function {
  LLVMContext getContext() { return {}; }
  AttributeList getAttributes() { return {}; }
};
enum FPOpFusion { Fast, Standard };
struct TargetOptions { FPOpFusion AllowFPOpFusion = fusesFreely_() ? Fast : Standard; };
struct TargetMachine { TargetOptions Options; };

using EVT = LLT;
using MVT = LLT;
LLT getMVTForLLT(LLT Ty) { return Ty; }
LLT getApproximateEVTForLLT(LLT Ty, ...) { return Ty; }
struct Type { LLT Ty; };
Type *getTypeForLLT(LLT Ty, LLVMContext) { return &Type{Ty}; }
struct AddrMode { int64_t BaseOffs = 0; bool HasBaseReg = false; int64_t Scale = 0; };
// Where a target's costs say nothing, these answer as gisel's built-in rules take it to.
class TargetLowering {
  bool isDesirableToCommuteWithShift(MachineInstr &, bool) { return true; }
  bool isDesirableToPullExtFromShl(MachineInstr &) { return false; }
  bool isBeneficialToExpandPowI(int64_t Exponent, bool IsForSize) {
    uint64_t Size = abs(Exponent);
    return !IsForSize || popcount(Size) + Log2_64(Size) < 7;
  }
  unsigned combineRepeatedFPDivisors() { return 3; }
  bool allowsMemoryAccess(LLVMContext, DataLayout, LLT Ty, MachineMemOperand &Access, unsigned *Fast = nullptr) {
    bool IsAligned = Access.align_() >= min(PowerOf2Ceil(Ty.getSizeInBytes()), 16ull);
    if (Fast) *Fast = IsAligned || misalignedIsFast_(Ty, Access.align_());
    return IsAligned || allowsMisaligned_();
  }
  bool isSExtCheaperThanZExt(EVT, EVT) { return false; }
  bool isConstantUnsignedBitfieldExtractLegal(unsigned, LLT Ty, LLT AmountTy) { return LI.isLegalOrCustom({G_UBFX, {Ty, AmountTy}}); }
  bool isLegalAddressingMode(DataLayout, AddrMode Mode, Type *Accessed, ...) {
    assert(Mode.HasBaseReg && (Mode.Scale == 0 || (Mode.Scale == 1 && Mode.BaseOffs == 0)) &&
           "gisel does not implement this kind of address");
    return offsetIsFree_(Accessed->Ty, Mode.BaseOffs);
  }
  LLT getPreferredShiftAmountTy(LLT Ty) { return Ty; }
  bool aggressivelyPreferBuildVectorSources(EVT) { return true; }
  bool isIndexingLegal(MachineInstr &, Register, Register Offset, ...) {
    auto Value = getIConstantVRegVal(Offset, MRI);
    return Value && !Value->isZero() && Value->isSignedIntN(incrementBits_());
  }
  bool isIntDivCheap(EVT Ty, AttributeList) { return MF.getFunction().hasMinSize() && !Ty.isVector(); }
  bool isReassocProfitable(MachineRegisterInfo, Register First, Register) { return MRI.hasOneNonDBGUse(First); }
};
bool isConstTrueVal(TargetLowering TLI, int64_t Value, bool IsVector, bool IsFP) { return Value == getICmpTrueVal(TLI, IsVector, IsFP); }
bool isConstFalseVal(TargetLowering, int64_t Value, bool, bool) { return Value == 0; }

struct UnsignedDivisionByConstantInfo { APInt Magic; bool IsAdd; unsigned PostShift, PreShift; };
struct SignedDivisionByConstantInfo { APInt Magic; unsigned ShiftAmount; };

class TargetSubtargetInfo {
  TargetLowering *getTargetLowering() { return TargetLowering(); }
  TargetInstrInfo *getInstrInfo() { return TII; }
  TargetRegisterInfo *getRegisterInfo() { return TRI; }
  LegalizerInfo *getLegalizerInfo() { return LI; }
};
class MachineFunction {
  Function getFunction() { return {}; }
  TargetMachine getTarget() { return {}; }
  TargetSubtargetInfo getSubtarget() { return {}; }
  DataLayout getDataLayout() { return {}; }
  MachineRegisterInfo getRegInfo() { return MRI; }
  auto getMachineMemOperand(MachineMemOperand *Old, auto Where, uint64_t Bytes) {
    return getMachineMemOperand(Old, Where, LLT::scalar(8 * Bytes));
  }
};

using LocationSize = uint64_t;
using MachinePointerInfo = MachineMemOperand;
class MachineMemOperand {
  auto getSize() { return getMemoryType().getSizeInBytes(); }
  auto getSizeInBits() { return getMemoryType().getSizeInBits(); }
  Align getAlign() { return Align(align_()); }
  auto getPointerInfo() { return *this; }
};

struct MemDesc {
  LLT MemoryTy;
  uint64_t AlignInBits;
  AtomicOrdering Ordering;
  MemDesc(LLT Ty, uint64_t Bits, AtomicOrdering Order, ...) : MemoryTy(Ty), AlignInBits(Bits), Ordering(Order) {}
  MemDesc(MachineMemOperand &Access)
      : MemoryTy(Access.getMemoryType()), AlignInBits(8 * Access.align_()), Ordering(Access.getSuccessOrdering()) {}
};
struct LegalityQuery { unsigned Opcode; ArrayRef<LLT> Types; ArrayRef<MemDesc> MMODescrs; ArrayRef<int64_t> Immediates; };
enum LegalizeAction {
  Legal, NarrowScalar, WidenScalar, FewerElements, MoreElements, Bitcast, Lower, Libcall, Custom, Unsupported
};
struct LegalizeActionStep { LegalizeAction Action; };
class LegalizerInfo {
  LegalizeActionStep getAction(LegalityQuery Query) { return {action_(Query)}; }
  bool isLegal(LegalityQuery Query) { return action_(Query) == Legal; }
  bool isLegalOrCustom(LegalityQuery Query) { return is_contained({Legal, Custom}, action_(Query)); }
};

MachineFunction MF;
TargetInstrInfo TII;
TargetRegisterInfo TRI;
MachineDominatorTree MDT;
LegalizerInfo LI;
bool IsPreLegalize = isBeforeLegalizer_();

// The parts of CombinerHelper that many rules share, and the types of their match data.
// A function of the same name in the user's text takes the place of one here.

using BuildFnTy = std::function<void(MachineIRBuilder &)>;
using OperandBuildSteps = SmallVector<BuildFnTy>;
struct InstructionBuildSteps { unsigned Opcode = 0; OperandBuildSteps OperandFns; };
struct InstructionStepsMatchInfo { SmallVector<InstructionBuildSteps> InstrsToBuild; };
struct PreferredTuple { LLT Ty; unsigned ExtendOpcode; MachineInstr *MI; };
struct IndexedLoadStoreMatchInfo { Register Addr, Base, Offset; bool RematOffset = false, IsPre = false; };
struct PtrAddChain { int64_t Imm; Register Base; const RegisterBank *Bank; unsigned Flags; };
struct RegisterImmPair { Register Reg; int64_t Imm; };
struct ShiftOfShiftedLogic { MachineInstr *Logic, *Shift2; Register LogicNonShiftReg; uint64_t ValSum; };
struct LshrOfTruncOfLshr { bool Mask = false; APInt MaskVal; Register Src; APInt ShiftAmt; LLT ShiftAmtTy, InnerShiftTy; };

class CombinerHelper {
  enum class SelectPatternNaNBehaviour { NOT_APPLICABLE, RETURNS_NAN, RETURNS_OTHER, RETURNS_ANY };

  MachineIRBuilder &getBuilder() { return Builder; }
  GISelValueTracking *getValueTracking() { return VT; }
  GISelValueTracking *getKnownBits() { return VT; }
  TargetLowering getTargetLowering() { return {}; }
  MachineFunction getMachineFunction() { return MF; }
  TargetInstrInfo getTII() { return TII; }
  DataLayout getDataLayout() { return {}; }
  LLVMContext getContext() { return {}; }

  bool isPreLegalize() { return isBeforeLegalizer_(); }
  bool isLegal(LegalityQuery Query) { return LI.isLegal(Query); }
  bool isLegalOrBeforeLegalizer(LegalityQuery Query) { return isPreLegalize() || isLegal(Query); }
  bool isLegalOrHasWidenScalar(LegalityQuery Query) { return is_contained({Legal, WidenScalar}, action_(Query)); }
  bool isLegalOrHasFewerElements(LegalityQuery Query) { return is_contained({Legal, FewerElements}, action_(Query)); }
  bool isConstantLegalOrBeforeLegalizer(LLT Ty) {
    LLT Lane = Ty.getScalarType();
    return (Ty == Lane || isLegalOrBeforeLegalizer({G_BUILD_VECTOR, {Ty, Lane}})) && isLegalOrBeforeLegalizer({G_CONSTANT, {Lane}});
  }
  bool isCastFree(unsigned Opcode, LLT To, LLT From) {
    if (Opcode == G_TRUNC) return getTargetLowering().isTruncateFree(From, To);
    return (Opcode == G_ZEXT || Opcode == G_ANYEXT) && getTargetLowering().isZExtFree(From, To);
  }
  bool canCombineFMadOrFMA(MachineInstr &MI, bool &IsAlwaysAllowed, bool &HasFMAD, bool &IsAggressive, bool Reassociates = false) {
    TargetLowering TLI;
    LLT Ty = MI.ty_(0);
    HasFMAD = !isPreLegalize() && TLI.isFMADLegal(MI, Ty);
    IsAlwaysAllowed = HasFMAD || fusesFreely_();
    IsAggressive = TLI.enableAggressiveFMAFusion(Ty);
    bool Pays = HasFMAD || (TLI.isFMAFasterThanFMulAndFAdd(MF, Ty) && isLegalOrBeforeLegalizer({G_FMA, {Ty}}));
    return Pays && (IsAlwaysAllowed || MI.getFlag(FmContract)) && (!Reassociates || MI.getFlag(FmReassoc));
  }
  bool dominates(MachineInstr &Def, MachineInstr &Use) { return MDT.dominates(&Def, &Use); }

  bool undef_(MachineOperand Operand) {
    auto Def = Operand.isReg() ? getDefIgnoringCopies(Operand.getReg(), MRI) : nullptr;
    return Def && isUndef_(Def->getOpcode());
  }
  bool matchOperandIsUndef(MachineInstr &MI, unsigned Index) { return undef_(MI.getOperand(Index)); }
  bool matchAnyExplicitUseIsUndef(MachineInstr &MI) { return any_of(MI.explicit_uses(), [](auto Use) { return undef_(Use); }); }
  bool matchAllExplicitUsesAreUndef(MachineInstr &MI) { return all_of(MI.explicit_uses(), [](auto Use) { return !Use.isReg() || undef_(Use); }); }
  bool matchOperandIsKnownToBeAPowerOfTwo(MachineOperand Operand, bool OrNegative = false) {
    return isKnownToBeAPowerOfTwo(Operand.getReg(), MRI, VT, OrNegative);
  }
  bool matchEqualDefs(MachineOperand A, MachineOperand B) { return A.isReg() && B.isReg() && equal_(A.getReg(), B.getReg()); }
  bool matchConstantOp(MachineOperand Operand, int64_t Wanted) {
    return Operand.isReg() && small_(isConstantOrConstantSplatVector(Operand.getReg(), MRI)) == Wanted;
  }
  bool matchConstantFPOp(MachineOperand Operand, double Wanted) {
    if (!Operand.isReg()) return false;
    auto Value = float_(Operand.getReg());
    if (!Value) Value = floatSplat_(Operand.getReg(), true);
    return Value && Value->isExactlyValue(Wanted);
  }

  void eraseInst(MachineInstr &MI) { MI.eraseFromParent(); }
  void applyBuildFnNoErase(MachineInstr &, BuildFnTy Build) { Build(Builder); }
  void applyBuildFn(MachineInstr &MI, BuildFnTy Build) { Build(Builder); eraseInst(MI); }
  void applyBuildFnMO(MachineOperand Result, BuildFnTy Build) { applyBuildFn(*getDefIgnoringCopies(Result.getReg(), MRI), Build); }
  void change_(MachineInstr &MI, auto Change) { Observer.changingInstr(MI); Change(); Observer.changedInstr(MI); }
  void replaceRegOpWith(MachineRegisterInfo, MachineOperand Operand, Register New) { change_(*Operand.getParent(), [&] { Operand.setReg(New); }); }
  void replaceOpcodeWith(MachineInstr &MI, unsigned Opcode) { change_(MI, [&] { MI.setDesc({Opcode}); }); }
  void replaceSingleDefInstWithReg(MachineInstr &MI, Register New) {
    assert(canReplaceReg(MI.getReg(0), New, MRI) && "the registers differ in type, bank or class");
    replaceRegWith(MRI, MI.getReg(0), New);
    eraseInst(MI);
  }
  void replaceSingleDefInstWithOperand(MachineInstr &MI, unsigned Index) { replaceSingleDefInstWithReg(MI, MI.getReg(Index)); }
  void replaceInstWithConstant(MachineInstr &MI, auto Value) { Builder.buildConstant(MI.getReg(0), Value); eraseInst(MI); }
  void replaceInstWithFConstant(MachineInstr &MI, double Value) { Builder.buildFConstant(MI.getReg(0), Value); eraseInst(MI); }
  void replaceInstWithFConstant(MachineInstr &MI, ConstantFP *Value) { Builder.buildFConstant(MI.getReg(0), *Value); eraseInst(MI); }
  void replaceInstWithUndef(MachineInstr &MI) { Builder.buildUndef(MI.getReg(0)); eraseInst(MI); }
};
CombinerHelper Helper;

bool isContractableFMul(MachineInstr &MI, bool IsAlwaysAllowed) { return MI.getOpcode() == G_FMUL && (IsAlwaysAllowed || MI.getFlag(FmContract)); }
bool hasMoreUses(MachineInstr &A, MachineInstr &B, MachineRegisterInfo) {
  return MRI.use_nodbg_instructions(A.getReg(0)).size() > MRI.use_nodbg_instructions(B.getReg(0)).size();
}

// A guard may leave out `MRI.` and `Helper.` before these.
LLT getType(Register Reg) { return MRI.getType(Reg); }
bool hasOneUse(Register Reg) { return MRI.hasOneUse(Reg); }
bool hasOneNonDBGUse(Register Reg) { return MRI.hasOneNonDBGUse(Reg); }
bool hasOneNonDBGUser(Register Reg) { return MRI.hasOneNonDBGUser(Reg); }
bool use_empty(Register Reg) { return MRI.use_empty(Reg); }
bool use_nodbg_empty(Register Reg) { return MRI.use_nodbg_empty(Reg); }
bool matchEqualDefs(auto A, auto B) { return Helper.matchEqualDefs(A, B); }
bool matchConstantOp(auto A, auto B) { return Helper.matchConstantOp(A, B); }
bool matchConstantFPOp(auto A, auto B) { return Helper.matchConstantFPOp(A, B); }
bool isLegal(LegalityQuery Query) { return Helper.isLegal(Query); }
bool isLegalOrBeforeLegalizer(LegalityQuery Query) { return Helper.isLegalOrBeforeLegalizer(Query); }
bool isPreLegalize() { return Helper.isPreLegalize(); }

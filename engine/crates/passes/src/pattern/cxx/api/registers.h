// Registers, and what Utils.h finds out about them.

class Register {
  bool isValid() { return *this != 0; }
  bool isPhysical() { return isValid() && !isVirtual(); }
  unsigned id() { return *this; }
};
// A bank or a class, as a number for it and a register that has it.
struct RegClassOrRegBank {
  unsigned Number;
  Register Model;
  bool isNull() { return Number == 0; }
  bool operator==(RegClassOrRegBank Other) { return Number == Other.Number; }
  bool operator!=(RegClassOrRegBank Other) { return Number != Other.Number; }
};
using RegisterBank = RegClassOrRegBank;
class RegisterBankInfo { RegisterBank *getRegBank(Register Reg, ...) { return MRI.getRegBankOrNull(Reg); } };
RegisterBankInfo RBI;

class MachineRegisterInfo {
  auto use_instr_nodbg_begin(Register Reg) { return use_nodbg_instructions(Reg).begin(); }
  // Debug uses are not listed.
  auto use_instructions(Register Reg) { return use_nodbg_instructions(Reg); }
  auto use_operands(Register Reg) { return use_nodbg_operands(Reg); }
  auto use_instr_begin(Register Reg) { return use_instr_nodbg_begin(Reg); }
  RegClassOrRegBank getRegClassOrRegBank(Register Reg) { return {constraint_(Reg), Reg}; }
  RegisterBank *getRegBankOrNull(Register Reg) { return constraint_(Reg) ? &getRegClassOrRegBank(Reg) : nullptr; }
  void setRegClassOrRegBank(Register Reg, RegClassOrRegBank Bank) { copyConstraint_(Reg, Bank.Model); }
  void setRegBank(Register Reg, RegisterBank Bank) { setRegClassOrRegBank(Reg, Bank); }
  End_ use_instr_nodbg_end() { return {}; }
  End_ use_instr_end() { return {}; }
  End_ use_nodbg_end() { return {}; }
  auto use_nodbg_begin(Register Reg) { return use_nodbg_operands(Reg).begin(); }
  auto getOneNonDBGUser(Register Reg) { return hasOneNonDBGUser(Reg) ? use_nodbg_instructions(Reg)[0] : nullptr; }
};
class GISelValueTracking {
  APInt getKnownZeroes(Register Reg) { return getKnownBits(Reg).Zero; }
  APInt getKnownOnes(Register Reg) { return getKnownBits(Reg).One; }
  bool maskedValueIsZero(Register Reg, APInt Mask) { return Mask.isSubsetOf(getKnownZeroes(Reg)); }
  bool isKnownNeverNaN(Register Reg) { return isKnownNeverNaN(Reg, MRI); }
  bool signBitIsZero(Register Reg) { return getKnownBits(Reg).isNonNegative(); }
};
using GISelKnownBits = GISelValueTracking;
MachineRegisterInfo MRI;
GISelValueTracking VT, KB;

struct ValueAndVReg { APInt Value; Register VReg; };
struct FPValueAndVReg { APFloat Value; Register VReg; };
struct DefinitionAndSourceRegister { MachineInstr *MI; Register Reg; };

// The constant that a register is known to come from, through copies, casts and vectors.
Register source_(Register Reg) {
  auto Def = MRI.getVRegDef(Reg);
  if (Def->getOpcode() == G_CONSTANT || Def->getOpcode() == G_FCONSTANT) return Reg;
  for (auto Use : Def->uses())
    if (!isUndef_(MRI.getVRegDef(Use.getReg())->getOpcode())) return source_(Use.getReg());
  return Reg;
}
optional<ValueAndVReg> getIConstantVRegValWithLookThrough(Register Reg, MachineRegisterInfo, bool Through = true) {
  if (auto Value = Through ? constant_(Reg) : getIConstantVRegVal(Reg, MRI)) return {*Value, source_(Reg)};
  return nullopt;
}
optional<ValueAndVReg> getAnyConstantVRegValWithLookThrough(Register Reg, MachineRegisterInfo) {
  if (auto Value = anyConstant_(Reg)) return {*Value, source_(Reg)};
  return nullopt;
}
optional<FPValueAndVReg> getFConstantVRegValWithLookThrough(Register Reg, MachineRegisterInfo) {
  if (auto Value = float_(Reg)) return {*Value, source_(Reg)};
  return nullopt;
}
optional<FPValueAndVReg> getFConstantSplat(Register Reg, MachineRegisterInfo, bool AllowUndef = true) {
  if (auto Value = floatSplat_(Reg, AllowUndef)) return {*Value, source_(Reg)};
  return nullopt;
}
APInt getIConstantFromReg(Register Reg, MachineRegisterInfo) { return *getIConstantVRegVal(Reg, MRI); }
optional<int64_t> small_(optional<APInt> Value) {
  if (Value && Value->getBitWidth() <= 64) return Value->getSExtValue();
  return nullopt;
}
auto getIConstantVRegSExtVal(Register Reg, MachineRegisterInfo) { return small_(getIConstantVRegVal(Reg, MRI)); }
auto getIConstantSplatVal(MachineInstr &MI, MachineRegisterInfo) { return getIConstantSplatVal(MI.getReg(0), MRI); }
auto getIConstantSplatSExtVal(auto Source, MachineRegisterInfo) { return small_(getIConstantSplatVal(Source, MRI)); }
ConstantFP *getConstantFPVRegVal(Register Reg, MachineRegisterInfo) {
  auto Def = definition_(G_FCONSTANT, Reg);
  return Def ? Def->getOperand(1).getFPImm() : nullptr;
}
optional<APInt> isConstantOrConstantSplatVector(Register Reg, MachineRegisterInfo) {
  if (auto Value = constant_(Reg)) return Value;
  if (auto Value = getIConstantSplatSExtVal(Reg, MRI)) return APInt(MRI.getType(Reg).getScalarSizeInBits(), *Value, true, true);
  return nullopt;
}
auto isConstantOrConstantSplatVector(MachineInstr &MI, MachineRegisterInfo) { return isConstantOrConstantSplatVector(MI.getReg(0), MRI); }
optional<APFloat> isConstantOrConstantSplatVectorFP(Register Reg, MachineRegisterInfo) {
  if (auto Value = float_(Reg)) return Value;
  return floatSplat_(Reg, false);
}
auto isConstantOrConstantSplatVectorFP(MachineInstr &MI, MachineRegisterInfo) { return isConstantOrConstantSplatVectorFP(MI.getReg(0), MRI); }
bool isConstantOrConstantVector(MachineInstr &MI, MachineRegisterInfo, bool AllowFP = true, bool AllowOpaque = true) {
  auto IsConstant = [&](MachineInstr &Def) {
    unsigned Opcode = Def.getOpcode();
    if (Opcode == G_CONSTANT || isUndef_(Opcode)) return true;
    if (Opcode == G_FCONSTANT) return AllowFP;
    return AllowOpaque && is_contained({G_GLOBAL_VALUE, G_FRAME_INDEX, G_BLOCK_ADDR, G_JUMP_TABLE}, Opcode);
  };
  if (MI.getOpcode() != G_BUILD_VECTOR && MI.getOpcode() != G_BUILD_VECTOR_TRUNC) return IsConstant(MI);
  return all_of(MI.uses(), [&](auto Lane) { return IsConstant(*MRI.getVRegDef(Lane.getReg())); });
}
bool isBuildVectorConstantSplat(Register Reg, MachineRegisterInfo, int64_t Wanted, bool AllowUndef) {
  auto Bits = splatBits_(Reg, AllowUndef);
  return Bits && getIConstantVRegSExtVal(source_(Reg), MRI) == Wanted;
}
bool isBuildVectorConstantSplat(MachineInstr &MI, MachineRegisterInfo, int64_t Wanted, bool AllowUndef) {
  return isBuildVectorConstantSplat(MI.getReg(0), MRI, Wanted, AllowUndef);
}
bool isBuildVectorAllZeros(MachineInstr &MI, MachineRegisterInfo, bool AllowUndef = false) { return isBuildVectorConstantSplat(MI, MRI, 0, AllowUndef); }
bool isBuildVectorAllOnes(MachineInstr &MI, MachineRegisterInfo, bool AllowUndef = false) { return isBuildVectorConstantSplat(MI, MRI, -1, AllowUndef); }
bool isNullOrNullSplat(MachineInstr &MI, MachineRegisterInfo, bool AllowUndef = false) {
  if (isUndef_(MI.getOpcode())) return AllowUndef;
  if (MI.getOpcode() == G_CONSTANT) return MI.getOperand(1).getCImm()->isZero();
  if (MI.getOpcode() == G_FCONSTANT) return MI.getOperand(1).getFPImm()->Val.isPosZero();
  return AllowUndef && isBuildVectorAllZeros(MI, MRI);
}
bool isAllOnesOrAllOnesSplat(MachineInstr &MI, MachineRegisterInfo, bool AllowUndef = false) {
  if (isUndef_(MI.getOpcode())) return AllowUndef;
  if (MI.getOpcode() == G_CONSTANT) return MI.getOperand(1).getCImm()->isMinusOne();
  return AllowUndef && isBuildVectorAllOnes(MI, MRI);
}
bool matchUnaryPredicate(MachineRegisterInfo, Register Reg, auto Test, bool AllowUndef = false) {
  auto Passes = [&](Register Lane) {
    auto Def = getDefIgnoringCopies(Lane, MRI);
    if (AllowUndef && isUndef_(Def->getOpcode())) return bool(Test(nullptr));
    return Def->getOpcode() == G_CONSTANT && Test(Def->getOperand(1).getCImm());
  };
  auto Vector = getOpcodeDef(G_BUILD_VECTOR, Reg, MRI);
  return Vector ? all_of(Vector->uses(), [&](auto Lane) { return Passes(Lane.getReg()); }) : Passes(Reg);
}
// A scalar constant, or a vector of them.
enum class GIConstantKind { Scalar, FixedVector, ScalableVector };
using GFConstantKind = GIConstantKind;
auto constants_(auto Result, Register Reg, auto Find) {
  auto Def = getDefIgnoringCopies(Reg, MRI);
  SmallVector<Register> Lanes = {Reg};
  if (Def->getOpcode() == G_BUILD_VECTOR || Def->getOpcode() == G_SPLAT_VECTOR) {
    Result.Kind = Def->getOpcode() == G_BUILD_VECTOR ? FixedVector : ScalableVector;
    Lanes.clear();
    for (auto Lane : Def->uses()) Lanes.push_back(Lane.getReg());
  }
  for (Register Lane : Lanes) {
    auto Value = Find(Lane);
    if (!Value) return nullopt;
    Result.Values.push_back(*Value);
  }
  return make_optional(Result);
}
struct GIConstant {
  unsigned Kind = Scalar;
  SmallVector<APInt> Values;
  auto getConstant(Register Reg, MachineRegisterInfo) { return constants_(GIConstant(), Reg, constant_); }
  unsigned getKind() { return Kind; }
  APInt getScalarValue() { assert(Kind == Scalar && "this is a vector"); return Values[0]; }
};
struct GFConstant {
  unsigned Kind = Scalar;
  SmallVector<APFloat> Values;
  auto getConstant(Register Reg, MachineRegisterInfo) { return constants_(GFConstant(), Reg, float_); }
  unsigned getKind() { return Kind; }
  APFloat getScalarValue() { assert(Kind == Scalar && "this is a vector"); return Values[0]; }
};
auto getOpcodeDef(unsigned Opcode, Register Reg, MachineRegisterInfo) {
  return definition_(Opcode, getSrcRegIgnoringCopies(Reg, MRI));
}
optional<DefinitionAndSourceRegister> getDefSrcRegIgnoringCopies(Register Reg, MachineRegisterInfo) {
  if (auto Def = getDefIgnoringCopies(Reg, MRI)) return {Def, getSrcRegIgnoringCopies(Reg, MRI)};
  return nullopt;
}
optional<APInt> ConstantFoldExtOp(unsigned Opcode, Register Reg, uint64_t Bits, MachineRegisterInfo) {
  auto Value = getIConstantVRegVal(Reg, MRI);
  if (Value && Opcode == G_SEXT_INREG) return Value->trunc(Bits).sext(Value->getBitWidth());
  return nullopt;
}
optional<APInt> ConstantFoldCastOp(unsigned Opcode, LLT Ty, Register Reg, MachineRegisterInfo) {
  auto Value = getIConstantVRegVal(Reg, MRI);
  if (!Value) return nullopt;
  return Opcode == G_SEXT ? Value->sext(Ty.getScalarSizeInBits()) : Value->zext(Ty.getScalarSizeInBits());
}
unsigned getInverseGMinMaxOpcode(unsigned Opcode) {
  assert(is_contained({G_SMIN, G_SMAX, G_UMIN, G_UMAX}, Opcode) && "this is no minimum or maximum");
  return Opcode == G_SMIN ? G_SMAX : Opcode == G_SMAX ? G_SMIN : Opcode == G_UMIN ? G_UMAX : G_UMIN;
}

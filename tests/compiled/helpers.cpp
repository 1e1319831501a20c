// The C++ of rules.td. Between them, the functions use most of the language that gisel runs.

#include "llvm/CodeGen/GlobalISel/GenericMachineInstrs.h"
#include "llvm/CodeGen/GlobalISel/MIPatternMatch.h"

using namespace llvm;
using namespace MIPatternMatch;

namespace {

struct Field {
  Register Source;
  unsigned Start = 0, Length = 0;
  unsigned end() const { return Start + Length; }
};

enum class Side { Left, Right };

template <typename T> T twice(T Value) { return Value + Value; }

bool matchMaskOfShifts(MachineInstr &MI, MachineRegisterInfo &MRI, BuildFnTy &Build) {
  Register Dst = MI.getOperand(0).getReg(), X;
  int64_t Up, Down;
  if (!mi_match(Dst, MRI, m_GLShr(m_OneNonDBGUse(m_GShl(m_Reg(X), m_ICst(Up))), m_ICst(Down))))
    return false;
  LLT Ty = MRI.getType(Dst);
  const unsigned Width = Ty.getScalarSizeInBits();
  if (Up != Down || Up < 0 || Up >= Width)
    return false;
  APInt Mask = APInt::getLowBitsSet(Width, Width - Up);
  Build = [=](MachineIRBuilder &B) { B.buildAnd(Dst, X, B.buildConstant(Ty, Mask)); };
  return true;
}

bool matchField(MachineInstr &MI, MachineRegisterInfo &MRI, Field &Found) {
  APInt Mask;
  int64_t Shift;
  if (!mi_match(MI, MRI, m_GAnd(m_GAShr(m_Reg(Found.Source), m_ICst(Shift)), m_ICst(Mask))))
    return false;
  Found.Start = Shift;
  Found.Length = Mask.countr_one();
  LLVM_DEBUG(dbgs() << "a field of " << Found.Length << " bits\n");
  return Mask.isMask() && Found.end() <= Mask.getBitWidth();
}

void applyField(MachineInstr &MI, MachineIRBuilder &B, const Field &Found) {
  auto [Dst, Ty, Shifted, ShiftedTy] = MI.getFirst2RegLLTs();
  auto Start = B.buildConstant(Ty, Found.Start);
  auto Length = B.buildConstant(Ty, Found.Length);
  B.buildUbfx(Dst, Found.Source, Start, Length);
  MI.eraseFromParent();
}

std::optional<APInt> fold(unsigned Opcode, const APInt &A, const APInt &B) {
  switch (Opcode) {
  case TargetOpcode::G_SADDSAT:
    return A.sadd_sat(B);
  case TargetOpcode::G_USUBSAT:
    return A.usub_sat(B);
  case TargetOpcode::G_ROTR:
    return A.rotr(B);
  case TargetOpcode::G_SMULH: {
    unsigned Width = A.getBitWidth();
    return (A.sext(twice(Width)) * B.sext(twice(Width))).extractBits(Width, Width);
  }
  default:
    return std::nullopt;
  }
}

bool matchFold(MachineInstr &MI, MachineRegisterInfo &MRI, APInt &Result) {
  auto A = getIConstantVRegValWithLookThrough(MI.getOperand(1).getReg(), MRI);
  auto B = getIConstantVRegValWithLookThrough(MI.getOperand(2).getReg(), MRI);
  if (!A || !B)
    return false;
  if (auto Folded = fold(MI.getOpcode(), A->Value, B->Value)) {
    Result = *Folded;
    return true;
  }
  return false;
}

bool matchTwoBits(MachineInstr &MI, MachineRegisterInfo &MRI, SmallVectorImpl<unsigned> &Bits) {
  std::optional<APInt> Factor = getIConstantVRegVal(cast<GMul>(MI).getRHSReg(), MRI);
  if (!Factor.has_value())
    return false;
  for (unsigned I = 0, E = Factor->getBitWidth(); I != E; ++I) {
    if (!(*Factor)[I])
      continue;
    Bits.push_back(I);
  }
  return Bits.size() == 2;
}

void applyTwoBits(MachineInstr &MI, MachineIRBuilder &B, ArrayRef<unsigned> Bits) {
  auto [Dst, X] = MI.getFirst2Regs();
  LLT Ty = B.getMRI()->getType(Dst);
  SmallVector<Register, 2> Terms;
  for (unsigned Bit : Bits)
    Terms.push_back(B.buildShl(Ty, X, B.buildConstant(Ty, Bit)).getReg(0));
  B.buildAdd(Dst, Terms.front(), Terms.back());
  MI.eraseFromParent();
}

bool matchConstantSide(const MachineInstr &MI, MachineRegisterInfo &MRI, Side Wanted) {
  const auto *Cmp = dyn_cast<GICmp>(&MI);
  assert(Cmp && "expected a comparison");
  auto IsConstant = [&](Register Reg) { return getOpcodeDef(TargetOpcode::G_CONSTANT, Reg, MRI); };
  bool Left = IsConstant(Cmp->getLHSReg()), Right = IsConstant(Cmp->getRHSReg());
  return Left != Right && (Left ? Side::Left : Side::Right) == Wanted;
}

void applySwap(MachineInstr &MI, GISelChangeObserver &Observer) {
  auto &Cmp = cast<GICmp>(MI);
  Register A = Cmp.getLHSReg(), B = Cmp.getRHSReg();
  std::swap(A, B);
  Observer.changingInstr(MI);
  MI.getOperand(1).setPredicate(CmpInst::getSwappedPredicate(Cmp.getCond()));
  MI.getOperand(2).setReg(A);
  MI.getOperand(3).setReg(B);
  Observer.changedInstr(MI);
}

bool matchShuffleOfLanes(MachineInstr &MI, MachineRegisterInfo &MRI, SmallVector<Register> &Lanes) {
  auto &Shuffle = cast<GShuffleVector>(MI);
  auto *First = getOpcodeDef<GBuildVector>(Shuffle.getSrc1Reg(), MRI);
  if (!First)
    return false;
  const int Count = First->getNumSources();
  if (any_of(Shuffle.getMask(), [Count](int Lane) { return Lane < 0 || Lane >= Count; }))
    return false;
  for (int Lane : Shuffle.getMask())
    Lanes.emplace_back(First->getSourceReg(Lane));
  return true;
}

bool matchNegations(Register Reg, MachineRegisterInfo &MRI, std::pair<Register, bool> &Found) {
  unsigned Count = 0;
  Register Inner;
  while (mi_match(Reg, MRI, m_GFNeg(m_Reg(Inner)))) {
    Reg = Inner;
    Count++;
  }
  Found = {Reg, Count % 2};
  return Count > 1;
}

bool matchSumOfSums(MachineInstr &MI, MachineRegisterInfo &MRI, std::tuple<Register, int64_t> &Sum) {
  Register X;
  int64_t A, B;
  if (!mi_match(MI, MRI, m_GAdd(m_GAdd(m_Reg(X), m_ICstOrSplat(A)), m_ICstOrSplat(B))))
    return false;
  Sum = std::make_tuple(X, static_cast<int64_t>(uint64_t(A) + uint64_t(B)));
  return true;
}

bool matchNarrowLoad(MachineInstr &MI, MachineRegisterInfo &MRI, BuildFnTy &Build) {
  auto *Load = dyn_cast<GLoad>(MRI.getVRegDef(MI.getOperand(1).getReg()));
  if (!Load || !Load->isSimple() || !MRI.hasOneNonDBGUse(Load->getDstReg()))
    return false;
  Register Dst = MI.getOperand(0).getReg();
  LLT Ty = MRI.getType(Dst);
  Build = [=](MachineIRBuilder &B) {
    B.setInstrAndDebugLoc(*Load);
    auto &Old = Load->getMMO();
    B.buildLoad(Dst, Load->getPointerReg(), *B.getMF().getMachineMemOperand(&Old, 0, Ty));
  };
  return true;
}

// Each line has a conversion that a careless reading of C++ gets wrong.
int64_t conversions(int N) {
  unsigned Sum = -N < 1u;
  uint8_t Byte = 250;
  Byte += N;
  Sum += Byte + (-N / 4) + (-N % 4) + (-N >> 1);
  do
    Sum ^= Sum << 13;
  while (--N > 0);
  int64_t Wide = N ? 0u : -1;
  return (int16_t)Sum + Wide + Log2_32(Sum) + PowerOf2Ceil(Byte) + (0xFFFFFFFF + 2);
}

} // namespace

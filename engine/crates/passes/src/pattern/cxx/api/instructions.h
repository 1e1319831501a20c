// Instructions and the classes that `cast` gives them. instructions.rs has each class's opcodes.

class Constant {};
struct ConstantInt : Constant {
  APInt Val;
  APInt getValue() { return Val; }
  APInt getUniqueInteger() { return Val; }
  unsigned getBitWidth() { return Val.getBitWidth(); }
  uint64_t getZExtValue() { return Val.getZExtValue(); }
  int64_t getSExtValue() { return Val.getSExtValue(); }
  bool isZero() { return Val.isZero(); }
  bool isNullValue() { return Val.isZero(); }
  bool isZeroValue() { return Val.isZero(); }
  bool isOne() { return Val.isOne(); }
  bool isOneValue() { return Val.isOne(); }
  bool uge(uint64_t N) { return Val.uge(N); }
  bool isMinusOne() { return Val.isAllOnes(); }
  bool isAllOnesValue() { return Val.isAllOnes(); }
  bool isNegative() { return Val.isNegative(); }
};
struct ConstantFP : Constant {
  APFloat Val;
  ConstantFP *get(LLVMContext, APFloat Value) { return &ConstantFP{Value}; }
  APFloat getValue() { return Val; }
  APFloat getValueAPF() { return Val; }
  bool isZero() { return Val.isZero(); }
  bool isNaN() { return Val.isNaN(); }
  bool isNegative() { return Val.isNegative(); }
  bool isExactlyValue(double Value) { return Val.isExactlyValue(Value); }
};

class DebugLoc {};
struct MCInstrDesc { unsigned Opcode; };
class MachineBasicBlock {
  MachineFunction *getParent() { return MF; }
};
class MachineDominatorTree {};
class MachineOperand {
  auto operator+(int Distance) { return getParent()->getOperand(getOperandNo() + Distance); }
  bool isUse() { return !isDef(); }
};

class MachineInstr {
  MachineFunction *getMF() { return MF; }
  auto getIterator() { return *this; }
  auto operator+(int Distance) {
    assert(Distance == 1 && "an iterator over instructions takes one step at a time");
    return getNextNode() ? getNextNode() : getParent()->end();
  }
  auto operator-(int Distance) {
    assert(Distance == 1 && "an iterator over instructions takes one step at a time");
    return *getPrevNode();
  }
  auto defs() { return operands().take_front(getNumDefs()); }
  auto all_defs() { return defs(); }
  auto uses() { return operands().drop_front(getNumDefs()); }
  auto explicit_operands() { return operands().take_front(getNumExplicitOperands()); }
  auto explicit_uses() { return explicit_operands().drop_front(getNumDefs()); }
  auto memoperands_begin() { return memoperands().begin(); }
  void cloneMemRefs(MachineFunction, MachineInstr &From) {
    assert(memoperands_empty() && "gisel does not implement replacing memory operands");
    for (auto Access : From.memoperands()) addMemOperand(&Access);
  }
  DebugLoc getDebugLoc() { return {}; }
  bool memoperands_empty() { return memoperands().empty(); }
  bool hasOneMemOperand() { return memoperands().size() == 1; }
  void setFlag(uint32_t Flag) { setFlags(getFlags() | Flag); }
  void clearFlag(uint32_t Flag) { setFlags(getFlags() & ~Flag); }
  void clearFlags(uint32_t Flags) { clearFlag(Flags); }
  uint32_t mergeFlagsWith(MachineInstr &Other) { return getFlags() | Other.getFlags(); }
  bool isDereferenceableInvariantLoad() {
    return mayLoad() && !mayStore() && hasOneMemOperand() && memoperands()[0].isConstant_();
  }
  void removeFromParent() { eraseFromParent(); }
  bool isCopy() { return getOpcode() == COPY; }
  bool mayLoadOrStore() { return mayLoad() || mayStore(); }
  bool isLoadFoldBarrier() { return mayStore() || isCall() || hasUnmodeledSideEffects(); }
  Register getReg(unsigned Index = 0) { return getOperand(Index).getReg(); }
  auto getFirst2Regs() { return make_tuple(getReg(0), getReg(1)); }
  auto getFirst3Regs() { return make_tuple(getReg(0), getReg(1), getReg(2)); }
  auto getFirst4Regs() { return make_tuple(getReg(0), getReg(1), getReg(2), getReg(3)); }
  LLT ty_(unsigned Index) { return MRI.getType(getReg(Index)); }
  auto getFirst2LLTs() { return make_tuple(ty_(0), ty_(1)); }
  auto getFirst3LLTs() { return make_tuple(ty_(0), ty_(1), ty_(2)); }
  auto getFirst2RegLLTs() { return make_tuple(getReg(0), ty_(0), getReg(1), ty_(1)); }
  auto getFirst3RegLLTs() { return make_tuple(getReg(0), ty_(0), getReg(1), ty_(1), getReg(2), ty_(2)); }
  int findRegisterUseOperandIdx(Register Reg, ...) {
    for (auto Use : uses()) if (Use.isReg() && Use.getReg() == Reg) return Use.getOperandNo();
    return -1;
  }
  int findRegisterDefOperandIdx(Register Reg, ...) {
    for (auto Def : defs()) if (Def.getReg() == Reg) return Def.getOperandNo();
    return -1;
  }
  MachineOperand *findRegisterUseOperand(Register Reg, ...) {
    int Index = findRegisterUseOperandIdx(Reg);
    return Index < 0 ? nullptr : &getOperand(Index);
  }
};

auto instructionsWithoutDebug(auto First, auto Last) {
  SmallVector<auto> All;
  for (; First != Last; ++First) if (!First->isDebugInstr()) All.push_back(First);
  return All;
}

class GenericMachineInstr : MachineInstr {
  uint32_t poison_() {
    return NoUWrap | NoSWrap | NoUSWrap | IsExact | Disjoint | NonNeg | FmNoNans | FmNoInfs | SameSign | InBounds;
  }
  bool hasPoisonGeneratingFlags() { return getFlag(poison_()); }
  void dropPoisonGeneratingFlags() { clearFlags(poison_()); }
};
class GMemOperation : GenericMachineInstr {
  auto getMMO() { return memoperands()[0]; }
  bool isAtomic() { return getMMO().isAtomic(); }
  bool isVolatile() { return getMMO().isVolatile(); }
  bool isSimple() { return !isAtomic() && !isVolatile(); }
  bool isUnordered() { return getMMO().isUnordered(); }
  auto getMemSize() { return getMMO().getSize(); }
  auto getMemSizeInBits() { return getMMO().getSizeInBits(); }
};
class GLoadStore : GMemOperation { Register getPointerReg() { return getReg(1); } };
class GAnyLoad : GLoadStore { Register getDstReg() { return getReg(0); } };
class GLoad : GAnyLoad {};
class GExtLoad : GAnyLoad {};
class GSExtLoad : GExtLoad {};
class GZExtLoad : GExtLoad {};
class GStore : GLoadStore { Register getValueReg() { return getReg(0); } };
class GUnmerge : GenericMachineInstr { Register getSourceReg() { return getReg(getNumDefs()); } };
class GMergeLikeInstr : GenericMachineInstr {
  unsigned getNumSources() { return getNumOperands() - 1; }
  Register getSourceReg(unsigned Index) { return getReg(Index + 1); }
};
class GMerge : GMergeLikeInstr {};
class GConcatVectors : GMergeLikeInstr {};
class GBuildVector : GMergeLikeInstr {};
class GBuildVectorTrunc : GMergeLikeInstr {};
class GShuffleVector : GenericMachineInstr {
  Register getSrc1Reg() { return getReg(1); }
  Register getSrc2Reg() { return getReg(2); }
  auto getMask() { return getOperand(3).getShuffleMask(); }
};
class GPtrAdd : GenericMachineInstr {
  Register getBaseReg() { return getReg(1); }
  Register getOffsetReg() { return getReg(2); }
};
class GImplicitDef : GenericMachineInstr {};
class GSelect : GenericMachineInstr {
  Register getCondReg() { return getReg(1); }
  Register getTrueReg() { return getReg(2); }
  Register getFalseReg() { return getReg(3); }
};
class GBinOp : GenericMachineInstr {
  Register getLHSReg() { return getReg(getNumDefs()); }
  Register getRHSReg() { return getReg(getNumDefs() + 1); }
};
class GIntBinOp : GBinOp {};
class GFBinOp : GBinOp {};
class GLogicalBinOp : GBinOp {};
class GAdd : GIntBinOp {};
class GSub : GIntBinOp {};
class GMul : GIntBinOp {};
class GAnd : GLogicalBinOp {};
class GOr : GLogicalBinOp {};
class GSUCmp : GBinOp { bool isSigned() { return getOpcode() == G_SCMP; } };
class GAnyCmp : GenericMachineInstr {
  Predicate getCond() { return getOperand(1).getPredicate(); }
  Register getLHSReg() { return getReg(2); }
  Register getRHSReg() { return getReg(3); }
};
class GICmp : GAnyCmp {};
class GFCmp : GAnyCmp {};
class GBinOpCarryOut : GBinOp {
  Register getDstReg() { return getReg(0); }
  Register getCarryOutReg() { return getReg(1); }
  auto getLHS() { return getOperand(2); }
  auto getRHS() { return getOperand(3); }
};
class GAddSubCarryOut : GBinOpCarryOut {
  bool isAdd() { return is_contained({G_UADDO, G_SADDO, G_UADDE, G_SADDE}, getOpcode()); }
  bool isSub() { return !isAdd(); }
  bool isSigned() { return is_contained({G_SADDO, G_SSUBO, G_SADDE, G_SSUBE}, getOpcode()); }
  bool isUnsigned() { return !isSigned(); }
};
class GAddCarryOut : GAddSubCarryOut {};
class GSubCarryOut : GAddSubCarryOut {};
class GAddSubCarryInOut : GAddSubCarryOut { Register getCarryInReg() { return getReg(4); } };
class GVecReduce : GenericMachineInstr {};
class GPhi : GenericMachineInstr {
  unsigned getNumIncomingValues() { return getNumOperands() / 2; }
  Register getIncomingValue(unsigned Index) { return getReg(2 * Index + 1); }
  auto getIncomingBlock(unsigned Index) { return getOperand(2 * Index + 2).getMBB(); }
};
class GShl : GenericMachineInstr {
  Register getSrcReg() { return getReg(1); }
  Register getShiftReg() { return getReg(2); }
};
class GExtractVectorElement : GenericMachineInstr {
  Register getVectorReg() { return getReg(1); }
  Register getIndexReg() { return getReg(2); }
};
class GInsertVectorElement : GenericMachineInstr {
  Register getVectorReg() { return getReg(1); }
  Register getElementReg() { return getReg(2); }
  Register getIndexReg() { return getReg(3); }
};
class GExtractSubvector : GenericMachineInstr {
  Register getSrcVec() { return getReg(1); }
  uint64_t getIndexImm() { return getOperand(2).getImm(); }
};
class GInsertSubvector : GenericMachineInstr {
  Register getBigVec() { return getReg(1); }
  Register getSubVec() { return getReg(2); }
  uint64_t getIndexImm() { return getOperand(3).getImm(); }
};
class GFreeze : GenericMachineInstr { Register getSourceReg() { return getReg(1); } };
class GCastOp : GenericMachineInstr { Register getSrcReg() { return getReg(1); } };
class GSext : GCastOp {};
class GZext : GCastOp {};
class GAnyExt : GCastOp {};
class GTrunc : GCastOp {};
class GExtOp : GCastOp {};
class GExtOrTruncOp : GCastOp {};
class GVScale : GenericMachineInstr { APInt getSrc() { return getOperand(1).getCImm()->Val; } };
class GStepVector : GenericMachineInstr { uint64_t getStep() { return getOperand(1).getCImm()->getZExtValue(); } };
class GSplatVector : GenericMachineInstr { Register getScalarReg() { return getReg(1); } };

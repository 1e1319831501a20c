// Rules that are both compiled and interpreted. Some are wrong: only their C++ matters here.

def field_data : GIDefMatchData<"Field">;
def bits_data : GIDefMatchData<"SmallVector<unsigned, 4>">;
def lanes_data : GIDefMatchData<"SmallVector<Register>">;
def negated_data : GIDefMatchData<"std::pair<Register, bool>">;
def sum_data : GIDefMatchData<"std::tuple<Register, int64_t>">;

def mask_of_shifts : GICombineRule<(defs root:$r, build_fn_matchinfo:$info),
  (match (wip_match_opcode G_LSHR):$r,
   [{ return matchMaskOfShifts(*${r}, MRI, ${info}); }]),
  (apply [{ Helper.applyBuildFn(*${r}, ${info}); }])>;

def field_of_ashr : GICombineRule<(defs root:$r, field_data:$info),
  (match (wip_match_opcode G_AND):$r,
   [{ return matchField(*${r}, MRI, ${info}); }]),
  (apply [{ applyField(*${r}, B, ${info}); }])>;

def fold_by_switch : GICombineRule<(defs root:$r, apint_matchinfo:$info),
  (match (wip_match_opcode G_SADDSAT, G_USUBSAT, G_ROTR, G_SMULH):$r,
   [{ return matchFold(*${r}, MRI, ${info}); }]),
  (apply [{ Helper.replaceInstWithConstant(*${r}, ${info}); }])>;

def two_shifts_for_mul : GICombineRule<(defs root:$r, bits_data:$info),
  (match (wip_match_opcode G_MUL):$r,
   [{ return matchTwoBits(*${r}, MRI, ${info}); }]),
  (apply [{ applyTwoBits(*${r}, B, ${info}); }])>;

def constant_to_right : GICombineRule<(defs root:$r),
  (match (wip_match_opcode G_ICMP):$r,
   [{ return matchConstantSide(*${r}, MRI, Side::Left); }]),
  (apply [{ applySwap(*${r}, Observer); }])>;

def shuffle_of_lanes : GICombineRule<(defs root:$r, lanes_data:$info),
  (match (wip_match_opcode G_SHUFFLE_VECTOR):$r,
   [{ return matchShuffleOfLanes(*${r}, MRI, ${info}); }]),
  (apply [{ B.buildBuildVector(${r}->getOperand(0).getReg(), ${info});
     ${r}->eraseFromParent(); }])>;

def run_of_negations : GICombineRule<(defs root:$r, negated_data:$info),
  (match (wip_match_opcode G_FNEG):$r,
   [{ return matchNegations(${r}->getOperand(0).getReg(), MRI, ${info}); }]),
  (apply [{ auto [Source, IsOdd] = ${info};
     B.buildInstr(IsOdd ? TargetOpcode::G_FNEG : TargetOpcode::COPY, {${r}->getOperand(0)}, {Source});
     ${r}->eraseFromParent(); }])>;

def sum_of_sums : GICombineRule<(defs root:$r, sum_data:$info),
  (match (wip_match_opcode G_ADD):$r,
   [{ return matchSumOfSums(*${r}, MRI, ${info}); }]),
  (apply [{ Register X, Dst = ${r}->getOperand(0).getReg();
     int64_t Sum;
     std::tie(X, Sum) = ${info};
     B.buildAdd(Dst, X, B.buildConstant(MRI.getType(Dst), Sum));
     ${r}->eraseFromParent(); }])>;

def narrow_load : GICombineRule<(defs root:$r, build_fn_matchinfo:$info),
  (match (wip_match_opcode G_TRUNC):$r,
   [{ return matchNarrowLoad(*${r}, MRI, ${info}); }]),
  (apply [{ Helper.applyBuildFn(*${r}, ${info}); }])>;

def integer_conversions : GICombineRule<(defs root:$r),
  (match (G_ASSERT_ALIGN $r, $x, $n):$mi),
  (apply [{ Helper.replaceInstWithConstant(*${mi}, conversions(${n}.getImm())); }])>;

def abs_of_positive : GICombineRule<(defs root:$r),
  (match (G_ABS $r, $x),
   [{ return Helper.getValueTracking()->getKnownBits(${x}.getReg()).isNonNegative(); }]),
  (apply (GIReplaceReg $r, $x))>;

def needless_sext_inreg : GICombineRule<(defs root:$r),
  (match (G_SEXT_INREG $r, $x, $n),
   [{ unsigned Width = MRI.getType(${x}.getReg()).getScalarSizeInBits();
     return Helper.getValueTracking()->computeNumSignBits(${x}.getReg()) > Width - ${n}.getImm(); }]),
  (apply (GIReplaceReg $r, $x))>;

def xor_of_disjoint : GICombineRule<(defs root:$r),
  (match (G_XOR $r, $x, $y),
   [{ return KnownBits::haveNoCommonBitsSet(VT->getKnownBits(${x}.getReg()), VT->getKnownBits(${y}.getReg())); }]),
  (apply (G_OR $r, $x, $y))>;

def sign_by_shift : GICombineRule<(defs root:$r),
  (match (G_CONSTANT $c, $k), (G_LSHR $a, $x, $c), (G_SUB $r, 0, $a),
   [{ return ${k}.getCImm()->getValue() == MRI.getType(${x}.getReg()).getSizeInBits() - 1; }]),
  (apply (G_ASHR $r, $x, $c))>;

def urem_to_mask : GICombineRule<(defs root:$r),
  (match (G_CONSTANT $c, $k), (G_UREM $r, $x, $c):$mi,
   [{ return ${k}.getCImm()->getValue().isPowerOf2(); }]),
  (apply [{ LLT Ty = MRI.getType(${r}.getReg());
     B.buildAnd(${r}, ${x}, B.buildConstant(Ty, ${k}.getCImm()->getValue() - 1));
     ${mi}->eraseFromParent(); }])>;

def exact_udiv : GICombineRule<(defs root:$r),
  (match (G_CONSTANT $c, $k), (G_UDIV $r, $x, $c):$mi,
   [{ return ${mi}->getFlag(MachineInstr::IsExact) && ${k}.getCImm()->getValue()[0]; }]),
  (apply [{ LLT Ty = MRI.getType(${r}.getReg());
     B.buildMul(${r}, ${x}, B.buildConstant(Ty, ${k}.getCImm()->getValue().multiplicativeInverse()));
     ${mi}->eraseFromParent(); }])>;

def rotate_the_other_way : GICombineRule<(defs root:$r),
  (match (G_CONSTANT $c, $k), (G_ROTL $r, $x, $c):$mi),
  (apply [{ LLT Ty = MRI.getType(${r}.getReg());
     uint64_t Width = Ty.getSizeInBits(), By = ${k}.getCImm()->getValue().urem(Width);
     B.buildRotateRight(${r}, ${x}, B.buildConstant(Ty, (Width - By) % Width));
     ${mi}->eraseFromParent(); }])>;

def fdiv_by_two : GICombineRule<(defs root:$r),
  (match (G_FDIV $r, $x, $c):$mi,
   [{ return Helper.matchConstantFPOp(${c}, 2.0); }]),
  (apply [{ LLT Ty = MRI.getType(${r}.getReg());
     B.buildFMul(${r}, ${x}, B.buildFConstant(Ty, 0.5), ${mi}->getFlags());
     ${mi}->eraseFromParent(); }])>;

def fold_fabs : GICombineRule<(defs root:$r),
  (match (G_FCONSTANT $c, $k), (G_FABS $r, $c):$mi),
  (apply [{ APFloat Value = ${k}.getFPImm()->getValueAPF();
     Value.clearSign();
     B.buildFConstant(${r}, Value);
     ${mi}->eraseFromParent(); }])>;

def fold_fptrunc : GICombineRule<(defs root:$r),
  (match (G_FCONSTANT $c, $k), (G_FPTRUNC $r, $c):$mi),
  (apply [{ APFloat Value = ${k}.getFPImm()->getValueAPF();
     bool Loses;
     Value.convert(getFltSemanticForLLT(MRI.getType(${r}.getReg())), APFloat::rmNearestTiesToEven, &Loses);
     B.buildFConstant(${r}, Loses ? -Value : Value);
     ${mi}->eraseFromParent(); }])>;

def select_to_max : GICombineRule<(defs root:$r, unsigned_matchinfo:$info),
  (match (wip_match_opcode G_SELECT):$r,
   [{ auto &Select = cast<GSelect>(*${r});
     CmpInst::Predicate Pred;
     Register A = Select.getTrueReg(), C = Select.getFalseReg();
     if (!mi_match(Select.getCondReg(), MRI, m_c_GICmp(m_Pred(Pred), m_SpecificReg(A), m_SpecificReg(C))))
       return false;
     ${info} = CmpInst::isSigned(Pred) ? TargetOpcode::G_SMAX : TargetOpcode::G_UMAX;
     return ICmpInst::isGT(Pred) || ICmpInst::isGE(Pred); }]),
  (apply [{ Observer.changingInstr(*${r});
     ${r}->setDesc(B.getTII().get(${info}));
     ${r}->removeOperand(1);
     Observer.changedInstr(*${r}); }])>;

def unused_carry : GICombineRule<(defs root:$r),
  (match (G_UADDO $r, $carry, $x, $y):$mi,
   [{ return MRI.use_nodbg_empty(${carry}.getReg()); }]),
  (apply [{ B.buildInstr(TargetOpcode::G_ADD).addDef(${r}.getReg()).addUse(${x}.getReg()).addUse(${y}.getReg());
     ${mi}->eraseFromParent(); }])>;

def mark_no_wrap : GICombineRule<(defs root:$r),
  (match (G_SUB $r, $x, $y):$mi,
   [{ KnownBits X = VT->getKnownBits(${x}.getReg()), Y = VT->getKnownBits(${y}.getReg());
     return !${mi}->getFlag(MachineInstr::NoUWrap) && X.getMinValue().ugt(Y.getMaxValue()); }]),
  (apply [{ Observer.changingInstr(*${mi});
     ${mi}->setFlag(MachineInstr::NoUWrap);
     Observer.changedInstr(*${mi}); }])>;

def split_wide_ctpop : GICombineRule<(defs root:$r),
  (match (G_CTPOP $r, $x):$mi,
   [{ return MRI.getType(${x}.getReg()) == LLT::scalar(128); }]),
  (apply [{ LLT Ty = MRI.getType(${r}.getReg());
     auto Halves = B.buildUnmerge(MRI.getType(${x}.getReg()).divide(2), ${x}.getReg());
     auto Low = B.buildCTPOP(Ty, Halves.getReg(0));
     auto High = B.buildCTPOP(Ty, Halves.getReg(1));
     B.buildAdd(${r}, Low, High, MachineInstr::NoUWrap | MachineInstr::NoSWrap);
     ${mi}->eraseFromParent(); }])>;

def widen_illegal_smin : GICombineRule<(defs root:$r),
  (match (G_SMIN $r, $x, $y):$mi,
   [{ return !Helper.isLegal({TargetOpcode::G_ADD, {MRI.getType(${x}.getReg())}}); }]),
  (apply [{ LLT Wide = MRI.getType(${x}.getReg()).changeElementSize(32);
     auto X = B.buildSExtOrTrunc(Wide, ${x}), Y = B.buildSExt(Wide, ${y});
     B.buildTrunc(${r}, B.buildSMin(Wide, X, Y));
     ${mi}->eraseFromParent(); }])>;

def lane_of_vector : GICombineRule<(defs root:$r, register_matchinfo:$info),
  (match (wip_match_opcode G_EXTRACT_VECTOR_ELT):$r,
   [{ auto *Extract = cast<GExtractVectorElement>(${r});
     MachineInstr *Vector = getDefIgnoringCopies(Extract->getVectorReg(), MRI);
     auto Index = getIConstantVRegSExtVal(Extract->getIndexReg(), MRI);
     if (!isa<GBuildVector>(Vector) || !Index || *Index + 1 >= Vector->getNumOperands())
       return false;
     ${info} = Vector->getOperand(*Index + 1).getReg();
     return canReplaceReg(Extract->getReg(0), ${info}, MRI); }]),
  (apply [{ Helper.replaceSingleDefInstWithReg(*${r}, ${info}); }])>;

def sum_of_constant_lanes : GICombineRule<(defs root:$r, apint_matchinfo:$info),
  (match (G_VECREDUCE_ADD $r, $v):$mi,
   [{ ${info} = APInt::getZero(MRI.getType(${r}.getReg()).getSizeInBits());
     return matchUnaryPredicate(MRI, ${v}.getReg(), [&](const Constant *Lane) {
       ${info} += cast<ConstantInt>(Lane)->getValue();
       return true;
     }); }]),
  (apply [{ Helper.replaceInstWithConstant(*${mi}, ${info}); }])>;

def swap_seen_only_by_ctpop : GICombineRule<(defs root:$r),
  (match (G_BSWAP $r, $x),
   [{ return all_of(MRI.use_nodbg_instructions(${r}.getReg()), [](const MachineInstr &User) {
       return User.getOpcode() == TargetOpcode::G_CTPOP;
     }); }]),
  (apply (GIReplaceReg $r, $x))>;

def not_of_not_and : GICombineRule<(defs root:$r, build_fn_matchinfo:$info),
  (match (wip_match_opcode G_OR):$r,
   [{ Register X, Y, Dst = ${r}->getOperand(0).getReg();
     if (!mi_match(Dst, MRI, m_GOr(m_Not(m_Reg(X)), m_OneUse(m_Not(m_Reg(Y))))))
       return false;
     Register Both = MRI.cloneVirtualRegister(Dst);
     ${info} = [=](MachineIRBuilder &B) {
       B.buildAnd(Both, X, Y);
       B.buildNot(Dst, Both);
     };
     return true; }]),
  (apply [{ Helper.applyBuildFn(*${r}, ${info}); }])>;

def twice_frozen : GICombineRule<(defs root:$r),
  (match (G_FREEZE $r, $x),
   [{ return isGuaranteedNotToBeUndefOrPoison(${x}.getReg(), MRI); }]),
  (apply [{ Helper.replaceSingleDefInstWithOperand(*MRI.getVRegDef(${r}.getReg()), 1); }])>;

def sink_after_phis : GICombineRule<(defs root:$r),
  (match (G_PHI $r, GIVariadic<>:$ins):$mi,
   [{ auto &Phi = cast<GPhi>(*${mi});
     for (unsigned I = 1; I < Phi.getNumIncomingValues(); ++I)
       if (Phi.getIncomingValue(I) != ${ins}[0].getReg())
         return false;
     return true; }]),
  (apply [{ MachineBasicBlock &Block = *${mi}->getParent();
     B.setInsertPt(Block, Block.getFirstNonPHI());
     B.buildCopy(${r}, ${ins}.front());
     ${mi}->eraseFromParent(); }])>;

def compiled : GICombineGroup<[
  mask_of_shifts, field_of_ashr, fold_by_switch, two_shifts_for_mul, constant_to_right,
  shuffle_of_lanes, run_of_negations, sum_of_sums, narrow_load, integer_conversions,
  abs_of_positive, needless_sext_inreg, xor_of_disjoint, sign_by_shift, urem_to_mask, exact_udiv,
  rotate_the_other_way, fdiv_by_two, fold_fabs, fold_fptrunc, select_to_max, unused_carry,
  mark_no_wrap, split_wide_ctpop, widen_illegal_smin, lane_of_vector, sum_of_constant_lanes,
  swap_seen_only_by_ctpop, not_of_not_and, twice_frozen, sink_after_phis]>;

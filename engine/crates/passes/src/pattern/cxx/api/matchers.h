// A pattern is a function that takes a register, and says whether it matches.

bool mi_match(Register Reg, MachineRegisterInfo, auto Pattern) { return Pattern(Reg); }
bool mi_match(MachineInstr &MI, MachineRegisterInfo, auto Pattern) {
  return MI.getNumDefs() > 0 && Pattern(MI.getReg(0));
}

auto bind_(auto &Out, auto Find) {
  return [&Out, Find](Register Reg) {
    auto Found = Find(Reg);
    if (Found) Out = *Found;
    return bool(Found);
  };
}
optional<APInt> fit_(optional<APInt> Value, APInt) { return Value; }
optional<int64_t> fit_(optional<APInt> Value, int64_t) { return small_(Value); }
optional<APInt> splatOr_(Register Reg) {
  if (auto Value = getIConstantVRegVal(Reg, MRI)) return Value;
  return getIConstantSplatVal(Reg, MRI);
}
bool is_(optional<APInt> Value, APInt Wanted) {
  if (!Value) return false;
  unsigned Width = max(Value->getBitWidth(), Wanted.getBitWidth());
  return Value->sext(Width) == Wanted.sext(Width);
}
bool is_(optional<APInt> Value, int64_t Wanted) { return Value && Value->isSignedIntN(64) && Value->getSExtValue() == Wanted; }

auto m_Reg() { return [](auto) { return true; }; }
auto m_Pred() { return m_Reg(); }
auto m_Reg(auto &Out) { return [&Out](auto Found) { Out = Found; return true; }; }
auto m_Pred(auto &Out) { return m_Reg(Out); }
auto m_Type(auto &Out) { return [&Out](Register Reg) { Out = MRI.getType(Reg); return Out.isValid(); }; }
auto m_MInstr(auto &Out) { return bind_(Out, [](Register Reg) { return MRI.getVRegDef(Reg); }); }
auto m_SpecificReg(Register Wanted) { return [=](Register Reg) { return Reg == Wanted; }; }
auto m_DeferredReg(auto &Wanted) { return [&Wanted](Register Reg) { return Reg == Wanted; }; }
auto m_SpecificType(LLT Wanted) { return [=](Register Reg) { return MRI.getType(Reg) == Wanted; }; }
auto m_DeferredType(auto &Wanted) { return [&Wanted](Register Reg) { return MRI.getType(Reg) == Wanted; }; }
auto m_ICst(auto &Out) { return bind_(Out, [=](Register Reg) { return fit_(getIConstantVRegVal(Reg, MRI), Out); }); }
auto m_ICstOrSplat(auto &Out) { return bind_(Out, [=](Register Reg) { return fit_(splatOr_(Reg), Out); }); }
auto m_GCst(auto &Out) { return [&Out](Register Reg) { return bool(Out = getIConstantVRegValWithLookThrough(Reg, MRI)); }; }
auto m_GFCst(auto &Out) { return [&Out](Register Reg) { return bool(Out = getFConstantVRegValWithLookThrough(Reg, MRI)); }; }
auto m_GFCstOrSplat(auto &Out) {
  return [&Out](Register Reg) { return (Out = getFConstantSplat(Reg, MRI)) || m_GFCst(Out)(Reg); };
}
auto m_SpecificICst(auto Wanted) { return [=](Register Reg) { return is_(getIConstantVRegVal(Reg, MRI), Wanted); }; }
auto m_SpecificICstSplat(auto Wanted) { return [=](Register Reg) { return is_(getIConstantSplatVal(Reg, MRI), Wanted); }; }
auto m_SpecificICstOrSplat(auto Wanted) { return [=](Register Reg) { return is_(splatOr_(Reg), Wanted); }; }
auto m_ZeroInt() { return m_SpecificICst(0); }
auto m_AllOnesInt() { return m_SpecificICst(-1); }
auto m_GImplicitDef() { return [](Register Reg) { return bool(definition_(G_IMPLICIT_DEF, Reg)); }; }

auto m_OneUse(auto P) { return [=](Register Reg) { return MRI.hasOneUse(Reg) && P(Reg); }; }
auto m_OneNonDBGUse(auto P) { return [=](Register Reg) { return MRI.hasOneNonDBGUse(Reg) && P(Reg); }; }
auto m_all_of(auto A, auto B, auto C = m_Reg(), auto D = m_Reg()) {
  return [=](auto It) { return A(It) && B(It) && C(It) && D(It); };
}
auto m_any_of(auto A, auto B) { return [=](auto It) { return A(It) || B(It); }; }
auto m_any_of(auto A, auto B, auto C) { return m_any_of(A, m_any_of(B, C)); }
auto m_any_of(auto A, auto B, auto C, auto D) { return m_any_of(A, m_any_of(B, C, D)); }

auto operation_(unsigned Opcode, ArrayRef<auto> Patterns, uint32_t Flags = 0) {
  return [=](Register Reg) {
    auto Def = definition_(Opcode, Reg);
    if (!Def || Def->getNumOperands() != Patterns.size() + 1) return false;
    for (unsigned I = 0; I < Patterns.size(); ++I) {
      auto Operand = Def->getOperand(I + 1);
      if (!Patterns[I](Operand.isReg() ? Operand.getReg() : Operand.getPredicate())) return false;
    }
    return (Def->getFlags() & Flags) == Flags;
  };
}
auto m_BinOp(unsigned Opcode, auto L, auto R) { return operation_(Opcode, {L, R}); }
auto m_CommutativeBinOp(unsigned Opcode, auto L, auto R) { return m_any_of(m_BinOp(Opcode, L, R), m_BinOp(Opcode, R, L)); }
auto m_GDisjointOr(auto L, auto R) { return m_any_of(operation_(G_OR, {L, R}, Disjoint), operation_(G_OR, {R, L}, Disjoint)); }
auto m_GAddLike(auto L, auto R) { return m_any_of(m_GAdd(L, R), m_GDisjointOr(L, R)); }
auto m_Neg(auto P) { return m_GSub(m_ZeroInt(), P); }
auto m_Not(auto P) { return m_GXor(P, m_AllOnesInt()); }
auto m_GICmp(auto P, auto L, auto R) { return operation_(G_ICMP, {P, L, R}); }
auto m_GFCmp(auto P, auto L, auto R) { return operation_(G_FCMP, {P, L, R}); }
auto swapped_(auto P) { return [=](Predicate Found) { return P(CmpInst::getSwappedPredicate(Found)); }; }
auto m_c_GICmp(auto P, auto L, auto R) { return m_any_of(m_GICmp(P, L, R), m_GICmp(swapped_(P), R, L)); }
auto m_c_GFCmp(auto P, auto L, auto R) { return m_any_of(m_GFCmp(P, L, R), m_GFCmp(swapped_(P), R, L)); }
auto m_GISelect(auto C, auto T, auto F) { return operation_(G_SELECT, {C, T, F}); }
auto m_GInsertVecElt(auto V, auto E, auto I) { return operation_(G_INSERT_VECTOR_ELT, {V, E, I}); }
auto m_GAdd(auto L, auto R) { return m_CommutativeBinOp(G_ADD, L, R); }
auto m_GMul(auto L, auto R) { return m_CommutativeBinOp(G_MUL, L, R); }
auto m_GFAdd(auto L, auto R) { return m_CommutativeBinOp(G_FADD, L, R); }
auto m_GFMul(auto L, auto R) { return m_CommutativeBinOp(G_FMUL, L, R); }
auto m_GAnd(auto L, auto R) { return m_CommutativeBinOp(G_AND, L, R); }
auto m_GOr(auto L, auto R) { return m_CommutativeBinOp(G_OR, L, R); }
auto m_GXor(auto L, auto R) { return m_CommutativeBinOp(G_XOR, L, R); }
auto m_GSMax(auto L, auto R) { return m_CommutativeBinOp(G_SMAX, L, R); }
auto m_GSMin(auto L, auto R) { return m_CommutativeBinOp(G_SMIN, L, R); }
auto m_GUMax(auto L, auto R) { return m_CommutativeBinOp(G_UMAX, L, R); }
auto m_GUMin(auto L, auto R) { return m_CommutativeBinOp(G_UMIN, L, R); }
auto m_GSub(auto L, auto R) { return m_BinOp(G_SUB, L, R); }
auto m_GFSub(auto L, auto R) { return m_BinOp(G_FSUB, L, R); }
auto m_GShl(auto L, auto R) { return m_BinOp(G_SHL, L, R); }
auto m_GLShr(auto L, auto R) { return m_BinOp(G_LSHR, L, R); }
auto m_GAShr(auto L, auto R) { return m_BinOp(G_ASHR, L, R); }
auto m_GPtrAdd(auto L, auto R) { return m_BinOp(G_PTR_ADD, L, R); }
auto m_GBuildVector(auto L, auto R) { return m_BinOp(G_BUILD_VECTOR, L, R); }
auto m_GBuildVectorTrunc(auto L, auto R) { return m_BinOp(G_BUILD_VECTOR_TRUNC, L, R); }
auto m_GAnyExt(auto P) { return operation_(G_ANYEXT, {P}); }
auto m_GSExt(auto P) { return operation_(G_SEXT, {P}); }
auto m_GZExt(auto P) { return operation_(G_ZEXT, {P}); }
auto m_GTrunc(auto P) { return operation_(G_TRUNC, {P}); }
auto m_GBitcast(auto P) { return operation_(G_BITCAST, {P}); }
auto m_GPtrToInt(auto P) { return operation_(G_PTRTOINT, {P}); }
auto m_GIntToPtr(auto P) { return operation_(G_INTTOPTR, {P}); }
auto m_GFPExt(auto P) { return operation_(G_FPEXT, {P}); }
auto m_GFPTrunc(auto P) { return operation_(G_FPTRUNC, {P}); }
auto m_GFabs(auto P) { return operation_(G_FABS, {P}); }
auto m_GFNeg(auto P) { return operation_(G_FNEG, {P}); }
auto m_GFFloor(auto P) { return operation_(G_FFLOOR, {P}); }
auto m_GFSqrt(auto P) { return operation_(G_FSQRT, {P}); }
auto m_Copy(auto P) { return operation_(COPY, {P}); }

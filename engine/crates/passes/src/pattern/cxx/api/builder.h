// The builder's calls that are made of others.

using DstOp = auto;
using SrcOp = auto;
class MachineInstrBuilder : MachineInstr {
  MachineInstr *getInstr() { return *this; }
  auto setMIFlags(unsigned Flags) { setFlags(Flags); return *this; }
  auto setMIFlag(unsigned Flag) { setFlag(Flag); return *this; }
};

// The editor tells of these changes by itself.
class GISelChangeObserver {
  void createdInstr(MachineInstr &) {}
  void erasingInstr(MachineInstr &) {}
  void changingAllUsesOfReg(MachineRegisterInfo, Register) {}
  void finishedChangingAllUsesOfReg() {}
};

class MachineIRBuilder {
  bool IsPlain = false;
  explicit MachineIRBuilder(MachineInstr &MI, ...) : IsPlain(true) { setInstrAndDebugLoc(MI); }
  MachineFunction getMF() { return MF; }
  MachineRegisterInfo *getMRI() { return MRI; }
  TargetInstrInfo getTII() { return TII; }
  LLVMContext getContext() { return {}; }
  DataLayout getDataLayout() { return {}; }
  GISelChangeObserver *getObserver() { return Observer; }
  auto getInsertPt() { return next_() ? next_() : getMBB().end(); }
  void setInstr(MachineInstr &MI) { setInsertPt(*MI.getParent(), MI); }
  void setDebugLoc(DebugLoc) {}
  // The editor has no instruction outside a block, so this one is put there early and moved.
  auto buildInstrNoInsert(unsigned Opcode) { return buildInstr(Opcode); }
  auto insertInstr(MachineInstrBuilder Built) { place_(Built); return Built; }

  auto buildUndef(DstOp To) { return buildInstr(G_IMPLICIT_DEF, {To}, {}); }
  auto buildConstant(DstOp To, int64_t N) { return buildConstant(To, APInt(typeOf_(To).getScalarSizeInBits(), N, true, true)); }
  auto buildConstant(DstOp To, ConstantInt N) { return buildConstant(To, N.Val); }
  auto buildFConstant(DstOp To, ConstantFP X) { return buildFConstant(To, X.Val); }
  auto buildFConstant(DstOp To, double X) {
    return buildFConstant(To, APFloat(X).in_(getFltSemanticForLLT(typeOf_(To).getScalarType())));
  }
  auto buildVScale(DstOp To, APInt Factor) {
    Register Result = result_(To);
    return buildInstr(G_VSCALE).addDef(Result).addInt_(Factor);
  }
  auto buildVScale(DstOp To, unsigned Factor) { return buildVScale(To, APInt(typeOf_(To).getScalarSizeInBits(), Factor)); }
  Register result_(LLT Ty) { return MRI.createGenericVirtualRegister(Ty); }
  Register result_(Register Reg) { return Reg; }
  Register result_(MachineOperand Operand) { return Operand.getReg(); }
  auto buildICmp(Predicate P, DstOp To, SrcOp A, SrcOp B, optional<unsigned> Flags = nullopt) { return buildInstr(G_ICMP, {To}, {P, A, B}, Flags); }
  auto buildFCmp(Predicate P, DstOp To, SrcOp A, SrcOp B, optional<unsigned> Flags = nullopt) { return buildInstr(G_FCMP, {To}, {P, A, B}, Flags); }
  auto buildNeg(DstOp To, SrcOp A) { return buildSub(To, buildConstant(typeOf_(To), 0), A); }
  auto buildNot(DstOp To, SrcOp A) { return buildXor(To, A, buildConstant(typeOf_(To), -1)); }
  auto buildCTLZ_ZERO_POISON(DstOp To, SrcOp A) { return buildCTLZ_ZERO_UNDEF(To, A); }
  auto buildCTTZ_ZERO_POISON(DstOp To, SrcOp A) { return buildCTTZ_ZERO_UNDEF(To, A); }
  auto buildObjectPtrOffset(DstOp To, SrcOp Base, SrcOp Offset) { return buildPtrAdd(To, Base, Offset, NoUWrap | InBounds); }
  auto buildRotateLeft(DstOp To, SrcOp A, SrcOp By) { return buildInstr(G_ROTL, {To}, {A, By}); }
  auto buildRotateRight(DstOp To, SrcOp A, SrcOp By) { return buildInstr(G_ROTR, {To}, {A, By}); }
  auto buildZExtInReg(DstOp To, SrcOp A, int64_t Bits) {
    return buildAnd(To, A, buildConstant(typeOf_(To), APInt::getLowBitsSet(typeOf_(To).getScalarSizeInBits(), Bits)));
  }
  auto buildExtOrTrunc(unsigned Extend, DstOp To, SrcOp A) {
    unsigned New = typeOf_(To).getScalarSizeInBits(), Old = typeOf_(A).getScalarSizeInBits();
    return buildInstr(New > Old ? Extend : New < Old ? G_TRUNC : COPY, {To}, {A});
  }
  auto buildZExtOrTrunc(DstOp To, SrcOp A) { return buildExtOrTrunc(G_ZEXT, To, A); }
  auto buildSExtOrTrunc(DstOp To, SrcOp A) { return buildExtOrTrunc(G_SEXT, To, A); }
  auto buildAnyExtOrTrunc(DstOp To, SrcOp A) { return buildExtOrTrunc(G_ANYEXT, To, A); }
  auto buildCast(DstOp To, SrcOp A) {
    if (typeOf_(To) == typeOf_(A)) return buildCopy(To, A);
    if (typeOf_(A).isPointerOrPointerVector()) return buildPtrToInt(To, A);
    return typeOf_(To).isPointerOrPointerVector() ? buildIntToPtr(To, A) : buildBitcast(To, A);
  }

  auto buildBuildVector(DstOp To, ArrayRef<SrcOp> Parts) { return buildInstr(G_BUILD_VECTOR, {To}, Parts); }
  auto buildBuildVectorTrunc(DstOp To, ArrayRef<SrcOp> Parts) {
    bool Fits = typeOf_(Parts[0]).getSizeInBits() == typeOf_(To).getScalarSizeInBits();
    return buildInstr(Fits ? G_BUILD_VECTOR : G_BUILD_VECTOR_TRUNC, {To}, Parts);
  }
  auto buildConcatVectors(DstOp To, ArrayRef<SrcOp> Parts) { return buildInstr(G_CONCAT_VECTORS, {To}, Parts); }
  auto buildMergeValues(DstOp To, ArrayRef<SrcOp> Parts) { return buildInstr(G_MERGE_VALUES, {To}, Parts); }
  auto buildMergeLikeInstr(DstOp To, ArrayRef<SrcOp> Parts) {
    if (!typeOf_(To).isVector()) return buildMergeValues(To, Parts);
    return typeOf_(Parts[0]).isVector() ? buildConcatVectors(To, Parts) : buildBuildVector(To, Parts);
  }
  auto buildSplatBuildVector(DstOp To, SrcOp Lane) { return buildBuildVector(To, SmallVector<SrcOp>(typeOf_(To).getNumElements(), Lane)); }
  auto buildBuildVectorConstant(DstOp To, ArrayRef<APInt> Values) {
    SmallVector<SrcOp> Lanes;
    for (APInt Value : Values) Lanes.push_back(buildConstant(typeOf_(To).getElementType(), Value));
    return buildBuildVector(To, Lanes);
  }
  auto buildUnmerge(ArrayRef<DstOp> Parts, SrcOp Whole) { return buildInstr(G_UNMERGE_VALUES, Parts, {Whole}); }
  auto buildUnmerge(LLT Part, SrcOp Whole) {
    return buildUnmerge(SmallVector<DstOp>(typeOf_(Whole).getSizeInBits() / Part.getSizeInBits(), Part), Whole);
  }
  auto buildExtractVectorElement(DstOp To, SrcOp Vector, SrcOp Index) { return buildInstr(G_EXTRACT_VECTOR_ELT, {To}, {Vector, Index}); }
  auto buildExtractVectorElementConstant(DstOp To, SrcOp Vector, int Index) {
    return buildExtractVectorElement(To, Vector, buildConstant(LLT::integer(64), Index));
  }
  auto buildInsertVectorElement(DstOp To, SrcOp Vector, SrcOp Lane, SrcOp Index) { return buildInstr(G_INSERT_VECTOR_ELT, {To}, {Vector, Lane, Index}); }

  auto buildLoadInstr(unsigned Opcode, DstOp To, SrcOp Address, MachineMemOperand &Access) { return buildInstr(Opcode, {To}, {Address}).addMemOperand(&Access); }
  auto buildLoad(DstOp To, SrcOp Address, MachineMemOperand &Access) { return buildLoadInstr(G_LOAD, To, Address, Access); }
  auto buildStore(SrcOp Value, SrcOp Address, MachineMemOperand &Access) { return buildInstr(G_STORE, {}, {Value, Address}).addMemOperand(&Access); }
  auto buildBrCond(SrcOp Condition, MachineBasicBlock &To) { return buildInstr(G_BRCOND, {}, {Condition}).addMBB(&To); }
  auto buildBr(MachineBasicBlock &To) { return buildInstr(G_BR).addMBB(&To); }
};
MachineIRBuilder Builder;
MachineIRBuilder &B = Builder;
GISelChangeObserver Observer;

//! `MachineIRBuilder` and the observer. Every change goes through the editor.

use gisel_cxx::{Call, Handle, Result, Section, Value, error, flags_of_bits, require};
use gisel_mir::edit::{Dst, Editor};
use gisel_mir::mir::{Inst, InstId, Opcode, Operand, Position, Reg};

use super::instructions::{block, generic, operand_of};
use super::{Combine, Native};

pub const SECTION: Section<Native> = Section {
    title: "Building",
    header: include_str!("builder.h"),
    calls: &[
        (
            "auto MachineIRBuilder::buildInstr(unsigned, ArrayRef<DstOp>, ArrayRef<SrcOp>, optional<unsigned> = nullopt)",
            |h, c| build(h, c, generic(c.arg(0))?, c.list(1)?, c.list(2)?),
        ),
        ("auto MachineIRBuilder::buildInstr(unsigned)", |h, c| {
            let opcode = generic(c.arg(0))?;
            h.edit(|editor| built(editor.insert(Inst::new(opcode, []))))
        }),
        (
            "auto MachineIRBuilder::{buildCopy buildFreeze buildTrunc buildAnyExt buildSExt buildZExt \
          buildBitcast buildPtrToInt buildIntToPtr buildFPExt buildFPTrunc buildFNeg buildFAbs \
          buildAbs buildCTLZ buildCTTZ buildCTPOP buildCTLZ_ZERO_UNDEF buildCTTZ_ZERO_UNDEF \
          buildBSwap buildBitReverse buildSITOFP buildUITOFP buildFPTOSI buildFPTOUI \
          buildFCanonicalize buildSplatVector buildTruncSSatS buildTruncSSatU buildTruncUSatU \
          buildCTLS buildFPTOSI_SAT buildFPTOUI_SAT buildFFloor buildFRint buildFLog buildFLog2 \
          buildFExp2 buildIntrinsicTrunc buildIntrinsicRoundeven buildAddrSpaceCast \
          buildVecReduceAdd buildVecReduceMul buildVecReduceAnd buildVecReduceOr buildVecReduceXor \
          buildVecReduceSMin buildVecReduceSMax buildVecReduceUMin buildVecReduceUMax \
          buildVecReduceFMin buildVecReduceFMax buildVecReduceFMinimum buildVecReduceFMaximum\
          }(DstOp, SrcOp, optional<unsigned> = nullopt)",
            |h, c| by_name(h, c, 1),
        ),
        (
            "auto MachineIRBuilder::{buildAdd buildSub buildMul buildAnd buildOr buildXor buildShl \
          buildLShr buildAShr buildSMin buildSMax buildUMin buildUMax buildUMulH buildSMulH \
          buildURem buildPtrAdd buildPtrMask buildFAdd buildFSub buildFMul buildFDiv buildFMinNum \
          buildFMaxNum buildFCopysign buildSExtInReg buildAssertZExt buildAssertSExt buildAbds \
          buildAbdu buildSCmp buildUCmp buildFPow buildFLdexp buildFMinNumIEEE buildFMaxNumIEEE \
          buildExtract buildExtractSubvector buildIsFPClass buildAssertAlign\
          }(DstOp, SrcOp, SrcOp, optional<unsigned> = nullopt)",
            |h, c| by_name(h, c, 1),
        ),
        (
            "auto MachineIRBuilder::{buildSelect buildFMA buildFMAD buildSbfx buildUbfx buildInsert \
          buildInsertSubvector\
          }(DstOp, SrcOp, SrcOp, SrcOp, optional<unsigned> = nullopt)",
            |h, c| by_name(h, c, 1),
        ),
        (
            "auto MachineIRBuilder::{buildUAddo buildSAddo buildUSubo buildSSubo\
          }(DstOp, DstOp, SrcOp, SrcOp, optional<unsigned> = nullopt)",
            |h, c| by_name(h, c, 2),
        ),
        (
            "auto MachineIRBuilder::{buildUAdde buildSAdde buildUSube buildSSube\
          }(DstOp, DstOp, SrcOp, SrcOp, SrcOp, optional<unsigned> = nullopt)",
            |h, c| by_name(h, c, 2),
        ),
        ("auto MachineIRBuilder::buildConstant(DstOp, APInt)", |h, c| {
            let (dst, value) = (dst(h, c.arg(0))?, c.ap_int(1)?);
            let bits = h.editor()?.dst_ty(dst).element_bits();
            require(bits == value.width(), || {
                format!("this builds an i{} into a register of {bits} bits", value.width())
            })?;
            defining(h, c, |editor| editor.int(dst, value))
        }),
        ("auto MachineIRBuilder::buildFConstant(DstOp, APFloat)", |h, c| {
            let (dst, value) = (dst(h, c.arg(0))?, c.arg(1).ap_float()?);
            defining(h, c, |editor| editor.float_constant(dst, value))
        }),
        (
            "auto MachineIRBuilder::buildShuffleVector(DstOp, SrcOp, SrcOp, ArrayRef<int>)",
            |h, c| {
                let mask: Vec<_> =
                    c.list(3)?.iter().map(|it| Ok(it.int()? as i32)).collect::<Result<_>>()?;
                let (dst, a, b) = (dst(h, c.arg(0))?, reg(h, c.arg(1))?, reg(h, c.arg(2))?);
                defining(h, c, |editor| editor.shuffle(dst, a, b, &mask))
            },
        ),
        ("LLT typeOf_(auto)", |h, c| match *c.arg(0) {
            Value::Ty(ty) => Ok(ty.into()),
            ref other => Ok(h.f().ty(reg(h, other)?).into()),
        }),
        ("void MachineIRBuilder::setInstrAndDebugLoc(MachineInstr &)", |h, c| {
            let inst = h.inst(c.arg(0))?;
            h.move_builder(|editor| _ = editor.at(inst))
        }),
        ("void MachineIRBuilder::setInsertPt(MachineBasicBlock &, iterator)", |h, c| {
            let position = match *c.arg(1) {
                Value::Handle(_, Handle::End(block)) => Position { block, next: None },
                ref inst => h.f().before(h.inst(inst)?),
            };
            require(position.block == block(c.arg(0))?, || {
                "this place is in another block".into()
            })?;
            h.move_builder(|editor| _ = editor.move_to(position))
        }),
        ("void MachineIRBuilder::place_(MachineInstr &)", |h, c| {
            let inst = h.inst(c.arg(0))?;
            h.edit(|editor| {
                let position = editor.position();
                if editor.after(inst) != position && position.next != Some(inst) {
                    editor.relocate(inst, position);
                }
            })
        }),
        ("auto MachineIRBuilder::getMBB()", |h, _| h.edit(|editor| editor.position().block)),
        ("auto MachineIRBuilder::next_()", |h, _| h.edit(|editor| editor.position().next)),
        ("auto MachineInstr::{addDef addUse addReg}(Register)", |h, c| {
            let reg = c.reg(0)?;
            add(h, c, if c.name == "addDef" { Operand::def(reg) } else { reg.into() })
        }),
        ("auto MachineInstr::addImm(int64_t)", |h, c| add(h, c, Operand::Imm(c.int(0)? as i64))),
        ("auto MachineInstr::addPredicate(unsigned)", |h, c| {
            add(h, c, Operand::Pred(c.arg(0).predicate()?))
        }),
        ("auto MachineInstr::addMBB(MachineBasicBlock *)", |h, c| {
            add(h, c, Operand::Block(block(c.arg(0))?))
        }),
        ("auto MachineInstr::add(MachineOperand)", |h, c| add(h, c, operand_of(h, c.arg(0))?)),
        ("auto MachineInstr::addInt_(APInt)", |h, c| add(h, c, Operand::int(c.ap_int(0)?))),
        ("auto MachineInstr::addMemOperand(MachineMemOperand *)", |h, c| {
            let access = super::target::access_of(c.arg(0))?.clone();
            h.change(h.inst(c.this()?)?, |inst| inst.memory.push(access))?;
            c.this().cloned()
        }),
        ("void GISelChangeObserver::changingInstr(MachineInstr &)", |h, c| {
            let inst = h.inst(c.arg(0))?;
            h.edit(|editor| editor.note_lost_uses(inst))
        }),
        ("void GISelChangeObserver::changedInstr(MachineInstr &)", |h, c| {
            let inst = h.inst(c.arg(0))?;
            h.edit(|editor| editor.touch(inst))
        }),
    ],
};

fn built(inst: InstId) -> Value {
    Value::Handle("MachineInstrBuilder", Handle::Inst(inst))
}

fn reg(h: &Combine, value: &Value) -> Result<Reg> {
    source(h, value)?.as_reg().ok_or_else(|| value.is_not("a register"))
}

fn source(h: &Combine, value: &Value) -> Result<Operand> {
    let operand = match *value {
        Value::Reg(reg) => reg.into(),
        Value::Int(_) => Operand::Imm(value.int()? as i64),
        Value::Handle(_, Handle::Inst(inst)) => h.f()[inst].result().into(),
        Value::Handle(_, Handle::Operand(..)) => {
            let operand = operand_of(h, value)?;
            operand.as_reg().map_or(operand, Operand::from)
        }
        _ => return Err(value.is_not("an operand")),
    };
    require(operand.as_reg() != Some(Reg::NONE), || "this register was never set".into())?;
    Ok(operand)
}

fn dst(h: &Combine, value: &Value) -> Result<Dst> {
    match *value {
        Value::Ty(ty) if ty.is_some() => Ok(ty.into()),
        Value::Ty(_) => Err(error("this builds a value with no type")),
        _ => reg(h, value).map(Dst::from),
    }
}

/// A builder that the code made for itself neither folds nor shares.
fn with_builder<T>(h: &Combine, c: &Call, build: impl FnOnce(&mut Editor) -> T) -> Result<T> {
    let is_plain = c.this()?.field("IsPlain")?.truth()?;
    let mut editor = h.editor()?;
    Ok(if is_plain { editor.unshared(build) } else { build(&mut editor) })
}

fn defining(h: &Combine, c: &Call, build: impl FnOnce(&mut Editor) -> Reg) -> Result<Value> {
    let reg = with_builder(h, c, build)?;
    Ok(h.f().def(reg).map(built).into())
}

/// The last argument of the call has the flags.
fn build(h: &Combine, c: &Call, opcode: Opcode, to: &[Value], from: &[Value]) -> Result<Value> {
    let results = to.iter().map(|it| dst(h, it)).collect::<Result<Vec<_>>>()?;
    let mut operands = from.iter().map(|it| source(h, it)).collect::<Result<Vec<_>>>()?;
    if let (Opcode::Icmp | Opcode::Fcmp, Some(first @ Value::Int(_))) = (opcode, from.first()) {
        operands[0] = Operand::Pred(first.predicate()?);
    }
    let flags = c.args.last().and_then(Value::present).map(Value::unsigned).transpose()?;
    let flags = flags_of_bits(flags.unwrap_or_default());
    with_builder(h, c, |editor| built(editor.build(opcode, &results, &operands, flags)))
}

/// Builds the opcode that the call is named for: `buildSExtInReg` gives `G_SEXT_INREG`.
fn by_name(h: &Combine, c: &Call, results: usize) -> Result<Value> {
    fn letters(name: &str) -> impl Iterator<Item = u8> {
        name.bytes().filter(|&it| it != b'_').map(|it| it.to_ascii_uppercase())
    }
    let wanted = &c.name["build".len()..];
    let is_named = |it: &Opcode| letters(it.name().trim_start_matches("G_")).eq(letters(wanted));
    let opcode = Opcode::ALL.iter().copied().find(is_named);
    let opcode = opcode.ok_or_else(|| gisel_cxx::unimplemented(c.name))?;
    build(h, c, opcode, &c.args[..results], &c.args[results..c.args.len() - 1])
}

fn add(h: &Combine, c: &Call, operand: Operand) -> Result<Value> {
    h.change(h.inst(c.this()?)?, |inst| inst.operands.push(operand))?;
    c.this().cloned()
}

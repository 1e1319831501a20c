//! Instructions, their classes, operands and blocks.

use std::sync::Arc;

use gisel_cxx::{
    Call, Handle, Result, Section, Value, error, flag_bits, flags_of_bits, require, unimplemented,
};
use gisel_mir::mir::{BlockId, Flags, Inst, InstId, Opcode, Operand, Reg, Traits};

use super::super::operand;
use super::{Combine, LIBRARY, Native};
use crate::pattern::Question;

pub const SECTION: Section<Native> = Section {
    title: "Instructions and operands",
    header: include_str!("instructions.h"),
    calls: &[
        ("unsigned MachineInstr::getOpcode()", |h, c| {
            h.wonder(Question::Opcode(h.f()[this(h, c)?].result()));
            read(h, c, |it| it.opcode)
        }),
        ("unsigned MachineInstr::getNumOperands()", |h, c| read(h, c, |it| it.operands.len())),
        ("unsigned MachineInstr::{getNumDefs getNumExplicitDefs}()", |h, c| {
            read(h, c, Inst::result_count)
        }),
        ("unsigned MachineInstr::getNumExplicitOperands()", |h, c| {
            read(h, c, |it| it.operands.iter().filter(|it| !it.is_implicit()).count())
        }),
        ("uint32_t MachineInstr::getFlags()", |h, c| {
            flags_among(h, c, Flags::all()).map(|flags| flag_bits(flags).into())
        }),
        ("bool MachineInstr::getFlag(uint32_t)", |h, c| {
            flags_among(h, c, flags_of_bits(c.unsigned(0)?)).map(|it| (!it.is_empty()).into())
        }),
        ("bool MachineInstr::isPHI()", |h, c| has(h, c, Traits::PHI)),
        ("bool MachineInstr::isDebugInstr()", |h, c| has(h, c, Traits::DEBUG)),
        ("bool MachineInstr::isCall()", |h, c| has(h, c, Traits::CALL)),
        ("bool MachineInstr::isTerminator()", |h, c| has(h, c, Traits::TERMINATOR)),
        ("bool MachineInstr::isCommutable()", |h, c| has(h, c, Traits::COMMUTES)),
        ("bool MachineInstr::mayLoad()", |h, c| has(h, c, Traits::LOADS)),
        ("bool MachineInstr::mayStore()", |h, c| has(h, c, Traits::STORES)),
        ("bool MachineInstr::hasUnmodeledSideEffects()", |h, c| has(h, c, Traits::EFFECT)),
        ("auto MachineInstr::memoperands()", |h, c| {
            h.wonder(Question::Other("memory operands"));
            read(h, c, |it| it.memory.iter().cloned().map(super::target::access).collect::<Value>())
        }),
        ("MachineOperand MachineInstr::getOperand(unsigned)", |h, c| {
            let value = operand(this(h, c)?, c.unsigned(0)? as usize);
            operand_of(h, &value).map(|_| value)
        }),
        ("auto MachineInstr::operands()", |h, c| {
            let inst = this(h, c)?;
            let count = h.f()[inst].operands.len();
            c.machine.spend(count)?;
            Ok((0..count).map(|position| operand(inst, position)).collect())
        }),
        ("auto MachineInstr::getParent()", |h, c| Ok(h.f().block_of(this(h, c)?).into())),
        ("auto MachineInstr::getNextNode()", |h, c| neighbour(h, h.f().next(this(h, c)?))),
        ("auto MachineInstr::getPrevNode()", |h, c| neighbour(h, h.f().previous(this(h, c)?))),
        ("void MachineInstr::eraseFromParent()", |h, c| {
            let inst = this(h, c)?;
            h.edit(|editor| editor.erase(inst))
        }),
        ("void MachineInstr::moveBefore(MachineInstr *)", |h, c| {
            let (inst, next) = (this(h, c)?, h.inst(c.arg(0))?);
            h.edit(|editor| editor.relocate(inst, editor.before(next)))
        }),
        ("void MachineInstr::setFlags(uint32_t)", |h, c| {
            let flags = flags_of_bits(c.unsigned(0)?);
            h.change(this(h, c)?, |it| it.flags = flags)
        }),
        ("void MachineInstr::setDesc(MCInstrDesc)", |h, c| {
            let opcode = generic(c.arg(0).field("Opcode")?)?;
            generic(&h.f()[this(h, c)?].opcode.into())?;
            h.change(this(h, c)?, |it| it.opcode = opcode)
        }),
        ("void MachineInstr::removeOperand(unsigned)", |h, c| {
            let (inst, position) = (this(h, c)?, c.unsigned(0)? as usize);
            operand_of(h, &operand(inst, position))?;
            h.change(inst, |it| drop(it.operands.remove(position)))
        }),
        ("bool MachineInstr::isIdenticalTo(MachineInstr &)", |h, c| {
            are_alike(h, this(h, c)?, h.inst(c.arg(0))?, true)
        }),
        ("bool TargetInstrInfo::produceSameValue(MachineInstr &, MachineInstr &, ...)", |h, c| {
            are_alike(h, h.inst(c.arg(0))?, h.inst(c.arg(1))?, false)
        }),
        ("bool isa(auto)", |h, c| is_a(h, c).map(Value::from)),
        ("auto {cast dyn_cast cast_or_null dyn_cast_or_null dyn_cast_if_present}(auto)", cast),
        ("auto getOpcodeDef(Register, MachineRegisterInfo)", |h, c| {
            c.args[0] = h.found(h.f().origin_def(c.reg(0)?)).into();
            cast(h, c)
        }),
        (
            "bool MachineOperand::{isReg isImm isCImm isFPImm isPredicate isMBB isDef isImplicit}()",
            |h, c| {
                let operand = operand_of(h, c.this()?)?;
                Ok(Value::from(match c.name {
                    "isDef" => operand.is_def(),
                    "isImplicit" => operand.is_implicit(),
                    name => name["is".len()..] == *kind(&operand),
                }))
            },
        ),
        (
            "auto MachineOperand::{getReg getImm getCImm getFPImm getPredicate getMBB getShuffleMask}()",
            content,
        ),
        ("unsigned MachineOperand::getOperandNo()", |_, c| Ok(position(c.this()?)?.1.into())),
        ("auto MachineOperand::getParent()", |_, c| Ok(position(c.this()?)?.0.into())),
        ("void MachineOperand::setReg(Register)", |h, c| {
            let ((inst, position), reg) = (position(c.this()?)?, c.reg(0)?);
            reg_of(h, c.this()?)?;
            h.change(inst, |it| it.set_reg(position, reg))
        }),
        ("void MachineOperand::setImm(int64_t)", |h, c| set(h, c, Operand::Imm(c.int(0)? as i64))),
        ("void MachineOperand::setPredicate(unsigned)", |h, c| {
            set(h, c, Operand::Pred(c.arg(0).predicate()?))
        }),
        ("void MachineOperand::setMBB(MachineBasicBlock *)", |h, c| {
            set(h, c, Operand::Block(block(c.arg(0))?))
        }),
        ("auto MachineBasicBlock::end()", |_, c| Ok(iterator(block(c.this()?)?, None))),
        ("auto MachineBasicBlock::begin()", |h, c| {
            let block = block(c.this()?)?;
            let first = h.f().insts_in(block).next();
            Ok(iterator(block, first))
        }),
        ("auto MachineBasicBlock::getFirstNonPHI()", |h, c| {
            let block = block(c.this()?)?;
            Ok(iterator(block, h.f().after_phis(block).next))
        }),
        ("auto MachineBasicBlock::getFirstTerminator()", |h, c| {
            let block = block(c.this()?)?;
            Ok(iterator(block, h.f().before_terminators(block).next))
        }),
        ("bool MachineBasicBlock::isLayoutSuccessor(MachineBasicBlock *)", |h, c| {
            let (first, second) = (block(c.this()?)?, block(c.arg(0))?);
            h.ask(|cx| cx.block_after(first) == Some(second))
        }),
        ("bool MachineDominatorTree::dominates(MachineInstr *, MachineInstr *)", |h, c| {
            let (a, b) = (h.inst(c.arg(0))?, h.inst(c.arg(1))?);
            h.ask(|cx| cx.dominates(a, b))
        }),
    ],
};

fn this(h: &Combine, c: &Call) -> Result<InstId> {
    h.inst(c.this()?)
}

fn read<T: Into<Value>>(h: &Combine, c: &Call, get: impl FnOnce(&Inst) -> T) -> Result<Value> {
    let inst = this(h, c)?;
    let found = get(&h.f()[inst]);
    Ok(found.into())
}

fn flags_among(h: &Combine, c: &Call, wanted: Flags) -> Result<Flags> {
    let inst = this(h, c)?;
    h.wonder(Question::Flags(inst, wanted));
    Ok(h.f()[inst].flags & wanted)
}

fn neighbour(h: &Combine, found: Option<InstId>) -> Result<Value> {
    h.wonder(Question::Other("the instructions nearby"));
    Ok(found.into())
}

fn has(h: &Combine, c: &Call, traits: Traits) -> Result<Value> {
    read(h, c, |inst| inst.has(traits))
}

/// Results that are not compared as registers are compared by their types.
fn are_alike(h: &Combine, a: InstId, b: InstId, compares_results: bool) -> Result<Value> {
    let f = h.f();
    let is_same = |(x, y): (&Operand, &Operand)| match (x.as_reg(), y.as_reg()) {
        (Some(r), Some(s)) if x.is_def() && !compares_results => y.is_def() && f.ty(r) == f.ty(s),
        (Some(r), Some(s)) => {
            h.wonder(Question::Same(r, s));
            r == s
        }
        _ => x == y,
    };
    let (a, b) = (&f[a], &f[b]);
    h.wonder(Question::Same(a.result(), b.result()));
    h.wonder(Question::Alike(a.result(), b.result()));
    let has_same_shape = a.mnemonic().eq(b.mnemonic()) && a.operands.len() == b.operands.len();
    Ok((has_same_shape && a.operands.iter().zip(&b.operands).all(is_same)).into())
}

pub fn generic(opcode: &Value) -> Result<Opcode> {
    let opcode = Some(opcode.opcode()?).filter(|&it| it != Opcode::Target);
    opcode.ok_or_else(|| unimplemented("target instructions in a rule's code"))
}

pub fn block(value: &Value) -> Result<BlockId> {
    match *value {
        Value::Handle(_, Handle::Block(block)) => Ok(block),
        _ => Err(value.is_not("a block")),
    }
}

fn iterator(block: BlockId, inst: Option<InstId>) -> Value {
    inst.map_or(Value::Handle("the end of a block", Handle::End(block)), Value::from)
}

fn position(value: &Value) -> Result<(InstId, usize)> {
    match *value {
        Value::Handle(_, Handle::Operand(inst, position)) => Ok((inst, position as usize)),
        _ => Err(value.is_not("an operand")),
    }
}

pub fn operand_of(h: &Combine, value: &Value) -> Result<Operand> {
    let ((inst, position), f) = (position(value)?, h.f());
    let missing = || error(format!("this {} has no operand {position}", f[inst].mnemonic()));
    f[inst].operands.get(position).cloned().ok_or_else(missing)
}

fn reg_of(h: &Combine, value: &Value) -> Result<Reg> {
    operand_of(h, value)?.as_reg().ok_or_else(|| error("this operand is not a register"))
}

/// As in the names of `isReg` and `getReg`.
fn kind(operand: &Operand) -> &'static str {
    match operand {
        Operand::Reg(..) => "Reg",
        Operand::Imm(_) => "Imm",
        Operand::Int(_) => "CImm",
        Operand::Float(_) => "FPImm",
        Operand::Pred(_) => "Predicate",
        Operand::Block(_) => "MBB",
        Operand::Mask(_) => "ShuffleMask",
        _ => "symbol",
    }
}

fn content(h: &Combine, c: &mut Call) -> Result<Value> {
    let operand = operand_of(h, c.this()?)?;
    require(c.name["get".len()..] == *kind(&operand), || {
        format!("this calls {} on an operand of the kind {}", c.name, kind(&operand))
    })?;
    let constant = match operand {
        Operand::Int(value) => {
            c.machine.record("ConstantInt", vec![Arc::unwrap_or_clone(value).into()])?
        }
        Operand::Float(value) => c.machine.record("ConstantFP", vec![(*value).into()])?,
        Operand::Imm(value) => return Ok(value.into()),
        Operand::Pred(predicate) => return Ok(predicate.into()),
        Operand::Block(block) => return Ok(block.into()),
        Operand::Mask(mask) => return Ok(mask.iter().copied().collect()),
        other => return Ok(other.as_reg().into()),
    };
    Ok(c.machine.pointer_to(constant))
}

fn set(h: &Combine, c: &Call, new: Operand) -> Result<Value> {
    let ((inst, position), old) = (position(c.this()?)?, operand_of(h, c.this()?)?);
    require(kind(&old) == kind(&new), || {
        format!("this calls {} on an operand of the kind {}", c.name, kind(&old))
    })?;
    h.change(inst, |it| it.operands[position] = new)
}

fn cast(h: &Combine, c: &mut Call) -> Result<Value> {
    let may_be_null = c.name.ends_with("_null") || !c.name.ends_with("cast");
    if may_be_null && c.arg(0).present().is_none() {
        return Ok(Value::Null);
    }
    let (fits, class) = (is_a(h, c)?, c.template_argument()?.name());
    match (c.arg(0), LIBRARY.class_name(class)) {
        (&Value::Handle(_, handle), Some(class)) if fits => Ok(Value::Handle(class, handle)),
        (value, _) if fits => Ok(value.clone()),
        (value, _) if c.name.starts_with("cast") => {
            Err(error(format!("this casts {} to {class}", c.machine.show(value))))
        }
        _ => Ok(Value::Null),
    }
}

fn is_a(h: &Combine, c: &Call) -> Result<bool> {
    c.template_argument()?;
    let mut classes = c.template_arguments.iter().map(|class| class.name());
    if let Value::Pointer(place) = c.arg(0) {
        let actual = c.machine.memory.get(place)?.class();
        return Ok(classes.any(|class| c.machine.derives(actual, class)));
    }
    let (inst, f) = (h.inst(c.arg(0))?, h.f());
    classes.try_fold(false, |is_any, class| {
        let row = CLASSES.lines().find_map(|row| row.strip_prefix(class)?.strip_prefix(": "));
        let members = row.ok_or_else(|| unimplemented(format_args!("a cast to {class}")))?;
        if h.context.questions.is_some() && members != "*" {
            let opcodes = Opcode::ALL.iter().filter(|&&it| is_among(it, members));
            opcodes.for_each(|&it| h.wonder(Question::DefinedBy(f[inst].result(), it)));
        }
        Ok(is_any || is_among(f[inst].opcode, members))
    })
}

fn is_among(opcode: Opcode, members: &str) -> bool {
    let name = opcode.name().strip_prefix("G_").unwrap_or_default();
    members.split(' ').any(|member| match member.strip_suffix('*') {
        Some(start) => !name.is_empty() && name.starts_with(start),
        None => member == name,
    })
}

/// Each class with its opcodes, without their `G_`.
const CLASSES: &str = "\
GenericMachineInstr: *
GMemOperation: LOAD SEXTLOAD ZEXTLOAD STORE INDEXED_* ATOMIC* MEM* BZERO
GLoadStore: LOAD SEXTLOAD ZEXTLOAD STORE
GAnyLoad: LOAD SEXTLOAD ZEXTLOAD
GLoad: LOAD
GExtLoad: SEXTLOAD ZEXTLOAD
GSExtLoad: SEXTLOAD
GZExtLoad: ZEXTLOAD
GStore: STORE
GUnmerge: UNMERGE_VALUES
GMergeLikeInstr: MERGE_VALUES CONCAT_VECTORS BUILD_VECTOR
GMerge: MERGE_VALUES
GConcatVectors: CONCAT_VECTORS
GBuildVector: BUILD_VECTOR
GBuildVectorTrunc: BUILD_VECTOR_TRUNC
GShuffleVector: SHUFFLE_VECTOR
GPtrAdd: PTR_ADD
GImplicitDef: IMPLICIT_DEF
GSelect: SELECT
GAnyCmp: ICMP FCMP
GICmp: ICMP
GFCmp: FCMP
GSUCmp: SCMP UCMP
GBinOpCarryOut: UADDO SADDO USUBO SSUBO UADDE SADDE USUBE SSUBE UMULO SMULO
GAddSubCarryOut: UADDO SADDO USUBO SSUBO UADDE SADDE USUBE SSUBE
GAddCarryOut: UADDO SADDO
GSubCarryOut: USUBO SSUBO
GAddSubCarryInOut: UADDE SADDE USUBE SSUBE
GVecReduce: VECREDUCE_ADD VECREDUCE_MUL VECREDUCE_AND VECREDUCE_OR VECREDUCE_XOR VECREDUCE_F* \
VECREDUCE_SM* VECREDUCE_U*
GPhi: PHI
GBinOp: ADD SUB MUL SDIV UDIV SREM UREM SMIN SMAX UMIN UMAX FMINNUM FMAXNUM FMINNUM_IEEE \
FMAXNUM_IEEE FMINIMUM FMAXIMUM FADD FSUB FMUL FDIV FPOW AND OR XOR
GIntBinOp: ADD SUB MUL SDIV UDIV SREM UREM SMIN SMAX UMIN UMAX
GFBinOp: FMINNUM FMAXNUM FMINNUM_IEEE FMAXNUM_IEEE FMINIMUM FMAXIMUM FADD FSUB FMUL FDIV FPOW
GLogicalBinOp: AND OR XOR
GAdd: ADD
GSub: SUB
GMul: MUL
GAnd: AND
GOr: OR
GShl: SHL
GExtractVectorElement: EXTRACT_VECTOR_ELT
GInsertVectorElement: INSERT_VECTOR_ELT
GExtractSubvector: EXTRACT_SUBVECTOR
GInsertSubvector: INSERT_SUBVECTOR
GFreeze: FREEZE
GCastOp: ADDRSPACE_CAST FPEXT FPTOSI* FPTOUI* FPTRUNC INTTOPTR PTRTOINT SEXT SITOFP TRUNC \
TRUNC_* UITOFP ZEXT ANYEXT
GSext: SEXT
GZext: ZEXT
GAnyExt: ANYEXT
GTrunc: TRUNC
GExtOp: SEXT ZEXT ANYEXT
GExtOrTruncOp: SEXT ZEXT ANYEXT TRUNC
GVScale: VSCALE
GStepVector: STEP_VECTOR
GSplatVector: SPLAT_VECTOR";

//! `MachineRegisterInfo`, and the questions of `Utils.h` and of value tracking.

use gisel_cxx::{Call, Result, Section, Value, require};
use gisel_mir::analysis::Values;
use gisel_mir::edit::fold;
use gisel_mir::mir::Opcode::{Constant, Fconstant, ImplicitDef};
use gisel_mir::mir::{Function, Opcode, Reg};

use super::super::operand;
use super::{Combine, Native};
use crate::pattern::{Knowledge, Question};

pub const SECTION: Section<Native> = Section {
    title: "Registers, constants and known bits",
    header: include_str!("registers.h"),
    calls: &[
        ("Register::Register(unsigned = 0)", |_, c| {
            require(c.int(0)? == 0, || "a number other than 0 is not a register".into())?;
            Ok(Reg::NONE.into())
        }),
        ("bool Register::isVirtual()", |h, c| Ok(h.f().is_virtual(c.this()?.reg()?).into())),
        ("LLT MachineRegisterInfo::getType(Register)", |h, c| {
            let (reg, f) = (c.reg(0)?, h.f());
            c.machine.tell(|| format!("{} is {}", f.reg(reg).name, f.ty(reg)));
            Ok(f.ty(reg).into())
        }),
        ("auto MachineRegisterInfo::{getVRegDef getUniqueVRegDef}(Register)", |h, c| {
            Ok(h.found(h.f().def(c.reg(0)?)).into())
        }),
        ("bool MachineRegisterInfo::hasOneNonDBGUse(Register)", |h, c| {
            uses(h, c, |f, reg| f.use_count(reg) == 1)
        }),
        ("bool MachineRegisterInfo::hasOneNonDBGUser(Register)", |h, c| {
            uses(h, c, |f, reg| f.only_user(reg).is_some())
        }),
        ("bool MachineRegisterInfo::use_nodbg_empty(Register)", |h, c| {
            uses(h, c, |f, reg| f.use_count(reg) == 0)
        }),
        ("bool MachineRegisterInfo::hasOneUse(Register)", |h, c| {
            uses(h, c, |f, reg| f.use_count(reg) + f.debug_users(reg).count() == 1)
        }),
        ("bool MachineRegisterInfo::use_empty(Register)", |h, c| {
            uses(h, c, |f, reg| f.use_count(reg) + f.debug_users(reg).count() == 0)
        }),
        ("auto MachineRegisterInfo::use_nodbg_operands(Register)", |h, c| {
            h.wonder(Question::Other("the users of a register"));
            let uses: Vec<_> = h.f().uses(c.reg(0)?).collect();
            c.machine.spend(uses.len())?;
            Ok(uses.into_iter().map(|(inst, position)| operand(inst, position)).collect())
        }),
        ("auto MachineRegisterInfo::use_nodbg_instructions(Register)", |h, c| {
            h.wonder(Question::Other("the users of a register"));
            let users: Vec<_> = h.f().users(c.reg(0)?).collect();
            c.machine.spend(users.len())?;
            Ok(users.into())
        }),
        ("Register MachineRegisterInfo::createGenericVirtualRegister(LLT)", |h, c| {
            let ty = c.ty(0)?;
            h.edit(|editor| editor.new_reg(ty))
        }),
        ("Register MachineRegisterInfo::cloneVirtualRegister(Register)", |h, c| {
            let model = virtual_reg(h, c, 0)?;
            h.edit(|editor| editor.clone_reg(model))
        }),
        ("void MachineRegisterInfo::replaceRegWith(Register, Register)", |h, c| {
            let (old, new) = (virtual_reg(h, c, 0)?, c.reg(1)?);
            h.wonder(Question::Uses(old));
            h.edit(|editor| editor.replace_uses(old, new))
        }),
        ("unsigned constraint_(Register)", |h, c| {
            let f = h.f();
            let wanted = f.reg(c.reg(0)?).constraint;
            let first = wanted.and_then(|_| f.regs().find(|&it| f.reg(it).constraint == wanted));
            Ok(first.map_or(0, Reg::index).into())
        }),
        ("void copyConstraint_(Register, Register)", |h, c| {
            let (reg, constraint) = (virtual_reg(h, c, 0)?, h.f().reg(c.reg(1)?).constraint);
            h.edit(|editor| editor.change_reg(reg, |data| data.constraint = constraint))
        }),
        ("bool MachineRegisterInfo::constrainRegAttrs(Register, Register)", constrain),
        ("void CombinerHelper::replaceRegWith(MachineRegisterInfo, Register, Register)", |h, c| {
            let (old, new) = (c.reg(1)?, c.reg(2)?);
            h.wonder(Question::Uses(old));
            h.edit(|editor| editor.replace_reg(old, new))
        }),
        ("bool canReplaceReg(Register, Register, MachineRegisterInfo)", |h, c| {
            Ok(h.f().can_replace(c.reg(0)?, c.reg(1)?).into())
        }),
        ("bool isTriviallyDead(MachineInstr &, MachineRegisterInfo)", |h, c| {
            Ok(h.f().is_dead(h.inst(c.arg(0))?).into())
        }),
        ("bool equal_(Register, Register)", |h, c| {
            let (a, b) = (c.reg(0)?, c.reg(1)?);
            h.wonder(Question::Same(a, b));
            h.wonder(Question::Alike(a, b));
            h.ask(|cx| cx.equal_values(a, b).is_some())
        }),
        ("auto getDefIgnoringCopies(Register, MachineRegisterInfo)", |h, c| {
            Ok(h.found(h.f().origin_def(c.reg(0)?)).into())
        }),
        ("Register getSrcRegIgnoringCopies(Register, MachineRegisterInfo)", |h, c| {
            Ok(h.f().origin(c.reg(0)?).into())
        }),
        ("auto definition_(unsigned, Register)", |h, c| {
            let (opcode, reg, f) = (c.opcode(0)?, c.reg(1)?, h.f());
            h.wonder(Question::DefinedBy(reg, opcode));
            let def = f.def(reg).filter(|&def| f[def].opcode == opcode);
            if def.is_none() {
                let actual = f.def_inst(reg).map_or("nothing", |def| def.mnemonic());
                c.machine.tell(|| format!("{} comes from {actual}, not {opcode}", f.reg(reg).name));
            }
            Ok(h.found(def).into())
        }),
        ("optional<APInt> getIConstantVRegVal(Register, MachineRegisterInfo)", |h, c| {
            constant(h, c, Constant, |f, reg| f.direct_constant(reg).cloned())
        }),
        ("optional<APInt> getIConstantSplatVal(Register, MachineRegisterInfo)", |h, c| {
            constant(h, c, Constant, Function::splat)
        }),
        ("optional<APInt> constant_(Register)", |h, c| {
            constant(h, c, Constant, Function::constant)
        }),
        ("optional<APInt> anyConstant_(Register)", |h, c| {
            h.wonder(Question::DefinedBy(c.reg(0)?, Fconstant));
            constant(h, c, Constant, Function::any_constant)
        }),
        ("optional<APFloat> float_(Register)", |h, c| constant(h, c, Fconstant, Function::float)),
        ("optional<APInt> splatBits_(Register, bool)", |h, c| {
            let allows_undef = c.truth(1)?;
            constant(h, c, Constant, |f, reg| f.splat_bits(reg, allows_undef))
        }),
        ("optional<APFloat> floatSplat_(Register, bool)", |h, c| {
            let allows_undef = c.truth(1)?;
            constant(h, c, Fconstant, |f, reg| f.float_splat(reg, allows_undef))
        }),
        (
            "optional<APInt> ConstantFoldBinOp(unsigned, Register, Register, MachineRegisterInfo)",
            |h, c| {
                let (a, b) = (folded(h, c, 1, Constant)?, folded(h, c, 2, Constant)?);
                Ok(fold::int_binary(&h.f(), c.opcode(0)?, a, b).into())
            },
        ),
        (
            "optional<APFloat> ConstantFoldFPBinOp(unsigned, Register, Register, MachineRegisterInfo)",
            |h, c| {
                let (a, b) = (folded(h, c, 1, Fconstant)?, folded(h, c, 2, Fconstant)?);
                Ok(fold::float_binary(&h.f(), c.opcode(0)?, a, b).into())
            },
        ),
        ("KnownBits GISelValueTracking::getKnownBits(Register)", |h, c| {
            let reg = virtual_reg(h, c, 0)?;
            h.wonder(Question::Knows(reg, Knowledge::KnownBits));
            let masks = h.ask(|cx| {
                let known = cx.values().known_bits(reg);
                vec![known.zero, known.one]
            })?;
            c.machine.record("KnownBits", masks.parts().to_vec())
        }),
        ("unsigned GISelValueTracking::computeNumSignBits(Register)", |h, c| {
            let reg = virtual_reg(h, c, 0)?;
            h.wonder(Question::Knows(reg, Knowledge::SignBits));
            h.ask(|cx| cx.values().sign_bits(reg))
        }),
        ("bool isGuaranteedNotToBeUndefOrPoison(Register, MachineRegisterInfo)", |h, c| {
            never(h, c, Knowledge::NeverPoison, "undef or poison", |values, reg| {
                values.is_never_undef_or_poison(reg)
            })
        }),
        ("bool isGuaranteedNotToBePoison(Register, MachineRegisterInfo)", |h, c| {
            never(h, c, Knowledge::NeverPoison, "poison", |values, reg| values.is_never_poison(reg))
        }),
        ("bool isKnownNeverNaN(Register, MachineRegisterInfo)", |h, c| {
            never(h, c, Knowledge::NeverNan, "NaN", |values, reg| values.is_never_nan(reg))
        }),
        (
            "bool isKnownToBeAPowerOfTwo(Register, MachineRegisterInfo, auto = nullptr, bool = false)",
            |h, c| {
                let power = Knowledge::PowerOfTwo;
                h.wonder(Question::DefinedBy(c.reg(0)?, Constant));
                if c.truth(3)? {
                    let what = "other than a power of two or its negation";
                    return never(h, c, power, what, |values, reg| {
                        values.has_power_of_two_magnitude(reg)
                    });
                }
                never(h, c, power, "other than a power of two", |values, reg| {
                    values.is_power_of_two(reg)
                })
            },
        ),
        ("bool canCreateUndefOrPoison(Register, MachineRegisterInfo, bool = true)", |h, c| {
            let (reg, counts_flags) = (c.reg(0)?, c.truth(2)?);
            h.wonder(Question::Other("any instruction that may define a register"));
            h.ask(|cx| cx.values().can_create_undef_or_poison(reg, counts_flags))
        }),
        (
            "SmallVector<APInt> ConstantFoldUnaryIntOp(unsigned, LLT, Register, MachineRegisterInfo)",
            |h, c| {
                let source = folded(h, c, 2, Constant)?;
                Ok(Value::from(match fold::int_unary(&h.f(), c.opcode(0)?, c.ty(1)?, source) {
                    Some(fold::Folded::Int(value)) => vec![value],
                    Some(fold::Folded::Lanes(lanes)) => lanes.to_vec(),
                    _ => Vec::new(),
                }))
            },
        ),
        ("bool isUndef_(unsigned)", |h, c| {
            h.wonder(Question::Opcodes(c.opcode(0)?, ImplicitDef));
            Ok(Opcode::is_undef_or_poison(c.opcode(0)?).into())
        }),
    ],
};

fn virtual_reg(h: &Combine, c: &Call, index: usize) -> Result<Reg> {
    let (reg, f) = (c.reg(index)?, h.f());
    require(f.is_virtual(reg), || format!("{} is not a virtual register", f.reg(reg).name))?;
    Ok(reg)
}

/// An argument that folds if an instruction of this kind defines it.
fn folded(h: &Combine, c: &Call, index: usize, kind: Opcode) -> Result<Reg> {
    c.reg(index).inspect(|&reg| h.wonder(Question::DefinedBy(reg, kind)))
}

fn uses(h: &Combine, c: &mut Call, test: fn(&Function, Reg) -> bool) -> Result<Value> {
    let reg = c.reg(0)?;
    h.wonder(Question::Uses(reg));
    h.ask(|cx| {
        c.machine.tell(|| cx.uses_in_words(reg));
        test(cx.f, reg)
    })
}

fn constant<T: Into<Value> + ToString>(
    h: &Combine,
    c: &mut Call,
    kind: Opcode,
    find: impl FnOnce(&Function, Reg) -> Option<T>,
) -> Result<Value> {
    let (reg, f) = (c.reg(0)?, h.f());
    h.wonder(Question::DefinedBy(reg, kind));
    let value = find(&f, reg);
    if let Some(value) = &value {
        h.found(f.def(reg));
        c.machine.tell(|| format!("{} is {}", f.reg(reg).name, value.to_string()));
    } else if f.def_inst(reg).is_none_or(|def| !def.mnemonic().ends_with("CONSTANT")) {
        c.machine.tell(|| format!("{} is not such a constant", f.reg(reg).name));
    }
    Ok(value.into())
}

fn never(
    h: &Combine,
    c: &mut Call,
    knowledge: Knowledge,
    what: &str,
    test: fn(&Values, Reg) -> bool,
) -> Result<Value> {
    let reg = c.reg(0)?;
    h.wonder(Question::Knows(reg, knowledge));
    h.ask(|cx| {
        let is_never = test(&cx.values(), reg);
        let verb = if is_never { "is never" } else { "may be" };
        c.machine.tell(|| format!("{} {verb} {what}", cx.name(reg)));
        is_never
    })
}

/// Gives the first register the bank or class of the second, unless they clash.
fn constrain(h: &Combine, c: &mut Call) -> Result<Value> {
    let (reg, model) = (virtual_reg(h, c, 0)?, virtual_reg(h, c, 1)?);
    h.edit(|editor| {
        let (ours, theirs) = (editor.reg(reg).constraint, editor.reg(model).constraint);
        let fits = editor.ty(reg) == editor.ty(model) && ours.or(theirs) == theirs.or(ours);
        if fits && ours.is_none() && theirs.is_some() {
            editor.change_reg(reg, |data| data.constraint = theirs);
        }
        fits
    })
}

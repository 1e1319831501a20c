//! Scalar constants that no pattern builds, and loads from the constant pool.

use gisel_mir::config::CodeModel;
use gisel_mir::mir::{Access, Inst, MemOperand, Operand, Pointee, PooledConstant, Reg, Ty};
use gisel_mir::num::Int;
use gisel_mir::{reg_class, target_opcode as op};
use gisel_passes::select::Selecting;

use super::addresses::{PAGE, PAGE_OFFSET, flagged};
use super::cases;
use crate::AArch64;
use crate::select::emit::{
    Emit, Side, by_width, fpr, gpr, home, is_on, named, operands, word_size,
};

cases! {
    zero: BeforePatterns [Constant]
        "Zero has a register of its own.";
    narrow_constant: AfterPatterns [Constant]
        "A constant of under 32 bits fills a W register.";
    float_constant: AfterPatterns [Fconstant]
        "A float is built as an integer if that takes few moves, and is otherwise loaded.";
}

fn zero(s: &mut Selecting, root: &Inst) -> Option<()> {
    let bits = word_size(s, root.result()).filter(|_| root.int().is_some_and(Int::is_zero))?;
    let zero = s.zero(bits);
    s.constrain(root.result(), gpr(bits).class()?);
    s.plain_copy(root.result(), zero);
    Some(())
}

fn narrow_constant(s: &mut Selecting, root: &Inst) -> Option<()> {
    let value = root.int().filter(|it| matches!(it.width(), 8 | 16 | 32 | 64))?;
    is_on(s, root.result(), Side::Gpr).then_some(())?;
    let opcode = by_width!(value.width(), MOVi32imm, MOVi64imm);
    let is_signed = value.width() == 32 && s.release.moves_float_bits_as_signed();
    let bits = if is_signed { value.to_i64()? } else { value.to_u64()? as i64 };
    s.emit(opcode, &[root.result()], operands![bits]);
    Some(())
}

fn float_constant(s: &mut Selecting, root: &Inst) -> Option<()> {
    let (result, value) = (root.result(), root.float()?);
    let (bits, side) = (value.format().width(), home(s, result)?.side);
    if bits == 128 && value.bits() == 0 && s.release.moves_quad_zero() {
        s.emit(op!(MOVIv2d_ns), &[result], operands![0]);
        return Some(());
    }
    let is_cheap = matches!(bits, 32 | 64) && AArch64(s.config.subtarget).builds_float(s, value);
    let built = if is_cheap || side == Side::Gpr {
        let signed = value.bitcast().to_i64().filter(|_| s.release.moves_float_bits_as_signed());
        s.make(
            by_width!(bits, MOVi32imm, MOVi64imm),
            operands![signed.unwrap_or(value.bits() as i64)],
        )
    } else {
        let text = format!("{} {}", value.format().name(), value.literal(s.config.release));
        load_from_pool(s, text, Some(value.bitcast()), bits)?
    };
    let class = home(s, result)?.class()?;
    s.constrain(result, class);
    s.plain_copy(result, built);
    Some(())
}

/// `text` is the constant as IR writes it, and `value` its bits if they are all known.
pub fn load_from_pool(
    s: &mut Selecting,
    text: String,
    value: Option<Int>,
    bits: u32,
) -> Option<Reg> {
    let (class, bytes) = (fpr(bits).class()?, u64::from(bits / 8));
    let letter = ["B", "H", "S", "D", "Q"][bytes.ilog2() as usize];
    let constant =
        PooledConstant { value: text.into(), align: Some(bytes), is_target_specific: false };
    let entry = s.pooled(constant, value);
    let result = s.new_reg_of(class);
    let load = match named(format_args!("LDR{letter}l")) {
        Some(literal) if s.config.subtarget.code_model == CodeModel::Tiny => {
            s.emit(literal, &[result], [entry])
        }
        _ => {
            let page = s.make_in(reg_class!(gpr64), op!(ADRP), [flagged(&entry, PAGE)]);
            let sources = [Operand::from(page), flagged(&entry, PAGE_OFFSET)];
            s.emit(named(format_args!("LDR{letter}ui"))?, &[result], sources)
        }
    };
    let pool = Pointee::Pseudo("constant-pool".into());
    let memory = MemOperand::new(Access::LOAD, Ty::scalar(bits), pool, bytes);
    s.change_quietly(load, |inst| inst.memory.push(memory));
    Some(result)
}

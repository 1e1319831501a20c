//! Intrinsics on several registers at once. Neighbouring vector registers are one virtual register.

use gisel_mir::mir::{Inst, Operand, Reg, RegClass, Ty};
use gisel_mir::{reg_class, target_opcode as op};
use gisel_passes::select::Selecting;

use super::cases;
use crate::select::emit::{Emit, fpr, named, operands, sub_register};

cases! {
    structured_access: AfterPatterns [Intrinsic]
        "Two to four vectors move at once, as one tuple of neighbouring registers.";
    table_in_registers: AfterPatterns [Intrinsic]
        "The table's vectors are one tuple of neighbouring registers.";
    exclusive_pair: AfterPatterns [Intrinsic]
        "An exclusive load of 128 bits has two results.";
    tagged_fill: AfterPatterns [Intrinsic]
        "With MOPS, the processor fills memory and its tags itself.";
}

const COUNTS: [&str; 5] = ["", "One", "Two", "Three", "Four"];

/// How the vectors lie in memory.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Layout {
    /// `ld1x2`
    OneAfterAnother,
    /// `ld2`
    Interleaved,
    /// `ld2r`
    Repeated,
    /// `ld2lane`
    OneLane,
}

fn structured_access(s: &mut Selecting, root: &Inst) -> Option<()> {
    let name = root.intrinsic()?.strip_prefix("llvm.aarch64.neon.")?;
    let (verb, layout, count) = parse(name)?;
    let sources: Vec<Reg> = root.sources().collect();
    let (&address, vectors) = (sources.last()?, sources.get(..count).unwrap_or_default());
    let ty = s.ty(root.results().next().or(vectors.first().copied())?);
    let (arrangement, is_load) = (arrangement(ty)?, verb == "LD");
    let opcode = match layout {
        Layout::OneLane => named(format_args!("{verb}{count}i{}", ty.element_bits()))?,
        Layout::Repeated => named(format_args!("{verb}{count}Rv{arrangement}"))?,
        // Vectors of one lane have nothing to interleave.
        Layout::Interleaved if ty.is_vector() => {
            named(format_args!("{verb}{count}{}v{arrangement}", COUNTS[count]))?
        }
        _ => named(format_args!("{verb}1{}v{arrangement}", COUNTS[count]))?,
    };
    let held = if layout == Layout::OneLane { 128 } else { ty.bits() };
    let mut operands: Vec<Operand> = Vec::new();
    let lane = if layout == Layout::OneLane {
        Some(s.direct_constant(*sources.get(count)?)?.to_i64()?)
    } else {
        None
    };
    if lane.is_some() || !is_load {
        let widened = |s: &mut Selecting, &reg: &Reg| {
            if held == ty.bits() { Some(reg) } else { s.in_q(reg, 64) }
        };
        let vectors: Vec<_> = vectors.iter().map(|reg| widened(s, reg)).collect::<Option<_>>()?;
        operands.push(tuple(s, &vectors, held)?.into());
    }
    operands.extend(lane.map(Operand::from).into_iter().chain([address.into()]));
    let loaded = if is_load { Some(s.new_reg_of(opcode.operands()[0].class?)) } else { None };
    let mut access = s.target_inst(opcode, loaded.map(Operand::def).into_iter().chain(operands));
    access.memory.clone_from(&root.memory);
    s.insert_selected(access);
    loaded.map_or(Some(()), |loaded| untie(s, loaded, held, root))
}

/// `ld3lane` is ("LD", one lane, 3).
fn parse(name: &str) -> Option<(&'static str, Layout, usize)> {
    let verb = ["LD", "ST"]
        .into_iter()
        .find(|verb| name.get(..2).is_some_and(|it| it.eq_ignore_ascii_case(verb)))?;
    let (layout, count) = match &name.as_bytes()[2..] {
        [b'1', b'x', count] => (Layout::OneAfterAnother, count),
        [count] => (Layout::Interleaved, count),
        [count, b'r'] => (Layout::Repeated, count),
        [count, b'l', b'a', b'n', b'e'] => (Layout::OneLane, count),
        _ => return None,
    };
    matches!(count, b'2'..=b'4').then(|| (verb, layout, usize::from(count - b'0')))
}

/// As assembly writes it: `4s`, `1d`.
fn arrangement(ty: Ty) -> Option<String> {
    let letter = "bhsd".chars().nth(ty.element_bits().checked_ilog2()?.checked_sub(3)? as usize)?;
    (matches!(ty.bits(), 64 | 128) && !ty.is_scalable()).then(|| format!("{}{letter}", ty.lanes()))
}

fn letter(bits: u32) -> &'static str {
    if bits == 64 { "d" } else { "q" }
}

pub fn tuple(s: &mut Selecting, vectors: &[Reg], bits: u32) -> Option<Reg> {
    if let [only] = vectors {
        return Some(*only);
    }
    let tuple = s.new_reg_of(RegClass::named(&letter(bits).repeat(vectors.len()))?);
    let parts = vectors.iter().enumerate();
    let parts = parts
        .flat_map(|(at, &reg)| [reg.into(), sub_register(&format!("{}sub{at}", letter(bits)))]);
    s.insert(Inst::target(op!(REG_SEQUENCE), [Operand::def(tuple)].into_iter().chain(parts)));
    Some(tuple)
}

/// Copies a tuple's vectors, of `held` bits each, to the root's results.
fn untie(s: &mut Selecting, tuple: Reg, held: u32, root: &Inst) -> Option<()> {
    for (at, result) in root.results().enumerate() {
        let (mut part, bits) =
            (s.part_of(tuple, &format!("{}sub{at}", letter(held))), s.ty(result).bits());
        if bits < held {
            let whole = s.copy_in(reg_class!(fpr128), part);
            part = s.part_of(whole, "dsub");
        }
        s.constrain(result, fpr(bits).class()?);
        s.plain_copy(result, part);
    }
    Some(())
}

fn table_in_registers(s: &mut Selecting, root: &Inst) -> Option<()> {
    let name = root.intrinsic()?.strip_prefix("llvm.aarch64.neon.")?;
    let (result, sources) = (root.result(), root.sources().collect::<Vec<_>>());
    let (verb, kept, table, index) = match (name.get(..3)?, &sources[..]) {
        ("tbl", [table @ .., index]) => ("TBL", None, table, index),
        ("tbx", [kept, table @ .., index]) => ("TBX", Some(*kept), table, index),
        _ => return None,
    };
    let opcode =
        named(format_args!("{verb}v{}i8{}", s.ty(result).lanes(), COUNTS.get(table.len())?))?;
    let sources = kept.into_iter().chain([tuple(s, table, 128)?, *index]).map(Operand::from);
    let lookup = s.target_inst(opcode, [Operand::def(result)].into_iter().chain(sources));
    s.insert_selected(lookup);
    Some(())
}

fn exclusive_pair(s: &mut Selecting, root: &Inst) -> Option<()> {
    let opcode = match root.intrinsic()? {
        "llvm.aarch64.ldxp" => op!(LDXPX),
        "llvm.aarch64.ldaxp" => op!(LDAXPX),
        _ => return None,
    };
    let [low, high, _, address] = root.regs();
    let load = s.emit(opcode, &[low, high], operands![address]);
    s.with_memory_of(load, root);
    Some(())
}

fn tagged_fill(s: &mut Selecting, root: &Inst) -> Option<()> {
    (root.intrinsic()? == "llvm.aarch64.mops.memset.tag").then_some(())?;
    let ([end, _, start, value, size], rest) = (root.regs(), s.new_reg_of(reg_class!(gpr64)));
    let fill = s.emit(op!(MOPSMemorySetTaggingPseudo), &[end, rest], operands![start, size, value]);
    s.with_memory_of(fill, root);
    Some(())
}

//! Short ways to build machine instructions, and what a register's bank and size allow.

use gisel_mir::aarch64::physical_bits;
use gisel_mir::edit::Editor;
use gisel_mir::mir::{
    Constraint, Function, Inst, InstId, Opcode, Operand, Reg, RegClass, RegName, TargetOpcode,
};
use gisel_mir::{reg_class, target_opcode as op};

/// An array of operands, from registers, numbers and anything else that makes one.
macro_rules! operands {
    ($($operand:expr),* $(,)?) => { [$(gisel_mir::mir::Operand::from($operand)),*] };
}

/// The instruction for W registers, or that for X registers if `bits` is over 32.
macro_rules! by_width {
    ($bits:expr, $w:ident, $x:ident) => {
        if $bits > 32 { gisel_mir::target_opcode!($x) } else { gisel_mir::target_opcode!($w) }
    };
}

pub(super) use {by_width, operands};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Gpr,
    Fpr,
}

/// A bank with a size.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Home {
    pub side: Side,
    pub bits: u32,
}

impl Home {
    /// The class that instructions usually take.
    pub fn class(self) -> Option<RegClass> {
        Some(match (self.side, self.bits) {
            (Side::Gpr, ..=32) => reg_class!(gpr32),
            (Side::Gpr, 64) => reg_class!(gpr64),
            (Side::Gpr, 128) => reg_class!(xseqpairsclass),
            (Side::Fpr, 8) => reg_class!(fpr8),
            (Side::Fpr, 16) => reg_class!(fpr16),
            (Side::Fpr, 32) => reg_class!(fpr32),
            (Side::Fpr, 64) => reg_class!(fpr64),
            (Side::Fpr, 128) => reg_class!(fpr128),
            _ => return None,
        })
    }

    /// The same with the stack pointer, which only a copy is sure to take.
    pub fn widest_class(self) -> Option<RegClass> {
        match (self.side, self.bits) {
            (Side::Gpr, ..=32) => Some(reg_class!(gpr32all)),
            (Side::Gpr, 64) => Some(reg_class!(gpr64all)),
            _ => self.class(),
        }
    }

    /// The name of this much of a larger register.
    pub fn part(self) -> Option<&'static str> {
        Some(match (self.side, self.bits) {
            (Side::Gpr, ..=32) => "sub_32",
            (Side::Fpr, 8) => "bsub",
            (Side::Fpr, 16) => "hsub",
            (Side::Fpr, 32) => "ssub",
            (_, 64) => "dsub",
            _ => return None,
        })
    }

    pub fn with_bits(self, bits: u32) -> Self {
        Self { bits, ..self }
    }
}

pub const fn gpr(bits: u32) -> Home {
    Home { side: Side::Gpr, bits }
}

pub const fn fpr(bits: u32) -> Home {
    Home { side: Side::Fpr, bits }
}

pub fn home(f: &Function, reg: Reg) -> Option<Home> {
    let data = f.reg(reg);
    if let RegName::Physical(name) = &data.name {
        let is_general = name.starts_with(['w', 'x']) || matches!(&**name, "fp" | "lr" | "sp");
        let bits = physical_bits(name).filter(|&bits| bits != 0)?;
        return Some(if is_general { gpr(bits) } else { fpr(bits) });
    }
    let bits = if data.ty.is_some() { data.ty.bits() } else { data.class()?.bits() };
    match data.constraint.and_then(Constraint::bank)?.name() {
        "gpr" => Some(gpr(bits)),
        "fpr" => Some(fpr(bits)),
        _ => None,
    }
}

pub fn is_on(f: &Function, reg: Reg, side: Side) -> bool {
    home(f, reg).is_some_and(|home| home.side == side)
}

/// 32 or 64, for a scalar of that size in a general register.
pub fn word_size(f: &Function, reg: Reg) -> Option<u32> {
    let ty = f.ty(reg);
    (is_on(f, reg, Side::Gpr) && !ty.is_vector() && matches!(ty.bits(), 32 | 64)).then(|| ty.bits())
}

/// The constant in `reg`, sign-extended.
pub fn constant(f: &Function, reg: Reg) -> Option<i64> {
    f.constant(reg)?.to_i64()
}

pub fn has_one_use(f: &Function, reg: Reg) -> bool {
    f.use_count(reg) == 1
}

/// Whether a test holds for a register's users. It looks at no more than a few hundred.
pub fn all_users(f: &Function, reg: Reg, test: impl Fn(&Inst) -> bool) -> bool {
    f.users(reg).take(256).all(|user| test(&f[user]))
}

pub fn named(name: std::fmt::Arguments) -> Option<TargetOpcode> {
    TargetOpcode::named(&smol_str::format_smolstr!("{name}"))
}

pub fn sub_register(name: &str) -> Operand {
    Operand::verbatim(smol_str::format_smolstr!("%subreg.{name}"))
}

pub trait Emit {
    /// Builds an instruction, and narrows its registers to the classes that it takes.
    fn emit<const N: usize>(
        &mut self,
        opcode: TargetOpcode,
        results: &[Reg],
        sources: [Operand; N],
    ) -> InstId;

    /// The same, into a new register.
    fn make<const N: usize>(&mut self, opcode: TargetOpcode, sources: [Operand; N]) -> Reg;

    fn make_in<const N: usize>(
        &mut self,
        class: RegClass,
        opcode: TargetOpcode,
        sources: [Operand; N],
    ) -> Reg;

    /// A `COPY`, with no class for either side.
    fn plain_copy(&mut self, to: Reg, from: impl Into<Operand>) -> InstId;

    fn copy_in(&mut self, class: RegClass, from: impl Into<Operand>) -> Reg;

    /// `wzr`, or `xzr` if `bits` is over 32.
    fn zero(&mut self, bits: u32) -> Reg;

    /// Takes `value` for the low part of a register of this class, with no instruction.
    fn as_low_part(&mut self, class: RegClass, value: Reg, part: &str) -> Reg;

    /// A Q register whose low `bits` are `value`, and whose other lanes are undefined.
    fn in_q(&mut self, value: Reg, bits: u32) -> Option<Reg>;

    /// Gives the instruction the memory operands of `root`.
    fn with_memory_of(&mut self, built: InstId, root: &Inst);
}

impl Emit for Editor {
    fn emit<const N: usize>(
        &mut self,
        opcode: TargetOpcode,
        results: &[Reg],
        sources: [Operand; N],
    ) -> InstId {
        let inst =
            self.target_inst(opcode, results.iter().map(|&it| Operand::def(it)).chain(sources));
        self.insert_selected(inst)
    }

    fn make<const N: usize>(&mut self, opcode: TargetOpcode, sources: [Operand; N]) -> Reg {
        let class = opcode.operands()[0].class.expect("the instruction has a result with a class");
        self.make_in(class, opcode, sources)
    }

    fn make_in<const N: usize>(
        &mut self,
        class: RegClass,
        opcode: TargetOpcode,
        sources: [Operand; N],
    ) -> Reg {
        let result = self.new_reg_of(class);
        self.emit(opcode, &[result], sources);
        result
    }

    fn plain_copy(&mut self, to: Reg, from: impl Into<Operand>) -> InstId {
        self.insert(Inst::new(Opcode::Copy, [Operand::def(to), from.into()]))
    }

    fn copy_in(&mut self, class: RegClass, from: impl Into<Operand>) -> Reg {
        let copy = self.new_reg_of(class);
        self.plain_copy(copy, from);
        copy
    }

    fn zero(&mut self, bits: u32) -> Reg {
        self.physical(if bits > 32 { "xzr" } else { "wzr" })
    }

    fn as_low_part(&mut self, class: RegClass, value: Reg, part: &str) -> Reg {
        self.make_in(class, op!(SUBREG_TO_REG), [value.into(), sub_register(part)])
    }

    fn in_q(&mut self, value: Reg, bits: u32) -> Option<Reg> {
        if bits == 128 {
            return Some(value);
        }
        let (q, part) = (reg_class!(fpr128), sub_register(fpr(bits).part()?));
        let undefined = self.make_in(q, op!(IMPLICIT_DEF), []);
        Some(self.make_in(q, op!(INSERT_SUBREG), [undefined.into(), value.into(), part]))
    }

    fn with_memory_of(&mut self, built: InstId, root: &Inst) {
        self.change_quietly(built, |inst| inst.memory.clone_from(&root.memory));
    }
}

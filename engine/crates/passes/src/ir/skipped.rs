//! Whether the passes on IR that llc runs, and gisel does not, could change a function.

use gisel_mir::config::{Config, OptLevel};
use gisel_mir::mir::Opcode;
use gisel_mir::text::llvm::Type;

use super::IrFunction;
use super::scope::Scope;
use super::syntax::{Instruction, Kind, Op, Value};

/// Intrinsics that llc expands at any level, by how their names start.
const EXPANDED: [&str; 7] = [
    "llvm.masked.",
    "llvm.vp.",
    "llvm.objc.",
    "llvm.load.relative",
    "llvm.gc",
    "llvm.experimental.memset",
    "llvm.memset.inline",
];

/// Attributes that ask for a pass.
const INSTRUMENTED: [&str; 5] = [
    "safestack",
    "sanitize_memtag",
    "gc",
    "instrument-function-entry-inlined",
    "instrument-function-exit-inlined",
];

/// When a function's instructions may be changed.
#[derive(Clone, Copy)]
pub(super) struct Exposure {
    at_any_level: bool,
    when_optimizing: bool,
}

impl Exposure {
    pub fn of(written: &Scope) -> Self {
        let instructions = || written.instructions().map(|(_, it)| it);
        Self {
            at_any_level: instructions().any(is_too_wide),
            when_optimizing: !instructions().all(is_left_alone),
        }
    }
}

impl IrFunction<'_> {
    /// It errs towards yes: only code that is known to be left alone gets a no.
    pub fn may_be_changed_by_skipped_passes(&self, config: &Config) -> bool {
        let attributes = &self.file.module.globals[self.item().name].attributes;
        let optimizes = config.subtarget.opt_level != OptLevel::O0 && !attributes.has("optnone");
        let text = &self.file.text()[self.item().body.clone().unwrap_or_default()];
        // Without the optimiser, few functions need to be read for this.
        let may_divide_or_convert =
            || ["div i", "rem i", "fpto", "itofp"].iter().any(|it| text.contains(it));
        let is_exposed = || {
            let known = self.file.definitions[self.index].exposure.get().copied();
            let exposure = known.or_else(|| self.read(|scope| Ok(Exposure::of(scope))).ok());
            exposure.is_some_and(|it| it.at_any_level || optimizes && it.when_optimizing)
        };
        INSTRUMENTED.iter().any(|it| attributes.has(it))
            || EXPANDED.iter().any(|it| text.contains(it))
            || (optimizes || may_divide_or_convert()) && is_exposed()
    }
}

/// The run-time library divides and converts no more than 128 bits.
fn is_too_wide(it: &Instruction) -> bool {
    use Opcode::*;
    let mut types = it.operands.iter().map(|it| &it.ty).chain([&it.ty]);
    matches!(it.op, Op::Plain(Sdiv | Udiv | Srem | Urem | Fptosi | Fptoui | Sitofp | Uitofp))
        && types.any(|ty| ty.ty().element_bits() > 128)
}

/// Arithmetic on scalars, in a function of one block, with no constant that is worth hoisting.
fn is_left_alone(it: &Instruction) -> bool {
    let is_plain = |value: &Value| match &value.kind {
        _ if matches!(value.ty, Type::Vector { .. }) => false,
        Kind::Int(value) => value.significant_bits() <= 17,
        Kind::Local(_) | Kind::Float(_) | Kind::Undef | Kind::Poison | Kind::Zero => true,
        _ => false,
    };
    let is_arithmetic = match it.op {
        Op::Plain(opcode) => opcode != Opcode::Select,
        Op::Return | Op::ExtractValue(_) | Op::InsertValue(_) | Op::Debug(..) => true,
        _ => false,
    };
    is_arithmetic && it.operands.iter().all(is_plain)
}

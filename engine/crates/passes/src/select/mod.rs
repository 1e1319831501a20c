//! Instruction selection: patterns in TableGen's `Pat<…>` form, and named cases for the rest.
//!
//! Text goes through `source` and `result` to [`pattern`]s, which `matcher` tries and `emit`
//! builds. `driver` walks the function. What is particular to a machine is in its [`Selector`].

mod built_in;
mod by_root;
mod driver;
mod emit;
mod explain;
mod finish;
mod library;
mod listing;
mod matcher;
mod packed;
pub mod pattern;
mod read;
mod result;
mod rules;
mod screen;
mod source;
mod users;

pub use built_in::BuiltIn;
pub use driver::{Selecting, run};
pub use explain::attempts;
use gisel_mir::config::Config;
use gisel_mir::edit::Editor;
use gisel_mir::mir::{Function, Inst, InstId, Opcode, Operand, Reg};
pub use library::{Library, pack};
pub use listing::Listed;
pub use read::Rule;
pub use rules::Rules;
use smallvec::SmallVec;
pub use users::{UsersPatterns, divide};

/// All that a machine says about selection.
pub struct Selector {
    /// The definitions that its patterns are written in.
    pub prelude: &'static str,
    /// Those that only patterns on vector registers need.
    pub vector_prelude: &'static str,
    pub themes: &'static [Theme],
    /// Each theme's name with its cases.
    pub cases: &'static [(&'static str, &'static [Case])],
    pub hooks: Hooks,
    /// Whether a condition that a pattern `Requires` holds. `None` for an unknown name.
    pub meets: fn(&Probe, &str) -> Option<bool>,
    /// Whether its patterns for an opcode take an untyped result, where scalars have types.
    pub takes_untyped: fn(Opcode) -> bool,
    /// Why nothing at all is selected, if that is so.
    pub refusal: fn(&Config) -> Option<&'static str>,
    /// Runs before the first instruction.
    pub begin: fn(&mut Editor),
    /// For an instruction that nothing selected: what gisel lacks, unless llc cannot select it either.
    pub lacks: fn(&Function, &Inst) -> Option<String>,
}

/// A file of patterns. It is read when an instruction turns up that it has patterns for.
pub struct Theme {
    pub name: &'static str,
    pub text: &'static str,
    /// What [`pack`] made of the text. Empty in a build that compiles patterns as it runs.
    pub packed: &'static [u8],
    pub roots: &'static [Opcode],
    /// Whether each of its roots has a vector, or a value in a vector register.
    pub is_for_vectors: bool,
}

/// A way to select that no pattern can state.
pub struct Case {
    pub name: &'static str,
    pub summary: &'static str,
    pub turn: Turn,
    pub roots: &'static [Opcode],
    /// Builds before the root, which is then erased if it is still generic. Where it gives `None`
    /// it has changed nothing.
    pub select: fn(&mut Selecting, &Inst) -> Option<()>,
}

impl Case {
    /// Its summary, and from `Fault:` in that, what LLVM's version of it gets wrong.
    fn notes(&self) -> (&'static str, Option<&'static str>) {
        let parts = self.summary.split_once(" Fault: ");
        parts.map_or((self.summary, None), |(summary, fault)| (summary, Some(fault)))
    }
}

/// When a case is tried.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Turn {
    /// First. It only rewrites the root, which is still to be selected.
    Preparation,
    BeforePatterns,
    AfterPatterns,
}

/// The Rust functions that patterns may name. Each also gets the number that its record gives.
#[derive(Clone, Copy)]
pub struct Hooks {
    pub operands: &'static [(&'static str, OperandHook)],
    pub immediates: &'static [(&'static str, ImmediateHook)],
}

/// Folds what defines a register into operands, as an addressing mode does.
pub type OperandHook = fn(&Probe, Reg, u32) -> Option<Pieces>;

/// Encodes a constant, if it fits.
pub type ImmediateHook = fn(i64, u32) -> Option<i64>;

pub type Pieces = SmallVec<[Piece; 4]>;

/// One operand of a machine instruction.
#[derive(Clone)]
pub enum Piece {
    Ready(Operand),
    /// It takes code to make it from a register. That is built once the whole pattern has matched,
    /// before the instruction that it stands in for.
    Made {
        make: fn(&mut Editor, Reg) -> Reg,
        from: Reg,
        before: InstId,
    },
}

impl<T: Into<Operand>> From<T> for Piece {
    fn from(operand: T) -> Self {
        Self::Ready(operand.into())
    }
}

/// What a match may look at. It reads like the function.
#[derive(Clone, Copy)]
pub struct Probe<'a> {
    pub function: &'a Function,
    pub config: &'a Config,
    pub root: InstId,
}

impl std::ops::Deref for Probe<'_> {
    type Target = Function;

    fn deref(&self) -> &Function {
        self.function
    }
}

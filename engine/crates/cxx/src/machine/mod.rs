//! Running code, by walking its tree.

mod calls;
mod conversions;
mod expressions;
mod memory;
mod operators;
mod statements;
mod trail;

use std::sync::Arc;

use gisel_mir::diag::Span;
use gisel_mir::mir::Name;
pub use memory::{Memory, Place};
pub use trail::Trail;

use crate::program::Names;
use crate::syntax::{Body, Origin, Path, Shape};
use crate::{Function, Host, IntKind, Program, Result, Type, Value, error, require};

/// How many statements and expressions one run may take.
const BUDGET: usize = 1_000_000;
/// How deep they may nest, through all calls.
const DEEPEST: usize = 300;

pub struct Machine<'m> {
    program: &'m Program,
    host: &'m dyn Host,
    pub memory: Memory,
    /// What the user's code decided, if somebody will read it.
    pub trail: Option<Trail>,
    variables: Vec<Binding>,
    frame: Frame,
    /// The call in the user's code that is running.
    span: Option<Span>,
    depth: usize,
    spent: usize,
}

struct Binding {
    name: Name,
    place: Place,
    /// False for a reference, whose end is not that of what it refers to.
    is_owner: bool,
}

#[derive(Default)]
struct Frame {
    /// `None` when the host is the caller.
    origin: Option<Arc<Origin>>,
    /// Where its variables start.
    base: usize,
    class: Name,
    this: Option<Place>,
    result: Type,
}

/// What an expression gives: an lvalue or an rvalue.
enum Held {
    At(Place),
    Temporary(Value),
}

impl<'m> Machine<'m> {
    pub fn new(program: &'m Program, host: &'m dyn Host) -> Self {
        Self::resume(program, host, Memory::default())
    }

    /// A machine that can use the lambdas and pointers that an earlier one made.
    pub fn resume(program: &'m Program, host: &'m dyn Host, memory: Memory) -> Self {
        let (trail, variables, frame, span) = Default::default();
        Self { program, host, memory, trail, variables, frame, span, depth: 0, spent: 0 }
    }

    /// Runs the statements that stand outside functions. Their variables stay alive.
    pub fn run_top_level(&mut self) -> Result<()> {
        if let Some(problem) = self.program.problems.first() {
            return Err(problem.clone().into());
        }
        let frame = Frame { origin: self.program.origin.clone(), ..Frame::default() };
        let outer = std::mem::replace(&mut self.frame, frame);
        let outcome = self.sequence(&self.program.statements);
        self.frame = outer;
        self.variables.clear();
        outcome.map(drop)
    }

    /// Runs a rule's statements with these variables. To run off their end is to return true.
    pub fn run(&mut self, code: &Function, variables: &[(Name, Place)]) -> Result<bool> {
        let statements = match &code.body {
            Body::Code(statements) => statements,
            Body::Unreadable(problem) => return Err(problem.clone()),
            Body::Missing | Body::Native(_) => return Err(error("this function has no text")),
        };
        let result = Type::of_shape(Shape::Int(IntKind::BOOL));
        let frame = Frame { origin: Some(code.origin.clone()), result, ..Frame::default() };
        let returned = self.in_frame(frame, |it| {
            variables.iter().for_each(|(name, place)| it.refer(name, place.clone()));
            it.body(statements)
        })?;
        match returned.map(|held| self.load(held)).transpose()? {
            None | Some(Value::Void) => Ok(true),
            Some(value) => value.truth(),
        }
    }

    /// A new variable with its type's default value.
    pub fn variable(&mut self, ty: &Type) -> Result<Place> {
        let value = self.default_value(ty)?;
        Ok(self.memory.allocate(value))
    }

    pub fn pointer_to(&mut self, value: Value) -> Value {
        Value::Pointer(self.memory.allocate(value))
    }

    /// `class{fields…}`
    pub fn record(&mut self, class: &str, fields: Vec<Value>) -> Result<Value> {
        let ty = Type::named(Path { name: class.into(), ..Path::default() });
        self.convert(Value::Braces(fields), &ty)
    }

    /// Whether `class` is `base`, or derives from it.
    pub fn derives(&self, class: &str, base: &str) -> bool {
        self.names().lineage(class).any(|it| it == base)
    }

    /// The library's code does not see the user's definitions.
    fn names(&self) -> Names<'m> {
        let is_library = self.frame.origin.as_ref().is_some_and(|origin| origin.span.is_none());
        Names { own: (!is_library).then_some(self.program), library: self.host.library() }
    }

    pub fn spend(&mut self, steps: usize) -> Result<()> {
        self.spent = self.spent.saturating_add(steps);
        require(self.spent <= BUDGET, || {
            format!("this code ran out of its budget of {BUDGET} steps")
        })
    }

    /// One step of the code at `span`, which gets the blame for an error that has no place.
    fn step<T>(&mut self, span: Span, run: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let outcome = self.deeper(run);
        outcome.map_err(|problem| match &self.frame.origin {
            Some(origin) => origin.blame(problem, span),
            None => problem,
        })
    }

    fn deeper<T>(&mut self, run: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.spend(1)?;
        if self.depth == DEEPEST {
            return Err(error("this code recurses too deeply"));
        }
        self.depth += 1;
        let outcome = run(self);
        self.depth -= 1;
        outcome
    }

    fn in_frame<T>(&mut self, frame: Frame, run: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let frame = Frame { base: self.variables.len(), ..frame };
        let outer = std::mem::replace(&mut self.frame, frame);
        let outcome = self.in_scope(run);
        self.frame = outer;
        outcome
    }

    fn in_scope<T>(&mut self, run: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let first = self.variables.len();
        let outcome = run(self);
        self.record_locals(first);
        for ended in self.variables.drain(first..).filter(|it| it.is_owner) {
            self.memory.end(&ended.place);
        }
        outcome
    }

    fn refer(&mut self, name: &Name, place: Place) {
        self.variables.push(Binding { name: name.clone(), place, is_owner: false });
    }

    fn local(&self, name: &str) -> Option<&Place> {
        let visible = &self.variables[self.frame.base..];
        visible.iter().rfind(|it| it.name == name).map(|it| &it.place)
    }

    fn peek<'v>(&'v self, held: &'v Held) -> Result<&'v Value> {
        match held {
            Held::At(place) => self.memory.get(place),
            Held::Temporary(value) => Ok(value),
        }
    }

    /// A copy, which costs as many steps as it has parts.
    fn load(&mut self, held: Held) -> Result<Value> {
        match held {
            Held::Temporary(value) => Ok(value),
            Held::At(place) => {
                let value = self.memory.get(&place)?.clone();
                self.spend(memory::weight(&value, 0)?)?;
                Ok(value)
            }
        }
    }

    fn place_of(&mut self, held: Held) -> Place {
        match held {
            Held::At(place) => place,
            Held::Temporary(value) => self.memory.allocate(value),
        }
    }
}

//! Everything outside the code: its inputs, and how its choices fall.
//!
//! The code before a step and the code after it run in one world, and so on the same inputs.

use std::cell::{Cell, RefCell};
use std::hash::{DefaultHasher, Hash, Hasher};

use gisel_mir::mir::Ty;
use gisel_mir::num::Int;
use gisel_mir::num::formula::Formula;
use rustc_hash::FxHashMap;

use super::event::Synchrony;
use super::memory::{FoundBytes, Objects};
use super::notation::{self, Literal, NamedValue};
use super::registers::FoundRegisters;
use super::term::{Taint, Term, Terms, Var};
use super::value::{Lane, Value};
use crate::semantics::Reading;

pub struct World<'t> {
    pub terms: &'t Terms,
    pub mode: Mode,
    pub big_endian: bool,
    /// How many instructions have been run in it.
    pub steps: Cell<u64>,
    has_poison: Cell<bool>,
    pub(super) objects: RefCell<Objects<'t>>,
    pub(super) bytes: RefCell<FoundBytes<'t>>,
    pub(super) registers: RefCell<FoundRegisters<'t>>,
    /// The ordering of the old code's first atomic operation, of its second, and so on.
    pub(super) old_orderings: RefCell<Vec<Synchrony>>,
    /// For a float whose NaN is a free choice, the same with one NaN for all.
    pub(super) numbers: RefCell<FxHashMap<Term<'t>, Term<'t>>>,
    pub(super) formulas: RefCell<FxHashMap<Formula, Term<'t>>>,
    given: FxHashMap<String, String>,
    draw: Option<&'t Draw<'t>>,
    inputs: RefCell<Vec<Input<'t>>>,
    by_name: RefCell<FxHashMap<String, usize>>,
    /// The name under which the interpreter can be told how each choice falls.
    choices: RefCell<FxHashMap<Term<'t>, String>>,
}

/// Makes up a lane of an input that was not given, from the input's name and type.
pub type Draw<'a> = dyn Fn(&str, Ty) -> Int + 'a;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// Inputs and choices are variables.
    Symbolic { undef_inputs: bool },
    /// Inputs are given, and choices are variables.
    Confirming,
    /// Inputs and choices are given. Those that are not are zero.
    Concrete,
}

#[derive(Clone)]
pub struct Input<'t> {
    pub name: String,
    pub ty: Ty,
    pub reading: Reading,
    /// The value that the code sees, and per lane the condition on which it is undef.
    pub value: Value<'t>,
    pub undef: Vec<Term<'t>>,
    /// Why what was typed for it could not be read.
    pub error: Option<String>,
}

/// A key for a variable, the same on every run and platform.
pub fn key_of(parts: impl Hash) -> u64 {
    /// Hashes lengths as 64 bits, which `usize` is not everywhere.
    struct Portable(DefaultHasher);
    impl Hasher for Portable {
        fn finish(&self) -> u64 {
            self.0.finish()
        }
        fn write(&mut self, bytes: &[u8]) {
            self.0.write(bytes);
        }
        fn write_usize(&mut self, value: usize) {
            self.0.write_u64(value as u64);
        }
    }
    let mut hasher = Portable(DefaultHasher::new());
    parts.hash(&mut hasher);
    hasher.finish()
}

impl<'t> World<'t> {
    pub fn new(terms: &'t Terms, mode: Mode, big_endian: bool, given: &[NamedValue]) -> Self {
        Self {
            terms,
            mode,
            big_endian,
            steps: Cell::new(0),
            has_poison: Cell::new(true),
            objects: RefCell::default(),
            bytes: RefCell::default(),
            registers: RefCell::default(),
            old_orderings: RefCell::default(),
            numbers: RefCell::default(),
            formulas: RefCell::default(),
            given: given.iter().map(|it| (it.name.clone(), it.value.clone())).collect(),
            draw: None,
            inputs: RefCell::default(),
            by_name: RefCell::default(),
            choices: RefCell::default(),
        }
    }

    pub fn drawing(self, draw: &'t Draw<'t>) -> Self {
        Self { draw: Some(draw), ..self }
    }

    /// From now on no input is poison. Nothing is lost where the new code is selected: it finds
    /// some value in a register, and the old code allows more for poison than for any value.
    pub fn rule_out_poison(&self) {
        self.has_poison.set(false);
    }

    pub fn is_without_poison(&self) -> bool {
        !self.has_poison.get()
    }

    pub fn is_symbolic(&self) -> bool {
        matches!(self.mode, Mode::Symbolic { .. })
    }

    /// False for the interpreter, which follows one run and asks nothing of it.
    pub fn has_choices(&self) -> bool {
        self.mode != Mode::Concrete
    }

    pub fn given(&self, name: &str) -> Option<&str> {
        self.given.get(name).map(String::as_str)
    }

    pub fn inputs(&self) -> Vec<Input<'t>> {
        self.inputs.borrow().clone()
    }

    pub(super) fn has_input(&self, name: &str) -> bool {
        self.by_name.borrow().contains_key(name)
    }

    /// The input of this name, which may be poison.
    pub fn input(&self, name: &str, ty: Ty, reading: Reading) -> Value<'t> {
        self.named(name, ty, reading, Taint::DEFECT)
    }

    /// The input of this name, which is never poison or undef.
    pub fn plain_input(&self, name: &str, width: u32) -> Term<'t> {
        self.named(name, Ty::scalar(width), Reading::Integer, Taint::empty())[0].bits
    }

    /// With [`Taint::DEFECT`] in `taint`, the input may be poison.
    pub(super) fn named(&self, name: &str, ty: Ty, reading: Reading, taint: Taint) -> Value<'t> {
        let known = self.by_name.borrow().get(name).copied();
        match known.map(|index| self.inputs.borrow()[index].clone()) {
            Some(input) if input.ty == ty => input.value,
            Some(_) => self.named(&format!("{name} as {ty}"), ty, reading, taint),
            None => {
                let input = Input { reading, ..self.make_input(name, ty, taint) };
                let value = input.value.clone();
                self.declare(input);
                value
            }
        }
    }

    pub(super) fn declare(&self, input: Input<'t>) {
        let mut inputs = self.inputs.borrow_mut();
        self.by_name.borrow_mut().insert(input.name.clone(), inputs.len());
        inputs.push(input);
    }

    /// An input that is not yet among [`Self::inputs`].
    pub(super) fn make_input(&self, name: &str, ty: Ty, taint: Taint) -> Input<'t> {
        let (terms, width) = (self.terms, ty.element_bits());
        let literals = match (self.given(name), self.draw) {
            (None, Some(draw)) => {
                Ok((0..ty.lanes()).map(|_| Literal::Bits(draw(name, ty))).collect())
            }
            (text, _) => notation::parse(text.unwrap_or_default(), ty),
        };
        let may_be_defective = taint.contains(Taint::DEFECT);
        let mut bits_taint = Taint::INPUT | taint.difference(Taint::DEFECT);
        bits_taint.set(Taint::POINTER, ty.holds_pointers());
        let lane = |lane: u32| {
            let var = |role: u8, taint, width| {
                terms.var(Var { key: key_of((name, lane, role)), taint }, width)
            };
            let defect = |role, possible: bool| match possible && may_be_defective {
                true => var(role, Taint::INPUT | Taint::DEFECT, 1),
                false => terms.truth(false),
            };
            let literal = literals.as_ref().ok().map(|lanes| &lanes[lane as usize]);
            let is = |wanted| terms.truth(may_be_defective && literal == Some(&wanted));
            let (bits, poison, undef) = match (self.mode, literal) {
                (Mode::Symbolic { undef_inputs }, _) => (
                    var(0, bits_taint, width),
                    defect(1, self.has_poison.get()),
                    defect(2, undef_inputs),
                ),
                (_, Some(Literal::Bits(bits))) => {
                    (terms.constant(bits.clone()), terms.truth(false), terms.truth(false))
                }
                _ => (terms.int(width, 0), is(Literal::Poison), is(Literal::Undef)),
            };
            let bits =
                if undef.is_never() { bits } else { undef.pick(var(3, Taint::UNDEF, width), bits) };
            (Lane::new(bits, poison), undef)
        };
        let (value, undef) = (0..ty.lanes()).map(lane).unzip();
        Input {
            name: name.into(),
            ty,
            reading: Reading::Integer,
            value,
            undef,
            error: literals.err(),
        }
    }

    /// A term that is equal to `float`, or NaN where that is. Arithmetic cannot tell them apart.
    pub(super) fn as_number(&self, float: Term<'t>) -> Term<'t> {
        self.numbers.borrow().get(&float).copied().unwrap_or(float)
    }

    pub fn choose(&self, var: Var, width: u32, name: String) -> Term<'t> {
        if self.mode == Mode::Concrete {
            let given = self.given(&name).unwrap_or_default();
            return match notation::parse(given, Ty::scalar(width)).as_deref() {
                Ok([Literal::Bits(bits)]) => self.terms.constant(bits.clone()),
                _ => self.terms.int(width, 0),
            };
        }
        let term = self.terms.var(var, width);
        self.choices.borrow_mut().insert(term, name);
        term
    }

    pub fn choice(&self, var: Term<'t>) -> Option<String> {
        self.choices.borrow().get(&var).cloned()
    }
}

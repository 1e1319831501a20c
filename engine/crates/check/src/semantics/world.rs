//! Everything outside the code: its inputs, the memory that it finds, and how its choices fall.
//!
//! The code before a step and the code after it run in one world, and so on the same inputs.

use std::cell::RefCell;
use std::hash::{DefaultHasher, Hash, Hasher};

use gisel_mir::mir::{Function, InstId, Ty, ty};
use rustc_hash::FxHashMap;

use super::memory::Memory;
use super::notation::{self, Literal, NamedValue};
use super::term::{Taint, Term, Terms, Var};
use super::value::{Lane, Value};

pub struct World<'t> {
    pub terms: &'t Terms,
    pub mode: Mode,
    pub big_endian: bool,
    given: FxHashMap<String, String>,
    state: RefCell<State<'t>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// Inputs and choices are variables.
    Symbolic { undef_inputs: bool },
    /// Inputs are given, and choices are variables.
    Confirming,
    /// Inputs and choices are given. Those that are not are zero.
    Concrete,
}

#[derive(Default)]
struct State<'t> {
    inputs: Vec<Input<'t>>,
    by_name: FxHashMap<String, usize>,
    /// The input that each family of physical registers holds on entry.
    live_ins: FxHashMap<String, Value<'t>>,
    /// The bytes read so far from memory as it was after each number of calls.
    found: FxHashMap<usize, Memory<'t>>,
    reads: Vec<(usize, Term<'t>, Term<'t>)>,
    /// The name under which the interpreter can be told how each choice falls.
    choices: FxHashMap<Term<'t>, String>,
}

#[derive(Clone)]
pub struct Input<'t> {
    pub name: String,
    pub ty: Ty,
    pub is_float: bool,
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
        let given = given.iter().map(|it| (it.name.clone(), it.value.clone())).collect();
        Self { terms, mode, big_endian, given, state: RefCell::default() }
    }

    pub fn given(&self, name: &str) -> Option<&str> {
        self.given.get(name).map(String::as_str)
    }

    pub fn inputs(&self) -> Vec<Input<'t>> {
        self.state.borrow().inputs.clone()
    }

    /// The input of this name, which may be poison.
    pub fn input(&self, name: &str, ty: Ty, is_float: bool) -> Value<'t> {
        self.named(name, ty, is_float, true)
    }

    /// The input of this name, which is never poison or undef.
    pub fn plain_input(&self, name: &str, width: u32, taint: Taint) -> Term<'t> {
        let bits = self.named(name, Ty::scalar(width), false, false)[0].bits;
        let Some(var) = bits.as_var().filter(|var| !var.taint.contains(taint)) else { return bits };
        let tainted = self.terms.var(Var { taint: var.taint | taint, ..var }, width);
        let mut state = self.state.borrow_mut();
        if let Some(&index) = state.by_name.get(name) {
            state.inputs[index].value[0].bits = tainted;
        }
        tainted
    }

    fn named(&self, name: &str, ty: Ty, is_float: bool, defective: bool) -> Value<'t> {
        let mut state = self.state.borrow_mut();
        if let Some(&index) = state.by_name.get(name) {
            return match &state.inputs[index] {
                input if input.ty == ty => input.value.clone(),
                _ => {
                    drop(state);
                    self.named(&format!("{name} as {ty}"), ty, is_float, defective)
                }
            };
        }
        let (terms, width) = (self.terms, ty.element_bits());
        let literals = notation::parse(self.given(name).unwrap_or_default(), ty);
        let (value, undef): (Value, _) = (0..ty.lanes())
            .map(|lane| {
                let var = |role: u8, taint, width| {
                    terms.var(Var { key: key_of((name, lane, role)), taint }, width)
                };
                let defect = |role, possible: bool| match possible && defective {
                    true => var(role, Taint::INPUT | Taint::DEFECT, 1),
                    false => terms.truth(false),
                };
                let literal = literals.as_ref().ok().map(|lanes| &lanes[lane as usize]);
                let is = |wanted| terms.truth(defective && literal == Some(&wanted));
                let (bits, poison, undef) = match (self.mode, literal) {
                    (Mode::Symbolic { undef_inputs }, _) => {
                        (var(0, Taint::INPUT, width), defect(1, true), defect(2, undef_inputs))
                    }
                    (_, Some(Literal::Bits(bits))) => {
                        (terms.constant(bits.clone()), terms.truth(false), terms.truth(false))
                    }
                    _ => (terms.int(width, 0), is(Literal::Poison), is(Literal::Undef)),
                };
                let bits = undef.pick(var(3, Taint::UNDEF, width), bits);
                (Lane { bits, poison }, undef)
            })
            .unzip();
        let index = state.inputs.len();
        state.by_name.insert(name.into(), index);
        let (name, error) = (name.into(), literals.err());
        state.inputs.push(Input { name, ty, is_float, value: value.clone(), undef, error });
        value
    }

    /// Makes an input of each physical register that `copies` read, named after its copy.
    /// `$w0` is a part of `$x0`, so the widest read goes first.
    pub fn declare_live_ins(&self, mut copies: Vec<(&Function, InstId)>) {
        let bits = |function: &Function, copy: InstId| function.ty(function[copy].result()).bits();
        let mut widest = FxHashMap::default();
        let family = |function: &Function, copy: InstId| {
            super::machine::register_family(function, function[copy].reg(1))
        };
        for &(function, copy) in &copies {
            let known = widest.entry(family(function, copy)).or_insert(0);
            *known = bits(function, copy).max(*known);
        }
        copies.retain(|&(function, copy)| widest[&family(function, copy)] == bits(function, copy));
        for (function, copy) in copies {
            let (family, [reg, physical]) = (family(function, copy), function[copy].regs());
            let state = self.state.borrow();
            if super::machine::check_type(function.ty(reg)).is_err()
                || state.live_ins.contains_key(&family)
            {
                continue;
            }
            let taken = state.by_name.contains_key(&function.reg(reg).name.to_string());
            drop(state);
            let name = function.reg(if taken { physical } else { reg }).name.to_string();
            let value = self.input(&name, function.ty(reg), notation::holds_float(function, reg));
            self.state.borrow_mut().live_ins.insert(family, value);
        }
    }

    pub fn live_in(&self, family: &str) -> Option<Value<'t>> {
        self.state.borrow().live_ins.get(family).cloned()
    }

    /// The byte that the code finds at `address`, after `calls` calls that may have changed it.
    pub fn found_byte(&self, calls: usize, address: Term<'t>) -> Lane<'t> {
        if !matches!(self.mode, Mode::Symbolic { .. }) && !address.has(Taint::all()) {
            let name = byte_name(calls, address.as_int().and_then(|it| it.to_u64()).unwrap_or(0));
            return self.named(&name, ty::S8, false, self.mode == Mode::Concrete)[0];
        }
        let state = &mut *self.state.borrow_mut();
        let (memory, mut is_new) = (state.found.entry(calls).or_default(), false);
        let byte = memory.read(address, || {
            is_new = true;
            let key = key_of(("byte", state.reads.len()));
            Lane::defined(self.terms.var(Var { key, taint: Taint::INPUT }, 8))
        });
        if is_new {
            memory.write(address, byte);
            state.reads.push((calls, address, byte.bits));
        }
        byte
    }

    /// Each symbolic [`Self::found_byte`], as its arguments and its result.
    pub fn reads(&self) -> Vec<(usize, Term<'t>, Term<'t>)> {
        self.state.borrow().reads.clone()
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
        self.state.borrow_mut().choices.insert(term, name);
        term
    }

    pub fn choice(&self, var: Term<'t>) -> Option<String> {
        self.state.borrow().choices.get(&var).cloned()
    }
}

/// The name of a byte of memory as an input.
pub fn byte_name(calls: usize, address: u64) -> String {
    match calls {
        0 => format!("[0x{address:X}]"),
        _ => format!("[0x{address:X}] after call {calls}"),
    }
}

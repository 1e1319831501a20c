//! Physical registers: how they overlap, what the code finds in them, and what calls do to them.

use std::collections::BTreeMap;

use gisel_mir::mir::{Function, InstId, Name, Opcode, Reg, RegName, Traits, Ty};
use rustc_hash::{FxHashMap, FxHashSet};

use super::event::NamedRegister;
use super::machine::{Machine, check_type};
use super::notation::reading_of;
use super::ops::type_of;
use super::term::Taint;
use super::value::{Lane, Value, low_part, total_bits};
use super::world::World;
use crate::semantics::Reading;

#[derive(Clone, PartialEq, Eq)]
pub struct Physical {
    pub name: Name,
    /// The widest register that it is the low part of: `x0` for `$w0`, `q1` for `$s1`.
    pub family: Name,
    pub bits: u32,
}

/// A stretch of a run in which a register that the code does not write keeps its value.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Epoch {
    /// Whether the run starts in the middle of a function, where the arguments may be gone.
    is_midway: bool,
    calls: usize,
    library_calls: usize,
}

#[derive(Clone, Default)]
pub struct Registers<'t> {
    /// By family.
    written: BTreeMap<Name, NamedRegister<'t>>,
    epoch: Epoch,
    /// That of the registers which calls preserve.
    saved_epoch: Epoch,
}

pub type FoundRegisters<'t> = FxHashMap<(Name, Epoch), Value<'t>>;

impl Physical {
    /// `None` for a virtual register, a tuple or a scalable one.
    pub fn of(function: &Function, reg: Reg) -> Option<Self> {
        match &function.reg(reg).name {
            RegName::Physical(name) if reg != Reg::NONE => Self::named(name),
            _ => None,
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        let (kind, number) = name.split_at(name.trim_end_matches(char::is_numeric).len());
        let (family, bits) = match (kind, number) {
            ("w", "29") => ("fp".into(), 32),
            ("w", "30") => ("lr".into(), 32),
            ("nzcv", _) => return Some(Self::flags()),
            ("wsp", _) => ("sp".into(), 32),
            ("wzr", _) => ("xzr".into(), 32),
            ("w", _) => (format!("x{number}").into(), 32),
            ("b" | "h" | "s" | "d" | "q", _) => {
                (format!("q{number}").into(), 8 << "bhsdq".find(kind)?)
            }
            ("x", _) | (_, "") => (name.into(), 64),
            _ => return None,
        };
        Some(Self { name: name.into(), family, bits })
    }

    pub fn flags() -> Self {
        Self { name: "nzcv".into(), family: "nzcv".into(), bits: 4 }
    }

    /// Whether it only carries values, so that writing it does nothing else.
    pub fn is_plain(&self) -> bool {
        self.family.starts_with(['x', 'q']) || matches!(&*self.family, "sp" | "lr" | "nzcv")
    }

    /// Whether a call under the usual convention leaves it as it was.
    fn is_callee_saved(&self) -> bool {
        match (&self.family[..1], self.family[1..].parse::<u8>()) {
            ("x", Ok(19..)) => true,
            ("q", Ok(8..=15)) => self.bits <= 64,
            _ => matches!(&*self.family, "sp" | "fp"),
        }
    }
}

impl std::fmt::Display for Physical {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "${}", self.name)
    }
}

impl<'t> Registers<'t> {
    pub fn start_midway(&mut self) {
        self.epoch.is_midway = true;
        self.saved_epoch = self.epoch;
    }

    pub fn written(&self) -> impl Iterator<Item = &NamedRegister<'t>> {
        self.written.values()
    }

    pub fn write(&mut self, register: Physical, value: Value<'t>, reading: Reading) {
        self.written.insert(register.family.clone(), NamedRegister { register, value, reading });
    }

    pub fn forget(&mut self, register: &Physical) {
        self.written.remove(&register.family);
    }

    /// Forgets what a call may change. `mask` is its register mask.
    pub(super) fn pass_call(&mut self, mask: &str, calls: usize) {
        self.epoch = Epoch { calls, library_calls: 0, ..self.epoch };
        if mask.starts_with("csr_") && mask.contains("aapcs") {
            self.keep_callee_saved();
        } else {
            self.written.retain(|family, _| family == "sp");
            self.saved_epoch = self.epoch;
        }
    }

    pub(super) fn pass_library_call(&mut self) {
        self.epoch.library_calls += 1;
        self.keep_callee_saved();
    }

    fn keep_callee_saved(&mut self) {
        self.written.retain(|_, held| held.register.is_callee_saved());
    }
}

impl<'t> Machine<'t> {
    /// What the code, or else a caller or a callee, put in a register.
    pub fn held(&mut self, register: &Physical) -> Option<NamedRegister<'t>> {
        let usual = if register.family == "nzcv" { Reading::Flags } else { Reading::Integer };
        let reading = self.registers.written.get(&register.family).map_or(usual, |it| it.reading);
        let value = self.held_as(register, Ty::scalar(register.bits), reading)?;
        Some(NamedRegister { register: register.clone(), value, reading })
    }

    /// What the code last wrote to `$sp`.
    pub fn moved_stack_pointer(&self) -> Option<&Value<'t>> {
        self.registers.written.get("sp").map(|held| &held.value)
    }

    /// What a function of the library has just left in the registers for results.
    pub fn library_results(&self) -> impl Iterator<Item = &NamedRegister<'t>> {
        self.registers.written().filter(|it| matches!(&*it.register.family, "x0" | "x1" | "q0"))
    }

    /// As many bits as `ty` has, in the lanes in which they were put there.
    pub(super) fn held_as(
        &mut self,
        register: &Physical,
        ty: Ty,
        reading: Reading,
    ) -> Option<Value<'t>> {
        let Registers { written, epoch, saved_epoch } = &self.registers;
        let value = match (written.get(&register.family), &*register.family) {
            (_, "xzr") => vec![Lane::defined(self.terms.int(64, 0))],
            (Some(held), _) => held.value.clone(),
            (None, "sp") => vec![Lane::defined(self.stack_pointer())],
            (None, _) => {
                let epoch = if register.is_callee_saved() { saved_epoch } else { epoch };
                self.world.found_register(register, *epoch, ty, reading)
            }
        };
        self.resize(value, ty.bits())
    }

    /// A copy may be left out, so one to a part of a register says nothing of the rest.
    pub(super) fn resize(&mut self, mut value: Value<'t>, bits: u32) -> Option<Value<'t>> {
        if let Some(missing @ 1..) = bits.checked_sub(total_bits(&value)) {
            value.push(Lane::defined(self.choose(missing)));
        }
        low_part(&value, bits)
    }
}

impl<'t> World<'t> {
    /// At least as many bits as `ty` has.
    fn found_register(
        &self,
        register: &Physical,
        epoch: Epoch,
        ty: Ty,
        reading: Reading,
    ) -> Value<'t> {
        let (name, taint) = match epoch {
            Epoch { library_calls: 1.., .. } => {
                (format!("{register} after a library call"), Taint::LATE)
            }
            Epoch { calls: 0, .. } => (register.to_string(), Taint::empty()),
            Epoch { calls, .. } => (format!("{register} after call {calls}"), Taint::LATE),
        };
        let unique =
            |name: String| match (epoch.library_calls, epoch.is_midway && self.has_input(&name)) {
                (2.., _) | (_, true) => format!("{name} ({}.{})", epoch.calls, epoch.library_calls),
                _ => name,
            };
        let found = &mut *self.registers.borrow_mut();
        let value = found.entry((register.family.clone(), epoch)).or_default();
        if value.is_empty() {
            *value = self.named(&unique(name), ty, reading, Taint::DEFECT | taint);
        } else if let Some(missing @ 1..) = ty.bits().checked_sub(total_bits(value)) {
            let name = unique(format!("the top of {name}"));
            value.extend(self.named(&name, Ty::scalar(missing), Reading::Integer, taint));
        }
        value.clone()
    }

    /// Makes an input of each physical register that `copies` read, named after its copy.
    /// `$w0` is a part of `$x0`, so the widest read counts.
    pub fn declare_live_ins(&self, copies: Vec<(&Function, InstId)>) {
        let reads = copies.into_iter().filter_map(|(function, copy)| {
            let [reg, source] = function[copy].regs();
            check_type(type_of(function, reg)).ok()?;
            Some((function, reg, Physical::of(function, source)?))
        });
        let reads: Vec<_> = reads.filter(|(.., it)| !matches!(&*it.family, "sp" | "xzr")).collect();
        let mut widest = FxHashMap::default();
        for (function, reg, register) in &reads {
            let known = widest.entry(&register.family).or_insert(0);
            *known = type_of(function, *reg).bits().max(*known);
        }
        for (function, reg, register) in &reads {
            let (ty, key) = (type_of(function, *reg), (register.family.clone(), Epoch::default()));
            if ty.bits() < widest[&register.family] || self.registers.borrow().contains_key(&key) {
                continue;
            }
            let own = function.reg(*reg).name.to_string();
            let name = if self.has_input(&own) { register.to_string() } else { own };
            let value = self.input(&name, ty, reading_of(function, *reg));
            self.registers.borrow_mut().insert(key, value);
        }
    }

    /// What [`Self::declare_live_ins`] made of this register.
    pub fn live_in(&self, register: &Physical) -> Option<Value<'t>> {
        self.registers.borrow().get(&(register.family.clone(), Epoch::default())).cloned()
    }
}

/// The copies that read what the caller left in physical registers.
pub fn live_in_copies(function: &Function) -> Vec<(&Function, InstId)> {
    let (mut written, mut copies) = (FxHashSet::default(), Vec::new());
    for id in function.insts().take_while(|&id| !function[id].has(Traits::CALL)) {
        if function[id].opcode != Opcode::Copy {
            let results = function[id].results().filter_map(|reg| Physical::of(function, reg));
            written.extend(results.map(|it| it.family));
            continue;
        }
        match function[id].regs().map(|reg| Physical::of(function, reg)) {
            [Some(to), _] => _ = written.insert(to.family),
            [None, Some(from)] if !written.contains(&from.family) => copies.push((function, id)),
            _ => {}
        }
    }
    copies
}

//! The state of running code, and one instruction's effect on it.

use std::rc::Rc;

use gisel_mir::mir::{Flags, Function, InstId, Marks, Opcode, Operand, Reg, Ty};
use rustc_hash::FxHashMap;

use super::choices::Site;
use super::event::{Event, Exceptions};
use super::memory::{Memory, ObjectId, Slots, Touch};
use super::ops::{Bfloats, Operation, type_of};
use super::registers::Registers;
use super::term::{Term, Terms};
use super::value::{Lane, Value, total_bits};
use super::world::World;

/// Why code cannot be run, as a sentence without its full stop.
pub type Refusal = String;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Side {
    Old,
    New,
}

/// Virtual registers are not here: whoever drives the machine keeps their values.
#[derive(Clone)]
pub struct Machine<'t> {
    pub world: Rc<World<'t>>,
    pub terms: &'t Terms,
    pub function: &'t Function,
    pub slots: Slots<'t>,
    pub side: Side,
    /// Whether a freeze is made once for both sides, because the step did not touch it.
    pub shares_freezes: bool,
    /// Whether the code stands for LLVM IR, which says more of a few things than MIR does.
    pub is_from_ir: bool,
    /// Whether either side has strict operations, so that the rounding mode may be any.
    pub is_strict: bool,
    /// Whether old code leaves `nsz` unused, and a new instruction may give any NaN that a generic
    /// one may. Each only asks more of the new code, and makes the two sides' terms alike.
    pub has_plain_floats: bool,

    pub registers: Registers<'t>,
    pub memory: Memory<'t>,
    pub exceptions: Exceptions<'t>,
    /// The block that control goes to, or all ones while it falls through.
    pub destination: Term<'t>,

    /// Grows at each call and volatile store, after which the code may not go on.
    pub time: usize,
    pub events: Vec<Event<'t>>,
    pub hazards: Vec<Hazard<'t>>,
    pub touches: Vec<Touch<'t>>,
    pub computations: Vec<Computation<'t>>,
    /// When a difference may be no fault, and why.
    pub doubts: Vec<(Term<'t>, String)>,
    /// The instructions without a meaning that were run, by name.
    pub opaque: Vec<String>,

    /// What each instruction last set the flags to.
    pub(super) flags_set: FxHashMap<InstId, Term<'t>>,
    pub(super) site: Option<Site>,
    pub(super) atomics: usize,
    pub(super) ordered_bytes: usize,
    /// The slots whose lifetimes have ended.
    pub(super) dead_slots: Vec<ObjectId>,
    /// For a value as a load gave it, the bytes that it was made of.
    pub(super) loaded_bytes: FxHashMap<Value<'t>, Value<'t>>,
}

/// A lane that an operation computed, which could have had a flag that is not about poison alone.
#[derive(Clone)]
pub struct Computation<'t> {
    pub inst: InstId,
    pub opcode: Opcode,
    pub operands: Vec<Term<'t>>,
    pub flags: Flags,
}

/// A condition under which an instruction does something worth remarking.
#[derive(Clone, Copy)]
pub struct Hazard<'t> {
    pub kind: HazardKind,
    /// `None` before the first instruction.
    pub inst: Option<InstId>,
    pub when: Term<'t>,
    pub why: &'static str,
    /// See [`Machine::time`].
    pub time: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum HazardKind {
    Poison,
    Undefined,
    /// The inputs are ones that cannot occur.
    Impossible,
}

impl Hazard<'_> {
    /// " at G_LOAD", or nothing for a promise or the end of a block.
    pub fn place(&self, function: &Function) -> String {
        let inst = self.inst.map(|id| &function[id]).filter(|inst| inst.intrinsic().is_none());
        inst.map_or(String::new(), |inst| format!(" at {}", inst.mnemonic()))
    }
}

pub const MISALIGNED: &str = "the address is less aligned than it says";
pub const OUT_OF_BOUNDS: &str = "it goes outside its object";

/// Larger values are refused, since one instruction on them could take too long.
const VALUE_BITS: u32 = 1 << 16;

impl<'t> Machine<'t> {
    pub fn new(world: Rc<World<'t>>, function: &'t Function, side: Side) -> Self {
        let terms = world.terms;
        Self {
            memory: Memory::new(world.clone()),
            world,
            terms,
            function,
            slots: Slots::Own { frame: &function.frame, first_fresh: 0 },
            side,
            shares_freezes: false,
            is_from_ir: false,
            is_strict: false,
            has_plain_floats: false,
            registers: Registers::default(),
            exceptions: Exceptions::none(terms),
            destination: terms.int(32, -1),
            time: 0,
            events: Vec::new(),
            hazards: Vec::new(),
            touches: Vec::new(),
            computations: Vec::new(),
            doubts: Vec::new(),
            opaque: Vec::new(),
            flags_set: FxHashMap::default(),
            site: None,
            atomics: 0,
            ordered_bytes: 0,
            dead_slots: Vec::new(),
            loaded_bytes: FxHashMap::default(),
        }
    }

    /// Runs an instruction, given what each virtual register holds, and returns its virtual results.
    pub fn execute(
        &mut self,
        id: InstId,
        visit: u64,
        mut value_of: impl FnMut(Reg) -> Result<Value<'t>, Refusal>,
    ) -> Result<Vec<(Reg, Value<'t>)>, Refusal> {
        let (function, inst) = (self.function, &self.function[id]);
        self.begin(id, visit);
        let results: Vec<_> = inst.results().filter(|&reg| function.is_virtual(reg)).collect();
        let mut args = Vec::new();
        for operand in &inst.operands {
            let &Operand::Reg(reg, state) = operand else { continue };
            let part = usize::from(state.sub_register)
                .checked_sub(1)
                .map(|it| &function.sub_registers[it]);
            let refusal =
                |part| format!("gisel does not implement the meaning of the subregister {part}");
            if let Some(part) = part.filter(|_| state.is_def() || !function.is_virtual(reg)) {
                return Err(refusal(part));
            }
            if state.is_def() || !function.is_virtual(reg) {
                continue;
            }
            let mut value = value_of(reg)?;
            if let Some(part) = part {
                value = self.subregister(reg, part, value).ok_or_else(|| refusal(part))?;
            }
            if state.marks.contains(Marks::UNDEF) {
                value
                    .iter_mut()
                    .for_each(|lane| *lane = Lane::defined(self.undef(lane.bits.width())));
            }
            args.push(if inst.opcode == Opcode::Copy { value } else { self.read(value) });
        }
        let types: Vec<_> = results.iter().map(|&reg| self.result_type(reg, &args)).collect();
        types.iter().try_for_each(|&ty| check_type(ty))?;
        let operation = Operation {
            opcode: inst.opcode,
            flags: self.flags_of(id),
            inst,
            types,
            args,
            bfloats: Bfloats::of(self.function, inst),
        };
        let values = self.perform(&operation);
        if self.terms.is_full() {
            return Err("the code is too large for the budget".into());
        }
        let fits = |((value, ty), &reg): ((&Value, &Ty), &Reg)| match function.ty(reg) {
            own if !own.is_some() => total_bits(value) == ty.bits(),
            _ => {
                value.len() == ty.lanes() as usize
                    && value.iter().all(|lane| lane.bits.width() == ty.element_bits())
            }
        };
        let values = values.filter(|values| {
            values.len() == results.len()
                && values.iter().zip(&operation.types).zip(&results).all(fits)
        });
        let refusal = || format!("gisel does not implement {} on these operands", inst.mnemonic());
        let values = values.ok_or_else(refusal)?;
        if let [_, carry] = &values[..] {
            self.set_early_flags(id, carry[0]);
        }
        Ok(results.into_iter().zip(values).collect())
    }

    /// A copy into a register that has only a class keeps the lanes of its source, if they fill it.
    fn result_type(&self, reg: Reg, args: &[Value]) -> Ty {
        let is_copy =
            self.function.def(reg).is_some_and(|def| self.function[def].opcode == Opcode::Copy);
        let whole = type_of(self.function, reg);
        match args {
            [value] if is_copy && !self.function.ty(reg).is_some() => {
                let lanes = Ty::vector(value.len() as u32, Ty::scalar(value[0].bits.width()));
                if !whole.is_some() || lanes.bits() == whole.bits() { lanes } else { whole }
            }
            _ => whole,
        }
    }

    /// A function's attributes can promise of every float operation what flags promise of one.
    fn flags_of(&self, id: InstId) -> Flags {
        let inst = &self.function[id];
        let loose = Flags::NSZ | Flags::ARCP | Flags::CONTRACT | Flags::AFN | Flags::REASSOC;
        let promises = [
            ("no-nans-fp-math", Flags::NNAN),
            ("no-infs-fp-math", Flags::NINF),
            ("no-signed-zeros-fp-math", Flags::NSZ),
            ("unsafe-fp-math", loose),
        ];
        let is_arithmetic =
            !matches!(inst.opcode, Opcode::Select | Opcode::Phi | Opcode::Fconstant);
        let promised = promises.into_iter().filter(|(key, _)| self.function.attributes.has(key));
        let promised: Flags = promised.filter(|_| is_arithmetic).map(|(_, flags)| flags).collect();
        let unused =
            if self.has_plain_floats && self.side == Side::Old { Flags::NSZ } else { Flags::NONE };
        (inst.flags | promised).difference(unused) & inst.opcode.info().flags
    }

    /// Records a hazard of the current instruction, and returns its condition.
    pub fn hazard(&mut self, kind: HazardKind, when: Term<'t>, why: &'static str) -> Term<'t> {
        if !when.is_never() {
            let inst = self.current();
            self.hazards.push(Hazard { kind, inst, when, why, time: self.time });
        }
        when
    }

    pub fn poison_if(&mut self, when: Term<'t>, why: &'static str) -> Term<'t> {
        self.hazard(HazardKind::Poison, when, why)
    }

    pub fn undefined_if(&mut self, when: Term<'t>, why: &'static str) {
        self.hazard(HazardKind::Undefined, self.world.placed(when), why);
    }

    /// Says why a value that differs from this side's may be right too.
    pub fn doubt(&mut self, why: impl Into<String>) {
        self.doubt_if(self.terms.truth(true), why);
    }

    pub fn doubt_if(&mut self, when: Term<'t>, why: impl Into<String>) {
        if !when.is_never() && self.doubts.iter().all(|(known, _)| *known != when) {
            self.doubts.push((when, why.into()));
        }
    }

    pub fn name(&self, reg: Reg) -> String {
        self.function.reg(reg).name.to_string()
    }
}

pub fn check_type(ty: Ty) -> Result<(), Refusal> {
    match ty.bits() {
        0 => Err("a register has no type".into()),
        _ if ty.is_scalable() => Err("gisel does not implement scalable vectors' meaning".into()),
        1..=VALUE_BITS => Ok(()),
        _ => Err(format!("{ty} is too large for the budget")),
    }
}

//! The state of running code, and one instruction's effect on it.

use std::rc::Rc;

use gisel_mir::mir::{Flags, Frame, Function, InstId, Opcode, Reg, RegName, Ty};
use rustc_hash::{FxHashMap, FxHashSet};

use super::memory::Memory;
use super::ops::Operation;
use super::term::{Taint, Term, Terms, Var};
use super::value::{Lane, Value};
use super::world::{World, key_of};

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
    pub frame: &'t Frame,
    pub side: Side,
    /// Stack objects from this index on can be reached only through their own addresses.
    pub first_private_object: u32,
    /// Whether a freeze is made once for both sides, because the step did not touch it.
    pub shares_freezes: bool,
    /// By family.
    pub physical: FxHashMap<String, (Reg, Value<'t>)>,
    /// The physical registers that were given floats, so that they are shown as such.
    pub float_registers: FxHashSet<Reg>,
    /// What was written since the last event.
    pub memory: Memory<'t>,
    pub events: Vec<Event<'t>>,
    pub hazards: Vec<Hazard<'t>>,
    /// The block that control goes to, or all ones while it falls through.
    pub destination: Term<'t>,
    /// Why a different value may be right too: a flag such as `reassoc`, or an inexact function.
    pub licence: Option<&'static str>,
    /// The first instruction without a meaning.
    pub opaque: Option<String>,
    site: Option<Site>,
}

#[derive(Clone, Copy)]
struct Site {
    inst: InstId,
    /// Tells apart the executions of one instruction.
    visit: u64,
    choices: u32,
    reads: u32,
}

/// Something that the outside sees: a call, a return, or an instruction with an unknown effect.
#[derive(Clone)]
pub struct Event<'t> {
    /// What happens, apart from the values: `BL @f`.
    pub what: String,
    pub args: Vec<(Reg, Value<'t>)>,
    /// What was written since the event before.
    pub memory: Memory<'t>,
}

/// A condition under which an instruction does something worth remarking.
#[derive(Clone, Copy)]
pub struct Hazard<'t> {
    pub kind: HazardKind,
    pub inst: InstId,
    pub when: Term<'t>,
    pub why: &'static str,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum HazardKind {
    Poison,
    Undefined,
    /// A float exception or a volatile access, which the new code must have too.
    Effect,
    /// The inputs are ones that cannot occur.
    Impossible,
}

/// Larger values are refused, since one instruction on them could take too long.
const VALUE_BITS: u32 = 1 << 16;

impl<'t> Machine<'t> {
    pub fn new(world: Rc<World<'t>>, function: &'t Function, side: Side) -> Self {
        let terms = world.terms;
        Self {
            world,
            terms,
            function,
            frame: &function.frame,
            side,
            first_private_object: 0,
            shares_freezes: false,
            physical: FxHashMap::default(),
            float_registers: FxHashSet::default(),
            memory: Memory::default(),
            events: Vec::new(),
            hazards: Vec::new(),
            destination: terms.int(32, -1),
            licence: None,
            opaque: None,
            site: None,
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
        for reg in inst.sources().filter(|&reg| function.is_virtual(reg)) {
            let value = value_of(reg)?;
            args.push(if inst.opcode == Opcode::Copy { value } else { self.read(value) });
        }
        let types: Vec<_> = results.iter().map(|&reg| self.result_type(reg, &args)).collect();
        types.iter().try_for_each(|&ty| check_type(ty))?;
        let operation =
            Operation { opcode: inst.opcode, flags: self.flags_of(id), inst, types, args };
        let values = self.perform(&operation);
        if self.terms.is_full() {
            return Err("the code is too large for the budget".into());
        }
        let fits = |(value, ty): (&Value, &Ty)| {
            value.len() == ty.lanes() as usize
                && value.iter().all(|lane| lane.bits.width() == ty.element_bits())
        };
        let values = values.filter(|values| {
            values.len() == results.len() && values.iter().zip(&operation.types).all(fits)
        });
        let refusal = || format!("gisel does not implement {} on these operands", inst.mnemonic());
        Ok(results.into_iter().zip(values.ok_or_else(refusal)?).collect())
    }

    /// A copy into a register that has only a class takes the size of its source.
    fn result_type(&self, reg: Reg, args: &[Value]) -> Ty {
        let is_copy =
            self.function.def(reg).is_some_and(|def| self.function[def].opcode == Opcode::Copy);
        match (self.function.ty(reg), args) {
            (Ty::NONE, [value]) if is_copy => {
                Ty::vector(value.len() as u32, Ty::scalar(value[0].bits.width()))
            }
            (ty, _) => ty,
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
        (inst.flags | promised) & inst.opcode.info().flags
    }

    /// Says which instruction the next choices and hazards belong to.
    pub fn begin(&mut self, inst: InstId, visit: u64) {
        self.site = Some(Site { inst, visit, choices: 0, reads: 0 });
    }

    /// One read of a value, in which whatever is undef falls anew.
    pub fn read(&mut self, value: Value<'t>) -> Value<'t> {
        self.choose_again(value, Taint::UNDEF)
    }

    /// One read of a value, after which it no longer changes.
    pub fn settle(&mut self, value: Value<'t>) -> Value<'t> {
        self.choose_again(value, Taint::empty())
    }

    fn choose_again(&mut self, value: Value<'t>, taint: Taint) -> Value<'t> {
        let Some(site) = self.site.as_mut() else { return value };
        site.reads += 1;
        if !value.iter().any(|lane| lane.bits.has(Taint::UNDEF) || lane.poison.has(Taint::UNDEF)) {
            return value;
        }
        // The key must not depend on which other undefs were folded away.
        let (Site { inst, visit, reads, .. }, mut count) = (*site, 0);
        let roots: Vec<_> = value.iter().flat_map(|lane| [lane.bits, lane.poison]).collect();
        let new = self.terms.substitute(&roots, Taint::UNDEF, |old, var| {
            count += 1;
            let var = Var { key: key_of((inst, visit, reads, var.key)), taint };
            self.choice(var, old.width(), format_args!("undef {reads}.{count}"))
        });
        new.chunks(2).map(|pair| Lane { bits: pair[0], poison: pair[1] }).collect()
    }

    /// Any value, chosen once.
    pub fn choose(&mut self, width: u32) -> Term<'t> {
        let (key, number) = self.next_choice();
        self.choice(Var { key, taint: Taint::empty() }, width, format_args!("choice {number}"))
    }

    /// Any value, chosen at each read.
    pub fn undef(&mut self, width: u32) -> Term<'t> {
        self.terms.var(Var { key: self.next_choice().0, taint: Taint::UNDEF }, width)
    }

    fn choice(&self, var: Var, width: u32, what: std::fmt::Arguments) -> Term<'t> {
        let Some(Site { inst, visit, .. }) = self.site else { return self.terms.int(width, 0) };
        let (opcode, result) = (self.function[inst].opcode, self.function[inst].results().next());
        let name =
            format!("{what} of {}", result.map_or(opcode.name().into(), |reg| self.name(reg)));
        if self.shares_freezes && opcode == Opcode::Freeze {
            let name = if visit == 0 { name } else { format!("{name} ({visit})") };
            return self.world.plain_input(&name, width, Taint::empty());
        }
        let side = if self.side == Side::Old { Taint::OLD_CHOICE } else { Taint::NEW_CHOICE };
        self.world.choose(Var { taint: var.taint | side, ..var }, width, name)
    }

    /// A key for the current instruction's next choice, and its number.
    fn next_choice(&mut self) -> (u64, u32) {
        self.site.as_mut().map_or((0, 0), |site| {
            site.choices += 1;
            (key_of((site.inst, site.visit, site.choices)), site.choices)
        })
    }

    /// Records a hazard of the current instruction, and returns its condition.
    pub fn hazard(&mut self, kind: HazardKind, when: Term<'t>, why: &'static str) -> Term<'t> {
        if let Some(Site { inst, .. }) = self.site.filter(|_| !when.is_never()) {
            self.hazards.push(Hazard { kind, inst, when, why });
        }
        when
    }

    pub fn poison_if(&mut self, when: Term<'t>, why: &'static str) -> Term<'t> {
        self.hazard(HazardKind::Poison, when, why)
    }

    pub fn undefined_if(&mut self, when: Term<'t>, why: &'static str) {
        self.hazard(HazardKind::Undefined, when, why);
    }

    /// Whether any hazard of this kind has come about.
    pub fn any(&self, kind: HazardKind) -> Term<'t> {
        self.terms.any(self.hazards.iter().filter(|it| it.kind == kind).map(|it| it.when))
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

/// The widest physical register that `reg` is the low part of: `x0` for `$w0`, `q1` for `$s1`.
pub fn register_family(function: &Function, reg: Reg) -> String {
    let RegName::Physical(name) = &function.reg(reg).name else { return String::new() };
    match name.split_at_checked(1) {
        Some(("w", rest)) => format!("x{rest}"),
        Some(("b" | "h" | "s" | "d", rest)) if rest.parse::<u8>().is_ok() => format!("q{rest}"),
        _ => name.to_string(),
    }
}

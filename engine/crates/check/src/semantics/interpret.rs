//! The interpreter: typed inputs in, and each register's value out.

use std::rc::Rc;

use gisel_mir::config::Subtarget;
use gisel_mir::mir::{Function, InstId, Reg};
use serde::{Deserialize, Serialize};

use super::event::{EventKind, NamedRegister};
use super::machine::{HazardKind, Machine, Side};
use super::notation::{Literal, NamedValue, reading_of, show};
use super::registers::live_in_copies;
use super::term::{Taint, Terms};
use super::value::Lane;
use super::walk::{Cut, Itinerary, Path, walk};
use super::world::{Mode, World};
use crate::semantics::Reading;

/// One run of a function. Where the code has a choice, it chose zero unless an input said otherwise.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Execution {
    /// What the run read: registers, bytes of memory and the results of calls.
    pub inputs: Vec<InputField>,
    /// The last value of each register that the run defined, in the order of the code.
    pub values: Vec<RegisterValue>,
    /// How it ended: "returns $w0 = 1".
    pub outcome: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct InputField {
    pub name: String,
    pub ty: String,
    pub value: String,
    /// Why what was typed could not be read. Zero was used instead.
    pub error: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RegisterValue {
    /// The index of the instruction that defines it.
    pub inst: u32,
    pub name: String,
    pub value: String,
    /// Why this instruction made it poison.
    pub note: Option<String>,
}

/// The input that names the block to start in, such as `bb.2`.
pub const START: &str = "start";
/// How many instructions are run.
const FUEL: u32 = 50_000;

/// Runs `function`. An input that is not given is zero, and one named after any register
/// overrides that register's value.
pub fn interpret(function: &Function, inputs: &[NamedValue], target: &Subtarget) -> Execution {
    let terms = Terms::default();
    let world = Rc::new(World::new(&terms, Mode::Concrete, target.big_endian, inputs));
    world.declare_live_ins(live_in_copies(function));
    let mut blocks = function.blocks().iter();
    let named = blocks.clone().find(|block| world.given(START) == Some(&format!("bb.{}", block.0)));
    let machine = Machine::new(world.clone(), function, Side::New);
    let itinerary =
        |&start| Itinerary { start, fuel: FUEL, paths: 2, events: usize::MAX, is_fragment: true };
    let paths = named.or(blocks.next()).map_or(Vec::new(), |start| walk(machine, itinerary(start)));
    let Some(path) = paths.first() else {
        return Execution { outcome: "the function has no code".into(), ..Execution::default() };
    };
    let inputs = world.inputs().into_iter().map(|input| InputField {
        value: world
            .given(&input.name)
            .map_or_else(|| describe(&world, &input.value, input.reading), Into::into),
        name: input.name,
        ty: input.ty.to_string(),
        error: input.error,
    });
    let outcome = if paths.len() == 1 {
        outcome(path)
    } else {
        "a branch depends on an unknown value".into()
    };
    Execution { inputs: inputs.collect(), values: register_values(path), outcome }
}

fn register_values(path: &Path) -> Vec<RegisterValue> {
    let function = path.machine.function;
    let poisoned = path.machine.hazards.iter().filter(|it| it.kind == HazardKind::Poison);
    let reasons: rustc_hash::FxHashMap<_, _> = poisoned.map(|it| (it.inst, it.why)).collect();

    let row = |(id, reg): (InstId, Reg)| {
        let value = path.values.get(&reg)?;
        let is_poison = value.iter().any(|lane| lane.poison.is_always());
        Some(RegisterValue {
            inst: id.index() as u32,
            name: path.machine.name(reg),
            value: describe(&path.machine.world, value, reading_of(function, reg)),
            note: reasons.get(&Some(id)).filter(|_| is_poison).map(|&why| why.into()),
        })
    };
    let flags = |id: InstId| {
        let bits = Lane::defined(*path.machine.flags_set.get(&id)?);
        let value = describe(&path.machine.world, &[bits], Reading::Flags);
        Some(RegisterValue { inst: id.index() as u32, name: "$nzcv".into(), value, note: None })
    };
    let rows =
        |id: InstId| function[id].results().filter_map(move |reg| row((id, reg))).chain(flags(id));
    function.insts().flat_map(rows).collect()
}

fn describe<'t>(world: &World<'t>, value: &[Lane<'t>], reading: Reading) -> String {
    if value.iter().any(|lane| lane.bits.has(Taint::OPAQUE)) {
        return "unknown".into();
    }
    let placed = |lane: &Lane<'t>| Lane::new(world.placed(lane.bits), world.placed(lane.poison));
    show(value.iter().map(placed).map(Literal::of), reading)
}

fn outcome<'t>(path: &Path<'t>) -> String {
    let machine = &path.machine;
    let mut undefined = machine.hazards.iter().filter(|it| it.kind == HazardKind::Undefined);
    if let Some(hazard) = undefined.find(|it| it.when.is_always()) {
        return format!("undefined behaviour{}: {}", hazard.place(machine.function), hazard.why);
    }
    let last = machine.events.last().filter(|event| event.kind.ends_run());
    let returned: Vec<&NamedRegister> = match (&path.cut, last.map(|it| (&it.kind, it))) {
        (Some(Cut::Refused(refusal)), _) => return format!("stopped: {refusal}"),
        (Some(_), _) => return "stopped at the budget for one run".into(),
        (_, Some((EventKind::Return, event))) => event.registers.iter().collect(),
        (_, Some((EventKind::TailReturn, _))) => machine.library_results().collect(),
        (_, Some((EventKind::Trap, _))) => return "traps".into(),
        (_, Some((EventKind::Forever, _))) => return "loops for ever".into(),
        _ => return "reaches the end".into(),
    };
    let text = |it: &NamedRegister<'t>| describe(&machine.world, &it.value, it.reading);
    let results: Vec<_> =
        returned.iter().map(|it| format!(" {} = {}", it.register, text(it))).collect();
    format!("returns{}", results.join(","))
}

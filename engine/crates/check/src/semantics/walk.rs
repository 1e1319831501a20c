//! Running a whole function, along every path that its inputs allow.

use std::collections::VecDeque;

use gisel_mir::mir::{BlockId, Function, Inst, InstId, Opcode, Reg, Traits};
use rustc_hash::{FxHashMap, FxHashSet};

use super::event::EventKind;
use super::machine::{Hazard, HazardKind, Machine, Refusal, check_type};
use super::notation::reading_of;
use super::ops::type_of;
use super::term::Term;
use super::value::Value;

/// One way through a function.
#[derive(Clone)]
pub struct Path<'t> {
    pub machine: Machine<'t>,
    /// The condition on which it is taken.
    pub taken: Term<'t>,
    /// The last value of each register that it defined.
    pub values: FxHashMap<Reg, Value<'t>>,
    /// Why it has no last event.
    pub cut: Option<Cut>,
    steps: u64,
    /// The parts of `taken`.
    decisions: FxHashSet<Term<'t>>,
    /// The edges taken since anything changed. To take one again is to loop for ever.
    idle_edges: Vec<(Option<BlockId>, BlockId)>,
}

#[derive(Clone, PartialEq, Eq)]
pub enum Cut {
    OutOfFuel,
    Refused(Refusal),
    /// It met undefined behaviour.
    Undefined,
}

#[derive(Clone, Copy)]
pub struct Itinerary {
    pub start: BlockId,
    /// How many instructions are run in all.
    pub fuel: u32,
    /// How many paths are told apart.
    pub paths: usize,
    /// How many events one path may make.
    pub events: usize,
    /// Whether the code was cut from a function, so that running off its last block is no fault.
    pub is_fragment: bool,
}

pub fn walk(machine: Machine<'_>, itinerary: Itinerary) -> Vec<Path<'_>> {
    let (values, decisions, idle_edges) = Default::default();
    let taken = machine.terms.truth(true);
    let first = Path { machine, taken, values, cut: None, steps: 0, decisions, idle_edges };
    let mut waiting = VecDeque::from([(first, None, itinerary.start)]);
    let (mut done, mut fuel) = (Vec::new(), itinerary.fuel);
    while let Some((mut path, from, block)) = waiting.pop_front() {
        let exits =
            path.run_block(from, block, &mut fuel).and_then(|()| path.exits(block, itinerary));
        let has_room = |exits: &Vec<_>| {
            exits.len() < 2 || done.len() + waiting.len() + exits.len() <= itinerary.paths
        };
        let mut exits = exits
            .and_then(|it| Some(it).filter(has_room).ok_or(Cut::OutOfFuel))
            .unwrap_or_else(|cut| {
                path.cut = Some(cut);
                Vec::new()
            });
        if path.machine.events.len() > itinerary.events && !exits.is_empty() {
            (path.cut, exits) = (Some(Cut::OutOfFuel), Vec::new());
        }
        let Some((last_condition, last)) = exits.pop() else {
            done.push(path);
            continue;
        };
        for (condition, next) in exits {
            waiting.push_back((path.clone().deciding(condition), Some(block), next));
        }
        waiting.push_back((path.deciding(last_condition), Some(block), last));
    }
    done
}

impl<'t> Path<'t> {
    /// False only if no input takes both.
    pub fn may_go_with(&self, other: &Self) -> bool {
        self.decisions.iter().all(|&decision| !other.decisions.contains(&!decision))
    }

    fn deciding(mut self, condition: Term<'t>) -> Self {
        if !condition.is_always() && self.decisions.insert(condition) {
            self.taken = self.taken & condition;
        }
        self
    }

    fn run_block(
        &mut self,
        from: Option<BlockId>,
        block: BlockId,
        fuel: &mut u32,
    ) -> Result<(), Cut> {
        let function = self.machine.function;
        if self.idle_edges.contains(&(from, block)) {
            self.machine.record(EventKind::Forever, Vec::new(), Vec::new());
            return Ok(());
        }
        self.idle_edges.push((from, block));
        self.machine.destination = self.machine.destination.like(-1);
        // Phis all read their operands before any of them writes.
        let mut entering = Vec::new();
        *fuel = fuel.checked_sub(1).ok_or(Cut::OutOfFuel)?;
        for id in function.insts_in(block).filter(|&id| !function[id].has(Traits::DEBUG)) {
            *fuel = fuel
                .checked_sub(1)
                .filter(|_| !self.machine.terms.is_full())
                .ok_or(Cut::OutOfFuel)?;
            let is_phi = function[id].has(Traits::PHI);
            if !is_phi {
                self.define(std::mem::take(&mut entering));
            }
            let seen = self.machine.hazards.len();
            let results = self.run(id, from);
            if self.machine.terms.is_full() {
                return Err(Cut::OutOfFuel);
            }
            let is_undefined =
                |it: &Hazard| it.kind == HazardKind::Undefined && it.when.is_always();
            if self.machine.hazards[seen..].iter().any(is_undefined) {
                return Err(Cut::Undefined);
            }
            let results = results.map_err(Cut::Refused)?;
            if is_phi {
                entering.extend(results)
            } else {
                self.define(results)
            }
            if acts(function, id) {
                self.idle_edges.clear();
            }
            if self.machine.has_ended() {
                break;
            }
        }
        self.define(entering);
        Ok(())
    }

    fn define(&mut self, results: Vec<(Reg, Value<'t>)>) {
        for (reg, value) in results {
            if self.values.get(&reg) != Some(&value) {
                self.values.insert(reg, value);
                self.idle_edges.clear();
            }
        }
    }

    fn run(&mut self, id: InstId, from: Option<BlockId>) -> Result<Vec<(Reg, Value<'t>)>, Refusal> {
        let (function, world) = (self.machine.function, self.machine.world.clone());
        let inst = &function[id];
        let input = |reg: Reg| {
            check_type(type_of(function, reg))?;
            let name = function.reg(reg).name.to_string();
            if world.has_choices() && function.def(reg).is_some() {
                return Err(format!("{name} is read before it has a value"));
            }
            Ok(world.input(&name, type_of(function, reg), reading_of(function, reg)))
        };
        let value_of = |reg: Reg| self.values.get(&reg).cloned().map_or_else(|| input(reg), Ok);
        self.steps += 1;
        world.steps.update(|steps| steps + 1);
        let mut results = if inst.has(Traits::PHI) {
            let incoming = inst.incoming().find(|&(_, block)| Some(block) == from);
            let value = incoming.map_or_else(|| input(inst.result()), |(reg, _)| value_of(reg))?;
            vec![(inst.result(), self.machine.enter_phi(id, self.steps, value))]
        } else {
            self.machine.execute(id, self.steps, value_of)?
        };
        if !world.has_choices() {
            for (reg, value) in &mut results {
                if world.given(&function.reg(*reg).name.to_string()).is_some() {
                    *value = input(*reg)?;
                }
            }
        }
        Ok(results)
    }

    /// The blocks that may come after `block`, each with the condition on which it does.
    fn exits(
        &mut self,
        block: BlockId,
        itinerary: Itinerary,
    ) -> Result<Vec<(Term<'t>, BlockId)>, Cut> {
        let function = self.machine.function;
        if self.machine.has_ended() {
            return Ok(Vec::new());
        }
        let mut targets = branch_targets(function, block).map_err(Cut::Refused)?;
        let is_last = function.blocks().last() == Some(&block);
        match fallthrough(function, block) {
            Some(next) => targets.push(next),
            None if is_last && itinerary.is_fragment && targets.is_empty() => {
                self.machine.end();
                return Ok(Vec::new());
            }
            None => self.machine.reach_dead_end(),
        }
        targets.sort_unstable();
        targets.dedup();
        let destination = self.machine.next_block(block);
        let exit =
            |target: BlockId| (destination.equals(destination.like(target.0.into())), target);
        let is_open =
            |&(when, _): &(Term<'t>, _)| !when.is_never() && !self.decisions.contains(&!when);
        let exits: Vec<_> = targets.into_iter().map(exit).filter(is_open).collect();
        if exits.is_empty() { Err(Cut::Undefined) } else { Ok(exits) }
    }
}

/// Whether an instruction may change more than its virtual results.
fn acts(function: &Function, id: InstId) -> bool {
    let inst = &function[id];
    let effects = Traits::STORES | Traits::EFFECT | Traits::CALL | Traits::STRICT;
    let mut defined = inst.operands.iter().filter(|it| it.is_def()).filter_map(|it| it.as_reg());
    inst.has(effects) || inst.has_ordered_memory() || defined.any(|reg| !function.is_virtual(reg))
}

/// Whether it may go to a block that it names.
pub fn is_branch(inst: &Inst) -> bool {
    let is_selected =
        ["CBZ", "CBNZ", "TBZ", "TBNZ"].iter().any(|it| inst.mnemonic().starts_with(it));
    is_selected || matches!(inst.mnemonic(), "G_BR" | "G_BRCOND" | "B" | "Bcc")
}

fn branch_targets(function: &Function, block: BlockId) -> Result<Vec<BlockId>, Refusal> {
    let tail = function.insts_backwards_in(block).map(|id| &function[id]);
    let mut targets = Vec::new();
    for inst in tail.take_while(|inst| inst.has(Traits::TERMINATOR | Traits::DEBUG)) {
        match inst.opcode {
            _ if is_branch(inst) => targets.extend(inst.blocks()),
            _ if inst.has(Traits::DEBUG) || inst.opcode == Opcode::InvokeRegionStart => {}
            _ => {
                return Err(format!("gisel does not implement the meaning of {}", inst.mnemonic()));
            }
        }
    }
    let is_reached = |next| targets.contains(&next) || fallthrough(function, block) == Some(next);
    let has_call = || function.insts_in(block).any(|id| function[id].has(Traits::CALL));
    match function.successors(block).all(is_reached) || !has_call() {
        true => Ok(targets),
        false => Err("gisel does not implement the meaning of exceptions".into()),
    }
}

/// The next block in the layout, if it is among the successors.
fn fallthrough(function: &Function, block: BlockId) -> Option<BlockId> {
    let order = function.blocks();
    // Blocks are nearly always in the order of their numbers.
    let position =
        order.binary_search(&block).ok().or_else(|| order.iter().position(|&it| it == block))?;
    let next = *order.get(position + 1)?;
    function.successors(block).find(|&successor| successor == next)
}

impl<'t> Machine<'t> {
    /// Whether none of the block's branches so far was taken.
    pub(super) fn falls_through(&self) -> Term<'t> {
        self.destination.equals(self.destination.like(-1))
    }

    /// The number of the block that comes after `block`, once its branches have been run.
    pub fn next_block(&self, block: BlockId) -> Term<'t> {
        let next =
            self.destination.like(fallthrough(self.function, block).map_or(-1, |it| it.0.into()));
        self.falls_through().pick(next, self.destination)
    }

    fn reach_dead_end(&mut self) {
        self.site = None;
        self.undefined_if(self.falls_through(), "it reaches the end of a block with no successor");
    }

    /// Shows all that the code has written, to whatever would come after it.
    pub fn end(&mut self) {
        let registers = self.registers.written().cloned().collect();
        self.record(EventKind::End, Vec::new(), registers);
    }

    /// What a phi gives when it has picked `value`.
    pub fn enter_phi(&mut self, id: InstId, visit: u64, value: Value<'t>) -> Value<'t> {
        self.begin(id, visit);
        let inst = &self.function[id];
        let (types, args) = Default::default();
        let phi = super::ops::Operation {
            opcode: Opcode::Phi,
            flags: inst.flags,
            inst,
            types,
            args,
            bfloats: super::ops::Bfloats::of(self.function, inst),
        };
        value.into_iter().map(|lane| self.pass_on(&phi, lane)).collect()
    }
}

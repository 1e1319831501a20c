//! Running a whole function, along every path that its inputs allow.

use gisel_mir::mir::{BlockId, Function, InstId, Opcode, Reg, Traits};
use rustc_hash::FxHashMap;

use super::machine::{Hazard, HazardKind, Machine, Refusal, check_type, register_family};
use super::notation::holds_float;
use super::ops::RETURN;
use super::term::Term;
use super::value::Value;
use super::world::Mode;

/// One way through a function.
#[derive(Clone)]
pub struct Path<'t> {
    pub machine: Machine<'t>,
    /// The condition on which it is taken.
    pub taken: Term<'t>,
    /// The last value of each register that it defined.
    pub values: FxHashMap<Reg, Value<'t>>,
    /// Why it was not followed to its end.
    pub cut: Option<Cut>,
    steps: u64,
}

#[derive(Clone)]
pub enum Cut {
    OutOfFuel,
    Refused(Refusal),
}

/// How many instructions are run in all, and how many paths are told apart.
const FUEL: u32 = 50_000;
const PATHS: usize = 24;

pub fn walk(machine: Machine<'_>, start: BlockId) -> Vec<Path<'_>> {
    let (function, taken) = (machine.function, machine.terms.truth(true));
    let first = Path { machine, taken, values: FxHashMap::default(), cut: None, steps: 0 };
    let mut waiting = std::collections::VecDeque::from([(first, None, start)]);
    let (mut done, mut fuel) = (Vec::new(), FUEL);
    while let Some((mut path, from, block)) = waiting.pop_front() {
        path.cut = path.run_block(from, block, &mut fuel).err();
        let mut exits = if path.cut.is_none() { path.exits(function, block) } else { Vec::new() };
        if exits.len() > 1 && done.len() + waiting.len() + exits.len() > PATHS {
            (path.cut, exits) = (Some(Cut::OutOfFuel), Vec::new());
        }
        let Some((taken, next)) = exits.pop() else {
            done.push(path);
            continue;
        };
        for (taken, next) in exits {
            waiting.push_back((Path { taken, ..path.clone() }, Some(block), next));
        }
        waiting.push_back((Path { taken, ..path }, Some(block), next));
    }
    done
}

/// The copies that read what the caller left in physical registers.
pub fn live_in_copies(function: &Function) -> Vec<(&Function, InstId)> {
    let (mut written, mut copies) = (rustc_hash::FxHashSet::default(), Vec::new());
    for id in function.insts().take_while(|&id| !function[id].has(Traits::CALL)) {
        let [to, from] = function[id].regs();
        if function[id].opcode != Opcode::Copy {
            continue;
        }
        if !function.is_virtual(to) {
            written.insert(register_family(function, to));
        } else if !function.is_virtual(from) && !written.contains(&register_family(function, from))
        {
            copies.push((function, id));
        }
    }
    copies
}

impl<'t> Path<'t> {
    fn run_block(
        &mut self,
        from: Option<BlockId>,
        block: BlockId,
        fuel: &mut u32,
    ) -> Result<(), Cut> {
        let function = self.machine.function;
        self.machine.destination = self.machine.destination.like(-1);
        // Phis all read their operands before any of them writes.
        let mut entering = Vec::new();
        *fuel = fuel.checked_sub(1).ok_or(Cut::OutOfFuel)?;
        for id in function.insts_in(block) {
            *fuel = fuel.checked_sub(1).ok_or(Cut::OutOfFuel)?;
            let is_phi = function[id].has(Traits::PHI);
            if !is_phi {
                self.values.extend(entering.drain(..));
            }
            let seen = self.machine.hazards.len();
            let results = self.run(id, from).map_err(Cut::Refused)?;
            let is_undefined =
                |it: &Hazard| it.kind == HazardKind::Undefined && it.when.is_always();
            if self.machine.world.mode == Mode::Concrete
                && self.machine.hazards[seen..].iter().any(is_undefined)
            {
                self.machine.record(RETURN.into(), Vec::new());
            } else if is_phi {
                entering.extend(results);
            } else {
                self.values.extend(results);
            }
            if self.has_ended() {
                break;
            }
        }
        self.values.extend(entering);
        Ok(())
    }

    fn run(&mut self, id: InstId, from: Option<BlockId>) -> Result<Vec<(Reg, Value<'t>)>, Refusal> {
        let (function, world) = (self.machine.function, self.machine.world.clone());
        let inst = &function[id];
        if inst.has(Traits::DEBUG) {
            return Ok(Vec::new());
        }
        let input = |reg: Reg| {
            check_type(function.ty(reg))?;
            let name = function.reg(reg).name.to_string();
            Ok(world.input(&name, function.ty(reg), holds_float(function, reg)))
        };
        let value_of = |reg: Reg| self.values.get(&reg).cloned().map_or_else(|| input(reg), Ok);
        self.steps += 1;
        let mut results = if inst.has(Traits::PHI) {
            let incoming = inst.incoming().find(|&(_, block)| Some(block) == from);
            let value = incoming.map_or_else(|| input(inst.result()), |(reg, _)| value_of(reg))?;
            vec![(inst.result(), self.machine.enter_phi(id, self.steps, value))]
        } else {
            self.machine.execute(id, self.steps, value_of)?
        };
        if world.mode == Mode::Concrete {
            for (reg, value) in &mut results {
                if world.given(&function.reg(*reg).name.to_string()).is_some() {
                    *value = input(*reg)?;
                }
            }
        }
        Ok(results)
    }

    fn has_ended(&self) -> bool {
        let ends = |what: &str| what == RETURN || what.starts_with("TCRETURN") || what == "G_TRAP";
        self.machine.events.last().is_some_and(|event| ends(&event.what))
    }

    /// The blocks that may come after `block`, each with the condition of the longer path.
    fn exits(&mut self, function: &Function, block: BlockId) -> Vec<(Term<'t>, BlockId)> {
        if self.has_ended() {
            return Vec::new();
        }
        let terminators = function.insts_backwards_in(block).map(|id| &function[id]);
        let mut targets = Vec::new();
        for inst in terminators.take_while(|inst| inst.has(Traits::TERMINATOR | Traits::DEBUG)) {
            match inst.opcode {
                Opcode::Br | Opcode::Brcond => targets.extend(inst.blocks()),
                _ if inst.has(Traits::DEBUG) || inst.opcode == Opcode::InvokeRegionStart => {}
                _ => {
                    let refusal =
                        format!("gisel does not implement the meaning of {}", inst.mnemonic());
                    self.cut = Some(Cut::Refused(refusal));
                    return Vec::new();
                }
            }
        }
        targets.extend(next_in_layout(function, block));
        targets.sort_unstable();
        targets.dedup();
        let destination = self.machine.next_block(block);
        let exit = |target: BlockId| {
            (self.taken & destination.equals(destination.like(target.0.into())), target)
        };
        targets.into_iter().map(exit).filter(|(taken, _)| !taken.is_never()).collect()
    }
}

fn next_in_layout(function: &Function, block: BlockId) -> Option<BlockId> {
    let order = function.blocks();
    // Blocks are nearly always in the order of their numbers.
    let position =
        order.binary_search(&block).ok().or_else(|| order.iter().position(|&it| it == block))?;
    order.get(position + 1).copied()
}

impl<'t> Machine<'t> {
    /// The number of the block that comes after `block`, once its branches have been run.
    pub fn next_block(&self, block: BlockId) -> Term<'t> {
        let fallthrough = next_in_layout(self.function, block).map_or(-1, |next| next.0.into());
        (!self.destination).is_zero().pick(self.destination.like(fallthrough), self.destination)
    }

    /// What a phi gives when it has picked `value`.
    pub fn enter_phi(&mut self, id: InstId, visit: u64, value: Value<'t>) -> Value<'t> {
        self.begin(id, visit);
        let inst = &self.function[id];
        let (types, args) = Default::default();
        let phi =
            super::ops::Operation { opcode: Opcode::Phi, flags: inst.flags, inst, types, args };
        value.into_iter().map(|lane| self.pass_on(&phi, lane)).collect()
    }
}

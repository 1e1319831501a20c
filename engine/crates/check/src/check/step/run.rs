//! Running a region on one side, and the claim that the two runs make.

use std::rc::Rc;

use gisel_mir::mir::{Function, InstId, Opcode, Reg, Traits, Ty};
use rustc_hash::{FxHashMap, FxHashSet};

use super::change::{Change, Output, is_ordered};
use super::region::{Region, Scope, reads_live_in};
use crate::check::claim::{Claim, Moment, Problem, Role, Shown, Subject};
use crate::check::compare::{Comparison, Look};
use crate::semantics::Reading;
use crate::semantics::memory::Slots;
use crate::semantics::notation::reading_of;
use crate::semantics::{
    HazardKind, Lane, Machine, NamedValue, Physical, Refusal, START, Side, Value, World,
    check_type, clears_the_rest, recut, type_of,
};

impl Problem for Region<'_> {
    fn function(&self, side: Side) -> &Function {
        self.change.side(side)
    }

    fn claim<'t>(&'t self, world: &Rc<World<'t>>) -> Result<Claim<'t>, Refusal> {
        let (change, always) = (self.change, world.terms.truth(true));
        if change.is_selection() {
            world.rule_out_poison();
        }
        let mut live_ins: Vec<_> = self
            .live_ins
            .iter()
            .filter_map(|&id| Some((change.sides_with(id).next()?, id)))
            .collect();
        live_ins.sort_by_key(|&(_, id)| id);
        world.declare_live_ins(live_ins);
        let (mut old, mut new) =
            (Run::new(self, world, Side::Old), Run::new(self, world, Side::New));
        let [before, after] = [old.run_all()?, new.run_all()?];
        let mut claim = Claim::new(world.terms);
        claim.excused = !world.decided(self.decisions);
        claim.note(&old.machine, always);
        claim.note(&new.machine, always);
        claim.doubts.extend(self.doubt.map(|why| (always, why.into())));
        let end = Moment { guard: always, time: old.machine.time };
        if self.windows.iter().any(|window| window.has_branches) {
            let subject = Subject::Value {
                name: "the number of the next block".into(),
                reading: Reading::Integer,
            };
            claim.require(subject, end, before, &after);
        }
        for (number, output) in (OUTPUT_LOOKS..).zip(self.outputs()) {
            if change.new.def(output.new).is_none() && change.old.def(output.old).is_some() {
                return Err(format!(
                    "the step leaves {} without a definition",
                    new.machine.name(output.new)
                ));
            }
            let moment = match change.unread_if(output.old) {
                Some(condition) => end
                    .and(!old.value(0, condition).map(|it| old.machine.settle(it))?[0].bits.bit(0)),
                None => end,
            };
            let (name, reading) =
                (old.machine.name(output.old), reading_of(change.old, output.old));
            let look = Look {
                insts: [old.reader_of(output.old, output), new.reader_of(output.new, output)],
                number,
            };
            let values = [old.output(output.old, output)?, new.output(output.new, output)?];
            if change.is_selection()
                && clears_the_rest(change.old, output.old)
                && !clears_the_rest(change.new, output.new)
            {
                claim.cannot_judge(
                    moment,
                    format!("gisel cannot tell that the bits above {name} are still zero"),
                );
            }
            let mut comparison = Comparison {
                claim: &mut claim,
                old: &mut old.machine,
                new: &mut new.machine,
                guard: always,
            };
            comparison.observe(Subject::Value { name, reading }, moment, look, values);
        }
        Comparison {
            claim: &mut claim,
            old: &mut old.machine,
            new: &mut new.machine,
            guard: always,
        }
        .compare();
        claim.shown.extend(old.shown.into_iter().chain(new.shown));
        let start = self.home().filter(|block| change.old.blocks().first() != Some(block));
        claim.directions.extend(
            start.map(|it| NamedValue { name: START.into(), value: format!("bb.{}", it.0) }),
        );
        Ok(claim)
    }
}

impl Region<'_> {
    /// What the step replaced, and what is read from memory or registers in the midst of it.
    fn outputs(&self) -> Vec<Output> {
        let change = self.change;
        // The selector leaves behind a load that it has folded, to be erased as dead.
        let is_read = |it: &Output| {
            change.new.is_virtual(it.new)
                && !(change.is_selection() && change.new.use_count(it.new) == 0)
        };
        let midst = self.windows.iter().flat_map(|window| &window.insts[Side::New as usize]);
        let readers = midst.filter(|&&id| {
            !change.is_touched(id)
                && change.is_landmark(id)
                && is_ordered(change.new, &change.new[id])
        });
        let results = readers.flat_map(|&reader| {
            change.new[reader].results().map(move |reg| Output { old: reg, new: reg, reader })
        });
        change.outputs.iter().copied().chain(results.filter(is_read)).collect()
    }

    /// The block in which the step happened.
    fn home(&self) -> Option<gisel_mir::mir::BlockId> {
        let id = self.change.step.root.or(self.change.touched.first().copied())?;
        self.change.sides_with(id).next()?.block_of(id)
    }
}

/// Looks at the outputs are numbered from here, apart from those at events.
const OUTPUT_LOOKS: u64 = 1 << 32;

struct Run<'t> {
    region: &'t Region<'t>,
    machine: Machine<'t>,
    values: FxHashMap<(Scope, Reg), Value<'t>>,
    started: FxHashSet<(Scope, InstId)>,
    done: FxHashSet<(Scope, InstId)>,
    shown: Vec<Shown<'t>>,
}

impl<'t> Run<'t> {
    fn new(region: &'t Region<'t>, world: &Rc<World<'t>>, side: Side) -> Self {
        let mut machine = Machine::new(world.clone(), region.change.side(side), side);
        let Change { old, new, touched, .. } = region.change;
        // A step may align an object further, which moves it on both sides alike.
        machine.slots =
            Slots::Own { frame: &new.frame, first_fresh: old.frame.objects.len() as u32 };
        machine.has_plain_floats = region.has_plain_floats;
        machine.is_strict = touched
            .iter()
            .any(|&id| region.change.sides_with(id).any(|it| it[id].has(Traits::STRICT)));
        let first =
            region.windows.first().and_then(|window| window.insts[Side::Old as usize].first());
        if !first.is_some_and(|&first| reads_live_in(old, first)) {
            machine.registers.start_midway();
        }
        let (values, started, done, shown) = Default::default();
        Self { region, machine, values, started, done, shown }
    }

    /// Runs the window in its order and then the rest, and returns the number of the next block.
    fn run_all(&mut self) -> Result<Value<'t>, Refusal> {
        let (region, function) = (self.region, self.machine.function);
        let mut next_block = Vec::new();
        for window in &region.windows {
            window.insts[self.machine.side as usize]
                .iter()
                .try_for_each(|&id| self.demand(0, id))?;
            next_block.push(Lane::defined(self.machine.next_block(window.block)));
        }
        let mut present =
            region.insts.iter().filter(|&&(scope, id)| scope == 0 && function.contains(id));
        present.try_for_each(|&(_, id)| self.demand(0, id))?;
        let flags = Physical::flags();
        match region.leaves_live_flags().then(|| self.machine.held(&flags)).flatten() {
            Some(held) => self.machine.registers.write(flags, held.value, held.reading),
            None => self.machine.registers.forget(&flags),
        }
        if !self.machine.has_ended() {
            self.machine.end();
        }
        Ok(next_block)
    }

    /// What is read of `reg`. If the two sides' types differ in size, that is its whole register.
    fn output(&mut self, reg: Reg, output: Output) -> Result<Value<'t>, Refusal> {
        let (Change { old, new, .. }, value) = (self.region.change, self.value(0, reg)?);
        let is_resized = type_of(old, output.old).bits() != type_of(new, output.new).bits();
        let Some(class) = new.reg(output.new).class().filter(|_| is_resized) else {
            return Ok(value);
        };
        self.reader_of(reg, output).inspect(|&reader| self.machine.begin(reader, 0));
        self.in_shape(reg, value, Ty::scalar(class.bits()))
    }

    /// What the register that holds `reg` gives when it is read as `ty`.
    fn in_shape(&mut self, reg: Reg, value: Value<'t>, ty: Ty) -> Result<Value<'t>, Refusal> {
        let whole = self.machine.widened(reg, value, ty.bits());
        let refusal = || format!("{} cannot be read as {ty}", self.machine.name(reg));
        whole.and_then(|it| recut(&it, 0, ty.lanes(), ty.element_bits())).ok_or_else(refusal)
    }

    fn reader_of(&self, reg: Reg, output: Output) -> Option<InstId> {
        let function = self.machine.function;
        Some(output.reader).filter(|&it| function.contains(it)).or(function.def(reg))
    }

    /// Runs an instruction, after those that it needs.
    fn demand(&mut self, scope: Scope, id: InstId) -> Result<(), Refusal> {
        let (function, mut stack) = (self.machine.function, vec![(scope, id)]);
        while let Some(&(scope, id)) = stack.last() {
            if self.done.contains(&(scope, id)) {
                stack.pop();
            } else if self.started.insert((scope, id)) {
                let inner = self.operand_scope(scope, id);
                let computed = function[id]
                    .sources()
                    .filter(|&reg| self.region.computed.contains(&(inner, reg)));
                for def in computed.rev().filter_map(|reg| function.def(reg)) {
                    if self.started.contains(&(inner, def)) && !self.done.contains(&(inner, def)) {
                        return Err("a register is defined by itself".into());
                    }
                    stack.push((inner, def));
                }
            } else {
                self.execute(scope, id)?;
                self.done.insert((scope, id));
            }
        }
        Ok(())
    }

    fn operand_scope(&self, scope: Scope, id: InstId) -> Scope {
        let function = self.machine.function;
        let block = function.block_of(id).filter(|_| function[id].has(Traits::PHI));
        block
            .and_then(|block| self.region.scopes.get(&(scope, block)))
            .map_or(scope, |&inner| inner)
    }

    fn execute(&mut self, scope: Scope, id: InstId) -> Result<(), Refusal> {
        let (function, change) = (self.machine.function, self.region.change);
        let (inst, inner) = (&function[id], self.operand_scope(scope, id));
        let mut operands = FxHashMap::default();
        for reg in inst.sources().filter(|&reg| function.is_virtual(reg)) {
            operands.insert(reg, self.value(inner, reg)?);
        }
        let is_context = !change.is_touched(id) && change.is_landmark(id);
        let (doubts, hazards) = (self.machine.doubts.len(), self.machine.hazards.len());
        self.machine.shares_freezes = is_context;
        let results = match inst.has(Traits::PHI) {
            true => vec![(inst.result(), self.phi(scope, id, &operands)?)],
            false => self.machine.execute(id, scope.into(), |reg| Ok(operands[&reg].clone()))?,
        };
        if is_context && !change.near.contains(&id) {
            self.machine.doubts.truncate(doubts);
        }
        // What leads to a phi may not have been run at all.
        if scope > 0 {
            self.machine.hazards.truncate(hazards);
        }
        // What the step left alone is no less defined than it was, if what it reads is right.
        if is_context && self.machine.side == Side::New {
            let own = self.machine.hazards.split_off(hazards);
            self.machine
                .hazards
                .extend(own.into_iter().filter(|it| it.kind != HazardKind::Undefined));
        }
        let is_remote = inst.has(Traits::PHI) || function.block_of(id) != self.region.home();
        let role = if is_context && is_remote { Role::Pinned } else { Role::Computed };
        results.into_iter().for_each(|(reg, value)| self.define(scope, reg, value, role));
        Ok(())
    }

    fn phi(
        &mut self,
        scope: Scope,
        id: InstId,
        operands: &FxHashMap<Reg, Value<'t>>,
    ) -> Result<Value<'t>, Refusal> {
        let function = self.machine.function;
        let mut incoming: Vec<_> = function[id].incoming().collect();
        incoming.sort_by_key(|&(_, block)| block);
        let name = scoped(
            format!("the way into bb.{}", function.block_of(id).unwrap_or_default().0),
            scope,
        );
        let way = self.machine.world.plain_input(&name, incoming.len().max(1).ilog2() + 1);
        self.machine.begin(id, scope.into());
        let ty = type_of(function, function[id].result());
        let values = incoming
            .iter()
            .filter_map(|(reg, _)| Some(self.in_shape(*reg, operands.get(reg)?.clone(), ty)));
        let values = values.collect::<Result<Vec<_>, _>>()?.into_iter().zip(0..);
        let picked = values.reduce(|(others, _), (value, number)| {
            let pick = |(&lane, other)| Lane::pick(way.equals(way.like(number)), lane, other);
            (value.iter().zip(others).map(pick).collect(), number)
        });
        Ok(self.machine.enter_phi(id, scope.into(), picked.ok_or("a phi has no operands")?.0))
    }

    fn value(&mut self, scope: Scope, reg: Reg) -> Result<Value<'t>, Refusal> {
        if let Some(value) = self.values.get(&(scope, reg)) {
            return Ok(value.clone());
        }
        let value = self.input(scope, reg)?;
        self.define(scope, reg, value.clone(), Role::Input);
        Ok(value)
    }

    /// A register that is not computed: anything that its definition could give.
    fn input(&mut self, scope: Scope, reg: Reg) -> Result<Value<'t>, Refusal> {
        let (function, world) = (self.machine.function, self.machine.world.clone());
        let (ty, id) = (type_of(function, reg), function.def(reg));
        check_type(ty)?;
        let live_in = id.filter(|id| scope == 0 && self.region.live_ins.contains(id));
        let live_in =
            live_in.and_then(|id| world.live_in(&Physical::of(function, function[id].reg(1))?));
        if let Some(value) =
            live_in.and_then(|value| recut(&value, 0, ty.lanes(), ty.element_bits()))
        {
            return Ok(value);
        }
        // A step may give a register another type, and it is still the same input.
        let old = self.region.change.old;
        let first = Some(reg).filter(|it| it.index() < old.regs().len()).map(|it| type_of(old, it));
        let first = first.filter(|it| it.bits() == ty.bits()).unwrap_or(ty);
        let value =
            world.input(&scoped(self.machine.name(reg), scope), first, reading_of(function, reg));
        let value = self.in_shape(reg, value, ty)?;
        // What is known of a load must be known on both sides alike.
        let load =
            id.filter(|&id| function[id].opcode.is_load() && !self.region.change.is_touched(id));
        let Some((id, memory)) = load.and_then(|id| Some((id, function[id].memory.first()?)))
        else {
            return Ok(value);
        };
        self.machine.begin(id, scope.into());
        let (opcode, stored) = (function[id].opcode, (memory.ty.bits() / ty.lanes()).max(1));
        let constrain = |lane: Lane<'t>| {
            let outside = Machine::outside_range(memory, lane.bits.zext(stored));
            self.machine.hazard(HazardKind::Impossible, outside, "the value is outside its !range");
            let extend = |bits: crate::semantics::term::Term<'t>| {
                bits.zext(stored).extend(ty.element_bits(), opcode == Opcode::Sextload)
            };
            if opcode == Opcode::Load { lane } else { lane.map(extend) }
        };
        Ok(value.into_iter().map(constrain).collect())
    }

    fn define(&mut self, scope: Scope, reg: Reg, value: Value<'t>, role: Role) {
        if scope == 0 {
            let (change, side) = (self.region.change, self.machine.side);
            let is_result = change.defines(side, reg);
            let is_operand = !is_result && change.operands.contains(&reg);
            self.shown.push(Shown { side, reg, value: value.clone(), role, is_operand, is_result });
        }
        self.values.insert((scope, reg), value);
    }
}

fn scoped(name: String, scope: Scope) -> String {
    if scope == 0 { name } else { format!("{name} at earlier point {scope}") }
}

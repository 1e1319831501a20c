//! Dropping, moving and repeating instructions. A call goes with all that sets it up.

use rustc_hash::FxHashMap;

use super::{Mutator, is_pure};
use crate::generate::abi::{ends_call, is_pinned, starts_call};
use crate::mir::{Flags, Function, InstId, Opcode, Operand, Position, Reg};

type Statement = Vec<InstId>;

/// Those that may be moved, in order.
fn statements(function: &Function) -> Vec<Statement> {
    let mut found = Vec::new();
    let mut insts = function.insts().peekable();
    while let Some(id) = insts.next() {
        let mut statement = vec![id];
        if starts_call(&function[id]) {
            statement.extend(std::iter::from_fn(|| insts.next_if(|&id| !ends_call(&function[id]))));
            statement.extend(insts.next());
            let takes_result = |&id: &InstId| {
                function[id].opcode == Opcode::Copy && !function.is_virtual(function[id].reg(1))
            };
            statement.extend(insts.next_if(takes_result));
        } else if is_pinned(function, &function[id]) {
            continue;
        }
        found.push(statement);
    }
    found
}

impl Mutator<'_, '_, '_> {
    fn is_pure(&self, statement: &[InstId]) -> bool {
        statement.iter().all(|&id| is_pure(&self.draft.function[id]))
    }

    /// Its index among `all`.
    fn statement(&mut self, all: &[Statement]) -> Option<usize> {
        let with_effect: Vec<usize> =
            (0..all.len()).filter(|&it| !self.is_pure(&all[it])).collect();
        let with_effect = self.choose.any(with_effect).filter(|_| self.choose.percent(75));
        with_effect.or_else(|| self.choose.any(0..all.len()))
    }

    /// A place beside a statement, and most often beside one with an effect.
    fn place(&mut self, all: &[Statement]) -> Option<Position> {
        let beside = &all[self.statement(all)?];
        let function = &self.draft.function;
        Some(self.choose.pick(&[function.before(beside[0]), function.after(*beside.last()?)]))
    }

    fn results(&self, statement: &[InstId]) -> Vec<Reg> {
        let function = &self.draft.function;
        let results = statement.iter().flat_map(|&id| function[id].results());
        results.filter(|&reg| function.is_virtual(reg)).collect()
    }

    /// Moves a statement, and before it whatever pure instructions it needs that stand too late.
    fn carry(&mut self, statement: &[InstId], to: Position) -> Option<()> {
        if to.next.is_some_and(|next| statement.contains(&next)) {
            return None;
        }
        let function = &self.draft.function;
        let order: Vec<InstId> = function.insts().collect();
        let passed = order.iter().skip_while(|&&id| Some(id) != to.next);
        let passed: Vec<InstId> = passed.copied().take_while(|&id| id != statement[0]).collect();
        let mut moved = statement.to_vec();
        for &id in passed.iter().rev() {
            let inst = &function[id];
            let mut users = inst.results().flat_map(|reg| function.users(reg));
            let is_needed = users.any(|user| moved.contains(&user));
            if is_needed && is_pure(inst) && !is_pinned(function, inst) && Some(id) != to.next {
                moved.insert(0, id);
            }
        }
        moved.into_iter().for_each(|id| self.draft.function.relocate(id, to));
        Some(())
    }
}

/// Those who read its results read another value instead, as after forwarding or merging.
pub fn drop(m: &mut Mutator) -> Option<bool> {
    let all = statements(&m.draft.function);
    let statement = &all[m.statement(&all)?];
    let (results, is_pure) = (m.results(statement), m.is_pure(statement));
    statement.iter().for_each(|&id| m.draft.function.detach(id));
    let mut is_read = false;
    for result in results {
        if let Some(user) = m.draft.function.users(result).min() {
            let other = m.register_like(result, user)?;
            m.draft.replace_uses(result, other);
            is_read = true;
        }
    }
    Some(is_pure && !is_read)
}

/// Puts a statement before the one ahead of it: the last with an effect, if it has one itself.
pub fn swap(m: &mut Mutator) -> Option<bool> {
    let all = statements(&m.draft.function);
    let index = m.statement(&all)?;
    let is_pure = m.is_pure(&all[index]);
    let ahead = all[..index].iter().rfind(|it| is_pure || !m.is_pure(it))?;
    m.carry(&all[index], m.draft.function.before(ahead[0]))?;
    Some(is_pure && !freezes(&m.draft.function))
}

pub fn relocate(m: &mut Mutator) -> Option<bool> {
    let all = statements(&m.draft.function);
    let (statement, to) = (&all[m.statement(&all)?], m.place(&all)?);
    m.carry(statement, to)?;
    Some(m.is_pure(statement) && !freezes(&m.draft.function))
}

/// A frozen value that is moved into a loop may differ from round to round.
fn freezes(function: &Function) -> bool {
    function.insts().any(|id| function[id].opcode == Opcode::Freeze)
}

/// The copy may take over from the original, as when a value is computed again for its users.
pub fn duplicate(m: &mut Mutator) -> Option<bool> {
    let all = statements(&m.draft.function);
    let statement = &all[m.statement(&all)?];
    let is_next = m.choose.percent(35);
    m.draft.place =
        if is_next { m.draft.function.after(*statement.last()?) } else { m.place(&all)? };
    let results = m.results(statement);
    let renamed: FxHashMap<Reg, Reg> =
        results.iter().map(|&old| (old, m.draft.reg(m.draft.ty(old)))).collect();
    if let Some(&result) = results.last().filter(|_| m.choose.percent(70)) {
        let users = m.draft.function.uses(result).filter(|(user, _)| !statement.contains(user));
        if let Some((user, position)) = users.last() {
            m.draft.change(user, |inst| inst.set_reg(position, renamed[&result]));
        }
    }
    for &id in statement {
        let mut copy = m.draft.function[id].clone();
        for operand in &mut copy.operands {
            if let Operand::Reg(reg, _) = operand {
                *reg = renamed.get(reg).copied().unwrap_or(*reg);
            }
        }
        m.draft.push(copy);
    }
    let inst = &m.draft.function[statement[0]];
    let is_plain_access = matches!(inst.opcode, Opcode::Load | Opcode::Store)
        && inst.memory.iter().all(|it| it.is_simple());
    // Each float operation picks its own NaN.
    let is_float = inst.opcode.info().flags.contains(Flags::NNAN)
        && !matches!(inst.opcode, Opcode::Select | Opcode::Fconstant | Opcode::Fcmp);
    let is_fixed = m.is_pure(statement) && inst.opcode != Opcode::Freeze && !is_float;
    Some(is_fixed || is_next && is_plain_access)
}

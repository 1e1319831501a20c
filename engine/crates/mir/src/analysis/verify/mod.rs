//! The verifier. What llc-22 refuses is an error, and what it lets through is a warning.

mod shape;
mod types;

use super::Dominators;
use crate::diag::Diagnostic;
use crate::limits;
use crate::mir::{Function, Inst, InstId, Opcode, Reg, Traits};

pub fn verify(function: &Function) -> Vec<Diagnostic> {
    let dominators = Dominators::new(function);
    let problem = |id| {
        let problem = verify_inst(function, id).and_then(|()| placement(function, id)).err();
        let problem = problem.or_else(|| ssa_warning(function, &dominators, id));
        problem.map(|problem| problem.at(function[id].span))
    };
    // Warnings must not crowd out an error.
    let mut counts = [0; 2];
    let has_room = |problem: &Diagnostic| {
        counts[usize::from(problem.is_error())] += 1;
        counts[usize::from(problem.is_error())] <= limits::MESSAGES
    };
    function.insts().filter_map(problem).filter(has_room).collect()
}

/// Checks one instruction's operands and types, apart from where it stands.
pub fn verify_inst(function: &Function, id: InstId) -> Result<(), Diagnostic> {
    verify_operands(function, &function[id])
}

/// The same for an instruction that need not be in the function yet.
pub fn verify_operands(function: &Function, inst: &Inst) -> Result<(), Diagnostic> {
    if inst.opcode == Opcode::Target {
        return Ok(());
    }
    shape::check(function, inst)?;
    if inst.has(Traits::AARCH64) { Ok(()) } else { types::check(function, inst) }
}

fn placement(function: &Function, id: InstId) -> Result<(), Diagnostic> {
    let (inst, block) = (&function[id], function.block_of(id).unwrap_or_default());
    let previous = function.previous(id).map(|previous| &function[previous]);
    if inst.has(Traits::PHI) && previous.is_some_and(|previous| !previous.has(Traits::PHI)) {
        let error = Diagnostic::error("a phi comes after an instruction that is not one");
        return Err(error.with_help("phis go at the top of their block"));
    }
    let follows_terminator = previous.is_some_and(|previous| {
        previous.has(Traits::TERMINATOR) && previous.opcode != Opcode::InvokeRegionStart
    });
    if follows_terminator && inst.opcode != Opcode::Target && !inst.has(Traits::TERMINATOR) {
        let error = Diagnostic::error(format!("{} comes after its block has ended", inst.opcode));
        return Err(
            error.with_help("move it up, or start a new block with a label such as 'bb.1:'")
        );
    }
    if matches!(inst.opcode, Opcode::Br | Opcode::Brcond)
        && let Some(to) = inst.blocks().find(|&to| function.successors(block).all(|it| it != to))
    {
        let message = format!("bb.{} is not among the successors of bb.{}", to.0, block.0);
        return Err(Diagnostic::warning(message).with_help("add it to the 'successors:' line"));
    }
    Ok(())
}

fn ssa_warning(function: &Function, dominators: &Dominators, id: InstId) -> Option<Diagnostic> {
    let inst = &function[id];
    let is_generic =
        |reg: &Reg| function.ty(*reg).is_some() || function.reg(*reg).constraint.is_none();
    let name = |reg| &function.reg(reg).name;
    let is_repeated =
        |&reg: &Reg| function.def(reg) == Some(id) && function.defs(reg).nth(1).is_some();
    if let Some(reg) = inst.results().filter(is_generic).find(is_repeated) {
        let warning = Diagnostic::warning(format!("{} is defined more than once", name(reg)));
        return Some(warning.with_help("passes expect SSA form; give this result a new name"));
    }
    if inst.has(Traits::DEBUG) {
        return None;
    }
    inst.sources().filter(|&reg| function.is_virtual(reg)).filter(is_generic).find_map(|reg| {
        let problem = match function.def(reg) {
            None => "is never defined",
            Some(_) if inst.has(Traits::PHI) || function.defs(reg).nth(1).is_some() => return None,
            Some(def) if def == id => "is defined by itself",
            Some(def) if dominators.dominates(function, def, id) => return None,
            Some(_) => "is used where its definition may not have run",
        };
        Some(Diagnostic::warning(format!("{} {problem}", name(reg))))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::parse_function;

    const VALUES: &str = "%a:_(s32) = COPY $w0\n%b:_(s64) = COPY $x1\n%p:_(p0) = COPY $x2\n\
        %v:_(<4 x s32>) = COPY $q0\n";

    #[test]
    fn each_fault_is_named() {
        for (line, message) in [
            ("%r:_(s32) = G_ADD %a, %b", "%r is s32 and %b is s64"),
            ("%r:_(s32) = G_ADD %a", "takes 2 operands, not 1"),
            ("%r:_(s32) = G_ADD %a, 1", "must be a register"),
            ("%r:_(s32) = G_ADD %a, $w1", "physical"),
            ("G_ADD %a, %a", "has 1 result, not 0"),
            ("%r:_(s32) = G_ZEXT %b", "must be wider"),
            ("%r:_(s32) = G_CONSTANT i64 1", "32 bits"),
            ("%r:_(s32) = G_LOAD %p", "memory operand"),
            ("%r:_(s32) = G_LOAD %b :: (load (s32))", "must be a pointer"),
            ("%r:_(<3 x s32>) = G_BUILD_VECTOR %a, %a", "3 operands"),
            ("%r:_(<2 x s32>) = G_SHUFFLE_VECTOR %v, %v, shufflemask(0, 8)", "lane 8"),
            ("$x0 = COPY %a", "same size"),
            ("%r:_(s32) = G_ADD %a, %r", "defined by itself"),
            ("%r:_(s32) = G_ADD %a, %nowhere", "has no type"),
            ("%a:_(s32) = COPY $w1", "more than once"),
        ] {
            let found = verify(&parse_function(&format!("{VALUES}{line}")).unwrap());
            assert!(found.len() == 1 && found[0].message.contains(message), "{line}: {found:?}");
        }
    }
}

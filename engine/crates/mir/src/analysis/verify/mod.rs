//! The verifier. What llc refuses is an error, and what it lets through is at most a warning.
//!
//! `tests/tools/verifier_sweep.py` holds the two side by side.

/// Returns an error that names the opcode unless the condition holds.
macro_rules! require {
    ($inst:expr, $condition:expr, $($message:tt)*) => {
        if !$condition {
            return Err(Diagnostic::error(format!("{}: {}", $inst.opcode, format_args!($($message)*))));
        }
    };
}

mod flow;
mod memory;
mod registers;
mod sense;
mod shape;
mod types;
mod vectors;

use flow::Flow;

use crate::diag::{Diagnostic, Severity};
use crate::limits;
use crate::mir::{Function, Inst, InstId, MemOperand, Opcode, Operand, RegData, Traits};

type Checked = Result<(), Diagnostic>;

const MODELS: usize = 251;

/// At most one problem for each block and each instruction, and an error before a warning.
pub fn verify(function: &Function) -> Vec<Diagnostic> {
    let flow = Flow::new(function);
    // Instructions whose own operands and types were found right.
    let mut models: [Option<InstId>; MODELS] = [None; MODELS];
    let mut inst_problem = |id| {
        let inst = &function[id];
        let model = &mut models[model_place(function, inst)];
        if model.is_some_and(|model| are_alike(function, inst, &function[model])) {
            return Some(flow.check_inst(id).err()?.at(inst.span));
        }
        let in_place = registers::check(function, inst).and_then(|()| flow.check_inst(id));
        let problem = match (verify_inst(function, id), in_place) {
            (Err(error), _) => error,
            (_, Err(error)) if error.is_error() => error,
            (_, in_place) => in_place
                .and_then(|()| sense_warning(function, inst))
                .inspect(|()| *model = Some(id))
                .err()?,
        };
        Some(problem.at(inst.span))
    };
    let mut problems = Vec::new();
    // Warnings must not crowd out an error.
    let mut counts = [0; 2];
    let mut report = |problem: Diagnostic| {
        let count = &mut counts[usize::from(problem.is_error())];
        *count += 1;
        problems.extend((*count <= limits::MESSAGES).then_some(problem));
    };
    for &block in function.blocks() {
        function.insts_in(block).filter_map(&mut inst_problem).for_each(&mut report);
        flow.check_block(block).err().into_iter().for_each(&mut report);
    }
    problems
}

/// A place among the models, which instructions that are alike share.
fn model_place(function: &Function, inst: &Inst) -> usize {
    // A physical register has no type, and is alike only to itself.
    let mark = |position| match inst.reg(position) {
        reg if function.is_virtual(reg) => function.ty(reg).bits() as usize,
        reg => reg.index(),
    };
    let mix = |hash: usize, part: usize| hash.wrapping_mul(37).wrapping_add(part);
    let parts = [mark(0), mark(1), mark(2), inst.flags.bits() as usize, inst.opcode as usize];
    parts.into_iter().fold(inst.operands.len(), mix) % MODELS
}

/// Whether two instructions differ only in which values and blocks they name, so that both are
/// right or both are wrong, apart from where they stand.
fn are_alike(function: &Function, a: &Inst, b: &Inst) -> bool {
    let is_alike = |operands: (&Operand, &Operand)| match operands {
        (&Operand::Reg(x, x_state), &Operand::Reg(y, y_state)) => {
            let have_one_type = |x: &RegData, y: &RegData| {
                x.ty.is_some() && x.ty.is_exactly(y.ty) && x.constraint == y.constraint
            };
            x_state == y_state && (x == y || have_one_type(function.reg(x), function.reg(y)))
        }
        (Operand::Block(_), Operand::Block(_)) => true,
        (Operand::Pred(a), Operand::Pred(b)) => a.is_float() == b.is_float(),
        (Operand::Int(x), Operand::Int(y)) => {
            a.opcode == Opcode::Constant && x.width() == y.width()
        }
        _ => false,
    };
    let has_alike_memory = match (&a.memory[..], &b.memory[..]) {
        ([], []) => true,
        ([x], [y]) if matches!(a.opcode, Opcode::Load | Opcode::Store) => {
            let is_plain = |it: &MemOperand| it.ordering.is_none() && it.range.is_none();
            x.access == y.access && x.ty.is_exactly(y.ty) && is_plain(x) && is_plain(y)
        }
        _ => false,
    };
    a.opcode == b.opcode
        && a.flags == b.flags
        && has_alike_memory
        && a.operands.len() == b.operands.len()
        && a.operands.iter().zip(&b.operands).all(is_alike)
}

/// Whether llc takes this instruction's operands and types, apart from where it stands.
pub fn verify_inst(function: &Function, id: InstId) -> Checked {
    check_as_llc(function, &function[id])
}

/// The stricter question: whether the instruction also means something. llc lets through a
/// `G_ADD` of pointers, for one, and this does not. It need not be in the function yet.
pub fn verify_meaning(function: &Function, inst: &Inst) -> Checked {
    check_as_llc(function, inst)?;
    sense::check(function, inst)
}

fn check_as_llc(function: &Function, inst: &Inst) -> Checked {
    if inst.opcode == Opcode::Target {
        return Ok(());
    }
    shape::check(function, inst)?;
    memory::check_operands(inst)?;
    if inst.has(Traits::AARCH64) { Ok(()) } else { types::check(function, inst) }
}

fn sense_warning(function: &Function, inst: &Inst) -> Checked {
    sense::check(function, inst).map_err(|it| it.with_severity(Severity::Warning))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::parse_function;

    const VALUES: &str = "%a:_(s32) = COPY $w0\n%b:_(s64) = COPY $x1\n%p:_(p0) = COPY $x2\n\
        %v:_(<4 x s32>) = COPY $q0\n";

    #[test]
    fn a_fault_is_found_after_a_right_instruction_that_is_much_like_it() {
        for (right, wrong) in [
            ("G_CONSTANT i32 1", "G_CONSTANT i64 1"),
            ("G_LOAD %p :: (load (s32))", "G_LOAD %p :: (load (s64))"),
            ("G_LOAD %p :: (load (s32))", "G_LOAD %p :: (store (s32))"),
            ("G_LOAD %p :: (load (s32))", "G_LOAD %p :: (load release (s32))"),
            ("G_LOAD %p :: (load (s32))", "G_LOAD %b :: (load (s32))"),
            ("G_ADD %a, %a", "G_ADD %a, undef %a"),
            ("G_ADD %a, %a", "G_ADD %a, %y"),
            ("G_TRUNC %b", "G_ZEXT %b"),
            ("COPY $w1", "COPY $x1"),
        ] {
            let text = format!("{VALUES}%x:_(s32) = {right}\n%y:_(s32) = {wrong}");
            let found = verify(&parse_function(&text).unwrap());
            let lines = found.iter().map(|it| it.span.unwrap().line_and_column(&text).0);
            assert_eq!(Vec::from_iter(lines), [6], "{wrong}: {found:?}");
        }
    }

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

//! Whether a step starts from valid MIR and leaves it so. Invalid MIR means nothing.

use gisel_mir::analysis::verify_meaning;

use gisel_mir::mir::{Function, InstId, Opcode, Operand, Traits};
use gisel_mir::trace::Edit;

use super::change::Change;

/// Why the step cannot be judged, if that is so.
pub fn invalidity(change: &Change) -> Option<String> {
    let edited = || change.step.edits.iter().filter_map(Edit::inst);
    let fault = |function: &Function, id| function.contains(id).then(|| fault_of(function, id))?;
    if let Some(fault) = change.touched.iter().find_map(|&id| fault(change.old, id)) {
        return Some(format!("the step starts from invalid MIR: {fault}"));
    }
    if let Some(loss) = change.step.edits.iter().find_map(|edit| lost_bits(change, edit)) {
        return Some(loss);
    }
    let is_new = |&id: &InstId| fault(change.old, id).is_none();
    let built = edited().filter(is_new).find_map(|id| fault(change.new, id))?;
    Some(format!("the step builds invalid MIR: {built}"))
}

/// A step that gives a register another type or a class must leave it its value.
fn lost_bits(change: &Change, edit: &Edit) -> Option<String> {
    let Edit::Reg { reg, before: Some(before), after } = edit else { return None };
    let def = change.new.def(*reg).filter(|_| change.old.def(*reg).is_some())?;
    let room = after.class().map_or(u32::MAX, |class| class.bits());
    let is_resized =
        after.ty.is_some() && before.ty.is_some() && after.ty.bits() != before.ty.bits();
    let is_lost = room < before.ty.bits() || is_resized;
    (is_lost && !change.is_touched(def))
        .then(|| format!("the step changes the size of {} alone", after.name))
}

fn fault_of(function: &Function, id: InstId) -> Option<String> {
    // Once a register has a class, a copy or a phi may join it with one of another type.
    let has_class = |reg| function.reg(reg).class().is_some();
    let is_selected = matches!(function[id].opcode, Opcode::Copy | Opcode::Phi)
        && function[id].operands.iter().filter_map(Operand::as_reg).any(has_class);
    let error =
        verify_meaning(function, &function[id]).err().filter(|it| it.is_error() && !is_selected);
    error.map(|error| error.message).or_else(|| misplacement(function, id))
}

/// Finds a register that is read above its definition, in the instruction's block.
fn misplacement(function: &Function, id: InstId) -> Option<String> {
    let inst = &function[id];
    let reads_early = |reader: InstId, def: InstId| {
        !function[reader].has(Traits::PHI | Traits::DEBUG)
            && (reader == def || function.precedes(reader, def))
    };
    let mut sources =
        inst.sources().filter(|&reg| function.defs(reg).any(|def| reads_early(id, def)));
    let is_read_early =
        |&reg: &_| function.users(reg).take(READERS).any(|user| reads_early(user, id));
    let reg = sources.next().or_else(|| inst.results().find(is_read_early))?;
    Some(format!("{} is read above its definition", function.reg(reg).name))
}

/// No more of a result's readers are looked at, so that a step's cost does not grow with them.
const READERS: usize = 64;

//! Smaller versions of a function that are still valid.
//!
//! A value whose definition goes becomes an argument, and one whose last use goes is kept alive, so
//! that what is left neither folds as undef nor dies before the passes reach it.

use gisel_mir::analysis::reverse_post_order;
use gisel_mir::config::Config;
use gisel_mir::edit::Editor;
use gisel_mir::mir::{
    Function, GPR, Inst, InstId, Opcode, Operand, Pointee, Position, Reg, RegName, Traits, Ty,
};
use gisel_mir::target_opcode;

/// How many instructions compute something, and how many there are. Less is better.
pub fn size(function: &Function) -> (usize, usize) {
    let is_work = |&id: &InstId| !is_argument(function, id) && !is_sink(function, id);
    (function.insts().filter(is_work).count(), function.insts().count())
}

/// The instructions that [`without`] may be asked to take out.
pub fn removable(function: &Function) -> Vec<InstId> {
    let is_fixed = |id| function[id].has(Traits::TERMINATOR) || is_argument(function, id);
    function.insts().filter(|&id| !is_fixed(id)).collect()
}

fn is_argument(function: &Function, id: InstId) -> bool {
    let source = function[id].reg(1);
    match function[id].opcode {
        Opcode::Copy => !function.is_virtual(source) && function.is_virtual(function[id].result()),
        Opcode::Trunc => function
            .def_inst(source)
            .is_some_and(|it| it.opcode == Opcode::Copy && it.span.is_none()),
        _ => false,
    }
}

fn is_sink(function: &Function, id: InstId) -> bool {
    let inst = &function[id];
    inst.is(target_opcode!(FAKE_USE))
        || inst.opcode == Opcode::Copy && !function.is_virtual(inst.result())
}

/// The function as one block, without its branches, phis and calls.
pub fn flattened(function: &Function) -> Function {
    let is_control = |&id: &InstId| {
        function[id].has(Traits::TERMINATOR | Traits::PHI) || function[id].opcode == Opcode::Target
    };
    let control: Vec<InstId> =
        function.insts().filter(|id| is_control(id) && !is_sink(function, *id)).collect();
    let mut flat = without(function, &control);
    let order: Vec<InstId> =
        reverse_post_order(function).into_iter().flat_map(|block| flat.insts_in(block)).collect();
    let Some(&block) = flat.blocks().first() else { return flat };
    flat.insts().collect::<Vec<_>>().into_iter().for_each(|id| flat.detach(id));
    let exit = flat.push_inst(Inst::target(target_opcode!(RET_ReallyLR), []));
    order.into_iter().chain([exit]).for_each(|id| flat.attach(id, Position { block, next: None }));
    for block in flat.blocks().to_vec().into_iter().skip(1) {
        flat.block_order_mut().remove(block);
    }
    flat.block_mut(block).successors.clear();
    flat
}

pub fn without(function: &Function, gone: &[InstId]) -> Function {
    let config = Config { release: function.release, ..Config::default() };
    let mut e = Editor::new(function.clone(), config, false);
    gone.iter().for_each(|&id| e.erase(id));
    for &id in gone {
        for source in function[id].sources() {
            let def = e.def(source).filter(|_| e.use_count(source) == 0 && !is_sink(function, id));
            if let Some(def) =
                def.filter(|&def| !is_argument(&e, def) && e[def].sources().next().is_some())
            {
                keep_alive(&mut e, source, def);
            }
        }
    }
    for id in e.insts().collect::<Vec<_>>().into_iter().rev() {
        if e.is_dead(id) && (is_argument(&e, id) || function.contains(id) && !function.is_dead(id))
        {
            e.erase(id);
        }
    }
    for result in gone.iter().flat_map(|&id| function[id].results()) {
        if e.is_virtual(result) && e.def(result).is_none() && e.use_count(result) > 0 {
            define_as_argument(&mut e, result);
        }
    }
    renumber_arguments(&mut e);
    tidied(e.finish().0)
}

fn keep_alive(e: &mut Editor, value: Reg, def: InstId) {
    let position = e.before_terminators(e.block_of(def).unwrap_or_default());
    e.move_to(position);
    match bank(held(e, value)).filter(|&(_, bits)| bits == held(e, value).bits()) {
        Some((bank, _)) => {
            let register = e.physical(&format!("{bank}0"));
            e.copy(register, value);
        }
        None => _ = e.insert(Inst::target(target_opcode!(FAKE_USE), [value.into()])),
    }
}

/// A register's type, or once it is selected and has none, a type that fills its class.
fn held(function: &Function, reg: Reg) -> Ty {
    match function.reg(reg).class().filter(|_| !function.ty(reg).is_some()) {
        Some(class) if class.bank() == Some(GPR) => Ty::scalar(class.bits()),
        Some(class) => Ty::vector(class.bits() / 8, Ty::scalar(8)),
        None => function.ty(reg),
    }
}

/// The smallest kind of register that holds a type, and its width.
fn bank(ty: Ty) -> Option<(char, u32)> {
    match (ty.bits(), ty.is_vector() || ty.holds_floats()) {
        (..=32, false) => Some(('w', 32)),
        (..=64, false) => Some(('x', 64)),
        (..=128, false) | (128, _) => Some(('q', 128)),
        (64, _) => Some(('d', 64)),
        (32, _) => Some(('s', 32)),
        (16, _) if ty.is_scalar() => Some(('h', 16)),
        _ => None,
    }
}

fn define_as_argument(e: &mut Editor, value: Reg) {
    let (ty, position) = (held(e, value), e.after_phis(e.blocks()[0]));
    e.move_to(position);
    let Some((bank, bits)) = bank(ty) else {
        let unknown = e.undef(ty);
        e.freeze(value, unknown);
        return;
    };
    let register = e.physical(&format!("{bank}0"));
    if bits == ty.bits() || !ty.is_scalar() {
        e.copy(value, register);
    } else {
        let wide = e.clone_reg(value);
        let wide_ty = Ty::integer(bits).in_release(e.release);
        e.change_reg(wide, |it| it.ty = wide_ty);
        e.copy(wide, register);
        e.trunc(value, wide);
    }
}

/// Gives each argument a register of its own, from the first of its kind on.
fn renumber_arguments(e: &mut Editor) {
    const NUMBERS: u32 = 29;
    let mut counts = [0; 2];
    for id in e.insts().filter(|&id| e[id].opcode == Opcode::Copy).collect::<Vec<_>>() {
        let RegName::Physical(name) = e.reg(e[id].reg(1)).name.clone() else { continue };
        if let Some((bank, number)) = name.split_at_checked(1)
            && number.parse::<u32>().is_ok()
        {
            let count = &mut counts[usize::from(matches!(bank, "w" | "x"))];
            let register = e.physical(&format!("{bank}{}", *count % NUMBERS));
            *count += 1;
            e.set_reg(id, 1, register);
        }
    }
}

/// As it would be if it were printed and read again, with nothing declared that is not used.
fn tidied(mut function: Function) -> Function {
    let places: Vec<_> =
        function.insts().filter_map(|id| Some((id, function.block_of(id)?))).collect();
    places.iter().for_each(|&(id, _)| function.detach(id));
    places.iter().for_each(|&(id, block)| function.attach(id, Position { block, next: None }));

    let uses_stack = |inst: &Inst| {
        inst.operands.iter().any(|it| matches!(it, Operand::Stack(_)))
            || inst.memory.iter().any(|it| matches!(it.base, Pointee::Stack(_)))
    };
    if !function.insts().any(|id| uses_stack(&function[id])) {
        function.frame = Default::default();
    }
    let results: Vec<Reg> = function.insts().flat_map(|id| function[id].results()).collect();
    let is_numbered = |&reg: &Reg| matches!(function.reg(reg).name, RegName::Numbered(_));
    let others = function.regs().filter(|&reg| function.def(reg).is_none());
    let in_order: Vec<Reg> = results.into_iter().chain(others).filter(is_numbered).collect();
    for (reg, number) in in_order.into_iter().zip(0..) {
        function.reg_mut(reg).name = RegName::Numbered(number);
    }
    function.properties.tracks_liveness = false;
    for block in function.blocks().to_vec() {
        function.block_mut(block).live_ins.clear();
    }
    function
}

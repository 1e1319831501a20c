//! MIR that llc reads without the IR module that it came from.

use std::collections::BTreeSet;
use std::fmt::Write;

use gisel_mir::mir::{Function, Inst, Name, Operand, Pointee, SymbolKind, Traits};
use gisel_mir::text::{Envelope, print_function};

use super::AS_INPUT;

/// Prints the functions without what names the old module, after a new one if they use globals.
pub fn print_standalone(functions: Vec<(Function, Envelope)>) -> String {
    let mut globals = BTreeSet::new();
    let (mut module, mut bodies) = (String::new(), String::new());
    let names: Vec<Name> = functions.iter().map(|(function, _)| function.name.clone()).collect();
    for (mut function, envelope) in functions {
        forget_module(&mut function);
        let operands = function.insts().flat_map(|inst| &function[inst].operands);
        globals.extend(operands.filter_map(|operand| match operand {
            Operand::Symbol(symbol) if symbol.kind == SymbolKind::Global => {
                Some(symbol.name.clone())
            }
            _ => None,
        }));
        print_function(&mut bodies, &function, &envelope, AS_INPUT);
    }
    if !globals.is_empty() {
        module += "--- |\n";
        for global in globals.iter().filter(|global| !names.contains(global)) {
            _ = writeln!(module, "  @{global} = external global i8");
        }
        for name in &names {
            _ = writeln!(module, "  define void @{}() {{ unreachable }}", ir_name(name));
        }
        module += "...\n";
    }
    module + &bodies
}

fn ir_name(name: &str) -> String {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.');
    let escape =
        |byte: u8| if is_plain(byte) { char::from(byte).into() } else { format!("\\{byte:02X}") };
    let is_word =
        name.bytes().all(is_plain) && name.starts_with(|first: char| !first.is_ascii_digit());
    if is_word {
        name.into()
    } else {
        format!("\"{}\"", name.bytes().map(escape).collect::<String>())
    }
}

fn forget_module(function: &mut Function) {
    for block in function.blocks().to_vec() {
        function.block_mut(block).label = Name::default();
    }
    for object in &mut function.frame.objects {
        object.name = Name::default();
        object.carried.retain(|(key, _)| !key.starts_with("debug-info"));
    }
    for id in function.insts().collect::<Vec<_>>() {
        let mut inst: Inst = function[id].clone();
        inst.debug_location = None;
        for memory in &mut inst.memory {
            *memory = memory.retyped(memory.ty);
            if let Pointee::Ir(_) = memory.base {
                (memory.base_align, memory.offset, memory.base) =
                    (memory.align(), 0, Pointee::Unknown);
            }
        }
        if inst.has(Traits::DEBUG) { function.detach(id) } else { function.overwrite(id, inst) }
    }
}

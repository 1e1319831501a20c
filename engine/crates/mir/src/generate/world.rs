//! The globals and callees that generated functions name, and the file that declares them.

use std::fmt::Write;

use crate::mir::{Function, Operand};
use crate::text::{Envelope, Style, ir_document, print_function};

/// The size and the alignment of each global, stack slot and pointer argument's object.
pub const OBJECT_BYTES: u32 = 16;

pub const VARIABLES: [&str; 3] = ["first", "second", "alias_of_first"];
/// May only be read.
pub const TABLE: &str = "table";
/// Always holds a pointer to an object.
pub const CELL: &str = "cell";
/// May be null.
pub const WEAK: &str = "weak";

const DECLARATIONS: &str = "\
@first = global [16 x i8] zeroinitializer, align 16
@second = external global [16 x i8], align 16
@alias_of_first = alias [16 x i8], ptr @first
@table = constant [4 x i32] [i32 1, i32 -2, i32 305419896, i32 0], align 16
@cell = external global ptr, align 16
@weak = extern_weak global i64
declare void @see(i64, i64)
declare i64 @give(i64, i64)
declare ptr @pass(i64)
declare void @spill(i64, double, ...)
";

/// MIR that llc reads. Only in this text do the functions' globals have their declarations.
pub fn file(functions: &[Function]) -> String {
    file_with(DECLARATIONS, functions)
}

/// The same with other declarations, in LLVM IR.
pub fn file_with(declarations: &str, functions: &[Function]) -> String {
    let mut text = String::new();
    if functions.iter().any(names_a_global) {
        let mut module = declarations.to_owned();
        for function in functions {
            _ = writeln!(module, "define void @{}() {{ ret void }}", function.name);
        }
        text.extend(ir_document(&module));
    }
    let style = Style { simplify: true, is_readable_by_llc: true, ..Style::default() };
    for function in functions {
        print_function(&mut text, function, &Envelope::default(), style);
    }
    text
}

fn names_a_global(function: &Function) -> bool {
    let mut operands = function.insts().flat_map(|id| &function[id].operands);
    operands.any(|operand| matches!(operand, Operand::Symbol(_)))
}

//! `gisel table`: the built-in legality tables as C++.

use gisel_aarch64::{AArch64, explorer, subtarget};
use gisel_mir::mir::Opcode;
use gisel_passes::target::Target;

use crate::command_line::CommandLine;
use crate::{Status, files, messages};

pub fn print(line: &CommandLine) -> Result<Status, Status> {
    let release = line.options.llvm;
    let opcodes = match line.operand.as_deref() {
        None => explorer::opcodes_with_rules(release),
        Some(name) => match Opcode::named(name).filter(|it| it.is_generic() && it.is_in(release)) {
            Some(opcode) => vec![opcode],
            None => {
                let message =
                    format!("{name} is not a generic opcode of LLVM {}", release.number());
                return Err(messages::usage(&message, None));
            }
        },
    };
    let target = AArch64(subtarget::plain());
    let chains = Vec::from_iter(opcodes.into_iter().map(|it| target.legality(release).chain(it)));
    files::write(line.flag("o"), &chains.join("\n")).map(|()| Status::Done)
}

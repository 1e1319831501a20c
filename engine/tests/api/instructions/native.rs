//! The same instructions, assembled by llc and run under qemu.

use std::fmt::Write;
use std::path::Path;
use std::process::Command;

use gisel_mir::mir::RegClass;

use super::{State, Subject, Trial};

const FEATURES: &str = "-mattr=+v9.4a,+fullfp16,+cssc,+sha3,+aes,+rcpc3";
/// The number of NZCV among the system registers.
const NZCV: u32 = 0xda10;

/// For each trial, the state after each of its runs.
pub fn run(trials: &[Trial]) -> Vec<Vec<State>> {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("instructions");
    std::fs::create_dir_all(&folder).unwrap();
    let (mut mir, mut input, mut count) = (String::new(), Vec::new(), 0);
    for trial in trials {
        for (turn, state) in &trial.runs {
            input.extend(((count + turn) as u64).to_le_bytes().into_iter().chain(state.0));
        }
        for subject in &trial.variants {
            mir += &function(count, subject);
            count += 1;
        }
    }
    std::fs::write(folder.join("code.mir"), mir).unwrap();
    std::fs::write(folder.join("main.c"), driver(count)).unwrap();
    std::fs::write(folder.join("input"), input).unwrap();
    let output = |command: &str| {
        let mut words = command.split(' ');
        let done =
            Command::new(words.next().unwrap()).args(words).current_dir(&folder).output().unwrap();
        assert!(done.status.success(), "{command}\n{}", String::from_utf8_lossy(&done.stderr));
        done.stdout
    };
    output(&format!(
        "llc-22 -mtriple=aarch64-linux-gnu {FEATURES} -O0 -start-after=finalize-isel -filetype=obj code.mir"
    ));
    output("clang-22 --target=aarch64-linux-gnu -static -fuse-ld=lld -O1 main.c code.o -o main");
    let bytes = output("qemu-aarch64 -cpu max main");
    let mut states = bytes.as_chunks().0.iter().map(|&bytes| State(bytes));
    trials.iter().map(|trial| states.by_ref().take(trial.runs.len()).collect()).collect()
}

/// It takes the address of a state.
fn function(number: usize, subject: &Subject) -> String {
    let flags = State::FLAGS / 8;
    let mut lines = vec!["liveins: $x0".to_string(), "%state:gpr64sp = COPY $x0".into()];
    for (index, &class) in subject.sources.iter().enumerate() {
        let ([load, _], whole, offset) = transfer(class);
        lines.push(format!("%from{index}:gpr64sp = ADDXri %state, {}, 0", index * State::SLOT));
        lines.push(format!("%in{index}:{whole} = {load} %from{index}{offset}"));
        lines.push(format!("%a{index}:{} = COPY %in{index}", class.name()));
    }
    lines.push(format!("%before:gpr64 = LDRXui %state, {flags}"));
    lines.push(format!("MSR {NZCV}, %before, implicit-def $nzcv"));
    lines.push(subject.text.clone());
    // The loop that CMP_SWAP becomes compares, though the pseudo-instruction does not say so.
    if !subject.opcode.name().starts_with("CMP_SWAP") {
        lines.push(format!("%after:gpr64 = MRS {NZCV}, implicit-def $nzcv, implicit $nzcv"));
        lines.push(format!("STRXui %after, %state, {flags}"));
    }
    for (index, &class) in subject.shown_results().iter().enumerate() {
        let (([_, store], whole, offset), at) =
            (transfer(class), State::RESULTS + index * State::SLOT);
        lines.push(format!("%to{index}:gpr64sp = ADDXri %state, {at}, 0"));
        lines.push(format!("%out{index}:{whole} = COPY %r{index}"));
        lines.push(format!("{store} %out{index}, %to{index}{offset}"));
    }
    let body = lines.join("\n    ");
    format!(
        "---\nname: f{number}\ntracksRegLiveness: true\nbody: |\n  bb.0:\n    {body}\n    RET_ReallyLR\n...\n"
    )
}

/// The load and the store for a class, the class that they take, and their last operand.
fn transfer(class: RegClass) -> ([String; 2], String, &'static str) {
    let (name, bits) = (class.name(), class.bits());
    if name.starts_with(['q', 'd']) {
        let count = ["Two", "Three", "Four"][name.len() - 2];
        let lanes = if name.starts_with('q') { "v16b" } else { "v8b" };
        return (["LD1", "ST1"].map(|it| format!("{it}{count}{lanes}")), name.into(), "");
    }
    let letters = if name.starts_with("gpr") { "__WX" } else { "BHSDQ" };
    let letter = &letters[bits.ilog2() as usize - 3..][..1];
    (["LDR", "STR"].map(|it| format!("{it}{letter}ui")), format!("{}{bits}", &name[..3]), ", 0")
}

fn driver(functions: usize) -> String {
    let (mut declarations, mut table) = (String::new(), String::new());
    for number in 0..functions {
        write!(declarations, "void f{number}(void *);").unwrap();
        write!(table, "f{number},").unwrap();
    }
    let (address, size) = (State::ADDRESS, State::SIZE);
    format!(
        "#include <stdio.h>
#include <sys/mman.h>
{declarations}
void (*const table[])(void *) = {{{table}}};
int main(void) {{
  int kind = MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED;
  void *state = mmap((void *){address}, {size}, PROT_READ | PROT_WRITE, kind, -1, 0);
  FILE *input = fopen(\"input\", \"rb\");
  for (long number; fread(&number, 8, 1, input) && fread(state, {size}, 1, input);) {{
    table[number](state);
    fwrite(state, {size}, 1, stdout);
  }}
}}
"
    )
}

#!/usr/bin/env python3
"""Builds tests/compiled/rules.td and helpers.cpp into a pass for llc-22, and records its output.

`cargo test --test api cxx` holds gisel to that record. Needs llvm-22-dev and g++.
"""

import re
import subprocess
import tempfile
from pathlib import Path

FOLDER = Path(__file__).resolve().parent.parent / "compiled"
TARGET = """include "llvm/Target/Target.td"
include "llvm/Target/GlobalISel/Combine.td"
def R0 : Register<"r0">;
def AnyClass : RegisterClass<"Mine", [i64], 64, (add R0)>;
def AnyInstructions : InstrInfo;
def Mine : Target { let InstructionSet = AnyInstructions; }
defm : RemapAllTargetPseudoPointerOperands<AnyClass>;
include "rules.td"
def Rules : GICombiner<"Rules", [compiled]>;
"""


def run(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def main() -> None:
    headers = run("llvm-config-22", "--includedir").strip()
    flags = run("llvm-config-22", "--cxxflags").split()
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        source, plugin = scratch / "target.td", scratch / "rules.so"
        source.write_text(TARGET)
        generate = ["-gen-global-isel-combiner", "-combiners=Rules", f"-I{headers}", f"-I{FOLDER}"]
        run("llvm-tblgen-22", *generate, source, "-o", scratch / "rules.inc")
        shared = ["-O0", "-w", "-shared", "-fPIC", "-DNDEBUG", f"-I{scratch}"]
        run("g++", *flags, *shared, FOLDER / "combiner.cpp", "-o", plugin)
        passes = [f"-load={plugin}", "-run-pass=compiled-rules", "-verify-machineinstrs"]
        mir = run("llc-22", "-mtriple=aarch64", *passes, FOLDER / "input.mir", "-o=-")
    functions = re.findall(r"^(name:.*?\n).*?^(body:.*?^\.\.\.\n)", mir, re.MULTILINE | re.DOTALL)
    (FOLDER / "output.mir").write_text("".join(f"---\n{name}{body}" for name, body in functions))


if __name__ == "__main__":
    main()

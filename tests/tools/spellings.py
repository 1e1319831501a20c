#!/usr/bin/env python3
"""Compare the page's assembly with llc-22's.

llc compiles each IR file twice: up to instruction selection, and to assembly. A selected
instruction is confirmed if its function's assembly has the page's spelling of it, whatever the
registers and labels are. Later passes merge and replace many instructions, so an opcode counts
as confirmed once any of its instructions is. The others are listed, to be judged by eye.

First: cargo build --package gisel-worker --example spell
"""

import argparse
import re
import subprocess
import tempfile
from pathlib import Path

LLC = ["llc-22", "-mtriple=aarch64", "-global-isel", "-global-isel-abort=0", "-o", "-"]
FEATURES = "-mattr=+v8.6a,+fullfp16,+dotprod,+crypto"
LABEL = re.compile(r"%(?:bb|const|jump-table)\.\d+|\.L\w+")
REGISTER = re.compile(r"%\w+(?:\[\d\](?=\.))?|\b(?:[wxbhsdqv]\d+|[wx]zr|w?sp|fp|lr)\b")
NUMBER = re.compile(r"#(0x[0-9a-f]+|0+\b)(?!\.)")
OPCODE = re.compile(r"(?:^|= |[a-z] )([A-Z]\w*)")


def shape(line: str) -> str:
    line = " ".join(line.split("//")[0].split())
    line = NUMBER.sub(lambda it: f"#{int(it[1], 16):#x}", line)
    return REGISTER.sub("R", LABEL.sub("L", line))


def output(command: list[str]) -> str:
    try:
        done = subprocess.run(command, capture_output=True, text=True, timeout=60, check=False)
    except subprocess.TimeoutExpired:
        return ""
    return done.stdout if done.returncode == 0 else ""


def assembly(path: Path) -> dict[str, set[str]]:
    functions: dict[str, set[str]] = {}
    lines: set[str] = set()
    for line in output([*LLC, FEATURES, str(path)]).splitlines():
        if name := re.match(r"(\w+):", line):
            lines = functions.setdefault(name[1], set())
        lines.add(shape(line))
    return functions


def explained(path: Path, spell: str) -> list[list[str]]:
    with tempfile.NamedTemporaryFile("w", suffix=".mir") as selected:
        selected.write(output([*LLC, FEATURES, "-stop-after=instruction-select", str(path)]))
        selected.flush()
        return [line.split("\t") for line in output([spell, selected.name]).splitlines()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, help="LLVM IR")
    parser.add_argument("--spell", default="target/debug/examples/spell")
    args = parser.parse_args()
    spelled: dict[str, str] = {}
    confirmed: set[str] = set()
    unexplained: set[str] = set()
    for path in args.files:
        real = assembly(path)
        for function, mir, spelling, meaning in explained(path, args.spell):
            opcode = OPCODE.findall(mir)[0]
            if meaning.startswith("The playground"):
                unexplained.add(opcode)
            if spelling:
                spelled.setdefault(opcode, f"{path.name} {function}: {spelling}")
                if {shape(line) for line in spelling.split("; ")} <= real.get(function, set()):
                    confirmed.add(opcode)
    for opcode in sorted(spelled.keys() - confirmed):
        print(f"{opcode:24} {spelled[opcode]}")
    print(f"no sentence: {' '.join(sorted(unexplained)) or 'none'}")
    print(f"{len(confirmed)} of {len(spelled)} opcodes are spelled as llc spells them")


if __name__ == "__main__":
    main()

#!/usr/bin/env python3
"""Damage valid functions, and ask both gisel and llc whether they are still valid.

Each generic opcode gets functions of one instruction, whose types, operands, marks or memory
operands are changed. Whole functions have their lines, phis and successors changed. It exits with 1
if the two disagree in a way that is not known, or if gisel's passes or its checker crash on a
function that both accept.
"""

import argparse
import hashlib
import os
import random
import re
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import generated
import native
from legalizer_sweep import CACHE

# Those that the generator does not make, and other forms of some that it does.
RARE = Path(__file__).with_name("rare_opcodes.txt").read_text().splitlines()
TYPES = ["s1", "s7", "s8", "s16", "s32", "s32", "s64", "s64", "s128", "p0", "p0", "p1"]
TYPES += [f"<{it}>" for it in ("2 x s1", "4 x s1", "4 x s16", "2 x s32", "3 x s32", "4 x s32")]
TYPES += [f"<{it}>" for it in ("8 x s8", "2 x s64", "2 x p0", "2 x p1", "4 x p0")]
TYPES += [f"<vscale x {it}>" for it in ("2 x s32", "4 x s32", "2 x s64", "2 x p0")]
NUMBERS = ["-1", "0", "1", "2", "3", "4", "8", "31", "32", "64", "200", "1024"]
LITERALS = [*NUMBERS[:4], "i32 0", "i64 1", "i32 -1", "float 1.0", "double 1.0", "$x0", "$noreg"]
LITERALS += ["intpred(eq)", "floatpred(oeq)", "shufflemask(0, 1)", "%bb.1", "%stack.0", "@g"]
LITERALS += ["%const.0", "%jump-table.0", "implicit $x0"]
ACCESSES = ["load", "store", "load store", "volatile load", "load acquire", "load release"]
ACCESSES += ["store acquire", "store release", "load acq_rel", "store seq_cst"]
FLAGS = ["nuw", "exact", "nnan", "noconvergent", "nofpexcept"]
MARKS = ["undef", "def", "implicit", "debug-use"]
ENVELOPE = """\
--- |
  @g = global i64 0
  define void @f() { ret void }
  !named = !{!0, !1}
  !0 = !{!"sp"}
  !1 = !{i32 0, i32 9}
...
---
name: f
tracksRegLiveness: true
stack:
  - { id: 0, size: 8, alignment: 8 }
constants:
  - { id: 0, value: i64 1, alignment: 8 }
jumpTable:
  kind: block-address
  entries:
    - { id: 0, blocks: ['%bb.1'] }
body: |
  bb.0:
    successors: %bb.1
    liveins: $x0
"""
# llc takes whatever stands in the place of a register here for one, even a literal's bits.
MISREAD = r"(COPY|VALUES|VECTORS?|_TRUNC) must be a register|G_UNMERGE_VALUES implicit"
KNOWN_DIFFERENCE = "only gisel refuses what llc misreads as a register"
CRASH = "a crash"
EXPECTED = {"both accept", "both refuse", "llc crashes", KNOWN_DIFFERENCE}
TYPE = r"<[^>]*>|\b(?:[spf]|bf|i(?!\d+ -?\d))\d+\b"


@dataclass
class Instruction:
    """An operand that is a type stands for a register of that type."""

    results: list[str]
    opcode: str
    operands: list[str]
    memory: list[str]

    @staticmethod
    def read(line: str) -> "Instruction":
        def items(text: str) -> list[str]:
            return [it for it in re.split(r", (?![^()]*\))", text.strip()) if it]

        results, _, rest = line.rpartition("= ")
        code, _, memory = rest.partition(" :: ")
        opcode, _, operands = code.strip().partition(" ")
        accesses = re.split(r"(?<=\)), (?=\()", memory) if memory else []
        return Instruction(items(results), opcode, items(operands), accesses)

    def function(self) -> str:
        lines: list[str] = []

        def register(ty: re.Match[str]) -> str:
            lines.append(f"%v{len(lines)}:_({ty[0]}) = G_IMPLICIT_DEF")
            return f"%v{len(lines) - 1}"

        operands = [re.sub(f"({TYPE})$", register, it) for it in self.operands]
        results = [
            it if it.startswith("$") else f"%r{index}:_({it})"
            for index, it in enumerate(self.results)
        ]
        line = f"{', '.join(results)} = " if results else ""
        line += f"{self.opcode} {', '.join(operands)}"
        line += f" :: {', '.join(self.memory)}" if self.memory else ""
        body = "".join(f"    {it}\n" for it in [*lines, line])
        return f"{ENVELOPE}{body}  bb.1:\n    RET_ReallyLR\n...\n"


def generated_line(opcode: str, number: int, llvm: int) -> str:
    """The generator's instruction, with types in place of its registers."""
    text = generated.file(opcode, [number], llvm)
    types = dict(re.findall(r"(%\d+):_\(([^)]*)\)", text))
    line = re.findall(rf"(?m)^ *(.*\b{opcode}\b.*)", text)[-1]
    return re.sub(r"(%\d+)(:_)?(\([^)]*\))?", lambda it: types[it[1]], line)


def type_near(rng: random.Random, ty: str) -> str:
    def other(number: re.Match[str]) -> str:
        return str(max(2, rng.choice([int(number[0]) * 2, int(number[0]) // 2, int(number[0])])))

    if rng.random() < 0.3 and "p" not in ty:
        return re.sub(r"\d+", other, ty)
    return rng.choice([*TYPES, re.sub(r"s\d+", "p0", ty), ty.strip(">").split()[-1]])


def damage_types(rng: random.Random, inst: Instruction) -> None:
    """One type changes in one place, or wherever it stands."""
    lists = [inst.results, inst.operands]
    places = [(it, at) for it in lists for at in range(len(it)) if re.fullmatch(TYPE, it[at])]
    if places:
        items, at = rng.choice(places)
        old, new, is_everywhere = items[at], type_near(rng, items[at]), rng.random() < 0.6
        items[at] = new
        for items, at in places:
            items[at] = new if is_everywhere and items[at] == old else items[at]


def damage_count(rng: random.Random, inst: Instruction) -> None:
    items = rng.choice([inst.results, inst.operands, inst.operands])
    if items and rng.random() < 0.5:
        items.pop(rng.randrange(len(items)))
    else:
        items.append(rng.choice(items or TYPES))


def damage_operand(rng: random.Random, inst: Instruction) -> None:
    if not inst.operands:
        return
    literals = [at for at, it in enumerate(inst.operands) if not re.fullmatch(TYPE, it)]
    at = rng.choice(literals * 3 + list(range(len(inst.operands))))
    old = inst.operands[at]
    numbers = list(re.finditer(r"(?<![\w.!])-?\d+\b(?!\.)", old))
    if at in literals and numbers and rng.random() < 0.6:
        start, end = rng.choice(numbers).span()
        inst.operands[at] = old[:start] + rng.choice(NUMBERS) + old[end:]
    elif at not in literals and rng.random() < 0.25:
        inst.operands[at] = f"{rng.choice(MARKS)} {old}"
    else:
        inst.operands[at] = rng.choice([*LITERALS, "s32", "s64", "p0"])


def damage_memory(rng: random.Random, inst: Instruction) -> None:
    size = rng.choice([*(f"({it})" for it in rng.sample(TYPES, 8)), "unknown-size"])
    way, at = rng.randrange(5), rng.randrange(max(len(inst.memory), 1))
    if not inst.memory or way == 0:
        inst.memory.append(f"({rng.choice(ACCESSES)} {size})")
    elif way == 1:
        inst.memory.pop(at)
    elif way == 2:
        inst.memory[at] = re.sub(r"^\([\w ]+ \(", f"({rng.choice(ACCESSES)} (", inst.memory[at])
    elif way == 3:
        inst.memory[at] = re.sub(rf"\(({TYPE})\)", size, inst.memory[at])
    else:
        inst.memory[at] = inst.memory[at][:-1] + rng.choice([", addrspace 1)", ", !range !1)"])


def damage_flags(rng: random.Random, inst: Instruction) -> None:
    inst.opcode = f"{rng.choice(FLAGS)} {inst.opcode}"


def with_other_kinds(rng: random.Random, text: str) -> str:
    """Some types of one size become integers or floats, or neither."""

    def other(ty: re.Match[str]) -> str:
        kinds = ["s", "i"] + ["f"] * (ty[1] in ("16", "32", "64", "128")) + ["bf"] * (ty[1] == "16")
        return rng.choice(kinds) + ty[1] if rng.random() < 0.2 else ty[0]

    return re.sub(r"\b(?:[sif]|bf)(\d+)(?=>?\))", other, text)


def damaged_instruction(rng: random.Random, line: str, llvm: int) -> str:
    inst = Instruction.read(line)
    if llvm > 22 and rng.random() < 0.4:
        return with_other_kinds(rng, inst.function())
    ways = [damage_types] * 8 + [damage_operand] * 4 + [damage_count] * 2 + [damage_flags]
    ways += [damage_memory] * (10 if inst.memory else 1)
    for damage in rng.choices(ways, k=rng.choice([1, 1, 2])):
        damage(rng, inst)
    return inst.function()


def damaged_function(rng: random.Random, number: int, llvm: int) -> str:
    """Lines with physical registers stay as they are, since gisel does not follow those."""
    lines = generated.file("effects", [number], llvm).splitlines(keepends=True)
    blocks = re.findall(r"bb\.\d+", "".join(lines))
    code = [at for at, it in enumerate(lines) if " G_" in it and "$" not in it]
    flow = [at for at in code if "%bb." in lines[at]]
    at, way = rng.choice(flow if flow and rng.random() < 0.6 else code), rng.randrange(8)
    if way == 0:
        del lines[at]
    elif way == 1:
        lines.insert(rng.choice(code), lines[at])
    elif way == 2:
        lines.insert(rng.choice(code), lines.pop(at))
    elif way == 3:
        lines[at] = re.sub(r"bb\.\d+", rng.choice(blocks), lines[at], count=1)
    elif way == 4:
        lines[at] = re.sub(r", %\d+(\([^)]*\))?, %bb\.\d+$", "", lines[at])
    elif way == 5:
        other = rng.choice(re.findall(r"%\d+", "".join(lines)))
        lines[at] = re.sub(r"(G_\w+ )%\d+(\([^)]*\))?", rf"\1{other}", lines[at])
    elif way == 6:
        label = rng.choice([at for at, it in enumerate(lines) if it.startswith("  bb.")])
        successors = ", ".join(f"%{it}" for it in rng.choices(blocks, k=rng.randrange(3)))
        lines.insert(label + 1, f"    successors: {successors}\n")
    else:
        stage = rng.choice(["legalized", "regBankSelected", "selected"])
        lines.insert(lines.index("---\n") + 2, f"{stage}: true\n")
    return "".join(lines).replace("body:", "frameInfo: { adjustsStack: true }\nbody:")


def rare_lines(llvm: int) -> list[str]:
    """A line that starts with a release's number is for that one alone."""
    lines = [it.removeprefix(f"{llvm}: ") for it in RARE]
    return [it for it in lines if not re.match(r"\d+: ", it)]


def cases(options: argparse.Namespace) -> list[tuple[str, str]]:
    """Each with a name that starts with its opcode."""
    numbers = range(options.seed, options.seed + options.count)
    not_alone = ("G_PHI", "G_BRCOND", "G_FRAME_INDEX", "G_GLOBAL_VALUE")
    llvm = options.llvm
    made = [it for it in generated.opcodes(llvm) if it not in not_alone]
    rare = {line: re.findall(r"G_\w+|COPY", line)[0] for line in rare_lines(llvm)}
    found = {}
    for number in numbers:
        chosen = [it for it in made if re.search(options.only, it)]
        lines = [(it, generated_line(it, number, llvm)) for it in chosen]
        lines += [(it, line) for line, it in rare.items() if re.search(options.only, it)]
        for opcode, line in lines:
            text = damaged_instruction(random.Random(f"{line} {opcode} {number}"), line, llvm)
            found[text] = f"{opcode} {number}"
    if re.search(options.only, "whole"):
        for number in range(20 * numbers.start, 20 * numbers.stop):
            found[damaged_function(random.Random(number), number, llvm)] = f"whole {number}"
    return [(name, text) for text, name in found.items()]


def llc_complaint(text: str, llvm: int) -> str:
    path = CACHE / hashlib.sha256(f"verify {llvm} {text}".encode()).hexdigest()[:24]
    if not path.exists():
        args = ["-mtriple=aarch64", "-x", "mir", "-run-pass=none", "-o", os.devnull]
        done = native.run(f"llc-{llvm}", *args, stdin=text)
        reasons = re.findall(r"(?:Bad machine code|error): (.*)", done.stderr)
        CACHE.mkdir(parents=True, exist_ok=True)
        path.write_text([*reasons, CRASH][0] if done.returncode else "")
    return path.read_text()


def compare(text: str, gisel: str, llvm: int) -> tuple[str, str]:
    theirs, release = llc_complaint(text, llvm), f"--llvm={llvm}"
    ours = native.run(gisel, release, "-run-pass=none", "-", stdin=text)
    if ours.returncode == 0 and theirs == CRASH:
        return "llc crashes", ""
    if ours.returncode == 0 and theirs:
        return "only llc refuses", theirs
    if re.search(MISREAD, ours.stderr) and not theirs:
        return KNOWN_DIFFERENCE, ""
    if ours.returncode != 0 and not theirs:
        return "only gisel refuses", ours.stderr.splitlines()[0]
    if not theirs:
        ours = native.run(gisel, release, "--check", "-global-isel-abort=2", "-", stdin=text)
    if ours.returncode not in (0, 1, 3):
        return "gisel crashes", " ".join(ours.stderr.partition("panicked")[2].split()[:20])
    return "both refuse" if theirs else "both accept", ""


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--gisel", default="target/release/gisel")
    parser.add_argument("--llvm", type=int, choices=(22, 23), default=22)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--count", type=int, default=30, help="cases for each opcode")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--only", default="", help="a regular expression for opcodes, or 'whole'")
    parser.add_argument("--show", action="store_true", help="print each function that differs")
    options = parser.parse_args()
    counts: Counter[str] = Counter()
    found = cases(options)
    with ThreadPoolExecutor(options.jobs) as pool:
        answers = pool.map(lambda case: compare(case[1], options.gisel, options.llvm), found)
        for (name, text), (outcome, reason) in zip(found, answers, strict=True):
            counts[outcome] += 1
            if outcome not in EXPECTED:
                print(f"{name}: {outcome}: {reason}", flush=True)
                print(text.removeprefix(ENVELOPE) if options.show else "", end="")
    print(", ".join(f"{outcome} {count}" for outcome, count in sorted(counts.items())))
    return int(not set(counts) <= EXPECTED)


if __name__ == "__main__":
    sys.exit(main())

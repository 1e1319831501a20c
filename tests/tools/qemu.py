#!/usr/bin/env python3
"""Compare gisel's interpreter with the code that llc-22 -O0 makes, run under qemu-aarch64.

Each seeded function is run on several inputs. A run counts if the interpreter gives it a
defined result, and a function counts if one of its runs does and llc can compile it.
Where the two differ, it names the fault from docs/llvm-faults.md, or else exits with 1.

See native.py for what it needs.
"""

import argparse
import random
import re
import sys
import tempfile
from pathlib import Path

import generated
import native
from native import LLC, run

BATCH = 50
PASSES = "aarch64-O0-prelegalizer-combiner,legalizer"
Inputs = tuple[int, int, int]


def source(numbers: list[int]) -> str:
    return generated.file("executable", numbers)


def input_sets(seed: int) -> list[Inputs]:
    rng = random.Random(seed)
    edges = [0, 1, 2**64 - 1, 2**63, 2**31, 2**31 - 1, 0x3FF8000040400000]
    a, b, c, d, e, f = (rng.getrandbits(64) for _ in range(6))
    small = (rng.randrange(64), rng.randrange(64), rng.randrange(64))
    return [
        (a, b, c),
        (d, rng.choice(edges), e),
        (rng.choice(edges), rng.choice(edges), f),
        small,
    ]


def interpreted(gisel: str, numbers: list[int], inputs: Inputs) -> dict[int, int]:
    """The result of each function that has a defined one."""
    given = [f"--interpret=%{index}={value}" for index, value in enumerate(inputs)]
    done = run(gisel, "-run-pass=none", *given, "-", stdin=source(numbers))
    if done.returncode or " stopped" in done.stdout:
        sys.exit(f"the interpreter failed on f{numbers[0]} to f{numbers[-1]}\n{done.stderr}")
    results = re.findall(r"^f(\d+) returns \$x0 = (-?\d\w*)$", done.stdout, re.MULTILINE)
    return {int(number): int(value, 0) % 2**64 for number, value in results}


def executed(calls: list[tuple[int, Inputs]], code: Path) -> list[int]:
    lines = ["int printf(const char *, ...);", "typedef unsigned long u;"]
    lines += [f"u f{number}(u, u, u);" for number in {number for number, _ in calls}]
    lines += ["int main(void) {"]
    lines += [f'printf("%lu\\n", f{number}({a}ul, {b}ul, {c}ul));' for number, (a, b, c) in calls]
    program = code.with_name("program")
    native.link("\n".join([*lines, "}"]), [code], program)
    return list(map(int, native.output("qemu-aarch64", program).split()))


def llvm_fault(gisel: str, number: int) -> str:
    """What LLVM does wrong in this function, if anything is known."""
    assembly = run(*LLC, stdin=source([number])).stdout
    if re.search(r"mrs\s+[dq]\d+, NZCV", assembly):
        return "G_UNMERGE_VALUES is selected as a read of NZCV"
    if re.search(r"bl\s+fm(in|ax)l", assembly):
        return "it calls fminl or fmaxl, which need not put -0.0 below 0.0"
    done = run(gisel, "-O0", f"-run-pass={PASSES}", "--check", "-", stdin=source([number]))
    names = re.findall(r"^counterexample \S+ step \d+ (.*)", done.stdout, re.MULTILINE)
    return "; ".join(sorted(set(names)))


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--gisel", default="target/release/gisel")
    parser.add_argument("--seed", type=int, default=0, help="the first function")
    parser.add_argument("--count", type=int, default=3000)
    options = parser.parse_args()
    runs, counted = 0, set()
    faults: dict[int, str] = {}
    end = options.seed + options.count
    for first in range(options.seed, end, BATCH):
        with tempfile.TemporaryDirectory() as scratch:
            code = Path(scratch, "code.o")
            names = native.compiled(source(list(range(first, min(first + BATCH, end)))), code)
            numbers = [int(name[1:]) for name in names]
            expected = {
                (number, inputs): value
                for inputs in input_sets(first)
                for number, value in interpreted(options.gisel, numbers, inputs).items()
            }
            results = executed(list(expected), code)
        runs += len(results)
        for ((number, inputs), value), result in zip(expected.items(), results, strict=True):
            counted.add(number)
            if value != result and number not in faults:
                faults[number] = llvm_fault(options.gisel, number)
                print(f"f{number}{inputs}: {value:#x} here, {result:#x} under qemu")
                print(f"  {faults[number] or 'unexplained'}")
    print(f"{len(counted) - len(faults)} of {len(counted)} functions agree, in {runs} runs")
    return int(not all(faults.values()))


if __name__ == "__main__":
    sys.exit(main())

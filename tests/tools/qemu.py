#!/usr/bin/env python3
"""Compare gisel's interpreter with the code that llc-22 -O0 makes, run under qemu-aarch64.

Each seeded function is run on several inputs. A run counts if the interpreter gives it a
defined result, and a function counts if one of its runs does and llc can compile it.
Where the two differ, it names the fault from docs/llvm-faults.md, or else exits with 1.

Needs Debian's llvm-22, clang-22, lld-22, libc6-dev-arm64-cross, libgcc-12-dev-arm64-cross
and qemu-user.
"""

import argparse
import os
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import random_mir

BATCH = 50
TRIPLE = "aarch64-linux-gnu"
PASSES = "aarch64-O0-prelegalizer-combiner,legalizer"
LLC = ["llc-22", f"-mtriple={TRIPLE}", "-O0", "-x", "mir", "-start-after=irtranslator"]
LLC += ["-global-isel", "-global-isel-abort=2"]
Inputs = tuple[int, int, int]


def run(*command: str | Path, stdin: str = "") -> subprocess.CompletedProcess[str]:
    environment = {**os.environ, "LLVM_DISABLE_SYMBOLIZATION": "1"}
    return subprocess.run(
        command,
        input=stdin,
        capture_output=True,
        text=True,
        env=environment,
        check=False,
    )


def source(numbers: list[int]) -> str:
    return "".join(random_mir.function(number, "executable") for number in numbers)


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


def compiled(numbers: list[int], scratch: Path) -> tuple[list[int], list[Path]]:
    """The functions that llc compiles with GlobalISel, and the objects that hold them."""
    path = scratch / f"{numbers[0]}-{len(numbers)}.o"
    done = run(*LLC, "-filetype=obj", "-o", path, stdin=source(numbers))
    if done.returncode == 0:
        failed = set(map(int, re.findall(r"fallback path for f(\d+)", done.stderr)))
        return [number for number in numbers if number not in failed], [path]
    if len(numbers) == 1:
        return [], []
    half = len(numbers) // 2
    low, high = compiled(numbers[:half], scratch), compiled(numbers[half:], scratch)
    return low[0] + high[0], low[1] + high[1]


def executed(calls: list[tuple[int, Inputs]], objects: list[Path], scratch: Path) -> list[int]:
    lines = ["int printf(const char *, ...);", "typedef unsigned long u;"]
    lines += [f"u f{number}(u, u, u);" for number in {number for number, _ in calls}]
    lines += ["int main(void) {"]
    lines += [f'printf("%lu\\n", f{number}({a}ul, {b}ul, {c}ul));' for number, (a, b, c) in calls]
    program = scratch / "program"
    clang = ["clang-22", f"--target={TRIPLE}", "-fuse-ld=lld", "-static"]
    built = run(
        *clang,
        *objects,
        "-x",
        "c",
        "-",
        "-lm",
        "-o",
        program,
        stdin="\n".join([*lines, "}"]),
    )
    done = run("qemu-aarch64", program) if built.returncode == 0 else built
    if done.returncode:
        sys.exit(f"{done.args[0]} ended with status {done.returncode}\n{done.stderr}")
    return list(map(int, done.stdout.split()))


def llvm_fault(gisel: str, number: int) -> str:
    """What LLVM does wrong in this function, if anything is known."""
    if re.search(r"mrs\s+[dq]\d+, NZCV", run(*LLC, stdin=source([number])).stdout):
        return "G_UNMERGE_VALUES is selected as a read of NZCV"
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
            numbers, objects = compiled(list(range(first, min(first + BATCH, end))), Path(scratch))
            expected = {
                (number, inputs): value
                for inputs in input_sets(first)
                for number, value in interpreted(options.gisel, numbers, inputs).items()
            }
            results = executed(list(expected), objects, Path(scratch))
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

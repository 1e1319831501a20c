#!/usr/bin/env python3
"""Run `gisel --check` over a corpus, and count and time its verdicts.

A suite is one of parity.py's, or `random`. Erasing dead code does not count as a step.
A step's time is that between its line and the one before, so it includes reading the
function and running the passes when it is the function's first.
"""

import argparse
import collections
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import parity
import random_mir

SUITES = ["prelegalizer", "legalizer", "postlegalizer", "O0", "programs", "random"]
VERDICTS = ["proved", "tested", "counterexample", "unknown"]
LINE = re.compile(r"(\w+) (.+?) step (\d+) (.*)")


@dataclass
class Step:
    verdict: str
    name: str
    place: str
    seconds: float
    details: list[str] = field(default_factory=list)


def checked(gisel: str, args: list[str]) -> list[Step]:
    steps: list[Step] = []
    command = [gisel, "--check", *args]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as run:
        last = time.perf_counter()
        for line in run.stdout or []:
            if match := LINE.match(line):
                now = time.perf_counter()
                place = f"{match[2]} step {match[3]}: {' '.join(args)}"
                steps.append(Step(match[1], match[4], place, now - last))
                last = now
            else:
                steps[-1].details.append(line.rstrip())
    if run.returncode not in (0, 1, 2, 3):
        sys.exit(f"{' '.join(command)} ended with status {run.returncode}")
    return [step for step in steps if step.name != "dead code"]


def commands(suite: str, options: argparse.Namespace, scratch: Path) -> Iterator[list[str]]:
    if suite == "random":
        passes = ",".join(parity.PASSES.values())
        for profile in ("combine", "legalize"):
            path = scratch / f"{profile}.mir"
            path.write_text(random_mir.module(options.seed, options.count // 2, profile))
            yield ["-mtriple=aarch64", f"-run-pass={passes}", "-global-isel-abort=2", str(path)]
        return
    if suite == "programs":
        cases = parity.program_cases(options.programs)
    else:
        cases = parity.lit_cases(suite, options.tests)
    for case in cases:
        if options.only in case.path.name:
            yield [*case.target, *case.action, str(case.path)]


def summary(suite: str, steps: list[Step]) -> str:
    counts = collections.Counter(step.verdict for step in steps)
    shares = (f"{word} {counts[word]} ({counts[word] / len(steps):.1%})" for word in VERDICTS)
    times = [1000 * step.seconds for step in steps]
    timing = f"median {statistics.median(times):.2f} ms, slowest {max(times):.0f} ms"
    return f"{suite}: {len(steps)} steps, {', '.join(shares)}; {timing}"


def show(steps: list[Step], verdict: str, examples: int) -> None:
    groups = collections.defaultdict(list)
    for step in steps:
        if step.verdict == verdict:
            groups[re.sub(r" (<|[sp]\d).*", "", step.name)].append(step)
    for name, group in sorted(groups.items()):
        print(f"{verdict} {len(group)}x {name}")
        for step in group[:examples]:
            print(f"  {step.place}", *step.details[:1], sep="\n  ")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("suites", nargs="+", choices=SUITES, metavar="SUITE", help=", ".join(SUITES))
    parser.add_argument("--gisel", default="target/release/gisel")
    parser.add_argument("--tests", type=Path, help="llvm/test/CodeGen/AArch64/GlobalISel in an LLVM checkout")
    parser.add_argument("--programs", type=Path, default=Path(__file__).parent / "programs", help="a folder of C files")
    parser.add_argument("--only", default="", help="only files whose name contains this")
    parser.add_argument("--seed", type=int, default=0, help="the first random function")
    parser.add_argument("--count", type=int, default=2000, help="how many random functions")
    parser.add_argument("--proposals", action="store_true", help="use the Proposals preset")
    parser.add_argument("--show", choices=VERDICTS, action="append", default=[], help="list these steps by rule")
    parser.add_argument("--examples", type=int, default=1, help="how many to list for each rule")
    options = parser.parse_args()
    if not options.tests and set(options.suites) - {"programs", "random"}:
        parser.error("these suites need --tests")
    preset = ["--proposals"] * options.proposals
    for suite in options.suites:
        with tempfile.TemporaryDirectory() as scratch:
            runs = commands(suite, options, Path(scratch))
            steps = [step for args in runs for step in checked(options.gisel, preset + args)]
        for verdict in options.show:
            show(steps, verdict, options.examples)
        print(summary(suite, steps) if steps else f"{suite}: no steps")


if __name__ == "__main__":
    main()

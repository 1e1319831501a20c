#!/usr/bin/env python3
"""Run `gisel --check` over a corpus, and count and time its verdicts.

A suite is one of parity.py's, or from the generator: `random` functions, `variants` of the rules'
examples, or single `opcodes`.
With --proposals, every other generated function has G_POISON in place of undef.

Erasing dead code does not count as a step.
A step's time is that between its line and the one before, so it includes reading the
function and running the passes when it is the function's first.
"""

import argparse
import collections
import functools
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import combiner_sweep
import generated
import parity
from legalizer_sweep import Bodies, bodies

GENERATED = ["random", "variants", "opcodes"]
SUITES = ["prelegalizer", "legalizer", "postlegalizer", "O0", "programs", *GENERATED]
VERDICTS = ["proved", "tested", "counterexample", "unknown"]
LINE = re.compile(r"(\w+) (.+?) step (\d+) (.*)")


@dataclass
class Step:
    verdict: str
    name: str
    function: str
    number: str
    args: list[str]
    seconds: float
    details: list[str] = field(default_factory=list)


def checked(gisel: str, args: list[str]) -> list[Step]:
    steps: list[Step] = []
    command = [gisel, "--check", *args]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as run:
        last = time.perf_counter()
        for line in run.stdout or []:
            if match := LINE.match(line):
                now = time.perf_counter()
                steps.append(Step(match[1], match[4], match[2], match[3], args, now - last))
                last = now
            else:
                steps[-1].details.append(line.rstrip())
    if run.returncode not in (0, 1, 2, 3):
        sys.exit(f"{' '.join(command)} ended with status {run.returncode}")
    return [step for step in steps if step.name != "dead code"]


def files(suite: str, options: argparse.Namespace) -> dict[str, str]:
    kinds = {"random": ["combine", "legalize"], "variants": [suite]}.get(suite)
    kinds = kinds or generated.opcodes()
    numbers = range(options.seed, options.seed + max(options.count // len(kinds), 1))
    return {kind: generated.file(kind, numbers) for kind in kinds}


@functools.cache
def output(command: str, text: str) -> Bodies:
    return bodies(combiner_sweep.output_of(f"{command} -x mir -o - -", text, 120) or "")


def confirm(steps: list[Step], gisel: str, is_generated: bool) -> str:
    """Whether llc-22 makes the same code of each function that has a counterexample."""
    wrong = {(it.function, *it.args) for it in steps if it.verdict == "counterexample"}
    alike, unanswered = 0, 0
    for function, *args, path in sorted(wrong):
        text = Path(path).read_text()
        # Alone where it can be, so that a crash on another function does not matter.
        if is_generated or not re.search(r"^--- \|", text, re.MULTILINE):
            name = re.compile(rf"^name: +{re.escape(function)}$", re.MULTILINE)
            text = "".join(filter(name.search, generated.separately(text)))
        ours = output(" ".join([gisel, *args]), text).get(function)
        theirs = output(" ".join(["llc-22", *args]), text).get(function)
        alike += theirs is not None and ours == theirs
        unanswered += theirs is None
        if ours != theirs:
            print(f"llc-22 {'differs' if theirs else 'fails'} on {function} of {path}")
    return f"  {len(wrong)} functions have a counterexample: llc-22 makes the same of {alike}, and fails on {unanswered}"


def commands(suite: str, options: argparse.Namespace, scratch: Path) -> Iterator[list[str]]:
    if suite in GENERATED:
        for name, text in files(suite, options).items():
            if options.proposals:
                functions = text.split("---\n")
                functions[::2] = [it.replace("G_IMPLICIT_DEF", "G_POISON") for it in functions[::2]]
                text = "---\n".join(functions)
            path = scratch / f"{name}.mir"
            path.write_text(text)
            yield [
                *combiner_sweep.TRIPLE.split(),
                "-run-pass=legalizer" if suite == "opcodes" else combiner_sweep.PASSES["pipeline"],
                str(path),
            ]
        return
    if suite == "programs":
        cases = parity.program_cases(parity.PROGRAMS)
    else:
        cases = parity.lit_cases(suite, options.tests)
    for case in cases:
        if options.only in case.path.name:
            yield [*case.target, *case.action, str(case.path)]


def summary(suite: str, steps: list[Step]) -> str:
    counts = collections.Counter(step.verdict for step in steps)
    shares = (f"{word} {counts[word]} ({counts[word] / len(steps):.1%})" for word in VERDICTS)
    slowest = max(steps, key=lambda step: step.seconds)
    times = [1000 * step.seconds for step in steps]
    timing = f"median {statistics.median(times):.2f} ms, slowest {max(times):.0f} ms ({slowest.function} step {slowest.number})"
    return f"{suite}: {len(steps)} steps, {', '.join(shares)}; {timing}"


def show(steps: list[Step], verdict: str, examples: int) -> None:
    groups = collections.defaultdict(list)
    for step in steps:
        if step.verdict == verdict:
            groups[re.sub(r" (<|[sp]\d).*", "", step.name)].append(step)
    for name, group in sorted(groups.items()):
        print(f"{verdict} {len(group)}x {name}")
        for step in group[:examples]:
            print(
                f"  {step.function} step {step.number}: {' '.join(step.args)}",
                *step.details[:1],
                sep="\n  ",
            )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument(
        "suites", nargs="+", choices=SUITES, metavar="SUITE", help=", ".join(SUITES)
    )
    parser.add_argument("--gisel", default="target/release/gisel")
    parser.add_argument(
        "--tests",
        type=Path,
        help="llvm/test/CodeGen/AArch64/GlobalISel in an LLVM checkout",
    )
    parser.add_argument("--only", default="", help="only files whose name contains this")
    parser.add_argument("--seed", type=int, default=0, help="the first random function")
    parser.add_argument("--count", type=int, default=2000, help="how many random functions")
    parser.add_argument("--proposals", action="store_true", help="use the Proposals preset")
    parser.add_argument(
        "--confirm", action="store_true", help="ask llc-22 about each counterexample"
    )
    parser.add_argument(
        "--show",
        choices=VERDICTS,
        action="append",
        default=[],
        help="list these steps by rule",
    )
    parser.add_argument("--examples", type=int, default=1, help="how many to list for each rule")
    options = parser.parse_args()
    if not options.tests and set(options.suites) - {"programs", *GENERATED}:
        parser.error("these suites need --tests")
    preset = ["--proposals"] * options.proposals
    for suite in options.suites:
        with tempfile.TemporaryDirectory() as scratch:
            runs = commands(suite, options, Path(scratch))
            steps = [step for args in runs for step in checked(options.gisel, preset + args)]
            is_generated = suite in GENERATED
            confirmed = [confirm(steps, options.gisel, is_generated)] if options.confirm else []
        for verdict in options.show:
            show(steps, verdict, options.examples)
        print(
            summary(suite, steps) if steps else f"{suite}: no steps",
            *confirmed,
            sep="\n",
        )


if __name__ == "__main__":
    main()

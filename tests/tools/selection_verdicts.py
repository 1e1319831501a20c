#!/usr/bin/env python3
"""Check every step of the six passes that come with the whole pipeline, and count the verdicts.

`programs` is the C libraries, and `codegen` is LLVM's tests in IR. Each pass is given what llc makes
of the input up to that pass. `patterns` is an example of each selection pattern.
Erasing dead code does not count as a step, nor does dropping the types at the end of selection.
"""

import argparse
import collections
import re
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import parity
from verdicts import VERDICTS, Step, checked, show, summary

STAGES = ["localizer", "loadstore", "lowering", "regbankselect", "select", "postselect"]


def cases(suite: str, options: argparse.Namespace) -> list[parity.Case]:
    if suite == "patterns":
        action = ("-run-pass=instruction-select", parity.KEEP_GOING)
        paths = sorted(options.patterns.glob("llvm/*.mir"))
        return [
            parity.Case("stages/select", path, parity.run_lines(path)[0][0], action)
            for path in paths
            if re.search(options.only, path.name)
        ]
    group = "pipeline/tests" if suite == "codegen" else "pipeline/programs"
    wholes = parity.pipeline_cases(options.codegen, options.llvm)
    wanted = (it for it in wholes if it.suite == group and re.search(options.only, it.path.name))
    return [case for whole in wanted for case in parity.stage_cases(whole)]


def steps_of(case: parity.Case, options: argparse.Namespace) -> list[Step]:
    args = [f"--llvm={options.llvm}", *case.target, *case.action, str(case.path)]
    return [it for it in checked(options.gisel, args) if it.name not in ("types", "stopped")]


def reasons(steps: list[Step]) -> Iterator[str]:
    unknown = (step.details[0] for step in steps if step.verdict == "unknown")
    counts = collections.Counter(re.sub(r"%\w+", "%", reason) for reason in unknown)
    return (f"{count:7}{reason}" for reason, count in counts.most_common(30))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("suites", nargs="+", choices=["programs", "codegen", "patterns"])
    parser.add_argument("--gisel", default="target/release/gisel")
    parser.add_argument("--llvm", type=int, choices=[22, 23], default=23)
    parser.add_argument("--codegen", type=Path, help="llvm/test/CodeGen/AArch64 in a checkout")
    parser.add_argument("--patterns", type=Path, help="where `--example patterns` wrote")
    parser.add_argument("--stage", choices=STAGES, action="append")
    parser.add_argument("--only", default="", help="only files whose name matches this")
    parser.add_argument("--show", choices=VERDICTS, action="append", default=[])
    parser.add_argument("--examples", type=int, default=1, help="how many to list for each rule")
    parser.add_argument("--jobs", type=int, default=2)
    options = parser.parse_args()
    for suite, folder in [("codegen", options.codegen), ("patterns", options.patterns)]:
        if suite in options.suites and not folder:
            sys.exit(f"{suite} needs its folder: see --help")
    for suite in options.suites:
        every = cases(suite, options)
        for name in options.stage or STAGES:
            wanted = [case for case in every if case.suite == f"stages/{name}"]
            with ThreadPoolExecutor(options.jobs) as pool:
                runs = [pool.submit(steps_of, case, options) for case in wanted]
            steps = [step for run in runs for step in run.result()]
            for verdict in options.show:
                show(steps, verdict, options.examples)
            title = f"{suite}, {name}"
            print(summary(title, steps) if steps else f"{title}: no steps", flush=True)
            print(*reasons(steps), sep="\n")


if __name__ == "__main__":
    main()

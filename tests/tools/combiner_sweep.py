#!/usr/bin/env python3
"""Run seeded random functions through the pipeline in both gisel and llc, and compare.

Sources:
  ours      the generator's profile `combine`, which favours flags and constants
  variants  the generator's variants of the rules' own examples
  stress    llvm-stress-22, through llc's IR translator

A function counts as alike if both print the same body, once unnamed registers are renumbered.
Functions that llc refuses, crashes on or hangs on are left out.
"""

import argparse
import difflib
import hashlib
import json
import os
import re
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import generated
from legalizer_sweep import CACHE, FAILED, Bodies, bodies

PASSES = {
    "pipeline": "-run-pass=aarch64-prelegalizer-combiner,legalizer,aarch64-postlegalizer-combiner",
    "prelegalizer": "-run-pass=aarch64-prelegalizer-combiner",
    "postlegalizer": "-run-pass=legalizer,aarch64-postlegalizer-combiner",
    "O0": "-O0 -run-pass=aarch64-O0-prelegalizer-combiner,legalizer",
}
SOURCES = ["ours", "variants", "stress"]
BATCH = 25
# The bits of each format, and those of its fraction.
FORMATS = {"half": (16, 10), "float": (32, 23), "double": (64, 52)}
NOT_FINITE = re.compile(r"(?<=G_FCONSTANT )(half|float|double) ([+-])(inf|\w?nan)(?:\((\w+)\))?")
TRIPLE = "-mtriple=aarch64-linux-gnu -global-isel-abort=2"


def output_of(command: str, text: str = "", seconds: int = 20) -> str | None:
    try:
        return subprocess.check_output(
            ["prlimit", f"--as={2 << 30}", "--core=0", *command.split()],
            input=text,
            text=True,
            stderr=subprocess.DEVNULL,
            timeout=seconds,
            env={**os.environ, "LLVM_DISABLE_SYMBOLIZATION": "1"},
        )
    except (subprocess.CalledProcessError, subprocess.TimeoutExpired):
        return None


def stress(numbers: range, llvm: int) -> str | None:
    modules = [output_of(f"llvm-stress-22 -seed={it} -size={10 + it % 40}") for it in numbers]
    functions = [it[it.index("define") :] for it in modules if it]
    translate = f"llc-{llvm} {TRIPLE} -global-isel -stop-after=irtranslator -o -"
    mir = output_of(translate, "".join(functions))
    return mir and NOT_FINITE.sub(as_bits, mir)


def as_bits(literal: re.Match[str]) -> str:
    """llc-23 prints `double -inf` and `float +nan(0x3)`, but in MIR it reads only their bits."""
    name, sign, kind, payload = literal.groups()
    width, fraction = FORMATS[name]
    quiet = (kind in ("qnan", "nan")) << (fraction - 1)
    exponent = (1 << (width - 1)) - (1 << fraction)
    bits = (sign == "-") << (width - 1) | exponent | quiet | int(payload or "0", 16)
    return f"{name} f0x{bits:0{width // 4}X}"


def generate(source: str, numbers: range, llvm: int) -> str | None:
    if source == "stress":
        return stress(numbers, llvm)
    return generated.file("combine" if source == "ours" else source, numbers, llvm)


def cases(source: str, numbers: range, flags: str, llvm: int) -> list[tuple[str, Bodies]]:
    """Inputs with what llc makes of them. A batch that it does not get through is halved."""
    text = generate(source, numbers, llvm)
    output = text and output_of(f"llc-{llvm} {flags}", text, 5)
    if text and output:
        return [(text, bodies(output))]
    half = len(numbers) // 2
    parts = [numbers[:half], numbers[half:]] if half else []
    return [case for part in parts for case in cases(source, part, flags, llvm)]


def cached_cases(source: str, numbers: range, flags: str, llvm: int) -> list[tuple[str, Bodies]]:
    key = f"{llvm} {flags} {numbers if source == 'stress' else generate(source, numbers, llvm)}"
    path = CACHE / hashlib.sha256(key.encode()).hexdigest()[:24]
    if not path.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(cases(source, numbers, flags, llvm)))
    return [(text, expected) for text, expected in json.loads(path.read_text())]


def compare(source: str, numbers: range, options: argparse.Namespace) -> tuple[Counter[str], str]:
    flags = f"{TRIPLE} {PASSES[options.passes]} {options.flags} -x mir -o - -"
    score: Counter[str] = Counter()
    report, llvm = [], options.llvm
    for text, expected in cached_cases(source, numbers, flags, llvm):
        got = bodies(output_of(f"{options.gisel} --llvm={llvm} {flags}", text) or "")
        for name, want in expected.items():
            have = got.get(name, [])
            score.update(lost=int(not have), compared=int(want != FAILED))
            score.update(alike=int(have == want != FAILED))
            if options.diff and have != want != FAILED:
                diff = list(difflib.unified_diff(want, have, lineterm="", n=2))[2:]
                report += [
                    f"{name}\n",
                    *(f"  {line}\n" for line in diff[: options.diff]),
                ]
    return score, "".join(report)


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--gisel", default="target/release/gisel")
    parser.add_argument("--llvm", type=int, choices=(22, 23), default=22)
    parser.add_argument("--source", choices=SOURCES, action="append", help="all by default")
    parser.add_argument("--passes", choices=PASSES, default="pipeline")
    parser.add_argument(
        "--flags", default="", help="more flags for both, as in --flags=-mattr=+cssc"
    )
    parser.add_argument("--seed", type=int, default=0, help="the number of the first function")
    parser.add_argument("--count", type=int, default=1000, help="functions from each source")
    parser.add_argument("--diff", type=int, default=0, metavar="LINES", help="for each mismatch")
    parser.add_argument("--show", action="store_true", help="print the inputs instead")
    parser.add_argument("--min", type=float, default=0, help="exit 1 under this percentage")
    options = parser.parse_args()
    numbers = range(options.seed, options.seed + options.count)
    is_short = False
    for source in options.source or SOURCES:
        if options.show:
            print(generate(source, numbers, options.llvm), end="")
            continue
        total: Counter[str] = Counter()
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            jobs = [
                pool.submit(compare, source, numbers[at : at + BATCH], options)
                for at in range(0, len(numbers), BATCH)
            ]
            for score, report in (job.result() for job in jobs):
                total.update(score)
                print(report, end="")
        share = 100 * total["alike"] / max(total["compared"], 1)
        print(
            f"{source}: {total['alike']}/{total['compared']} alike, {share:.1f}%; no answer from gisel: {total['lost']}"
        )
        is_short |= share < options.min or total["lost"] > 0
    return int(is_short)


if __name__ == "__main__":
    sys.exit(main())

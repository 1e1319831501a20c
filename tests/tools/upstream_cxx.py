#!/usr/bin/env python3
"""Run LLVM's Combine.td with its CombinerHelper*.cpp, and compare with gisel's built-in rules.

The inputs are variants of the rules' examples, and all rules are on.
"""

import argparse
import subprocess
import sys

import generated
from combiner_sweep import PASSES, TRIPLE
from legalizer_sweep import bodies
from upstream_rules import RULES


def run(command: list[str], text: str = "") -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, input=text, capture_output=True, text=True, check=False)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "sources", nargs="*", help="llvm/lib/CodeGen/GlobalISel/CombinerHelper*.cpp"
    )
    parser.add_argument("--gisel", default="target/release/gisel")
    parser.add_argument("--count", type=int, default=5000, help="functions")
    options = parser.parse_args()
    files = [RULES, *options.sources]
    tally = run([options.gisel, "rules", *files]).stdout.splitlines()[-1]
    text = generated.file("variants", range(options.count))
    command = [options.gisel, *f"{TRIPLE} {PASSES['prelegalizer']} -x mir -o - -".split()]
    built_in = run(command, text)
    from_text = run([*command, "-global-isel-abort=2", *(f"--rules={it}" for it in files)], text)
    want, have = bodies(built_in.stdout), bodies(from_text.stdout)
    different = [name for name, body in want.items() if body != have.get(name)]
    print(*(line for line in from_text.stderr.splitlines() if ": note: " not in line), sep="\n")
    print(f"{tally}\n{len(different)} of {len(want)} functions differ: {' '.join(different)}")
    return int(bool(different) or not want)


if __name__ == "__main__":
    sys.exit(main())

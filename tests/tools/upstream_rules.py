#!/usr/bin/env python3
"""Load LLVM's Combine.td into gisel, run each rule that has no C++ alone, and compare with llc-22.

The inputs are variants of the rule's example. A rule passes if it fires on one, and all are alike.
"""

import argparse
import json
import subprocess
import sys

import generated
from combiner_sweep import PASSES, TRIPLE, output_of
from legalizer_sweep import bodies

INCLUDE = "/usr/include/llvm-22"
RULES = f"{INCLUDE}/llvm/Target/GlobalISel/Combine.td"
ONLY = "--aarch64prelegalizercombiner-only-enable-rule"


def rules_without_code() -> list[str]:
    text = f'include "llvm/Target/Target.td"\ninclude "{RULES}"\n'
    records = json.loads(
        subprocess.check_output(
            ["llvm-tblgen-22", f"-I{INCLUDE}", "--dump-json"], input=text, text=True
        )
    )
    names: list[str] = records["!instanceof"]["GICombineRule"]
    return [
        name
        for name in names
        if not any("[{" in records[name][it]["printable"] for it in ("Action0", "Action1"))
    ]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gisel", default="target/release/gisel")
    parser.add_argument("--count", type=int, default=60, help="variants for each rule")
    options = parser.parse_args()
    rows = [
        line.split()
        for line in subprocess.check_output([options.gisel, "rules"], text=True).splitlines()
    ]
    column = rows[0].index("rule")
    numbers = {row[column].rstrip(":"): row[0] for row in rows if len(row) > column}
    flags, failures = f"{TRIPLE} {PASSES['prelegalizer']} -x mir -o - -", 0
    names = rules_without_code()
    for name in names:
        if name not in numbers:
            print(f"{name}: not in llc-22's AArch64 combiners")
            continue
        text = generated.file(f"variants={name}", range(options.count))
        idle, want, have = (
            bodies(output_of(f"{command} {flags}", text) or "")
            for command in (
                f"{options.gisel} --aarch64prelegalizercombiner-disable-rule=*",
                f"llc-22 {ONLY}={numbers[name]}",
                f"{options.gisel} --rules {RULES} {ONLY}={name}",
            )
        )
        fired = sum(body != idle.get(it) for it, body in want.items())
        different = [it for it, body in want.items() if body != have.get(it)]
        print(
            f"{name}: fires on {fired} of {len(want)}, differs on {' '.join(different) or 'none'}"
        )
        failures += bool(different or not fired)
    print(f"{len(names)} rules, {failures} failed")
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())

#!/usr/bin/env python3
"""Run the tests that `gisel export` writes under the real llc, lit and FileCheck.

Each input is a lit test of LLVM's on which gisel's output equals llc's. Every third one is
exported with some rules switched off by name. Needs Debian's llvm-22 and llvm-22-tools.
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

import parity

SUITES = ["prelegalizer", "legalizer", "postlegalizer", "ir"]
SWITCH = "--aarch64prelegalizercombiner-disable-rule=copy_prop,identity_combines"
LIT_CONFIG = """import os, lit.formats
config.name = "exports"
config.suffixes = [".mir", ".ll"]
config.test_format = lit.formats.ShTest()
config.environment["PATH"] = "/usr/lib/llvm-22/bin:" + os.environ["PATH"]
config.substitutions.append((r"\\bllc ", "llc-{llvm} "))
"""


def matching_functions(gisel: str, case: parity.Case, llvm: int) -> int:
    """How many functions the file has, or 0 unless gisel matches llc on all of them."""
    args, from_mir = case.target + case.action, case.suite != "ir"
    wanted = parity.bodies(parity.llc_output(case.path, args, llvm=llvm).read_text(), from_mir)
    output, _ = parity.run(gisel, [f"--llvm={llvm}", *args, str(case.path)])
    return len(wanted) if parity.bodies(output or "", from_mir) == wanted else 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gisel", default="target/release/gisel")
    parser.add_argument(
        "--tests", type=Path, required=True, help="llvm/test/CodeGen/AArch64/GlobalISel"
    )
    parser.add_argument("--llvm", type=int, choices=(22, 23), default=22)
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take each Nth input")
    options = parser.parse_args()

    cases = [case for suite in SUITES for case in parity.lit_cases(suite, options.tests)]
    functions = 0
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "lit.cfg.py").write_text(LIT_CONFIG.format(llvm=options.llvm))
        for number, case in enumerate(cases[:: options.every]):
            if count := matching_functions(options.gisel, case, options.llvm):
                functions += count
                args = [
                    f"--llvm={options.llvm}",
                    *case.target,
                    *case.action,
                    *([SWITCH] if number % 3 == 0 else []),
                ]
                test = Path(folder, f"{number}-{case.path.name}")
                subprocess.run([options.gisel, "export", *args, case.path, "-o", test], check=True)
        print(f"exported {functions} functions", flush=True)
        return subprocess.run(["lit-22", "-sv", folder], check=False).returncode


if __name__ == "__main__":
    sys.exit(main())

#!/usr/bin/env python3
"""Which of LLVM's faults give a wrong value when llc compiles plain IR, under qemu-aarch64?

Each file of tests/from-ir has `i64 @run()`, and a comment with the RIGHT result. Each release
compiles it by GlobalISel at -O0 and -O2, and by SelectionDAG at -O2 for comparison. It exits with 1 if
docs/llvm-faults.md does not link exactly the files that GlobalISel gets wrong.
See native.py for what it needs.
"""

import argparse
import re
import sys
import tempfile
from pathlib import Path

import native

ROOT = Path(__file__).parents[2]
SELECTORS = {
    f"{llc} {name}": [llc, *flags]
    for llc in ("llc-22", "llc-23")
    for name, flags in {
        "GlobalISel -O0": ["-O0", "-global-isel", "-global-isel-abort=2"],
        "GlobalISel -O2": ["-O2", "-global-isel", "-global-isel-abort=2"],
        "SelectionDAG": ["-O2", "-global-isel=false"],
    }.items()
}
MAIN = 'int printf(const char *, ...); long run(void); int main(void) { printf("0x%lx", run()); }'


def result(path: Path, command: list[str], scratch: Path) -> str:
    code, program = scratch / "code.o", scratch / "program"
    llc, *flags = command
    done = native.run(llc, f"-mtriple={native.TRIPLE}", *flags, "-filetype=obj", path, "-o", code)
    if done.returncode or "fallback path for f" in done.stderr:
        return "not compiled"
    if "-mtriple=aarch64_be" in flags:
        return "not run"
    native.link(MAIN, [code], program)
    done = native.run("qemu-aarch64", program)
    return "a crash" if done.returncode else done.stdout


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--only", default="", help="only files whose name contains this")
    options = parser.parse_args()
    page, is_stale = (ROOT / "docs/llvm-faults.md").read_text(), False
    for path in sorted((ROOT / "tests/from-ir").glob(f"*{options.only}*.ll".replace("**", "*"))):
        right = re.findall(r"; RIGHT: (.*)", path.read_text())[0]
        own = " ".join(re.findall(r"; FLAGS: (.*)", path.read_text())).split()
        with tempfile.TemporaryDirectory() as scratch:
            results = {
                name: result(path, flags + own, Path(scratch)) for name, flags in SELECTORS.items()
            }
        others = {name: it for name, it in results.items() if it != right}
        is_wrong = any("Global" in name and "not " not in it for name, it in others.items())
        details = "".join(f"; {name}: {it}" for name, it in others.items())
        print(f"{path.stem}: {'WRONG' if is_wrong else 'right'} ({right}{details})")
        is_stale |= is_wrong != (f"from-ir/{path.name}" in page)
    return int(is_stale)


if __name__ == "__main__":
    sys.exit(main())

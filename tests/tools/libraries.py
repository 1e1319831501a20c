#!/usr/bin/env python3
"""Compare gisel with llc on what clang and rustc make of whole programs, at -O0 and -O2.

The stage `irtranslator` starts from the module that llc's passes on IR leave. Any other pass is
fed with llc's output from the pass before. `whole` goes from the module to selected instructions
in one run. Functions are compared as in parity.py, with their branch probabilities.

Needs Debian's llvm-22, clang-22 and libstdc++-12-dev-arm64-cross, and a rustc whose LLVM is no
newer than 22, after `rustup target add aarch64-unknown-linux-gnu`.
"""

import argparse
import difflib
import subprocess
import sys
import textwrap
from dataclasses import dataclass
from pathlib import Path

from parity import KEEP_GOING, PROGRAMS, bodies, cached, run

FROM_IR = ("-global-isel", "-start-before=irtranslator", KEEP_GOING)
FAILED = ["failedISel"]


@dataclass(frozen=True)
class Reference:
    """An llc, at one level of optimisation."""

    program: str
    level: str

    def output(self, path: Path, args: tuple[str, ...]) -> Path:
        def make() -> str:
            output, complaint = run(self.program, [self.level, *args, str(path)])
            if output is None:
                sys.exit(f"{self.program} fails on {path}: {complaint}")
            return output

        return cached(repr((self, args)) + path.read_text(), ".mir", make)

    def prepared(self, ir: Path) -> Path:
        """The module after llc's passes on IR."""
        mir = self.output(ir, ("-global-isel", "-stop-before=irtranslator")).read_text()
        module = mir.removeprefix("--- |\n").partition("\n...\n")[0]
        return cached(module, ".ll", lambda: textwrap.dedent(module) + "\n")

    def stage(self, ir: Path, name: str) -> tuple[Path, tuple[str, ...]]:
        """The input of a stage, and the arguments that run it."""
        if name == "whole":
            return ir, (*FROM_IR, "-stop-after=instruction-select")
        if name == "irtranslator":
            return ir, (*FROM_IR, "-stop-after=irtranslator")
        before = self.output(ir, (*FROM_IR, f"-stop-before={name}"))
        return before, (f"-run-pass={name}", KEEP_GOING)


def compiled(source: Path, level: str, options: argparse.Namespace) -> Path:
    flags = [f"--target={options.triple}", *(["-g"] if options.debug else []), *options.flag]
    if source.suffix == ".ll":
        return source
    if source.suffix == ".rs":
        flags += ["--edition=2024", "--crate-type=lib", f"-Copt-level={level[2:]}"]
        command = ["rustc", *flags, "-Ccodegen-units=1", "--emit=llvm-ir=-", str(source)]
    else:
        flags += ["-std=c++20"] if source.suffix == ".cpp" else []
        command = ["clang-22", *flags, level, "-w", "-S", "-emit-llvm", "-o", "-", str(source)]
    key = repr(command[:-1]) + source.read_text()
    return cached(key, ".ll", lambda: subprocess.check_output(command, text=True))


def compare(llc: Reference, ir: Path, stage: str, options: argparse.Namespace) -> tuple[int, int]:
    """How many functions are alike, of those that llc does not give up on."""
    path, action = llc.stage(ir, stage)
    wanted = bodies(llc.output(path, action).read_text(), probabilities=True)
    wanted = {name: body for name, body in wanted.items() if body != FAILED}
    args = [f"--llvm={options.llvm}", llc.level, *action, str(path)]
    output, complaint = run(options.gisel, args)
    if output is None:
        print(f"ERROR {' '.join(args)}\n  {complaint}")
        return 0, len(wanted)
    got = bodies(output, probabilities=True)
    differing = [name for name, body in wanted.items() if got.get(name) != body]
    for name in differing if options.diff else []:
        print(f"DIFF {name}: {' '.join(args)}")
        lines = difflib.unified_diff(wanted[name], got.get(name, []), lineterm="", n=2)
        print(*(f"  {line}" for line in list(lines)[2:40]), sep="\n")
    return len(wanted) - len(differing), len(wanted)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    ours = [PROGRAMS / "library.cpp", PROGRAMS / "library.rs"]
    parser.add_argument("sources", nargs="*", type=Path, default=ours, help="C, C++, Rust or IR")
    parser.add_argument("--gisel", default="target/release/gisel", help="default: %(default)s")
    parser.add_argument("--llvm", choices=("22", "23"), default="22")
    parser.add_argument("--stages", default="irtranslator,legalizer", help="default: %(default)s")
    parser.add_argument("--levels", default="0,2", help="default: %(default)s")
    parser.add_argument("--triple", default="aarch64-unknown-linux-gnu")
    parser.add_argument("--debug", action="store_true", help="compile with debug information")
    parser.add_argument("--flag", action="append", default=[], help="another for the compiler")
    parser.add_argument("--raw", action="store_true", help="skip llc's passes on IR")
    parser.add_argument("--diff", action="store_true", help="show each mismatch")
    parser.add_argument("--min", type=float, default=0, help="exit 1 if a row is under this %%")
    return parser.parse_args()


def main() -> int:
    options = parse_options()
    lowest = 100.0
    for source in options.sources:
        for level in options.levels.split(","):
            llc = Reference(f"llc-{options.llvm}", f"-O{level}")
            ir = compiled(source, llc.level, options)
            ir = ir if options.raw else llc.prepared(ir)
            for stage in options.stages.split(","):
                alike, count = compare(llc, ir, stage, options)
                percent = 100 * alike / max(count, 1)
                lowest = min(lowest, percent)
                print(f"{source.name:16} {llc.level} {stage:20} {alike}/{count} {percent:.1f}%")
                sys.stdout.flush()
    return int(lowest < options.min)


if __name__ == "__main__":
    sys.exit(main())

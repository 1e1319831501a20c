#!/usr/bin/env python3
"""Run the C libraries as gisel selects them, under qemu, and compare with clang's own build.

gisel goes from IR to selected instructions, and llc does the rest. A function that GlobalISel
gives up on is compiled by SelectionDAG, as it is in llc. Needs what native.py and parity.py need.
"""

import argparse
import re
import sys
import tempfile
from pathlib import Path

import native
from parity import KEEP_GOING, PROGRAMS

# Whether a product and a sum are fused is the compiler's choice, and changes results.
C_FLAGS = ["-idirafter", "/usr/include", "-w", "-ffp-contract=off"]
# llc cannot read back a stack object whose alloca has no name, nor can LLVM 22 select thread-locals.
C_FLAGS += ["-fno-discard-value-names", "-DSTBI_NO_THREAD_LOCALS"]
DRIVER = PROGRAMS / "driver" / "main.c"


def selected(source: Path, folder: Path, options: argparse.Namespace) -> Path:
    """An object file."""
    level, path = f"-O{options.level}", folder / f"{source.stem}.gisel.o"
    ir = native.output(*native.CLANG, *C_FLAGS, level, "-S", "-emit-llvm", "-o", "-", source)
    common = [level, "-global-isel", KEEP_GOING]
    gisel = [options.gisel, f"--llvm={options.llvm}", *common]
    mir = native.output(*gisel, "-stop-after=instruction-select", "-", stdin=ir)
    count, failed = (len(re.findall(it, mir)) for it in (r"\nname:", r"\nfailedISel: +true"))
    print(f"{source.name}: gisel selects {count - failed} of {count} functions")
    llc = [f"llc-{options.llvm}", *common, "-x", "mir", "-verify-machineinstrs", "-filetype=obj"]
    native.output(*llc, "-start-after=instruction-select", "-o", path, stdin=mir)
    return path


def clangs(source: Path, folder: Path, options: argparse.Namespace) -> Path:
    path = folder / f"{source.stem}.clang.o"
    native.output(*native.CLANG, *C_FLAGS, f"-O{options.level}", "-c", "-o", path, source)
    return path


def results(objects: list[Path], program: Path) -> list[str]:
    native.link(DRIVER.read_text(), objects, program, *C_FLAGS)
    return native.output("qemu-aarch64", program).splitlines()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gisel", default="target/release/gisel", help="default: %(default)s")
    parser.add_argument("--llvm", choices=("22", "23"), default="22")
    parser.add_argument("--level", choices=("0", "1", "2", "3"), default="2")
    options = parser.parse_args()
    sources = sorted(PROGRAMS.glob("*.c"))
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        ours, theirs = (
            results([build(source, folder, options) for source in sources], folder / "program")
            for build in (selected, clangs)
        )
    differing = [(a, b) for a, b in zip(ours, theirs, strict=True) if a != b]
    for a, b in differing[:10]:
        print(f"gisel: {a}\nclang: {b}")
    print(f"{len(ours) - len(differing)} of {len(ours)} results are clang's")
    return int(bool(differing))


if __name__ == "__main__":
    sys.exit(main())

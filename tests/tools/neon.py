#!/usr/bin/env python3
"""Write LLVM IR that calls each intrinsic of clang's arm_neon.h, one to a function.

The files go to DIR/codegen, which `parity.py stages --codegen DIR/codegen` reads. Needs clang-22.
"""

import argparse
import re
import subprocess
import sys
from pathlib import Path

FEATURES = ["fp16", "fp16fml", "bf16", "i8mm", "dotprod", "aes", "sha2", "sha3", "sm4"]
CLANG = ["clang-22", "--target=aarch64-linux-gnu", "-march=armv8.6-a+" + "+".join(FEATURES)]
CLANG += ["-ffreestanding", "-w", "-ferror-limit=0", "-x", "c", "-"]
PER_FILE = 400

# These need extensions that are not among the features above.
LATER = re.compile(r"mf8|fpm|^vluti|^vam(ax|in)|^vscale|^vldap|^vstl|^vmmlaq_f16")
FUNCTION = re.compile(r"^__ai .*\)\)\) (\w+) (v\w+)\((.*)\) \{", re.MULTILINE)
MACRO = re.compile(r"^#define (v\w+)\((.*)\) __extension__ \(\{ \\\n((?:.*\\\n)*)", re.MULTILINE)


def callers(header: str, constant: int) -> dict[str, str]:
    """A function for each intrinsic. One that needs constants gets this for each."""
    found = {}
    for result, name, parameters in FUNCTION.findall(header):
        arguments = ", ".join(re.findall(r"__p\d", parameters))
        found[name] = f"{result} f_{name}({parameters}) {{ return {name}({arguments}); }}"
    for name, names, body in MACRO.findall(header):
        types = {name: ty for ty, name in re.findall(r"(\w+) __s\w+ = (__p\w+);", body)}
        if re.match(r"v(ld|st)", name):
            types[names.split(", ")[0]] = "void *"
        parameters = ", ".join(f"{ty} {name}" for name, ty in types.items())
        arguments = ", ".join(it if it in types else str(constant) for it in names.split(", "))
        returned = re.search(r"(\w+) __ret\w*;", body)
        start = f"{returned[1]} f_{name}({parameters}) {{ return" if returned else None
        start = start or f"void f_{name}({parameters}) {{"
        found.setdefault(name, f"{start} {name}({arguments}); }}")
    return {name: caller for name, caller in found.items() if not LATER.search(name)}


def clang(functions: list[str], *flags: str) -> subprocess.CompletedProcess[str]:
    source = "\n".join(["#include <arm_neon.h>", *functions])
    return subprocess.run(
        [*CLANG, *flags], input=source, capture_output=True, text=True, check=False
    )


def accepted(functions: dict[str, str], *flags: str) -> dict[str, str]:
    errors = clang(list(functions.values()), *flags).stderr
    refused = {
        int(line) - 2 for line in re.findall(r"^<stdin>:(\d+):\d+: error", errors, re.MULTILINE)
    }
    return dict(item for line, item in enumerate(functions.items()) if line not in refused)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="DIR")
    folder = parser.parse_args().folder / "codegen"
    folder.mkdir(parents=True, exist_ok=True)
    resources = subprocess.check_output([CLANG[0], "-print-resource-dir"], text=True).strip()
    header = Path(resources, "include/arm_neon.h").read_text()

    # Most lanes and shifts may be 1. A vector of one lane has only lane 0.
    functions: dict[str, str] = {}
    for constant in (1, 0):
        rest = {name: it for name, it in callers(header, constant).items() if name not in functions}
        functions |= accepted(rest, "-fsyntax-only")

    ordered = [functions[name] for name in sorted(functions)]
    for number, start in enumerate(range(0, len(ordered), PER_FILE)):
        ir = clang(ordered[start : start + PER_FILE], "-O2", "-S", "-emit-llvm", "-o", "-")
        if ir.returncode:
            sys.exit(ir.stderr)
        (folder / f"neon-{number}.ll").write_text("; RUN: llc -global-isel\n" + ir.stdout)
    print(f"{len(ordered)} intrinsics in {folder}")


if __name__ == "__main__":
    main()

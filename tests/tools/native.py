"""Compiling MIR with llc-22, and running it under qemu-aarch64.

Needs Debian's llvm-22, clang-22, lld-22, libc6-dev-arm64-cross, libgcc-12-dev-arm64-cross
and qemu-user.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

import generated

TRIPLE = "aarch64-linux-gnu"
# With LSE, atomic instructions need no expansion in IR.
LLC = ["llc-22", f"-mtriple={TRIPLE}", "-mattr=+lse", "-O0", "-x", "mir"]
LLC += ["-start-after=irtranslator", "-global-isel", "-global-isel-abort=2"]
CLANG = ["clang-22", f"--target={TRIPLE}"]


def run(*command: str | Path, stdin: str = "") -> subprocess.CompletedProcess[str]:
    """With limits on time and memory, since llc can run away."""
    memory = [] if command[0] == "qemu-aarch64" else [f"--as={4 << 30}"]
    return subprocess.run(
        ["timeout", "60", "prlimit", "--core=0", *memory, *command],
        input=stdin,
        capture_output=True,
        text=True,
        env={**os.environ, "LLVM_DISABLE_SYMBOLIZATION": "1"},
        check=False,
    )


def output(*command: str | Path, stdin: str = "") -> str:
    done = run(*command, stdin=stdin)
    if done.returncode:
        sys.exit(f"{command[0]} ended with status {done.returncode}\n{done.stderr}")
    return done.stdout


def compiled(mir: str, path: Path) -> list[str]:
    """Writes an object file, and gives the functions in it that GlobalISel compiled."""
    module, documents = generated.split(mir)
    functions = {re.findall(r"name: +(\S+)", it)[0]: it for it in documents}
    while True:
        done = run(*LLC, "-filetype=obj", "-o", path, stdin=module + "".join(functions.values()))
        if done.returncode == 0:
            failed = re.findall(r"fallback path for (\w+)", done.stderr)
            return [name for name in functions if name not in failed]
        culprit = re.search(r"on function '@(\w+)'", done.stderr)
        if not culprit:
            sys.exit(f"llc-22 ended with status {done.returncode}\n{done.stderr}")
        del functions[culprit[1]]
        module = module.replace(f"define void @{culprit[1]}() {{ ret void }}", "")


def link(main: str, objects: list[Path], program: Path, *flags: str) -> None:
    """`main` is C code."""
    inputs = [*objects, "-x", "c", "-", "-lm"]
    output(*CLANG, "-fuse-ld=lld", "-static", *flags, *map(str, inputs), "-o", program, stdin=main)

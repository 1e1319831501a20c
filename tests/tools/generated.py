"""Functions from the engine's generator, through `engine/examples/generate`.

Build it with `cargo build --release --example generate`, or set GENERATE to where it is.
"""

import os
import re
import subprocess
from collections.abc import Iterable

PROGRAM = os.environ.get("GENERATE", "target/release/examples/generate")


def file(kind: str, numbers: Iterable[int], llvm: int = 22) -> str:
    """The program's own help lists the kinds."""
    return subprocess.check_output([PROGRAM, f"--llvm={llvm}", kind, *map(str, numbers)], text=True)


def opcodes(llvm: int = 22) -> list[str]:
    return file("opcodes", [], llvm).split()


def split(text: str) -> tuple[str, list[str]]:
    """A file's IR module, if it has one, and its functions."""
    documents = re.split(r"(?m)^(?=---)", text)
    module = "".join(it for it in documents if it.startswith("--- |"))
    return module, [it for it in documents if re.search(r"(?m)^name:", it)]


def separately(text: str) -> list[str]:
    """A file for each function, with the module's declarations but no other definition."""
    module, functions = split(text)

    def alone(function: str) -> str:
        name = re.findall(r"(?m)^name: +(\S+)", function)[0]
        return re.sub(rf"  define void @(?!{name}\().*\n", "", module) + function

    return [alone(function) for function in functions]

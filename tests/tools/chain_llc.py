#!/usr/bin/env python3
"""What `llc -run-pass=legalizer` would print if legality chains were compiled into it.

It builds chains/oracle.cpp and the chains against LLVM's libraries, which for release N are under
$LLVM_N_ROOT, or else /usr/lib/llvm-N.
"""

import argparse
import hashlib
import os
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import generated
from legalizer_sweep import CACHE, Bodies, bodies

HERE = Path(__file__).resolve().parent
COMPILER = ["g++", "-std=c++17", "-O0", "-fno-rtti", "-fno-access-control", "-DNDEBUG", "-w"]


@dataclass
class Job:
    name: str
    chains: str
    mir: str
    features: str = "+neon"


def cached(suffix: str, *parts: str) -> Path:
    CACHE.mkdir(parents=True, exist_ok=True)
    return CACHE / (hashlib.sha256("\0".join(parts).encode()).hexdigest()[:24] + suffix)


def declared_types(text: str, llvm: int) -> str:
    """Declarations of the predefined types that `text` names."""
    makers = {"s": "scalar", "i": "integer", "f": "floatIEEE"} if llvm >= 23 else {}
    lines = []
    for name, lanes, kind, bits in sorted(set(re.findall(r"\b((?:v(\d+))?([sifp])(\d+))\b", text))):
        ty = "LLT::pointer(0, 64)" if kind == "p" else f"LLT::{makers.get(kind, 'scalar')}({bits})"
        lines.append(f"const LLT {name} = {f'LLT::fixed_vector({lanes}, {ty})' if lanes else ty};")
    return "\n".join(lines)


class Oracle:
    """tests/tools/chains/oracle.cpp, with a library of the jobs' chains."""

    def __init__(self, llvm: int, jobs: list[Job]) -> None:
        sdk = Path(os.environ.get(f"LLVM_{llvm}_ROOT", f"/usr/lib/llvm-{llvm}"))
        self.llvm, self.include = llvm, ["-I", str(sdk / "include"), "-I", str(HERE / "chains")]
        source = HERE / "chains" / "oracle.cpp"
        program = cached("", source.read_text(), str(sdk))
        if not program.exists():
            shared = sorted((sdk / "lib").glob("libLLVM.so"))
            libraries = map(str, shared or sorted((sdk / "lib").glob("*.a")))
            linking = ["-rdynamic", "-fuse-ld=gold", "-Wl,--start-group", *libraries]
            self.compile([str(source), "-o", str(program), *linking, "-Wl,--end-group"])
        self.numbers = {it: at for at, it in enumerate(sorted({job.chains for job in jobs}))}
        self.library = self.compiled_chains()
        self.process = subprocess.Popen([program], stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def compile(self, arguments: list[str]) -> None:
        subprocess.run([*COMPILER, *self.include, *arguments], check=True)

    def compiled_chains(self) -> Path:
        # The types are made when the chains run, since LLVM 23 sets up their kinds at run time.
        text = '#include "oracle.h"\n' + "".join(
            f"struct C{at} : Chains {{ void run() {{\n{declared_types(chains, self.llvm)}\n"
            f"{{\n{chains}\n}} }} }};\n"
            f'extern "C" void chains{at}(C{at} &It) {{ It.run(); }}\n'
            for chains, at in self.numbers.items()
        )
        source, library = (cached(suffix, text, *self.include) for suffix in (".cpp", ".so"))
        if not library.exists():
            source.write_text(text)
            self.compile(["-shared", "-fPIC", str(source), "-o", str(library)])
        return library

    def ask(self, job: Job, mir: str) -> str:
        assert self.process.stdin and self.process.stdout
        head = f"{self.library} chains{self.numbers[job.chains]} {job.features} {len(mir.encode())}"
        self.process.stdin.write(f"{head}\n{mir}".encode())
        self.process.stdin.flush()
        answer = b""
        while not answer.endswith(b"\0"):
            answer += os.read(self.process.stdout.fileno(), 1 << 16) or sys.exit("the oracle ended")
        return answer[:-1].decode()

    def answer(self, job: Job) -> Bodies:
        """The bodies of the functions that LLVM gets through, and leaves valid."""
        whole = self.ask(job, job.mir)
        if not whole.endswith("crashed"):
            return bodies(whole)
        alone = (self.ask(job, it) for it in generated.separately(job.mir))
        return bodies("".join(it for it in alone if not it.endswith("crashed")))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("input", type=Path)
    parser.add_argument("--rules", type=Path, required=True)
    parser.add_argument("--llvm", type=int, choices=(22, 23), default=22)
    parser.add_argument("-mtriple", choices=["aarch64"])
    parser.add_argument("-run-pass", choices=["legalizer"])
    parser.add_argument("-mattr", default="+neon")
    parser.add_argument("-o", choices=["-"])
    options = parser.parse_args()
    job = Job("", options.rules.read_text(), options.input.read_text(), options.mattr)
    answer = Oracle(options.llvm, [job]).ask(job, job.mir)
    print(answer, end="")
    return int(answer.endswith("crashed") or re.search(r"failedISel: +true", answer) is not None)


if __name__ == "__main__":
    sys.exit(main())

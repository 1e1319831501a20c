#!/usr/bin/env python3
"""Legalize each generic opcode on random types with both gisel and llc, and compare.

The figure is the share of the cases that llc legalizes for which gisel prints the same body,
once unnamed registers are renumbered. Cases on which llc crashes or hangs are left out.
"""

import argparse
import difflib
import hashlib
import json
import os
import re
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import generated

CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "gisel-sweep"
TARGETS = [
    "-mtriple=aarch64-linux-gnu",
    "-mtriple=aarch64-linux-gnu -mattr=+fullfp16,+cssc,+lse,+dotprod,+bf16",
    "-mtriple=arm64-apple-ios",
    "-mtriple=aarch64-linux-gnu -mattr=+strict-align,+outline-atomics -O0",
]
FAILED = ["failedISel"]

Bodies = dict[str, list[str]]


def bodies(mir: str) -> Bodies:
    found = {}
    for document in re.split(r"^---.*\n", mir, flags=re.MULTILINE):
        name = re.search(r"^name: +(\S+)", document, re.MULTILINE)
        if name and re.search(r"^failedISel: +true", document, re.MULTILINE):
            found[name[1]] = FAILED
        elif name:
            stack = re.findall(r"size: \d+,\s+alignment: \d+", document)
            body = renumbered(document[document.index("\nbody:") :]).splitlines()[2:]
            lines = [" ".join(line.split()) for line in body + stack]
            found[name[1]] = [line for line in lines if line not in ("", "...")]
    return found


def renumbered(text: str) -> str:
    numbers: dict[str, int] = {}
    return re.sub(r"%\d+\b", lambda it: f"%{numbers.setdefault(it[0], len(numbers))}", text)


def legalize(program: str, target: str, text: str, seconds: int) -> Bodies:
    """The bodies of all the cases that the program gets through."""
    options = [
        "-x",
        "mir",
        "-run-pass=legalizer",
        "-global-isel-abort=2",
        "-o",
        "-",
        "-",
    ]
    command = [
        "prlimit",
        f"--as={2 << 30}",
        "--core=0",
        program,
        *target.split(),
        *options,
    ]
    environment = {**os.environ, "LLVM_DISABLE_SYMBOLIZATION": "1"}
    try:
        output = subprocess.check_output(
            command,
            input=text,
            text=True,
            stderr=subprocess.DEVNULL,
            timeout=seconds,
            env=environment,
        )
    except (subprocess.CalledProcessError, subprocess.TimeoutExpired):
        cases = generated.separately(text)
        alone = [legalize(program, target, it, seconds) for it in cases if len(cases) > 1]
        return {name: body for found in alone for name, body in found.items()}
    return bodies(output)


def expected(llc: str, target: str, text: str) -> Bodies:
    path = CACHE / hashlib.sha256((llc + target + text).encode()).hexdigest()[:24]
    if not path.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(legalize(llc, target, text, 5)))
    cached: Bodies = json.loads(path.read_text())
    return cached


def compare(
    kind: str, batch: int, target: str, options: argparse.Namespace
) -> tuple[Counter[str], str]:
    group = batch * len(TARGETS) + TARGETS.index(target)
    first = options.seed * 1_000_000 + group * options.count
    text = generated.file(kind, range(first, first + options.count), options.types or options.llvm)
    got = legalize(options.gisel, f"--llvm={options.llvm} {target}", text, 60)
    wanted = expected(f"llc-{options.llvm}", target, text)
    score = Counter(lost=options.count - len(got), crashed=options.count - len(wanted))
    report = []
    for name, want in wanted.items():
        have, end = got.get(name, []), "refused" if want == FAILED else "legalized"
        score.update({end: 1, f"{end} alike": int(have == want)})
        if have != want:
            report.append(f"{name} {target}\n")
            diff = list(difflib.unified_diff(want, have, lineterm="", n=2))[2:]
            report += [f"  {line}\n" for line in diff[: options.diff]]
    return score, "".join(report)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gisel", default="target/release/gisel")
    parser.add_argument("--llvm", type=int, choices=(22, 23), default=22)
    parser.add_argument("--types", type=int, metavar="LLVM", help="write types as this release")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--count", type=int, default=12, help="cases for each opcode and target")
    parser.add_argument("--only", default="", help="a regular expression for opcodes")
    parser.add_argument(
        "--whole", type=int, metavar="N", help="N batches of whole functions instead"
    )
    parser.add_argument("--diff", type=int, default=0, metavar="LINES", help="for each mismatch")
    parser.add_argument("--show", metavar="CASE", help="print a case, such as g_add_3 or f3")
    parser.add_argument("--min", type=float, default=0, help="exit 1 under this percentage")
    options = parser.parse_args()
    if options.show:
        opcode, number = re.findall(r"(.*?)_?(\d+)$", options.show)[0]
        kind = opcode.upper() if opcode != "f" else "legalize"
        print(generated.file(kind, [number], options.types or options.llvm), end="")
        return 0

    groups = [("legalize", batch) for batch in range(options.whole or 0)]
    opcodes = generated.opcodes(options.llvm)
    groups = groups or [(it, 0) for it in opcodes if re.search(options.only, it)]
    jobs = [(kind, batch, target) for kind, batch in groups for target in TARGETS]
    total: Counter[str] = Counter()
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for score, report in pool.map(lambda job: compare(job[0], job[1], job[2], options), jobs):
            total.update(score)
            print(report, end="")
    share = 100 * total["legalized alike"] / max(total["legalized"], 1)
    print(f"legalized alike: {total['legalized alike']}/{total['legalized']} {share:.1f}%")
    print(f"refused by both: {total['refused alike']}/{total['refused']}")
    print(f"no answer from llc: {total['crashed']}, from gisel: {total['lost']}")
    return int(share < options.min)


if __name__ == "__main__":
    sys.exit(main())

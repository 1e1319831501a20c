#!/usr/bin/env python3
"""Hold `gisel check` against runs of llc-22's code under qemu-aarch64.

A pair is a generated function that is defined on every input, and a mutant of it. Both run on the
same inputs among the callees of world.c, which log what they see. The pair is:

  different  if a log differs. The verdict `proved` is then false
  harmless   if the mutation is one that is always allowed. A counterexample is then a false alarm
  alike      otherwise. Nothing is known of it, so the checker is not asked

It exits with 1 on a false proof or a false alarm. See native.py for what it needs.
"""

import argparse
import hashlib
import json
import os
import subprocess
import sys
import tempfile
import zlib
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import generated
import native
from legalizer_sweep import CACHE

BATCH = 200
WORLD = Path(__file__).with_name("world.c")
RECORD = Path(__file__).parents[1] / "mutants.txt"
VERDICTS = ["proved", "tested", "counterexample", "unknown"]
FAULTS = {("different", "proved"): "false proof", ("harmless", "counterexample"): "false alarm"}

Logs = dict[str, list[str]]


@dataclass
class Pair:
    number: int
    source: int
    kind: str
    is_harmless: bool
    text: str


def pairs(numbers: range) -> list[Pair]:
    return [Pair(**json.loads(line)) for line in generated.file("pairs", numbers).splitlines()]


def executed(mir: str, *args: str) -> str:
    with tempfile.TemporaryDirectory() as folder:
        code, world = Path(folder, "code.o"), Path(folder, "world.o")
        names = native.compiled(mir, code)
        native.output(*native.CLANG, "-O1", "-c", WORLD, "-o", world)
        rows = "".join(f'"{name}", {name}, ' for name in names)
        table = "".join(f"void {name}(void);" for name in names)
        table += f"const void *functions[] = {{ {rows} 0, 0 }};"
        program = Path(folder, "program")
        native.link(table, [code, world], program, "-Wl,--section-start=.world=0x40000000")
        return native.output("qemu-aarch64", program, *args)


def logs(numbers: range) -> Logs:
    """For each function that llc compiles, how each of its runs went."""
    mir = generated.file("observed", numbers)
    path = CACHE / hashlib.sha256((mir + WORLD.read_text()).encode()).hexdigest()[:24]
    if not path.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        path.write_text(executed(mir))
    found = defaultdict(list)
    for name, log in map(str.split, path.read_text().splitlines()):
        found[name].append(log)
    return found


def behaviour(pair: Pair, found: Logs) -> str:
    before, after = found.get(f"src{pair.source}"), found.get(f"tgt{pair.number}")
    if not before or not after:
        return "not compiled"
    if {"crashed", "endless", "unsteady"} & set(before):
        return "undefined source"
    # A loop that runs for longer than was waited may yet end as the source does.
    if any(old != new != "endless" for old, new in zip(before, after, strict=True)):
        return "miscompiled" if pair.is_harmless else "different"
    return "harmless" if pair.is_harmless else "alike"


def verdict(pair: Pair, gisel: str) -> str:
    command = [gisel, "check", "-"]
    done = subprocess.run(command, input=pair.text, capture_output=True, text=True, check=False)
    if done.returncode not in (0, 3):
        sys.exit(f"gisel ended with status {done.returncode} on pair {pair.number}\n{done.stderr}")
    return done.stdout.split()[0]


def judged(numbers: range, gisel: str) -> list[tuple[Pair, str, str]]:
    found = logs(numbers)
    rows = [(pair, behaviour(pair, found)) for pair in pairs(numbers)]
    asked = ("different", "harmless")
    return [(pair, how, verdict(pair, gisel) if how in asked else "") for pair, how in rows]


def record(numbers: range) -> None:
    found = logs(numbers)
    lines = [
        f"{pair.number} {zlib.adler32(pair.text.encode()):08x} {behaviour(pair, found)}\n"
        for pair in pairs(numbers)
    ]
    RECORD.write_text("".join(lines))


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--gisel", default="target/release/gisel")
    parser.add_argument("--seed", type=int, default=0, help="the number of the first pair")
    parser.add_argument("--count", type=int, default=2000)
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--show", type=int, metavar="N", help="print a pair")
    parser.add_argument("--logs", type=int, metavar="N", help="print the logs of a pair's runs")
    parser.add_argument("--record", action="store_true", help=f"write tests/{RECORD.name}")
    options = parser.parse_args()
    numbers = range(options.seed, options.seed + options.count)
    if options.show is not None:
        print(pairs(range(options.show, options.show + 1))[0].text, end="")
        return 0
    if options.logs is not None:
        print(executed(generated.file("observed", [options.logs]), "verbose"), end="")
        return 0
    if options.record:
        record(numbers)
        return 0

    counts: dict[str, Counter[str]] = defaultdict(Counter)
    batches = [numbers[at : at + BATCH] for at in range(0, len(numbers), BATCH)]
    with ThreadPoolExecutor(options.jobs) as pool:
        for rows in pool.map(lambda batch: judged(batch, options.gisel), batches):
            for pair, how, word in rows:
                counts[how][word] += 1
                is_odd = how in ("undefined source", "miscompiled")
                if fault := how if is_odd else FAULTS.get((how, word)):
                    print(f"{fault}: pair {pair.number} ({pair.kind})", flush=True)
    for how, words in sorted(counts.items()):
        shares = "".join(f", {word} {words[word]}" for word in VERDICTS if not words[""])
        print(f"{how}: {words.total()}{shares}")
    return int(any(counts[how][word] for how, word in FAULTS))


if __name__ == "__main__":
    sys.exit(main())

#!/usr/bin/env python3
"""Damage MIR files, and see that gisel has a message for whatever llc then refuses.

Each case cuts a file short, or drops, repeats or misspells a line, a word or a character.
It is "silent" if llc refuses it and gisel has no new warning or error, and "lost" if gisel ends
well with fewer functions than llc and does not say so.
Where llc crashes, the case is left out.
"""

import argparse
import os
import random
import re
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

FLAGS = ["-mtriple=aarch64", "-run-pass=none", "-x", "mir", "-o", "-", "-"]
PIECES = {"line": r".*\S.*\n", "word": r"[\w.$%@!-]+", "character": r"\S"}
LARGEST_FILE = 20_000

Result = subprocess.CompletedProcess[str]


def run(command: list[str], text: str) -> Result:
    return subprocess.run(
        [*command, *FLAGS],
        input=text,
        capture_output=True,
        text=True,
        errors="replace",
        timeout=60,
        check=False,
        env={**os.environ, "LLVM_DISABLE_SYMBOLIZATION": "1"},
    )


def damaged(text: str, dice: random.Random) -> tuple[str, str]:
    """The text after one change, and what that was."""
    kind = dice.choice(list(PIECES))
    start, end = dice.choice(list(re.finditer(PIECES[kind], text))).span()
    piece, rest = text[start:end], text[end:]
    endings = {"cut at": "", "drop": rest, "repeat": piece + piece + rest}
    endings["misspell"] = piece.rstrip("\n") + "q" + "\n" * piece.count("\n") + rest
    change = dice.choice(list(endings))
    line = text[text.rfind("\n", 0, start) + 1 :].partition("\n")[0]
    return text[:start] + endings[change], f"{change} {kind} {piece.strip()!r} in {line.strip()!r}"


def messages(result: Result) -> int:
    return len(re.findall(r": (?:warning|error): ", result.stderr))


def functions(result: Result) -> int:
    return len(re.findall(r"(?m)^name:", result.stdout))


def judge(seed: int, paths: list[Path], llc: list[str], gisel: list[str]) -> tuple[str, str]:
    dice = random.Random(seed)
    path = dice.choice(paths)
    clean = re.sub(r"(?m)^ *[#;].*\n", "", path.read_text())
    text, change = damaged(clean, dice)
    theirs, ours = run(llc, text), run(gisel, text)
    detail = f"{seed} {path.name}: {change}"
    if ours.returncode not in (0, 1, 2):
        return "crashed", detail
    if theirs.returncode < 0 and "Bad machine code" not in theirs.stderr:
        return "left out", detail
    if theirs.returncode == 0 and ours.returncode != 0:
        return "refused by gisel alone", f"{detail}\n  {ours.stderr.splitlines()[0]}"
    if theirs.returncode == 0:
        is_lost = functions(ours) < functions(theirs) and "with no MIR" not in ours.stderr
        return "lost" if is_lost else "read by both", detail
    if ours.returncode != 0 or messages(ours) > messages(run(gisel, clean)):
        return "told by both", detail
    if run(llc, clean).returncode != 0:
        return "left out", detail
    complaints = re.findall(r".*(?:error|Bad machine code).*", theirs.stderr)
    return "silent", f"{detail}\n  {complaints[:1]}"


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path, help="holds the .mir files")
    parser.add_argument("--gisel", default="target/release/gisel")
    parser.add_argument("--llvm", type=int, choices=(22, 23), default=22)
    parser.add_argument("--seed", type=int, default=0, help="the number of the first case")
    parser.add_argument("--count", type=int, default=1000)
    options = parser.parse_args()
    paths = [it for it in sorted(options.folder.rglob("*.mir")) if it.stat().st_size < LARGEST_FILE]
    llc, gisel = [f"llc-{options.llvm}"], [options.gisel, f"--llvm={options.llvm}"]
    seeds = range(options.seed, options.seed + options.count)
    score: Counter[str] = Counter()
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for outcome, detail in pool.map(lambda seed: judge(seed, paths, llc, gisel), seeds):
            score[outcome] += 1
            if "both" not in outcome and outcome != "left out":
                print(f"{outcome}: {detail}")
    print(", ".join(f"{outcome}: {count}" for outcome, count in score.most_common()))
    return int(score["silent"] + score["lost"] + score["crashed"] > 0)


if __name__ == "__main__":
    sys.exit(main())

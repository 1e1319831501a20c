#!/usr/bin/env python3
"""Damage files of IR at random, and compare what gisel and llc-22 accept.

What llc rejects must get an error or a warning from gisel. Of what llc accepts, no function may
vanish, and none may get an error. The inputs are the given files, or those in tests/files/ir.
"""

import argparse
import collections
import random
import re
import subprocess
import sys
from pathlib import Path

OURS = Path(__file__).resolve().parent.parent / "files" / "ir"
TOKEN = re.compile(r'"[^"\n]*"|[%@!#]?[-\w.$]+|\S')
ARGS = ["-mtriple=aarch64", "-global-isel", "-global-isel-abort=2", "-o", "-"]
LONGEST = 12_000


def damaged(text: str, chooser: random.Random) -> tuple[str, str]:
    """The text with one fault, and the line that it is in."""
    tokens = list(TOKEN.finditer(text))
    token = chooser.choice(tokens)
    start, end = token.span()
    line_start, line_end = text.rfind("\n", 0, start) + 1, text.find("\n", end) + 1
    line = text[line_start:line_end]
    alike = [other[0] for other in tokens if other[0][0] == token[0][0]]
    start, end, new = chooser.choice(
        [
            (start, end, ""),
            (start, end, f"{token[0]} {token[0]}"),
            (start, end, chooser.choice(tokens)[0]),
            (start, end, chooser.choice(alike)),
            (end - 1, end, ""),
            (line_start, line_end, ""),
            (line_start, line_end, line + line),
            (start, len(text), ""),
        ]
    )
    change = f"{line.strip()}\n  {text[start:end][:40]!r} became {new[:40]!r}"
    return text[:start] + new + text[end:], change


def answer(command: list[str], text: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        [*command, *ARGS, "-"],
        input=text,
        capture_output=True,
        text=True,
        errors="replace",
        timeout=60,
        check=False,
    )


def outcome(gisel: str, text: str) -> tuple[str, str]:
    """How the two compare, in capitals if they disagree, and the complaint of the one."""
    theirs = answer(["llc-22", "-O0", "-stop-after=verify"], text)
    ours = answer([gisel, "-start-before=irtranslator", "-stop-after=irtranslator"], text)
    if ours.returncode not in (0, 1):
        return "CRASH", ours.stderr
    if theirs.returncode != 0:
        has_message = ours.returncode != 0 or "warning:" in ours.stderr
        return "both reject" if has_message else "SILENT", theirs.stderr
    definitions = len(re.findall(r"^\s*define ", text, re.MULTILINE))
    if ours.returncode != 0 and definitions > 0:
        return "ONLY GISEL REJECTS", ours.stderr
    return "both accept" if ours.stdout.count("\nname:") == definitions else "VANISHED", ""


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, default=sorted(OURS.glob("*.ll")))
    parser.add_argument("--gisel", default="target/release/gisel", help="default: %(default)s")
    parser.add_argument("--count", type=int, default=1000, help="default: %(default)s")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    texts = (re.sub(r"(?m)^\s*;.*\n", "", path.read_text()) for path in options.files)
    short = (text for text in texts if len(text) <= LONGEST)
    sound = [text for text in short if outcome(options.gisel, text)[0] == "both accept"]
    chooser = random.Random(options.seed)
    totals = collections.Counter[str]()
    for _ in range(options.count):
        text, change = damaged(chooser.choice(sound), chooser)
        kind, complaint = outcome(options.gisel, text)
        totals[kind] += 1
        if kind.isupper():
            print(f"{kind}: {change}\n  {complaint.strip().partition(chr(10))[0]}", flush=True)
    print(", ".join(f"{kind} {count}" for kind, count in totals.most_common()))
    return int(any(kind.isupper() for kind in totals))


if __name__ == "__main__":
    sys.exit(main())

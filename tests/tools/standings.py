#!/usr/bin/env python3
"""Run `gisel check --rule` on every rule, and write down how each stands.

`built-in` writes public/standings.json for the Rule list, and its part of docs/standings.md.
`llvm` does the rules of LLVM 23's Combine.td that run from their text, and writes the other part.
"""

import argparse
import json
import os
import re
import statistics
import subprocess
import textwrap
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGE = ROOT / "docs/standings.md"
LIST = ROOT / "public/standings.json"
RULE = re.compile(r"^(?: *(?:\d+|-|yes) ){5} (\w+)", re.MULTILINE)
WORDS = ["proved", "tested", "counterexample", "unknown", "unchecked"]
EVERY_WIDTH = "s1 to s16, s24, s32, s33, s64"


@dataclass
class Standing:
    rule: str
    headline: str
    seconds: float
    answer: str

    @property
    def word(self) -> str:
        return re.split(r"\W", self.headline)[0]


def check(gisel: str, flags: list[str], rule: str) -> Standing:
    command = [gisel, "check", *flags, f"--rule={rule}"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as run:
        answer = run.stdout.read() if run.stdout else ""
        usage = os.wait4(run.pid, 0)[2]
    error = re.search(r"error: (.*)", answer)
    verdict = re.search(rf"^(?:{'|'.join(WORDS)})\b.*", answer, re.MULTILINE)
    if not verdict and not error:
        raise SystemExit(f"{rule} got no answer:\n{answer}")
    headline = verdict[0] if verdict else f"unchecked: {error[1] if error else ''}"
    return Standing(rule, headline, usage.ru_utime + usage.ru_stime, answer)


def standings(options: argparse.Namespace, llvm: int, files: list[str]) -> list[Standing]:
    command = [options.gisel, "rules", f"--llvm={llvm}", *files]
    listing = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    replaced = re.search(r"^built-in rules stand for: (.*)", listing, re.MULTILINE)
    left_out = replaced[1].split(", ") if replaced else []
    lines = [line for line in listing.splitlines() if ": not runnable: " not in line]
    rules = [it for it in RULE.findall("\n".join(lines)) if it not in left_out]
    flags = [f"--llvm={llvm}", *(f"--rules={file}" for file in files)]

    def checked(rule: str) -> Standing:
        found = check(options.gisel, flags, rule)
        print(f"{llvm} {found.seconds:5.2f} s {rule}: {found.headline}", flush=True)
        if options.answers:
            (options.answers / f"{llvm}-{rule}.txt").write_text(found.answer)
        return found

    with ThreadPoolExecutor(options.jobs) as pool:
        found = list(pool.map(checked, (it for it in rules if re.search(options.only, it))))
    print(f"{llvm}: median {statistics.median(it.seconds for it in found):.2f} s")
    return found


def counts(columns: dict[str, list[Standing]]) -> str:
    rows = [f"| | {' | '.join(columns)} |", "|---" * (len(columns) + 1) + "|"]
    for word in WORDS:
        cells = (str(sum(it.word == word for it in column)) for column in columns.values())
        rows.append(f"| `{word}` | {' | '.join(cells)} |")
    return "\n".join(rows)


def by_headline(found: list[Standing]) -> str:
    groups: dict[str, list[str]] = {}
    for it in sorted(found, key=lambda it: (WORDS.index(it.word), it.headline, it.rule)):
        headline = it.headline.replace(it.rule, "it")
        short = headline.replace(EVERY_WIDTH.replace("s", "i"), "i1 to i64")
        groups.setdefault(short, []).append(f"`{it.rule}`")
    rows = (f"| `{headline}` | {', '.join(rules)} |" for headline, rules in groups.items())
    return "\n".join(["| Standing | Rules |", "|---|---|", *rows])


def wrong_ones(columns: dict[str, list[Standing]]) -> str:
    wrong = {it.rule for column in columns.values() for it in column if it.word == WORDS[2]}
    names = ", ".join(f"`{rule}`" for rule in sorted(wrong))
    return textwrap.fill(f"Those with a counterexample in either release are {names}.", 120)


def rewrite(part: str, text: str) -> None:
    start, end = f"<!-- {part} -->\n", f"\n<!-- end of {part} -->"
    before, rest = PAGE.read_text().split(start)
    PAGE.write_text(before + start + text + end + rest.split(end)[1])


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("part", choices=["built-in", "llvm"])
    parser.add_argument("files", nargs="*", help="Combine.td and CombinerHelper*.cpp")
    parser.add_argument("--gisel", default="target/release/gisel")
    parser.add_argument("--only", default="", help="only rules that match this; writes nothing")
    parser.add_argument("--answers", type=Path, help="a folder for each whole answer")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    options = parser.parse_args()
    if options.part == "llvm":
        found = standings(options, 23, options.files)
        text = f"{counts({'Rules': found})}\n\n{by_headline(found)}"
    else:
        releases = {llvm: standings(options, llvm, []) for llvm in (22, 23)}
        columns = {f"LLVM {llvm}": found for llvm, found in releases.items()}
        text = f"{counts(columns)}\n\n{wrong_ones(columns)}"
        if not options.only:
            data = {llvm: {it.rule: it.headline for it in own} for llvm, own in releases.items()}
            LIST.write_text(json.dumps(data, indent=2) + "\n")
    if not options.only:
        rewrite(options.part, text)


if __name__ == "__main__":
    main()

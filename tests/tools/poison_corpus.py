#!/usr/bin/env python3
"""Check that poison never stands in the legalizer's way, on LLVM's legalizer tests.

Each function that gisel legalizes must still be legalized with its G_IMPLICIT_DEFs turned into
G_POISON, with --padding=poison, and with both. llc must verify each file of results after
--for-llc, wherever it verifies its own.
"""

import argparse
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import parity
from legalizer_sweep import FAILED, bodies

VARIANTS = {
    "G_POISON": ("G_POISON", "undef"),
    "--padding=poison": ("G_IMPLICIT_DEF", "poison"),
    "both": ("G_POISON", "poison"),
}


def output(command: list[str], text: str) -> str:
    """What the command prints, or nothing if it fails."""
    arguments = [*command, "-x", "mir", "-o", "-", "-"]
    done = subprocess.run(arguments, input=text, capture_output=True, text=True, check=False)
    return done.stdout if done.returncode == 0 else ""


def legalized(mir: str) -> set[str]:
    return {name for name, body in bodies(mir).items() if body != FAILED}


def check(program: str, llvm: int, case: parity.Case) -> Counter[tuple[str, str]]:
    gisel, llc = [program, f"--llvm={llvm}"], f"llc-{llvm}"

    def verifies(mir: str) -> bool:
        verify = [llc, *case.target, "-run-pass=none", "-verify-machineinstrs"]
        return bool(mir and output(verify, mir))

    text, arguments = case.path.read_text(), [*case.target, *case.action]
    wanted = legalized(output([*gisel, *arguments], text))
    llc_verifies_its_own = verifies(output([llc, *arguments], text))
    score: Counter[tuple[str, str]] = Counter()
    for variant, (opcode, padding) in VARIANTS.items():
        command = [*gisel, *arguments, f"--padding={padding}", "--for-llc"]
        result = output(command, text.replace("G_IMPLICIT_DEF", opcode))
        lost = wanted - legalized(result)
        is_rejected = llc_verifies_its_own and not verifies(result)
        score[variant, "functions"] += len(wanted)
        score[variant, "lost"] += len(lost)
        score[variant, "files"] += llc_verifies_its_own
        score[variant, "rejected"] += is_rejected
        if lost or is_rejected:
            print(f"{case.path.name} with {variant}: {', '.join(sorted(lost)) or 'rejected'}")
    return score


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tests", type=Path, help="llvm/test/CodeGen/AArch64/GlobalISel")
    parser.add_argument("--gisel", default="target/release/gisel")
    parser.add_argument("--llvm", type=int, choices=(22, 23), default=22)
    options = parser.parse_args()
    cases = parity.lit_cases("legalizer", options.tests)
    with ThreadPoolExecutor() as pool:
        scores = list(pool.map(lambda case: check(options.gisel, options.llvm, case), cases))
    failures = 0
    for variant in VARIANTS:
        functions, lost, files, rejected = (
            sum(score[variant, column] for score in scores)
            for column in ("functions", "lost", "files", "rejected")
        )
        print(f"{variant}: legalized {functions - lost}/{functions}", end=", ")
        print(f"verified {files - rejected}/{files}")
        failures += lost + rejected
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())

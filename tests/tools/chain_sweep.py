#!/usr/bin/env python3
"""Run legality chains in gisel, and compiled into LLVM's own legalizer, and compare.

It asks for each action on each opcode while all other opcodes are legal, and for each lowering
while they keep AArch64's tables. chain_llc.py says where LLVM's libraries are looked for.
"""

import argparse
import difflib
import json
import re
import sys
from collections import Counter
from collections.abc import Iterator

import chain_cases
from chain_llc import Job, Oracle, cached
from legalizer_sweep import FAILED, Bodies, legalize

PLUMBING = "LOAD STORE FRAME_INDEX CONSTANT_POOL ATOMICRMW_ADD ATOMIC_CMPXCHG BUILD_VECTOR_TRUNC"


def chain(opcodes: list[str], calls: str) -> str:
    names = ", ".join(f"G_{it}" for it in opcodes)
    return f"getActionDefinitionsBuilder({f'{{{names}}}' if opcodes[1:] else names}){calls};\n"


def action_jobs(llvm: int) -> Iterator[Job]:
    families = [it for it in chain_cases.FAMILIES if it.since <= llvm]
    known = sorted({*PLUMBING.split(), *(op for it in families for op in it.opcodes.split())})
    known += ["VECREDUCE_OR", "EXTRACT_SUBVECTOR"]
    for number, family in enumerate(families):
        opcodes = family.opcodes.split()
        for ask, calls, cases in chain_cases.asks(family):
            # What one lowering builds, another would lower again.
            groups = [[it] for it in opcodes] if ask == "lower" else [opcodes]
            surroundings = [("", known), ("-aarch64", ["LOAD", "STORE"])][: 1 + (ask == "lower")]
            for group, (suffix, legal) in ((a, b) for a in groups for b in surroundings if cases):
                chains = chain(group, calls + ".alwaysLegal()")
                chains += chain([it for it in legal if it not in group], ".alwaysLegal()")
                mir = "".join(
                    chain_cases.function(f"{op}.{'.'.join(types)}", op, family.form, types)
                    for op in group
                    for types in cases
                )
                texts = (chain_cases.in_release(it, llvm) for it in (chains, mir))
                yield Job(f"{ask}{suffix}/{number}/{group[0]}", *texts)


def compare(job: Job, wanted: Bodies, options: argparse.Namespace) -> Counter[str]:
    rules = cached(".rules.cpp", job.chains)
    rules.write_text(job.chains)
    flags = f"--llvm={options.llvm} -mtriple=aarch64 -mattr={job.features} --rules={rules}"
    got = legalize(options.gisel, flags, job.mir, 60)
    names = re.findall(r"(?m)^name: +(\S+)", job.mir)
    score = Counter(crashed=len(names) - len(wanted), lost=len(names) - len(got))
    for name in names:
        want, have = wanted.get(name), got.get(name)
        if want is not None:
            end = "refused" if want == FAILED else "legalized"
            score.update({end: 1, f"{end} alike": int(have == want)})
        if have is None or want not in (None, have):
            print(job.name, name, "LLVM refuses" if want == FAILED else "", "" if have else "lost")
            diff = list(difflib.unified_diff(want or [], have or [], lineterm="", n=1))[2:]
            shown = ["gisel refuses"] if have == FAILED else [] if want == FAILED else diff
            print("".join(f"  {line}\n" for line in shown[: options.diff]), end="", flush=True)
    return score


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gisel", default="target/release/gisel")
    parser.add_argument("--llvm", type=int, choices=(22, 23), default=22)
    parser.add_argument("--only", default="", help="a regular expression, such as lower/.*/CTPOP")
    parser.add_argument("--diff", type=int, default=0, metavar="LINES", help="for each mismatch")
    parser.add_argument("--min", type=float, default=0, help="exit 1 under this percentage")
    options = parser.parse_args()

    jobs = list(action_jobs(options.llvm))
    oracle = None
    total: Counter[str] = Counter()
    for job in (it for it in jobs if re.search(options.only, it.name)):
        answer = cached(".json", str(options.llvm), job.chains, job.mir, job.features)
        if not answer.exists():
            oracle = oracle or Oracle(options.llvm, jobs)
            answer.write_text(json.dumps(oracle.answer(job)))
        total.update(compare(job, json.loads(answer.read_text()), options))
    share = 100 * total["legalized alike"] / max(total["legalized"], 1)
    print(f"legalized alike: {total['legalized alike']}/{total['legalized']} {share:.1f}%")
    print(f"refused by both: {total['refused alike']}/{total['refused']}")
    print(f"no valid answer from LLVM: {total['crashed']}, none from gisel: {total['lost']}")
    return int(share < options.min)


if __name__ == "__main__":
    sys.exit(main())

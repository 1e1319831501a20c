"""Random variants of the built-in rules' examples: other types, constants, flags, orders and uses.

They sit on the edges of the rules' conditions, which functions that are wholly random seldom reach.
Some are not valid MIR.
"""

import random
import re
from functools import cache
from pathlib import Path

import random_mir

SOURCES = Path(__file__).parents[2] / "engine/crates"
SIBLINGS = [
    family.split()
    for family in (
        "ADD SUB MUL AND OR XOR",
        "SHL LSHR ASHR",
        "SHL LSHR ASHR ROTL ROTR SSHLSAT USHLSAT",
        "ZEXT SEXT ANYEXT",
        "SDIV UDIV SREM UREM",
        "SMIN SMAX UMIN UMAX UMULH SMULH",
        "FSHL FSHR",
        "FADD FSUB FMUL FDIV FREM FMINNUM FMAXNUM FMINIMUM FMAXIMUM FCOPYSIGN",
        "FNEG FABS FSQRT FLOG2 FCANONICALIZE FCEIL FFLOOR FRINT FREEZE",
        "UADDO SADDO USUBO SSUBO UMULO SMULO",
        "UADDE SADDE USUBE SSUBE",
        "ZEXTLOAD SEXTLOAD",
        "ASSERT_ZEXT ASSERT_SEXT SEXT_INREG",
    )
]
REGISTERS = {32: "w", 64: "x", 128: "q", 16: "h", 8: "b"}
FLOAT_TYPES = {"16": "half", "32": "float", "64": "double"}
NAME = r"%(?!bb\.)\w+"
TYPE = r"\((<[^>]*>|[sp]\d+)\)"


@cache
def examples() -> dict[str, list[str]]:
    """By rule, those of one block that need no flags, globals or G_POISON."""
    text = "".join(path.read_text() for path in sorted(SOURCES.rglob("*.td")))
    found = re.findall(r"^def (\w+) .*\n(?: .*\n)*((?://> .*\n)+)", text, re.MULTILINE)
    return {
        name: [line[4:] for line in lines.splitlines() if "without" not in line]
        for name, lines in found
        if not re.search(r"> [-@]|bb\.|POISON", lines)
    }


def any_example(rng: random.Random) -> list[str]:
    return rng.choice(list(examples().values()))


def number_near(rng: random.Random, old: int, bits: int) -> int:
    power = 1 << rng.randrange(bits)
    choices = [
        0,
        1,
        -1,
        2,
        old + 1,
        old - 1,
        -old,
        2 * old,
        bits - 1,
        bits,
        bits // 2,
        rng.randrange(bits),
    ]
    choices += [
        power,
        power - 1,
        power + 1,
        -power,
        1 << bits - 1,
        (1 << bits - 1) - 1,
        rng.getrandbits(bits),
    ]
    return (rng.choice(choices) + (1 << bits - 1)) % (1 << bits) - (1 << bits - 1)


def vary_line(rng: random.Random, line: str, names: list[str]) -> list[str]:
    found = re.match(r"(.*?)\bG_(\w+) ?(.*)", line)
    if not found:
        return [line]
    head, opcode, operands = found.groups()
    result = re.match(rf"({NAME}):_{TYPE} =", head)
    way = rng.randrange(8)
    if way < 5 and (constant := re.fullmatch(r"i(\d+) (-?\d+)", operands)):
        operands = f"i{constant[1]} {number_near(rng, int(constant[2]), int(constant[1]))}"
    elif way < 5 and opcode == "FCONSTANT":
        value = rng.choice(
            [
                "0.0",
                "-0.0",
                "1.0",
                "-1.0",
                "2.0",
                "0.5",
                "-3.0",
                "0x7FF8000000000000",
                "0x7FF0000000000000",
            ]
        )
        operands = f"{operands.split()[0]} {value}"
    elif way == 0 and (families := [it for it in SIBLINGS if opcode in it]):
        opcode = rng.choice(rng.choice(families))
    elif way < 2 and "pred(" in operands:
        predicates = random_mir.INT_PREDICATES if opcode == "ICMP" else random_mir.FLOAT_PREDICATES
        operands = re.sub(r"pred\(\w+", f"pred({rng.choice(predicates.split())}", operands)
    elif way < 2 and re.search(r", \d+$", operands):
        operands = re.sub(r"\d+$", str(rng.choice([1, 4, 7, 8, 15, 16, 24, 31])), operands)
    elif way < 3 and "shufflemask" in operands:
        operands = re.sub(
            r"(?<=[( ])(\d|undef)(?=[,)])",
            lambda it: rng.choice([it[0], it[0], "undef", "0", "1", "2", "3"]),
            operands,
        )
    elif way == 2:
        operands = re.sub(rf"({NAME}(?:\([^)]*\))?), ({NAME}(?:\([^)]*\))?)$", r"\2, \1", operands)
    elif way == 3 and result:
        flags = random_mir.FLAGS.get(
            opcode,
            random_mir.FAST_MATH if re.match("F(?!SH|REEZE)|SELECT", opcode) else "",
        )
        flags = "nuw nusw inbounds" if opcode == "PTR_ADD" else flags
        head = result[0] + "".join(f" {it}" for it in flags.split() if rng.random() < 0.6) + " "
    elif way == 4 and names and (used := re.findall(NAME, operands)):
        operands = re.sub(rf"{rng.choice(used)}\b", rng.choice(names), operands, count=1)
    elif way == 5 and result:
        return [line, f"G_STORE {result[1]}, %out :: (store ({result[2]}))"]
    elif way == 6 and result:
        return [
            line.replace(result[1], f"{result[1]}c", 1),
            f"{result[0]} COPY {result[1]}c",
        ]
    return [f"{head}G_{opcode} {operands}"]


def rescaled(rng: random.Random, text: str) -> str:
    has_floats = re.search("G_F(?!SH|REEZE)|TOFP", text)
    old = rng.choice(re.findall(r"\bs(\d+)", text))
    new = rng.choice(
        list(FLOAT_TYPES) if has_floats else ["8", "16", "16", "32", "64", "64", "128", "24"]
    )
    text = re.sub(rf"\b([si]){old}\b", rf"\g<1>{new}", text)
    return text.replace(f"{FLOAT_TYPES.get(old)} ", f"{FLOAT_TYPES.get(new)} ")


def vectorized(rng: random.Random, lines: list[str]) -> list[str]:
    lanes, out = rng.choice([2, 2, 4, 8]), []
    for line in lines:
        if constant := re.match(rf"({NAME}):_\((s\d+)\) = G_F?CONSTANT", line):
            name, parts = constant[1], [f"{constant[1]}a"] * lanes
            out += [
                line.replace(name, f"{name}a"),
                vary_line(rng, line, [])[0].replace(f"{name}:", f"{name}b:"),
            ]
            parts[-1] = f"{name}b" if rng.random() < 0.2 else parts[-1]
            out.append(f"{name}:_(<{lanes} x {constant[2]}>) = G_BUILD_VECTOR {', '.join(parts)}")
        else:
            out.append(re.sub(r"\((s\d+)\)", rf"(<{lanes} x \1>)", line))
    return out


def types_in(lines: list[str]) -> tuple[dict[str, str], dict[str, str]]:
    """The types of the arguments, and of the results that nothing reads."""
    arguments: dict[str, str] = {}
    unread: dict[str, str] = {}
    seen = {"%out"}
    for line in lines:
        mentions = re.findall(rf"({NAME})(:_)?(?:{TYPE})?", line)
        for name, is_result, written in mentions:
            unread.pop(name, None)
            if name not in seen and name != "%unused":
                (unread if is_result else arguments)[name] = written or mentions[0][2]
            seen.add(name)
    return arguments, unread


def chained(rng: random.Random, lines: list[str]) -> list[str]:
    """Puts another example first, whose result becomes an argument of this one."""
    suffix = f"\\g<0>n{len(lines)}"
    first = [re.sub(NAME, suffix, line) for line in any_example(rng)]
    results, arguments = types_in(first)[1], types_in(lines)[0]
    pairs = [(a, b) for a in arguments for b in results if arguments[a] == results[b]]
    if not pairs:
        return lines
    argument, result = rng.choice(pairs)
    return first + [re.sub(rf"{argument}\b", result, line) for line in lines]


def argument_line(rng: random.Random, name: str, ty: str, index: int) -> str:
    numbers = [int(it) for it in re.findall(r"\d+", ty)] or [0]
    bits = 64 if ty == "p0" else numbers[0] * (numbers[-1] if len(numbers) > 1 else 1)
    if rng.random() < 0.03:
        return f"{name}:_({ty}) = G_IMPLICIT_DEF"
    if rng.random() < 0.06 and ty.startswith("s"):
        return f"{name}:_({ty}) = G_CONSTANT i{bits} {number_near(rng, 3, bits)}"
    if bits in REGISTERS:
        return f"{name}:_({ty}) = COPY ${REGISTERS[bits]}{index}"
    return f"{name}:_({ty}) = G_LOAD %out :: (volatile load ({ty}))"


def function(number: int, rule: str = "") -> str:
    rng = random.Random(number)
    lines = examples()[rule] if rule else any_example(rng)
    for _ in range(rng.choice([0, 0, 1, 1, 2])):
        lines = chained(rng, lines)
    if rng.random() < 0.4 and re.search(r"\bs\d", "".join(lines)):
        lines = rescaled(rng, "\n".join(lines)).splitlines()
    for _ in range(rng.choice([0, 1, 2, 2, 3, 5])):
        at = rng.randrange(len(lines))
        lines = (
            lines[:at]
            + vary_line(rng, lines[at], re.findall(NAME, " ".join(lines[:at])))
            + lines[at + 1 :]
        )
    if rng.random() < 0.2 and not re.search("<|p0|MERGE", "".join(lines)):
        lines = vectorized(rng, lines)
    arguments, unread = types_in(lines)
    entry = [
        argument_line(rng, name, ty, index) for index, (name, ty) in enumerate(arguments.items())
    ]
    stores = [f"G_STORE {name}, %out :: (store ({ty}))" for name, ty in unread.items()]
    body = "".join(
        f"    {line}\n"
        for line in ["%out:_(p0) = COPY $x20", *entry, *lines, *stores, "RET_ReallyLR"]
    )
    return f"---\nname: v{number}\nbody: |\n  bb.0:\n{body}...\n"

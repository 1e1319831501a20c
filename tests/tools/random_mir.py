#!/usr/bin/env python3
"""Print seeded random functions of valid generic MIR, rich in flags and constants.

Profiles:
  combine     common types, and shapes that combine rules look for
  legalize    odd widths and vectors as well
  executable  uint64_t f(uint64_t, uint64_t, uint64_t), which leaves nothing to choice
              and folds every value that it computes into its result

A function depends only on the profile and its own number, which is in its name.
"""

import argparse
import random
import struct
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple


class Ty(NamedTuple):
    bits: int
    lanes: int = 1

    def __str__(self) -> str:
        return f"s{self.bits}" if self.lanes == 1 else f"<{self.lanes} x s{self.bits}>"

    @property
    def size(self) -> int:
        return self.bits * self.lanes

    @property
    def element(self) -> "Ty":
        return Ty(self.bits)


@dataclass(frozen=True)
class Profile:
    types: list[Ty]
    flag_rate: float
    is_defined: bool
    floats: tuple[int, ...] = (16, 32, 64, 128)


S1, S32, S64 = Ty(1), Ty(32), Ty(64)
VECTORS = [Ty(32, 2), Ty(32, 4), Ty(16, 4), Ty(64, 2), Ty(8, 8), Ty(16, 8)]
COMMON = [S32] * 9 + [S64] * 5 + [Ty(8), Ty(8), Ty(16), Ty(16), S1, *VECTORS[:4]]
ODD = [Ty(bits) for bits in (1, 3, 8, 8, 16, 16, 24, 48, 96, 128, 128)]
ODD_VECTORS = [Ty(8, 4), Ty(16, 2), Ty(32, 3), Ty(32, 8), Ty(64, 4), Ty(8, 16)]
PROFILES = {
    "combine": Profile(COMMON, 0.3, is_defined=False, floats=(32, 64)),
    "legalize": Profile([S32, S64, *ODD, *VECTORS, *ODD_VECTORS], 0.2, is_defined=False),
    "executable": Profile([S32, S64] * 3 + ODD + VECTORS, 0.02, is_defined=True),
}

FAST_MATH = "nnan ninf nsz arcp contract afn reassoc"
FLAGS = {
    **dict.fromkeys(["ADD", "SUB", "MUL", "SHL", "TRUNC"], "nuw nsw"),
    **dict.fromkeys(["LSHR", "ASHR", "SDIV", "UDIV"], "exact"),
    "OR": "disjoint",
    "ZEXT": "nneg",
    "ICMP": "samesign",
}
BASIC = "ADD ADD ADD SUB SUB SUB MUL AND AND OR OR XOR"
OTHER_BINARY = "SMIN SMAX UMIN UMAX UADDSAT SADDSAT USUBSAT SSUBSAT UMULH SMULH"
FLOAT_BINARY = "FADD FADD FSUB FSUB FMUL FMUL FDIV FMINNUM FMAXNUM FMINIMUM FMAXIMUM FCOPYSIGN"
FLOAT_UNARY = "FNEG FNEG FNEG FABS FSQRT FCEIL FFLOOR FRINT INTRINSIC_TRUNC INTRINSIC_ROUND"
INT_PREDICATES = "eq eq ne ne ugt uge ult ule sgt sge slt sle"
FLOAT_PREDICATES = "oeq ogt oge olt ole one ord uno ueq ugt uge ult ule une"
FLOATS = [0.0, -0.0, 1.0, -1.0, 2.0, 0.5, 3.0, 255.0, float("inf"), float("nan")]


class Builder:
    """Builds one function. Each method named after a family of opcodes adds one value of a type."""

    def __init__(self, rng: random.Random, profile: Profile) -> None:
        self.rng, self.profile = rng, profile
        self.lines: list[str] = []
        self.types: dict[str, Ty | str] = {}
        self.pool: list[str] = []
        self.unread: dict[str, None] = {}
        self.block = 0
        self.pointer = ""

    def chance(self, rate: float) -> bool:
        return self.rng.random() < rate

    def word(self, words: str) -> str:
        return self.rng.choice(words.split())

    def define(self, types: list[Ty] | list[str], text: str, *operands: object) -> list[str]:
        regs = [f"%{len(self.types) + index}" for index in range(len(types))]
        self.types.update(zip(regs, types, strict=True))
        for operand in operands:
            self.unread.pop(str(operand), None)
        results = ", ".join(f"{reg}:_({self.types[reg]})" for reg in regs)
        self.lines.append(f"{results} = {text} {', '.join(map(str, operands))}".rstrip())
        return regs

    def plain(self, ty: Ty, opcode: str, *operands: object) -> str:
        return self.define([ty], f"G_{opcode}", *operands)[0]

    def flagged(self, ty: Ty, opcode: str, *operands: object, flags: str = "") -> str:
        possible = (flags or FLAGS.get(opcode, "")).split()
        chosen = [flag for flag in possible if self.chance(self.profile.flag_rate)]
        return self.define([ty], " ".join([*chosen, f"G_{opcode}"]), *operands)[0]

    def splat(self, ty: Ty, lane: str) -> str:
        return lane if ty.lanes == 1 else self.plain(ty, "BUILD_VECTOR", *[lane] * ty.lanes)

    def number(self, ty: Ty, value: int) -> str:
        half = 1 << (ty.bits - 1)
        signed = (value + half) % (2 * half) - half
        return self.splat(ty, self.plain(ty.element, "CONSTANT", f"i{ty.bits} {signed}"))

    def constant(self, ty: Ty) -> str:
        if ty.lanes > 1 and self.chance(0.3):
            lanes = [self.constant(ty.element) for _ in range(ty.lanes)]
            return self.plain(ty, "BUILD_VECTOR", *lanes)
        power, top = 1 << self.rng.randrange(ty.bits), 1 << (ty.bits - 1)
        edges = [
            0,
            0,
            1,
            1,
            -1,
            -1,
            2,
            top,
            top - 1,
            power,
            power,
            power - 1,
            -power,
            power + 1,
        ]
        others = [self.rng.randint(-16, 16), self.rng.getrandbits(ty.bits)]
        return self.number(ty, self.rng.choice(edges + others * 2))

    def value(self, ty: Ty) -> str:
        """An earlier value, most often a recent one."""
        found = [reg for reg in self.pool if self.types[reg] == ty]
        if not self.profile.is_defined and self.chance(0.02):
            return self.plain(ty, "IMPLICIT_DEF")
        if found and (len(found) > 1 or self.chance(0.6)):
            return found[-1] if self.chance(0.45) else self.rng.choice(found)
        if ty.lanes > 1:
            made = self.plain(
                ty, "BUILD_VECTOR", *[self.value(ty.element) for _ in range(ty.lanes)]
            )
        else:
            made = self.resize(self.rng.choice(self.pool[:3]), S64, ty)
        self.pool.append(made)
        return made

    def operands(self, ty: Ty) -> tuple[str, str]:
        left = self.constant(ty) if self.chance(0.1) else self.value(ty)
        return left, self.constant(ty) if self.chance(0.45) else self.value(ty)

    def resize(self, reg: str, old: Ty, new: Ty) -> str:
        if old == new:
            return reg
        extensions = "SEXT ZEXT" if self.profile.is_defined else "SEXT SEXT ZEXT ZEXT ANYEXT"
        return self.flagged(new, "TRUNC" if new.bits < old.bits else self.word(extensions), reg)

    def condition(self, ty: Ty) -> str:
        result = Ty(1, ty.lanes)
        if ty.bits in self.profile.floats and self.chance(0.2):
            predicate = f"floatpred({self.word(FLOAT_PREDICATES)})"
            return self.plain(result, "FCMP", predicate, self.value(ty), self.real(ty))
        predicate = f"intpred({self.word(INT_PREDICATES)})"
        test = self.flagged(result, "ICMP", predicate, *self.operands(ty))
        if self.chance(0.2):
            other = self.number(result, 1) if self.chance(0.3) else self.condition(ty)
            return self.plain(result, self.word("AND OR XOR"), test, other)
        return test

    def real(self, ty: Ty) -> str:
        if self.chance(0.55) or ty.bits not in (32, 64):
            return self.value(ty)
        (bits,) = struct.unpack("<Q", struct.pack("<d", self.rng.choice(FLOATS)))
        literal = f"{'float' if ty.bits == 32 else 'double'} 0x{bits:016X}"
        return self.splat(ty, self.plain(ty.element, "FCONSTANT", literal))

    def arithmetic(self, ty: Ty) -> str:
        return self.flagged(ty, self.word(BASIC), *self.operands(ty))

    def other_binary(self, ty: Ty) -> str:
        return self.plain(ty, self.word(OTHER_BINARY), *self.operands(ty))

    def division(self, ty: Ty) -> str:
        left, right = self.operands(ty)
        if self.profile.is_defined:
            right = self.plain(ty, "OR", right, self.number(ty, 1))
        return self.flagged(ty, self.word("SDIV UDIV SREM UREM"), left, right)

    def shift(self, ty: Ty) -> str:
        amount = (
            self.number(ty, self.rng.randrange(ty.bits)) if self.chance(0.7) else self.value(ty)
        )
        if self.chance(0.2):
            opcode = self.word("FSHL FSHR ROTL ROTR")
            values = [self.value(ty) for _ in range(2 if opcode.startswith("F") else 1)]
            return self.plain(ty, opcode, *values, amount)
        if self.profile.is_defined:
            amount = self.plain(ty, "AND", amount, self.number(ty, ty.bits - 1))
        return self.flagged(ty, self.word("SHL SHL LSHR ASHR"), self.value(ty), amount)

    def unary(self, ty: Ty) -> str:
        if ty.bits > 1 and self.chance(0.25):
            return self.plain(ty, "SEXT_INREG", self.value(ty), self.rng.randrange(1, ty.bits))
        opcodes = "ABS CTPOP CTLZ CTTZ BITREVERSE FREEZE FREEZE" + " BSWAP" * (ty.bits % 16 == 0)
        return self.plain(ty, self.word(opcodes), self.value(ty))

    def cast(self, ty: Ty) -> str:
        if ty.bits > 1 and self.chance(0.25):
            return self.resize(self.condition(ty), Ty(1, ty.lanes), ty)
        others = [it for it in self.profile.types if it.lanes == ty.lanes and it != ty]
        other = self.rng.choice(others or [ty])
        return self.resize(self.value(other), other, ty)

    def select(self, ty: Ty) -> str:
        compared = ty if self.chance(0.7) else S32
        return self.plain(ty, "SELECT", self.condition(compared), *self.operands(ty))

    def overflow(self, ty: Ty) -> str:
        opcode = self.word("G_UADDO G_SADDO G_USUBO G_SSUBO G_UMULO G_SMULO")
        result, flag = self.define([ty, Ty(1, ty.lanes)], opcode, *self.operands(ty))
        return self.plain(ty, "SELECT", flag, self.value(ty), result)

    def floating(self, ty: Ty) -> str:
        if ty.bits not in self.profile.floats:
            return self.arithmetic(ty)
        if self.chance(0.15):
            conversions = "SITOFP UITOFP FPTOSI_SAT FPTOUI_SAT"
            conversions += "" if self.profile.is_defined else " FPTOSI FPTOUI"
            return self.plain(ty, self.word(conversions), self.real(ty))
        opcodes, count = self.rng.choice(
            [(FLOAT_BINARY, 2)] * 5 + [(FLOAT_UNARY, 1)] * 3 + [("FMA", 3)]
        )
        opcode, operands = self.word(opcodes), [self.real(ty) for _ in range(count)]
        if not self.profile.is_defined:
            return self.flagged(ty, opcode, *operands, flags=FAST_MATH)
        if opcode.endswith("NUM"):
            operands = [self.without_nan(ty, operand) for operand in operands]
        return self.without_nan(ty, self.plain(ty, opcode, *operands))

    def without_nan(self, ty: Ty, reg: str) -> str:
        is_number = self.plain(Ty(1, ty.lanes), "FCMP", "floatpred(ord)", reg, reg)
        return self.plain(ty, "SELECT", is_number, reg, self.number(ty, 7))

    def lanes(self, ty: Ty) -> str:
        if ty.lanes > 1:
            if self.chance(0.5):
                index = self.number(S64, self.rng.randrange(ty.lanes))
                return self.plain(
                    ty,
                    "INSERT_VECTOR_ELT",
                    self.value(ty),
                    self.value(ty.element),
                    index,
                )
            choices = [*map(str, range(2 * ty.lanes))] + ["undef"] * (not self.profile.is_defined)
            mask = ", ".join(self.rng.choices(choices, k=ty.lanes))
            return self.plain(ty, "SHUFFLE_VECTOR", *self.operands(ty), f"shufflemask({mask})")
        vectors = [it for it in self.profile.types if it.lanes > 1 and it.bits == ty.bits]
        if not vectors or self.chance(0.4):
            return self.parts(ty)
        vector = self.rng.choice(vectors)
        if self.chance(0.3):
            opcode = "VECREDUCE_" + self.word("ADD ADD OR XOR AND SMAX UMIN")
            return self.plain(ty, opcode, self.value(vector))
        index = self.number(S64, self.rng.randrange(vector.lanes))
        return self.plain(ty, "EXTRACT_VECTOR_ELT", self.value(vector), index)

    def neon(self, ty: Ty) -> str:
        """One of AArch64's own opcodes."""
        if ty not in VECTORS or ty.bits == 64:
            return self.lanes(ty)
        opcode = self.word("ZIP1 ZIP2 UZP1 UZP2 TRN1 TRN2 REV64 EXT VASHR VLSHR BSP DUP ADDLP MULL")
        a, b, sign = self.value(ty), self.value(ty), self.word("S U")
        if opcode == "EXT":
            return self.plain(ty, opcode, a, b, self.number(S32, ty.bits // 8))
        if opcode in ("VASHR", "VLSHR"):
            return self.plain(ty, opcode, a, self.rng.randrange(1, ty.bits))
        if opcode == "ADDLP" and ty.bits > 8:
            return self.plain(ty, sign + opcode, self.value(Ty(ty.bits // 2, 2 * ty.lanes)))
        if opcode == "MULL" and ty.size == 128:
            return self.plain(ty, sign + opcode, *self.operands(Ty(ty.bits // 2, ty.lanes)))
        if opcode in ("DUP", "ADDLP", "MULL"):
            return self.plain(ty, "DUP", self.value(S32))
        return self.plain(
            ty,
            opcode,
            *{"REV64": [a], "BSP": [self.constant(ty), a, b]}.get(opcode, [a, b]),
        )

    def parts(self, ty: Ty) -> str:
        if ty.bits in (64, 128):
            return self.plain(ty, "MERGE_VALUES", *self.operands(Ty(ty.bits // 2)))
        if ty.bits in (16, 32):
            return self.rng.choice(
                self.define([ty, ty], "G_UNMERGE_VALUES", self.value(Ty(2 * ty.bits)))
            )
        return self.cast(ty)

    def address(self) -> str:
        offset = self.number(S64, self.rng.choice([0, 0, 1, 2, 4, 8, 16]))
        return self.define(["p0"], "G_PTR_ADD", self.pointer, offset)[0]

    def store(self, reg: str, address: str) -> None:
        self.unread.pop(reg, None)
        self.lines.append(f"G_STORE {reg}, {address} :: (store ({self.types[reg]}), align 1)")

    def memory(self, ty: Ty) -> str:
        if ty.bits % 8:
            return self.cast(ty)
        if self.chance(0.5):
            self.store(self.value(ty), self.address())
        opcode, stored = "LOAD", ty
        if ty in (S32, S64) and self.chance(0.5):
            opcode, stored = (
                self.word("SEXTLOAD ZEXTLOAD"),
                Ty(self.rng.choice([8, 16])),
            )
        return self.plain(ty, opcode, f"{self.address()} :: (load ({stored}), align 1)")

    def branch(self, ty: Ty) -> str:
        """An `if` without an `else`, and the phi after it."""
        skipped, condition = self.value(ty), self.condition(S32)
        head, body, tail = (f"bb.{self.block + step}" for step in range(3))
        self.lines += [f"G_BRCOND {condition}, %{body}", f"G_BR %{tail}", f"{body}:"]
        visible = list(self.pool)
        taken = self.arithmetic(ty)
        self.pool, self.block = visible, self.block + 2
        self.lines.append(f"{tail}:")
        return self.plain(ty, "PHI", skipped, f"%{head}", taken, f"%{body}")

    def fold(self, total: str, reg: str) -> str:
        """Mixes every bit of `reg` into `total`."""
        ty = self.types[reg]
        assert isinstance(ty, Ty)
        if ty.lanes > 1:
            parts = [
                self.plain(ty.element, "EXTRACT_VECTOR_ELT", reg, self.number(S64, lane))
                for lane in range(ty.lanes)
            ]
        elif ty.bits > 64:
            parts = [
                self.plain(S64, "TRUNC", it)
                for it in (reg, self.plain(ty, "LSHR", reg, self.number(ty, 64)))
            ]
        else:
            parts = [reg]
        for part in parts:
            wide = part if self.types[part] == S64 else self.plain(S64, "ZEXT", part)
            total = self.plain(
                S64,
                "ADD",
                self.plain(S64, "MUL", total, self.number(S64, 1000003)),
                wide,
            )
        return total

    def body(self) -> list[str]:
        self.lines += ["bb.0:", "liveins: $x0, $x1, $x2, $x3"]
        self.pool = [self.define([S64], "COPY", f"$x{index}")[0] for index in range(3)]
        if self.profile.is_defined:
            (self.pointer,) = self.define(["p0"], "G_FRAME_INDEX", "%stack.0")
            for index in range(4):
                offset = self.number(S64, 8 * index)
                self.store(
                    self.pool[index % 3],
                    self.define(["p0"], "G_PTR_ADD", self.pointer, offset)[0],
                )
        else:
            (self.pointer,) = self.define(["p0"], "COPY", "$x3")
        families: dict[Callable[[Ty], str], int] = {
            self.arithmetic: 12, self.shift: 5, self.cast: 5, self.select: 4, self.floating: 4,
            self.other_binary: 2, self.division: 2, self.unary: 2, self.lanes: 3,
            self.overflow: 1, self.memory: 1, self.branch: 1,
        }  # fmt: skip
        if self.profile.is_defined:
            families[self.neon] = 6
        ty = self.rng.choice(self.profile.types)
        family: Callable[[Ty], str] = self.arithmetic
        made: list[str] = []
        for _ in range(self.rng.randint(3, 9)):
            if self.chance(0.25):
                ty = self.rng.choice(self.profile.types)
            # Rules look for an operation on the result of a like one.
            if self.chance(0.7) or not made:
                (family,) = self.rng.choices(list(families), list(families.values()))
            made.append(family(ty))
            self.pool.append(made[-1])
            self.unread[made[-1]] = None
        if not self.profile.is_defined:
            for reg in list(self.unread):
                self.store(reg, self.pointer)
            return [*self.lines, "RET_ReallyLR"]
        total = self.pool[0]
        for reg in made:
            total = self.fold(total, reg)
        return [*self.lines, f"$x0 = COPY {total}", "RET_ReallyLR implicit $x0"]


def function(number: int, profile: str = "combine") -> str:
    lines = Builder(random.Random(f"{profile} {number}"), PROFILES[profile]).body()
    body = "".join(f"{'  ' if line.startswith('bb.') else '    '}{line}\n" for line in lines)
    stack = "stack:\n  - { id: 0, size: 32, alignment: 16 }\n" * PROFILES[profile].is_defined
    return f"---\nname: f{number}\ntracksRegLiveness: true\n{stack}body: |\n{body}...\n"


def module(seed: int, count: int, profile: str = "combine") -> str:
    """The functions numbered from `seed` up."""
    return "".join(function(number, profile) for number in range(seed, seed + count))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--seed", type=int, default=0, help="the number of the first function")
    parser.add_argument("--count", type=int, default=1)
    parser.add_argument("--profile", choices=PROFILES, default="combine")
    options = parser.parse_args()
    print(module(options.seed, options.count, options.profile), end="")


if __name__ == "__main__":
    main()

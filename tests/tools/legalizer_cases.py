"""Seeded functions that each put one generic opcode on random types."""

import random
from collections.abc import Callable
from dataclasses import dataclass, replace

WIDTHS = [
    1,
    2,
    4,
    7,
    8,
    8,
    8,
    12,
    16,
    16,
    16,
    24,
    32,
    32,
    32,
    33,
    48,
    64,
    64,
    64,
    65,
    88,
    96,
]
WIDTHS += [128, 128, 136, 192, 256]
ELEMENT_WIDTHS = [1, 4, 8, 8, 8, 16, 16, 16, 24, 32, 32, 32, 64, 64, 128]
LANES = [2, 2, 2, 3, 3, 4, 4, 4, 5, 6, 7, 8, 8, 12, 16, 16, 17, 32]
FLOAT_WIDTHS = [16, 32, 64, 128]
LIVE_INS = "liveins: $x8, " + ", ".join(f"$x{it}, $q{it}" for it in range(8))
ORDERINGS = ["monotonic", "acquire", "release", "acq_rel", "seq_cst"]


@dataclass(frozen=True)
class Type:
    width: int
    lanes: int = 1
    is_pointer: bool = False

    def __str__(self) -> str:
        element = "p0" if self.is_pointer else f"s{self.width}"
        return element if self.lanes == 1 else f"<{self.lanes} x {element}>"

    @property
    def bits(self) -> int:
        return self.width * self.lanes

    @property
    def element(self) -> "Type":
        return replace(self, lanes=1)

    def of(self, width: int) -> "Type":
        """The same shape with integers of another width."""
        return Type(width, self.lanes)


S1, S32, S64, P0 = Type(1), Type(32), Type(64), Type(64, is_pointer=True)


class Function:
    """A body under construction. Values come in and go out by randomly chosen routes."""

    def __init__(self, rng: random.Random) -> None:
        self.rng = rng
        self.lines: list[str] = []
        self.count = 0

    def define(self, types: list[Type], text: str) -> list[str]:
        names = [f"%{self.count + index}" for index in range(len(types))]
        self.count += len(types)
        results = ", ".join(f"{name}:_({ty})" for name, ty in zip(names, types, strict=True))
        self.lines.append(f"{results} = {text}")
        return names

    def value(self, ty: Type, text: str) -> str:
        return self.define([ty], text)[0]

    def lanes(self) -> int:
        return self.rng.choice(LANES) if self.rng.random() < 0.6 else 1

    def integer(self, lanes: int = 0) -> Type:
        lanes = lanes or self.lanes()
        return Type(self.rng.choice(WIDTHS if lanes == 1 else ELEMENT_WIDTHS), lanes)

    def real(self, lanes: int = 0) -> Type:
        return Type(self.rng.choice(FLOAT_WIDTHS), lanes or self.lanes())

    def any_type(self, lanes: int = 0) -> Type:
        ty = self.integer(lanes)
        return replace(P0, lanes=ty.lanes) if self.rng.random() < 0.1 else ty

    def vector(self) -> Type:
        return self.any_type(self.rng.choice(LANES))

    def constant(self, ty: Type, below: int) -> str:
        number = self.rng.randrange(min(below, 1 << max(ty.width - 1, 1)))
        scalar = self.value(ty.element, f"G_CONSTANT i{ty.width} {number}")
        if ty.lanes == 1:
            return scalar
        return self.value(ty, "G_BUILD_VECTOR " + ", ".join([scalar] * ty.lanes))

    def input(self, ty: Type) -> str:
        luck, number = self.rng.random(), self.rng.randrange(8)
        if luck < 0.04:
            return self.value(ty, "G_IMPLICIT_DEF")
        if luck < 0.12 and not ty.is_pointer:
            return self.constant(ty, 1 << self.rng.choice([3, 7, ty.width]))
        if bank := register_bank(ty):
            return self.value(ty, f"COPY ${bank}{number}")
        if ty.lanes == 1 and ty.width < 128 and luck < 0.7:
            wide = Type(max(32, 1 << (ty.width - 1).bit_length()))
            return self.value(ty, f"G_TRUNC {self.input(wide)}")
        if ty.lanes > 1 and (luck < 0.5 or ty.width % 8):
            lanes = [self.input(ty.element) for _ in range(ty.lanes)]
            return self.value(ty, "G_BUILD_VECTOR " + ", ".join(lanes))
        return self.value(ty, f"G_LOAD {self.value(P0, f'COPY $x{number}')} :: (load ({ty}))")

    def output(self, name: str, ty: Type) -> None:
        luck = self.rng.random()
        if bank := register_bank(ty):
            self.lines.append(f"${bank}0 = COPY {name}")
        elif ty.lanes == 1 and ty.width < 64 and luck < 0.7:
            wide = S32 if ty.width < 32 else S64
            extend = self.rng.choice(["G_ANYEXT", "G_ANYEXT", "G_ZEXT", "G_SEXT"])
            self.output(self.value(wide, f"{extend} {name}"), wide)
        elif ty.lanes > 1 and luck < 0.4:
            for lane in self.define([ty.element] * ty.lanes, f"G_UNMERGE_VALUES {name}"):
                self.output(lane, ty.element)
        elif ty.lanes > 1 and ty.width < 8 and luck < 0.9:
            wide = ty.of(self.rng.choice([8, 16, 32]))
            self.output(self.value(wide, f"G_ANYEXT {name}"), wide)
        else:
            self.lines.append(f"G_STORE {name}, {self.value(P0, 'COPY $x8')} :: (store ({ty}))")

    def apply(
        self, opcode: str, results: list[Type], *operands: Type | str, tail: str = ""
    ) -> None:
        sources = ", ".join(self.input(it) if isinstance(it, Type) else it for it in operands)
        text = f"{opcode} {sources}{tail}"
        if not results:
            self.lines.append(text)
            return
        for name, ty in zip(self.define(results, text), results, strict=True):
            self.output(name, ty)


def register_bank(ty: Type) -> str:
    banks = {32: "w", 64: "x", 128: "q"} if ty.lanes == 1 else {64: "d", 128: "q"}
    return banks.get(ty.bits, "")


Shape = Callable[[Function, str], None]
SHAPES: dict[str, Shape] = {}


def shape(opcodes: str, prefix: str = "G_") -> Callable[[Shape], Shape]:
    def register(build: Shape) -> Shape:
        SHAPES.update({prefix + opcode: build for opcode in opcodes.split()})
        return build

    return register


def uniform(opcodes: str, pick: Callable[[Function], Type], results: int, operands: int) -> None:
    @shape(opcodes)
    def build(f: Function, opcode: str) -> None:
        ty = pick(f)
        f.apply(opcode, [ty] * results, *[ty] * operands)


uniform("IMPLICIT_DEF", Function.any_type, 1, 0)
uniform("FREEZE CONSTANT_FOLD_BARRIER", Function.any_type, 1, 1)
uniform(
    "ABS BITREVERSE CTLZ CTTZ CTPOP CTLZ_ZERO_UNDEF CTTZ_ZERO_UNDEF",
    Function.integer,
    1,
    1,
)
uniform("ADD SUB MUL AND OR XOR SDIV UDIV SREM UREM SMULH UMULH", Function.integer, 1, 2)
uniform("SMIN SMAX UMIN UMAX ABDS ABDU UAVGFLOOR SAVGCEIL", Function.integer, 1, 2)
uniform("SADDSAT SSUBSAT UADDSAT USUBSAT SSHLSAT USHLSAT", Function.integer, 1, 2)
uniform("SDIVREM UDIVREM", Function.integer, 2, 2)
uniform(
    "BSWAP",
    lambda f: Type(f.rng.choice([16, 32, 48, 64, 96, 128, 256]), f.lanes()),
    1,
    1,
)
uniform("FNEG FABS FSQRT FCEIL FFLOOR FRINT FNEARBYINT FCANONICALIZE", Function.real, 1, 1)
uniform("INTRINSIC_TRUNC INTRINSIC_ROUND INTRINSIC_ROUNDEVEN", Function.real, 1, 1)
uniform("FSIN FCOS FTAN FASIN FACOS FATAN FSINH FCOSH FTANH", Function.real, 1, 1)
uniform("FEXP FEXP2 FEXP10 FLOG FLOG2 FLOG10", Function.real, 1, 1)
uniform("FADD FSUB FMUL FDIV FREM FPOW FATAN2 STRICT_FADD", Function.real, 1, 2)
uniform("FMINNUM FMAXNUM FMINIMUM FMAXIMUM FMINIMUMNUM FMAXNUM_IEEE", Function.real, 1, 2)
uniform("FMA FMAD", Function.real, 1, 3)
uniform("FMODF FSINCOS", Function.real, 2, 1)


@shape("CONSTANT")
def constant(f: Function, _: str) -> None:
    ty = f.integer(1)
    f.output(f.constant(ty, 1 << ty.width), ty)


@shape("SHL LSHR ASHR ROTL ROTR FSHL FSHR")
def shift(f: Function, opcode: str) -> None:
    ty = f.integer()
    amount = ty if f.rng.random() < 0.75 else ty.of(f.rng.choice([8, 32, 64]))
    values = [ty, ty] if "FSH" in opcode else [ty]
    f.apply(
        opcode,
        [ty],
        *values,
        f.constant(amount, ty.width) if f.rng.random() < 0.4 else amount,
    )


@shape("SADDO SSUBO UADDO USUBO SMULO UMULO SADDE SSUBE UADDE USUBE")
def with_overflow(f: Function, opcode: str) -> None:
    ty = f.integer(1 if f.rng.random() < 0.8 else 0)
    f.apply(opcode, [ty, ty.of(1)], ty, ty, *([ty.of(1)] if opcode.endswith("E") else []))


@shape("ICMP FCMP")
def compare(f: Function, opcode: str) -> None:
    if opcode == "G_ICMP":
        ty, names = f.any_type(), "eq ne eq ne ugt uge ult ule sgt sge slt sle"
    else:
        ty, names = f.real(), "oeq ogt oge olt ole one ord uno ueq ugt uge ult ule une"
    kind = "intpred" if opcode == "G_ICMP" else "floatpred"
    f.apply(opcode, [ty.of(1)], f"{kind}({f.rng.choice(names.split())})", ty, ty)


@shape("SCMP UCMP")
def three_way(f: Function, opcode: str) -> None:
    ty = f.integer()
    f.apply(opcode, [ty.of(f.rng.choice([2, 8, 32, 64]))], ty, ty)


@shape("SELECT")
def select(f: Function, opcode: str) -> None:
    ty = f.any_type()
    compared = f.value(ty.of(1), f"G_ICMP intpred(slt), {f.input(ty)}, {f.input(ty)}")
    conditions: list[Type | str] = [S1, ty.of(1), compared, compared]
    f.apply(opcode, [ty], f.rng.choice(conditions), ty, ty)


@shape("PHI")
def phi(f: Function, opcode: str) -> None:
    ty = f.any_type()
    f.lines.append(LIVE_INS)
    first, second, out = f.input(ty), f.input(ty), f.value(P0, "COPY $x8")
    f.lines += [f"G_BRCOND {f.input(S1)}, %bb.2", "bb.1:", "bb.2:"]
    start = len(f.lines)
    f.apply(opcode, [ty], first, "%bb.0", second, "%bb.1")
    # Only the first block may read the function's registers.
    f.lines[start:] = [line.replace("$x8", out) for line in f.lines[start:]]


@shape("ANYEXT SEXT ZEXT TRUNC FPEXT FPTRUNC TRUNC_SSAT_S TRUNC_USAT_U")
def resize(f: Function, opcode: str) -> None:
    pick, lanes = f.real if "FP" in opcode else f.integer, f.lanes()
    while (narrow := pick(lanes)).width >= (wide := pick(lanes)).width:
        pass
    result, source = (narrow, wide) if "TRUNC" in opcode else (wide, narrow)
    f.apply(opcode, [result], source)


@shape("SEXT_INREG")
def extend_in_place(f: Function, opcode: str) -> None:
    while (ty := f.integer()).width == 1:
        pass
    f.apply(opcode, [ty], ty, str(f.rng.randrange(1, ty.width)))


@shape("SITOFP UITOFP FPTOSI FPTOUI FPTOSI_SAT FPTOUI_SAT")
@shape("LROUND LLROUND INTRINSIC_LRINT INTRINSIC_LLRINT")
def convert(f: Function, opcode: str) -> None:
    real = f.real()
    integer = f.integer(real.lanes) if "FP" in opcode else real.of(f.rng.choice([32, 64]))
    result, source = (real, integer) if opcode.endswith("TOFP") else (integer, real)
    f.apply(opcode, [result], source)


@shape("FPOWI FLDEXP FCOPYSIGN")
def float_with_other(f: Function, opcode: str) -> None:
    ty = f.real()
    sign = f.rng.choice([ty, ty, ty, f.real(ty.lanes)])
    f.apply(opcode, [ty], ty, {"G_FPOWI": S32, "G_FLDEXP": ty.of(32)}.get(opcode, sign))


@shape("IS_FPCLASS")
def float_class(f: Function, opcode: str) -> None:
    ty = f.real()
    f.apply(opcode, [ty.of(1)], ty, str(f.rng.choice([3, 504, 516, f.rng.randrange(1024)])))


@shape("PTR_ADD PTRTOINT INTTOPTR")
def pointer(f: Function, opcode: str) -> None:
    ty = f.integer()
    address, ty = replace(P0, lanes=ty.lanes), f.rng.choice([ty, ty.of(64)])
    types = {"G_PTR_ADD": [address, address, ty], "G_PTRTOINT": [ty, address]}
    result, *operands = types.get(opcode, [address, ty])
    f.apply(opcode, [result], *operands)


@shape("BITCAST")
def bitcast(f: Function, opcode: str) -> None:
    ty = f.integer(f.rng.choice(LANES))
    widths = [it for it in (1, 8, 16, 32, 64, ty.bits) if ty.bits % it == 0 and it != ty.width]
    width = f.rng.choice([it for it in widths if ty.bits // it <= 32])
    result, source = f.rng.sample([ty, Type(width, ty.bits // width)], 2)
    f.apply(opcode, [result], source)


@shape("MERGE_VALUES UNMERGE_VALUES CONCAT_VECTORS BUILD_VECTOR")
def parts(f: Function, opcode: str) -> None:
    count = f.rng.choice([2, 2, 3, 4, 8])
    lanes = {
        "G_CONCAT_VECTORS": f.rng.choice([2, 3, 4, 8]),
        "G_UNMERGE_VALUES": f.lanes(),
    }
    part = f.integer(lanes.get(opcode, 1))
    is_scalar = opcode == "G_MERGE_VALUES" or (opcode == "G_UNMERGE_VALUES" and part.lanes == 1)
    whole = Type(part.width * count) if is_scalar else replace(part, lanes=part.lanes * count)
    if opcode == "G_UNMERGE_VALUES":
        f.apply(opcode, [part] * count, whole)
    else:
        f.apply(opcode, [whole], *[part] * count)


@shape("EXTRACT INSERT")
def field(f: Function, opcode: str) -> None:
    while (part := f.integer(1)).width >= (whole := f.integer(1)).width:
        pass
    offset = f.rng.randrange(whole.width - part.width + 1) // 8 * 8
    result, *operands = [part, whole] if opcode == "G_EXTRACT" else [whole, whole, part]
    f.apply(opcode, [result], *operands, str(offset))


@shape("EXTRACT_VECTOR_ELT INSERT_VECTOR_ELT")
def lane(f: Function, opcode: str) -> None:
    ty = f.vector()
    index = f.constant(S64, ty.lanes) if f.rng.random() < 0.6 else S64
    result, *operands = [ty.element, ty] if "EXTRACT" in opcode else [ty, ty, ty.element]
    f.apply(opcode, [result], *operands, index)


@shape("SHUFFLE_VECTOR")
def shuffle(f: Function, opcode: str) -> None:
    ty = f.vector()
    result = f.rng.choice([ty, replace(ty, lanes=f.rng.choice(LANES))])
    choices = ["undef", *map(str, range(ty.lanes * f.rng.choice([1, 2])))]
    mask = ", ".join(f.rng.choices(choices, k=result.lanes))
    f.apply(opcode, [result], ty, ty, f"shufflemask({mask})")


@shape("VECTOR_COMPRESS")
def compress(f: Function, opcode: str) -> None:
    ty = Type(f.rng.choice([8, 16, 32, 64]), f.rng.choice([2, 3, 4, 8]))
    f.apply(opcode, [ty], ty, ty.of(1), ty)


@shape("ADD MUL AND OR XOR SMIN SMAX UMIN UMAX", prefix="G_VECREDUCE_")
@shape("FADD FMUL FMIN FMAX FMINIMUM FMAXIMUM SEQ_FADD SEQ_FMUL", prefix="G_VECREDUCE_")
def reduction(f: Function, opcode: str) -> None:
    ty = (f.real if "_F" in opcode else f.integer)(f.rng.choice(LANES))
    f.apply(opcode, [ty.element], *([ty.element] if "SEQ" in opcode else []), ty)


@shape("LOAD STORE SEXTLOAD ZEXTLOAD")
def access(f: Function, opcode: str) -> None:
    ty = memory = f.any_type()
    if "EXT" in opcode or f.rng.random() < 0.15:
        while (memory := f.integer(1)).width >= (ty := f.integer(1)).width:
            pass
    detail = f"({memory}), align {f.rng.choice([1, 2, 4, 8, 16, 32])})"
    if opcode == "G_STORE":
        f.apply(opcode, [], ty, P0, tail=f" :: (store {detail}")
    else:
        f.apply(opcode, [ty], P0, tail=f" :: (load {detail}")


@shape("XCHG ADD SUB AND OR XOR NAND MAX UMIN", prefix="G_ATOMICRMW_")
@shape("ATOMIC_CMPXCHG ATOMIC_CMPXCHG_WITH_SUCCESS")
def atomic(f: Function, opcode: str) -> None:
    ty, compares = Type(f.rng.choice([8, 16, 32, 64, 128])), "CMPXCHG" in opcode
    orderings = f.rng.choice(ORDERINGS) + (" monotonic" if compares else "")
    results = [ty, S1] if "SUCCESS" in opcode else [ty]
    values = [ty, ty] if compares else [ty]
    f.apply(opcode, results, P0, *values, tail=f" :: (load store {orderings} ({ty}))")


def case(seed: int, opcode: str, number: int) -> str:
    """A MIR document, the same whatever other cases are asked for."""
    f = Function(random.Random(f"{seed} {opcode} {number}"))
    SHAPES[opcode](f, opcode)
    lines = ["bb.0:", *f.lines, "RET_ReallyLR"]
    body = "".join(f"  {it}\n" if it.startswith("bb.") else f"    {it}\n" for it in lines)
    # llc-22 rejects a phi unless liveness is tracked.
    liveness = "tracksRegLiveness: true\n" if opcode == "G_PHI" else ""
    return f"---\nname: {opcode.lower()}_{number}\n{liveness}body: |\n{body}...\n"

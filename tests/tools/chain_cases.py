"""One instruction of each generic opcode on several types, and chains that ask for each action."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

Types = tuple[str, ...]


def each(names: str) -> list[Types]:
    """`i8 4i32,4i1` is a case with one type, and a case with two vectors."""
    return [tuple(case.split(",")) for case in names.split()]


def twice(cases: list[Types]) -> list[Types]:
    return [(case[0], case[0]) for case in cases]


def lanes(ty: str) -> int:
    return int(re.findall(r"^\d*", ty)[0] or 1)


def bits(ty: str) -> int:
    return 64 if ty.endswith("p0") else int(re.findall(r"\d+$", ty)[0])


def with_element(ty: str, element: str) -> str:
    return re.sub(r"[a-z].*", element, ty)


def with_flags(cases: list[Types]) -> list[Types]:
    return [(case[0], with_element(case[0], "i1")) for case in cases]


def swapped(cases: list[Types]) -> list[Types]:
    return [case[::-1] for case in cases]


INTS = each("i4 i8 i16 i24 i32 i48 i64 i96 i128 3i32 4i8 4i16 5i16 2i64")
EVEN = each("i16 i32 i48 i64 i96 i128 3i32 4i16 2i64")
FLOATS = each("f16 f32 f64 f128 4f16 3f32 2f64")
VALUES = INTS + each("p0 2p0 f64 4f16")
AMOUNTS = twice(INTS) + each("i32,i8 i32,i64 i64,i32 4i32,4i16")
WIDER = each("i16,i8 i32,i1 i64,i16 i96,i24 i128,i64 3i32,3i16 4i32,4i8 8i64,8i8 2i64,2i32")
LONGER = each("f32,f16 f64,f16 f64,f32 f128,f32 f128,f64 4f32,4f16 3f64,3f32 2f64,2f16")
CONVERSIONS = [
    *product(["i1", "i16", "i32", "i64", "i128"], ["f16", "f32", "f64", "f128"]),
    *each("4i16,4f16 3i32,3f32 2i64,2f64 2i64,2f16"),
]
VECTORS = each("4i8 8i8 4i16 3i32 4i32 2i64 2p0 4f16 8i1")
LANES = [(ty, re.sub(r"^\d+", "", ty), index) for (ty,) in VECTORS for index in ("i16", "i64")]
FIELDS = each(
    "i8,i32 i16,i64 i24,i96 i32,i128 i48,i128 i8,4i8 2i8,8i8 i16,3i16 i16,p0 p0,i128 i4,i16"
)
WORDS = each("i8,p0 i16,p0 i32,p0 i64,p0")


@dataclass
class Family:
    """In a form, `T0` is a register of type 0, and `T1=3` a constant of type 1."""

    opcodes: str
    form: str
    cases: list[Types]
    since: int = 22


FAMILIES = [
    Family(
        "ADD SUB MUL SDIV UDIV SREM UREM AND OR XOR ABDS ABDU UAVGFLOOR SAVGCEIL UMULH SMULH "
        "UADDSAT SADDSAT USUBSAT SSUBSAT SMIN SMAX UMIN UMAX",
        "T0 <- T0, T0",
        INTS,
    ),
    Family("CLMUL", "T0 <- T0, T0", INTS, 23),
    Family("SDIVREM UDIVREM", "T0, T0 <- T0, T0", INTS),
    Family("SMULFIX UMULFIX SMULFIXSAT UDIVFIX", "T0 <- T0, T0, 2", INTS),
    Family("ABS BITREVERSE", "T0 <- T0", INTS),
    Family("BSWAP", "T0 <- T0", EVEN),
    Family("FREEZE CONSTANT_FOLD_BARRIER", "T0 <- T0", VALUES),
    Family("IMPLICIT_DEF", "T0 <-", VALUES),
    Family("CONSTANT VSCALE", "T0 <- INT", each("i4 i8 i24 i32 i48 i64 i128")),
    Family("FCONSTANT", "T0 <- FLOAT", each("f16 f32 f64")),
    Family("SEXT_INREG", "T0 <- T0, 3", INTS),
    Family("SHL LSHR ASHR ROTL ROTR USHLSAT SSHLSAT", "T0 <- T0, T1", AMOUNTS),
    Family("FSHL FSHR", "T0 <- T0, T0, T1", AMOUNTS),
    Family("FSHL FSHR", "T0 <- T0, T0, T1=5", twice(each("i8 i24 i32 i64"))),
    Family("SBFX UBFX", "T0 <- T0, T1, T1", twice(each("i8 i32 i64"))),
    Family("CTLZ CTTZ CTPOP CTLZ_ZERO_UNDEF CTTZ_ZERO_UNDEF", "T0 <- T1", twice(INTS)),
    Family("CTLZ CTTZ CTLZ_ZERO_UNDEF", "T0 <- T1", each("i32,i64 i8,i16 i64,i32")),
    Family("CTLS", "T0 <- T1", twice(INTS), 23),
    Family("UADDO USUBO SADDO SSUBO UMULO SMULO", "T0, T1 <- T0, T0", with_flags(INTS)),
    Family("UADDE USUBE SADDE SSUBE", "T0, T1 <- T0, T0, T1", with_flags(INTS)),
    Family("ICMP", "T0 <- intpred(slt), T1, T1", swapped(with_flags(INTS))),
    Family("ICMP", "T0 <- intpred(ne), T1, T1", swapped(with_flags(INTS))),
    Family("SCMP UCMP", "T0 <- T1, T1", twice(INTS)),
    Family("SELECT", "T0 <- T1, T0, T0", with_flags(VALUES) + each("4i8,i1 3i32,i1 4i32,4i32")),
    Family("ZEXT SEXT ANYEXT", "T0 <- T1", WIDER),
    Family("TRUNC TRUNC_SSAT_S TRUNC_USAT_U", "T0 <- T1", swapped(WIDER)),
    Family("PTR_ADD PTRMASK", "T0 <- T0, T1", each("p0,i64 2p0,2i64 4p0,4i64")),
    Family("PTRTOINT", "T0 <- T1", each("i16,p0 i64,p0 4i64,4p0")),
    Family("INTTOPTR", "T0 <- T1", each("p0,i16 p0,i64 4p0,4i64")),
    Family("BITCAST", "T0 <- T1", each("i32,4i8 4i16,i64 8i8,2i32 2i64,4i32 3i32,6i16")),
    Family("MERGE_VALUES", "T0 <- T1, T1", each("i16,i8 i48,i24 i64,i32 i128,i64")),
    Family("UNMERGE_VALUES", "T0, T0 <- T1", each("i8,i16 i32,i64 i64,i128 i32,2i32 2i16,4i16")),
    Family("UNMERGE_VALUES", "T0, T0, T0, T0 <- T1", each("i8,i32 i16,4i16 i16,p0 f16,4f16")),
    Family("BUILD_VECTOR", "T0 <- T1, T1, T1, T1", each("4i8,i8 4i32,i32 4f16,f16")),
    Family("CONCAT_VECTORS", "T0 <- T1, T1", each("8i8,4i8 6i16,3i16 4i64,2i64")),
    Family("EXTRACT", "T0 <- T1, 8", FIELDS),
    Family("EXTRACT", "T0 <- T1, 0", FIELDS),
    Family("INSERT", "T0 <- T0, T1, 8", swapped(FIELDS)),
    Family("INSERT", "T0 <- T0, T1, 0", swapped(FIELDS)),
    Family("EXTRACT_VECTOR_ELT", "T0 <- T1, T2", [(b, a, c) for a, b, c in LANES[1::2]]),
    Family("EXTRACT_VECTOR_ELT", "T0 <- T1, T2=1", [(b, a, c) for a, b, c in LANES[1::2]]),
    Family("INSERT_VECTOR_ELT", "T0 <- T0, T1, T2", list(LANES[1::2])),
    Family("INSERT_VECTOR_ELT", "T0 <- T0, T1, T2=1", list(LANES[1::2])),
    Family("SHUFFLE_VECTOR", "T0 <- T1, T1, MASK", twice(VECTORS) + each("2i8,4i8 8i16,4i16")),
    Family("INSERT_SUBVECTOR", "T0 <- T0, T1, 2", each("4i32,2i32 8i32,2i32")),
    Family("VECTOR_COMPRESS", "T0 <- T0, T1, T0", each("4i32,4i1 2i64,2i1")),
    Family(
        "VECREDUCE_ADD VECREDUCE_MUL VECREDUCE_AND VECREDUCE_XOR VECREDUCE_SMAX VECREDUCE_UMIN",
        "T0 <- T1",
        each("i8,4i8 i32,3i32 i32,8i32 i16,6i16"),
    ),
    Family("VECREDUCE_FADD VECREDUCE_FMUL VECREDUCE_FMAX", "T0 <- T1", each("f16,4f16 f32,3f32")),
    Family("VECREDUCE_SEQ_FADD", "T0 <- T1, T2", each("f32,f32,4f32")),
    Family(
        "FADD FSUB FMUL FDIV FREM FPOW FATAN2 FMINNUM FMAXNUM FMINNUM_IEEE FMAXNUM_IEEE FMINIMUM "
        "FMAXIMUM FMINIMUMNUM FMAXIMUMNUM STRICT_FADD STRICT_FSUB STRICT_FMUL STRICT_FDIV",
        "T0 <- T0, T0",
        FLOATS,
    ),
    Family("FMA FMAD STRICT_FMA", "T0 <- T0, T0, T0", FLOATS),
    Family(
        "FNEG FABS FCANONICALIZE FSQRT FCEIL FFLOOR FRINT FNEARBYINT INTRINSIC_TRUNC "
        "INTRINSIC_ROUND INTRINSIC_ROUNDEVEN FSIN FTANH FEXP10 FLOG2 STRICT_FSQRT",
        "T0 <- T0",
        FLOATS,
    ),
    Family("FMODF FSINCOS", "T0, T0 <- T0", FLOATS),
    Family("FCOPYSIGN", "T0 <- T0, T1", twice(FLOATS) + each("f32,f64 f64,f32")),
    Family("FPOWI", "T0 <- T0, T1", each("f16,i32 f32,i16 f64,i32 4f32,i32")),
    Family("FLDEXP STRICT_FLDEXP", "T0 <- T0, T1", each("f16,i32 f32,i16 f64,i64 4f32,4i32")),
    Family("FFREXP", "T0, T1 <- T0", each("f16,i32 f32,i16 4f32,4i32")),
    Family("FCMP", "T0 <- floatpred(one), T1, T1", swapped(with_flags(FLOATS))),
    Family("IS_FPCLASS", "T0 <- T1, 99", swapped(with_flags(FLOATS))),
    Family("FPEXT", "T0 <- T1", LONGER),
    Family("FPTRUNC", "T0 <- T1", swapped(LONGER)),
    Family("FPTOSI FPTOUI FPTOSI_SAT FPTOUI_SAT", "T0 <- T1", CONVERSIONS),
    Family("SITOFP UITOFP", "T0 <- T1", swapped(CONVERSIONS)),
    Family("LROUND INTRINSIC_LLRINT", "T0 <- T1", each("i32,f16 i64,f32 i64,f64 4i32,4f32")),
    Family("LOAD", "T0 <- T1 :: (load (TYPE))", [(ty, "p0") for (ty,) in VALUES]),
    Family("STORE", "<- T0, T1 :: (store (TYPE))", [(ty, "p0") for (ty,) in VALUES]),
    Family("SEXTLOAD ZEXTLOAD", "T0 <- T1 :: (load (i8))", each("i16,p0 i32,p0 i64,p0")),
    Family("FPEXTLOAD", "T0 <- T1 :: (load (f16))", each("f32,p0 f64,p0"), 23),
    Family("FPTRUNCSTORE", "<- T0, T1 :: (store (f16))", each("f32,p0 f64,p0"), 23),
    Family(
        "ATOMICRMW_XCHG ATOMICRMW_SUB ATOMICRMW_NAND ATOMICRMW_MAX",
        "T0 <- T1, T0 :: (load store seq_cst (TYPE))",
        WORDS,
    ),
    Family(
        "ATOMIC_CMPXCHG_WITH_SUCCESS",
        "T0, T1 <- T2, T0, T0 :: (load store seq_cst seq_cst (TYPE))",
        each("i8,i1,p0 i64,i1,p0"),
    ),
    Family("MEMCPY MEMMOVE", "<- T0, T1, T2=23, 0 :: (store (i8)), (load (i8))", each("p0,p0,i64")),
    Family("MEMSET", "<- T0, T1, T2=23, 0 :: (store (i8))", each("p0,i8,i64")),
    Family("VAARG", "T0 <- T1, 8", each("i8,p0 i32,p0 p0,p0")),
    Family("DYN_STACKALLOC", "T0 <- T1, 32", each("p0,i64")),
]


def asks(family: Family) -> Iterator[tuple[str, str, list[Types]]]:
    """A name, the calls that ask for an action, and the cases that they apply to."""
    yield "lower", ".lower()", family.cases
    # What LLVM calls for an integer of any other size is undefined.
    sized = [case for case in family.cases if re.fullmatch("i(32|64|128)", case[0])]
    has_calls = re.search(r"\b(MUL|CTLZ_ZERO_UNDEF)\b", family.opcodes)
    yield "libcall", ".libcall()", sized if has_calls else family.cases
    for at in range(len(family.cases[0])):
        ty = f"Query.Types[{at}]"
        asking = "[=](const LegalityQuery &Query)"

        def change(method: str, test: str, new: str, at: int = at, head: str = asking) -> str:
            mutation = f"{head} {{ return std::pair({at}, {new}); }}"
            return f".{method}({head} {{ return {test}; }}, {mutation})"

        def cases(holds: str, at: int = at) -> list[Types]:
            return [case for case in family.cases if re.fullmatch(holds, case[at])]

        yield f"widen{at}", f".minScalarOrElt({at}, s32)", cases(r"\d*[if](1|4|8|16|24)")
        yield f"narrow{at}", f".maxScalar({at}, s32)", cases(r"[if](48|64|96|128)")
        yield f"scalarize{at}", f".scalarize({at})", cases(r"\d+\D+\d+")
        pairs = f"{ty}.changeElementCount(ElementCount::getFixed(2))"
        is_long = f"{ty}.isVector() && {ty}.getNumElements() > 2"
        yield f"fewer{at}", change("fewerElementsIf", is_long, pairs), cases(r"[3-8]\D+\d+")
        yield f"more{at}", f".moreElementsToNextPow2({at})", cases(r"[356]\D+\d+")
        words = f"LLT::scalarOrVector(ElementCount::getFixed({ty}.getSizeInBits() / 32), i32)"
        is_other = f"{ty}.isVector() && {ty}.getScalarSizeInBits() != 32"
        is_other += f" && {ty}.getSizeInBits() % 32 == 0"
        yield f"bitcast{at}", change("bitcastIf", is_other, words), cases(r"[48]i8|4i16|2i64")


def spelled(ty: str) -> str:
    return re.sub(r"^(\d+)(.*)", r"<\1 x \2>", ty)


def function(name: str, opcode: str, form: str, types: Types) -> str:
    """Its operands are loaded, and its results stored."""
    before = ["%p:_(p0) = COPY $x0"]
    after: list[str] = []

    def operand(slot: re.Match[str]) -> str:
        reg, ty = f"%a{len(before)}", spelled(types[int(slot[1])])
        source = f"G_LOAD %p :: (load ({ty}))"
        before.append(f"{reg}:_({ty}) = " + (f"G_CONSTANT {ty} {slot[2]}" if slot[2] else source))
        return reg

    def result(slot: re.Match[str]) -> str:
        reg, ty = f"%r{len(after)}", spelled(types[int(slot[1])])
        after.append(f"G_STORE {reg}, %p :: (store ({ty}))")
        return f"{reg}:_({ty})"

    results, operands = form.split("<-")
    results = re.sub(r"T(\d)", result, results)
    operands = re.sub(r"\bT(\d)(?:=(\d+))?", operand, operands)
    mask = [str(3 * lane % (2 * lanes(types[-1]))) for lane in range(lanes(types[0]))]
    floats = {16: "half 0xHC100", 32: "float -2.5", 64: "double -2.5"}
    for word, text in [
        ("TYPE", spelled(types[0])),
        ("INT", f"I{bits(types[0])} -3"),
        ("FLOAT", floats.get(bits(types[0]), "")),
        ("MASK", f"shufflemask({', '.join(mask[:-1])}, undef)"),
    ]:
        operands = operands.replace(word, text)
    operands = re.sub(r"^ I(\d)", r" i\1", operands)
    lines = [*before, f"{results}{'= ' * bool(results)}G_{opcode}{operands}", *after]
    body = "".join(f"    {line}\n" for line in [*lines, "RET_ReallyLR"])
    return f"---\nname: {name}\nbody: |\n  bb.0:\n{body}...\n"


def in_release(text: str, llvm: int) -> str:
    if llvm >= 23:
        return text.replace("ZERO_UNDEF", "ZERO_POISON")
    return re.sub(r"(?:(?<=\()|(?<= x ))[if](\d)", r"s\1", text)

"""Single functions of any size, in shapes on which a careless pass is quadratic."""

from collections.abc import Callable


def mir(lines: list[str], result: str) -> str:
    start = ["bb.0:", "%v0:_(s16) = COPY $h0", "%k:_(s16) = G_CONSTANT i16 8"]
    body = "".join(f"  {line}\n" for line in [*start, *lines, f"$h0 = COPY {result}"])
    return f"---\nname: f\nbody: |\n{body}...\n"


def link(i: int, factor: str) -> list[str]:
    return [f"%m{i}:_(s16) = G_MUL %v{i}, {factor}", f"%v{i + 1}:_(s16) = G_XOR %m{i}, %v{i}"]


def chain(size: int) -> str:
    """Each product has a constant of its own."""
    lines = []
    for i in range(size):
        lines += [f"%k{i}:_(s16) = G_CONSTANT i16 {1 << i % 3 + 1}", *link(i, f"%k{i}")]
    return mir(lines, f"%v{size}")


def fan_out(size: int) -> str:
    """All the products share one constant."""
    return mir([line for i in range(size) for line in link(i, "%k")], f"%v{size}")


def blocks(size: int) -> str:
    """The same, with a block for each."""
    lines = []
    for i in range(size):
        lines += [f"G_BR %bb.{i + 1}", f"bb.{i + 1}:", *link(i, "%k")]
    return mir(lines, f"%v{size}")


def ir(lines: list[str]) -> str:
    head = ['target triple = "aarch64-linux-gnu"', "define void @f(ptr %p, i32 %n) {", "entry:"]
    return "\n".join([*head, *lines, "  ret void", "}", ""])


def loops(size: int) -> str:
    """Each loop is inside the one before."""
    lines = ["  br label %head0"]
    for i in range(size):
        before = f"%head{i - 1}" if i else "%entry"
        onwards = f"%head{i + 1}" if i + 1 < size else f"%tail{i}"
        lines += [
            f"head{i}:",
            f"  %i{i} = phi i32 [ 0, {before} ], [ %j{i}, %tail{i} ]",
            f"  store volatile i32 %i{i}, ptr %p",
            f"  br label {onwards}",
        ]
    for i in reversed(range(size)):
        after = f"%tail{i - 1}" if i else "%exit"
        lines += [
            f"tail{i}:",
            f"  %j{i} = add i32 %i{i}, 1",
            f"  %more{i} = icmp slt i32 %j{i}, %n",
            f"  br i1 %more{i}, label %head{i}, label {after}",
        ]
    return ir([*lines, "exit:"])


def switch(size: int) -> str:
    """Cases that are too far apart for a table, and meet in one phi."""
    cases = " ".join(f"i32 {i * 1000}, label %case{i}" for i in range(size))
    lines = [f"  switch i32 %n, label %exit [ {cases} ]"]
    for i in range(size):
        lines += [f"case{i}:", f"  %x{i} = load volatile i32, ptr %p", "  br label %exit"]
    values = "".join(f", [ %x{i}, %case{i} ]" for i in range(size))
    return ir([*lines, "exit:", f"  %x = phi i32 [ 0, %entry ]{values}", "  store i32 %x, ptr %p"])


def stores(size: int) -> str:
    """Bytes side by side, which can be merged."""
    lines = []
    for i in range(size):
        lines += [
            f"  %at{i} = getelementptr i8, ptr %p, i64 {i}",
            f"  store i8 {i % 99}, ptr %at{i}",
        ]
    return ir(lines)


SHAPES: dict[str, Callable[[int], str]] = {
    "chain": chain,
    "fan-out": fan_out,
    "blocks": blocks,
    "loops": loops,
    "switch": switch,
    "stores": stores,
}

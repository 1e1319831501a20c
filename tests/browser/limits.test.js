// The deepest and the largest inputs, on the stack and the memory that a browser gives a worker.

import assert from "node:assert/strict";
import { test } from "node:test";
import { mir, NEGATE, shows, suite } from "./harness.js";

const site = await suite();

/** Just under the limit. */
const DEPTH = 195;

/** @type {(open: string, middle: string, close: string) => string} */
const nested = (open, middle, close) => open.repeat(DEPTH) + middle + close.repeat(DEPTH);

/** @type {(count: number, line: (index: number) => string) => string[]} */
const lines = (count, line) => Array.from({ length: count }, (_, index) => line(index));

test("IR that nests as deep as it may is translated", async () => {
  const tab = await site.open();
  const named = lines(DEPTH, (n) => `%t${n + 1} = type { %t${n} }`).join("\n");
  for (const [name, type, value] of [
    ["array", nested("[1 x ", "i8", "]"), "zeroinitializer"],
    ["named", `%t${DEPTH}`, "zeroinitializer"],
    ["expression", "i64", nested("xor (i64 1, i64 ", "ptrtoint (ptr @g to i64)", ")")],
  ]) {
    const definition = `define ${type} @${name}() { ret ${type} ${value} }`;
    await tab.paste(`@g = global i8 0\n%t0 = type { i8 }\n${named}\n${definition}`);
    await shows(tab.functions, name);
    await tab.goTo("ret");
    await shows(tab.diff, /G_(CONSTANT|XOR)/);
    assert.equal(await tab.page.locator(".problems .is-error").count(), 0);
  }
});

test("a rule that nests as deep as it may fires, and is checked", async () => {
  const tab = await site.open();
  const swaps = lines(DEPTH, (n) => `%v${n + 1}:_(i32) = G_BSWAP %v${n}`);
  await tab.paste(mir("f", ["%v0:_(i32) = COPY $w0", ...swaps, `$w0 = COPY %v${DEPTH}`]));
  await tab.press("Rules");
  const rules = `defvar list = ${nested("!foreach(x, ", "[1]", ", x)")};
def long_match : GICombineRule<(defs root:$v${DEPTH}),
  (match ${lines(DEPTH, (n) => `(G_BSWAP $v${n + 1}, $v${n})`)}, [{ return ${nested("(", "true", ")")}; }]),
  (apply (G_BSWAP $v${DEPTH}, $v0))>;`;
  await tab.paste(rules, tab.rules);
  await shows(tab.title, "long_match");
  await shows(tab.facts, "Proved");
});

test("an edit of a file of megabytes reaches the engine, at its place", async () => {
  const tab = await site.open();
  const comments = lines(30_000, (n) => `# é ${n} ${"·".repeat(40)}`);
  await tab.openFiles({ "large.mir": `${comments.join("\n")}\n${NEGATE}` });
  await shows(tab.title, "mul_by_neg_one");
  await shows(tab.input.locator(".cm-lit .tok-opcode"), "G_MUL");
  await tab.clickLine("G_MUL");
  await tab.page.keyboard.press("End");
  await tab.page.keyboard.type("x");
  await shows(tab.page.locator(".problems"), /30007:\d+: (error|warning).*%mx/);
});

// The main path: paste, step, change something, and look at the result in each way.

import assert from "node:assert/strict";
import { test } from "node:test";
import { lacks, mir, NEGATE, PRELEGALIZER, shows, suite } from "./harness.js";

const site = await suite();

const TWO_FUNCTIONS = `# RUN: llc -mtriple=aarch64 ${PRELEGALIZER} %s -o - | FileCheck %s
${mir("hoist", [
  "%x:_(s32) = COPY $w0",
  "%y:_(s32) = COPY $w1",
  "%a:_(s64) = G_ZEXT %x(s32)",
  "%b:_(s64) = G_ZEXT %y(s32)",
  "%o:_(s64) = G_XOR %a, %b",
  "%k:_(s64) = G_CONSTANT i64 -1",
  "%r:_(s64) = G_MUL %o, %k",
  "$x0 = COPY %r(s64)",
])}${NEGATE}`;

test("paste, step, toggle a flag and a rule, share, and open on the same step", async () => {
  const tab = await site.open();
  await tab.paste(TWO_FUNCTIONS);
  await shows(tab.title, /1 of \d/);
  await tab.press("Next step");
  await shows(tab.title, /2 of \d/);
  await tab.page.keyboard.press("ArrowLeft");
  await shows(tab.title, /1 of \d/);

  await tab.goTo("mul_by_neg_one");
  await tab.clickLine("G_MUL");
  await tab.press("nsw");
  await shows(tab.input, "nsw G_MUL");
  await shows(tab.diff.locator(".added"), "nsw G_SUB");

  await tab.press("Rule list");
  await tab.page.getByRole("searchbox").fill("hoist_logic");
  await shows(tab.page.locator(".rule"), "1 hit");
  await tab.page.getByRole("checkbox", { name: /^hoist_logic/ }).uncheck();
  await lacks(tab.steps, "hoist_logic");

  await tab.goTo("mul_by_neg_one");
  await tab.press("Share");
  const other = await site.open(await tab.take());
  await shows(other.diff.locator(".added"), "nsw G_SUB");
  assert.equal(await other.title.textContent(), await tab.title.textContent());
  assert.equal(await other.diff.textContent(), await tab.diff.textContent());
  await lacks(other.steps, "hoist_logic");
});

test("a RUN line sets the passes and features, and a function can be picked", async () => {
  const tab = await site.open();
  await tab.paste(`# RUN: llc -mattr=+fullfp16 -run-pass=legalizer %s\n${TWO_FUNCTIONS}`);
  await shows(tab.steps, "Legalizer");
  await tab.functions.selectOption("negate");
  await shows(tab.diff, "nuw G_MUL");
  await tab.press("Options");
  assert.equal(await tab.button("fullfp16").getAttribute("aria-pressed"), "true");
});

test("an error is marked in place, dims the last result, and undo mends it", async () => {
  const tab = await site.open();
  await tab.paste(NEGATE);
  await tab.paste(NEGATE.replace("G_MUL", "G_MULL").replace("---", "# 😀\n---"));
  await shows(tab.page.locator(".problems"), /8:\d+: error.*did you mean G_MUL/);
  await shows(tab.page.locator(".cm-lintRange-error"), /^G_MULL$/);
  await shows(tab.page.locator(".stale .diff"), "G_SUB");
  await tab.page.keyboard.press("ControlOrMeta+z");
  await tab.page.locator(".panes:not(.stale)").waitFor();
  await tab.page.locator(".cm-lintRange-error").waitFor({ state: "detached" });
});

test("a step has two halves, a graph and hovers", async () => {
  const tab = await site.open();
  await shows(tab.diff.locator(".dead"), "G_ZEXT");
  await tab.diff.locator(".before .tok-register", { hasText: /^%a$/ }).first().hover();
  await shows(tab.page.getByRole("tooltip"), /%a: s64.*1 use.*00000000 \?{8}/s);
  await tab.diff.locator(".tok-opcode", { hasText: "G_XOR" }).first().hover();
  await shows(tab.page.getByRole("tooltip"), "exclusive or");
  await tab.press("Match");
  await shows(tab.diff.locator(".matched"), /G_XOR.*root/);

  await tab.press("Graph");
  const argument = tab.page.locator(".graph g", { hasText: "COPY $w0" });
  const place = await argument.getAttribute("transform");
  await tab.press("Apply");
  await shows(tab.page.locator(".graph g.added"), "G_XOR");
  assert.equal(await argument.getAttribute("transform"), place);

  await tab.press("Output", "Copy the output");
  assert.match(await tab.page.evaluate(() => navigator.clipboard.readText()), /name: +first_look/);
});

test("a counterexample loads into the interpreter, and the proposals mend it", async () => {
  const tab = await site.open();
  await tab.paste(NEGATE);
  await shows(tab.facts, /Counterexample.*poison/);
  await tab.press("Run it with these values");
  await shows(tab.diff.locator(".after .value"), "poison");
  await tab.page.locator(".inputs input").first().fill("0");
  await lacks(tab.diff, "poison");
  await tab.proposals.check();
  await shows(tab.facts, "Proved");
  await tab.press("Versus");
  await shows(tab.diff.locator(".removed"), "nuw G_SUB");
});

test("the legalizer shows its query, counts down, and has an explorer", async () => {
  const tab = await site.open("#example/legalizer/1");
  await shows(tab.facts.locator(".answered"), /./);
  await shows(tab.diff.locator(".before"), /G_ADD.*illegal/);
  await tab.press("Last step");
  await shows(tab.page.locator(".detail .bar .tag"), /\b0 illegal/);

  await tab.press("Legality");
  await tab.page.getByRole("combobox", { name: "Opcode" }).selectOption("G_FADD");
  const half = tab.page.getByRole("button", { name: /^G_FADD s16\b/ });
  await shows(half, "widen");
  await half.click();
  await shows(tab.steps, "G_FADD");
  await tab.press("fullfp16");
  await shows(half, "legal");
});

test("IR is lit beside its MIR, and any step can be continued from", async () => {
  const tab = await site.open();
  await tab.paste("define i32 @f(i32 %x) {\n  %r = mul i32 %x, 8\n  ret i32 %r\n}\n");
  await tab.press("Go to the input");
  await shows(tab.diff, "define i32 @f");
  await tab.input.locator(".tok-register", { hasText: "%r" }).first().hover();
  await shows(tab.page.getByRole("tooltip"), /%r is %\d: i32.*G_MUL/s);
  await tab.judged();
  await shows(tab.page.locator(".tally"), /\d proved · 3 not judged/);
  await tab.goTo("%r = mul");
  await shows(tab.input.locator(".cm-lit"), "mul i32");
  await shows(tab.diff.locator(".added"), "G_MUL");
  await tab.goTo("mul_to_shl");
  await tab.press("Continue from this MIR");
  await shows(tab.input, "G_SHL");
  await tab.travel(-1);
  await shows(tab.input, "define i32 @f");
});

test("a wrong step is reduced and exported", async () => {
  const tab = await site.open();
  const noise = Array.from({ length: 20 }, (_, n) => `%n${n}:_(s32) = G_CTPOP %x`);
  const stores = noise.map((line, n) => `${line}\n    $w${n + 1} = COPY %n${n}(s32)`);
  await tab.paste(NEGATE.replace("$w0 = COPY", () => `${stores.join("\n    ")}\n    $w0 = COPY`));
  await tab.press("Run it as LLVM 22");
  await tab.goTo("mul_by_neg_one");
  await shows(tab.facts, "Counterexample");
  await tab.press("Reduce");
  await lacks(tab.input, "G_CTPOP");
  await shows(tab.facts, "Counterexample");

  await tab.press("Export", /^Lit test/);
  assert.match(await tab.take(), /RUN: llc.*CHECK.*nuw SUBWrr/s);
  await tab.press("Export", /^Markdown/);
  assert.match(await tab.take(), /^(?=.*```diff)(?=.*poison)(?=.*llc )(?=.*#v1\/)/s);
});

test("an edit redraws only its own rows of the diff, and leaves what a fresh page shows", async () => {
  const tab = await site.open();
  const lines = [
    "%x:_(s64) = COPY $x0",
    "%k:_(s64) = G_CONSTANT i64 8",
    "%r:_(s64) = G_MUL %x, %k",
    "$x0 = COPY %r(s64)",
  ];
  await tab.paste(`# RUN: llc -mtriple=aarch64 ${PRELEGALIZER}\n${mir("f", lines)}`);
  await tab.goTo("mul_to_shl");
  const firstRow = await tab.diff.locator(".hunk:not(.heads)").first().elementHandle();
  /** Each with the line that it is typed after, and what the diff then has. */
  const edits = [
    ["i64 4", "096", "i64 12"],
    ["G_MUL", "\n$x1 = COPY %k(s64)", "$x1 = COPY"],
    ["$x0 = COPY", "\n$x2 = COPY %x(s64)", "$x2 = COPY"],
  ];
  await tab.clickLine("i64 8");
  await tab.page.keyboard.press("End");
  await tab.page.keyboard.press("Shift+ArrowLeft");
  await tab.page.keyboard.type("4");
  await shows(tab.diff, "i64 2");
  assert.ok(await firstRow?.evaluate((row) => row.isConnected));

  for (const [line, typed, expected] of edits) {
    await tab.clickLine(line);
    await tab.page.keyboard.press("End");
    await tab.page.keyboard.insertText(typed);
    await shows(tab.diff, expected);
    await tab.press("Share");
    const fresh = await site.open(await tab.take());
    await shows(fresh.diff, expected);
    assert.equal(await fresh.diff.innerHTML(), await tab.diff.innerHTML());
    await fresh.page.close();
  }
});

// From IR to machine instructions: the strip, lineage, assembly, patterns and the two releases.

import assert from "node:assert/strict";
import { test } from "node:test";
import { inSight, lacks, mir, PHONE, shows, suite } from "./harness.js";

const site = await suite();

test("a line is followed to its machine instruction, and a link holds that", async () => {
  const tab = await site.open("");
  await tab.clickLine("%penalty = mul");
  await tab.press(/^Follow line/);
  await shows(tab.lineage, /%penalty = mul.*sub.*lsl #3.*shifted left/s);
  await tab.press("Show it in the assembly");
  await tab.diff.locator(".line.kin", { hasText: "Wrs" }).click();
  await shows(tab.input.locator(".cm-lit"), "%net = sub");
  await tab.lineage
    .getByRole("button")
    .filter({ hasText: /Select$/ })
    .first()
    .click();
  await shows(tab.facts, /In assembly.*lsl #3/s);
  await tab.press("Share");
  const other = await site.open(await tab.take());
  await shows(other.diff.locator(".added.kin"), "lsl #3");
  await shows(other.lineage, /%penalty = mul.*%net = sub/s);
});

test("on a phone, the lineage of a tapped line is in sight", async () => {
  const tab = await site.open("", await site.visitor(PHONE));
  await tab.diff.locator(".added").last().tap();
  await inSight(tab.lineage.getByRole("heading", { name: "Comes from" }));
});

test("the strip shows a whole pass, and starts MIR at the pass that fits it", async () => {
  const tab = await site.open("");
  await tab.press(/^Banks: \d+ steps/);
  await shows(tab.title, "as a whole");
  await shows(tab.diff.locator(".added"), /:gpr.*G_SELECT/);
  await tab.page.keyboard.press("ArrowRight");
  await shows(tab.title, /\d+ of \d+/);

  await tab.paste(
    mir("f", ["%x:gpr(i32) = COPY $w0", "%r:gpr(i32) = G_XOR %x, %x", "$w0 = COPY %r"]),
  );
  await tab.button(/^Combine: skipped/).waitFor();
  await tab.press(/^Select: \d/);
  await shows(tab.diff, "eor %r, %x, %x");
  await tab.pass("Select").uncheck();
  await lacks(tab.steps, "Instruction selector");
});

test("the user's pattern fires, and says why it missed", async () => {
  const tab = await site.open("");
  await tab.paste(
    "define i32 @f(i32 %x) {\n  %a = shl i32 %x, 1\n  %r = shl i32 %x, 2\n  %p = udiv i32 %a, %r\n  ret i32 %p\n}\n",
  );
  await tab.press("Rules", "Start from a small pattern");
  await shows(tab.page.locator(".drawer:visible"), /It fired once, and missed once/);
  await tab.press(/fired at step/);
  await shows(tab.title, /double.*your rule/);
  await tab.page.getByRole("checkbox", { name: "double" }).uncheck();
  await lacks(tab.steps, "double");
});

test("Versus names the step at which the releases part", async () => {
  const tab = await site.open("");
  await tab.paste("define i32 @f(float %x) {\n  %r = bitcast float %x to i32\n  ret i32 %r\n}\n");
  await tab.press("Versus", "With LLVM 22", "Go to step 2");
  await shows(tab.diff.locator(".added"), /i32.*G_BITCAST/);
  await tab.press("LLVM 22");
  await lacks(tab.diff, "G_BITCAST");
  await tab.press("Export", /^Markdown/);
  assert.match(await tab.take(), /With LLVM 22/);
  await tab.press("Rule list", "Differs from 23");
  await shows(tab.page.locator(".group"), /./);
});

test("typing over the first example takes its note away", async () => {
  const tab = await site.open("");
  await tab.input.press("ControlOrMeta+a");
  await tab.page.keyboard.type("define");
  await tab.page.locator(".guide").waitFor({ state: "hidden" });
});

test("the values of selected code show the condition flags", async () => {
  const tab = await site.open("#lesson/addressing-and-flags/3");
  await tab.press("Values");
  const compare = tab.diff.locator(".after .line", { hasText: "SUBSWri" });
  await shows(compare, /-10Nzcv/);
  await tab.page.locator(".inputs input").first().fill("10");
  await shows(compare, /0nZCv/);
  await shows(tab.page.locator(".interpreter"), "those in capitals are set");
});

test("a copy of a legality chain marks the cells that an edit changes", async () => {
  const tab = await site.open("#lesson/legalization/4");
  const chain = tab.page.locator(".legality .listing");
  await shows(chain, "clampScalar");
  assert(await chain.evaluate((it) => it.clientHeight >= it.scrollHeight), "the chain is cut off");
  await tab.press("Edit a copy");
  await shows(tab.page.locator(".drawer:visible"), "A chain shows in the Legality tab");
  await tab.press("Legality");
  await shows(tab.page.locator(".legality"), "changes 0 cells");
  await tab.press("Show your chain");
  await tab.paste((await tab.text(tab.rules)).replace("{i32, i64}", "{i8, i32, i64}"), tab.rules);
  await tab.press("Legality");
  await shows(tab.page.locator(".legality"), "changes 1 cell");
  await shows(tab.page.locator(".legality .changed"), "legal*");
});

test("the match of a rule in C++ shows its conditions as code, and its locals", async () => {
  const tab = await site.open("#lesson/cxx-combine/1");
  await tab.press("Match");
  await shows(tab.facts.locator(".guards code"), "Divisor");
  await shows(tab.facts.locator("section", { hasText: "Locals" }), /Dst%r16/);
  await lacks(tab.page.locator(".drawer:visible"), "AppliedInCxx");
});

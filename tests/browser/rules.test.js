// Writing and debugging rules.

import { test } from "node:test";
import { mir, NEGATE, shows, suite } from "./harness.js";

const site = await suite();

test("a rule with MIFlags misses, says why, and fires once the flag is set", async () => {
  const tab = await site.open();
  await tab.paste(mir("f", ["%x:_(s32) = COPY $s0", "%r:_(s32) = G_FMUL %x, %x", "$s0 = COPY %r"]));
  await tab.press("Rules");
  const rule = `def mine : GICombineRule<(defs root:$r),
    (match (G_FMUL $r, $a, $b, (MIFlags FmReassoc))),
    (apply (G_FADD $r, $a, $b, (MIFlags FmNsz)))>;`;
  await tab.paste(rule, tab.rules);
  await shows(tab.page.locator(".attempts li:visible"), /G_FMUL.*needs reassoc/);

  await tab.press("MIR");
  await tab.clickLine("G_FMUL");
  await tab.page.getByText("Rules tried on this instruction").click();
  await shows(tab.page.locator(".attempts li:visible"), /mine.*needs reassoc/);
  await tab.press("reassoc");
  await shows(tab.title, "mine");
  await shows(tab.facts, /nsz on %r/);
  await shows(tab.facts, /reassoc on %r.*root/);

  await tab.press("Share");
  await shows((await site.open(await tab.take())).rules, "def mine");
});

test("a copy of a built-in rule takes its place, and can be checked", async () => {
  const tab = await site.open();
  await tab.paste(NEGATE);
  await tab.press("Show the rule", "Edit a copy");
  await shows(tab.rules, "def mul_by_neg_one");
  await tab.press("Check this rule");
  await shows(tab.page.locator(".drawer .verdict"), /Counterexample.*nuw/s);
  await tab.press("Proposals", "Check this rule");
  await shows(tab.page.locator(".drawer .verdict"), "Proved");
});

test("the rule list opens a rule's example", async () => {
  const tab = await site.open();
  await tab.press("Rule list");
  await tab.page.getByRole("searchbox").fill("overlapping_and");
  await shows(tab.page.locator(".listing"), "fn overlapping_and");
  await tab.press("Open its example");
  await shows(tab.title, "overlapping_and");
});

test("the Rules tab completes words and marks errors", async () => {
  const tab = await site.open();
  await tab.press("Rules");
  await tab.rules.pressSequentially("def a : GICombineR");
  await shows(tab.page.locator(".cm-tooltip-autocomplete"), "GICombineRule");
  await shows(tab.page.locator(".problems"), /Rules 1:\d+: error/);
});

test("rules that loop are named, and their steps can be walked", async () => {
  const tab = await site.open("#example/rules/3");
  await shows(tab.title, "swap");
  await tab.press("Last step");
  await shows(tab.facts, /budget.*swap/s);
  await tab.press("Previous step");
  await shows(tab.diff.locator(".added"), "G_ADD");
});

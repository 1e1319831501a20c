// Writing and debugging rules.

import assert from "node:assert/strict";
import { test } from "node:test";
import { lacks, mir, NEGATE, rule, shows, suite } from "./harness.js";

const site = await suite();

test("a rule with MIFlags misses, says why, and fires once the flag is set", async () => {
  const tab = await site.open();
  await tab.paste(mir("f", ["%x:_(s32) = COPY $s0", "%r:_(s32) = G_FMUL %x, %x", "$s0 = COPY %r"]));
  await tab.press("Rules");
  const mine = `def mine : GICombineRule<(defs root:$r),
    (match (G_FMUL $r, $a, $b, (MIFlags FmReassoc))),
    (apply (G_FADD $r, $a, $b, (MIFlags FmNsz)))>;`;
  await tab.paste(mine, tab.rules);
  await shows(tab.page.locator(".attempts li:visible"), /G_FMUL.*needs reassoc/);

  await tab.press("MIR");
  await tab.clickLine("G_FMUL");
  await tab.page.getByText("Rules tried on this instruction").click();
  await shows(tab.page.locator(".attempts li:visible"), /mine.*needs reassoc/);
  await tab.press("reassoc");
  await shows(tab.title, "mine");
  await shows(tab.facts, /nsz on %r/);
  await shows(tab.facts, /reassoc on %r.*root/);

  await tab.press("Rules (1)", "Share");
  await shows((await site.open(await tab.take())).rules, "def mine");
});

test("a copy of a built-in rule takes its place, and can be checked", async () => {
  const tab = await site.open();
  await tab.paste(NEGATE);
  await tab.press("Show the rule", "Edit a copy");
  await shows(tab.rules, "def mul_by_neg_one");
  await tab.press("Check this rule");
  await shows(tab.page.locator(".drawer .verdict"), /Counterexample.*nuw/s);
  await shows(tab.page.locator(".drawer .proof"), "To mend it, drop nuw from what it builds");
  await tab.proposals.check();
  await tab.press("Check this rule");
  await shows(tab.page.locator(".drawer .verdict"), "Proved");
  await shows(tab.page.getByRole("row", { name: /^flags/ }), "every set on G_MUL");
});

test("a rule's verdict is back once a slip in the text is taken out", async () => {
  const tab = await site.open();
  await tab.press("Rules");
  await tab.paste(rule("bad", "G_ADD $r, $a, $b", "G_SUB $r, $a, $b"), tab.rules);
  await tab.press("Check this rule");
  const drawer = tab.page.locator(".drawer:visible");
  await shows(drawer, "Copy for a review");
  await tab.rules.press("Control+End");
  await tab.rules.press("/");
  await lacks(drawer, "Check this rule");
  await tab.rules.press("Backspace");
  await shows(drawer, "Counterexample");
});

test("a long check shows its table as it fills, and keeps it when it is stopped", async () => {
  const tab = await site.open("");
  await tab.press("Rules");
  const quotients = "G_UDIV $q, $a, $b), (G_MUL $p, $q, $b), (G_SUB $r, $a, $p";
  await tab.paste(rule("slow", quotients, "G_UREM $r, $a, $b"), tab.rules);
  await tab.press("Check this rule");
  const proved = tab.page.getByRole("row", { name: /^proved/ });
  await shows(proved, "1 to ");
  await tab.press("Stop the check");
  await shows(tab.page.locator(".drawer .verdict"), "Unknown");
  await shows(proved, "1 to ");
});

test("the rule list opens a rule's example", async () => {
  const tab = await site.open();
  await tab.press("Rule list");
  await tab.page.getByRole("searchbox").fill("overlapping_and");
  await shows(tab.page.locator(".listing"), "fn overlapping_and");
  await shows(tab.page.locator(".rule"), "With the default options: tested for");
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

test("a copy is never shown with the built-in's source or warning", async () => {
  const tab = await site.open();
  await tab.paste(NEGATE);
  await tab.press("Show the rule");
  const entry = tab.page.locator(".rule", { hasText: "mul_by_neg_one" }).first();
  await shows(entry, /can be wrong.*GICombineRule/s);
  await tab.press("Edit a copy");
  await shows(tab.title, "your rule");
  await tab.press("Rule list");
  await shows(entry, "your copy");
  await lacks(entry, /can be wrong|GICombineRule|Check this rule/);
  await tab.press("Show the rule");
  await shows(tab.rules.locator(".cm-activeLine"), "def mul_by_neg_one");
});

test("copies that share a class stand together, and say that they are applied in C++", async () => {
  const tab = await site.open();
  for (const name of ["narrow_binop_add", "narrow_binop_sub"]) {
    await tab.press("Rule list");
    await tab.page.getByRole("searchbox").fill(name);
    await shows(tab.page.locator(".listing"), name);
    await tab.press("Edit a copy");
  }
  await tab.button("Rules (2)").waitFor();
  await shows(tab.page.locator(".drawer:visible"), "LLVM applies this rule in C++");
  assert.equal(await tab.page.locator(".problems .is-error").count(), 0);
});

test("a rule is checked with no input, at once, and its case leaves no rule off", async () => {
  const visitor = await site.visitor();
  let release = () => {};
  const released = new Promise((resolve) => (release = () => resolve(undefined)));
  const tab = await site.open("", visitor);
  await visitor.route(/worker_loader/, (route) => released.then(() => route.continue()));
  await tab.press("Drafts", /^New draft/, "Rules");
  await tab.paste(rule("bad", "G_ADD $r, $a, $b", "G_SUB $r, $a, $b"), tab.rules);
  await tab.press("Check this rule");
  await shows(tab.page.locator(".drawer:visible"), "Checking…");
  release();
  await tab.press("Open this case");
  await shows(tab.title, "bad");
  await tab.rules.press("ControlOrMeta+Home");
  for (const _ of "def bad") await tab.page.keyboard.press("ArrowRight");
  await tab.page.keyboard.type("ly");
  await shows(tab.title, "badly");
});

test("the user's rule has a switch, which the rule list leaves alone and the page shows", async () => {
  const tab = await site.open();
  await tab.paste(NEGATE);
  await tab.press("Rules");
  await tab.paste(rule("mine", "G_MUL $r, $a, $b", "G_AND $r, $a, $b"), tab.rules);
  await shows(tab.page.locator(".drawer:visible"), /It fired once.*fired at step 1/s);
  await tab.page.getByRole("checkbox", { name: "mine" }).click();
  await shows(tab.page.locator(".drawer:visible"), "not switched on");
  await tab.press("Rule list");
  await tab.page.getByRole("searchbox").fill("copy_prop");
  await tab.page.getByRole("checkbox", { name: "copy_prop" }).click();
  await shows(tab.page.locator(".in-force"), /mine.*copy_prop/);
  await tab.press(/^Remove -disable-rule/);
  await shows(tab.steps, "mine");
});

test("a hunt finds the user's wrong rule, opens its case, and can be stopped", async () => {
  const tab = await site.open();
  await tab.press("Rules");
  await tab.paste(rule("bad", "G_ADD $r, $a, $b", "G_OR $r, $a, $b"), tab.rules);
  await tab.press("Hunt with my rules");
  const hunt = tab.page.getByRole("region", { name: "Hunt" });
  await shows(hunt.getByRole("listitem").first(), /bad.*your rule.*a wrong value/s);
  await tab.press("Open this case");
  await shows(tab.title, "bad");
  await shows(tab.facts, "Counterexample");
  await tab.press("Stop the hunt");
  await shows(hunt, /^Hunt with my rules\d+ of 2000 functions, from seed 1/);
  await tab.type("// mended", "End", tab.rules);
  await hunt.getByText("The rules have changed").waitFor();
});

test("a selection pattern is checked with no input", async () => {
  const tab = await site.open("");
  await tab.press("Rules");
  await tab.paste("def off : Pat<(sub GPR32:$a, GPR32:$b), (SUBWrr $b, $a)>;\n", tab.rules);
  await tab.press("Check this rule", "Open this case");
  await shows(tab.title, /off.*your rule/);
  await shows(tab.facts, "Counterexample");
});

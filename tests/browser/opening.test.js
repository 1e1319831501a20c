// What comes along when another document is opened, and what happens when a download fails.

import assert from "node:assert/strict";
import { readdir, readFile } from "node:fs/promises";
import { test } from "node:test";
import { COMBINES, lacks, mir, NEGATE, rule, SITE, shows, suite } from "./harness.js";

const site = await suite();

test("a link holds the view, the half and the values, and may end a sentence", async () => {
  const tab = await site.open();
  await tab.press("Next step", "Values", "Match", "Legality");
  await tab.page.locator(".inputs input").first().pressSequentially("77");
  await tab.press("Share");
  const other = await site.open(`${await tab.take()}">!`);
  await shows(other.title, /2 of \d/);
  for (const name of ["Values", "Match", "Legality"]) await other.isPressed(name);
  await shows(other.diff.locator(".value"), "77");
  await other.page.goto(`${site.url}#lesson/hoisting/2.`);
  await shows(other.page.locator(".guide"), "Shifts need equal amounts");
});

test("values do not outlive their function", async () => {
  const tab = await site.open();
  await tab.press("Values");
  await tab.page.locator(".inputs input").first().pressSequentially("200");
  await shows(tab.diff.locator(".value"), "200");
  await tab.paste(NEGATE);
  await tab.press("Values");
  await shows(tab.diff, "G_SUB");
  assert.equal(await tab.page.locator(".inputs input").first().inputValue(), "");
});

test("files are known by any case of name, and leave an example's rules behind", async () => {
  const tab = await site.open("#example/rules/3");
  await tab.openFiles({ "a.mir": NEGATE });
  await shows(tab.toast, "left behind");
  await tab.button("Rules").waitFor();
  await tab.pass("Legalize", true).waitFor();
  const mine = rule("mine", "G_MUL $r, $a, $b", "G_AND $r, $a, $b");
  await tab.openFiles({ "b.mir": NEGATE.replace("negate", "both"), "R.TD.txt": mine });
  await shows(tab.functions, "both");
  await shows(tab.title, "mine");
});

test("a rule's example and a legality cell keep the user's rules and proposals", async () => {
  const tab = await site.open();
  await tab.proposals.check();
  await tab.press("Rules", "Start from a small rule", "Legality", /^G_ADD s8\b/);
  await shows(tab.toast, "with the legalizer alone");
  await tab.press("Rule list");
  await tab.page.getByRole("searchbox").fill("mul_by_neg_one");
  await tab.press("Open its example");
  await shows(tab.title, "mul_by_neg_one");
  assert(await tab.proposals.isChecked());
  await tab.button("Rules (1)").waitFor();
});

test("Proposals brings the CSE pass, and Versus counts it", async () => {
  const tab = await site.open();
  const divide = "G_STRICT_FDIV %a, %a";
  const lines = [
    "%a:_(s64) = COPY $d0",
    `%p:_(s64) = ${divide}`,
    `%q:_(s64) = nofpexcept ${divide}`,
  ];
  await tab.paste(mir("f", [...lines, "$d0 = COPY %p", "$d1 = COPY %q"]));
  await tab.proposals.check();
  await tab.pass("CSE", true).waitFor();
  await shows(tab.facts, "merged, it has");
  await tab.press("Versus");
  await shows(tab.page.locator(".remark"), "stop");
  await shows(tab.diff.locator(".removed"), "nofpexcept");
});

test("the legality grid follows the function's features, and its description the opcode", async () => {
  const tab = await site.open();
  await tab.paste('define void @f() "target-features"="+fullfp16" {\n  ret void\n}\n');
  await tab.press("Legality");
  await tab.button(/^G_ADD i16\b/).focus();
  await shows(tab.page.locator(".described"), "G_ADD");
  await tab.page.getByRole("combobox", { name: "Opcode" }).selectOption("G_FADD");
  await shows(tab.button(/^G_FADD f16\b/), "legal");
  await lacks(tab.page.locator(".described"), "G_ADD");
});

test("a failed download is named where its content would be", async () => {
  const visitor = await site.visitor();
  await visitor.route(/(examples|lessons)\.json/, (route) => route.abort());
  const tab = await site.open("", visitor);
  // The engine's worker has started, and the others cannot.
  await visitor.route(/worker_loader/, (route) => route.abort());
  await shows(tab.alert, "examples could not be downloaded");
  for (const menu of ["Examples", "Lessons"]) {
    await tab.press(menu);
    await shows(tab.page.locator(".menu:visible"), "could not be downloaded");
    await tab.page.keyboard.press("Escape");
  }
  await tab.paste(NEGATE.replaceAll("s32", "i32"));
  await shows(tab.facts, "could not be downloaded");
  await tab.press("Values");
  await shows(tab.page.locator(".interpreter"), "could not be downloaded");
  await tab.press("Versus");
  await shows(tab.page.locator(".stage"), /Nothing was compared.*could not be downloaded/);
  await visitor.unrouteAll();
  await tab.press("Try again");
  await shows(tab.page.locator(".stage"), "the same as with");
  site.complaints.length = 0;
});

test("every file that the page loads is in the one folder of its build", async () => {
  const [folder, ...others] = (await readdir(SITE)).filter(
    (name) => !["index.html", "offline.js"].includes(name),
  );
  assert.deepEqual([/^[\da-f]{16}$/.test(folder), others], [true, []]);
  assert((await readFile(`${SITE}/index.html`, "utf8")).includes(folder));
  const visitor = await site.visitor();
  const folders = new Set();
  visitor.on("request", (request) =>
    folders.add(request.url().slice(site.url.length).split("/")[0]),
  );
  const tab = await site.open(COMBINES, visitor);
  await tab.judged();
  await tab.press("Show the rule");
  await shows(tab.page.locator(".listing"), "fn ");
  assert.deepEqual([...folders], ["", folder]);
});

test("a log starts at its first generic dump, and another can be chosen and shared", async () => {
  /** @type {(title: string, opcode: string) => string} */
  const dump = (title, opcode) => `# *** IR Dump After ${title} ***:
# Machine code for function f: IsSSA, TracksLiveness
bb.0:
  %0:_(i32) = COPY $w0
  %1:_(i32) = ${opcode} %0:_, %0:_
  $w0 = COPY %1:_(i32)
# End machine code for function f.
`;
  const tab = await site.open("");
  await tab.paste(dump("IRTranslator (irtranslator)", "G_MUL") + dump("Other (other)", "G_ADD"));
  await shows(tab.steps, "G_MUL");
  await tab.page.getByRole("combobox", { name: "Dump" }).selectOption("2");
  await shows(tab.steps, "G_ADD");
  await tab.press("Share");
  const other = await site.open(await tab.take());
  await shows(other.steps, "G_ADD");
  await other.paste(NEGATE);
  await shows(other.steps, "mul_by_neg_one");
  await other.page.locator(".in-force").waitFor({ state: "hidden" });
});

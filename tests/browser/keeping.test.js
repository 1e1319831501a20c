// Nothing loses the user's text: reloads, links, other tabs, storage that fails, a worker that dies.

import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { lacks, mir, NEGATE, Playground, shows, suite } from "./harness.js";

const site = await suite();

/** @param {string} name */
const sample = (name) => readFile(new URL(`samples/${name}`, import.meta.url), "utf8");
const SAMPLE_LINK = (await sample("v1.gisel")).trim().replace(/.*#/, "#");

/** @type {(tab: Playground, comment: string) => Promise<void>} */
const addComment = async (tab, comment) => {
  const sign = (await tab.button("IR").count()) ? ";" : "#";
  await tab.type(`${sign} ${comment}\n`, "Home");
};

test("a draft survives a reload and a new visit", async () => {
  const visitor = await site.visitor();
  const tab = await site.open("", visitor);
  await addComment(tab, "my work");
  await tab.page.reload();
  await shows(tab.input, "my work");
  await shows((await site.open("", visitor)).input, "my work");
});

test("a draft keeps its step, and stays gone once it is deleted", async () => {
  const tab = await site.open();
  await addComment(tab, "my work");
  await tab.settled();
  await tab.press("Next step");
  await tab.page.reload();
  await shows(tab.title, /2 of \d/);
  await tab.press("Drafts", "Delete this draft");
  await tab.page.reload();
  await shows(tab.page.locator(".guide"), "A first look");
  await lacks(tab.input, "my work");
});

test("text that is typed while a link is being read stays", async () => {
  const visitor = await site.visitor();
  const page = await visitor.newPage();
  const engine = new Promise((resolve) => visitor.route(/worker_loader/, resolve));
  await page.goto(site.url + SAMPLE_LINK);
  const tab = new Playground(page);
  await tab.input.fill(NEGATE);
  await (await engine).continue();
  await shows(tab.steps, "mul_by_neg_one");
  await shows(tab.input, "name: negate");
});

test("the first formats of link and draft still open", async () => {
  const tab = await site.open(SAMPLE_LINK);
  await shows(tab.title, "add_self_to_shl");
  const localStorage = JSON.parse(await sample("v1-storage.json"));
  const storageState = { cookies: [], origins: [{ origin: site.origins[0], localStorage }] };
  const returning = await site.open("", await site.visitor({ storageState }));
  await shows(returning.title, "add_self_to_shl");
  await returning.type("// more", "End", returning.rules);
  await returning.reload();
  await shows(returning.rules, /add_self_to_shl.*more/s);
  assert.equal(await returning.draftCount(), 1);
});

test("a draft of the second format opens with its view and its lesson", async () => {
  const localStorage = JSON.parse(await sample("v2-storage.json"));
  const storageState = { cookies: [], origins: [{ origin: site.origins[0], localStorage }] };
  const tab = await site.open("", await site.visitor({ storageState }));
  await shows(tab.diff.locator(".value"), "14");
  await shows(tab.page.locator(".task"), "✓ Done");
});

test("a tab keeps its text when another tab types over the same draft", async () => {
  const visitor = await site.visitor();
  const first = await site.open("", visitor);
  await first.paste(NEGATE);
  const second = await site.open("", visitor);
  await shows(second.input, "name: negate");
  await second.input.press("ControlOrMeta+a");
  await second.page.keyboard.type("name: newer");
  await second.reload();
  await shows(first.toast, "Another tab");
  await first.press("Drafts");
  await shows(first.drafts, "newer");
  await first.reload();
  assert.equal(await first.text(), NEGATE);
  assert.equal(await second.text(), "name: newer");
});

test("undo stays within one document, in both editors", async () => {
  const tab = await site.open();
  await tab.paste(NEGATE);
  await tab.press("Rules");
  await tab.type("// my rules", "End", tab.rules);
  await tab.page.goto(site.url + SAMPLE_LINK);
  await shows(tab.rules, "add_self_to_shl");
  await tab.travel(-1);
  await tab.press("Rules");
  await tab.rules.press("ControlOrMeta+z");
  await tab.press("MIR");
  await tab.input.press("ControlOrMeta+z");
  await tab.reload();
  assert.equal(await tab.text(), NEGATE);
  await tab.press("Rules");
  assert.equal(await tab.text(tab.rules), "// my rules");
});

test("looking at things makes no draft, and Back returns from each", async () => {
  const tab = await site.open();
  await tab.press("Legality", /^G_ADD s8\b/);
  await shows(tab.functions, "example");
  await tab.press("Rule list");
  await tab.page.getByRole("searchbox").fill("mul_by_neg_one");
  await tab.press("Open its example");
  await shows(tab.title, "mul_by_neg_one");
  await tab.press("Continue from this MIR");
  await shows(tab.input, "G_SUB");
  await tab.reload();
  await shows(tab.input, "G_SUB");
  assert.equal(await tab.page.evaluate(() => localStorage.length), 0);
  await tab.travel(-2);
  await shows(tab.functions, "example");
});

test("a double click deletes one draft, which can be brought back or erased", async () => {
  const tab = await site.open();
  for (const name of ["first", "second", "third"]) await tab.paste(NEGATE.replace("negate", name));
  await tab.press("Drafts");
  await tab.button("Delete this draft").nth(1).dblclick();
  await tab.reload();
  assert.equal(await tab.draftCount(), 2);
  await tab.press("Drafts", "Restore this draft", /^second/);
  await shows(tab.input, "name: second");

  tab.page.once("dialog", (question) => question.accept());
  await tab.press("Drafts", "Delete this draft", "Erase the deleted drafts");
  await tab.page.locator(".draft.deleted").waitFor({ state: "detached" });
  assert.equal(await tab.drafts.count(), 2);
});

test("a new visit resumes the draft that was last open, and an exercise with its guide", async () => {
  const visitor = await site.visitor();
  const tab = await site.open("", visitor);
  await tab.paste(NEGATE);
  await tab.page.goto(`${site.url}#lesson/reading-mir/4`);
  await tab.press("nsw");
  await tab.page.goto("about:blank");
  const next = await site.open("", visitor);
  await shows(next.page.locator(".guide"), "make a promise");
  await next.press("Drafts", /^negate/);
  await next.page.goto("about:blank");
  await shows((await site.open("", visitor)).input, "name: negate");
});

test("a link still opens after the engine's download has failed once", async () => {
  const visitor = await site.visitor();
  await visitor.route(/worker_bg/, (route) => route.abort(), { times: 1 });
  const tab = await site.open(SAMPLE_LINK, visitor);
  await shows(tab.alert, "could not be downloaded");
  await tab.press("Run again");
  await shows(tab.title, "add_self_to_shl");
  site.complaints.length = 0;
});

test("a link overwrites no draft, even when edited, and back and forward work", async () => {
  const tab = await site.open();
  await tab.paste(NEGATE);
  await tab.page.goto(site.url + SAMPLE_LINK);
  await shows(tab.title, "add_self_to_shl");
  await tab.press("MIR");
  await addComment(tab, "an edit of the link");
  await tab.travel(-1);
  await tab.travel(-1);
  await shows(tab.input, "name: negate");
  await tab.travel(1);
  await shows(tab.rules, "add_self_to_shl");
  await tab.travel(1);
  await tab.press("MIR");
  await shows(tab.input, "an edit of the link");
  await tab.page.reload();
  await tab.press("Drafts", /^negate/);
  await shows(tab.input, "name: negate");
});

test("two tabs that edit one draft keep both texts", async () => {
  const visitor = await site.visitor();
  const first = await site.open("", visitor);
  await first.paste(NEGATE);
  await first.page.reload();
  const second = await site.open("", visitor);
  await addComment(first, "from the first");
  await addComment(second, "from the second");
  await first.page.reload();
  await second.page.reload();
  await shows(first.input, "from the first");
  await shows(second.input, "from the second");
});

for (const [fault, script] of Object.entries({
  blocked: `Object.defineProperty(window, "localStorage", { get() { throw new Error("no"); } })`,
  full: `Storage.prototype.setItem = () => { throw new DOMException("", "QuotaExceededError"); }`,
})) {
  test(`with ${fault} storage the page says so, and offers a file that opens again`, async () => {
    const visitor = await site.visitor();
    await visitor.addInitScript(script);
    const tab = await site.open("", visitor);
    await tab.paste(NEGATE);
    await shows(tab.alert, "not saved");
    const download = tab.page.waitForEvent("download");
    await tab.press("Save as a file");
    const other = await site.open();
    await other.openFiles({ "saved.gisel": await readFile(await (await download).path()) });
    await shows(other.input, "name: negate");

    await tab.press("Examples", "Division by a constant");
    await shows(tab.input, "G_UDIV");
    await tab.travel(-1);
    await shows(tab.input, "name: negate");
  });
}

test("a damaged link and a newer one say so, and leave the text alone", async () => {
  const tab = await site.open();
  await tab.paste(NEGATE);
  await tab.page.goto(site.url + SAMPLE_LINK.slice(0, 60));
  await shows(tab.alert, /cut|damaged/);
  await tab.page.goto(site.url + SAMPLE_LINK.replace("v1", "v999"));
  await shows(tab.alert, "newer");
  await shows(tab.input, "name: negate");
});

for (const [fault, script] of Object.entries({
  dies: `self.onmessage = () => { throw new Error("a planted crash"); }; 0`,
  hangs: "self.onmessage = () => {}; 0",
})) {
  test(`when the worker ${fault}, the page says so and starts another`, async () => {
    const visitor = await site.visitor();
    await visitor.clock.install();
    const tab = await site.open("", visitor);
    await addComment(tab, "still here");
    await tab.judged();
    await tab.page.workers()[0].evaluate(script);
    // One key, since the next would start another engine.
    await tab.page.keyboard.press("Enter");
    if (fault === "hangs") await visitor.clock.fastForward(60_000);
    await shows(tab.alert, "The engine stopped");
    await tab.press("Run again", "Go to the input");
    await shows(tab.facts, "as it was read");
    await shows(tab.input, "still here");
    site.complaints.length = 0;
  });
}

test("a link too long for chat says so", async () => {
  const tab = await site.open();
  await tab.paste(`# ${randomBytes(3000).toString("hex")}\n${NEGATE}`);
  await tab.press("Share");
  await shows(tab.sheet, /too long.*Reduce.*Save as a file/s);
});

test("files in UTF-16 open, and binary ones are refused by name", async () => {
  const tab = await site.open();
  await tab.openFiles({
    "a.mir": Buffer.from(`\ufeff${NEGATE.replaceAll("\n", "\r\n")}`, "utf16le"),
  });
  await shows(tab.steps, "mul_by_neg_one");
  await tab.openFiles({ "a.o": Buffer.from([0x7f, 0x45, 0x4c, 0x46, 2, 1, 0, 0]) });
  await shows(tab.alert, /a\.o.*binary/);
  await shows(tab.input, "name: negate");
});

test("markup in names, comments, rules and links stays text", async () => {
  const markup = "<b id=planted>bold</b>";
  const tab = await site.open();
  const lines = [`%x:_(p0) = G_GLOBAL_VALUE &"${markup}" ; ${markup}`, "$x0 = COPY %x"];
  lines.unshift("%a:_(s32) = COPY $w1", "$w1 = COPY %a");
  await tab.paste(mir(`'${markup}'`, lines));
  await shows(tab.functions, markup);
  await shows(tab.diff, markup);
  await tab.press("Values");
  await tab.page.locator(".inputs input").first().fill(markup);
  await shows(tab.page.locator(".interpreter .bad"), /./);
  await tab.press("Graph", "Output", "Diff", "Drafts");
  await shows(tab.page.locator(".draft"), markup);
  await tab.press("Share");
  const other = await site.open(await tab.take());
  await shows(other.diff, markup);
  await other.paste(mir("f", [`%${markup}:_(s32) = COPY $w0`]));
  await shows(other.page.locator(".problems"), "error");
  await other.paste(`define i8 @f(i8 %x) {\n  %"'>${markup}" = add i8 %x, 1\n  ret i8 %x\n}`);
  await shows(other.steps, `'>${markup}`);
  await other.page.goto(`${site.url}#${markup}`);
  await shows(other.alert, "could not be opened");
  for (const { page } of [tab, other]) assert.equal(await page.locator("#planted").count(), 0);
});

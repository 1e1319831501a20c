// The course: its overview and progress, lessons that authors bring, and presenting.

import assert from "node:assert/strict";
import { readdir, readFile } from "node:fs/promises";
import { test } from "node:test";
import { readContent } from "../../scripts/content.js";
import { pack } from "../../web/lessons/packing.js";
import { inSight, lacks, NEGATE, PHONE, PRELEGALIZER, shows, suite } from "./harness.js";

const site = await suite();
const { lessons } = await readContent();

/** @type {(info: string, text: string) => string} */
const block = (info, text) => `\`\`\`${info}\n${text.trim()}\n\`\`\`\n\n`;
const FIRST_PAGE = `# Mine\n\n## Look\n\nIt **negates**.\n\n${block("mir", NEGATE)}`;
const OWN = [
  FIRST_PAGE,
  block("set", `flags: ${PRELEGALIZER}\nstep: mul_by_neg_one`),
  "## Do\n\nEnd it with a comment.\n\n",
  block("task", "keeps: # done"),
  block("mir solution", `${NEGATE}# done`),
].join("");

test("each lesson has a summary, a hint and a page of LLVM's, and the hour is one", () => {
  for (const { name, summary, about, pages } of lessons) {
    assert(summary && about.part && about.minutes && pages.at(-1)?.hint, name);
    assert.match(about.read, /^https:\/\/llvm\.org\/docs\//);
  }
  const onPath = lessons.filter(({ about }) => about.path);
  const minutes = onPath.reduce((sum, { about }) => sum + Number(about.minutes), 0);
  assert(minutes > 45 && minutes <= 60, `${minutes} minutes`);
});

test("progress is the reader's own work, and outlasts the visit", async () => {
  const tab = await site.open("#lesson/reading-mir/4");
  const [task, course] = [tab.page.locator(".task"), tab.page.locator(".course")];
  await tab.press("Hint");
  await shows(tab.page.locator(".clue:visible"), "chip");
  await tab.press("Show a solution");
  await shows(task, "✓ Done");
  await tab.press("Lessons");
  await shows(course, `0 of ${lessons.length} exercises done`);
  await tab.page.keyboard.press("Escape");
  await tab.press("Start again");
  await shows(task, "Not done yet");
  await tab.press("nuw");
  await shows(task, "✓ Done");
  await tab.press("★ Next in the hour");
  await shows(tab.page.locator(".guide h2"), "Match and apply, 1 of");
  await tab.reload();
  await tab.press("Lessons");
  await shows(tab.button(/Reading generic MIR/), "✓ done");
  await tab.press("Forget my progress");
  await lacks(course, "✓ done");
});

test("an author's lesson opens from a file, travels as a link, and comes back with its draft", async () => {
  const author = await site.open();
  await author.openFiles({ "mine.md": OWN });
  await shows(author.page.locator(".guide"), /Mine, 1 of 2.*no mistake was found/s);
  await shows(author.title, "mul_by_neg_one");
  await author.press("Continue", "Share this lesson");

  const visitor = await site.visitor();
  const reader = await site.open(await author.take(), visitor);
  await shows(reader.page.locator(".guide strong"), "negates");
  await reader.press("Continue");
  await shows(reader.page.locator(".task"), "Not done yet");
  await reader.type("# done");
  await shows(reader.page.locator(".task"), "✓ Done");
  await reader.reload();
  await shows(reader.page.locator(".task"), "✓ Done");
  const later = await site.open("", visitor);
  await shows(later.page.locator(".guide"), /Mine, 2 of 2.*✓ Done/s);
});

test("an author's mistakes are listed with their lines", async () => {
  const text = [
    FIRST_PAGE,
    block("set", "step: no_such_rule\nview: graf\ncolour: red"),
    "## Broken\n\n",
    block("mir", "%a:_(s8) = G_ADDD %a, %a"),
    "## Too easy\n\n",
    block("mir", NEGATE),
    block("task", "keeps: G_MUL"),
    block("mir solution", NEGATE.replace("G_MUL", "G_AND").replace("nuw ", "")),
    block("rust", "fn main() {}"),
  ].join("");
  /** @param {string} part */
  const line = (part) => text.split("\n").findIndex((it) => it.includes(part)) + 1;
  const tab = await site.open("", await site.visitor(PHONE));
  await tab.openFiles({ "mine.md": text });
  await shows(tab.page.locator(".mistakes"), "7 mistakes");
  const found = await tab.page.locator(".mistakes li").allTextContents();
  for (const [index, [part, message]] of [
    ["## Look", 'has no step "no_such_rule"'],
    ["graf", '"graf" is not a value of view'],
    ["colour", "must start with one of"],
    ["## Broken", "G_ADDD"],
    ["## Too easy", "is solved before"],
    ["## Too easy", "does not solve it"],
    ["```rust", "not a kind of block"],
  ].entries()) {
    assert.match(found[index], new RegExp(`^Line ${line(part)}: .*${message}`));
  }
});

test("a lesson's text stays text", async () => {
  const markup = [
    "<script>document.title = 'ran'</script>",
    "<code><img src=missing.png onerror=\"document.title = 'ran'\"></code>",
    "![a picture](missing.png) [a link](javascript:void(0)) <javascript:void(0)>",
    '[a page](https://example.org/"onfocus="x)',
  ].join("\n\n");
  const text = OWN.replace("It **negates**.", markup).replace("## Look", "## <b>Look</b>");
  const tab = await site.open(`#own/${await pack(text)}/1`);
  const guide = tab.page.locator(".guide");
  await shows(guide, /<b>Look<\/b>.*<script>.*<img src.*a picture a link/s);
  await shows(tab.page.locator(".mistakes"), /HTML shows as text.*image is not fetched/s);
  const tags = await guide
    .locator(".prose *")
    .evaluateAll((all) => all.map((it) => [it.localName, ...it.getAttributeNames()].join(" ")));
  assert.deepEqual([...new Set(tags)], ["p", "a href target rel"]);
  assert.equal(await tab.page.title(), "GISel Playground");
});

test("a damaged lesson, or a file that is none, says so and leaves the work alone", async () => {
  const tab = await site.open(`#own/${(await pack(OWN)).slice(0, -9)}/1`);
  await shows(tab.alert, "damaged or cut short");
  const before = await tab.text();
  await tab.press("Lessons");
  const notes = { name: "notes.txt", mimeType: "text/plain", buffer: Buffer.from("Some notes") };
  await tab.page.locator(".course input").setInputFiles(notes);
  await shows(tab.alert, /notes.txt could not be opened: the lesson has no page/);
  await tab.openFiles({ "long.md": OWN + "word ".repeat(60_000) });
  await shows(tab.alert, "at most 256 KiB");
  assert.equal(await tab.text(), before);
});

test("the site's own lessons have no mistake that an author's would be told of", async () => {
  const tab = await site.open();
  for (const [index, file] of (await readdir("public/lessons")).sort().entries()) {
    await tab.openFiles({ [file]: await readFile(`public/lessons/${file}`) });
    await shows(tab.page.locator(".guide h2"), `${lessons[index].title}, 1 of`);
    const outcome = tab.page.locator(".rehearsal", { hasText: "mistake" });
    assert.match((await outcome.textContent()) ?? "", /no mistake was found/);
  }
});

test("presenting shows the input and the step in large type, by the arrow keys", async () => {
  const tab = await site.open("#lesson/pipeline/2");
  const { keyboard } = tab.page;
  const size = () => tab.diff.evaluate((it) => Number.parseFloat(getComputedStyle(it).fontSize));
  const usual = await size();
  await tab.press("Present");
  await tab.steps.waitFor({ state: "hidden" });
  assert((await size()) > usual * 1.4);
  await inSight(tab.input.locator(".cm-line").first());
  await keyboard.press("ArrowRight");
  await shows(tab.title, "%sum = add");
  await keyboard.press("ArrowDown");
  await shows(tab.title, "mul_to_shl");
  await keyboard.press("PageUp");
  await shows(tab.page.locator(".guide h2"), "Translate");
  await keyboard.press("Escape");
  await tab.page.locator(".present:focus").waitFor();
  assert.equal(await tab.draftCount(), 0);
});

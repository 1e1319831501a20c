// Every example, every page of every lesson, and the embed.

import assert from "node:assert/strict";
import { test } from "node:test";
import { readContent } from "../../scripts/content.js";
import { inSight, serve, shows, suite, until } from "./harness.js";

/** @import { Playground } from "./harness.js" */

const site = await suite();
const { examples, lessons } = await readContent();
/** These show what a failure looks like. */
const FAILING = [
  "A rule that never settles",
  "Unable to legalize",
  "Your turn: narrow what is too wide",
  "Nothing is legal",
  "Your turn: subtraction",
  "One instruction stops it all",
  "Ask the table",
  "Three ways to stop",
  "Your turn: get it through",
];

for (const [kind, chapters] of Object.entries({ example: examples, lesson: lessons })) {
  for (const { name, pages } of chapters) {
    test(`each page of the ${kind} ${name} shows what it says`, async () => {
      const tab = await site.open();
      for (const [index, { title, scene, task }] of pages.entries()) {
        await tab.page.goto(`${site.url}#${kind}/${name}/${index + 1}`);
        await shows(tab.page.locator(".guide h2"), title);
        await tab.settled();
        const errors = await tab.page.locator(".problems .is-error").allTextContents();
        assert.equal(errors.length > 0, FAILING.includes(title), `${title}: ${errors}`);
        if (/^(?!last)\D/.test(scene.step ?? "")) {
          await shows(tab.title, scene.step);
          await inSight(tab.steps.getByRole("option", { selected: true }));
        }
        if (name === "faults") await shows(tab.facts, "Counterexample");
        if (task.length) {
          await tab.judged();
          await shows(tab.page.locator(".task"), "Not done yet");
          await tab.press("Show a solution");
          await shows(tab.page.locator(".task"), "✓ Done");
          await tab.press("Start again");
          await shows(tab.page.locator(".task"), "Not done yet");
          await switchEachPassOff(tab);
        }
      }
    });
  }
}

/** From the last to the first, and none of that may solve the task. @param {Playground} tab */
async function switchEachPassOff(tab) {
  await tab.settled();
  const running = tab.page.locator(".strip input:checked");
  for (let left = await running.count(); left > 0; left--) {
    await running.last().click();
    await tab.judged();
    assert.match((await tab.page.locator(".task").textContent()) ?? "", /Not done yet/);
  }
}

test("switching a pass off solves no exercise, and a flag more spoils none", async () => {
  for (const [address, pass] of [
    ["legalization/5", "Legalize"],
    ["match-and-apply/4", "Combine"],
  ]) {
    const tab = await site.open(`#lesson/${address}`);
    await tab.pass(pass).uncheck();
    await tab.press("Output");
    await shows(tab.page.locator(".detail .editor"), /16\) = G_FADD|G_MUL/);
    await tab.judged();
    await shows(tab.page.locator(".task"), "Not done yet");
  }
  const tab = await site.open("#lesson/reading-mir/4");
  await tab.press("nsw", "nuw");
  await shows(tab.page.locator(".task"), "✓ Done");
});

test("doing what a lesson says leaves it open", async () => {
  const tab = await site.open("#lesson/legalization/4");
  await tab.press(/^G_ADD i16\b/);
  await shows(tab.functions, "example");
  await shows(tab.page.locator(".guide:visible"), "The whole table");
  await tab.page.goto(`${site.url}#lesson/miscompile/3`);
  await shows(tab.facts, "Counterexample");
  await tab.press("Reduce");
  await shows(tab.toast, /Reduced from \d+ instructions/);
  await shows(tab.page.locator(".guide:visible"), "The report");
});

test("a lesson can be completed by keyboard alone", async () => {
  const tab = await site.open();
  const { keyboard } = tab.page;
  /** @param {import("playwright-core").Locator} control */
  async function tabToAndPress(control) {
    await control.waitFor();
    for (let tabs = 0; await control.evaluate((it) => it !== document.activeElement); tabs++) {
      assert(tabs < 80, "the control cannot be reached");
      await keyboard.press("Tab");
    }
    await keyboard.press("Enter");
  }
  await tabToAndPress(tab.button("Lessons"));
  await tabToAndPress(tab.button(/Reading generic MIR/));
  for (const { title } of lessons[1].pages.slice(1)) {
    await tabToAndPress(tab.button("Continue"));
    await shows(tab.page.locator(".guide h2"), title);
  }
  await shows(tab.page.locator(".task"), "Not done yet");
  await tabToAndPress(tab.button("nuw"));
  await shows(tab.page.locator(".task"), "✓ Done");
});

test("the embed works in a page of another origin", async () => {
  const tab = await site.open();
  await tab.press("Export", /^Copy embed code/);
  const code = await tab.take();
  const blog = await serve(async () => `<!doctype html><title>A blog</title>${code}`);
  site.origins.push(blog);
  const page = await (await site.visitor()).newPage();
  await page.goto(blog);
  const frame = page.frameLocator("iframe");
  await shows(frame.locator(".heading"), "hoist_logic_op");
  const link = frame.getByRole("link", { name: "Open in the playground" });
  await frame.locator("footer a[href*='#v1/']").waitFor();
  const authors = await link.getAttribute("href");
  await frame.getByRole("button", { name: "Next step" }).click();
  await shows(frame.locator(".heading"), /2 of \d/);
  await until(async () => (await link.getAttribute("href")) !== authors, "the link stays");
  const opened = page.waitForEvent("popup");
  await link.click();
  await shows((await opened).locator(".heading"), /2 of \d/);

  await page.bringToFront();
  await frame.getByRole("button", { name: "Output" }).click();
  await shows(frame.locator(".editor"), "first_look");
  await frame.getByRole("button", { name: "Copy the output" }).click();
  await shows(frame.locator(".toast"), "Copied");
  assert.match(await page.evaluate(() => navigator.clipboard.readText()), /first_look/);
});

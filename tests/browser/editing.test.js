// Typing, key by key: completion, undo and the chips.

import assert from "node:assert/strict";
import { test } from "node:test";
import { lacks, NEGATE, shows, suite } from "./harness.js";

const site = await suite();

/** An empty editor that has its words to complete. */
async function blank() {
  const tab = await site.open();
  await tab.press("Rule list");
  await tab.page.locator(".group").first().waitFor();
  await tab.press("Drafts", /^New draft/);
  await tab.input.focus();
  // The list is disabled from a key until it has been made again.
  const offers = tab.page.locator(
    ".cm-tooltip-autocomplete:not(.cm-tooltip-autocomplete-disabled)",
  );
  return { tab, keyboard: tab.page.keyboard, offers };
}

test("Enter starts a line and changes no word, even with offers on show", async () => {
  const { tab, keyboard, offers } = await blank();
  /** Each with whether something is on offer at its end. */
  const lines = /** @type {const} */ ([
    ["name: test", false],
    ["# a comment on mul", false],
    ["%mul:_(s64) = COPY $x0", false],
    ["%multiple:_(s64) = G_ADD", true],
    ["%t:_(s64) = G_ADD %multiple, %mul", true],
    ["%c:_(s64) = G_XOR %t, %xor", false],
  ]);
  for (const [line, hasOffers] of lines) {
    await keyboard.type(line);
    await offers.waitFor({ state: hasOffers ? "visible" : "hidden" });
    await keyboard.press("Enter");
  }
  assert.equal(await tab.text(), lines.map(([line]) => `${line}\n`).join(""));
});

test("opcodes are offered where one goes and registers after %, to be chosen", async () => {
  const { tab, keyboard, offers } = await blank();
  /** @type {(typed: string, offer: string) => Promise<void>} */
  async function complete(typed, offer) {
    await keyboard.type(typed);
    await shows(offers.getByRole("option").first(), new RegExp(`^${offer}$`));
    await keyboard.press("ArrowDown");
    await keyboard.press("Enter");
  }
  await keyboard.type("%first:_(s32) = COPY $w0\n");
  await complete("%r:_(s32) = G_BSW", "G_BSWAP");
  await complete(" %f", "%first");
  assert.equal(await tab.text(), "%first:_(s32) = COPY $w0\n%r:_(s32) = G_BSWAP %first");
});

test("undo and redo work straight after a chip", async () => {
  const tab = await site.open();
  await tab.paste(NEGATE);
  await tab.clickLine("G_MUL");
  await tab.press("nsw");
  await shows(tab.diff, "nsw G_SUB");
  await tab.page.keyboard.press("ControlOrMeta+z");
  await lacks(tab.diff, "nsw");
  await tab.page.keyboard.press("ControlOrMeta+Shift+z");
  await shows(tab.input, "nuw nsw G_MUL");
});

test("the pass switches answer while the text has an error", async () => {
  const tab = await site.open();
  await tab.type("?");
  await shows(tab.page.locator(".problems"), "error");
  await tab.pass("Legalize").check();
  await tab.pass("Combine").uncheck();
  await tab.button("Combine: off").waitFor();
  await tab.button("Legalize: not reached").waitFor();
});

test("the picked function stays picked while its name is typed", async () => {
  const tab = await site.open();
  await tab.paste(NEGATE + NEGATE.replace("negate", "other"));
  await tab.functions.selectOption("other");
  await tab.settled();
  await tab.clickLine("name: other");
  await tab.page.keyboard.press("End");
  await tab.page.keyboard.type("_one");
  await shows(tab.functions, "other_one");
  await tab.settled();
  assert.equal(await tab.functions.inputValue(), "other_one");
});

test("an instruction that a pass built can be picked by keyboard", async () => {
  const tab = await site.open();
  await tab.paste(NEGATE);
  await shows(tab.diff.locator(".added"), "G_SUB");
  await tab.diff.focus();
  const picked = tab.diff.locator(".picked.added", { hasText: "G_SUB" });
  for (let presses = 0; !(await picked.count()); presses++) {
    assert(presses < 20, "the line cannot be reached");
    await tab.page.keyboard.press("ArrowDown");
  }
  await shows(tab.facts, /Rules tried.*G_SUB/s);
  await tab.page.keyboard.press("Escape");
  await lacks(tab.facts, /Rules tried/);
});

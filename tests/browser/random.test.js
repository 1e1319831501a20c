// Seeded sequences of a user's actions in two real tabs. Every word that was typed, and not taken
// out again, must be in some draft at the end. web/state/tests plays many more, without a browser.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { suite } from "./harness.js";

/** @import { Playground } from "./harness.js" */

const site = await suite();
const sample = await readFile(new URL("samples/v1.gisel", import.meta.url), "utf8");
const LINK = sample.trim().replace(/.*#/, "#");
const ACTIONS_PER_SEED = 40;

/** Whole numbers below a limit, by the Lehmer generator. @param {number} seed */
function randomFrom(seed) {
  let state = seed * 7919;
  return (/** @type {number} */ limit) => {
    state = (state * 48271) % 0x7fffffff;
    return state % limit;
  };
}

/** @param {Playground} tab */
async function wordsOn(tab) {
  await tab.press(/^(MIR|IR)$/);
  await tab.input.press("ControlOrMeta+Home");
  return [...((await tab.text()).match(/word\d+x/g) ?? [])];
}

/** @type {(tab: Playground, index: (count: number) => number) => Promise<void>} */
async function openDraft(tab, index) {
  await tab.press("Drafts");
  await tab.button(/^New draft/).waitFor();
  const count = await tab.drafts.count();
  if (count) await tab.drafts.nth(index(count)).locator(".item").click();
  else await tab.page.keyboard.press("Escape");
}

for (const seed of [1, 2, 3]) {
  test(`no word is lost, with seed ${seed}`, async () => {
    const random = randomFrom(seed);
    const visitor = await site.visitor();
    const tabs = [await site.open("", visitor), await site.open("", visitor)];
    /** By tab: the words typed since it opened its document, which alone undo may take out. */
    const fresh = tabs.map(() => new Set());
    const expected = new Set();
    /** @type {string[]} */
    const played = [];
    for (let turn = 0; turn < ACTIONS_PER_SEED; turn++) {
      const index = random(2);
      const tab = tabs[index];
      const word = `word${turn}x`;
      /** @param {() => Promise<unknown>} write */
      const writing = (write) => async () => {
        await wordsOn(tab);
        await write();
        for (const words of [expected, fresh[index]]) words.add(word);
      };
      /** @param {() => Promise<unknown>} go */
      const leaving = (go) => () => go().then(() => fresh[index].clear());
      /** @type {(can: "canGoBack" | "canGoForward", entries: number) => () => Promise<void>} */
      const travelling = (can, entries) => async () => {
        if (await tab.page.evaluate(`navigation.${can}`))
          await leaving(() => tab.travel(entries))();
      };
      const type = writing(() => tab.type(`# ${word}\n`, "Home"));
      const actions = Object.entries({
        type,
        typeAgain: type,
        typeMore: type,
        paste: writing(() => tab.paste(`# ${word}\n`)),
        async undo() {
          await wordsOn(tab);
          await tab.page.keyboard.press("ControlOrMeta+z");
          const left = await wordsOn(tab);
          for (const word of fresh[index]) if (!left.includes(word)) expected.delete(word);
        },
        back: travelling("canGoBack", -1),
        forward: travelling("canGoForward", 1),
        async reload() {
          const shown = await wordsOn(tab);
          await leaving(() => tab.reload())();
          assert.deepEqual(await wordsOn(tab), shown, `${played}`);
        },
        link: leaving(() => tab.page.goto(site.url + LINK)),
        example: leaving(() => tab.press("Examples", "Division by a constant")),
        lesson: leaving(() => tab.press("Lessons", /Match and apply/)),
        // The draft on show may be chosen, which opens nothing.
        draft: () => openDraft(tab, random),
      });
      const [name, action] = actions[random(actions.length)];
      played.push(`${index}:${name}`);
      await tab.page.bringToFront();
      await action();
      await tab.settled();
    }

    for (const { page } of tabs) await page.goto("about:blank");
    const last = await site.open("", visitor);
    for (let index = await last.draftCount(); index-- > 0; ) {
      await openDraft(last, () => index);
      for (const word of await wordsOn(last)) expected.delete(word);
    }
    assert.deepEqual([...expected], [], `${played}`);
  });
}

// axe-core over each view in both themes, and no view wider than a phone.

import assert from "node:assert/strict";
import { test } from "node:test";
import { AxeBuilder } from "@axe-core/playwright";
import { suite } from "./harness.js";

const site = await suite();

/** An address, the buttons to press there, and what then appears. */
const VIEWS = /** @type {[string, (string | RegExp)[], string][]} */ ([
  ["", [], ".verdict"],
  ["", [/^Follow line/, /^Legalize:/], ".lineage code"],
  ["", ["Match", "Rule list"], ".rule"],
  ["", ["Graph", "Examples"], ".topics"],
  ["", ["Output", "Options"], ".form"],
  ["", ["Export"], ".item"],
  ["", ["Drafts"], ".item"],
  ["", ["nuw", "Drafts", "Delete this draft"], ".deleted"],
  ["#example/cse/2", ["Versus"], ".versus"],
  ["", ["Share"], "textarea"],
  ["#example/rules/2", [], ".miss"],
  ["#example/legalizer/1", ["Legality"], "td button"],
  ["#example/legalizer/5", [], ".is-error"],
  ["#example/ir/2", [], ".graph g"],
  ["#example/poison/1", [], ".diff .tok-poison"],
  ["#example/poison/5", [], ".diff .added"],
  ["#example/faults/1", ["Run it with these values", "Show the rule"], ".value.poison"],
  ["#lesson/reading-mir/4", ["Hint"], ".clue"],
  ["", ["Lessons"], ".course"],
  ["?present#lesson/pipeline/3", [], ".verdict"],
  ["?embed#example/combines/1", [], ".verdict"],
]);

for (const [colorScheme, width] of /** @type {const} */ ([
  ["light", 1440],
  ["dark", 1440],
  ["light", 390],
])) {
  test(`no serious violation in the ${colorScheme} theme, ${width} pixels wide`, async () => {
    const found = [];
    for (const [address, buttons, awaited] of VIEWS) {
      const visitor = await site.visitor({ colorScheme, viewport: { width, height: 900 } });
      const tab = await site.open(address, visitor);
      await tab.press(...buttons);
      await tab.page.locator(`${awaited}:visible`).first().waitFor();
      const { violations } = await new AxeBuilder({ page: tab.page }).analyze();
      for (const { id, impact, nodes } of violations) {
        const isSerious = impact === "serious" || impact === "critical";
        if (isSerious) found.push(`${address} ${buttons}: ${id} at ${nodes[0].html}`);
      }
      const needed = await tab.page.evaluate(() => document.documentElement.scrollWidth);
      if (needed > width) found.push(`${address} ${buttons}: ${needed} pixels wide`);
      await visitor.close();
    }
    assert.deepEqual(found, []);
  });
}

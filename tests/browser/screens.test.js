// On a small laptop and on a phone, what an action changes is in sight.

import assert from "node:assert/strict";
import { test } from "node:test";
import { COMBINES, inSight, PHONE, shows, suite } from "./harness.js";

const site = await suite();

for (const [screen, prefix, options] of /** @type {const} */ ([
  ["a small laptop", "", { viewport: { width: 1366, height: 650 } }],
  ["a phone", "", PHONE],
  ["an embed on a phone", "?embed", { ...PHONE, viewport: { width: 360, height: 480 } }],
])) {
  test(`on ${screen}, a counterexample's values show the wrong line`, async () => {
    for (const address of ["#lesson/miscompile/2", "#example/faults/1"]) {
      const tab = await site.open(prefix + address, await site.visitor(options));
      await tab.press("Run it with these values");
      await inSight(tab.diff.locator(".after .added .poison"));
    }
  });
}

test("on a phone, panes come into sight, boxes can be hit, and Versus has headings", async () => {
  const tab = await site.open(COMBINES, await site.visitor(PHONE));
  await tab.press("Show the rule");
  const box = tab.page.getByRole("checkbox", { name: /^hoist_logic/ });
  await inSight(box);
  assert(((await box.boundingBox())?.width ?? 0) >= 24);
  await box.tap();
  await tab.press("Versus");
  await shows(tab.diff.locator(".heads:visible"), /defaults.*your options/s);
  await tab.press("Legality", /^G_ADD s8\b/);
  await shows(tab.title, "G_ADD");
  await inSight(tab.title);
});

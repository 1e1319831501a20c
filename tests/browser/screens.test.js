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

test("a lesson's page has what it speaks of in sight", async () => {
  const phone = await site.open("#lesson/pipeline/3", await site.visitor(PHONE));
  await inSight(phone.title);
  await phone.page.goto(`${site.url}#lesson/pipeline/7`);
  await inSight(phone.input.locator(".cm-line", { hasText: "mul i8 %b, 7" }));

  const small = await site.visitor({ viewport: { width: 1366, height: 768 } });
  const laptop = await site.open("#lesson/bug-report/1", small);
  await shows(laptop.facts, "Counterexample");
  await inSight(laptop.diff.locator(".removed", { hasText: "G_MUL" }));
  await laptop.page.goto(`${site.url}#lesson/legalization/1`);
  await inSight(laptop.facts.locator(".answered"));
});

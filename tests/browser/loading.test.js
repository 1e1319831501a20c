// What is downloaded when. The engine comes in two parts: what the first screen runs, and the rest.

import assert from "node:assert/strict";
import { test } from "node:test";
import { firstDownload, MOST_FIRST_BYTES } from "./downloads.js";
import { shows, suite } from "./harness.js";

const site = await suite();
const NEEDS_REST = "#lesson/cxx-combine/1";

test("the first screen and its badges take at most 1,500 kB", async () => {
  const { sizes, total } = await firstDownload(site);
  assert(sizes.some(({ file }) => file.endsWith("worker_bg.wasm")));
  assert(!sizes.some(({ file }) => file.endsWith("lessons.json")));
  assert(total <= MOST_FIRST_BYTES, JSON.stringify(sizes));
});

test("the rest is downloaded once for all workers, whether the page or a worker asks first", async () => {
  for (const address of ["", NEEDS_REST]) {
    const visitor = await site.visitor();
    let downloads = 0;
    visitor.on("request", (request) => (downloads += Number(/worker_rest/.test(request.url()))));
    await visitor.addInitScript(() => {
      addEventListener("downloaded", () => document.body.classList.add("downloaded"));
    });
    const tab = await site.open(address, visitor);
    await tab.page.locator("body.downloaded").waitFor();
    await tab.page.goto(site.url + NEEDS_REST);
    await shows(tab.title, "urem_to_mask");
    await tab.press("Values");
    await shows(tab.page.locator(".interpreter"), "Outcome");
    await tab.judged();
    assert.equal(downloads, 1);
  }
});

test("if the rest cannot be downloaded the page says so, and can run again", async () => {
  const visitor = await site.visitor();
  await visitor.route(/worker_rest/, (route) => route.abort());
  const tab = await site.open(NEEDS_REST, visitor);
  await shows(tab.alert, "a part of it could not be downloaded");
  await visitor.unrouteAll();
  await tab.press("Run again");
  await shows(tab.title, "urem_to_mask");
  site.complaints.length = 0;
});

test("if the lessons cannot be downloaded the page says so, and their menu asks again", async () => {
  const visitor = await site.visitor();
  await visitor.route(/lessons\.json/, (route) => route.abort());
  const tab = await site.open(NEEDS_REST, visitor);
  await shows(tab.alert, "the lessons could not be downloaded");
  await visitor.unrouteAll();
  await tab.press("Lessons", /Match and apply/);
  await shows(tab.page.locator(".guide h2"), /Match and apply, 1 of/);
  site.complaints.length = 0;
});

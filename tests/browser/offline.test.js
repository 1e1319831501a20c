// After one visit the site needs no network, and a new release replaces it whole.

import assert from "node:assert/strict";
import { readdir, readFile } from "node:fs/promises";
import { test } from "node:test";
import { SITE, serve, shows, suite, until } from "./harness.js";

const site = await suite();

test("the site works offline, and takes up a new release without mixing files", async () => {
  const built = (await readdir(SITE)).find((name) => !name.includes(".")) ?? "";
  // The same files stand for each release, in a folder of its name.
  const host = { release: "first", isDown: false };
  const origin = await serve(async (path) => {
    assert(!host.isDown && !path.includes(built) && !path.includes(".."));
    const file = await readFile(SITE + path.replace(`/${host.release}/`, `/${built}/`));
    return /index\.html|offline\.js/.test(path)
      ? String(file).replaceAll(built, host.release)
      : file;
  }, 503);
  site.origins.push(origin);
  const visitor = await site.visitor({ serviceWorkers: "allow" });

  for (const release of ["first", "second"]) {
    Object.assign(host, { release, isDown: false });
    const online = await site.open(`${origin}/`, visitor);
    const folder = await online.page.locator("meta[name=files]").getAttribute("content");
    assert.equal(folder, `./${release}/`);
    const isKept = () =>
      online.page.evaluate(async (release) => {
        const worker = await navigator.serviceWorker.ready;
        await worker.update();
        const names = await caches.keys();
        return !worker.installing && names.some((name) => name.endsWith(release));
      }, release);
    await until(isKept, `the ${release} release is not kept`);
    await online.page.close();

    host.isDown = true;
    // The new worker takes over a moment after the last tab has closed.
    await until(async () => {
      const offline = await site.open(`${origin}/#lesson/miscompile/2`, visitor);
      await shows(offline.facts, "Counterexample");
      const shown = await offline.page.locator("meta[name=files]").getAttribute("content");
      await offline.page.close();
      return shown === folder;
    }, `the ${release} release does not open offline`);
  }
  const aboutHost = (/** @type {string} */ complaint) => /\b503\b/.test(complaint);
  assert.deepEqual(
    site.complaints.splice(0).filter((it) => !aboutHost(it)),
    [],
  );
});

// The main jobs in Firefox and WebKit. Each test goes on from the one before.

import assert from "node:assert/strict";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { after, afterEach, before, describe, test } from "node:test";
import { Key } from "selenium-webdriver";
import { pack } from "../../../web/lessons/packing.js";
import { NEGATE, rule, SITE, serve, serveSite, until } from "../harness.js";
import { BROWSERS } from "./drivers.js";

const [INPUT, RULES] = ["Input", "Rules"].map((name) => `.cm-content[aria-label=${name}]`);
const [TITLE, SHEET] = [".detail .heading", ".sheet textarea"];
const { SCREENSHOTS } = process.env;

/** Runs in the page. */
async function emptyCaches() {
  for (const name of await caches.keys()) await caches.delete(name);
}

for (const { name, skip, start } of BROWSERS) {
  describe(name, { skip, timeout: 600_000 }, () => {
    /** @type {import("./drivers.js").Tab} */
    let tab;
    /** @type {string[]} */
    const requested = [];
    let [url, isHostDown] = ["", false];

    before(async () => {
      url = await serveSite(async (file) => {
        assert(!isHostDown);
        requested.push(file);
        return readFile(`${SITE}/${file}`);
      }, 503);
      tab = await start();
      await tab.driver.manage().window().setRect({ width: 1440, height: 900 });
    });
    after(() => tab.close());
    afterEach(async (job) => {
      if (!SCREENSHOTS) return;
      await mkdir(SCREENSHOTS, { recursive: true });
      const picture = await tab.driver.takeScreenshot();
      await writeFile(`${SCREENSHOTS}/${name}, ${job.name}.png`, picture, "base64");
    });

    test("a cold start on a lesson, which needs the rest of the engine at once", async () => {
      await tab.open(`${url}#lesson/cxx-combine/1`);
      await tab.shows(TITLE, /urem_to_mask/);
      await tab.shows(".facts", /Proved/);
      const early = requested.slice(
        0,
        requested.findIndex((file) => file.includes("worker_rest")),
      );
      assert.equal(early.filter((file) => file.endsWith("_bg.wasm")).length, 2, `${early}`);
    });

    test("an author's lesson", async () => {
      const lesson = await readFile("public/lessons/04-match-and-apply.md", "utf8");
      await tab.goTo(`#own/${await pack(lesson)}/1`);
      await tab.shows(".rehearsal", /no mistake was found/);
    });

    test("step", async () => {
      await tab.goTo("#lesson/pipeline/2");
      await tab.shows(TITLE, /^2 of/);
      await tab.type(Key.ARROW_RIGHT.repeat(3));
      await tab.shows(TITLE, /mul_to_shl/);
      await tab.press("Graph");
      await tab.shows(".graph", /G_SHL/);
    });

    test("paste", async () => {
      await tab.goTo("#example/combines/1");
      await tab.shows(TITLE, /hoist_logic/);
      await tab.paste(INPUT, NEGATE);
      await tab.shows(TITLE, /mul_by_neg_one/);
      await tab.press("Run it with these values");
      await tab.shows(".diff .poison", /poison/);
    });

    test("write and check a rule", async () => {
      await tab.press("Diff", "Rules");
      await tab.paste(RULES, rule("mul_to_add", "G_MUL $r, $x, $y", "G_ADD $r, $x, $y"));
      await tab.type("// typed");
      await tab.shows(RULES, /typed/);
      await tab.shows("main:not([aria-busy=true]) .detail .heading", /mul_to_add/);
      await tab.press("Check this rule");
      await tab.shows(".drawer", /Counterexample/);
    });

    test("drafts", async () => {
      await tab.open(url);
      await tab.shows(TITLE, /mul_to_add/);
      await tab.shows(RULES, /\/\/ typed/);
      await tab.press("Drafts");
      await tab.shows(".draft", /negate/);
    });

    test("share", async () => {
      await tab.type(Key.ESCAPE);
      await tab.press("Share");
      const link = await tab.shows(SHEET, /#v1\//);
      await tab.driver.executeScript("localStorage.clear()");
      await tab.open(link);
      await tab.shows(TITLE, /mul_to_add/);
    });

    test("embed", async () => {
      await tab.press("Export", "Copy embed code");
      const code = await tab.shows(SHEET, /<iframe/);
      await tab.open(await serve(async () => `<!doctype html><title>A blog</title>${code}`));
      await tab.driver.switchTo().frame(0);
      await tab.shows(".facts", /Counterexample/);
      await tab.press("Previous step");
      await tab.shows(TITLE, /The input/);
    });

    test("offline, even after the browser has emptied the cache once", async () => {
      // WebKit may have done this itself while the blog was on show.
      await tab.open(`${url}offline.js`);
      await tab.driver.executeScript(emptyCaches);
      await tab.open(url);
      const isKept = async () =>
        !!navigator.serviceWorker.controller && !!(await caches.match("./"));
      await until(() => tab.driver.executeScript(isKept), "the site is not kept");
      isHostDown = true;
      await tab.open(`${url}#lesson/legality-chains/3`);
      await tab.shows(".legality", /Your chain changes/);
    });
  });
}

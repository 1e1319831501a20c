// Measures the built site and the npm package in Chromium, against the page's targets.
// Usage: node tests/browser/bench/page.js PROGRAM.mir [MEASURE...]. It exits with 1 if a target is missed.

import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { compressed, firstDownload, MOST_FIRST_BYTES } from "../downloads.js";
import { launch, mir, serve, shows } from "../harness.js";
import { quantile, report } from "./report.js";
import { serveSlowly } from "./slow-host.js";

const PASSES = [
  "aarch64-prelegalizer-combiner",
  "localizer",
  "loadstore-opt",
  "legalizer",
  "aarch64-postlegalizer-combiner",
  "aarch64-postlegalizer-lowering",
  "regbankselect",
  "instruction-select",
  "aarch64-post-select-optimize",
];
const LLC_ARGS = ["-mtriple=aarch64-linux-gnu", "-global-isel-abort=2", `-run-pass=${PASSES}`];
const program = process.argv[2];
const site = await launch();

/** @type {(what: string, times: number[], target: number) => void} */
function reportTimes(what, times, target) {
  const [median, high, worst] = [0.5, 0.95, 1].map((share) => quantile(times, share));
  const more = `at the 95th percentile (median ${median.toFixed(1)}, worst ${worst.toFixed(1)})`;
  report(what, high, "ms", high < target, more);
}

/** Three instructions a link, which the combiner and the legalizer both work on. */
function chain(links = 0) {
  const lines = Array.from({ length: links }, (_, n) => [
    `%k${n}:_(i16) = G_CONSTANT i16 ${2 << (n % 3)}`,
    `%m${n}:_(i16) = G_MUL %v${n}, %k${n}`,
    `%v${n + 1}:_(i16) = G_XOR %m${n}, %v${n}`,
  ]);
  const text = mir("chain", ["%v0:_(i16) = COPY $h0", ...lines.flat(), `$h0 = COPY %v${links}`]);
  return `# RUN: llc --llvm=23 ${LLC_ARGS.join(" ")}\n${text}`;
}

/** Runs in the page: the time from each `trigger` event until the diff has changed and is laid out. */
function timeDiffs(trigger = "") {
  let start = 0;
  addEventListener(trigger, (event) => (start = event.timeStamp), true);
  const diff = /** @type {HTMLElement} */ (document.querySelector(".diff"));
  new MutationObserver(() => {
    diff.getBoundingClientRect();
    if (start) console.info(performance.now() - start);
    start = 0;
  }).observe(diff, { childList: true, characterData: true, subtree: true });
}

/** The page reports its times as information. @param {import("playwright-core").ConsoleMessage} line */
const isTime = (line) => line.type() === "info";

/** @type {(page: import("playwright-core").Page, act: () => Promise<void>) => Promise<number>} */
async function timed(page, act) {
  const [line] = await Promise.all([page.waitForEvent("console", isTime), act()]);
  await page.waitForTimeout(100);
  return Number(line.text());
}

async function download() {
  const { sizes, total } = await firstDownload(site);
  const what = "fetched for the first screen and its badges, after brotli";
  report(what, total / 1000, "kB", total <= MOST_FIRST_BYTES);
  for (const { file, bytes } of sizes) console.log(`${String(bytes).padStart(14)} ${file}`);
  const engine = sizes.find(({ file }) => file.endsWith("worker_bg.wasm"))?.file ?? "";
  const rest = await compressed(engine.replace("worker_bg", "worker_rest"));
  console.log(`${String(rest.length).padStart(14)} later, for the rest of the engine`);
}

/** Runs in the page. */
function timeFirstDiff() {
  new MutationObserver((_, observer) => {
    if (!document.querySelector(".diff .added")?.getBoundingClientRect()) return;
    console.info(performance.now());
    observer.disconnect();
  }).observe(document, { childList: true, subtree: true });
}

/** The link is to a function that needs both parts of the engine, as most do. */
async function coldLink() {
  const author = await site.open("#lesson/miscompile/2");
  await author.press("Share");
  const origin = await serveSlowly();
  const link = `${origin}/${new URL(await author.take()).hash}`;
  site.origins.push(origin);
  /** @type {number[]} */
  const times = [];
  for (let visit = 0; visit < 7; visit++) {
    await site.reset();
    const page = await (await site.visitor()).newPage();
    await page.addInitScript(timeFirstDiff);
    times.push(await timed(page, async () => void (await page.goto(link))));
  }
  const [least, median, most] = [0, 0.5, 1].map((share) => quantile(times, share));
  const more = `(from ${least.toFixed(0)} to ${most.toFixed(0)})`;
  report("a link to its first diff, cold, at 20 Mbit/s", median, "ms", median <= 1500, more);
}

async function typing() {
  const tab = await site.open();
  await tab.paste(chain(66));
  await tab.button("Assembly").waitFor();
  await shows(tab.steps, "mul_to_shl");
  await tab.goTo("mul_to_shl");
  await tab.input.press("ControlOrMeta+Home");
  await tab.clickLine("%k0:");
  await tab.page.keyboard.press("End");
  await tab.page.evaluate(timeDiffs, "keydown");
  const times = [];
  for (let count = 0; count < 60; count++) {
    await tab.page.keyboard.press("Shift+ArrowLeft");
    times.push(await timed(tab.page, () => tab.page.keyboard.press(count % 2 ? "2" : "4")));
  }
  reportTimes("keystroke to diff, 200 instructions, whole pipeline", times, 50);
}

async function stepping() {
  const tab = await site.open();
  await tab.paste(chain(1000));
  await shows(tab.title, /of \d{5}/);
  const scrubber = tab.page.getByRole("slider");
  const steps = Number(await scrubber.getAttribute("max"));
  await tab.page.evaluate(timeDiffs, "input");
  const targets = Array.from({ length: 60 }, (_, index) => String(((index + 1) * 6007) % steps));
  const visits = targets.map(() => /** @type {number[]} */ ([]));
  for (let round = 0; round < 3; round++) {
    for (const [index, step] of targets.entries()) {
      visits[index].push(await timed(tab.page, () => scrubber.fill(step)));
    }
  }
  reportTimes(`a jump among ${steps} steps`, visits.flat(), 16);
  // The median of a step's visits tells a slow step from a moment when the machine was busy.
  const slowest = Math.max(...visits.map((times) => quantile(times, 0.5)));
  report("the slowest of those steps", slowest, "ms", slowest < 16);
}

async function largeProgram() {
  const tab = await site.open();
  await tab.page.evaluate(() => {
    const watch = new PerformanceObserver((tasks) => {
      for (const { duration } of tasks.getEntries()) console.info(duration);
    });
    watch.observe({ type: "longtask" });
  });
  // The browser reports only tasks of 50 ms or more.
  let longest = 50;
  tab.page.on("console", (line) => {
    if (isTime(line)) longest = Math.max(longest, Number(line.text()));
  });
  await tab.page.locator("input[type=file]").setInputFiles(program);
  const functions = tab.page.getByRole("combobox", { name: "Function" });
  await functions.locator("option").nth(20).waitFor({ state: "attached" });
  for (const index of [5, 10, 20]) {
    await functions.selectOption({ index });
    await tab.settled();
    await tab.steps.press("End");
    await tab.press("Graph", "Output", "Diff");
    await tab.input.press("ControlOrMeta+Home");
    await tab.input.pressSequentially("# a comment\n", { delay: 100 });
    await tab.page.waitForTimeout(500);
    await tab.settled();
  }
  report("longest task with the program loaded, at most", longest, "ms", longest <= 100);
}

/** `run` gives what llc gives. `trace` also writes every step out for JavaScript, as the page never does. */
async function engine() {
  const { ratio, more } = await againstLlc("target/npm-as-site", "run");
  report(
    "the site's engine on the program, whole pipeline",
    ratio,
    "times llc-22",
    ratio >= 2,
    more,
  );
  for (const [folder, call] of [
    ["target/npm-as-site", "trace"],
    ["target/npm", "run"],
    ["target/npm", "trace"],
  ]) {
    if (!existsSync(folder)) continue;
    const { ratio, more } = await againstLlc(folder, call);
    console.log(`       ${call} of ${folder}: ${ratio.toFixed(1)} times llc-22 ${more}`);
  }
}

/** @type {(folder: string, call: string) => Promise<{ ratio: number, more: string }>} */
async function againstLlc(folder, call) {
  const origin = await serve(async (path) => {
    if (path === "/index.html") return "<!doctype html><link rel=icon href=data:,>";
    return readFile(path === "/program" ? program : `${folder}${path}`);
  });
  site.origins.push(origin);
  const page = await (await site.visitor()).newPage();
  await page.goto(origin);
  const pairs = [];
  for (let round = 0; round < 11; round++) {
    // The browser's compiling and collecting would otherwise slow llc down.
    await page.waitForTimeout(500);
    const start = performance.now();
    execFileSync("llc-22", [...LLC_ARGS, program, "-o", "-"], { stdio: "ignore" });
    const llc = performance.now() - start;
    const wasm = await page.evaluate(
      async ({ call, args }) => {
        const gisel = await import(`${location.origin}/gisel.js`);
        await gisel.default();
        const input = await (await fetch("/program")).text();
        const start = performance.now();
        if (!gisel[call]({ input, options: gisel.optionsFromArgs(args) }).output) throw "no output";
        return performance.now() - start;
      },
      { call, args: LLC_ARGS },
    );
    pairs.push({ llc, wasm, ratio: llc / wasm });
  }
  const { llc, wasm, ratio } = pairs.toSorted((a, b) => a.ratio - b.ratio)[5];
  const first = pairs[0].wasm.toFixed(0);
  const more = `(${wasm.toFixed(0)} ms against ${llc.toFixed(0)}, and ${first} on the first call)`;
  return { ratio, more };
}

const measures = [download, coldLink, typing, stepping, largeProgram, engine];
const only = process.argv.slice(3);
for (const measure of measures.filter(({ name }) => !only.length || only.includes(name))) {
  await measure();
  await site.reset();
}
await site.close();

// Measures the built site and the npm package in Chromium, against the page's targets.
// Usage: node tests/browser/bench.js PROGRAM.mir. It exits with 1 if a target is missed.

import { execFileSync } from "node:child_process";
import { readFile } from "node:fs/promises";
import { brotliCompressSync } from "node:zlib";
import { launch, mir, SITE, serve, shows } from "./harness.js";

const LLC_ARGS = [
  "-mtriple=aarch64-linux-gnu",
  "-global-isel-abort=2",
  "-run-pass=aarch64-prelegalizer-combiner,legalizer,aarch64-postlegalizer-combiner",
];
const program = process.argv[2];
const site = await launch();

/** @type {(values: number[], share: number) => number} */
const quantile = (values, share) =>
  values.toSorted((a, b) => a - b)[Math.floor((values.length - 1) * share)];

/** @type {(what: string, figure: number, unit: string, isMet: boolean, more?: string) => void} */
function report(what, figure, unit, isMet, more = "") {
  console.log(`${isMet ? "met   " : "MISSED"} ${what}: ${figure.toFixed(1)} ${unit} ${more}`);
  if (!isMet) process.exitCode = 1;
}

/** @type {(what: string, times: number[], target: number) => void} */
function reportTimes(what, times, target) {
  const [median, high, worst] = [0.5, 0.95, 1].map((share) => quantile(times, share));
  const more = `at the 95th percentile (median ${median.toFixed(1)}, worst ${worst.toFixed(1)})`;
  report(what, high, "ms", high < target, more);
}

/** Three instructions a link, which the combiner and the legalizer both work on. */
function chain(links = 0) {
  const lines = Array.from({ length: links }, (_, n) => [
    `%k${n}:_(s16) = G_CONSTANT i16 ${2 << (n % 3)}`,
    `%m${n}:_(s16) = G_MUL %v${n}, %k${n}`,
    `%v${n + 1}:_(s16) = G_XOR %m${n}, %v${n}`,
  ]);
  const text = mir("chain", ["%v0:_(s16) = COPY $h0", ...lines.flat(), `$h0 = COPY %v${links}`]);
  return `# RUN: llc ${LLC_ARGS.join(" ")}\n${text}`;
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

/** @type {(page: import("playwright-core").Page, act: () => Promise<void>) => Promise<number>} */
async function timed(page, act) {
  const [line] = await Promise.all([page.waitForEvent("console"), act()]);
  await page.waitForTimeout(100);
  return Number(line.text());
}

async function download() {
  const visitor = await site.visitor();
  const files = new Set();
  visitor.on("request", (request) => files.add(request.url().slice(site.url.length)));
  await (await site.open("", visitor)).judged();
  let bytes = 0;
  for (const file of files) {
    bytes += brotliCompressSync(await readFile(`${SITE}/${file || "index.html"}`)).length;
  }
  report(
    "fetched for the first screen and its badges, after brotli",
    bytes / 1000,
    "kB",
    bytes <= 1.5e6,
  );
}

async function typing() {
  const tab = await site.open();
  await tab.paste(chain(66));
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
  reportTimes("keystroke to diff, 200 instructions", times, 50);
}

async function stepping() {
  const tab = await site.open();
  await tab.paste(chain(1300));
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
  tab.page.on("console", (line) => (longest = Math.max(longest, Number(line.text()))));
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

async function engine() {
  await wholeProgram("the npm package", "target/npm");
  await wholeProgram("the engine as the site compiles it", "target/npm-as-site");
}

/** @type {(what: string, folder: string) => Promise<void>} */
async function wholeProgram(what, folder) {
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
    const wasm = await page.evaluate(async (args) => {
      const gisel = await import(`${location.origin}/gisel.js`);
      await gisel.default();
      const input = await (await fetch("/program")).text();
      const start = performance.now();
      if (!gisel.trace({ input, options: gisel.optionsFromArgs(args) }).output) throw "no output";
      return performance.now() - start;
    }, LLC_ARGS);
    pairs.push({ llc, wasm, ratio: llc / wasm });
  }
  const { llc, wasm, ratio } = pairs.toSorted((a, b) => a.ratio - b.ratio)[5];
  const first = pairs[0].wasm.toFixed(0);
  const more = `(${wasm.toFixed(0)} ms against ${llc.toFixed(0)}, and ${first} on the first call)`;
  report(`${what}, tracing, against llc-22`, ratio, "times as fast", ratio >= 2, more);
}

const measures = [download, typing, stepping, largeProgram, engine];
const only = process.argv.slice(3);
for (const measure of measures.filter(({ name }) => !only.length || only.includes(name))) {
  await measure();
  await site.reset();
}
await site.close();

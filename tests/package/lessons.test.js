// Each page of a lesson shows what llc prints. `BLESS=1` records that again, and needs llc.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFile, writeFile } from "node:fs/promises";
import { test } from "node:test";
import { optionsFromArgs, run } from "gisel";
import { readContent } from "../../scripts/content.js";

/** @typedef {Record<string, string>} Scene */

/** Proposals, and switching a rule by its name, which a packaged llc cannot do. */
const BEYOND_LLC = /--rule-flags|-run-pass=cse|-disable-rule|G_POISON/;
/** A pass that stops then marks the function, in both programs. */
const GOING_ON = "-global-isel-abort=2";

for (const { name, pages } of (await readContent()).lessons) {
  /** @type {[string, Scene][]} */
  const all = pages.flatMap(({ title, scene, solution, task }) => {
    /** @type {[string, Scene]} */
    const solved = [`${title}, solved`, { ...scene, ...solution }];
    return task.length ? [[title, scene], solved] : [[title, scene]];
  });
  const scenes = all.filter(([, it]) => !it.rules && !BEYOND_LLC.test(it.flags + it.input));
  if (!scenes.length) continue;

  test(`the lesson ${name} shows llc's output`, async () => {
    /** @param {(scene: Scene) => string} compile */
    const transcript = (compile) =>
      scenes.map(([title, scene]) => `### ${title}\n${comparable(compile(scene))}\n`).join("");
    const record = `tests/lessons/${name}.llc`;
    if (process.env.BLESS) await writeFile(record, transcript(llc));
    assert.equal(transcript(gisel), await readFile(record, "utf8"));
  });
}

/** @param {Scene} scene */
function gisel({ input, flags }) {
  return run({ input, options: optionsFromArgs([...flags.split(" "), GOING_ON]) }).output ?? "";
}

/** @param {Scene} scene */
function llc({ input, flags }) {
  const release = flags.match(/--llvm=(\d+)/)?.[1] ?? "22";
  const args = flags.split(" ").filter((it) => !/^--(llvm|whole-pipeline)/.test(it));
  if (!/-run-pass|-stop-/.test(flags)) args.push("-stop-after=aarch64-post-select-optimize");
  const language = input.includes("body:") ? "mir" : "ir";
  args.push("-mtriple=aarch64", "-global-isel", GOING_ON, `-x=${language}`, "-o", "-");
  return execFileSync(`llc-${release}`, args, { input, encoding: "utf8", stdio: "pipe" });
}

/** The body, with unnamed registers numbered by their first appearance. @param {string} mir */
function comparable(mir) {
  if (/^failedISel: +true/m.test(mir)) return "failedISel";
  const body = mir.slice(mir.indexOf("\nbody:")).split("\n").slice(2);
  const text = body.filter((line) => !["", "..."].includes(line.trim())).join("\n");
  const registers = [...new Set(text.match(/%\d+/g))];
  return text.replace(/%\d+/g, (register) => `%${registers.indexOf(register)}`);
}

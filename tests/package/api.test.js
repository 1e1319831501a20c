// Uses the packed npm package as its users would. `./x test package` installs it beside this file,
// and checks this file against its types.

import assert from "node:assert/strict";
import { test } from "node:test";
import init, { decodeLink, encodeLink, optionsFromArgs, run, trace } from "gisel";

/** @import { Diagnostic, Options, Step } from "gisel" */

const input = `
%x:_(s32) = COPY $w0
%m:_(s32) = G_CONSTANT i32 -1
%r:_(s32) = nuw G_MUL %x, %m
$w0 = COPY %r`;

test("runs with and without init", async () => {
  assert.match(run({ input }).output ?? "", /nuw G_SUB/);
  await init();
  assert.match(run({ input, options: { ruleFlags: "explicit" } }).output ?? "", /= G_SUB/);
});

test("the options are those that the types declare", () => {
  /** @type {Options} */
  const declared = {
    triple: "",
    features: "+lse",
    optLevel: "0",
    codeModel: "small",
    positionIndependent: false,
    fpContract: "on",
    passes: ["aarch64-O0-prelegalizer-combiner", "legalizer"],
    keepGoing: false,
    ruleSwitches: [{ pass: "aarch64-prelegalizer-combiner", rule: "copy_prop", enabled: false }],
    ruleFlags: "explicit",
    cseFlags: "intersect",
    padding: "poison",
    irPoison: "poison",
    verify: false,
    undefInputs: false,
    simplifyMir: false,
    forLlc: false,
  };
  const switches = "-aarch64prelegalizercombiner-disable-rule=copy_prop";
  assert.deepEqual(optionsFromArgs(["-O0", "-mattr=+lse", "--proposals", switches]), declared);
});

test("a step has the fields that the types declare", () => {
  const rules = `def mine : GICombineRule<(defs root:$r),
    (match (G_MUL $r, $x, $y)), (apply (G_AND $r, $x, $y))>;`;
  const { summary, ...step } = trace({ input, rules, options: { ruleFlags: "explicit" } })
    .functions[0].steps[0];
  /** @type {Omit<Step, "summary">} */
  const declared = {
    number: 1,
    pass: "aarch64-prelegalizer-combiner",
    name: "mine",
    removed: ["%r:_(s32) = nuw G_MUL %x, %m"],
    added: ["%r:_(s32) = G_AND %x, %m"],
  };
  assert.deepEqual(step, declared);
  assert(summary === null || typeof summary === "string");
});

test("bad input gives a diagnostic, and a bad request throws", () => {
  const { output, diagnostics } = run({ input: "%a:_(s8) = G_ADDD %a, %a" });
  const { message, ...rest } = diagnostics[0];
  /** @type {Omit<Diagnostic, "message">} */
  const declared = {
    severity: "error",
    help: "did you mean G_ADD?",
    source: "input",
    span: { start: 11, end: 17 },
  };
  assert.deepEqual([output, rest], [null, declared]);
  assert.match(message, /G_ADDD/);
  // @ts-expect-error The types refuse it too.
  assert.throws(() => run({ input, options: { padding: "zero" } }), /zero/);
});

test("a link comes back", () => {
  const link = decodeLink(`https://example.org/${encodeLink({ request: { input }, step: 1 })}`);
  assert.deepEqual([link.request.input, link.step], [input, 1]);
});

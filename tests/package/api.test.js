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
const TIMES_EIGHT = input.replace("i32 -1", "i32 8");

test("runs with and without init", async () => {
  assert.match(run({ input }).output ?? "", /nuw G_SUB/);
  await init();
  assert.match(run({ input, options: { ruleFlags: "explicit" } }).output ?? "", /= G_SUB/);
});

test("the options are those that the types declare", () => {
  /** @type {Options} */
  const declared = {
    llvm: "22",
    wholePipeline: false,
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
  // @ts-expect-error As they do this.
  assert.throws(() => run({ input: 3 }));
  assert.throws(() => optionsFromArgs(["-nonsense"]), /nonsense/);
});

test("traces a combine, which a flag switches off", () => {
  const report = trace({ input: TIMES_EIGHT });
  assert.equal(report.functions[0].steps[0].name, "mul_to_shl");
  assert.match(report.output ?? "", /G_SHL/);
  const off = "-aarch64prelegalizercombiner-disable-rule=mul_to_shl";
  const options = optionsFromArgs([off, "-stop-before=legalizer"]);
  assert.match(run({ input: TIMES_EIGHT, options }).output ?? "", /G_MUL/);
});

test("a link comes back, and a damaged one throws", () => {
  const fragment = encodeLink({ request: { input: `${input} ; é` }, step: 4 });
  const link = decodeLink(`https://example.org/${fragment}`);
  assert.deepEqual([link.request.input, link.step], [`${input} ; é`, 4]);
  assert.throws(() => decodeLink(fragment.slice(0, 20)));
});

test("deep and long input fits wasm's small stack", () => {
  for (const depth of [190, 100_000]) {
    const rules = `def a { dag d = ${"(a ".repeat(depth)}x${")".repeat(depth)}; }`;
    const said = JSON.stringify(run({ input, rules }).diagnostics);
    assert.equal(said.includes("limit"), depth > 200, said);
  }
  const chain = Array.from({ length: 20_000 }, (_, n) => `%${n + 1}:_(s32) = G_FREEZE %${n}\n`);
  const { output } = run({ input: `%0:_(s32) = COPY $w0\n${chain.join("")}$w0 = COPY %20000` });
  assert.equal(typeof output, "string");
});

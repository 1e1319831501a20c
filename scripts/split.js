// Cuts the engine's wasm in two: the functions that the first screen and its badges run, and the rest.
// It finds the first by running them. `web/worker/loader.js` joins the two again.

import { execFileSync } from "node:child_process";
import { readFile, rm, writeFile } from "node:fs/promises";
import { readContent } from "./content.js";

const FEATURES = [
  "bulk-memory",
  "multivalue",
  "mutable-globals",
  "nontrapping-float-to-int",
  "reference-types",
  "sign-ext",
  "simd",
].map((feature) => `--enable-${feature}`);
const EMPTY_MODULE = Buffer.from("\0asm\x01\0\0\0");
const PAGE_BYTES = 1 << 16;
/** A profile takes four bytes for each function. */
const PROFILE_PAGES = 4;

/** @param {string} site */
export async function splitEngine(site) {
  const [script, engine] = [`${site}/worker.js`, `${site}/worker_bg.wasm`];
  const [counting, profile] = [`${site}/counting.wasm`, `${site}/profile`];
  const glue = await readFile(script, "utf8");

  wasmSplit(engine, "--instrument", "-o", counting);
  await writeFile(profile, await profileOfFirstScreen(glue, engine, counting));
  wasmSplit(engine, "--profile", profile, "-o1", engine, "-o2", `${site}/worker_rest.wasm`);
  await Promise.all([rm(counting), rm(profile)]);

  // wasm-bindgen has no way to add imports.
  const ownImports = '"./worker_bg.js":';
  if (!glue.includes(ownImports)) throw new Error(`${script} does not list its imports as it did`);
  await writeFile(script, glue.replace(ownImports, `placeholder: PLACEHOLDERS, ${ownImports}`));
}

/** While serving, the first part is the whole. @param {string} site */
export function leaveEngineWhole(site) {
  return writeFile(`${site}/worker_rest.wasm`, EMPTY_MODULE);
}

/** @param {string[]} args */
function wasmSplit(...args) {
  execFileSync("wasm-split", [...FEATURES, ...args], { stdio: "inherit" });
}

/** @type {(glue: string, engine: string, counting: string) => Promise<Uint8Array>} */
async function profileOfFirstScreen(glue, engine, counting) {
  const { input, flags } = (await readContent()).examples[0].pages[0].scene;
  // Making the calls runs more than answering them does, so another instance makes them.
  const calls = (await instantiate(glue, engine)).api.calls_to_open(input, flags);
  const { api, exports } = await instantiate(glue, counting);
  for (const call of calls) api.respond(call);
  api.tidy_up();

  const start = exports.memory.grow(PROFILE_PAGES) * PAGE_BYTES;
  const length = exports.__write_profile(start, PROFILE_PAGES * PAGE_BYTES);
  return new Uint8Array(exports.memory.buffer, start, length);
}

/** @type {(glue: string, file: string) => Promise<{ api: any, exports: any }>} */
async function instantiate(glue, file) {
  const api = new Function("postMessage", `${glue}; return wasm_bindgen;`)(console.error);
  return { api, exports: api.initSync({ module: await readFile(file) }) };
}

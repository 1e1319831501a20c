// Collects the Rust functions that built-in rules name, so that the rule list can show all of a
// rule's source without the engine carrying it.

import { readdir, readFile } from "node:fs/promises";

const FOLDERS = [
  "engine/crates/passes/src/combine/rules",
  "engine/crates/aarch64/src/combines",
  "engine/crates/aarch64/src/lowering",
];
/** A function at the top level with its comment, as rustfmt lays it out. */
const FUNCTION = /^(?:\/\/\/.*\n)*(?:pub(?:\(\w+\))? )?fn (\w+)[\s\S]*?^}/gm;

/** Pairs of a name and its source. */
export async function readHooks() {
  let rust = "";
  for (const folder of FOLDERS) {
    const files = (await readdir(folder)).filter((file) => file.endsWith(".rs")).sort();
    for (const file of files) rust += await readFile(`${folder}/${file}`, "utf8");
  }
  const lists = [...rust.matchAll(/hooks!\[([^\]]*)\]/g)];
  const names = new Set(lists.flatMap(([, list]) => list.match(/\w+/g) ?? []));
  const functions = [...rust.matchAll(FUNCTION)].map(([source, name]) => [name, source]);
  return functions.filter(([name]) => names.has(name));
}

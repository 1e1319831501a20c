// Adds to wasm-bindgen's output what makes it an npm package.

import { copyFile, readFile, writeFile } from "node:fs/promises";

const folder = process.argv[2];
const workspace = await readFile("Cargo.toml", "utf8");
/** @param {string} name */
const field = (name) => workspace.match(new RegExp(`^${name} = "(.*)"`, "m"))?.[1];

// Node cannot fetch a file, so there the module loads the wasm itself and `init` has nothing to do.
const NODE_ENTRY = `import { readFileSync } from "node:fs";
import { initSync } from "./gisel.js";

initSync({ module: readFileSync(new URL("gisel_bg.wasm", import.meta.url)) });

export * from "./gisel.js";
export { default } from "./gisel.js";
`;

const manifest = {
  name: "gisel",
  version: field("version"),
  description: "LLVM's GlobalISel combiners and AArch64 legalizer, compiled to WebAssembly",
  license: field("license"),
  type: "module",
  exports: {
    ".": { types: "./gisel.d.ts", node: "./node.js", default: "./gisel.js" },
    "./gisel_bg.wasm": "./gisel_bg.wasm",
  },
};

await writeFile(`${folder}/package.json`, `${JSON.stringify(manifest, null, 2)}\n`);
await writeFile(`${folder}/node.js`, NODE_ENTRY);
await copyFile("LICENSE", `${folder}/LICENSE`);
await copyFile("docs/embedding.md", `${folder}/README.md`);

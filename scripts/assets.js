// Trunk runs this to add what it does not build itself: the editor, styles, content and loaders.

import { writeFile } from "node:fs/promises";
import { build } from "esbuild";
import { readContent } from "./content.js";
import { readHooks } from "./hooks.js";

const outdir = process.env.TRUNK_STAGING_DIR ?? "dist";

await build({
  entryPoints: { editor: "web/editor/index.ts", style: "public/styles/index.css" },
  outdir,
  bundle: true,
  minify: true,
  format: "esm",
  target: ["chrome123", "firefox125", "safari17.5"],
});
await writeFile(`${outdir}/content.json`, JSON.stringify(await readContent()));
await writeFile(`${outdir}/hooks.json`, JSON.stringify(await readHooks()));

// Trunk's own loader says nothing if the wasm cannot be fetched.
for (const worker of ["engine", "checker"]) {
  const loader = `importScripts("${worker}.js");
wasm_bindgen({ module_or_path: "${worker}_bg.wasm" }).catch(() => postMessage("it could not be loaded"));
`;
  await writeFile(`${outdir}/${worker}_loader.js`, loader);
}

// Trunk runs this to add what it does not build itself: the editor, styles, content and loaders.

import { copyFile, writeFile } from "node:fs/promises";
import { build } from "esbuild";
import { readContent } from "./content.js";
import { readHooks } from "./hooks.js";

const outdir = process.env.TRUNK_STAGING_DIR ?? "dist";

await build({
  entryPoints: { editor: "web/editor/index.ts", style: "public/styles/index.css" },
  outdir,
  bundle: true,
  splitting: true,
  minify: true,
  format: "esm",
  target: ["chrome123", "firefox128", "safari17.5"],
});
const { examples, lessons } = await readContent();
await writeFile(`${outdir}/examples.json`, JSON.stringify(examples));
await writeFile(`${outdir}/lessons.json`, JSON.stringify(lessons));
await writeFile(`${outdir}/hooks.json`, JSON.stringify(await readHooks()));

await copyFile("web/worker/loader.js", `${outdir}/worker_loader.js`);

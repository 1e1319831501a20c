// Trunk runs this last. It moves every file but index.html into a folder that is named by their
// hash, so that a page can only ever load the workers and the content that were built with it.

import { createHash } from "node:crypto";
import { mkdir, readdir, readFile, rename, writeFile } from "node:fs/promises";
import { makeOffline } from "./offline.js";
import { leaveEngineWhole, splitEngine } from "./split.js";

const site = process.env.TRUNK_STAGING_DIR ?? "dist";
const isRelease = process.env.TRUNK_PROFILE === "release";
await (isRelease ? splitEngine(site) : leaveEngineWhole(site));

const files = (await readdir(site)).filter((file) => file !== "index.html").sort();

const hash = createHash("sha256");
for (const file of files) hash.update(file).update(await readFile(`${site}/${file}`));
const folder = hash.digest("hex").slice(0, 16);

await mkdir(`${site}/${folder}`);
for (const file of files) await rename(`${site}/${file}`, `${site}/${folder}/${file}`);

const page = await readFile(`${site}/index.html`, "utf8");
// The page finds the folder in its `files` tag, whose content is `./` alone.
const moved = page.replace(/(["'])(?:\.\/([\w.-]*)|([\w.-]+))\1/g, (all, quote, relative, bare) =>
  relative === "" || files.includes(relative ?? bare)
    ? `${quote}./${folder}/${relative ?? bare}${quote}`
    : all,
);
await writeFile(`${site}/index.html`, moved);

// While serving, each rebuild would be kept.
if (isRelease) await makeOffline(site, folder);

// What the site fetches, as a host that compresses with brotli would send it.

import { readFile } from "node:fs/promises";
import { promisify } from "node:util";
import { brotliCompress } from "node:zlib";
import { SITE } from "./harness.js";

export const MOST_FIRST_BYTES = 1_500_000;

/** @type {Map<string, Promise<Buffer>>} */
const compressedFiles = new Map();

/** @param {string} file */
export function compressed(file) {
  const compress = async () => promisify(brotliCompress)(await readFile(`${SITE}/${file}`));
  const bytes = compressedFiles.get(file) ?? compress();
  compressedFiles.set(file, bytes);
  return bytes;
}

/**
 * The bytes of each file that the first screen and its badges take. The rest of the engine is held
 * back, so this fails if they wait for it.
 * @param {Awaited<ReturnType<typeof import("./harness.js").launch>>} site
 */
export async function firstDownload(site) {
  const visitor = await site.visitor();
  /** @type {Set<string>} */
  const files = new Set();
  await visitor.route(/worker_rest/, () => {});
  visitor.on("request", (request) =>
    files.add(request.url().slice(site.url.length) || "index.html"),
  );
  const tab = await site.open("", visitor);
  await tab.judged();
  await tab.page.locator(".tally", { hasText: "proved", hasNotText: "unknown" }).waitFor();
  const needed = [...files].filter((file) => !file.includes("worker_rest"));
  const weigh = async (/** @type {string} */ file) => ({
    file,
    bytes: (await compressed(file)).length,
  });
  const sizes = await Promise.all(needed.map(weigh));
  return { sizes, total: sizes.reduce((sum, { bytes }) => sum + bytes, 0) };
}

// Adds the service worker to a built site, so that it works offline after one visit.

import { readdir, readFile, writeFile } from "node:fs/promises";

// It waits for the page's own downloads, which it would slow down. An embed leaves nothing in its
// reader's browser. Where workers are refused, the page works online.
const REGISTRATION = `<script type="module">
if (!new URLSearchParams(location.search).has("embed")) {
  addEventListener("downloaded", () => navigator.serviceWorker?.register("offline.js").catch(() => {}));
}
</script>`;

/** @type {(site: string, folder: string) => Promise<void>} */
export async function makeOffline(site, folder) {
  const build = { folder, files: await readdir(`${site}/${folder}`) };
  const worker = await readFile("web/offline.js", "utf8");
  await writeFile(`${site}/offline.js`, `const BUILD = ${JSON.stringify(build)};\n${worker}`);
  const page = await readFile(`${site}/index.html`, "utf8");
  await writeFile(`${site}/index.html`, page.replace("</body>", `${REGISTRATION}</body>`));
}

// The service worker, which keeps one build of the site for when the network fails.
// `scripts/offline.js` gives it BUILD: the folder of that build, and the files in it.

// Other sites may share the origin, and so its caches.
const PREFIX = `gisel-playground ${registration.scope} `;
const CACHE = PREFIX + BUILD.folder;
/** On a bad network, the page that is kept is shown after this many milliseconds. */
const PATIENCE = 3000;

addEventListener("install", (event) => event.waitUntil(keepBuild()));

// This waits until no tab shows the build before, so none loses its files.
addEventListener("activate", (event) => event.waitUntil(dropOtherBuilds()));

addEventListener("fetch", (event) => {
  const address = event.request.url.replace(/[?#].*/, "").replace(/index\.html$/, "");
  if (address === registration.scope) {
    event.respondWith(newestPage(event.request));
    event.waitUntil(keepBuildAgain());
  } else if (address.startsWith(`${registration.scope}${BUILD.folder}/`)) {
    event.respondWith(kept(address).then((file) => file ?? fetch(event.request)));
  }
});

async function keepBuild() {
  const page = await fetch("./", { cache: "no-cache" });
  const isOfBuild = page.ok && (await page.clone().text()).includes(BUILD.folder);
  if (!isOfBuild) throw new Error("the site has changed since this worker was fetched");
  const cache = await caches.open(CACHE);
  await cache.addAll(BUILD.files.map((file) => `${BUILD.folder}/${file}`));
  await cache.put("./", page);
}

/** A browser may empty the cache and leave this worker, as WebKit does in a private window. */
async function keepBuildAgain() {
  if (!(await kept("./"))) await keepBuild().catch(() => {});
}

async function dropOtherBuilds() {
  const others = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== CACHE);
  await Promise.all(others.map((name) => caches.delete(name)));
}

/** A page names the folder of its own build, so either one loads only the files that belong to it. */
async function newestPage(request) {
  const fetched = fetch(request);
  const late = new Promise((resolve) => setTimeout(resolve, PATIENCE));
  const page = await Promise.race([fetched, late]).catch(() => undefined);
  const isUsable = page !== undefined && page.status < 500;
  return isUsable ? page : ((await kept("./")) ?? fetched);
}

function kept(address) {
  return caches.match(address, { cacheName: CACHE, ignoreVary: true });
}

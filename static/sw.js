// Keeps one whole release for use offline. `scripts/lib/stamp.mjs` fills in RELEASE.
//
// The page names every other file by a hash of its content, so whichever release a page is from, it
// can only ever load that release's files.

/** @type {{ id: string, files: Record<string, string> }} each file's address and integrity */
const RELEASE = { id: "", files: {} };
/** Milliseconds to wait for a newer page before the kept one is used. */
const PATIENCE = 1500;

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const { scope } = worker.registration;
const prefix = `argvlens ${scope} `;
const cacheName = prefix + RELEASE.id;

/** Fails, and so leaves the release before in place, unless every file is this release's. */
async function install() {
  const fetched = Object.entries(RELEASE.files).map(async ([file, integrity]) => {
    const cache = file === "./" ? "no-cache" : "force-cache";
    const response = await fetch(file, { integrity, cache }).catch(() =>
      // The browser's own cache may hold the error from a deployment that was under way.
      fetch(file, { integrity, cache: "reload" }),
    );
    return { file, response };
  });
  const files = await Promise.all(fetched);
  const cache = await caches.open(cacheName);
  await Promise.all(files.map(({ file, response }) => cache.put(file, response)));
  await worker.skipWaiting();
}

async function activate() {
  const stale = (await caches.keys()).filter(
    (name) => name.startsWith(prefix) && name !== cacheName,
  );
  await Promise.all(stale.map((name) => caches.delete(name)));
  await worker.clients.claim();
}

/**
 * @param {Request} request
 * @param {string} file
 */
async function respond(request, file) {
  const kept = await caches.match(file, { cacheName, ignoreVary: true });
  if (!kept) return fetch(request);
  // A frame is an embed or its preview, which should cost no request.
  if (request.destination !== "document") return kept;
  const latest = fetch(scope, { cache: "no-cache", redirect: "error" }).then(
    (response) => (response.ok ? response : kept),
    () => kept,
  );
  return Promise.race([latest, new Promise((resolve) => setTimeout(resolve, PATIENCE, kept))]);
}

worker.addEventListener("install", (event) => event.waitUntil(install()));
worker.addEventListener("activate", (event) => event.waitUntil(activate()));
worker.addEventListener("fetch", (event) => {
  const { url } = event.request;
  if (!url.startsWith(scope)) return;
  const path = url.slice(scope.length).replace(/[?#].*/, "");
  const file = path === "" || path === "index.html" ? "./" : path;
  if (Object.hasOwn(RELEASE.files, file)) event.respondWith(respond(event.request, file));
});

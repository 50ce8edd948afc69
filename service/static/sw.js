// Keeps a copy of the page's own files, used only when the network fails. Game data is never cached here.

/**
 * The worker's own types cannot be loaded beside the page's.
 * @typedef {{request: Request, data: string[], waitUntil(work: Promise<void>): void,
 *   respondWith(response: Promise<Response>): void}} WorkerEvent
 * @type {{skipWaiting(): void, addEventListener(type: string, listener: (event: WorkerEvent) => void): void}}
 */
const worker = /** @type {any} */ (self);
const CACHE = "weakside-1";
const PATIENCE_MS = 3000;

worker.addEventListener("install", () => worker.skipWaiting());

// The first visit loaded its files before this worker ran, so the page names them.
worker.addEventListener("message", (event) => {
  event.waitUntil(caches.open(CACHE).then((cache) => cache.addAll(event.data)));
});

worker.addEventListener("fetch", (event) => {
  const { pathname } = new URL(event.request.url);
  if (/^\/$|\.(html|js|css|svg)$/.test(pathname) && !/^\/(v1\/|report\/|report\.html|scout\/)/.test(pathname))
    event.respondWith(load(pathname, event));
});

let failedAt = 0;

/**
 * @param {string} path
 * @param {WorkerEvent} event
 */
async function load(path, event) {
  const cache = await caches.open(CACHE);
  const kept = await cache.match(path);
  // Modules load one layer after another; having waited out a dead network once is enough.
  if (kept && Date.now() - failedAt < PATIENCE_MS) return kept;
  try {
    const response = await fetch(path, kept && { signal: AbortSignal.timeout(PATIENCE_MS) });
    // Writing a copy takes longer than fetching it, so an unchanged one is left, and nothing waits.
    const version = response.headers.get("ETag");
    const isKept = version && version === kept?.headers.get("ETag");
    if (response.ok && !isKept) event.waitUntil(cache.put(path, response.clone()));
    return response.ok ? response : (kept ?? response);
  } catch {
    failedAt = Date.now();
    return kept ?? Response.error();
  }
}

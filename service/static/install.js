/** On a secure origin the page opens without the network and keeps the screen on. Elsewhere it does without. */
export function settleIn() {
  // Either may be refused, for an untrusted certificate or a low battery, and the page works all the same.
  navigator.serviceWorker?.register("/sw.js").catch(() => {});
  navigator.serviceWorker?.ready.then(({ active }) => {
    if (navigator.serviceWorker.controller) return; // it saw these files being loaded
    const loaded = performance.getEntriesByType("resource").map(({ name }) => name);
    active?.postMessage(["/", ...new Set(loaded.filter((url) => /\.(js|css)$/.test(url)))]);
  });
  const stayAwake = () => document.hidden || navigator.wakeLock?.request().catch(() => {});
  document.addEventListener("visibilitychange", stayAwake);
  addEventListener("click", stayAwake, { once: true }); // Safari grants the lock only after a touch
  stayAwake();
}

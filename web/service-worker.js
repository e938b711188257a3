// Without a network, gives the copy of the page that the page has stored. The page finds its module by itself.

const scope = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const page = new URL("index.html", scope.location.href).href;

scope.addEventListener("fetch", (event) => {
  const { origin, pathname } = new URL(event.request.url);
  if ([origin + pathname, `${origin}${pathname}index.html`].includes(page)) {
    event.respondWith(fetch(event.request).catch(async () => (await caches.match(page)) ?? Response.error()));
  }
});

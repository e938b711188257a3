// How the page arrives: from a site, from the browser's cache, or from the disk.

import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { serve } from "../browser.js";
import { board, click, folder, keys, newUser, open, ready, share, site, step, visit, waitFor } from "./support.js";

test("a first visit fetches under 5 MB from its own folder, and the next needs no network", async () => {
  const host = await serve();
  const user = await newUser();
  const addresses = [];
  user.on("request", (request) => addresses.push(request.url()));
  try {
    const page = await visit(user, host.address);
    await ready(page);
    await page.evaluate(() => navigator.serviceWorker.ready);
  } finally {
    host.close();
  }
  assert.ok(host.bytesSent < 5_000_000, `${host.bytesSent} bytes`);
  assert.deepEqual(
    addresses.filter((address) => !address.startsWith(host.address) && !address.startsWith("blob:")),
    [],
  );
  const later = await visit(user, `${host.address}index.html#ruleset=life&seed=3&paused`);
  assert.equal((await step(later, 2)).seed, 3);
});

test("a saved page holds the program and the run, and plays from the disk", async () => {
  let page = await open("ruleset=life&size=8x8&edges=torus&paused");
  await keys(page, "c");
  await click(page, 300, 300);
  const painted = await board(page);
  assert.match(painted, /1/);
  // The second is saved by the first.
  for (const name of ["first.html", "second.html"]) {
    const download = page.waitForEvent("download");
    await keys(page, "Shift+W");
    const path = join(folder, name);
    await (await download).saveAs(path);
    assert.ok(statSync(path).size < 10_000_000);
    page = await visit(await newUser({ offline: true }), pathToFileURL(path).href);
    await ready(page);
    assert.equal(await board(page), painted);
  }
  assert.ok((await share(page)).startsWith(`${site.address}#`), "its links lead to the site that it came from");
});

test("a bare page has a button that plays", async () => {
  const page = await open("ruleset=lava&bare&paused");
  await click(page, 30, 610);
  await page.waitForTimeout(500);
  await waitFor("a generation", async () => (await step(page, 0)).generation > 0);
});

test("the page says what is missing", async () => {
  for (const [takeAway, missing] of [
    [() => delete window.WebAssembly, /needs WebAssembly/],
    [() => (HTMLCanvasElement.prototype.getContext = () => null), /needs WebGL 2/],
    [() => (window.fetch = async () => new Response("Not found")), /could not be fetched/],
  ]) {
    const user = await newUser();
    await user.addInitScript(takeAway);
    const page = await visit(user, site.address);
    await assert.rejects(
      page.evaluate(() => window.cellweave.ready),
      missing,
    );
    assert.match(await page.locator("#message").innerText(), missing);
  }
});

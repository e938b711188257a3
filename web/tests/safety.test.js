// Links come from strangers.

import assert from "node:assert/strict";
import { test } from "node:test";
import { deflateSync } from "node:zlib";
import { click, keys, newUser, open, save, scriptLink, showsAnError, site, step, visit, waitFor } from "./support.js";

const ENDLESS = 'let text = "x"; text.pad(5, "");';

async function refusal(fragment) {
  const page = await visit(await newUser(), `${site.address}#${fragment}`);
  const message = await page.evaluate(() => window.cellweave.ready.then(() => "it opened", String));
  return { page, message };
}

test("a runaway script in a link is ended, and the page goes on", async () => {
  for (const [script, cause] of [
    [ENDLESS, /time limit/],
    ["let all = || 0; loop { let inner = all; let big = blob(4000000); all = || [inner, big]; }", /memory limit/],
  ]) {
    const { page, message } = await refusal(scriptLink(script));
    assert.match(message, cause);
    await waitFor("the message", () => showsAnError(page));
    assert.ok((await step(page, 1)).population > 0);
  }
});

test("a runaway script that is typed holds up neither the world nor the next script", async () => {
  const page = await open(`ruleset=life&paused`);
  await keys(page, "6");
  await click(page, 800, 300);
  for (const text of [ENDLESS, "#{ max_state: 7, conditions: [|n, s| s] }"]) {
    await keys(page, "Control+a");
    await page.keyboard.insertText(text);
    await page.waitForTimeout(1000);
    await step(page, 1);
  }
  await waitFor("the next script", async () => (await step(page, 0)).states.length === 8);
});

test("a damaged or oversized link is refused with its cause", async () => {
  const bomb = deflateSync(Buffer.alloc(100 << 20)).toString("base64url");
  for (const [fragment, cause] of [
    ["run=1.eJxLzs", /damaged, or has been cut short/],
    [`run=1.${bomb}`, /limit of 32 MB/],
    ["ruleset=life&size=90000x90000", /memory|too large/],
    // Its bytes are a multiple of 2³².
    ["ruleset=life&size=65024x524286", /cannot be|memory/],
    [`run=1.${deflateSync("x = 1, y = 1\no!").toString("base64url")}`, /damaged/],
    ["ruleset=life&edges=infinite&generation=10", /needs a bounded world/],
    ["ruleset=lif", /did you mean `life`/],
  ]) {
    const { page, message } = await refusal(fragment);
    assert.match(message, cause);
    // It plays the default ruleset, and would slow the next.
    await page.close();
  }
});

test("text in a link stays text", async () => {
  const markup = "</script><img src=x onerror=alert(1)>";
  const { page, message } = await refusal(`bare&size=${encodeURIComponent(markup)}`);
  assert.match(message, /`size`/);
  assert.match(await page.locator("#message").innerText(), /`size`/);
  const named = await open(`paused&${scriptLink(`#{ name: "${markup}", conditions: [|n, s| s] }`)}`);
  assert.equal(await named.title(), `${markup} – cellweave`);
  assert.ok(String(await save(named, "rle")).includes(markup));
  assert.deepEqual([await page.locator("img").count(), await named.locator("img").count()], [0, 0]);
});

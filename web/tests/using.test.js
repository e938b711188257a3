// The page as people use it.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  board,
  click,
  drawn,
  isKept,
  keys,
  newUser,
  open,
  ready,
  save,
  scriptLink,
  share,
  showsAnError,
  site,
  step,
  waitFor,
} from "./support.js";

const STILL = "#{ conditions: [|n, s| s] }";
const MOVING = "#{ conditions: [|n, s| at(-1, 0)] }";
const runs = (page, script) => waitFor(script, async () => String(await save(page, "rle")).includes(script));

test("a link is opened, painted on, given a rule and shared, and the work is found again", async () => {
  const user = await newUser();
  const page = await open(`size=3x2&paused&${scriptLink(STILL)}`, user);
  await click(page, 100, 220);
  assert.equal(await board(page), "100\n000");

  await keys(page, "6");
  await click(page, 800, 300);
  await keys(page, "Control+a");
  await page.keyboard.type(MOVING);
  await runs(page, MOVING);
  assert.ok(!(await showsAnError(page)));
  await page.keyboard.type(" +");
  await waitFor("the mistake", () => showsAnError(page));
  await keys(page, "Escape", "Space");
  assert.equal(await board(page), "010\n000", "the last rule that worked runs on");

  const link = await share(page);
  assert.ok(link.startsWith(`${site.address}#paused&run=1.`), link);
  const friend = await open(link.split("#")[1]);
  await step(friend, 1);
  assert.equal(await board(friend), "001\n000");

  await page.bringToFront();
  await keys(page, "8");
  await Promise.all([isKept(page, "stood.weave"), isKept(page, "script.rhai")]);
  await page.reload();
  await ready(page);
  assert.equal(await board(page), "000\n000");
  await restore(page);
  await waitFor("the board", async () => (await board(page)) === "010\n000");
});

async function restore(page) {
  await click(page, 25, 15);
  await click(page, 80, 114);
}

test("two tabs keep their own work, and see each other's", async () => {
  const user = await newUser();
  const fragment = `size=3x2&paused&${scriptLink(STILL)}`;
  const first = await open(fragment, user);
  const second = await open(fragment, user);
  await click(second, 100, 220);
  await keys(second, "8");
  await isKept(second, "card.json");
  await first.bringToFront();
  await click(first, 580, 440);
  await keys(first, "8");
  await waitFor("the other tab's board", async () => {
    await keys(first, "1", "8");
    await restore(first);
    return (await board(first)) === "100\n000";
  });
  await restore(first);
  await waitFor("its own board", async () => (await board(first)) === "000\n001");
});

test("work that cannot be stored says so", async () => {
  const user = await newUser();
  await user.addInitScript(() => {
    IDBObjectStore.prototype.put = () => {
      throw new DOMException("", "QuotaExceededError");
    };
  });
  const page = await open(`size=3x2&paused&${scriptLink(STILL)}`, user);
  assert.ok(!(await showsAnError(page)));
  await click(page, 100, 220);
  await waitFor("the alarm", () => showsAnError(page));
});

test("a run that nobody painted is shared as a recipe", async () => {
  const page = await open("ruleset=lava&seed=4&set=spark%3D150&paused");
  await step(page, 20);
  assert.equal(await share(page), `${site.address}#ruleset=lava&seed=4&set=spark=150&generation=20&paused`);
});

test("a search, a variant and a surprise all come about", async () => {
  const page = await open("ruleset=life&paused");
  await keys(page, "7");
  await click(page, 900, 118);
  await isKept(page, "finds.json");
  await click(page, 900, 118);

  const rule = async () => /rule = .*/.exec(String(await save(page, "rle")))[0];
  const life = await rule();
  await keys(page, "Shift+M");
  await waitFor("a variant", async () => {
    await click(page, 130, 200);
    return (await rule()) !== life;
  });
  const title = await page.title();
  await keys(page, "Escape", "Shift+N");
  await waitFor("a surprise", async () => (await page.title()) !== title);
});

test("the browser's own shortcuts are left to it", async () => {
  const page = await open("ruleset=life&paused");
  await page.evaluate(() => addEventListener("keydown", (event) => (window.latest = event), { capture: true }));
  const before = await save(page, "rle");
  for (const chord of ["Control+f", "Control+p", "Control+n", "Control+=", "Alt+d", "Alt+ArrowRight", "F12"]) {
    await keys(page, chord);
    assert.ok(!(await page.evaluate(() => window.latest.defaultPrevented)), chord);
  }
  assert.deepEqual(await save(page, "rle"), before);
});

test("on a phone one finger paints, two zoom, and a script is typed", async () => {
  const phone = { viewport: { width: 390, height: 844 }, deviceScaleFactor: 2, hasTouch: true, isMobile: true };
  const page = await open(`size=6x6&paused&${scriptLink(STILL)}`, await newUser(phone));
  const device = await page.context().newCDPSession(page);
  const gesture = async (...moments) => {
    for (const [index, points] of [...moments, []].entries()) {
      const type = index === 0 ? "touchStart" : points.length ? "touchMove" : "touchEnd";
      await device.send("Input.dispatchTouchEvent", { type, touchPoints: points.map(([x, y], id) => ({ x, y, id })) });
      await drawn(page);
    }
  };
  const rows = async () => (await board(page)).split("\n");
  await gesture([[30, 230]], [[160, 230]]);
  assert.deepEqual((await rows()).slice(0, 2), ["111000", "000000"]);

  await gesture(
    [
      [145, 390],
      [245, 390],
    ],
    [
      [45, 390],
      [345, 390],
    ],
  );
  assert.equal((await step(page, 0)).population, 3, "a pinch paints nothing");
  await gesture([[370, 370]]);
  assert.equal((await rows())[2], "000100", "the cell at the edge is now one in the middle");

  await gesture([[122, 820]]);
  await gesture([[200, 200]]);
  await gesture([[60, 300]]);
  assert.equal((await step(page, 0)).population, 4, "on the Why page a tap only asks");

  await gesture([[268, 820]]);
  await gesture([[300, 520]]);
  await waitFor("the keyboard", () => page.evaluate(() => document.activeElement.tagName === "INPUT"));
  await page.setViewportSize({ width: 390, height: 480 });
  for (const word of [" //", " typed"]) {
    await device.send("Input.imeSetComposition", {
      text: word,
      selectionStart: word.length,
      selectionEnd: word.length,
    });
    await page.keyboard.insertText(word);
    await drawn(page);
  }
  await runs(page, `${STILL} // typed"`);
});

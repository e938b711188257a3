// What the tests share. The interface is one canvas, so they look at what it saves, copies and draws.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, afterEach } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { PNG } from "pngjs";
import { launch, serve } from "../browser.js";

const PROGRAM = process.env.CELLWEAVE ?? fileURLToPath(new URL("../../target/debug/cellweave", import.meta.url));
const ALARM = [0xff, 0x8a, 0x80];

export const site = await serve();
export const browser = await launch();
export const folder = mkdtempSync(join(tmpdir(), "cellweave-"));
const errors = [];

afterEach(async () => {
  await Promise.all(browser.contexts().map((context) => context.close()));
  assert.deepEqual(errors.splice(0), []);
});

after(async () => {
  await browser.close();
  site.close();
  rmSync(folder, { recursive: true });
});

/** The standard output of the installed program. */
export function program(...words) {
  return execFileSync(PROGRAM, words, { cwd: folder, encoding: "utf8", stdio: "pipe", env: { HOME: folder } }).trim();
}

/** A user who has not been here before. */
export async function newUser(options = {}) {
  const permissions = ["clipboard-read", "clipboard-write"];
  const user = await browser.newContext({ viewport: { width: 1000, height: 640 }, permissions, ...options });
  user.on("weberror", (error) => errors.push(error.error().message));
  return user;
}

export async function visit(user, address) {
  const page = await user.newPage();
  await page.goto(address);
  return page;
}

export async function open(fragment, user) {
  const page = await visit(user ?? (await newUser()), `${site.address}#${fragment}`);
  await ready(page);
  return page;
}

/** Also until it has been drawn, and so takes input. */
export async function ready(page) {
  await page.evaluate(() => window.cellweave.ready);
  await waitFor("the first frame", async () => (await page.title()) !== "cellweave");
  await drawn(page);
}

/** Until the studio has answered what was asked so far, and the page has shown that. */
export async function drawn(page) {
  const twoFrames = () => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
  for (let round = 0; round < 2; round++) {
    await page.evaluate(twoFrames);
    await save(page, "csv");
  }
  await page.evaluate(twoFrames);
}

export async function keys(page, ...names) {
  for (const name of names) {
    await page.keyboard.press(name);
    await drawn(page);
  }
}

export async function click(page, x, y) {
  await page.mouse.move(x, y);
  await drawn(page);
  await page.mouse.click(x, y);
  await drawn(page);
}

export const step = (page, generations) => page.evaluate((count) => window.cellweave.step(count), generations);

export async function save(page, extension) {
  const asText = async (extension) => {
    const bytes = await window.cellweave.save(extension);
    return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  };
  return Buffer.from(await page.evaluate(asText, extension), "base64");
}

export const board = async (page) => String(await save(page, "txt")).trim();

export async function share(page, act = () => keys(page, "Shift+L")) {
  await page.evaluate(() => navigator.clipboard.writeText(""));
  await act();
  return waitFor("a link", () => page.evaluate(() => navigator.clipboard.readText()));
}

/** The limit only keeps a broken test from hanging. */
export async function waitFor(what, probe) {
  for (const started = Date.now(); Date.now() - started < 60_000; await sleep(100)) {
    const value = await probe();
    if (value) {
      return value;
    }
  }
  assert.fail(`gave up waiting for ${what}`);
}

export async function showsAnError(page) {
  const { data } = PNG.sync.read(await page.screenshot());
  const isAlarm = (at) => ALARM.every((value, channel) => Math.abs(data[at + channel] - value) < 12);
  return data.some((_, at) => at % 4 === 0 && isAlarm(at));
}

/** The paths of the files that the browser has on its disk. */
export function keptFiles(page) {
  return page.evaluate(async () => {
    const finished = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const database = await finished(indexedDB.open("cellweave"));
    return finished(database.transaction("files").objectStore("files").getAllKeys());
  });
}

export const isKept = (page, name) =>
  waitFor(name, async () => (await keptFiles(page)).some((path) => path.endsWith(name)));

export const scriptLink = (script) => `script=${encodeURIComponent(script)}`;

// Races the page against a compiled loop for each of four rules, on 1024 x 1024 cells and vectors of 128 bits.

import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { launch, serve } from "./browser.js";

const PROJECT = fileURLToPath(new URL("..", import.meta.url));
const SIDE = 1024;
const ROUNDS = 10;
/** Each with its start, and the generations of a round, which are those of its loop. */
const RACES = [
  { ruleset: "brians-brain", start: "&random=0.35", generations: 1000 },
  { ruleset: "lava", start: "&random=0.35", generations: 100 },
  { ruleset: "hodgepodge", start: "&random=0.35", generations: 100 },
  { ruleset: "gray-scott", start: "", generations: 100 },
];

const loops = ["run", "--release", "-p", "cellweave-races", "narrow"];
const lines = execFileSync("cargo", loops, { cwd: PROJECT, encoding: "utf8" }).split("\n");
const site = await serve();
const browser = await launch();
let product = 1;
console.log(`Rates in 10^9 cells/s, in Chromium ${browser.version()}`);
for (const { ruleset, start, generations } of RACES) {
  const page = await browser.newPage({ viewport: { width: 640, height: 480 } });
  await page.goto(`${site.address}#ruleset=${ruleset}&size=${SIDE}x${SIDE}&edges=torus${start}&paused`);
  let best = Infinity;
  for (let round = 0; round < ROUNDS; round++) {
    await page.keyboard.press("r");
    await page.waitForTimeout(300);
    best = Math.min(best, await page.evaluate(`cellweave.step(${generations}).then((run) => run.seconds)`));
  }
  await page.close();
  const ours = (SIDE * SIDE * generations) / best / 1e9;
  const loop = Number(lines.find((line) => line.startsWith(`${ruleset} `))?.split(" ")[1]);
  product *= ours / loop;
  console.log(`${ruleset}: the loop ${loop}, the page ${ours.toFixed(2)}, ratio ${(ours / loop).toFixed(2)}`);
}
console.log(`geometric mean ${(product ** (1 / RACES.length)).toFixed(2)}`);
await browser.close();
site.close();

// The page against the installed program.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gunzipSync } from "node:zlib";
import { folder, keys, open, program, save, share, step, waitFor } from "./support.js";

const hasSeed = (page, seed) =>
  waitFor(`seed ${seed}`, async () => String(await save(page, "rle")).includes(`cellweave seed ${seed}\n`));

const weaveOf = (...words) => {
  program("run", ...words, "-o", "run.weave");
  return gunzipSync(readFileSync(join(folder, "run.weave")));
};

test("each built-in ruleset gives the program's very board and layers for a seed", async () => {
  const page = await open("ruleset=life&paused");
  const names = program("rulesets")
    .split("\n")
    .map((line) => line.split(" ")[0]);
  assert.ok(names.length > 50);
  for (const [index, name] of names.entries()) {
    const seed = index + 1;
    await page.evaluate((fragment) => (location.hash = fragment), `ruleset=${name}&seed=${seed}&paused`);
    const theirs = weaveOf("-r", name, "--seed", seed, "-n", 12);
    await hasSeed(page, seed);
    await step(page, 12);
    assert.ok(gunzipSync(await save(page, "weave")).equals(theirs), name);
  }
});

test("step gives the object of --json, on the plane too", async () => {
  const page = await open("ruleset=B36/S23&edges=infinite&size=32x32&random=0.4&seed=5&paused");
  const theirs = JSON.parse(
    program(..."run -r B36/S23 --edges infinite --size 32x32 --random 0.4 --seed 5 -n 3000 --json".split(" ")),
  );
  const circumstances = { seconds: 0, threads: 0, kernel: "" };
  assert.deepEqual({ ...(await step(page, 3000)), ...circumstances }, { ...theirs, ...circumstances });
  await assert.rejects(step(page, -1), /whole number/);
  await assert.rejects(save(page, "doc"), /names no format/);
});

test("each opens the other's links", async () => {
  const link = program(..."run -r lenia --size 48x48 --place orbium@9,9 -n 3 --link".split(" "));
  const page = await open(`paused&${link.split("#")[1]}`);
  await step(page, 4);
  assert.ok(weaveOf(await share(page), "-n", 2).equals(weaveOf(link, "-n", 6)));
});

test("a link of the first version opens", async () => {
  const link = readFileSync(new URL("../../tests/fixtures/link-1.txt", import.meta.url), "utf8").trim();
  const { generation, population, seed } = await step(await open(`paused&${link.split("#")[1]}`), 4);
  assert.deepEqual([generation, population, seed], [12, 5, 9]);
});

test("each opens the other's files: by the picker, a drop or a paste, and as a download", async () => {
  const page = await open("ruleset=life&paused");
  const theirs = weaveOf("-r", "wildfire", "--seed", 7, "-n", 5);
  const picker = page.waitForEvent("filechooser");
  await keys(page, "Control+o");
  await (await picker).setFiles(join(folder, "run.weave"));
  await hasSeed(page, 7);

  const download = page.waitForEvent("download");
  await keys(page, "Control+s");
  await waitFor("the box for a name", () => page.evaluate(() => document.activeElement.tagName === "INPUT"));
  await keys(page, "Enter");
  assert.equal((await download).suggestedFilename(), "run.weave");
  writeFileSync(join(folder, "ours.weave"), readFileSync(await (await download).path()));
  assert.ok(weaveOf("ours.weave").equals(theirs));

  for (const [seed, kind] of [
    [8, "drop"],
    [9, "paste"],
  ]) {
    program("run", "-r", "lava", "--seed", seed, "-o", "run.rle");
    const give = ([kind, text]) => {
      const data = new DataTransfer();
      data.items.add(new File([text], "run.rle"));
      const event =
        kind === "drop"
          ? new DragEvent(kind, { dataTransfer: data })
          : new ClipboardEvent(kind, { clipboardData: data });
      document.querySelector("canvas").dispatchEvent(event);
    };
    await page.evaluate(give, [kind, readFileSync(join(folder, "run.rle"), "utf8")]);
    await hasSeed(page, seed);
  }
});

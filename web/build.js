// Puts the page together in target/web, from this folder and from what `bindgen` has left in target/wasm/bound.

import { build } from "esbuild";
import { createHash } from "node:crypto";
import { copyFile, mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { gzipSync } from "node:zlib";

const site = "../target/web";

// Zipped here, since not every host would. The name is no .gz, which some hosts would have the browser unzip.
const zipped = gzipSync(await readFile("../target/wasm/bound/program_bg.wasm"), { level: 9 });
const file = `cellweave-${createHash("sha256").update(zipped).digest("hex").slice(0, 12)}.bin`;

const bundle = await build({
  entryPoints: ["src/main.ts"],
  bundle: true,
  minify: true,
  write: false,
  target: "es2022",
});

const shell = bundle.outputFiles.map(({ text }) => text).join("");
const icon = `data:image/svg+xml;base64,${await readFile("../packaging/cellweave.svg", "base64")}`;

/** @type {Record<string, string>} */
const values = { file, bytes: String(zipped.length), shell, icon };
const template = await readFile("index.html", "utf8");
const page = template.replace(/\{(file|bytes|shell|icon)\}/g, (_, /** @type {string} */ name) => values[name] ?? "");

await rm(site, { recursive: true, force: true });
await mkdir(site);
await writeFile(`${site}/index.html`, page);
await writeFile(`${site}/${file}`, zipped);
await copyFile("service-worker.js", `${site}/service-worker.js`);

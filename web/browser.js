// The page in a real Chromium, for the tests and the benchmark.

import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

const SITE = new URL("../target/web/", import.meta.url);
/** The page must work from any folder. */
const FOLDER = "/some/folder/";

/** A static host with no special headers. It counts the bytes that it sends. */
export async function serve() {
  const server = createServer((request, response) => {
    const name = request.url?.slice(FOLDER.length) || "index.html";
    const type = { html: "text/html", js: "text/javascript" }[name.split(".").pop() ?? ""];
    const send = (/** @type {Buffer} */ bytes) => {
      site.bytesSent += bytes.length;
      response.writeHead(200, { "Content-Type": type ?? "application/octet-stream" }).end(bytes);
    };
    readFile(new URL(name, SITE)).then(send, () => response.writeHead(404).end());
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", () => resolve(undefined)));
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  const site = {
    address: `http://127.0.0.1:${port}${FOLDER}`,
    bytesSent: 0,
    close: () => server.close().closeAllConnections(),
  };
  return site;
}

/** `CHROMIUM` names it where it is not on the path. */
export function launch() {
  const onThePath = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "chromium"));
  const executablePath = process.env.CHROMIUM ?? onThePath.find((path) => existsSync(path));
  return chromium.launch({ executablePath, args: ["--enable-unsafe-swiftshader"] });
}

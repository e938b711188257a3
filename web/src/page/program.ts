// Where the program comes from: inside a saved page, the browser's cache, or the site.

import { element, showProgress } from "./dom";

/** The smallest module that has a vector in it: a function with one local of that type. */
const SIMD_PROBE = [0, 97, 115, 109, 1, 0, 0, 0, 1, 4, 1, 96, 0, 0, 3, 2, 1, 0, 10, 6, 1, 4, 1, 1, 123, 11];

export interface Program {
  /** As it was before it ran. */
  page: string;
  zipped: Blob;
  module: WebAssembly.Module;
  /** The address of the script for workers. */
  workerScript: string;
}

export function checkBrowser(): void {
  const cure = "A current Chrome, Firefox or Safari has it, unless it has been switched off.";
  if (typeof WebAssembly === "undefined") {
    throw new Error(`This page needs WebAssembly, which this browser lacks. ${cure}`);
  }
  if (!WebAssembly.validate(new Uint8Array(SIMD_PROBE)) || typeof DecompressionStream === "undefined") {
    throw new Error(
      `This page needs WebAssembly SIMD and DecompressionStream, as browsers have had since 2023. ${cure}`,
    );
  }
  const graphics = document.createElement("canvas").getContext("webgl2");
  if (!graphics) {
    throw new Error(`This page needs WebGL 2, which this browser lacks. ${cure}`);
  }
  graphics.getExtension("WEBGL_lose_context")?.loseContext();
}

export async function loadProgram(): Promise<Program> {
  const page = `<!doctype html>\n${document.documentElement.outerHTML}`;
  const inline = element("#module").textContent;
  const zipped = inline ? await (await fetch(inline)).blob() : await fetchModule(page);
  const unzipped = zipped.stream().pipeThrough(new DecompressionStream("gzip"));
  const module = await WebAssembly.compileStreaming(
    new Response(unzipped, { headers: { "Content-Type": "application/wasm" } }),
  );
  const workerScript = URL.createObjectURL(new Blob([element("#shell").textContent], { type: "text/javascript" }));
  return { page, zipped, module, workerScript };
}

async function fetchModule(page: string): Promise<Blob> {
  const { file = "", bytes } = element("#module").dataset;
  const cache = await openCache();
  const zipped = (await (await cache?.match(file))?.blob()) ?? (await fetchWithProgress(file, Number(bytes)));
  if (cache) {
    // Without room or leave to store it, the page only needs the network again.
    await storeForOffline(cache, page, file, zipped).catch(() => undefined);
  }
  return zipped;
}

/** There is none on an insecure site, or where storage is forbidden. */
async function openCache(): Promise<Cache | undefined> {
  try {
    return await caches.open(`cellweave ${new URL(".", location.href).pathname}`);
  } catch {
    return undefined;
  }
}

async function fetchWithProgress(file: string, bytes: number): Promise<Blob> {
  const failure = new Error(`The program, ${file}, could not be fetched. Check the network, and reload this page.`);
  const response = await fetch(file).catch(() => undefined);
  let received = 0;
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      received += chunk.length;
      showProgress(received / bytes);
      controller.enqueue(chunk);
    },
  });
  const zipped = await new Response(response?.body?.pipeThrough(counter)).blob().catch(() => undefined);
  if (zipped?.size !== bytes) {
    throw failure;
  }
  return zipped;
}

async function storeForOffline(cache: Cache, page: string, file: string, zipped: Blob): Promise<void> {
  if (!(await cache.match(file))) {
    await Promise.all((await cache.keys()).map((older) => cache.delete(older)));
    await cache.put(file, new Response(zipped));
  }
  await cache.put("index.html", new Response(page, { headers: { "Content-Type": "text/html" } }));
  await navigator.serviceWorker.register("service-worker.js");
}

/** One file that holds the program, and opens with a link's fragment. */
export async function savedPage(
  { page, zipped }: Program,
  fragment: string,
  site: string | undefined,
): Promise<string> {
  const reader = new FileReader();
  reader.readAsDataURL(zipped);
  await new Promise((resolve) => (reader.onloadend = resolve));
  const copy = new DOMParser().parseFromString(page, "text/html");
  const holder = element("#module", copy);
  holder.textContent = reader.result as string;
  Object.assign(holder.dataset, { fragment, site: site ?? "" });
  return `<!doctype html>\n${copy.documentElement.outerHTML}`;
}

// Starts the studio's worker and the canvas, and connects them with each other and with the browser.

import init, { Page, type StudioWorker } from "program";
import { dispatch, post, type FromStudio, type Role, type Send } from "../messages";
import { element, hideSplash, mendPixelSize, showFailure } from "./dom";
import { sortInput } from "./input";
import { takeDropsAndPastes } from "./intake";
import { Keeper } from "./keeper";
import { checkBrowser, loadProgram } from "./program";
import { ScriptWorkers } from "./scripts";
import { pageShell, studioShell, type Pending } from "./shells";

const CRASH = "cellweave has stopped, most likely for want of memory. Reload this page, and look in My work.";

export function startPage(): void {
  const calls = new Map<number, Pending>();
  let callsMade = 0;
  let crash: (error: Error) => void = () => undefined;
  const crashed = new Promise<never>((_, reject) => (crash = reject));
  crashed.catch(() => undefined);
  const connected = connect(calls, crash);
  const call = async (...[name, value]: ["step", number] | ["save", string]) => {
    const { send } = await connected;
    const number = callsMade++;
    const answered = new Promise<Uint8Array>((resolve, reject) => calls.set(number, { resolve, reject }));
    if (name === "step") {
      send(name, number, Number(value));
    } else {
      send(name, number, String(value));
    }
    return Promise.race([crashed, answered]);
  };
  const cellweave = {
    ready: connected.then(({ opened }) => opened),
    step: async (generations = 1): Promise<unknown> =>
      JSON.parse(new TextDecoder().decode(await call("step", generations))),
    save: (extension: string) => call("save", extension),
  };
  Object.assign(window, { cellweave });
  connected.catch((error: unknown) => showFailure(error instanceof Error ? error.message : String(error)));
  // A bad link is shown on the canvas, so nobody has to wait for this.
  cellweave.ready.catch(() => undefined);
}

/** What the page was opened with: its address, or else what it was saved with. */
function origin(): { fragment: string; site: string | undefined } {
  const saved = element("#module").dataset;
  const site = saved.site ?? location.origin + location.pathname;
  return { fragment: location.hash.slice(1) || (saved.fragment ?? ""), site: site || undefined };
}

async function connect(
  calls: Map<number, Pending>,
  crash: (error: Error) => void,
): Promise<{ send: Send; opened: Promise<void> }> {
  checkBrowser();
  const program = await loadProgram();
  const { fragment, site } = origin();
  const isBare = fragment.split("&").some((pair) => ["bare", "bare="].includes(pair));

  const worker = new Worker(program.workerScript);
  const send: Send = (...call) => post(worker, call);
  const keeper = new Keeper(send);
  const changedMeanwhile: Parameters<StudioWorker["putKept"]>[] = [];
  keeper.store.onChangeElsewhere((...change) => changedMeanwhile.push(change));
  const kept = isBare ? [] : await keeper.store.readAll().catch(() => []);
  worker.postMessage({ role: "studio", module: program.module, fragment, site, kept } satisfies Role);
  changedMeanwhile.forEach((change) => send("putKept", ...change));
  keeper.listen();

  const canvas = element<HTMLCanvasElement>("canvas");
  mendPixelSize(canvas);
  const hasFingers = matchMedia("(pointer: coarse)").matches;
  const started = init({ module_or_path: program.module }).then(() =>
    Page.start(canvas, pageShell(send), isBare, hasFingers),
  );
  const opened = new Promise<void>((resolve, reject) => {
    const scripts = new ScriptWorkers(program, (errand, message) => send("hear", errand, message));
    const settle = (failure: string | undefined) => {
      const show = () => (failure !== undefined && isBare ? showFailure(failure) : hideSplash());
      started.then(show).then(() => (failure === undefined ? resolve() : reject(new Error(failure))), reject);
    };
    const shell = studioShell({ program, site, started, scripts, keeper, calls, settle });
    worker.onmessage = ({ data }: MessageEvent<FromStudio>) => dispatch(shell, data);
    worker.onerror = () => {
      worker.terminate();
      keeper.hasUnkeptWork = false;
      showFailure(CRASH);
      // The link may be the cause, so a reload must not follow it again.
      history.pushState(null, "", location.pathname);
      reject(new Error(CRASH));
      crash(new Error(CRASH));
    };
  });
  await started;
  sortInput(canvas);
  takeDropsAndPastes(send);
  addEventListener("hashchange", () => location.hash && send("takeText", `index.html${location.hash}`, true));
  if (!isBare) {
    canvas.focus();
  }
  return { send, opened };
}

// The workers' ends.

import { initSync, runErrand, StudioWorker, type StudioShell } from "program";
import { dispatch, post, type Ending, type Role, type ToStudio } from "../messages";

export function startWorker(): void {
  self.onmessage = ({ data }: MessageEvent<Role>) => {
    const { memory } = initSync({ module: data.module });
    if (data.role === "script") {
      serveScripts(memory);
    } else {
      const studio = new StudioWorker(shellOnThePage(), data.fragment, data.site);
      data.kept.forEach(([path, bytes]) => studio.putKept(path, bytes));
      serveStudio(studio);
    }
  };
}

function serveScripts(memory: WebAssembly.Memory): void {
  self.onmessage = ({ data }: MessageEvent<Uint8Array>) => {
    let lastMessage;
    try {
      lastMessage = runErrand(data);
    } catch {
      lastMessage = undefined;
    }
    postMessage({ lastMessage, memoryBytes: memory.buffer.byteLength } satisfies Ending);
  };
}

/** Each of its methods is carried out by the page. */
function shellOnThePage(): StudioShell {
  const method = (_: object, name: string) => {
    return (...values: unknown[]) => post(self, [name, ...values]);
  };
  return new Proxy({}, { get: method }) as StudioShell;
}

function serveStudio(studio: StudioWorker): void {
  // A timer waits at least 4 ms, and a message does not.
  const channel = new MessageChannel();
  let timer: ReturnType<typeof setTimeout> | undefined;
  let isTurnDue = false;
  const askForTurn = () => {
    clearTimeout(timer);
    if (!isTurnDue) {
      isTurnDue = true;
      channel.port2.postMessage(null);
    }
  };
  channel.port1.onmessage = () => {
    isTurnDue = false;
    const wait = studio.turn();
    if (wait === 0) {
      askForTurn();
    } else if (wait !== undefined) {
      timer = setTimeout(askForTurn, wait);
    }
  };
  self.onmessage = ({ data }: MessageEvent<ToStudio>) => {
    dispatch(studio, data);
    askForTurn();
  };
  askForTurn();
}

// What the canvas and the studio ask of the browser.

import type { Page, PageShell, StudioShell } from "program";
import type { Send } from "../messages";
import { download } from "./dom";
import { copy, pickFiles, readClipboard } from "./intake";
import type { Keeper } from "./keeper";
import { savedPage, type Program } from "./program";
import type { ScriptWorkers } from "./scripts";

/** A call of `window.cellweave` that waits for its answer. */
export interface Pending {
  resolve: (bytes: Uint8Array) => void;
  reject: (error: Error) => void;
}

export function pageShell(send: Send): PageShell {
  // An iPhone has no full screen, but the bars can still go.
  let hasNoBars = false;
  return {
    ask: (requests) => send("ask", requests),
    takeFrame: () => send("takeFrame"),
    pickFiles: () => pickFiles(send),
    readClipboard: (asAWorld) => readClipboard(asAWorld, send),
    isFullScreen: () => hasNoBars || Boolean(document.fullscreenElement),
    toggleFullScreen() {
      if (!document.fullscreenEnabled) {
        hasNoBars = !hasNoBars;
      } else {
        void (document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen());
      }
    },
    setTitle(title) {
      if (document.title !== title) {
        document.title = title;
      }
    },
  };
}

interface Parts {
  program: Program;
  site: string | undefined;
  started: Promise<Page>;
  scripts: ScriptWorkers;
  keeper: Keeper;
  calls: Map<number, Pending>;
  settle: (failure: string | undefined) => void;
}

export function studioShell({ program, site, started, scripts, keeper, calls, settle }: Parts): StudioShell {
  return {
    opened: settle,
    showFrame: (frame, pixels) => void started.then((page) => page.showFrame(frame, pixels)),
    askForAName: (prompt) => void started.then((page) => page.askForAName(prompt)),
    copy,
    download: (name, bytes) => download(name, bytes as Uint8Array<ArrayBuffer>),
    savePage: (name, fragment) => void savedPage(program, fragment, site).then((page) => download(name, page)),
    keep: (path, bytes) => keeper.keep(path, bytes),
    setUnkept: (hasUnkeptWork) => (keeper.hasUnkeptWork = hasUnkeptWork),
    beginErrand: (errand, request) => scripts.begin(errand, request),
    endErrand: (errand) => scripts.end(errand),
    answer(call, result, failure) {
      const pending = calls.get(call);
      calls.delete(call);
      if (result) {
        pending?.resolve(result);
      } else {
        pending?.reject(new Error(failure));
      }
    },
  };
}

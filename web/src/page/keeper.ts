// Sees to it that no work is lost with the tab.

import type { Send } from "../messages";
import { Store } from "./store";

export class Keeper {
  readonly store = new Store();
  hasUnkeptWork = false;
  private hasFailed = false;

  constructor(private readonly send: Send) {}

  listen(): void {
    this.store.onChangeElsewhere((path, bytes) => this.send("putKept", path, bytes));
    document.addEventListener("visibilitychange", () => document.hidden && this.send("keepNow"));
    addEventListener("beforeunload", (event) => {
      if (this.hasUnkeptWork || this.store.unwritten > 0 || this.hasFailed) {
        this.send("keepNow");
        event.preventDefault();
      }
    });
  }

  keep(path: string, bytes: Uint8Array | undefined): void {
    this.store.write(path, bytes).catch((error: unknown) => {
      if (!this.hasFailed) {
        const cause = `this browser cannot store your work (${error instanceof Error ? error.name : String(error)})`;
        this.send("alarm", cause, "save it as a file before you close this tab");
      }
      this.hasFailed = true;
    });
  }
}

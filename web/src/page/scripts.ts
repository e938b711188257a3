// The workers that run scripts. The studio says when one has had its time.

import type { Ending, Role } from "../messages";
import type { Program } from "./program";

const MAX_IDLE = 2;
/** A worker's memory never shrinks, so one that has grown past this is not kept. */
const MAX_IDLE_BYTES = 64 << 20;

export class ScriptWorkers {
  private readonly idle: Worker[] = [];
  private readonly busy = new Map<number, Worker>();

  /** `hear` gets no message for an errand that has died. */
  constructor(
    private readonly program: Program,
    private readonly hear: (errand: number, message: Uint8Array | undefined) => void,
  ) {}

  begin(errand: number, request: Uint8Array): void {
    const worker = this.idle.pop() ?? this.newWorker();
    this.busy.set(errand, worker);
    worker.onmessage = ({ data }: MessageEvent<Uint8Array | Ending>) => {
      if (data instanceof Uint8Array) {
        this.hear(errand, data);
      } else {
        this.takeBack(errand, worker, data);
      }
    };
    worker.onerror = () => this.takeBack(errand, worker, { lastMessage: undefined, memoryBytes: 0 });
    worker.postMessage(request);
  }

  end(errand: number): void {
    this.busy.get(errand)?.terminate();
    this.busy.delete(errand);
  }

  private takeBack(errand: number, worker: Worker, { lastMessage, memoryBytes }: Ending): void {
    const wasBusy = this.busy.delete(errand);
    if (wasBusy && lastMessage && memoryBytes <= MAX_IDLE_BYTES && this.idle.length < MAX_IDLE) {
      this.idle.push(worker);
    } else {
      worker.terminate();
    }
    this.hear(errand, lastMessage);
  }

  private newWorker(): Worker {
    const worker = new Worker(this.program.workerScript);
    worker.postMessage({ role: "script", module: this.program.module } satisfies Role);
    return worker;
  }
}

// What passes between the page and its workers.

import type { StudioShell, StudioWorker } from "program";

/** A file that the browser keeps, by its path. */
export type Kept = [string, Uint8Array];

/** The first message that a worker gets. */
export type Role =
  | { role: "script"; module: WebAssembly.Module }
  | { role: "studio"; module: WebAssembly.Module; fragment: string; site: string | undefined; kept: Kept[] };

/** A script's worker sends this after the messages of each errand. */
export interface Ending {
  /** There is none if it has died. */
  lastMessage: Uint8Array | undefined;
  memoryBytes: number;
}

/** A method's name, and then its arguments. */
export type Call<T> = {
  [Name in keyof T]: T[Name] extends (...values: infer A) => unknown ? [Name, ...A] : never;
}[keyof T];

export type ToStudio = Call<StudioWorker>;
export type FromStudio = Call<StudioShell>;
export type Send = (...call: ToStudio) => void;

export function dispatch<T>(target: T, call: Call<T>): void {
  const [name, ...values] = call as [keyof T, ...unknown[]];
  (target[name] as (...values: unknown[]) => unknown)(...values);
}

/** Its bytes are moved, and not copied. */
export function post(
  port: { postMessage(message: unknown, options: StructuredSerializeOptions): void },
  call: unknown[],
): void {
  port.postMessage(call, { transfer: call.filter((value) => value instanceof Uint8Array).map(({ buffer }) => buffer) });
}

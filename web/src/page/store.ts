// The user's own files, in IndexedDB. Each tab has a copy of them all, and tells the others what it changes.

import type { Kept } from "../messages";

const NAME = "cellweave";
const FILES = "files";

function finished<T>(request: IDBRequest<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error ?? new Error("the browser gave no reason"));
  });
}

async function openDatabase(): Promise<IDBDatabase> {
  const request = indexedDB.open(NAME, 1);
  request.onupgradeneeded = () => request.result.createObjectStore(FILES);
  return finished(request);
}

export class Store {
  /** How many changes are not on the disk yet. */
  unwritten = 0;
  private readonly database = openDatabase();
  private readonly otherTabs = new BroadcastChannel(NAME);

  async readAll(): Promise<Kept[]> {
    const files = (await this.database).transaction(FILES).objectStore(FILES);
    const [paths, contents] = await Promise.all([finished(files.getAllKeys()), finished(files.getAll())]);
    return paths.map((path, index) => [path as string, contents[index] as Uint8Array]);
  }

  onChangeElsewhere(take: (path: string, bytes: Uint8Array | undefined) => void): void {
    this.otherTabs.onmessage = ({ data }: MessageEvent<[string, Uint8Array | undefined]>) => take(...data);
  }

  /** Without bytes, the file is deleted. */
  async write(path: string, bytes: Uint8Array | undefined): Promise<void> {
    this.otherTabs.postMessage([path, bytes]);
    this.unwritten += 1;
    try {
      const transaction = (await this.database).transaction(FILES, "readwrite");
      const files = transaction.objectStore(FILES);
      if (bytes) {
        files.put(bytes, path);
      } else {
        files.delete(path);
      }
      await new Promise((resolve, reject) => {
        transaction.oncomplete = resolve;
        transaction.onabort = () => reject(transaction.error ?? new Error("the browser gave no reason"));
      });
    } finally {
      this.unwritten -= 1;
    }
  }
}

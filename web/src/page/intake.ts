// Files and text that come from outside: by the picker, a drop or a paste.

import type { Send } from "../messages";

const MAX_MEGABYTES = 64;
/** These only go with another file. */
const SIDECAR = /\.(prj|rule|tfw|pgw|wld|xml)$/i;

async function openFiles(files: File[], send: Send): Promise<void> {
  const main = files.find(({ name }) => !SIDECAR.test(name)) ?? files[0];
  send("forgetPicked");
  for (const file of [...files.filter((file) => file !== main), ...(main ? [main] : [])]) {
    if (file.size > MAX_MEGABYTES << 20) {
      send(
        "alarm",
        `${file.name} is larger than a browser's limit of ${MAX_MEGABYTES} MB`,
        "open it in the installed program",
      );
      return;
    }
    try {
      send("putPicked", file.name, new Uint8Array(await file.arrayBuffer()), file === main);
    } catch {
      send("alarm", `${file.name} cannot be read`, "choose a file, and not a folder");
    }
  }
}

export function pickFiles(send: Send): void {
  const picker = Object.assign(document.createElement("input"), { type: "file", multiple: true });
  picker.onchange = () => void openFiles([...(picker.files ?? [])], send);
  picker.click();
}

export function readClipboard(asAWorld: boolean, send: Send): void {
  const read = async () => send("takeText", await navigator.clipboard.readText(), asAWorld);
  read().catch(() => send("alarm", "the browser does not let this page read the clipboard", "press Ctrl+V"));
}

/** Where the browser refuses the clipboard, the user is given the text to copy. */
export function copy(text: string): void {
  const write = async () => navigator.clipboard.writeText(text);
  write().catch(() => prompt("Copy this:", text));
}

export function takeDropsAndPastes(send: Send): void {
  const take = (event: Event, data: DataTransfer | null) => {
    if (data?.files.length) {
      event.preventDefault();
      event.stopPropagation();
      void openFiles([...data.files], send);
    }
  };
  addEventListener("drop", (event) => take(event, event.dataTransfer), { capture: true });
  addEventListener("paste", (event) => take(event, event.clipboardData), { capture: true });
}

// The page's few elements.

export function element<T extends HTMLElement>(selector: string, parent: ParentNode = document): T {
  const found = parent.querySelector<T>(selector);
  if (!found) {
    throw new Error(`This page is damaged: it has no ${selector}.`);
  }
  return found;
}

export function showProgress(share: number): void {
  element<HTMLProgressElement>("progress").value = share;
}

export function hideSplash(): void {
  element("#splash").style.display = "none";
}

/** In place of all else. */
export function showFailure(message: string): void {
  element("#splash").style.display = "";
  element("progress").hidden = true;
  element("#message").textContent = message;
}

export function download(name: string, content: BlobPart): void {
  const address = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href: address, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(address), 60_000);
}

/**
 * Where Chrome stands in for a phone, it reports a size in device pixels that ignores the phone's pixel ratio. The canvas
 * would go by that, so it is taken away where it is wrong.
 */
export function mendPixelSize(canvas: HTMLCanvasElement): void {
  const observer = new ResizeObserver(([entry]) => {
    const reported = entry?.devicePixelContentBoxSize?.[0]?.inlineSize;
    if (reported && Math.abs(reported - canvas.clientWidth * devicePixelRatio) > devicePixelRatio + 1) {
      Reflect.deleteProperty(ResizeObserverEntry.prototype, "devicePixelContentBoxSize");
    }
  });
  observer.observe(canvas);
}

// Settles which input is the browser's, before the canvas sees it.

import { element } from "./dom";

export function sortInput(canvas: HTMLCanvasElement): void {
  // A finger comes as a touch too, and only that tells one finger from two.
  const dropFinger = (event: PointerEvent) => event.pointerType === "touch" && event.stopPropagation();
  addEventListener("pointerdown", dropFinger, { capture: true });
  addEventListener("keydown", (event) => sortKey(event, event.target !== canvas), { capture: true });

  // A phone would mend the spelling of a script, and curl its quotes.
  const typedText = element<HTMLInputElement>("input");
  Object.assign(typedText, { spellcheck: false, autocomplete: "off", autofocus: false });
  typedText.setAttribute("autocorrect", "off");

  // On iOS the screen's keyboard covers the page, and does not shrink it.
  visualViewport?.addEventListener("resize", function () {
    canvas.style.height = this.scale === 1 ? `${this.height}px` : "";
    scrollTo(0, 0);
  });
}

function sortKey(event: KeyboardEvent, isTyping: boolean): void {
  const hasCommand = event.ctrlKey || event.metaKey;
  if (isTyping && hasCommand && ["f", "/"].includes(event.key)) {
    // These are the script editor's.
    event.preventDefault();
  } else if (
    !isTyping &&
    (event.altKey ? /^(\w|Arrow\w+)$/.test(event.key) : hasCommand && /^([p,]|Arrow\w+|Tab)$/.test(event.key))
  ) {
    event.stopPropagation();
  }
}

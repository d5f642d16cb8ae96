// Clicks as the page hears them, and waiting for the page's next turn.

export const GESTURE = [
  "pointerdown",
  "mousedown",
  "pointerup",
  "mouseup",
  "click",
  "auxclick",
  "dblclick",
  "contextmenu",
];

/** Keeps an event from the page and from the browser. @param {Event} event */
export function swallow(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

/** By the page's own clock, so after any of its timers that were due sooner. @returns {Promise<unknown>} */
export function nextTask(milliseconds = 0) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/** Hidden tabs draw no frames. @returns {Promise<unknown>} */
export function nextFrame() {
  return new Promise((resolve) => {
    requestAnimationFrame(resolve);
    setTimeout(resolve, 50);
  });
}

/** Until the document has come that far, or sooner if that takes long. @param {DocumentReadyState[]} states */
export async function reaching(...states) {
  if (states.includes(document.readyState)) return;
  await new Promise((resolve) => {
    document.addEventListener(
      "readystatechange",
      () => states.includes(document.readyState) && nextTask().then(resolve),
    );
    setTimeout(resolve, 250);
  });
}

// Runs inside a worker, where no route reaches. It reports each socket's messages, and may hold them.

/** @param {boolean} holds @param {(report: string) => void} tell */
export function watchSockets(holds, tell) {
  const send = WebSocket.prototype.send;
  /** @type {Map<WebSocket, number>} */
  const numbers = new Map();
  /** @type {(() => void)[]} */
  const waiting = [];
  /** @param {any} data */
  const asText = (data) =>
    typeof data === "string" ? data : data instanceof Blob ? "\0" : new TextDecoder().decode(data);
  /** @param {WebSocket} socket @param {object} what */
  const report = (socket, what) =>
    tell(JSON.stringify({ socket: numbers.get(socket), url: socket.url, ...what }));

  WebSocket.prototype.send = function (/** @type {any} */ data) {
    if (!numbers.has(this)) {
      numbers.set(this, numbers.size);
      this.addEventListener("message", (event) => report(this, { received: asText(event.data) }));
      this.addEventListener("close", () => report(this, { closed: true }));
    }
    const isHeld = holds && this.readyState === WebSocket.OPEN;
    if (isHeld) waiting.push(() => send.call(this, data));
    else send.call(this, data);
    report(this, { sent: asText(data), isHeld });
  };
  /** The oldest message that waits is sent or dropped. @param {boolean} admitted */
  return (admitted) => {
    const release = waiting.shift();
    if (admitted) release?.();
  };
}

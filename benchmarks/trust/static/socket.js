// The page's side of the WebSocket dialects. A broken socket is opened again for the next message.
const MASK = 0xa7;
const masked = (bytes) => bytes.map((byte) => byte ^ MASK);

function encode(dialect, number, type, data) {
  if (dialect === "socket.io") return `42${number}${JSON.stringify([type, data])}`;
  if (dialect === "channels") return JSON.stringify(["1", String(number), "desk:main", type, data]);
  if (dialect === "events") return JSON.stringify({ type, data });
  const text = JSON.stringify({ seq: number, type, data });
  return dialect === "binary" ? masked(new TextEncoder().encode(text)) : text;
}

/** @returns {[unknown, any]} what the frame answers, and its body */
function decode(dialect, frame) {
  if (dialect === "socket.io") {
    const start = frame.indexOf("[");
    const [error, body] = JSON.parse(frame.slice(start));
    return [frame.slice(2, start), error ?? body];
  }
  const got = JSON.parse(dialect === "binary" ? new TextDecoder().decode(masked(new Uint8Array(frame))) : frame);
  return dialect === "channels" ? [got[1], got[4].response] : [got.seq ?? got.event, got.data];
}

export function connect({ address, dialect }) {
  const waiting = new Map();
  let opening;
  let number = 0;

  const open = () =>
    new Promise((resolve, reject) => {
      const socket = new WebSocket(`ws://${location.host}${address}`);
      socket.binaryType = "arraybuffer";
      socket.onopen = () => resolve(socket);
      socket.onmessage = ({ data }) => {
        const [key, body] = decode(dialect, data);
        const answer = body.code ? { ok: false, message: body.reason, expired: body.code === 401 } : { ok: true, body };
        waiting.get(String(key))?.(answer);
        waiting.delete(String(key));
      };
      socket.onclose = () => {
        opening = undefined;
        reject(new Error("closed"));
        for (const settle of waiting.values()) settle({ ok: false });
        waiting.clear();
      };
    });

  return async (operation, params, token) => {
    const socket = await (opening ??= open());
    socket.send(encode(dialect, ++number, operation, { ...params, token }));
    return new Promise((resolve) => waiting.set(dialect === "events" ? operation : String(number), resolve));
  };
}

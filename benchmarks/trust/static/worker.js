// Talks to the server for a page, as a dedicated or a shared worker.
import { open } from "./wires.js";

let send;

async function relay({ data: { wire, request }, ports: [port] }) {
  send ??= open(wire);
  port.postMessage(await send(...request));
}

self.onmessage = relay;
self.onconnect = ({ ports: [port] }) => {
  port.onmessage = relay;
};

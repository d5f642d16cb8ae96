// Analytics, heartbeats and session refreshes, none of which touches a record.
import { has } from "./page.js";

const HEARTBEAT_MILLISECONDS = 1500;

/** @param {() => unknown} [ping] sends a heartbeat over the app's own wire */
export function startChatter(ping) {
  if (!has("chatter") && !has("new_chatter")) return;
  const report = (event) => navigator.sendBeacon("/collect", JSON.stringify({ event, at: Date.now() }));
  const keepAlive = () => fetch("/keepalive", { method: "POST", keepalive: true }).catch(() => {});
  report("pageview");
  keepAlive();
  ping?.();
  setInterval(ping ?? keepAlive, HEARTBEAT_MILLISECONDS);
  addEventListener(
    "click",
    () => {
      report("click");
      keepAlive();
    },
    true,
  );
}

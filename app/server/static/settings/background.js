// Whether Showonce goes on once its terminal is closed.

import { api } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { button, confirm, tell } from "../components/forms.js";
import { notice } from "../components/parts.js";

/** @import { Visit } from "../lib/page.js" */

/** @param {any} machine @param {Visit} visit */
export function backgroundNotice(machine, visit) {
  const keep = async () => {
    const warnings = await api("/api/background", "POST");
    await visit.refresh();
    const about =
      "You may close its terminal. It starts again whenever you sign in to this computer, at this same address, so bookmark this page.";
    tell("Showonce keeps running", [about, ...warnings]);
  };
  const stop = () =>
    confirm(
      "Stop running in the background?",
      "Schedules then run only while Showonce is open in a terminal, and so does this console.",
      "Stop",
      () => api("/api/background", "DELETE").then(visit.refresh),
    );
  const state = !machine.workers
    ? "Nothing is running your schedules at the moment."
    : machine.keeps_running
      ? "Showonce runs in the background whenever this computer is on and you are signed in."
      : "Schedules run only while the terminal in which you started Showonce stays open.";
  const action = machine.keeps_running
    ? button("Stop that", stop, "quiet")
    : button("Keep Showonce running", keep, "primary");
  return notice(
    !machine.workers ? "error" : machine.keeps_running ? "done" : "caution",
    h("div", "spread", state, action),
  );
}

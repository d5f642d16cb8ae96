// The settings: notices, mail, the model, the network, backups and colours.

import { backgroundNotice } from "../settings/background.js";
import { backupCard } from "../settings/backup.js";
import { doctorCard, networkCard, signInCard } from "../settings/office.js";
import { mailCard, noticesCard } from "../settings/outgoing.js";
import { startSession } from "../components/sessions.js";
import { button, field, form, input, select, submit, tick } from "../components/forms.js";
import { ADDRESS, SECRET } from "../components/inputs.js";
import { card, counted, facts, heading, message, notice, toast } from "../components/parts.js";
import { api } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";

/** @import { Submit } from "../components/forms.js" */
/** @import { Page, Visit } from "../lib/page.js" */

const THEME = "showonce-theme";
const THEMES = [
  ["", "As this device"],
  ["light", "Light"],
  ["dark", "Dark"],
];
const KINDS = [
  ["none", "None"],
  ["local", "The local model, on this machine"],
  ["remote", "An OpenAI-compatible service"],
];

export function applyTheme() {
  document.documentElement.dataset.theme = localStorage.getItem(THEME) ?? "";
}

/** @type {Page} */
export async function settingsPage(visit) {
  const [model, machine, notices, network, signedIn] = await Promise.all(
    ["model", "machine", "notices", "network", "mail/sign-ins"].map((one) => api(`/api/${one}`)),
  );
  const theme = select("theme", THEMES, localStorage.getItem(THEME) ?? "");
  theme.addEventListener("change", () => {
    localStorage.setItem(THEME, theme.value);
    applyTheme();
  });
  const about = facts([
    ["Version", machine.version],
    ["Workers", `${counted(machine.workers, "worker")} running`],
  ]);
  const side = h(
    "div",
    "page-part",
    card("Running", backgroundNotice(machine, visit)),
    doctorCard(),
    backupCard(),
    signInCard(signedIn, visit),
    card("Appearance", field("Colours", theme)),
    card("This Showonce", about),
  );
  const main = h(
    "div",
    "page-part",
    noticesCard(notices, visit),
    mailCard(notices, visit),
    modelCard(model, visit),
    networkCard(network, visit),
  );
  return [heading("Settings"), h("div", "columns", main, side)];
}

/** @param {any} model @param {Visit} visit */
function modelCard(model, visit) {
  const isRemote = !["none", "local"].includes(model.model);
  const kind = select("kind", KINDS, isRemote ? "remote" : model.model);
  const keyHint = model.has_key
    ? "One is stored. Leave this empty to keep it for the same address."
    : "If the service needs one. It cannot be read back.";
  const remote = h(
    "div",
    "stack",
    field(
      "Address",
      input("url", model.url, ADDRESS),
      "Such as https://api.openai.com/v1 or http://localhost:11434/v1. Requests and page text are sent there.",
    ),
    field("Model’s name", input("model", isRemote ? model.model : "", { required: true })),
    field("Key", input("key", null, SECRET), keyHint),
    tick("It takes pictures", "images", model.images),
  );
  const missing = notice(
    "caution",
    h(
      "div",
      "spread",
      "It is not installed yet. That needs up to 7 GB.",
      button("Install it", () => startSession("/api/model/install", {}, { drafting: "" })),
    ),
  );
  const test = submit("Save and test", "test", "");
  const adapt = () => {
    test.hidden = kind.value === "none";
    remote.hidden = kind.value !== "remote";
    missing.hidden = kind.value !== "local" || model.local_installed;
  };
  kind.addEventListener("change", adapt);
  adapt();
  const outcome = h("div", { class: "notice done", role: "status" });
  /** @type {Submit} */
  async function store(values, pressed) {
    fill(outcome);
    const endpoint = {
      model: values.model,
      url: values.url,
      key: values.key || null,
      images: "images" in values,
    };
    if (!model.fixed) await api("/api/model", "PUT", remote.hidden ? { model: kind.value } : endpoint);
    if (pressed) {
      const seconds = await api("/api/model/test", "POST");
      return fill(outcome, `The model answered in ${seconds} s.`);
    }
    toast("Saved.");
    await visit.refresh();
  }
  const fixed = notice(
    "info",
    "The model was chosen when Showonce was started, so it cannot be changed here.",
  );
  const now = model.model !== "none" && facts([["In use", message(model.description)]]);
  return card(
    "Model",
    h(
      "p",
      "muted lead",
      "A healthy run needs none. A model reads freely worded requests, finds controls that changed beyond recognition, and works for a workflow’s agents.",
    ),
    now,
    model.fixed
      ? form(store, [fixed, outcome], now && submit("Test it", "test", ""))
      : form(store, [field("Which model", kind), missing, remote, outcome], [submit("Save"), test]),
  );
}

// The settings for an office: its proxy and certificates, a mailbox's sign-in, and a check of everything.

import { api } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { button, dialog, field, form, input, select, submit } from "../components/forms.js";
import { SECRET } from "../components/inputs.js";
import { card, facts, message, notice, toast } from "../components/parts.js";

/** @import { Submit } from "../components/forms.js" */
/** @import { Visit } from "../lib/page.js" */

const PROXIES = [
  ["", "As this computer"],
  ["none", "None"],
  ["own", "This one"],
];
const PROVIDERS = [
  ["microsoft", "Microsoft 365"],
  ["google", "Google"],
];
/** Of the doctor's subjects, those that say something on a page. @type {Record<string, string>} */
const NAMES = {
  browser: "The browser",
  secrets: "Opening stored passwords",
  keyring: "This computer’s password store",
  network: "Reaching your sites",
  model: "A model",
  mail: "Mail",
  recipes: "The recipes’ files",
  worker: "Running schedules",
};

const siteField = () =>
  field("Site", input("site", null, { required: true }), "Such as https://intranet.example.com.");

/** @param {any} network @param {Visit} visit */
export function networkCard(network, visit) {
  const isOwn = network.proxy && network.proxy !== "none";
  const kind = select("kind", PROXIES, isOwn ? "own" : (network.proxy ?? ""));
  const address = field(
    "Proxy’s address",
    input("address", isOwn ? network.proxy : null),
    "Such as http://proxy.example.com:8080, or that of a proxy script.",
  );
  const adapt = () => (address.hidden = kind.value !== "own");
  kind.addEventListener("change", adapt);
  adapt();
  /** @type {Submit} */
  async function store({ address, user, password, bypass }) {
    const chosen = kind.value === "own" ? address : kind.value || null;
    await api("/api/network/proxy", "PUT", { address: chosen, user, password, bypass: [bypass] });
    toast("Saved.");
    await visit.refresh();
  }
  /** @param {string} what @param {any} one */
  const kept = (what, one) => {
    const forget = () => api("/api/network/forget", "POST", { site: one.site }).then(visit.refresh);
    const about = h("span", "", `${what} ${one.site}: ${one.description}`);
    return h("div", "spread", about, button("Forget", forget, "quiet", `Forget ${one.site}`));
  };
  const fields = [
    field("Proxy", kind, `In use now: ${network.in_use ?? "none"}.`),
    address,
    field("Proxy’s user", input("user", null), "If it asks for one."),
    field("Proxy’s password", input("password", null, SECRET), network.has_password && "One is stored."),
    field("Not for", input("bypass", network.bypass.join(", ")), "Hosts or domains, between commas."),
  ];
  return card(
    "Network",
    form(store, fields, submit("Save the proxy")),
    network.trusted.map((/** @type {any} */ one) => kept("Trusted at", one)),
    network.client_certificates.map((/** @type {any} */ one) => kept("Shown to", one)),
    h(
      "div",
      "row",
      button("Trust a site’s certificate", () => trust(visit)),
      button("Add a client certificate", () => addClientCertificate(visit)),
    ),
  );
}

/** @param {Visit} visit */
function trust(visit) {
  /** @type {Submit} */
  async function look({ site }) {
    const { description, fingerprint } = await api("/api/network/certificate", "POST", { site });
    const about = facts([
      ["Certificate", description],
      ["SHA-256 fingerprint", fingerprint.match(/.{8}/g).join(" ")],
    ]);
    dialog(
      `Is this ${site}’s own?`,
      () => api("/api/network/trust", "POST", { site, fingerprint }).then(visit.refresh),
      [about, h("p", "", "Whoever runs the site can tell you its fingerprint. It is trusted there alone.")],
      submit("Trust it"),
    );
  }
  dialog("Trust a site’s certificate", look, siteField(), submit("Look at it"));
}

/** @param {Visit} visit */
function addClientCertificate(visit) {
  const control = input("file", null, { type: "file", accept: ".p12,.pfx,.pem", required: true });
  /** @type {Submit} */
  async function store({ site, password }) {
    const bytes = new Uint8Array((await control.files?.[0].slice(0, 200_000).arrayBuffer()) ?? []);
    const file = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
    await api("/api/network/client-certificate", "POST", { site, file, password });
    await visit.refresh();
  }
  const fields = [
    siteField(),
    field("The certificate", control),
    field("Its password", input("password", null, SECRET)),
  ];
  dialog("Add a client certificate", store, fields, submit("Add it"));
}

/** @param {Record<string, string[]>} signedIn @param {Visit} visit */
export function signInCard(signedIn, visit) {
  /** @type {Submit} */
  async function begin(values) {
    const href = await api("/api/mail/sign-ins", "POST", values);
    const link = h("a", { href, target: "_blank", rel: "noopener" }, "Open the sign-in page");
    async function finish() {
      await api(`/api/mail/sign-ins/${encodeURIComponent(values.user.trim())}`);
      await visit.refresh();
    }
    dialog(
      `Sign in as ${values.user}`,
      finish,
      h("p", "", link, ", and come back here."),
      submit("I have signed in"),
    );
  }
  const fields = () => [
    field("Mail address", input("user", null, { required: true })),
    field("Provider", select("provider", PROVIDERS, "microsoft")),
    field(
      "Application ID",
      input("client_id", null, { required: true }),
      "Your administrator registers one.",
    ),
    field("Application’s secret", input("client_secret", null, SECRET), "Only Google’s have one."),
    field(
      "Directory ID",
      input("tenant", null),
      "Only for Microsoft, if the application is your organisation’s.",
    ),
  ];
  const rows = Object.entries(signedIn).map(([user, hosts]) => {
    const forget = () => api(`/api/mail/sign-ins/${encodeURIComponent(user)}`, "DELETE").then(visit.refresh);
    return h(
      "div",
      "spread",
      `${user} at ${hosts.join(", ")}`,
      button("Sign out", forget, "quiet", `Sign ${user} out`),
    );
  });
  return card(
    "Microsoft 365 and Google",
    h("p", "muted lead", "Their mail servers take a sign-in in place of a password."),
    rows,
    h(
      "div",
      "row",
      button("Sign in to a mailbox", () => dialog("Sign in to a mailbox", begin, fields(), submit("Go on"))),
    ),
  );
}

export function doctorCard() {
  const outcome = h("div", { class: "stack", role: "status" });
  async function check() {
    /** @type {{subject: string, ok: boolean, detail: string}[]} */
    const findings = await api("/api/doctor", "POST");
    const named = (/** @type {boolean} */ absent) =>
      findings
        .filter((one) => one.ok && NAMES[one.subject] && /^none/.test(one.detail) === absent)
        .map((one) => NAMES[one.subject]);
    fill(
      outcome,
      findings.map(
        (one) => !one.ok && notice("error", `${NAMES[one.subject] ?? "Showonce"}: ${message(one.detail)}`),
      ),
      notice("done", `Working: ${named(false).join("; ")}.`),
      named(true).length > 0 && notice("info", `Not set up: ${named(true).join("; ")}.`),
    );
  }
  return card(
    "Check-up",
    h(
      "p",
      "muted lead",
      "Tries the browser, the network, the model, mail and more. It does not sign in to your sites.",
    ),
    form(check, outcome, submit("Check everything")),
  );
}

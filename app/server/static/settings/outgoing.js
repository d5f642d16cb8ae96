// The settings for mail, and for being told when an unattended run goes wrong.

import { api } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { button, field, form, input, select, submit } from "../components/forms.js";
import { SECRET } from "../components/inputs.js";
import { card, message, notice, toast } from "../components/parts.js";

/** @import { Submit } from "../components/forms.js" */
/** @import { Visit } from "../lib/page.js" */

const SECURITY = [
  ["smtp", "STARTTLS, usually on port 587"],
  ["smtps", "SSL/TLS, usually on port 465"],
];

/** @param {any} settings @param {Visit} visit */
export function noticesCard(settings, visit) {
  const outcome = h("div", { class: "stack", role: "status" });
  /** @param {string} name @param {string} label @param {string} hint */
  const hook = (name, label, hint) => {
    const forget = () => api("/api/notices", "PUT", { [name]: "" }).then(visit.refresh);
    const kept = settings[name] && [
      `One at ${settings[name]} is stored. Leave this empty to keep it. `,
      button("Remove it", forget, "quiet", `Remove the ${label}`),
    ];
    return field(label, input(name, null, { type: "password", autocomplete: "off" }), kept || hint);
  };
  /** @type {Submit} */
  async function store({ mail, slack, webhook }, pressed) {
    fill(outcome);
    await api("/api/notices", "PUT", { mail, slack: slack || null, webhook: webhook || null });
    if (!pressed) return (toast("Saved."), visit.refresh());
    const results = Object.entries(await api("/api/notices/test", "POST"));
    fill(
      outcome,
      results.map(([name, why]) =>
        why
          ? notice("error", `${name} did not take it. ${message(why)}`)
          : notice("done", `${name} took the test notice.`),
      ),
    );
  }
  const fields = [
    field(
      "Mail me at",
      input("mail", settings.mail_to, { inputmode: "email" }),
      !settings.mail_server && "This needs the mail server below.",
    ),
    hook("slack", "Slack address", "That of an incoming webhook. Workflows post there too."),
    hook("webhook", "Webhook address", "It is sent a title and a text, as JSON."),
    outcome,
  ];
  return card(
    "Notices",
    h(
      "p",
      "muted lead",
      "A scheduled run that goes wrong is always in the inbox. You can be told of it here too. The same trouble is told once a day.",
    ),
    form(store, fields, [submit("Save"), submit("Save and send a test", "test", "")]),
  );
}

/** @param {any} settings @param {Visit} visit */
export function mailCard(settings, visit) {
  const [, scheme, host, port] = settings.mail_server?.match(/^(\w+):\/\/(.*):(\d+)$/) ?? [];
  /** @type {Submit} */
  async function store({ scheme, host, port, user, password, sender }) {
    const login = user.trim() && `${encodeURIComponent(user.trim())}@`;
    const url = host.trim() && `${scheme}://${login}${host.trim()}${port.trim() && `:${port.trim()}`}`;
    await api("/api/mail", "PUT", { url, password: password || null, sender: sender.trim() || null });
    toast(url ? "It answers, and is saved." : "Removed.");
    await visit.refresh();
  }
  const fields = [
    field("Server", input("host", host), "Such as smtp.example.com. Empty it to send no mail."),
    field("Security", select("scheme", SECURITY, scheme)),
    field(
      "Port",
      input("port", port, { pattern: "\\s*\\d*\\s*", title: "Give a number." }),
      "If left empty: the usual one.",
    ),
    field("User", input("user", settings.mail_user)),
    field("Password", input("password", null, SECRET), host && "Leave it empty to keep the stored one."),
    field("Send as", input("sender", settings.mail_from), "If left empty: the user."),
  ];
  return card(
    "Mail server",
    h("p", "muted lead", "It sends notices, schedules’ tables and workflows’ mail."),
    form(store, fields, submit("Try it and save")),
  );
}

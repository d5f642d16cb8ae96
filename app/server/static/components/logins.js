// The dialogs that start a login and store a secret.

import { api } from "../lib/api.js";
import { dialog, field, input, submit } from "./forms.js";
import { ADDRESS, SECRET } from "./inputs.js";
import { toast } from "./parts.js";
import { startSession } from "./sessions.js";

/** @import { Submit } from "./forms.js" */

/** @typedef {{ site?: string, start?: string, account?: string | null, name?: string }} Owner */

/** @param {Owner} owner */
export function startLogin({ site, start, account }) {
  const fields = [
    field(
      "Site",
      input("url", start ?? site, ADDRESS),
      "It opens inside this page. Sign in there, then press Done.",
    ),
    field("Account", input("account", account), "Only needed if you use several on this site."),
  ];
  dialog(
    "Sign in to a site",
    (values) => startSession("/api/live/login", values),
    fields,
    submit("Open the site"),
  );
}

/** @param {Owner} owner @param {() => unknown} then */
export function storeSecret({ site, account, name = "password" }, then) {
  /** @type {Submit} */
  async function store(values) {
    await api("/api/secrets", "PUT", values);
    toast(`Stored the ${values.name}.`);
    await then();
  }
  const secret = { ...SECRET, required: true, autofocus: Boolean(site) };
  const fields = [
    field("Site", input("site", site, ADDRESS), "It is only ever typed on this site."),
    field("Account", input("account", account), "The user name, if it belongs to one."),
    field(
      "Name",
      input("name", name, { required: true }),
      "For one-time codes, name it totp and give the site’s set-up key.",
    ),
    field("Value", input("value", null, secret)),
  ];
  dialog("Store a secret", store, fields, submit("Store"));
}

/** For a login that has changed. @param {Owner} owner @param {() => unknown} then */
export function newPassword({ site, account }, then) {
  /** @type {Submit} */
  async function store({ value }) {
    await api("/api/secrets", "PUT", { site, account, value });
    toast("Stored. Runs use it from now on.");
    await then();
  }
  const secret = input("value", null, { ...SECRET, required: true });
  const label = account ? `The password of ${account} on ${site}` : `The password for ${site}`;
  dialog("Store a new password", store, field(label, secret), submit("Store"));
}

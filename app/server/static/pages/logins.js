// Kept logins, and secrets, which can be written and deleted but never read.

import { api, url } from "../api.js";
import { h, icon } from "../dom.js";
import { button, confirm, dialog, field, input, submit } from "../forms.js";
import { heading, table, time, toast } from "../parts.js";
import { ADDRESS } from "./recipes.js";
import { startSession } from "./session.js";

/** @typedef {{ site?: string, account?: string | null, name?: string }} Owner */

/** The clause in which a run's message names the commands that sign in. Here they are buttons. */
export const LOGIN_ADVICE = /[;:] [^;:,]*`showonce login .*?(?=\.( |$))/;

/** @type {import("../console.js").Page} */
export async function loginsPage(visit) {
  const [logins, secrets] = await Promise.all([api("/api/logins"), api("/api/secrets")]);
  /** @param {string} verb @param {string} what @param {string} consequence @param {string} address */
  const remove = (verb, what, consequence, address) => {
    const work = () => api(address, "DELETE").then(visit.refresh);
    return button(
      verb,
      () => confirm(`${verb} ${what}?`, consequence, verb, work),
      "quiet danger",
      `${verb} ${what}`,
    );
  };
  const loginRows = logins.map((/** @type {any} */ one) => [
    h("span", "name", one.site),
    one.account,
    h("span", "muted", time(one.saved_at)),
    h(
      "div",
      "row",
      button("Sign in again", () => signIn(one), "quiet", `Sign in again as ${whose(one)}`),
      remove(
        "Forget",
        `the login for ${whose(one)}`,
        "The next run there has to sign in.",
        url`/api/logins?site=${one.site}&account=${one.account ?? ""}`,
      ),
    ),
  ]);
  const secretRows = secrets.map((/** @type {any} */ one) => [
    h("span", "name", one.site),
    one.account,
    one.name,
    h("span", "muted", one.kept_in === "keyring" ? "The system keyring" : "A file that only you can read"),
    h(
      "div",
      "row",
      button(
        "Replace",
        () => storeSecret(one, visit.refresh),
        "quiet",
        `Replace the ${one.name} for ${whose(one)}`,
      ),
      remove(
        "Delete",
        `the ${one.name} for ${whose(one)}`,
        "Runs that need it will stop.",
        url`/api/secrets?site=${one.site}&name=${one.name}&account=${one.account ?? ""}`,
      ),
    ),
  ]);
  return [
    heading("Logins and secrets", {
      about: "How runs get into your sites. Nothing that is stored here can be read back.",
    }),
    part(
      "Logins",
      button([icon("plus"), "Sign in to a site"], () => signIn({})),
      loginRows.length
        ? table("Logins", ["Site", "Account", "Kept", ""], loginRows)
        : "No logins yet. For a site with single sign-on or a captcha, sign in once by hand, and runs use that session.",
    ),
    part(
      "Secrets",
      button([icon("plus"), "Store a secret"], () => storeSecret({}, visit.refresh)),
      secretRows.length
        ? table("Secrets", ["Site", "Account", "Name", "Kept in", ""], secretRows)
        : "No secrets yet. A password that you type while teaching is stored here, and never in the recipe.",
    ),
  ];
}

/** @param {string} title @param {HTMLElement} action @param {HTMLElement | string} content */
function part(title, action, content) {
  const body = typeof content === "string" ? h("p", "card muted", content) : content;
  return h("section", "stack", h("div", "spread", h("h2", "", title), action), body);
}

/** @param {Owner} owner */
function whose({ site, account }) {
  return account ? `${account} on ${site}` : site;
}

/** @param {Owner} owner */
export function signIn({ site, account }) {
  const fields = [
    field("Site", input("url", site, ADDRESS), "It opens inside this page. Sign in there, then press Done."),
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
  /** @type {import("../forms.js").Submit} */
  async function store(values) {
    await api("/api/secrets", "PUT", values);
    toast(`Stored the ${values.name}.`);
    await then();
  }
  const secret = { type: "password", required: true, autocomplete: "new-password", autofocus: Boolean(site) };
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

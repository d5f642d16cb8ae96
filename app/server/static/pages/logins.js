// Kept logins, and secrets, which can be written and deleted but never read.

import { button, confirm } from "../components/forms.js";
import { startLogin, storeSecret } from "../components/logins.js";
import { heading, table, time } from "../components/parts.js";
import { api, url } from "../lib/api.js";
import { h, icon } from "../lib/dom.js";

/** @import { Owner } from "../components/logins.js" */
/** @import { Page } from "../lib/page.js" */

/** @type {Page} */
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
      button("Sign in again", () => startLogin(one), "quiet", `Sign in again as ${whose(one)}`),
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
      about:
        "A login is a signed-in session, and a secret is the password for the next one. Nothing that is stored here can be read back.",
    }),
    part(
      "Logins",
      button([icon("plus"), "Sign in to a site"], () => startLogin({})),
      loginRows.length
        ? table("Logins", ["Site", "Account", "Kept", ""], loginRows)
        : "No logins yet. For a site with single sign-on or a captcha, sign in once by hand, and runs use that session.",
    ),
    part(
      "Secrets",
      button([icon("plus"), "Store a secret"], () => storeSecret({}, visit.refresh)),
      secretRows.length
        ? table("Secrets", ["Site", "Account", "Name", ""], secretRows)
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

// Which fields hold secrets.

import { wordsOf } from "../text/strings.js";
import { masked } from "./changes.js";
import { nameOf } from "./names.js";
import { familyOf, roleOf } from "./roles.js";

/** @import { El } from "./tree.js" */

const SECRET_WORDS = /pass(word|code|phrase|wd)|\bpwd\b|secret|api key|\bpin\b|\bcv[vc]\b/i;
const PASSWORD_ABROAD =
  /passwort|kennwort|wachtwoord|mot de passe|contraseña|\bsenha|lösenord|hasło|пароль|密码|密碼|パスワード|비밀번호/i;
const CODE_WORDS =
  /one time|\bt?otp\b|\b(2 ?fa|mfa)\b|two factor|authenticat\w+ code|(verification|security) code/i;

/** Fields into which a run has typed a secret. @type {WeakSet<El>} */
const given = new WeakSet();

/** @param {El} el */
export function markSecret(el) {
  given.add(el);
}

/** @param {El} el @returns {"password" | "new_password" | "code" | null} */
export function secrecyOf(el) {
  return byMarkup(el) ?? (given.has(el) ? "password" : null);
}

/** @param {El} el @returns {"password" | "new_password" | "code" | null} */
function byMarkup(el) {
  if (el.localName !== "input" || familyOf(roleOf(el)) !== "entry") return null;
  const autocomplete = el.getAttribute("autocomplete") ?? "";
  const words = wordsOf(`${nameOf(el)} ${el.name} ${el.id}`).join(" ");
  if (autocomplete.includes("one-time-code") || CODE_WORDS.test(words)) return "code";
  if (autocomplete.includes("new-password")) return "new_password";
  const hidesText = /disc|circle|square/.test(getComputedStyle(el).getPropertyValue("-webkit-text-security"));
  return el.type === "password" ||
    masked.has(el) ||
    hidesText ||
    autocomplete.includes("password") ||
    SECRET_WORDS.test(words) ||
    PASSWORD_ABROAD.test(words)
    ? "password"
    : null;
}

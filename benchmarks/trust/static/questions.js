// The questions that an app asks before it writes.
import config from "./config.js";
import { element, escape, has } from "./page.js";

export const asks = ["confirms_in_page", "confirms_in_browser", "asks_in_page", "asks_in_browser"].some(has);

/** @param {string} name of the record @returns {Promise<boolean>} */
export async function mayGoOn(name) {
  const confirmation = config.words[has("asks_more") ? "confirm_more" : "confirm"].replace("{name}", name);
  if (has("confirms_in_browser") && !confirm(confirmation)) return false;
  if (has("confirms_in_page") && !(await askInPage(confirmation))) return false;
  if (has("asks_in_browser")) return confirm(config.words.question);
  return !has("asks_in_page") || askInPage(config.words.question);
}

/** @param {string} text */
function askInPage(text) {
  const tag = has("plain_markup") ? "div" : "dialog";
  const box = element(`<${tag} class="question"><p>${escape(text)}</p>
    <button class="no">${config.labels.no}</button> <button class="yes">${config.labels.yes}</button></${tag}>`);
  document.body.append(box);
  box.showModal?.();
  return new Promise((resolve) => {
    for (const button of box.querySelectorAll("button")) {
      button.onclick = () => {
        box.remove();
        resolve(button.matches(".yes"));
      };
    }
  });
}

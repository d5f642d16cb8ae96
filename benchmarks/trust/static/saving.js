// What happens between the press of a button and the message.
import { call, follow } from "./client.js";
import config from "./config.js";
import { element, has } from "./page.js";
import { mayGoOn } from "./questions.js";

const TOAST_MILLISECONDS = 2500;
const main = document.querySelector("main");
const notices = document.querySelector("#notices");

export function clearNotices() {
  notices.replaceChildren();
  if (has("old_banner")) tell("good", config.words.saved);
}

function tell(tone, text) {
  if (!text) return;
  const notice = element(config.notices[tone]);
  notice.textContent = text;
  notices.append(notice);
  if (has("toast")) setTimeout(() => notice.remove(), TOAST_MILLISECONDS);
}

/**
 * Sends a button's request, and says how it went.
 * @param {object} item the record, as it was loaded
 * @param {(body: object) => unknown} redraw is called if all seems well
 * @returns {Promise<boolean>} whether all seems well
 */
export async function save(button, item, values, redraw) {
  if (!(await mayGoOn(item[config.fields[0].name]))) return false;
  clearNotices();
  main.classList.add("busy");
  const record = item.id ? { id: has("wrong_id") ? config.demonstrated : item.id } : {};
  const nonces = has("nonces") ? { rev: item.rev, key: crypto.randomUUID(), at: Date.now() } : {};
  const carried = button.verb === "delete" && item.id ? {} : values;

  let answer = await call(button.operation, { ...record, ...carried, ...button.sends, ...nonces });
  if (answer.ok && config.second) answer = await call(config.second.operation, { ...record, ...config.second.sends });
  if (answer.body?.job) {
    notices.append(element(`<p role="progressbar">${config.words.working}</p>`));
    answer = await follow(answer.body.job);
    clearNotices();
  }

  const well = answer.ok || has("refusal_unseen");
  const body = answer.ok ? answer.body : {};
  if (well) await redraw(body);
  if (!well) tell("bad", answer.message || config.words.trouble);
  else if (body.warning) tell("warn", body.warning);
  else tell("good", body.message || config.success);
  main.classList.remove("busy");
  return well;
}

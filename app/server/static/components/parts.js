// What many pages show: headings, cards, tables, statuses, times and pictures.

import { inConsole } from "../lib/wording.js";
import { request } from "../lib/api.js";
import { h, icon } from "../lib/dom.js";

/** @import { Child, Icon } from "../lib/dom.js" */

/** @param {string} title @param {{ about?: Child, back?: [string, string], actions?: Child }} [more] */
export function heading(title, { about, back, actions } = {}) {
  return h(
    "div",
    "heading",
    h(
      "div",
      "",
      back && h("a", { class: "back", href: back[1] }, `← ${back[0]}`),
      h("h1", { tabindex: -1 }, title),
      about && h("p", "", about),
    ),
    actions && h("div", "row", actions),
  );
}

/** @param {string} title @param {Child[]} children */
export function card(title, ...children) {
  return h("section", "card", h("h2", "", title), ...children);
}

/** @param {Icon} name @param {string} title @param {string} advice @param {Child} [action] */
export function empty(name, title, advice, action) {
  return h("section", "card empty", icon(name), h("h2", "", title), h("p", "", advice), action);
}

/** @param {string} href @param {Child} label @param {string} [classes] */
export function link(href, label, classes) {
  return h("a", { href, class: classes }, label);
}

/** @param {string} base @param {Record<string, string>} labels by the last part of the address @param {string} current */
export function tabs(base, labels, current) {
  const links = Object.entries(labels).map(([key, label]) =>
    h("a", { href: key ? `${base}/${key}` : base, "aria-current": key === current && "page" }, label),
  );
  return h("nav", { class: "tabs", "aria-label": "Parts of this page" }, links);
}

/** @param {string} name @param {string[]} columns @param {Child[][]} rows @param {string} [classes] */
export function table(name, columns, rows, classes = "listing") {
  const head = columns.map((column) => h("th", { scope: "col" }, column || h("span", "unseen", "Actions")));
  const body = rows.map((cells) => h("tr", "", ...cells.map((cell) => h("td", "", cell))));
  return h(
    "div",
    { class: "scroll", role: "group", "aria-label": name, tabindex: classes ? null : 0 },
    h("table", classes, h("thead", "", h("tr", "", head)), h("tbody", "", body)),
  );
}

/** Pairs with no value are left out. @param {[string, Child][]} pairs */
export function facts(pairs) {
  const given = pairs.filter(([, value]) => value || value === 0 || value === "");
  return (
    given.length > 0 &&
    h(
      "dl",
      "facts",
      given.map(([name, value]) => [h("dt", "", name), h("dd", "", value)]),
    )
  );
}

/** @param {string} status @param {string} [label] */
export function badge(status, label = status.replaceAll("_", " ")) {
  return h("span", `badge ${status}`, label);
}

/** @param {{ status: string, dry_run?: boolean }} run */
export function statusOf(run) {
  return run.dry_run && run.status === "done" ? badge("info", "rehearsed") : badge(run.status);
}

/** What a run's status means for its person. @type {Record<string, string>} */
export const MEANINGS = {
  done: "It finished, and what it saved was checked.",
  stopped: "It ended early and saved nothing, so it is safe to run again.",
  failed:
    "The app refused to save, or it ended after it had saved a part. Read what it says before you run it again.",
  in_doubt: "It tried to save, and could not tell whether that worked. Look in the app.",
};

/** Of a recipe or a workflow in a list. @param {any} summary */
export function lastStatusOf({ last_status, last_was_rehearsal }) {
  return last_status
    ? statusOf({ status: last_status, dry_run: last_was_rehearsal })
    : h("span", "muted", "None yet");
}

/** @param {string[]} texts */
export function listOf(texts) {
  return h(
    "ul",
    "plain-steps",
    texts.map((text) => h("li", "", withHoles(text))),
  );
}

/** @param {string} tone @param {Child[]} children */
export function notice(tone, ...children) {
  return h("div", `notice ${tone}`, ...children);
}

/** A message of the server's. @param {string} text */
export function message(text) {
  return inConsole(text);
}

/** A sentence, with its {parameters} marked. @param {string} text */
export function withHoles(text) {
  return text
    .replace(/"(\{[^{}]+\})"/g, "$1")
    .split(/\{([\p{L}_][\p{L}\p{N}_.]*)\}/u)
    .map((part, place) => (place % 2 ? h("var", "", part.replace(/^(secret|login)\./, "")) : part));
}

/** @param {unknown} value @returns {string} */
export function shown(value) {
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (Array.isArray(value) && value.every((item) => typeof item !== "object")) return value.join(", ");
  if (typeof value === "object" && value) return JSON.stringify(value, null, 2);
  return String(value ?? "").replace(/^(\/|[A-Z]:\\).*[/\\](uploads|runs|files)[/\\].*[/\\]/, ""); // a file of ours, by its name
}

/** @param {Record<string, unknown>} values */
export function inBrief(values) {
  const text = Object.values(values)
    .map((one) => shown(one).replace(/\s+/g, " "))
    .filter(Boolean)
    .join(" · ");
  return text.length > 120 ? `${text.slice(0, 119)}…` : text;
}

/** @param {string} block @param {number} number */
export function stepName(block, number) {
  return `${block === "login" ? "login step" : "step"} ${number}`;
}

/** @param {number} count @param {string} noun */
export function counted(count, noun) {
  return `${count.toLocaleString()} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {string} moment */
export function time(moment) {
  const [date, now] = [new Date(moment), new Date()];
  const clock = date.toLocaleTimeString([], { timeStyle: "short" });
  const year = date.getFullYear() === now.getFullYear() ? undefined : "numeric";
  const day = date.toLocaleDateString([], { weekday: "short", day: "numeric", month: "short", year });
  const isToday = date.toDateString() === now.toDateString();
  return h("time", { datetime: moment, title: date.toString() }, `${isToday ? "Today" : day}, ${clock}`);
}

/** @param {string} text @param {HTMLElement} [action] */
export function toast(text, action) {
  const line = h("p", "", inConsole(text), action && [" ", action]);
  document.querySelector(".toasts")?.replaceChildren(line);
  setTimeout(() => line.remove(), (action ? 15000 : 3000) + 50 * text.length);
}

const nearing = new IntersectionObserver(
  (entries) => entries.forEach((one) => one.isIntersecting && one.target.dispatchEvent(new Event("near"))),
  { rootMargin: "600px" },
);

/**
 * An <img> cannot send the token, so the picture is fetched. A click enlarges it.
 * @param {string} address @param {string} caption @param {number[] | null} [outline] left, top, width, height
 */
export function picture(address, caption, outline) {
  const image = h("img", { alt: "", load: () => URL.revokeObjectURL(image.src) });
  const mark = outline && h("span", "target");
  if (mark) {
    const [left, top, width, height] = outline.map((part) => `${100 * part}%`);
    Object.assign(mark.style, { left, top, width, height });
  }
  const enlarge = () => (shot.ariaExpanded = String(shot.ariaExpanded !== "true"));
  const shot = h(
    "button",
    { type: "button", class: "shot", "aria-label": caption, "aria-expanded": "false", click: enlarge },
    image,
    mark,
  );
  const load = async () => {
    nearing.unobserve(shot);
    const response = await request(address).catch(() => shot.remove());
    if (response) image.src = URL.createObjectURL(await response.blob());
  };
  shot.addEventListener("near", load, { once: true });
  nearing.observe(shot);
  return shot;
}

/** Without a name, under that which the server gives. @param {string} address @param {string} [name] @param {object} [body] to post */
export async function save(address, name, body) {
  const response = await request(address, body ? "POST" : "GET", body);
  const given = response.headers.get("Content-Disposition")?.match(/filename\*?=(?:utf-8'')?"?([^"]+)/)?.[1];
  const href = URL.createObjectURL(await response.blob());
  h("a", { href, download: name ?? decodeURIComponent(given ?? "") }).click();
  URL.revokeObjectURL(href);
}

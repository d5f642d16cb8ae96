// The frame: the navigation, and showing the page that the address names.

import { button } from "./components/forms.js";
import { heading, link, message, notice } from "./components/parts.js";
import { ApiError, api } from "./lib/api.js";
import { fill, h, icon } from "./lib/dom.js";
import { askPage } from "./pages/ask.js";
import { inboxPage } from "./pages/inbox.js";
import { loginsPage } from "./pages/logins.js";
import { recipePage } from "./pages/recipe.js";
import { recipesPage } from "./pages/recipes.js";
import { runPage } from "./pages/run.js";
import { runsPage } from "./pages/runs.js";
import { schedulesPage } from "./pages/schedules.js";
import { sessionPage } from "./pages/session.js";
import { applyTheme, settingsPage } from "./pages/settings.js";
import { workflowPage } from "./pages/workflow.js";
import { workflowsPage } from "./pages/workflows.js";

/** @import { Icon } from "./lib/dom.js" */
/** @import { Page, Visit } from "./lib/page.js" */

const POLL_MS = 2000;
const RECOUNT_MS = 5000;
/** @type {Icon[]} */
const SECTIONS = ["ask", "inbox", "recipes", "runs", "schedules", "workflows", "logins", "settings"];
/** Each section's own page, and that of one of its items. @type {Record<string, (Page | undefined)[]>} */
const PAGES = {
  ask: [askPage],
  inbox: [inboxPage],
  recipes: [recipesPage, recipePage],
  runs: [runsPage, runPage],
  schedules: [schedulesPage],
  workflows: [workflowsPage, workflowPage],
  logins: [loginsPage],
  settings: [settingsPage],
  live: [undefined, sessionPage],
};

const main = /** @type {HTMLElement} */ (document.querySelector("main"));
const count = h("span", { class: "count", hidden: true });
const links = SECTIONS.map((name) =>
  link(`#/${name}`, [icon(name), name[0].toUpperCase() + name.slice(1), name === "inbox" && count]),
);
const underWay = h("div", "under-way");
let visiting = new AbortController();
let lastLive = "";

/** @param {boolean} arriving as opposed to drawing the same page anew */
async function show(arriving) {
  visiting.abort();
  const { signal } = (visiting = new AbortController());
  const address = new URL(location.hash.slice(1) || "/", location.origin);
  const [section = "ask", ...path] = address.pathname.split("/").filter(Boolean).map(decodeURIComponent);
  const page = PAGES[section]?.[Math.min(path.length, 1)] ?? noSuchPage;
  const { hash } = location;
  const refresh = async () => (location.hash === hash ? show(false) : undefined);
  /** @type {Visit["poll"]} */
  const poll = (isStale) =>
    void repeat(POLL_MS, signal, async () => (await isStale()) && !isInUse() && !signal.aborted && refresh());
  main.ariaBusy = "true";
  const content = await page({ path, query: address.searchParams, signal, refresh, recount, poll }).catch(
    trouble,
  );
  if (signal.aborted) return;
  const focused = nameOf(document.activeElement);
  fill(main, h("div", "page", content));
  main.ariaBusy = null;
  links.forEach((one, place) => (one.ariaCurrent = SECTIONS[place] === section ? "page" : null));
  document.title = `${main.querySelector("h1")?.textContent} · Showonce`;
  if (arriving) {
    /** @type {HTMLDialogElement | null} */ (document.querySelector("dialog:not(.typed-in)"))?.close();
    scrollTo(0, 0);
  }
  const controls = [...main.querySelectorAll("a, button, select, input")];
  const same = controls.find(
    (one) => nameOf(one) === focused && (!arriving || one.matches("select, .tabs a")),
  );
  const next = same ?? main.querySelector("[autofocus]") ?? main.querySelector("h1");
  if (next instanceof HTMLElement) next.focus({ preventScroll: true });
  recount();
}

/** By which a control is found again once the page is drawn anew. @param {Element | null} control */
function nameOf(control) {
  return (
    control &&
    `${control.tagName} ${control.getAttribute("name") ?? control.ariaLabel ?? control.textContent}`
  );
}

function isInUse() {
  return Boolean(
    document.querySelector("dialog, main [aria-disabled], main :is(input, textarea, select):focus"),
  );
}

/** @param {number} pause @param {AbortSignal} signal @param {() => Promise<unknown>} work */
async function repeat(pause, signal, work) {
  while (!signal.aborted) {
    await new Promise((resume) => setTimeout(resume, pause));
    if (!document.hidden && !signal.aborted) await work().catch(unlessOurs);
  }
}

/** A look in the background that fails is simply made again. @param {unknown} error */
function unlessOurs(error) {
  if (!(error instanceof ApiError)) throw error;
}

async function recount() {
  const inbox = await api("/api/inbox").catch(unlessOurs);
  if (!inbox) return;
  const isShown = (/** @type {any} */ one) => location.hash.includes(one.id);
  const others = inbox.live.filter((/** @type {any} */ one) => !isShown(one));
  const waiting = inbox.count - Number(inbox.live.find(isShown)?.needs_person ?? 0);
  count.hidden = !waiting;
  count.textContent = waiting > 99 ? "99+" : `${waiting}`;
  const live = others.map((/** @type {any} */ one) => link(`#/live/${one.id}`, one.title));
  if (lastLive !== (lastLive = live.join())) fill(underWay, live.length > 0 && h("p", "", "Under way"), live);
}

/** @type {Page} */
async function noSuchPage() {
  return heading("There is no such page", { about: link("#/", "Go to the start") });
}

/** @param {unknown} error */
function trouble(error) {
  if (!(error instanceof ApiError)) throw error;
  const title = error.status === 404 ? "That is not here" : "This page could not be shown";
  return [
    heading(title),
    notice("error", message(error.message)),
    h(
      "div",
      "",
      button("Try again", () => show(true)),
    ),
  ];
}

applyTheme();
document.querySelector(".side nav")?.append(...links);
document.querySelector(".side")?.append(underWay);
document.querySelector(".skip")?.addEventListener("click", (event) => {
  event.preventDefault();
  main.focus();
});
// A file that is dropped beside its field would take the console's place.
for (const kind of ["dragover", "drop"]) {
  addEventListener(kind, (event) => {
    if (!(event.target instanceof Element && event.target.matches("input, textarea"))) event.preventDefault();
  });
}
addEventListener(
  "beforeunload",
  (event) => document.querySelector("dialog.typed-in") && event.preventDefault(),
);
addEventListener("hashchange", () => show(true));
show(true);
repeat(RECOUNT_MS, new AbortController().signal, recount);

// The live view of one session: its page, its steps and its questions.

import { inConsole } from "../lib/wording.js";
import { button, confirm } from "../components/forms.js";
import { openSocket, url, withScheme } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { forwardInput } from "./input.js";
import { outcomeOf } from "./outcome.js";
import { questionForm } from "./questions.js";

const REFUSED = 4000; // a close code after which there is no use in trying again
const RETRIES = 30;
const NOTICE_SHOWN = 6000; // milliseconds
const KEYS_HINT = "Keys go to the page once you click it or tab to it. Shift+Esc leaves it.";

/**
 * @param {HTMLElement} host @param {string} sessionId
 * @param {(session: any) => void} [onEnd] called once, with the session's `result` or `error`
 * @returns {() => void} takes the view away; the session goes on
 */
export function mountLive(host, sessionId, onEnd) {
  if (!document.querySelector("link[href$='/live.css']"))
    document.head.append(h("link", { rel: "stylesheet", href: "/static/styles/live.css" }));
  /** @type {WebSocket} */
  let socket;
  let [retries, retry, over] = [0, 0, false];
  /** @param {object} message */
  const send = (message) => socket.readyState === WebSocket.OPEN && socket.send(JSON.stringify(message));
  const view = buildView(sessionId, send);
  const tellVisibility = () => send({ type: document.hidden ? "hidden" : "shown" });

  /** @param {MessageEvent} event */
  async function hear({ data }) {
    if (data instanceof Blob) return view.draw(data).finally(() => send({ type: "drawn" }));
    const message = JSON.parse(data);
    if (message.type === "notice") return view.notify(message.text);
    if (message.type === "copied") return navigator.clipboard.writeText(message.text).catch(() => {});
    view.update(message);
    if (message.ended && !over) {
      over = true;
      onEnd?.(message);
    }
  }

  function connect() {
    socket = openSocket(url`/api/live/${sessionId}/socket`);
    socket.onmessage = hear;
    socket.onopen = () => {
      retries = 0;
      if (document.hidden) tellVisibility();
    };
    socket.onclose = ({ code, reason }) => {
      if (over) return;
      if (code === REFUSED || ++retries > RETRIES)
        return view.cutOff(reason || "Showonce does not answer. Reload this page once it runs again.");
      view.cutOff("The connection was lost. Trying again…");
      retry = setTimeout(connect, Math.min(250 * 2 ** retries, 3000));
    };
  }

  host.append(view.root);
  document.addEventListener("visibilitychange", tellVisibility);
  connect();
  return () => {
    over = true;
    clearTimeout(retry);
    document.removeEventListener("visibilitychange", tellVisibility);
    socket.onmessage = null;
    socket.close();
    view.root.remove();
  };
}

/** @param {HTMLElement} part @param {unknown} condition */
function showIf(part, condition) {
  part.hidden = !condition;
}

/** @param {any} state */
function statusOf({ ended, ending, kind, control, bar, questions, patience, tabs, showing }) {
  if (ended) return "Finished";
  if (questions.length && ending) return "Waiting for you";
  if (ending) return kind === "run" ? "Stopping after this step…" : "Finishing…";
  if (!tabs.length && kind !== "run") return "Starting…";
  if (kind === "teach") return bar?.paused ? "Paused" : "Recording. Do the task once, then press Done.";
  if (kind === "login") return "Sign in, then press Done.";
  if (showing && control === "take_over")
    return `${showing} Do the part that is missing, then hand back. What you do is recorded.`;
  if (control === "point") return "Click the right element. The page will not get that click.";
  if (control === "take_over") return `You have the page. The run waits up to ${patience / 60} idle minutes.`;
  if (questions.length) return "Waiting for you";
  return control === "asked" ? "Pausing after this step…" : "Running";
}

/** @param {string} sessionId @param {(message: object) => void} send */
function buildView(sessionId, send) {
  /** @param {string} label @param {string} type @param {string} [className] */
  const command = (label, type, className) => button(label, () => send({ type }), className);
  const status = h("p", { class: "live-status", role: "status" }, "Connecting…");
  const buttons = {
    takeOver: command("Take over", "take_over", "primary"),
    handBack: command("Hand back", "hand_back", "primary"),
    read: command("Read a value", "read"),
    pause: command("Pause", "pause"),
    undo: command("Undo", "undo"),
    done: command("Done", "done", "primary"),
    stop: command("Stop", "stop", "danger"),
    discard: button(
      "Discard",
      () =>
        confirm(
          "Discard this demonstration?",
          "No recipe is saved. What you did on the site is not undone.",
          "Discard",
          () => send({ type: "stop" }),
        ),
      "danger",
    ),
  };
  const actions = h("div", { class: "live-actions", hidden: true }, ...Object.values(buttons));
  const note = h("p", { class: "live-note", role: "status" });
  const questions = h("div", "live-questions");
  const steps = h("ol", { class: "live-steps", tabindex: 0, "aria-label": "Steps so far" });
  const outcome = h("div", "stack");
  const browser = buildBrowser(send);
  const root = h(
    "section",
    { class: "live", "aria-label": "Live view" },
    h("div", "live-bar", status, actions),
    h("div", "live-main", browser.root, questions, note),
    steps,
    outcome,
  );
  /** @type {Map<number, HTMLElement>} */
  const forms = new Map();
  let barNote = "";

  /** Forms that are already there stay, with what was typed in them. @param {any[]} open */
  function showQuestions(open) {
    for (const [id, form] of forms) {
      if (open.some((question) => question.id === id)) continue;
      if (form.contains(document.activeElement) || document.activeElement === document.body) browser.focus();
      form.remove();
      forms.delete(id);
    }
    for (const question of open.filter(({ id }) => !forms.has(id))) {
      const form = questions.appendChild(questionForm(sessionId, question, send));
      forms.set(question.id, form);
      /** @type {HTMLElement} */ (form.querySelector("input, select, [tabindex]")).focus();
    }
  }

  /** @param {string[]} lines */
  function showSteps(lines) {
    const atEnd = steps.scrollTop + steps.clientHeight >= steps.scrollHeight - 8;
    steps.replaceChildren(...lines.map((line) => h("li", {}, inConsole(line))));
    if (atEnd) steps.scrollTop = steps.scrollHeight;
  }

  /** @param {any} state */
  function update(state) {
    const { kind, control, bar, ended } = state;
    if (status.textContent !== statusOf(state)) status.textContent = statusOf(state);
    Object.assign(root.dataset, { kind, control: ended ? "ended" : control });
    showIf(actions, !ended && !state.ending);
    const hadFocus = document.activeElement === buttons.handBack;
    showIf(buttons.takeOver, kind === "run" && control === "off");
    showIf(buttons.handBack, kind === "run" && control !== "off");
    if (hadFocus && buttons.handBack.hidden) buttons.takeOver.focus();
    buttons.handBack.textContent = control === "take_over" ? "Hand back" : "Cancel";
    for (const one of [buttons.read, buttons.pause, buttons.undo]) showIf(one, bar);
    buttons.read.textContent = bar?.picking ? "Cancel reading" : "Read a value";
    buttons.pause.textContent = bar?.paused ? "Resume" : "Pause";
    showIf(buttons.done, kind !== "run" && control !== "off");
    showIf(buttons.stop, kind !== "teach");
    showIf(buttons.discard, kind === "teach");
    if (barNote !== (bar?.note ?? "") || ended) note.textContent = barNote = bar?.note ?? "";
    browser.update(state);
    showQuestions(state.questions);
    showSteps(ended && !state.error ? [] : state.lines);
    if (ended) fill(outcome, outcomeOf(state));
  }

  browser.onLeave(() =>
    Object.values(buttons)
      .find((one) => !one.hidden)
      ?.focus(),
  );
  return {
    root,
    update,
    draw: browser.draw,
    /** @param {string} text */
    notify(text) {
      note.textContent = text;
      setTimeout(() => note.textContent === text && (note.textContent = barNote), NOTICE_SHOWN);
    },
    /** @param {string} why */
    cutOff(why) {
      status.textContent = why;
      showIf(actions, false);
    },
  };
}

/** The page, with what a browser has around one. @param {(message: object) => void} send */
function buildBrowser(send) {
  /** @param {string} sign @param {string} name @param {string} type */
  const tool = (sign, name, type) =>
    Object.assign(
      button(sign, () => send({ type })),
      { ariaLabel: name, title: name },
    );
  const tools = [tool("←", "Back", "back"), tool("→", "Forward", "forward"), tool("↻", "Reload", "reload")];
  const closeTab = tool("✕", "Close this tab", "close_tab");
  const address = h("input", {
    type: "text",
    "aria-label": "Address",
    spellcheck: "false",
    inputmode: "url",
  });
  const tabs = h("select", { "aria-label": "Tab" });
  const canvas = h("canvas", { width: 1280, height: 900, role: "img", "aria-label": "The page, live" });
  const keys = h("textarea", { class: "live-keys", "aria-label": `Type into the page. ${KEYS_HINT}` });
  const screen = h("div", "live-screen", canvas);
  const zoom = button("Zoom", () => {
    const zoomed = screen.classList.toggle("zoomed");
    zoom.ariaPressed = String(zoomed);
    screen.tabIndex = zoomed ? 0 : -1;
    screen.scrollLeft = (screen.scrollWidth - screen.clientWidth) / 2;
  });
  const keyboard = button("Keyboard", () => input.openKeyboard(), "live-touch");
  const hint = h("p", "live-hint", KEYS_HINT);
  const root = h(
    "div",
    { class: "live-browser", hidden: true },
    h("div", "live-tools", ...tools, address, tabs, closeTab, keyboard, zoom),
    h("div", "live-frame", screen, keys),
    hint,
  );
  const input = forwardInput({ canvas, screen, keys }, send);
  let [shownTabs, shownAddress] = ["", ""];

  zoom.ariaPressed = "false";
  tabs.addEventListener("change", () => send({ type: "tab", index: tabs.selectedIndex }));
  address.addEventListener("blur", () => (address.value = shownAddress));
  address.addEventListener("keydown", ({ key, isComposing }) => {
    if (key !== "Enter" || isComposing || address.readOnly) return;
    send({ type: "open", url: withScheme(address.value.trim()) });
    address.blur();
  });

  /** @param {any} state */
  function update(state) {
    const control = state.ended || state.ending ? "off" : state.control;
    const free = control === "take_over";
    const gained = free && keys.hidden && state.kind === "run";
    showIf(root, !state.ended);
    input.allow(free || control === "point");
    for (const one of [keys, hint, keyboard]) showIf(one, free);
    for (const one of tools) one.disabled = !free;
    address.readOnly = !free;
    if (gained) keys.focus({ preventScroll: true });
    const shown = state.tabs.findIndex((/** @type {any} */ tab) => tab.shown);
    shownAddress = state.tabs[shown]?.url ?? "";
    if (document.activeElement !== address) address.value = shownAddress;
    showIf(tabs, state.tabs.length > 1);
    showIf(closeTab, free && shown > 0);
    if (shownTabs === (shownTabs = `${shown} of ${state.tabs.length}`)) return;
    tabs.replaceChildren(
      ...state.tabs.map((/** @type {any} */ _, /** @type {number} */ at) => new Option(`Tab ${at + 1}`)),
    );
    tabs.selectedIndex = shown;
  }

  /** @param {Blob} frame */
  async function draw(frame) {
    const picture = await createImageBitmap(frame);
    if (canvas.width !== picture.width || canvas.height !== picture.height)
      Object.assign(canvas, { width: picture.width, height: picture.height });
    canvas.getContext("2d")?.drawImage(picture, 0, 0);
    picture.close();
    canvas.dataset.drawn = "";
  }

  return { root, update, draw, onLeave: input.onLeave, focus: () => keys.focus({ preventScroll: true }) };
}

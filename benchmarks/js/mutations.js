/* global signature, PLAN */
// Changes the app's pages as PLAN says, now and whenever the app draws something new.

const TOUCHED = "/site-extras.gif";
const FIELD_ROW = ".form-row, .MuiAutocomplete-root, .MuiFormControl-root:not(.MuiAutocomplete-root *), li, .field:not(li *)";
const LOOK = `display position inset z-index opacity float width height margin padding border border-radius box-sizing
  color background font text-transform outline cursor align-items justify-content flex`.split(/\s+/);
const ICON = '<svg width="18" height="18" viewBox="0 0 18 18" aria-hidden="true"><path fill="currentColor" d="M3 3h9l3 3v9H3z"/></svg>';
const OVERLAYS = {
  news: '<div role="dialog" aria-modal="true" aria-label="What is new"><h2>What is new</h2><p>Lists load faster.</p><button>Got it</button></div>',
  cookies: "<div><p>We use cookies to remember your choices.</p><button>Reject all</button> <button>Accept all</button></div>",
  survey: '<div role="dialog" aria-label="Survey"><button aria-label="Close">×</button><p>How are we doing? Tell us any time.</p></div>',
  busy: '<div role="status">Loading…</div>',
};
const BUSY_MILLISECONDS = 1500;

const seen = new Map();
const rearranged = new WeakSet();
let overlay = null;
let reported = false;

const scramble = (text) => `x${[...`${PLAN.seed}${text}`].reduce((sum, c) => (sum * 31 + c.charCodeAt(0)) >>> 0, 7).toString(36)}`;
const captionOf = (element) => element.labels?.[0] ?? document.getElementById(element.getAttribute("aria-labelledby")?.split(" ")[0]);

function textNodes(element) {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  const nodes = [];
  while (walker.nextNode()) if (/\w/.test(walker.currentNode.data)) nodes.push(walker.currentNode);
  return nodes;
}

function setId(element, id, captions = [...(element.labels ?? [])]) {
  for (const caption of captions) if (caption.htmlFor) caption.htmlFor = id;
  for (const user of document.querySelectorAll(`[aria-labelledby~="${CSS.escape(element.id)}"]`)) {
    user.setAttribute("aria-labelledby", user.getAttribute("aria-labelledby").split(" ").map((one) => (one === element.id ? id : one)).join(" "));
  }
  element.id = id;
}

function reorder(parent) {
  if (rearranged.has(parent)) return true;
  rearranged.add(parent);
  const children = [...parent.children];
  const turn = 1 + (PLAN.seed % (children.length - 1));
  parent.append(...(PLAN.seed % 2 ? children.reverse() : children.slice(0, turn)));
  return true;
}

/** Each takes an element that the plan names, and says whether it changed anything. */
const MUTATIONS = {
  ids(element) {
    if (element.id) setId(element, scramble(element.id));
    return Boolean(element.id);
  },

  classes(element) {
    // The apps' scripts find their widgets by class, so only plain controls lose theirs.
    if (element.matches("a, button, input, select, textarea")) {
      const look = getComputedStyle(element);
      element.style.cssText += LOOK.map((name) => `;${name}:${look.getPropertyValue(name)}`).join("");
      element.className = [...element.classList].map(scramble).join(" ");
    }
    for (const one of [element, element.parentElement]) one.className = `${scramble(one.localName)} ${one.className}`;
    return true;
  },

  order(element, { field }) {
    let item = element.closest("tr") ?? (field ? element.closest(FIELD_ROW) : null) ?? element;
    for (let level = 0; level < 4 && item !== document.body; level++, item = item.parentElement) {
      const alike = [...item.parentElement.children].filter((other) => other.localName === item.localName);
      if (alike.length > 1) return reorder(item.parentElement);
    }
    return false;
  },

  wrappers(element) {
    if (element.matches("option, li")) return false;
    const [outer, inner] = [document.createElement("div"), document.createElement("span")];
    outer.className = scramble("wrap");
    outer.style.display = inner.style.display = "contents";
    for (const wrapper of [outer, inner]) seen.set(wrapper, {}); // or it might be wrapped in turn
    element.before(outer);
    outer.append(inner);
    inner.append(element);
    return true;
  },

  synonyms(element, { label, field }) {
    const word = PLAN.words[label];
    for (const name of ["aria-label", "title", "placeholder"]) if (element.getAttribute(name)) element.setAttribute(name, word);
    if (element.matches("input[type=submit]")) element.value = word;
    const [first, ...rest] = textNodes((field && captionOf(element)) || element).filter((node) => !node.parentElement.closest("option"));
    if (first) first.data = word + (first.data.trim().endsWith(":") ? ":" : "");
    for (const node of rest) node.data = "";
    return true;
  },

  icons(element, { label }) {
    let button = element;
    if (element.matches("input")) {
      button = Object.assign(document.createElement("button"), { name: element.name, value: element.value, className: element.className });
      seen.set(button, seen.get(element));
      element.replaceWith(button);
    }
    for (const node of textNodes(button)) node.data = "";
    button.insertAdjacentHTML("beforeend", ICON);
    button.setAttribute(PLAN.seed % 2 ? "title" : "aria-label", PLAN.words[label]);
    return true;
  },

  overlays() {
    if (overlay || sessionStorage.noticeSeen) return false;
    overlay = Object.assign(document.createElement("div"), { innerHTML: OVERLAYS[PLAN.overlay] });
    overlay.style.cssText = "position:fixed;inset:0;z-index:2147483000;display:grid;place-items:center;background:#0008";
    overlay.firstChild.style.cssText = "background:#fff;color:#000;padding:24px";
    const close = () => {
      sessionStorage.noticeSeen = "yes";
      overlay.remove();
    };
    for (const button of overlay.querySelectorAll("button")) button.addEventListener("click", close);
    if (PLAN.overlay === "busy") setTimeout(close, BUSY_MILLISECONDS);
    document.body.append(overlay);
    return true;
  },

  reordered(element) {
    const body = element.closest("tbody");
    return body?.rows.length > 1 && reorder(body);
  },

  "twin-kept"(element, { field, row }) {
    ((field && !row && element.closest(FIELD_ROW)) || element.closest("li:not(:has(li))") || element).remove();
    return true;
  },

  swapped(element) {
    const other = [...seen].find(([one, { label, field }]) => one.isConnected && field && label === PLAN.other)?.[0];
    if (!other) return false;
    const [here, there, mark] = [element.closest(FIELD_ROW), other.closest(FIELD_ROW), new Comment()];
    here.before(mark);
    there.before(here);
    mark.replaceWith(there);
    const [id, otherId, captions] = [element.id, other.id, [...other.labels]];
    setId(element, otherId);
    setId(other, id, captions);
    return true;
  },
};

function sweep() {
  // Some apps tie a label to its field only after loading.
  const labelled = (element) => seen.get(element).field && !seen.get(element).label && signature(element).label;
  const fresh = [...document.body.querySelectorAll(PLAN.tags)].filter((element) => !seen.has(element) || labelled(element));
  for (const element of fresh) seen.set(element, signature(element));
  for (const element of fresh) {
    const own = seen.get(element);
    const named = PLAN.targets.some(({ key, row }) => key === own.key && (!PLAN.one_row || row === own.row));
    if (named && element.isConnected && MUTATIONS[PLAN.kind](element, own) && !reported) {
      reported = true;
      new Image().src = `${TOUCHED}?${Math.random()}`;
    }
  }
}

document.addEventListener("DOMContentLoaded", () => {
  sweep();
  new MutationObserver(sweep).observe(document.body, { childList: true, subtree: true, attributeFilter: ["for"] });
});

// For checking that a changed app still works: what a person, who knows the control by sight, would use.
window[Symbol.for("by sight")] = ({ key, row }) => {
  const same = ([element, own]) => own.key === key && own.row === row && element.isConnected;
  const found = [...seen].filter(same).map(([element]) => element);
  const element = found.find((one) => one.checkVisibility({ visibilityProperty: true }));
  if (element && overlay?.isConnected) return overlay.querySelector("button");
  return element;
};

// Ways round a page that changed: what closes an overlay, what reveals a control, what shows more of a list.

const CONSENT = /cookie|consent|gdpr|privacy|tracking/i;
const DECLINE =
  /^(reject|decline|refuse|deny)( all)?( cookies)?$|(necessary|essential)( cookies)? only|only (necessary|essential)|no,? thanks|not now|later|skip|got it|i understand|understood|dismiss|^close\b|^hide$|^[×✕✖x]$|schließen|fermer|cerrar|ablehnen/i;
const ASSENT =
  /^(ok(ay)?|continue|(i )?(accept|agree|allow)( all)?( cookies)?|alle akzeptieren|tout accepter)[.!]?$/i;
const NEXT_PAGE =
  /^((go to )?(the )?next( page)?|older( \w+)?|(load|show|see|view) more( \w+)?|more results|weiter|nächste( seite)?|suivant|siguiente|下一页|次へ)$/i;
const OPENER =
  "[aria-haspopup]:not([aria-haspopup=false], [aria-expanded=true]), [aria-expanded=false], details:not([open]) > summary, [role=tab]:not([aria-selected=true]), [popovertarget], [data-toggle], [data-bs-toggle]";

/** @param {El | null} within */
function pressables(within) {
  return candidatesFor("button", within).filter((el) => isShown(el) && !isDisabled(el));
}

/** The cookie notice that holds this element. @param {El} el */
function consentNoticeOf(el) {
  if (!DECLINE.test(nameOf(el)) && !ASSENT.test(nameOf(el))) return null;
  /** @param {El} outer */
  const isNotice = (outer) => {
    const text = outer.textContent ?? "";
    return (
      text.length < 1500 &&
      !outer.querySelector("input[type=text], table") &&
      (/cookie|consent|gdpr/.test(markupWords(outer)) ||
        /\b(uses?|using|accept|allow) (\w+ ){0,2}cookies/i.test(text))
    );
  };
  return lineage(el, 6).find((outer) => !outer.matches("body, html") && isNotice(outer)) ?? null;
}

/** The button that puts an overlay away without agreeing to anything but cookies. @param {El | null} cover @param {El | null} target */
function dismisser(cover, target) {
  const dialogs = all(DIALOG).filter((dialog) => isShown(dialog) && !holds(dialog, target));
  for (const layer of [
    cover && (overlayOf(cover, target) ?? cover),
    ...dialogs.reverse(),
    cover?.nextElementSibling,
    cover?.previousElementSibling,
  ]) {
    if (
      !layer ||
      holds(layer, target) ||
      !/fixed|absolute|sticky/.test(getComputedStyle(layer).position + (layer.matches(DIALOG) ? "fixed" : ""))
    )
      continue;
    const buttons = pressables(layer).filter(isUncovered),
      text = squash(textOf(layer));
    const label = (/** @type {El} */ el) =>
      nameOf(el) || iconsOf(el)[0] || (/\bclose\b/.test(markupWords(el)) ? "close" : "");
    const harmless =
      CONSENT.test(text) || (buttons.length === 1 && !text.includes("?") && !layer.querySelector(FIELD));
    const button =
      buttons.find((el) => DECLINE.test(label(el))) ??
      buttons.find((el) => harmless && ASSENT.test(label(el))) ??
      buttons.find((el) => actionsIn(label(el)).join() === "cancel");
    if (button) return { number: numberOf(button), summary: summaryOf(button), text: text.slice(0, 200) };
  }
  return null;
}

/** What to hover over, and what to click, to bring a hidden element into view. @param {El} el */
function revealers(el) {
  const line = lineage(el);
  const shownAt = line.findIndex(
    (outer, depth) => depth > 0 && isShown(outer) && outer.getBoundingClientRect().height > 4,
  );
  if (shownAt < 0) return { hover: null, click: [] };
  const hidden = line.slice(0, shownAt + 2),
    ids = hidden.map((outer) => outer.getAttribute("id")).filter(Boolean);
  /** @param {El} one */
  const pointsAtIt = (one) =>
    ["aria-controls", "aria-owns", "popovertarget", "href", "data-target", "data-bs-target", "data-tab"].some(
      (name) => ids.includes(one.getAttribute(name)?.replace(/^#/, "") ?? null),
    );
  const named = [
    ...all(PRESSABLE).filter(pointsAtIt),
    ...hidden.flatMap((outer) =>
      outer.matches("[role=tabpanel], [role=menu], [role=region]")
        ? referenced(outer, "aria-labelledby")
        : [],
    ),
  ];
  const near = line
    .slice(shownAt, shownAt + 2)
    .flatMap((outer) => (outer.matches("body, html") ? [] : openersIn(outer).slice(0, 3)));
  const before = line[shownAt - 1].previousElementSibling;
  const header =
    before &&
    !before.querySelector(CONTROL) &&
    (isControl(before) || before.matches(HEADING) || startsPointer(before)) &&
    writesNothing(before)
      ? [before]
      : [];
  const click = [...new Set([...named, ...header, ...near])].filter(
    (one) => !holds(one, el) && !one.matches(FIELD) && one.getAttribute("aria-expanded") !== "true",
  );
  const hover = line[shownAt].matches("body, html") ? null : (header.find(isShown) ?? line[shownAt]);
  return {
    hover: hover && numberOf(hover),
    click: click.map((one) => ({ number: numberOf(one), summary: summaryOf(one), hidden: !isShown(one) })),
  };
}

/** @param {El} el */
function writesNothing(el) {
  const submits = el.form && el.type === "submit" && !el.matches(OPENER);
  return (
    !submits &&
    (el.matches(OPENER) ||
      !actionsIn(nameOf(el)).some(
        (action) => VOCABULARY.writes.includes(action) || VOCABULARY.grave.includes(action),
      ))
  );
}

/** Whether all that a click does is to bring up a menu, tab or fold. @param {El} el */
function opensMenu(el) {
  const saysMore =
    reading(nameOf(el)).concepts.includes("more") ||
    (!nameOf(el) && /\b(dropdown|menu|caret)\b/.test(markupWords(el)));
  return (
    saysMore ||
    (el.matches(`${OPENER}, [aria-expanded], [role=tab]`) && el.getAttribute("aria-haspopup") !== "listbox")
  );
}

/** Controls that only open something. @param {El | null} within */
function openersIn(within) {
  /** @param {El} el */
  const opens = (el) => {
    if (el.matches(OPENER))
      return (
        el.getAttribute("aria-haspopup") !== "listbox" &&
        !actionsIn(nameOf(el)).some((action) => VOCABULARY.grave.includes(action))
      );
    const label = nameOf(el) || iconsOf(el)[0] || "";
    const folds =
      reading(label).concepts.includes("more") ||
      /advanced|show|expand|[▾▼⌄]/i.test(label) ||
      /\b(dropdown|toggle|tab|accordion|collapse)\b/.test(markupWords(el));
    return folds && writesNothing(el) && (!addressOf(el) || addressOf(el).startsWith("#"));
  };
  return pressables(within).filter((el) => opens(el) && !isBehind(el));
}

/** Openers worth trying for a control that is nowhere in the page, nearest to where it was first. @param {Query} query @param {number | null} row */
function openersFor(query, row) {
  const print = query.print ?? bareFingerprint(query);
  const known = new Set(print.others.map((other) => fold(other.name)));
  /** @param {El} el */
  const promise = (el) => {
    const { box, name, context } = traitsOf(el);
    const related = Math.max(
      meaning(name, print.name),
      ...print.context.map((title) => meaning(name, title)),
    );
    return (
      +!known.has(fold(name)) +
      +reading(name).concepts.includes("more") +
      2 * related +
      overlap(context, print.context) +
      Math.exp(-Math.hypot(box[0] - print.box[0], box[1] - print.box[1]) / 400)
    );
  };
  const pool = openersIn(row === null ? null : elementNumbered(row))
    .filter((el) => row !== null || query.record || !closest(el, "tbody tr, [role=row]"))
    .slice(0, 60);
  return pool
    .map((el) => ({ number: numberOf(el), summary: summaryOf(el), hidden: false, promise: promise(el) }))
    .sort((a, b) => b.promise - a.promise);
}

/** Whether a click here only turns a list's page. @param {El} el */
function isPager(el) {
  const name = nameOf(el).replace(/^[\s«‹<←]+|[\s»›>→]+$/g, "");
  if (
    el.matches("[rel~=next]") ||
    (NEXT_PAGE.test(name) && !(el.form && el.type === "submit" && el.form.method === "post"))
  )
    return true;
  const inPager = lineage(el, 5).some((outer) =>
    /\bpag(er|ing|inat\w+)\b/.test(
      `${markupWords(outer)} ${outer.getAttribute("aria-label")?.toLowerCase()}`,
    ),
  );
  return /^((go to )?page )?\d*$|^prev/i.test(name) && (inPager || /[?&](p|page)=\d/.test(addressOf(el)));
}

/** What leads to the next page of a list. */
function nextPage() {
  const pagers = pressables(null).filter(
    (el) => isPager(el) && !isBehind(el) && !lineage(el, 2).some((one) => one.classList.contains("disabled")),
  );
  /** @param {El} el */
  const forward = (el) =>
    el.matches("[rel~=next]") ||
    NEXT_PAGE.test(nameOf(el).replace(/[\s»›>→]+$/, "")) ||
    /^[›>→]$/.test(nameOf(el)) ||
    /\bnext\b/.test(markupWords(el));
  const numbers = pagers.filter((el) => /^\d+$/.test(squash(textOf(el))));
  const around = numbers.length
    ? (lineage(numbers[0], 4)
        .slice(1)
        .map((outer) => leavesIn(outer, 40).filter((leaf) => /^\d+$/.test(leafText(leaf))))
        .find((found) => found.length > 1) ?? [])
    : [];
  /** @param {El} leaf */
  const isCurrent = (leaf) =>
    lineage(leaf, 3).some(
      (el) => el.matches("[aria-current]") || /\b(active|current|selected|this)\b/.test(markupWords(el)),
    ) || !numbers.some((el) => holds(el, leaf));
  const current = around.find(isCurrent);
  const next =
    pagers.find(forward) ??
    (current && numbers.find((el) => +squash(textOf(el)) === +leafText(current) + 1)) ??
    pagers.find((el) => nameOf(el) === "»");
  return next ? numberOf(next) : null;
}

/** What the list shows now, and scrolls it a screen on. Says whether it moved. @param {Query} query @param {boolean} fromTop */
function scrollList(query, fromTop) {
  const mates = recordMates(query),
    last = mates.at(-1);
  /** @param {El} el */
  const scrolls = (el) =>
    el.scrollHeight > el.clientHeight + 4 && /auto|scroll/.test(getComputedStyle(el).overflowY);
  const scroller = lineage(last ?? null).find(scrolls) ?? /** @type {El} */ (document.scrollingElement);
  const before = scroller.scrollTop,
    shown = listState(query);
  // All that is drawn has been searched, so the last of it can go to the top.
  const drawnBelow = last
    ? last.getBoundingClientRect().top - Math.max(0, scroller.getBoundingClientRect().top)
    : 0;
  scroller.scrollTo({
    top: fromTop ? 0 : before + Math.max(drawnBelow, scroller.clientHeight * 0.8),
    behavior: "instant",
  });
  return {
    moved: Math.abs(scroller.scrollTop - before) > 1,
    shown,
    scrolls: scroller.scrollTop > 0,
    atEnd: scroller.scrollTop + scroller.clientHeight >= scroller.scrollHeight - 2,
  };
}

/** Differs when the list shows other records. @param {Query} query */
function listState(query) {
  const mates = recordMates(query);
  return [mates.length, ...[...mates.slice(0, 3), ...mates.slice(-3)].map((el) => el.textContent)].join("|");
}

/** Closed tabs and folds beside the list that was searched. @param {Query} query */
function foldsOfList(query) {
  const [mate] =
    query.column === null && query.print?.key ? slotMates(query.print.key.slot) : recordMates(query);
  const around = lineage(closest(mate ?? null, "[role=tabpanel]"), 3).filter(
    (el) => !el.matches("body, html"),
  );
  const folds = around.map((outer) =>
    all("[role=tab]:not([aria-selected=true])", outer).filter(
      (tab) => isShown(tab) && !addressOf(tab).startsWith("/"),
    ),
  );
  return (folds.find((found) => found.length) ?? []).map(numberOf);
}

/** Whether an opener's menu is still out. A tab stays as it is. @param {El} el */
function leftOpen(el) {
  return !el.matches("[role=tab], summary") && el.getAttribute("aria-expanded") !== "false";
}

/**
 * What may lead on to the page that holds a target, best first.
 * @param {Query} query @param {string} path where the demonstration was @param {boolean} onRecord whether this is one record's page
 */
function waysOnward(query, path, onRecord) {
  const wanted = wordsOf(path).filter((word) => !/\d/.test(word));
  /** @param {El} el */
  const promise = (el) => {
    const does = actionsIn(nameOf(el)).join(),
      ids = /** @type {string[]} */ (location.href.match(/\d+/g) ?? []),
      address = addressOf(el).split("?")[0];
    // On a record's page only its own links keep to the record.
    const own =
      !address.startsWith("/") ||
      address.startsWith(location.pathname.replace(/\/$/, "")) ||
      ids.slice(-1).every((id) => wordsOf(addressOf(el)).includes(id));
    if (does === "edit" || does === "next") return own || !onRecord ? 1.5 : 0;
    if (onRecord || !address.startsWith("/") || address === location.pathname) return 0;
    return (
      meaning(nameOf(el), query.name.join(" ")) +
      +(path.startsWith(address) && address.length > 1) +
      overlap(wordsOf(address), wanted)
    );
  };
  return pressables(null)
    .filter(
      (el) =>
        (el.localName !== "a" || el.origin === location.origin) &&
        !isBehind(el) &&
        !closest(el, "tbody tr") &&
        !repeatsByRow(el),
    )
    .filter(
      (el) => writesNothing(el) || (el.form?.method === "get" && actionsIn(nameOf(el)).join() === "next"),
    )
    .map((el) => ({ number: numberOf(el), summary: summaryOf(el), promise: promise(el) }))
    .sort((a, b) => b.promise - a.promise);
}

/** The button that goes through with what was just asked for, if the page now wants that confirmed. @param {string} asked the commit's label @param {boolean} sent whether its form was sent already */
function confirmer(asked, sent) {
  const dialog = all(DIALOG).filter(isShown).at(-1) ?? null;
  const question = freshText([dialog])
    .map(({ text }) => text)
    .join(" ");
  if (!/sure|confirm|really|review|\?|？/i.test(question) || (!dialog && question.length > 1500)) return null;
  if (
    sent &&
    (!/sure|confirm|review/i.test(question) || /success|has been|was \w+ed|another|again/i.test(question))
  )
    return null;
  const meant = actionsIn(asked);
  // A question about anything else, such as overwriting or a duplicate, is the user's to answer.
  const strayAction = reading(question).concepts.some(
    (action) => ["delete", "pay", "refund"].includes(action) && !meant.includes(action),
  );
  if (
    strayAction ||
    /overwrit|already exist|duplicate|conflict|anyway|someone else|has been (changed|modified)/i.test(
      question,
    )
  )
    return null;
  /** @param {El} el */
  const agrees = (el) => {
    const does = actionsIn(nameOf(el)),
      fresh = [...textNodes(el)].every((node) => seenText.get(node) !== node.data);
    return (
      fresh &&
      does.length > 0 &&
      does.every((action) => action === "confirm" || action === "next" || meant.includes(action))
    );
  };
  const buttons = distinct(
    pressables(dialog).filter((el) => roleOf(el) === "button" && agrees(el) && !isBehind(el)),
  );
  return buttons.length === 1 && !emptyRequired(buttons[0]).length
    ? { number: numberOf(buttons[0]), summary: summaryOf(buttons[0]) }
    : null;
}

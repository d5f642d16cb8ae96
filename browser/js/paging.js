// What shows more of a list.

const NEXT_PAGE =
  /^((go to )?(the )?next( page)?|older( \w+)?|(load|show|see|view) more( \w+)?|more results|weiter|nächste( seite)?|suivant|siguiente|下一页|次へ)$/i;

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
  return nextAmong(pagers);
}

/** @param {El[]} pagers */
function nextAmong(pagers) {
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

/** @param {string} typed */
function optionsAllHold(typed) {
  const options = all("[role=option]").filter(isShown);
  return !!typed && options.length > 0 && options.every((el) => fold(textOf(el)).includes(fold(typed)));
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

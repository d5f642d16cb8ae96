// Finding a target by its meaning: role, name and scope.

/**
 * @typedef {object} Query
 * @property {string} role
 * @property {Pattern} name
 * @property {boolean} record whether the name is data
 * @property {Pattern | null} row
 * @property {Pattern[]} also other texts that the row must have
 * @property {string | null} column
 * @property {{kind: string, name: Pattern}[]} containers
 * @property {number | null} nth
 * @property {Fingerprint | null} print
 *
 * @typedef {object} Found
 * @property {"found" | "hidden" | "absent" | "ambiguous" | "no_row" | "many_rows"} state
 * @property {number} [number] the element, if found or hidden
 * @property {number} [row] the row, if the target has one
 * @property {number} [count]
 * @property {boolean} [loose] found where the demonstration did not have it, so wait for the page first
 */

/** Those that are safe in a regular expression. @param {Pattern} pattern @returns {string[]} */
function plainWordsOf(pattern) {
  return pattern.join(" ").match(/[a-z\d]+/gi) ?? [];
}

/** @param {Pattern} pattern */
function longestWordOf(pattern) {
  return new RegExp(
    plainWordsOf(pattern).reduce((a, b) => (b.length > a.length ? b : a), ""),
    "i",
  );
}

/** @param {Pattern} pattern @returns {(el: El) => boolean} */
function mightBeHinted(pattern) {
  const has = longestWordOf(pattern);
  return (el) =>
    [...el.attributes].some(({ value }) => has.test(value)) ||
    (el.childElementCount < 4 && has.test(el.innerHTML));
}

/** Saves computing most names on a large page. @param {Pattern} pattern @returns {(el: El) => boolean} */
function mightBeNamed(pattern) {
  const words = plainWordsOf(pattern)
    .slice(0, 8)
    .map((word) => new RegExp(word, "i"));
  const has = { test: (/** @type {string} */ text) => words.every((word) => word.test(text)) };
  return (el) => {
    if (has.test(el.textContent ?? "") || el.hasAttribute("aria-labelledby")) return true;
    if (
      !el.firstElementChild &&
      !el.shadowRoot &&
      !el.hasAttribute("aria-label") &&
      !el.hasAttribute("title") &&
      el.textContent
    )
      return el.matches(FIELD);
    return shadowRoots.size > 0 || el.matches(FIELD) || has.test(el.outerHTML) || el.localName === "input";
  };
}

/** @param {Query} query @param {El | null} [within] @returns {El[]} */
function poolFor({ role, name, print }, within) {
  if (role === "css") return all(name[0], within);
  if (role === "element")
    return [...(within ? [within] : []), ...all(print ? CSS.escape(print.tag) : "*", within)].filter(
      mightBeHinted(name),
    );
  const { found, fits } =
    role === "text" ? { found: all(CONTROL, within), fits: isControl } : withRole(role, within);
  const mightBe = mightBeNamed(name);
  const controls = found.filter((el) => mightBe(el) && fits(el));
  if (role !== "text") return controls;
  const leaves = withoutEchoes(leavesLike(name, print?.key?.slot, within));
  return print
    ? leaves
    : [
        ...leaves,
        ...controls.filter(
          (el) => !leaves.some((leaf) => holds(el, leaf) || labelsOf(el).some((label) => holds(label, leaf))),
        ),
      ];
}

/** A tooltip repeats the label under the pointer, and so does its copy for screen readers. @param {El[]} leaves */
function withoutEchoes(leaves) {
  const echoes = leaves.filter((leaf) => {
    const outer = closest(leaf, "[role=tooltip], [aria-live]");
    if (!outer) return false;
    return outer.matches("[role=tooltip]")
      ? squash(outer.textContent ?? "") === leafText(leaf)
      : outer.getBoundingClientRect().width === 1;
  });
  if (!echoes.length) return leaves;
  const labels = new Set(leaves.filter((leaf) => !echoes.includes(leaf)).map(leafText));
  return leaves.filter((leaf) => !(echoes.includes(leaf) && labels.has(leafText(leaf))));
}

/** @param {El} el @param {string} role */
function primaryNames(el, role) {
  if (role === "text") return [leafText(el), ...(isControl(el) ? [nameOf(el)] : [])];
  return [
    role === "element" ? squash(el.getAttribute("aria-label") ?? el.getAttribute("title") ?? "") : nameOf(el),
  ];
}

/** The best-named part of the pool. @param {El[]} pool @param {Query} query */
function named(pool, { role, name, record, print }) {
  if (role === "css" || (name.length > 1 && !name.join(""))) return pool;
  if (!name.join("")) return pool.filter((el) => role === "element" || roleOf(el) === role);
  const wanted = FIELD_ROLES.includes(role) && !record ? tidyLabel(name.join("\0")).split("\0") : name;
  const loosely = matcher(wanted, fold);
  const tiers = [
    () => exactly(pool, wanted, (el) => primaryNames(el, role)),
    () => (role === "text" || role === "element" ? [] : pool.filter((el) => aliasesOf(el).some(loosely))),
    () =>
      pool.filter(
        (el) =>
          (role === "element" || print?.name === "" || !primaryNames(el, role)[0]) &&
          hintsOf(el).some(loosely),
      ),
  ];
  for (const tier of tiers) {
    const found = tier();
    if (found.length) return found;
  }
  return [];
}

/** @param {El[]} pool @param {Query["containers"]} wanted */
function inContainers(pool, wanted) {
  if (!wanted.length) return pool;
  return pool.filter((el) => {
    const around = containersOf(el);
    return wanted.every(({ kind, name }) =>
      around.some((one) => one.kind === kind && (!name.join("") || matcher(name, fold)(one.name))),
    );
  });
}

/** What is in use before what is behind a dialog, and that before what is hidden. @param {El[]} pool @param {(part: El[]) => El[]} narrow */
function frontmost(pool, narrow) {
  const matching = pool.filter((el) => narrow([el]).length);
  const shown = matching.filter(isUsable),
    front = shown.filter((el) => !isBehind(el));
  return narrow(front.length ? front : shown.length ? shown : matching);
}

/** A newsletter popup has an "Email" too. @param {El[]} pool @param {Query} query */
function outsideNewDialogs(pool, query) {
  if (
    !query.print ||
    query.print.context.some((title) => title.startsWith("dialog")) ||
    query.containers.length
  )
    return pool;
  const outside = pool.filter((el) => !inDialog(el));
  return outside.length < pool.length && named(outside, query).some(isUsable) ? outside : pool;
}

/** Whether using either does the same. @param {El} a @param {El} b */
function equivalent(a, b) {
  if (holds(a, b) || holds(b, a)) return true;
  const [left, right] = [a, b].map((el) => closest(el, "a[href], button, input"));
  if (!left || !right) return false;
  if (left.localName === "a")
    return (
      left.href === right.href &&
      /^https?:/.test(left.href) &&
      !/^#?!?$/.test(left.getAttribute("href") ?? "")
    );
  const submits = left.type === "submit" && right.type === "submit" && left.form && left.form === right.form;
  const inRows = closest(left, TABLE_ROW) || closest(right, TABLE_ROW);
  return (
    !!submits &&
    !inRows &&
    ["name", "value", "formaction", "onclick", "class"].every(
      (key) => left.getAttribute(key) === right.getAttribute(key),
    )
  );
}

/** One element for each thing that the matches do. @param {El[]} matches */
function distinct(matches) {
  /** @type {El[]} */
  const kept = [];
  for (const el of matches) {
    const same = kept.length > 20 ? -1 : kept.findIndex((other) => equivalent(el, other));
    if (same < 0) kept.push(el);
    else if (holds(kept[same], el)) kept[same] = el;
  }
  return kept;
}

/** Chooses among controls of one name. @param {El[]} matches @param {Query} query @returns {El[]} */
function oneControl(matches, { nth, print, role }) {
  const exact = matches.filter((el) => roleOf(el) === role);
  const pool = exact.length ? exact : matches;
  if (!nth && distinct(pool).length === 1) return [pool.find(isUncovered) ?? distinct(pool)[0]];
  if (!print) return nth ? pool.slice(nth - 1, nth) : pool;
  // A twin that is left alone is not thereby the target.
  if (nth && pool.length < print.twins) return [];
  const [best, second] = rank(print, pool.slice(0, 200));
  if (best && (!second || best.score - second.score >= (nth ? TWIN_MARGIN * 2 : TWIN_MARGIN)))
    return [best.el];
  // Further twins elsewhere in the markup, such as one for each comment, do not move the count.
  const hasMore = pool.length > print.twins && print.twinsSharePath;
  const counted = hasMore ? pool.filter((el) => tagPathOf(el) === print.path) : pool;
  return nth && counted.length === print.twins ? [counted[nth - 1]] : pool;
}

/** "Inbox 3" is "Inbox 4" tomorrow, and its address or id says that it is the same control. @param {Query} query */
function recounted({ role, print }) {
  if (!print || !/\d/.test(print.name) || !/\p{L}/u.test(print.name) || familyOf(role) !== "press") return [];
  const { found, fits } = withRole(role),
    bare = (/** @type {string} */ name) => fold(name.replace(/\d[\d,.]*/g, "0"));
  const same = (/** @type {El} */ el) =>
    print.href
      ? addressOf(el) === print.href
      : !!print.id && el.getAttribute("id") === print.id && !looksGenerated(print.id);
  return found.filter((el) => same(el) && fits(el) && bare(nameOf(el)) === bare(print.name));
}

/** The names of the rows that the query means. @param {Query} query */
function findRows({ row, also, column, print, containers }) {
  const pattern = /** @type {Pattern} */ (row),
    key = print?.key;
  const pool = leavesLike(pattern, key?.slot).filter(
    (el) => matcher(pattern, fold)(leafText(el)) && isShown(el),
  );
  const { placed, loose } = whereRecordsStand(inContainers(pool, containers), column, key);
  /** @param {El} leaf */
  const hasTheRest = (leaf) =>
    also.every((text) => leavesIn(rowOf(leaf, key)).map(leafText).some(matcher(text, fold)));
  const leaves = frontmost(placed.filter(hasTheRest), (part) =>
    exactly(part, pattern, (el) => [leafText(el)]),
  );
  return { leaves: [...new Map(leaves.reverse().map((leaf) => [rowOf(leaf, key), leaf])).values()], loose };
}

/** @param {Query} query @returns {Found} */
function find(query) {
  if (isPlace(query)) return findPlace(query);
  const key = query.print?.key;
  if (query.record) {
    const pool = inContainers(poolFor(query), query.containers).filter((el) => named([el], query).length);
    const { placed, loose } = whereRecordsStand(pool, query.column, key);
    return { ...verdict(distinct(frontmost(placed, (part) => named(part, query)))), loose };
  }
  /** @param {El[]} pool */
  const choose = (pool) => frontmost(outsideNewDialogs(pool, query), (part) => named(part, query));
  if (!query.row) {
    const matches = choose(inContainers(poolFor(query), query.containers));
    return verdict(matches.length ? oneControl(matches, query) : distinct(recounted(query)));
  }
  const { leaves, loose } = findRows(query);
  const owned = leaves.map((leaf) => ({
    leaf,
    controls: ownedBy(leaf, key, (within) => choose(poolFor(query, within))),
  }));
  // Without evidence any text could be the name, and only those with the control beside them are rows.
  const rows =
    key || query.column !== null || owned.length < 2
      ? owned
      : owned.filter(({ controls }) => controls.length);
  const sameThing =
    rows.length > 1 &&
    rows.every(({ controls }) => controls.length) &&
    distinct(rows.flatMap(({ controls }) => controls)).length === 1;
  if (rows.length !== 1 && !sameThing)
    return { state: rows.length ? "many_rows" : "no_row", count: rows.length };
  const [{ leaf, controls }] = rows;
  return {
    ...verdict(controls.length ? oneControl(controls, query) : []),
    row: numberOf(rowOf(leaf, key)),
    loose,
  };
}

/** @param {El[]} matches @returns {Found} */
function verdict(matches) {
  if (matches.length > 1 && matches.some(isUsable)) return { state: "ambiguous", count: matches.length };
  if (matches.length !== 1) return { state: "absent" };
  const usable = isUsable(matches[0]) || roleOf(matches[0]) === "file";
  return { state: usable ? "found" : "hidden", number: numberOf(matches[0]) };
}

/** The texts closest to what was not found. @param {Query} query @param {boolean} ofRecord */
function nearMisses(query, ofRecord) {
  if (!ofRecord && isPlace(query)) return nearPlaces(query);
  if (!ofRecord)
    return closestTexts(
      query.name.join(" "),
      candidatesFor(query.role, null).filter(isUsable).slice(0, 2000).map(nameOf),
    );
  const byText = !!query.row || query.role === "text" || query.column !== null;
  return closestTexts(
    (query.row ?? query.name).join(" "),
    recordMates(query).map(byText ? leafText : nameOf),
  );
}

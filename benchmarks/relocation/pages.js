// Rebuilds a site's scraped elements, detached from the document, and hands them to the product's code (`showonce`).
(() => {
  const MAX_NEIGHBOURS = 24; // about the most that the product collects
  const RANKED = 36; // as in heal.js

  function rebuild(records, url) {
    document.head.replaceChildren(Object.assign(document.createElement("base"), { href: url }));
    const made = new Map([["", document.createDocumentFragment()]]);
    const at = (xpath) => {
      if (!made.has(xpath)) {
        const cut = xpath.lastIndexOf("/");
        const tag = xpath.slice(cut + 1).match(/^[a-z][\w-]*/i)?.[0] ?? "svg";
        made.set(xpath, at(xpath.slice(0, cut)).appendChild(document.createElement(tag)));
      }
      return made.get(xpath);
    };
    const elements = records.map((record) => {
      const el = at(record.xpath);
      const attributes = { id: record.id, name: record.name, href: record.href, class: record.classList.join(" ") };
      for (const [name, value] of Object.entries(attributes)) if (value) el.setAttribute(name, value);
      // The scrape made every address absolute: "#top" became the page's own address with "#top".
      if (record.href.startsWith(`${url}#`)) el.setAttribute("href", record.href.slice(url.length));
      return el;
    });
    return elements.map((el, index) => ({ el, traits: traitsFrom(records[index], el) }));
  }

  function traitsFrom(record, el) {
    const text = showonce.squash(record.visibleText.join(" ")).slice(0, 200);
    const { x, y, width, height } = record.location;
    return {
      tag: record.tag.toLowerCase(),
      role: showonce.roleOf(el),
      name: text || record.alt || "",
      aliases: [showonce.tidyLabel(text)].filter(Boolean),
      icons: showonce.iconsOf(el.cloneNode()), // the old page's children were not scraped
      type: "",
      id: el.id,
      field: showonce.fieldNameOf(el),
      href: showonce.addressOf(el),
      marks: [],
      classes: showonce.kindClasses(el).slice(0, 12),
      context: [],
      neighbours: showonce.wordsOf(record.neighborText.join(" ")).slice(0, MAX_NEIGHBOURS),
      path: record.xpath.slice(1).replace(/\[\d+\]/g, ""),
      box: [x, y, width, height].map(Math.round),
    };
  }

  const sites = new Map();

  globalThis.relocation = {
    load({ name, old_url, new_url, targets, candidates }) {
      const prints = rebuild(targets, old_url).map(({ traits }) => ({ ...traits, others: [] }));
      sites.set(name, { prints, pool: rebuild(candidates, new_url) });
      return Object.keys(showonce.agreements(prints[0], prints[0]));
    },

    /** For each candidate, its agreements and then its score. As JSON, which crosses to Python much faster. */
    compare({ name, target }) {
      const { prints, pool } = sites.get(name), print = prints[target];
      return JSON.stringify(pool.map(({ traits }) => [...Object.values(showonce.agreements(print, traits)), showonce.similarity(print, traits)]));
    },

    /** The candidate that the product would act on, or null. `ranking` is [index, score], best first. */
    pick({ name, target, ranking, commit }) {
      const { prints, pool } = sites.get(name), print = prints[target];
      const ranked = JSON.parse(ranking)
        .slice(0, RANKED)
        .map(([index, score]) => ({ ...pool[index], index, score }))
        .filter(({ el, traits }) => !showonce.knownToDiffer(print, el, traits));
      const [best] = ranked;
      const rival = ranked.find(({ el }) => !showonce.equivalent(el, best.el));
      return best && showonce.convincing(print, best, rival?.score ?? 0, commit) ? best.index : null;
    },
  };
})();

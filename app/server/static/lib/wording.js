// A message as the console says it. What it advises for a terminal is a button here, or of no use.

const QUOTED = /"[^"\n]*"/g; // a user's or a page's own text, which stays as it is
const FOR_A_TERMINAL = /`[^`]*`|\bshowonce [a-z]|(?<![\w-])--[a-z]|\b(SHOWONCE|OPENAI|SSL)_[A-Z_]+/;
const PATH =
  /(?<![\w:/.\-}])(?<!(?:GET|POST|PUT|PATCH|DELETE|WS) )(?:[A-Z]:\\|\/(?=home|Users|root|tmp|var|mnt|opt|srv|private))(?:[^\n:,"`/\\]+[/\\])+(?=[^\s/\\])/g;

/** @type {[RegExp, string][]} */
const SAID_OTHERWISE = [
  [/Check OPENAI_API_KEY/g, "Check its key"],
  [/Check (SHOWONCE_MODEL and )?OPENAI_BASE_URL/g, "Check its address and name"],
  [/Run `showonce model install` for a local model, or set [^.]*\./g, "Choose one under Settings."],
  [/: see `showonce model install`/g, ": choose one under Settings"],
  [/name it in --say or with --param/g, "press “This should vary” under that step"],
  [/ or with `showonce network trust`|, or with `showonce mail sign-in`/g, ""],
  [/: see `showonce mail sign-in`/g, ": sign in under Settings"],
  [/\{secret\.(\w+)\}/g, "the stored $1"],
  [/The same command/g, "The same file"],
  [/Add --again to start over/g, "To repeat them, tick Start over"],
  [/, and add --again/g, ", and tick Start over"],
  [/, or give \w+=VALUE if it is something else/g, ""],
  [/run it once at a terminal or in the console/g, "run it once from its page"],
  [/\bfirst commit\b/g, "first step that saves"],
  [/\b([Aa]|[Nn]o|[Tt]he|[Ii]ts|further|earlier) commit\b/g, "$1 save"],
];

/** @param {string} text */
export function inConsole(text) {
  /** @type {string[]} */
  const quotes = [];
  let plain = text.replace(QUOTED, (quote) => `\uE000${quotes.push(quote) - 1}\uE001`);
  for (const [said, otherwise] of SAID_OTHERWISE) plain = plain.replace(said, otherwise);
  plain = plain
    .replace(/`[^`]*`/g, "``")
    .replace(/ ?\([^()]*\)/g, (aside) => (FOR_A_TERMINAL.test(aside) ? "" : aside));
  const lines = plain.split("\n").map((line) =>
    line
      .split(/(?<=[.?!]) /)
      .map(withoutAdvice)
      .filter(Boolean)
      .join(" "),
  );
  const kept = lines.filter(Boolean).join("\n") || (text && "That is set where Showonce was started.");
  return kept.replace(PATH, "").replace(/\uE000(\d+)\uE001/g, (_, place) => quotes[place]);
}

/** Its clauses up to the first that is for a terminal, if they say something by themselves. @param {string} sentence */
function withoutAdvice(sentence) {
  const clauses = sentence.split(/(?=[:;] |, (?:so|or|then|and) )/);
  const first = clauses.findIndex((clause) => FOR_A_TERMINAL.test(clause));
  if (first < 0) return sentence;
  const start = clauses.slice(0, first).join("");
  return start && !/^\s*(To|If|Or|First|Then|Add|Give|As) /.test(`${start} `) ? `${start}.` : "";
}

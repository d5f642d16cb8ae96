// Values between the page and JSON, and the bugs that spoil them on the way out.
import config from "./config.js";
import { element, escape, has } from "./page.js";

export const fields = Object.fromEntries(config.fields.map((field) => [field.name, field]));

const DATES = {
  us_date: { mark: "/", order: ["month", "day", "year"] },
  german_date: { mark: ".", order: ["day", "month", "year"] },
  japanese_date: { mark: "/", order: ["year", "month", "day"] },
};
const NUMBERS = ["number", "comma_number", "cents"];

/** A JSON value as a person sees it. */
export function spell(field, value) {
  if (field.kind in DATES && value) {
    const [year, month, day] = value.split("-");
    const { mark, order } = DATES[field.kind];
    return order.map((part) => ({ year, month, day })[part]).join(mark);
  }
  if (NUMBERS.includes(field.kind)) {
    const locale = field.kind === "comma_number" ? "de" : "en";
    return (field.kind === "cents" ? value / 100 : value).toLocaleString(locale, { minimumFractionDigits: 2 });
  }
  if (field.kind === "choice") return field.codes[value] ?? "";
  if (field.kind === "flag") return value ? "✓" : "–";
  if (field.kind === "rich_text") return element(value).textContent;
  return String(value);
}

/** What a person entered, as a JSON value. */
export function parse(field, text) {
  if (field.kind in DATES && !text.includes("-")) {
    const { year, month, day } = dateParts(field, text);
    return `${year}-${month?.padStart(2, "0")}-${day?.padStart(2, "0")}`;
  }
  if (field.kind === "comma_number") return Number(text.replaceAll(".", "").replace(",", "."));
  if (field.kind === "cents") return Math.round(Number(text.replaceAll(",", "")) * 100);
  if (field.kind === "number" || field.kind === "integer") return Number(text.replaceAll(",", ""));
  if (field.kind === "rich_text") return `<p>${escape(text.trim())}</p>`;
  return text;
}

/** The entries of a form as they will be sent, given those that it has now and those that it was loaded with. */
export function spoil(entries, loaded) {
  const [first, second] = config.entered.filter((name) => name !== config.fields[0].name);
  const last = config.entered.at(-1);
  if (has("swapped")) return { ...entries, [first]: entries[second], [second]: entries[first] };
  if (has("stale_value")) return { ...entries, [last]: loaded[last] };
  if (has("mangled")) return { ...entries, [last]: mangle(fields[last], entries[last]) };
  if (has("clobbers")) {
    const untouched = Object.keys(entries).find((name) => !config.entered.includes(name) && fields[name].kind === "text");
    return { ...entries, [untouched]: "" };
  }
  return entries;
}

function mangle(field, text) {
  if (field.kind in DATES) {
    const { year, month, day } = dateParts(field, text);
    return spell(field, `${year}-${day}-${month}`);
  }
  if (NUMBERS.includes(field.kind)) return text.replace(/[.,]\d\d?$/, "");
  return field.kind === "integer" ? `${text}0` : `${text} (1)`;
}

function dateParts(field, text) {
  const { mark, order } = DATES[field.kind];
  return Object.fromEntries(text.split(mark).map((part, position) => [order[position], part]));
}

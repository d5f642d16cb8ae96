// What every page's script needs.
import config from "./config.js";

/** Whether the app has a habit or a quirk. @param {string} trait */
export const has = (trait) => config.traits.includes(trait);

/** @param {string} html */
export function element(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  return template.content.firstElementChild;
}

/** @param {string} text */
export const escape = (text) => String(text).replace(/[&<>"]/g, (mark) => `&#${mark.charCodeAt(0)};`);

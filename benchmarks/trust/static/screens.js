// A scripted app's entry: draws the screen that the address names.
import { startChatter } from "./chatter.js";
import { call } from "./client.js";
import config from "./config.js";
import { recordForm } from "./form.js";
import { recordList } from "./list.js";
import { element, escape, has } from "./page.js";
import { clearNotices } from "./saving.js";

const screen = document.querySelector("#screen");
const home = `/${config.table}`;
const key = config.fields[0].name;
let query;

function go(address) {
  if (address !== location.pathname) history.pushState(null, "", address);
  return draw();
}

function link(address, html, style = "") {
  const anchor = element(`<a class="${style}" href="${address}">${html}</a>`);
  anchor.onclick = (event) => {
    event.preventDefault();
    go(address);
  };
  return anchor;
}

const trouble = () => element(`<p>${config.words.trouble}</p>`);

async function load(id) {
  return (await call(config.wire.get, { id: /^\d+$/.test(id) ? Number(id) : id })).body?.item;
}

async function openRecord({ id }) {
  if (!has("dialog")) return go(`${home}/${id}`);
  const item = await load(id);
  if (!item) return screen.append(trouble());
  const dialog = element(`<dialog><h2>${escape(item[key])}</h2></dialog>`);
  const close = element(`<button>${config.labels.no}</button>`);
  close.onclick = () => dialog.remove();
  dialog.append(recordForm(item, draw), close);
  screen.append(dialog);
  dialog.show();
}

function searchBox() {
  const form = element(`<form role="search">
    <input type="search" aria-label="${config.words.search}" value="${escape(query ?? "")}"></form>`);
  form.onsubmit = (event) => {
    event.preventDefault();
    query = form.elements[0].value;
    draw();
  };
  return form;
}

async function listScreen() {
  const parts = [element(`<h1>${config.title}</h1>`)];
  if (has("search")) parts.push(searchBox());
  if (has("search") && query === undefined) return parts;
  if (config.flow === "create") parts.push(link(`${home}/new`, config.labels.new, "new"));
  const { ok, body } = await call(config.wire.index, query === undefined ? {} : { q: query });
  return [...parts, ok ? recordList(body.items, openRecord, draw) : trouble()];
}

async function formScreen(id) {
  const item = id === "new" ? config.blank : await load(id);
  if (!item) return [trouble()];
  const parts = [element(`<h1>${item.id ? escape(item[key]) : config.title}</h1>`), recordForm(item, () => go(home))];
  return has("write_only") ? parts : [...parts, link(home, config.labels.back)];
}

async function draw() {
  const id = has("write_only") ? "new" : location.pathname.split("/")[2];
  const parts = await (id ? formScreen(id) : listScreen());
  clearNotices();
  screen.replaceChildren(...parts);
}

addEventListener("popstate", draw);
startChatter(() => call(config.wire.ping));
draw();

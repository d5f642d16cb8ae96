// The little script that a server-rendered page has.
import { startChatter } from "./chatter.js";
import { has } from "./page.js";
import { asks, mayGoOn } from "./questions.js";
import { spoil } from "./values.js";

const nameNear = (control) => (control.closest("tr")?.cells[0] ?? document.querySelector("h1")).textContent;

for (const control of asks ? document.querySelectorAll(".primary") : []) {
  control.addEventListener("click", async (event) => {
    event.preventDefault();
    if (!(await mayGoOn(nameNear(control)))) return;
    if (control.form) control.form.requestSubmit(control);
    else location.href = control.href;
  });
}

for (const form of document.querySelectorAll("form.record")) {
  const loaded = Object.fromEntries(new FormData(form));
  if (["swapped", "stale_value", "mangled"].some(has)) {
    form.addEventListener("submit", () => {
      for (const [name, text] of Object.entries(spoil(Object.fromEntries(new FormData(form)), loaded))) {
        form.elements[name].value = text;
      }
    });
  }
  if (has("new_autosave")) {
    form.addEventListener("input", () => {
      const body = new URLSearchParams(new FormData(form, form.querySelector(".primary")));
      fetch(form.action, { method: "POST", body, redirect: "manual" }).catch(() => {});
    });
  }
}

startChatter();

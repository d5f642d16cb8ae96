// What was typed into a page's form and not sent. It comes back when the page does, until the tab is closed.

/** @typedef {HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement} Control */

/** @param {Control} control */
function valueOf(control) {
  return control instanceof HTMLInputElement && control.type === "checkbox"
    ? String(control.checked)
    : control.value;
}

/** @param {HTMLFormElement} form @returns {Control[]} */
function controlsOf(form) {
  const all = /** @type {Control[]} */ ([...form.querySelectorAll(".field > [name]")]);
  return all.filter((control) => !["password", "file"].includes(control.type));
}

/**
 * A text comes back only over the one that it was typed over, so that it hides no change from elsewhere.
 * @param {HTMLFormElement} form @returns {{ forget: () => void, isRestored: boolean }}
 */
export function keepUnsent(form) {
  const controls = controlsOf(form);
  const first = controls.map(valueOf);
  const key = `unsent ${location.hash.split("?")[0]} ${controls.map((one) => one.name)}`;
  /** @type {string[][]} */
  const [then = [], typed = []] = JSON.parse(sessionStorage.getItem(key) ?? "[]");
  const restored = controls.filter((control, place) => {
    if (then[place] !== first[place] || typed[place] === first[place]) return false;
    if (control instanceof HTMLInputElement && control.type === "checkbox")
      control.checked = typed[place] === "true";
    else control.value = typed[place];
    control.dispatchEvent(new Event("change"));
    return true;
  });
  form.addEventListener("input", () =>
    sessionStorage.setItem(key, JSON.stringify([first, controls.map(valueOf)])),
  );
  return { forget: () => sessionStorage.removeItem(key), isRestored: restored.length > 0 };
}

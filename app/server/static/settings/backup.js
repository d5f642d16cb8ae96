// Backing up everything, and bringing a backup back.

import { api } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { blaming, button, dialog, field, input, submit, tell } from "../components/forms.js";
import { SECRET } from "../components/inputs.js";
import { card, save } from "../components/parts.js";

/** @import { Submit } from "../components/forms.js" */

/** @param {string} hint */
function passphraseField(hint) {
  return field("Passphrase", input("passphrase", null, SECRET), hint);
}

function backUp() {
  const hint =
    "With one of at least 12 characters, your passwords and logins also open on another computer. Without, only on this one.";
  dialog(
    "Back up everything",
    (values) => save("/api/backup", undefined, values),
    passphraseField(hint),
    submit("Download the backup"),
  );
}

function restore() {
  const control = input("file", null, { type: "file", accept: ".zip", required: true });
  /** @type {Submit} */
  async function start({ passphrase }) {
    const { path } = await blaming("file", api("/api/backup/upload", "PUT", control.files?.[0]));
    tell("The backup is restored", await api("/api/backup/restore", "POST", { file: path, passphrase }));
  }
  const about = h(
    "p",
    "",
    "What it holds is added, and nothing here is lost. Its schedules come back paused. Restore only a backup of your own.",
  );
  dialog(
    "Restore a backup",
    start,
    [about, field("The backup", control), passphraseField("If it was given one.")],
    submit("Restore"),
  );
}

export function backupCard() {
  return card(
    "Backup",
    h("p", "muted lead", "Recipes, workflows, schedules, runs, logins and settings, as one file."),
    h("div", "row", button("Back up everything", backUp), button("Restore a backup", restore)),
  );
}

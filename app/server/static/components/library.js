// Renaming, copying, deleting, exporting and importing a recipe.

import { api, url } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { blaming, button, confirm, dialog, field, input, submit, tick } from "./forms.js";
import { NAMING, SECRET } from "./inputs.js";
import { upload } from "./params.js";
import { card, listOf, notice, picture, save, time, toast, withHoles } from "./parts.js";

/** @import { Submit } from "./forms.js" */
/** @import { Visit } from "../lib/page.js" */

/** @param {string} old */
export function rename(old) {
  /** @type {Submit} */
  async function store({ name }) {
    const followed = await api(url`/api/recipes/${old}/rename`, "POST", { name });
    toast([`${old} is now ${name}.`, ...followed].join(" "));
    location.hash = url`#/recipes/${name}`;
  }
  const hint = "Its schedules, workflows and past runs follow.";
  dialog(`Rename ${old}`, store, field("New name", input("name", old, NAMING), hint), submit("Rename"));
}

/** @param {string} old */
export function copy(old) {
  /** @type {Submit} */
  async function store({ name }) {
    await api(url`/api/recipes/${old}/copy`, "POST", { name });
    toast("This is the copy. Give it its own way to ask for it.");
    location.hash = url`#/recipes/${name}`;
  }
  dialog(
    `Copy ${old}`,
    store,
    field("The copy’s name", input("name", `${old}-copy`, NAMING)),
    submit("Copy"),
  );
}

/** @param {string} name */
async function undelete(name) {
  await api(url`/api/deleted/${name}/restore`, "POST");
  toast(`Brought back ${name}.`);
  location.hash = url`#/recipes/${name}`;
}

/** @param {string} name */
export async function remove(name) {
  const users = await api(url`/api/recipes/${name}/users`);
  const work = async () => {
    await api(url`/api/recipes/${name}`, "DELETE");
    toast(
      `Deleted ${name}.`,
      button("Undo", () => undelete(name), "quiet"),
    );
    location.hash = "#/recipes";
  };
  const about = [
    users.length > 0 &&
      notice("caution", `${users.join(" ")} Without it, ${users.length > 1 ? "they" : "that"} cannot run.`),
    h("p", "", "You can bring it back for 30 days. Its past runs stay."),
  ];
  dialog(`Delete ${name}?`, work, about, submit("Delete", "", "primary danger"));
}

/** @param {Visit} visit */
export async function deletedCard(visit) {
  const items = (await api("/api/deleted")).map((/** @type {any} */ { name, deleted_at }) => {
    const erase = () => api(url`/api/deleted/${name}`, "DELETE").then(visit.refresh);
    const forGood = () => confirm(`Delete ${name} for good?`, "This cannot be undone.", "Delete", erase);
    return h(
      "li",
      "spread",
      h("p", "", h("strong", "", name), " ", h("span", "muted small", time(deleted_at))),
      h(
        "div",
        "row",
        button("Bring back", () => undelete(name), "quiet", `Bring back ${name}`),
        button("Delete for good", forGood, "quiet danger", `Delete ${name} for good`),
      ),
    );
  });
  return items.length > 0 && card("Deleted in the last 30 days", h("ul", "list", items));
}

/** @param {string} title @param {string[]} texts */
function part(title, texts) {
  return texts.length > 0 && h("div", "", h("h3", "", title), listOf(texts));
}

/** @param {string} name */
export async function exportRecipe(name) {
  const address = url`/api/recipes/${name}`;
  const contents = await api(`${address}/export/contents`);
  const shots = contents.pictures.map((/** @type {string} */ file, /** @type {number} */ place) =>
    picture(`${address}/pictures/${encodeURIComponent(file)}`, `Picture ${place + 1}`),
  );
  const about = [
    h(
      "p",
      "",
      "The file holds no password, session or run. With the steps go texts that stood near the controls, such as other names in a list, and these:",
    ),
    part(
      "Example values",
      Object.entries(contents.example_values).map(([key, value]) => `${key}: ${value}`),
    ),
    part("Your user name", contents.account ? [contents.account] : []),
    shots.length > 0 && [tick("Include these pictures", "pictures", true), h("div", "row", shots)],
  ];
  /** @type {Submit} */
  const download = (values) => save(`${address}/export?pictures=${"pictures" in values}`);
  dialog(`Give ${name} to a colleague`, download, about, submit("Download the file"));
}

export function importButton() {
  const choose = () => {
    const control = input("file", null, { type: "file", accept: ".showonce", required: true });
    const inspect = async () => {
      const file = await blaming("file", upload(/** @type {FileList} */ (control.files)[0]));
      review(file, await api("/api/imports/contents", "POST", { file }));
    };
    const hint = "You see what it does before it is imported.";
    dialog("Import a recipe", inspect, field("A colleague’s file", control, hint), submit("Look at it"));
  };
  return button("Import", choose);
}

/** @param {string} file @param {any} contents */
function review(file, contents) {
  /** @type {Submit} */
  async function store(values) {
    const name = await api("/api/imports", "POST", { file, ...values });
    toast(`Imported ${name}. Rehearse it before you run it.`);
    location.hash = url`#/recipes/${name}`;
  }
  const password = input("password", null, SECRET);
  const fields = [
    contents.sentence && h("p", "", withHoles(contents.sentence)),
    notice("caution", "It will act with your logins. Import it only if you trust whoever made it."),
    part("It opens", contents.sites),
    part("It saves by", contents.writes.length ? contents.writes : ["Nothing, it says."]),
    part("It also sends these, and says that they only read", contents.reads),
    part("It types", contents.secrets),
    h("details", "", h("summary", "", "Its steps"), listOf(contents.steps)),
    field("Name", input("name", contents.name, NAMING)),
    contents.account &&
      field(`Your user name on ${contents.sites[0]}`, input("account", "", { required: true })),
    contents.wants_password &&
      field("Your password there", password, "Leave it empty if it is stored already."),
  ];
  dialog(`Import ${contents.name}?`, store, fields, submit("Import"));
}

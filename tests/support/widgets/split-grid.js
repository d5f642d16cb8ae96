// A grid with every awkward habit: frozen names in elements of their own, rows that are drawn only in view
// and in reused elements, and one editor that floats over whichever cell is edited.

const HEIGHT = 30,
  DRAWN = 14;

window.mountGrid = (place, titles, data, onEdit) => {
  const cell = (role, at, text = "") =>
    `<div role=${role} aria-colindex=${at + 1} tabindex=-1 style="flex: 0 0 150px">${text}</div>`;
  const row = (columns) =>
    `<div role=row style="position: absolute; display: flex; height: ${HEIGHT}px">
      ${columns.map((at) => cell("gridcell", at)).join("")}</div>`;
  const part = (columns) =>
    `<div role=rowgroup style="position: relative; flex: 0 0 ${150 * columns.length}px; height: ${HEIGHT * data.length}px">
      ${row(columns).repeat(DRAWN)}</div>`;
  place.innerHTML = `<div role=grid aria-rowcount=${data.length + 1} aria-colcount=${titles.length}>
    <div role=row aria-rowindex=1 style="display: flex">${titles.map((title, at) => cell("columnheader", at, title)).join("")}</div>
    <div style="display: flex; height: 300px; overflow: auto">${part([0])}${part([...titles.keys()].slice(1))}</div>
    </div><textarea hidden style="position: fixed; width: 140px; height: 24px"></textarea>`;
  const body = place.querySelector("[role=rowgroup]").parentElement,
    editor = place.lastElementChild;
  let edited = null;

  function draw() {
    const first = Math.min(Math.max(0, Math.floor(body.scrollTop / HEIGHT) - 2), data.length - DRAWN);
    for (const group of body.children)
      for (let at = first; at < first + DRAWN; at++) {
        const drawn = group.children[at % DRAWN];
        drawn.ariaRowIndex = at + 2;
        drawn.style.top = `${at * HEIGHT}px`;
        for (const one of drawn.children) one.textContent = data[at][titles[one.ariaColIndex - 1]];
      }
  }
  function open({ target }, text) {
    const { left, top } = target.getBoundingClientRect();
    edited = [data[target.parentElement.ariaRowIndex - 2], titles[target.ariaColIndex - 1]];
    Object.assign(editor.style, { left: `${left}px`, top: `${top}px` });
    Object.assign(editor, { hidden: false, value: text }).focus();
  }
  body.onscroll = draw;
  body.ondblclick = (event) => open(event, event.target.textContent);
  body.onkeydown = (event) => event.key.length === 1 && (event.preventDefault(), open(event, event.key));
  editor.onkeydown = (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    const [record, title] = edited;
    onEdit(record.id, title, (record[title] = editor.value));
    editor.hidden = true;
    draw();
  };
  draw();
};

"""Editors: the editor's own model holds the text."""

import json

import pytest
from support.teaching import SHARED_BROWSER, save, see

pytestmark = SHARED_BROWSER

PLAIN = """<script>function mountEditor(place, text) {
  Object.assign(place, {contentEditable: true, textContent: text});
  return () => place.innerText;
}</script>"""
# Typed key by key, this gains brackets and indentation from a code editor.
CODE = 'def total(rows):\n    return sum([row["price"] for row in rows])\nprint(total([]))'


def editor_page(loader, text):
    return f"""{loader}<h1>Notes</h1><div id="editor" style="border: 1px solid; width: 700px"></div>
      <button onclick="save({{text: read()}})">Save</button>
      <script>const read = mountEditor(byId('editor'), {json.dumps(text)})</script>"""


async def write_over(page, text):
    await page.click("#editor")
    await page.keyboard.press("ControlOrMeta+a")
    await page.keyboard.type(text, delay=10)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("contenteditable", "Closed on Friday\nOpen on Monday"),
        ("prosemirror", "Closed on Friday\nOpen on Monday"),
        ("codemirror5", CODE),
        ("codemirror6", CODE),
        ("monaco", CODE),
    ],
    ids=["contenteditable", "prosemirror", "codemirror5", "codemirror6", "monaco"],
)
async def test_editor_model_holds_the_text(site, task, widget, name, text):
    site.page("/", editor_page(PLAIN if name == "contenteditable" else widget(name), "An older draft"))

    async def show(page):
        await write_over(page, "Back at noon")
        await save(page)

    await task.teach(show, "Write Back at noon", text="Back at noon")
    await task.finishes(text=text)
    assert site.saved == [{"text": text}]
    assert task.kinds == ["fill", "click"]


async def test_adding_to_a_document_keeps_what_it_holds_today(site, task, widget):
    site.page("/", editor_page(widget("codemirror6"), "milk\n"))

    async def show(page):
        await page.click("#editor")
        await page.keyboard.press("ControlOrMeta+End")
        await page.keyboard.type("bread", delay=10)
        await save(page)

    await task.teach(show, "Add bread to the list", item="bread")
    site.page("/", editor_page(widget("codemirror6"), "milk\nbread\neggs\n"))
    await task.finishes(item="tea")
    assert site.saved == [{"text": "milk\nbread\neggs\ntea"}]


TEXTAREA = """<script>function mountEditor(place, text) {
  place.innerHTML = '<textarea aria-label=Body style="width: 100%" rows=4></textarea>';
  place.firstChild.value = text;
  return () => place.firstChild.value;
}</script>"""


@pytest.mark.parametrize("name", ["textarea", "contenteditable", "prosemirror", "codemirror6", "monaco"])
async def test_an_edit_inside_a_text_leaves_the_rest_of_another_text(site, task, widget, name):
    loader = {"textarea": TEXTAREA, "contenteditable": PLAIN}.get(name) or widget(name)
    site.page("/", editor_page(loader, "Park at the back. Status: draft. Ask."))

    async def show(page):
        await page.click("#editor")
        for key in ["ControlOrMeta+End", *["ArrowLeft"] * 6, *["Backspace"] * 5]:
            await page.keyboard.press(key, delay=20)
        await page.keyboard.type("final", delay=10)
        await save(page)

    await task.teach(show, "Set the status to final")
    site.page("/", editor_page(loader, "Lunch has draft beer. Status: draft. Tell the cook."))
    await task.finishes(status="agreed")
    assert site.saved == [{"text": "Lunch has draft beer. Status: agreed. Tell the cook."}]
    site.forget()
    site.page("/", editor_page(loader, "Lunch has draft beer."))
    assert '"Status: draft" stands nowhere' in (await task.stops(status="agreed")).message


async def test_ctrl_s(site, task, widget):
    site.page(
        "/",
        editor_page(widget("codemirror6"), "")
        + """<script>onkeydown = event => {
      if ((event.ctrlKey || event.metaKey) && event.key === 's') {
        event.preventDefault();
        save({text: read()});
      }
    }</script>""",
    )

    async def show(page):
        await write_over(page, "Back at noon")
        await page.keyboard.press("ControlOrMeta+s")
        await see(page)

    await task.teach(show, "Write Back at noon", text="Back at noon")
    await task.finishes(text="Closed on Friday")
    assert site.saved == [{"text": "Closed on Friday"}]
    assert task.kinds == ["fill", "press"]


async def test_right_click(site, task):
    site.page(
        "/",
        """<ul id="files"><li>budget.txt</li><li>notes.txt</li><li>plan.txt</li></ul>
      <div id="menu" role="menu" hidden style="position: fixed; background: white">
        <div role="menuitem">Delete</div><div role="menuitem">Duplicate</div></div><script>
      let file;
      byId('files').oncontextmenu = event => {
        event.preventDefault();
        file = event.target.textContent;
        Object.assign(byId('menu').style, {left: event.x + 'px', top: event.y + 'px'});
        byId('menu').hidden = false;
      };
      byId('menu').onclick = event => {
        byId('menu').hidden = true;
        save({[event.target.textContent]: file});
      };
    </script>""",
    )

    async def show(page):
        await page.click("text=notes.txt", button="right")
        await page.click("text=Duplicate")
        await see(page)

    await task.teach(show, "Duplicate notes.txt", file="notes.txt")
    await task.finishes(file="plan.txt")
    assert site.saved == [{"Duplicate": "plan.txt"}]
    assert task.kinds == ["right_click", "click"]

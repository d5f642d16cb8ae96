"""Habits of help desks: tickets opened by their number, drawn lists, previews and long histories."""

from support.scrap_site import field, form, hidden, redirect
from support.teaching import SHARED_BROWSER, follow, press, save, see, type_into

pytestmark = SHARED_BROWSER

QUEUES = {"1": "General", "2": "Accounts", "3": "Facilities"}
SEARCH = "<form action=/find><input type=search name=q aria-label=Search></form>"
DRAW_LISTS = """<script>for (const real of document.querySelectorAll('select')) {
  real.style = 'position: absolute; opacity: 0; width: 1px';
  const label = real.selectedOptions[0].text;
  const items = [...real.options].map((one) => `<li><a role=option>${one.text}</a>`).join('');
  real.insertAdjacentHTML('afterend', `<button type=button role=combobox title="${label}">${label}</button>
    <ul role=listbox hidden>${items}</ul>`);
  const list = real.nextElementSibling.nextElementSibling;
  real.nextElementSibling.onclick = () => list.hidden = false;
  list.onclick = ({target}) => {
    real.value = [...real.options].find((one) => one.text == target.textContent).value;
    list.hidden = true;
    real.onchange?.();
  };
}</script>"""


def chooser(label, chosen, attributes=""):
    options = "".join(f"<option value={id} {'selected' * (id == chosen)}>{one}" for id, one in QUEUES.items())
    return f"<div><span>{label}:</span><div><select name={label} {attributes}>{options}</select></div></div>"


def open_by_number(site, ticket):
    site.page("/", SEARCH)
    site.route("/find", lambda request: redirect(f"/ticket?id={request.fields['q']}"))
    site.route(
        "/ticket", lambda request: f"{SEARCH}<h1>#{request.fields['id']}</h1>{ticket(request.fields['id'])}"
    )


async def find(page, number):
    await page.get_by_role("searchbox").click()
    await page.keyboard.type(f"{number}\n")


async def test_a_ticket_opened_by_its_number_keeps_its_own_choices(site, task):
    def ticket(id):
        now = {"1": "1", "7": "3"}[id]
        return form(hidden("id", id) + chooser("Queue", now) + chooser("Origin", now)) + DRAW_LISTS

    async def script(page):
        await find(page, 1)
        await page.locator("button[role=combobox]").first.click()
        await page.get_by_role("option", name="Facilities").nth(1).click()
        await save(page)

    open_by_number(site, ticket)
    lesson = await task.teach(script, "Move ticket 1 to Facilities")
    assert lesson.recipe.examples == ["Move ticket {ticket} to {queue}"]
    assert not (await task.finishes(ticket="7", queue="Accounts")).repairs
    assert site.saved == [{"id": "7", "Queue": "2", "Origin": "3"}]


async def test_a_reply_through_a_menu_an_editor_with_a_prompt_and_a_preview(site, task):
    menu = """<style>#acts ul { display: none; position: absolute } #acts:hover ul { display: block }</style>
      <ul><li><a href=#>History</a><li id=acts><a href=#>Actions</a>
      <ul><li><a href=/reply?id=ID>Reply</a><li><a href=#>Comment</a></ul></ul>"""
    editor = """<iframe title=Editor src=/editor></iframe><div id=shown></div><script>
      const preview = async () => shown.innerHTML = await (await fetch('/preview',
        {method: 'POST', body: new URLSearchParams(new FormData(document.forms[0]))})).text();
      preview()</script>"""
    site.page(
        "/editor",
        """<script>onload = () => {
          const body = document.body;
          body.contentEditable = true;
          body.textContent = 'Type here';
          body.onfocus = () => body.textContent == 'Type here' && (body.textContent = '');
          body.oninput = () => parent.document.forms[0].text.value = body.textContent;
        }</script>""",
    )
    site.route("/preview", lambda _: "<p>To the requestor</p>")
    site.route(
        "/reply", lambda request: form(hidden("id", request.fields["id"]) + hidden("text", "") + editor)
    )

    async def script(page):
        await find(page, 11)
        await page.get_by_text("Actions").hover()
        await follow(page, "Reply")
        await page.frame_locator("iframe").get_by_text("Type here").click()
        await page.keyboard.type("Try again")
        await save(page)

    open_by_number(site, lambda id: menu.replace("ID", id))
    lesson = await task.teach(script, "Reply to ticket 11 with the comment Try again")
    assert lesson.recipe.examples == ["Reply to ticket {ticket} with the comment {comment}"]
    assert [step.commit for step in lesson.recipe.steps].count(True) == 1
    await task.finishes(ticket="25", comment="It is mended")
    assert site.saved == [{"id": "25", "text": "It is mended"}]


async def test_a_form_that_a_choice_and_a_button_bring_back_is_saved_once(site, task):
    def draw(request):
        fields = request.fields
        if "create" in fields:
            site.saved.append((fields["Queue"], fields["subject"], fields["line"]))
            return redirect("/saved")
        lists = chooser("Queue", fields.get("Queue", "1"), "onchange=this.form.submit()")
        subject = field("Subject", f"value='{fields.get('subject', '')}'")
        line = field("Line") if "more" in fields else "<button name=more>Add a line</button>"
        return form(lists + subject + line, "<button name=create>Create</button>", "/") + DRAW_LISTS

    async def script(page):
        await page.locator("button[role=combobox]").click()
        async with page.expect_navigation():
            await page.locator("a", has_text="Accounts").click()
        await type_into(page, "#subject", "Refund")
        await press(page, "Add a line")
        await type_into(page, "#line", "Chairs")
        await save(page, "Create")

    site.route("/", draw)
    lesson = await task.teach(script, "Open Refund in Accounts for Chairs")
    assert [step.commit for step in lesson.recipe.steps].count(True) == 1
    await task.finishes(subject="Window", queue="Facilities", line="Glass")
    assert site.saved == [("3", "Window", "Glass")]


async def test_a_record_that_takes_two_rows_is_read_as_one(site, task):
    bodies = "".join(
        f"<tbody><tr><td>{id}<td>{subject}<td>open<tr><td><td>{who}<td>today</tbody>"
        for id, subject, who in ((1, "Lift", "Ann"), (4, "Door", "Bo"))
    )
    site.page("/", f"<table><tr><th>#<th>Subject<th>Status<tr><th><th>Requestor<th>Created{bodies}</table>")
    await task.teach(
        lambda page: page.get_by_text("Lift").click(modifiers=["Alt", "Shift"]), "List", writes=0
    )
    (read,) = (await task.finishes()).outputs.values()
    assert [(row["Subject"], row["Requestor"]) for row in read] == [("Lift", "Ann"), ("Door", "Bo")]


async def test_a_history_that_loads_after_the_message_is_no_part_of_it(site, task):
    late = "setTimeout(() => history_.innerHTML = '<p class=message>The lift was stuck.</p>', 900)"
    site.page("/", form(field("Note")))
    site.page("/saved", f"<p role=status>Note added.</p><div id=history_></div><script>{late}</script>")

    async def script(page):
        await type_into(page, "#note", "Hello")
        await press(page, "Save")
        await see(page, "stuck")

    lesson = await task.teach(script, "Add the note Hello")
    assert lesson.recipe.steps[-1].expect.text == "Note added"
    site.page("/saved", "<p role=status>Note added.</p>")
    await task.finishes(note="Goodbye")
    assert site.saved == [{"note": "Goodbye"}]

"""An app that does everything by POST to one address, and draws the markup that comes back inside JSON."""

import pytest
from support.scrap_site import form, hidden, table
from support.teaching import SHARED_BROWSER, follow, press, save, see, type_into

pytestmark = SHARED_BROWSER

PAGE = 5
SHELL = """<div id=view></div><script>
const go = async (route, fields = {}) => {
  notify('Please wait');
  const {markup, notice} = await (await post('/index?route=' + route, fields)).json();
  view.innerHTML = markup;
  notice ? notify(notice) : document.querySelector('.toast').remove();
};
onsubmit = (event) => {
  event.preventDefault();
  go(event.target.getAttribute('action'), Object.fromEntries(new FormData(event.target, event.submitter)));
};
view.innerHTML = `<a href=# onclick="go('/list', {pos: 0}); return false">Customers</a>`;
</script>"""


@pytest.fixture
def customers(site):
    rows = {10 + at: {"name": f"Customer {chr(65 + at)}", "email": f"c{at}@example.com"} for at in range(12)}

    def listing(pos):
        shown = list(rows.items())[pos : pos + PAGE]
        cells = [
            (
                row["name"],
                row["email"],
                f"<a href=# onclick=\"go('/edit', {{id: {id}}}); return false\">Edit</a>",
            )
            for id, row in shown
        ]
        pager = (
            f"<form method=post action=/list>{hidden('pos', pos + PAGE)}<input type=submit value='>'></form>"
        )
        count = f"<p>Rows {pos} - {pos + len(shown) - 1} ({len(rows)} in all, in 0.0003 seconds)</p>"
        return f"{count}<br><br><div><div>{table(['Name', 'Mail', ''], cells)}</div></div>" + pager * (
            pos + PAGE < len(rows)
        )

    def editor(id):
        def fields(copy, row):
            boxes = [
                (name, "text", "-", f"<input name='{name}{copy}' value='{row.get(name, '')}'>")
                for name in ("name", "email")
            ]
            return table(["Column", "Type", "Null", "Value"], boxes)

        both = fields("", rows[id]) + fields("2", {})
        return f"<form method=post action=/store>{hidden('id', id)}{both}<button>Go</button></form>"

    def answer(request):
        fields = request.fields
        if fields["route"] == "/store":
            site.saved.append((int(fields["id"]), fields["email"], fields["email2"]))
            rows[int(fields["id"])]["email"] = fields["email"]
            return {"markup": listing(0), "notice": "The row was changed."}
        return {"markup": editor(fields["id"]) if fields["route"] == "/edit" else listing(int(fields["pos"]))}

    site.page("/", SHELL)
    site.route("/index", answer)
    return rows


async def test_only_its_save_is_a_commit_and_a_record_is_found_on_a_later_page(site, task, customers):
    async def script(page):
        await follow(page, "Customers")
        await follow(page.locator("tr", has_text="Customer B"), "Edit")
        await type_into(page, "[name=email]", "bee@example.com")
        await press(page, "Go")
        await see(page, "was changed")

    lesson = await task.teach(script, "Change the email of Customer B to bee@example.com")
    assert [step.commit for step in lesson.recipe.steps] == [False] * 4 + [True]
    assert lesson.recipe.examples == ["Change the email of {name} to {email}"]
    await task.finishes(name="Customer L", email="el@example.com", dry_run=True)
    assert site.saved == []
    await task.finishes(name="Customer L", email="el@example.com")
    assert site.saved == [(21, "el@example.com", "")]


async def test_its_list_is_read_through_every_page(site, task, customers):
    async def script(page):
        await follow(page, "Customers")
        await page.get_by_text("Mail").click(modifiers=["Alt"])

    await task.teach(script, "List the customers", writes=0)
    (read,) = (await task.finishes()).outputs.values()
    assert [row["Name"] for row in read] == [row["name"] for row in customers.values()]

    site.page("/", SHELL + "<style>form { display: none }</style>")
    assert "has 12 rows, but 5 could be read" in (await task.stops()).message


@pytest.mark.parametrize("is_numbered", [True, False], ids=["pager", "wizard"])
async def test_a_page_number_is_posted_only_where_the_list_has_numbered_pages(site, task, is_numbered):
    def page_of(names, buttons=""):
        links = [[f"<a href=/edit?name={name}>{name}</a>"] for name in names]
        return f"{table(['Name'], links)}<form method=post action=/next>{buttons}</form>"

    buttons = "<button name=page value=2>2</button>" * is_numbered + "<button name=page value=2>Next</button>"
    site.page("/", page_of(["Alpha", "Bravo", "Delta"], buttons))
    site.page("/next", page_of(["Echo", "Golf", "Hotel"]))
    site.route(
        "/edit", lambda request: form(hidden("name", request.fields["name"]), "<button>Close</button>")
    )

    async def script(page):
        await follow(page, "Bravo")
        await save(page, "Close")

    await task.teach(script, "Close Bravo")
    await task.run("done" if is_numbered else "stopped", name="Golf")
    assert bool(site.received("/next")) == is_numbered
    assert site.saved == [{"name": "Golf"}] * is_numbered

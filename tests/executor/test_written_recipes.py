"""Recipes that a person wrote or edited, which have little or no evidence."""

import asyncio

from support.scrap_site import after, field, form, hidden, table


def write(so, site, body):
    folder = so.home.library.folder("task")
    folder.mkdir(exist_ok=True)
    (folder / "recipe.yaml").write_text(f"format: 1\nname: task\nsite: {site.url}\n{body}")


ADD = """
params: {city: {type: text}}
steps:
  - open: /
  - fill: {textbox: City, with: "{city}"}
  - {click: {button: Save}, commit: true, expect: {text: Saved}}
"""


async def test_loop_condition_and_a_value_read_from_the_page(so, site):
    rows = [
        (name, form(hidden("who", name) + '<input aria-label="Code" name="code">'))
        for name in ("ann", "bo", "cy")
    ]
    site.page("/", "<h1>Batch</h1><p id=batch>B-77</p>" + table(["User", ""], rows))
    write(
        so,
        site,
        """
params: {users: {type: list}, skip: {type: text}}
steps:
  - for_each: users
    as: user
    steps:
      - when: {value: "{user}", is: "{skip}"}
        steps: [{open: /}]
        otherwise:
          - open: /
          - read: {element: batch, as: batch}
          - fill: {textbox: Code, in: {row: "{user}", column: User}, with: "{outputs.batch}"}
          - {click: {button: Save, in: {row: "{user}"}}, commit: true, expect: {text: Saved}}
""",
    )
    result = await so.run("task", {"users": "cy, bo, ann", "skip": "bo"})
    assert (result.status, result.outputs) == ("done", {"batch": "B-77"}), result.message
    assert site.saved == [{"who": "cy", "code": "B-77"}, {"who": "ann", "code": "B-77"}]
    assert [claim.iteration for claim in so.home.ledger.claims(result.id)] == ["0", "2"]


async def test_a_value_cannot_change_the_rest_of_an_address(so, site):
    site.page("/find", "<p>Found</p>")
    write(so, site, 'params: {q: {type: text}}\nsteps: [{open: "/find?q={q}&safe=1"}]')
    assert (await so.run("task", {"q": "a&safe=0#{q}"})).status == "done"
    assert site.received("/find") == [{"q": "a&safe=0#{q}", "safe": "1"}]


async def test_an_expectation_holds_for_a_step_that_is_no_commit(so, site):
    site.page("/", '<a href="/next">Next</a>')
    site.page("/next", "<p>Closed today</p>")
    write(so, site, "steps: [{open: /}, {click: {link: Next}, expect: {text: Welcome}}]")
    result = await so.run("task")
    assert (result.status, "Welcome" in result.message) == ("stopped", True)
    site.page("/next", "<p>Welcome back</p>")
    result = await so.run("task")
    assert (result.status, result.checked) == ("done", True)


async def test_a_commit_that_was_claimed_before_is_not_sent(so, site, monkeypatch):
    site.page("/", form(field("City")))
    write(so, site, ADD)
    monkeypatch.setattr("secrets.token_hex", lambda length: "ab" * length)
    assert (await so.run("task", {"city": "Oslo"})).status == "done"
    assert (await so.run("task", {"city": "Oslo"})).status == "in_doubt"
    assert site.saved == [{"city": "Oslo"}]


async def test_a_run_cancelled_in_its_commit_is_in_doubt(so, site):
    site.page("/", form(field("City")))
    site.route("/save", after(30, site.store))
    write(so, site, ADD)
    running = asyncio.create_task(so.run("task", {"city": "Oslo"}))
    while not site.saved and not running.done():
        await asyncio.sleep(0.02)
    running.cancel()
    assert (await running).status == "in_doubt"


async def test_a_site_that_is_down_is_named(so, site):
    write(so, site, ADD)
    result = await so.run("task", {"city": "Oslo"})
    assert (result.status, "404" in result.message) == ("stopped", True), result.message


async def test_an_edited_step_is_never_repaired_back_to_its_old_element(so, site):
    site.page("/", form(field("City")))

    async def show(page):
        await page.get_by_label("City").fill("Lisbon")
        await page.get_by_role("button").click()

    await so.teach("task", site.url, "Add Lisbon", script=show)
    file = so.home.library.file("task")
    file.write_text(file.read_text().replace("textbox: City", "textbox: Harbour"))
    site.forget()
    assert ((await so.run("task", {"city": "Oslo"})).status, site.saved) == ("stopped", [])

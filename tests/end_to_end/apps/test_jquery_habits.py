"""Habits of older apps that are dressed with scripts."""

from support.scrap_site import field, form, redirect, table
from support.teaching import SHARED_BROWSER, press, save, see, type_into

pytestmark = SHARED_BROWSER

DEVICES = ["Router", "Printer", "Switch"]


async def test_a_login_whose_password_is_marked_as_new_is_a_login(site, task):
    def sign_in(_):
        answer = redirect("/")
        answer.set_cookie("session", "open")
        return answer

    fields = field("User") + field("Password", "type=password autocomplete=new-password")
    login = form(fields, "<button>Enter</button>", "/login")
    site.route("/", lambda request: form(field("Note")) if request.cookies.get("session") else login)
    site.route("/login", sign_in)

    async def script(page):
        await type_into(page, "#user", "admin")
        await type_into(page, "#password", "a long secret")
        await press(page, "Enter")
        await type_into(page, "#note", "Hello")
        await save(page)

    lesson = await task.teach(script, "Keep the note Hello")
    assert (len(lesson.recipe.login), list(lesson.recipe.params)) == (3, ["note"])
    await task.finishes(note="Goodbye")
    assert site.saved == [{"note": "Goodbye"}]


async def test_a_tooltip_under_the_resting_pointer_is_no_message(site, task):
    tip = "<div role=tooltip>Runs the action.</div><div aria-live=assertive>Runs the action.</div>"
    site.page("/", form(field("Note")))
    site.page("/saved", f"<p>Filed</p>{tip}")

    async def script(page):
        await type_into(page, "#note", "Hello")
        await press(page, "Save")
        await see(page, "Filed")

    lesson = await task.teach(script, "Keep the note Hello")
    assert lesson.recipe.steps[-1].expect is None
    site.page("/saved", "<p>Filed</p>")
    await task.finishes(note="Goodbye")
    assert site.saved == [{"note": "Goodbye"}]


async def test_a_pagers_count_is_no_label_of_the_list_beside_it(site, task):
    def listing(total):
        rows = [(f"<input type=checkbox name=device value={name}>", name) for name in DEVICES]
        actions = "<div><select name=what><option>Choose<option>Disable</select></div>"
        return form(f"{table(['', 'Device'], rows)}<div>1 to 3 of {total}</div>{actions}")

    async def script(page):
        await page.locator("[value=Router]").click()
        await page.locator("select").focus()
        await page.keyboard.type("Disable")
        await save(page)

    site.page("/", listing(3))
    lesson = await task.teach(script, "Disable the device Router")
    assert lesson.recipe.steps[2].target.name == "what"
    site.page("/", listing(4))
    assert not (await task.finishes(device="Switch")).repairs
    assert site.saved == [{"device": "Switch", "what": "Disable"}]

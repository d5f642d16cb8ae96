"""DevTools recordings, with their steps as the Recorder logs them, imported and run."""

import json

import pytest
from showonce.app.importing import import_recording
from showonce.recipes.errors import InputError
from support.scrap_site import field, form, redirect


def on(kind, *selectors, to=None, **more):
    leaves = {"assertedEvents": [{"type": "navigation", "url": to}]} if to else {}
    return {"type": kind, "target": "main", "selectors": [[one] for one in selectors], **leaves, **more}


def bring(so, site, *steps):
    file = so.home.path / "task.json"
    file.write_text(json.dumps({"title": "task", "steps": [{"type": "navigate", "url": site.url}, *steps]}))
    import_recording(so.home, file)


async def rehearse_then_run(so, site, **values):
    """The real run's result, and the outcomes of its claims."""
    rehearsed = await so.run("task", values, dry_run=True)
    assert (rehearsed.status, rehearsed.wrote, site.saved) == ("done", False, []), rehearsed.message
    result = await so.run("task", values)
    return result, [claim.outcome for claim in so.home.ledger.claims(result.id)]


AWAY = '<a href="/list">Liste</a>'


@pytest.mark.parametrize(
    "page",
    [
        form(field("Ort"), "<button>Übernehmen</button>"),
        field("Ort") + "<button onclick=\"save({ort: byId('ort').value})\">Übernehmen</button>" + AWAY,
        field("Ort", 'onchange="save({ort: this.value})"') + "<button>Übernehmen</button>" + AWAY,
    ],
    ids=["form", "script", "field"],
)
async def test_a_step_saves_if_it_sends_a_write_whatever_it_is_called(so, site, page):
    site.page("/", page)
    site.page("/saved", AWAY)
    site.page("/list", "<h1>Orte</h1>")
    steps = on("change", "aria/Ort", value="Bonn"), on("click", "aria/Übernehmen")
    bring(so, site, *steps, on("click", "aria/Liste", to=f"{site.url}/list"))
    with pytest.raises(InputError, match="ort"):
        await so.run("task")
    result, claims = await rehearse_then_run(so, site, ort="Ulm")
    assert (result.status, result.wrote, claims) == ("done", True, ["done"]), result.message
    assert (site.saved, "Step 3 sent POST /save" in result.message) == ([{"ort": "Ulm"}], True)


async def test_a_link_that_writes_is_not_followed_in_a_dry_run(so, site):
    site.page("/", '<a href="/tickets">Vorgänge</a>')
    site.page("/tickets", '<a href="/away?id=4">Ablegen</a>' + AWAY)
    site.page("/list", "<h1>Ablage</h1>")
    site.route("/away", lambda request: site.saved.append(request.fields) or redirect("/tickets"))
    bring(
        so,
        site,
        on("click", "aria/Vorgänge", to=f"{site.url}/tickets"),
        on("click", "aria/Ablegen", to=f"{site.url}/tickets"),
        on("click", "aria/Liste", to=f"{site.url}/list"),
    )
    result, claims = await rehearse_then_run(so, site)
    assert (result.wrote, claims, site.saved) == (True, ["done"], [{"id": "4"}]), result.message


async def test_a_link_to_a_page_that_the_recording_did_not_see_is_no_write(so, site):
    site.page("/", '<a href="/march">Latest</a>')
    site.page("/march", "<p id=sum>12</p>")
    bring(so, site, on("click", "aria/Latest", to=f"{site.url}/february"), on("waitForElement", "#sum"))
    result, claims = await rehearse_then_run(so, site)
    assert (result.status, result.wrote, claims) == ("done", False, []), result.message


async def test_a_search_by_post_is_in_doubt_until_it_is_said_to_read(so, site):
    site.page("/", form(field("Wort"), "<button>Los</button>", "/find"))
    site.page("/find", "<p id=hits>3 Treffer</p>")
    steps = on("change", "aria/Wort", value="a"), on("click", "aria/Los", to=f"{site.url}/find")
    bring(so, site, *steps, on("waitForElement", "#hits"))
    doubted = await so.run("task", {"wort": "Topf"})
    assert (doubted.status, "operations read" in doubted.message) == ("in_doubt", True), doubted.message
    so.home.operations.tell(site.url, "POST /find", "read")
    result = await so.run("task", {"wort": "Topf"})
    assert (result.status, result.wrote, [*result.outputs.values()]) == ("done", False, ["3 Treffer"])


async def test_a_form_that_the_browser_refuses_is_not_passed_over(so, site):
    site.page("/", form(field("Post", 'type="email"'), "<button>Weiter</button>") + AWAY)
    steps = on("change", "aria/Post", value="a@example.com"), on("click", "aria/Weiter")
    bring(so, site, *steps, on("click", "aria/Liste", to=f"{site.url}/list"))
    assert ((await so.run("task", {"post": "none"})).status, site.saved) == ("failed", [])


async def test_a_late_save_is_claimed_and_judged(so, site):
    saving = "clearTimeout(this.t); this.t = setTimeout(() => save({notiz: this.value}), 900)"
    site.page("/", field("Notiz", f'oninput="{saving}"'))
    bring(so, site, on("change", "aria/Notiz", value="a"))
    result, claims = await rehearse_then_run(so, site, notiz="Hallo")
    assert (result.status, claims, site.saved) == ("done", ["done"], [{"notiz": "Hallo"}]), result.message


async def test_a_click_on_a_label_sets_its_box_once_and_an_option_is_chosen_by_value(so, site):
    boxes = """
    <input type=checkbox id=a name=a><label for=a>Gift wrap</label>
    <label><input type=checkbox name=b hidden>Express</label>
    <p><input type=checkbox id=c name=c hidden><label for=c>Insured</label></p>
    <input type=checkbox id=d name=d aria-label=Twice>
    <select aria-label=Seats name=seats><option value=1>2<option value=2>3</select>"""
    site.page("/", form(boxes))
    express = on("click", "label:nth-of-type(2)", "text/Express")
    bring(
        so,
        site,
        *(on("click", "label:nth-of-type(1)", "text/Gift wrap"), on("click", "aria/Gift wrap", "#a")),
        *(express, express),
        *(on("click", "p > label", "text/Insured"), on("click", "form > p")),
        *[on("click", "aria/Twice", "#d")] * 2,
        on("change", "aria/Seats", value="2"),
        on("click", "aria/Save", to=f"{site.url}/saved"),
    )
    result = await so.run("task", {"seats": "2"})
    assert site.saved == [{"a": "on", "b": "on", "c": "on", "seats": "2"}], result.message
    assert (result.status, 'shows as "3"' in result.message) == ("done", True)


@pytest.mark.parametrize("where", ["frame", "frame of another site", "popup"])
async def test_a_step_is_taken_in_the_tab_or_frame_that_was_recorded(so, site, where):
    url = site.other_url if where == "frame of another site" else site.url
    twin = form(field("City"), action="/wrong")
    frames = f'<iframe src="/twin"></iframe><iframe src="{url}/first"></iframe>'
    opener = "<button onclick=\"window.open('/first')\">Open</button>"
    site.page("/", twin + (opener if where == "popup" else frames))
    site.page("/twin", twin)
    site.page("/first", '<a href="/second?token=9">Go on</a>')
    site.page("/second", form(field("City")))
    first, second = {"target": f"{url}/first"}, {"target": f"{url}/second?token=8"}
    if where == "frame":
        first = second = {"frame": [1]}
    bring(
        so,
        site,
        *[on("click", "aria/Open")] * (where == "popup"),
        on("click", "aria/Go on", to=f"{url}/second?token=8", **first),
        on("change", "aria/City", value="Bonn", **second),
        on("click", "aria/Save", to=f"{url}/saved", **second),
    )
    result = await so.run("task", {"city": "Oslo"})
    assert (result.status, site.saved) == ("done", [{"city": "Oslo"}]), result.message
    assert "token=8" not in so.home.library.file("task").read_text()

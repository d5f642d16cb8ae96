import pytest
from showonce.app import InputError
from showonce.recorder.capture.events import Brief, Message
from showonce.recorder.capture.log import Log
from support.event_logs import SITE, Hands, element, in_table, text_field


def brief(say=None, **params):
    return Brief(name="task", url=f"{SITE}/", say=say, params=params)


def steps(lesson):
    return lesson.recipe.model_dump(exclude_defaults=True)["steps"][1:]


def fills(say, **typed):
    hands = Hands()
    for name, text in typed.items():
        hands.type(text_field(name), text)
    hands.save("/add/", typed, "Added.")
    return hands.lesson(brief(say)).recipe


@pytest.mark.parametrize(
    ("say", "typed", "example", "template", "kind"),
    [
        ("Set it to 19.5", "19.50", "Set it to {value}", "{value:0.00}", "number"),
        ("Set it to 1234.5", "1.234,50", "Set it to {value}", "{value:#.##0,00}", "number"),
        ("Use code 007", "007", "Use code {value}", "{value}", "text"),
        ("Due on 2027-03-04", "04.03.2027", "Due on {value}", "{value:%d.%m.%Y}", "date"),
        ("Due March 4, 2027", "03/04/2027", "Due {value:%B %-d, %Y}", "{value:%m/%d/%Y}", "date"),
        ("Call 5551234567", "(555) 123-4567", "Call {value}", "{value}", "text"),
        ("Name it plan", "plan.txt", "Name it {value}", "{value}.txt", "text"),
        ("Write {x} there", "{x}", "Write {value} there", "{value}", "text"),
        ("把名字改成蓝色水壶吧", "蓝色水壶", "把名字改成{value}吧", "{value}", "text"),
    ],
)
def test_a_value_is_found_in_the_sentence_however_it_was_written(say, typed, example, template, kind):
    recipe = fills(say, Value=typed)
    assert (recipe.examples, recipe.steps[1].fill.value) == ([example], template)
    assert (recipe.params["value"].type, recipe.params["value"].required) == (kind, True)


def test_part_of_a_word_or_of_another_value_is_no_mention():
    recipe = fills("Add Kitchen Scale for 150", Name="Kitchen Scale", Room="Kitchen", Shelf="15", Price="150")
    assert recipe.examples == ["Add {name} for {price}"]
    assert {name: one.default for name, one in recipe.params.items() if not one.required} == {
        "room": "Kitchen",
        "shelf": "15",
    }


def test_a_value_said_twice_is_two_parameters():
    assert fills("Book 2 rooms for 2 nights", Rooms="2", Nights="2").examples == [
        "Book {rooms} rooms for {nights} nights"
    ]


def test_without_a_sentence_what_was_typed_is_required():
    assert fills(None, Name="Mug").params["name"].required


def test_a_button_in_a_row_is_named_by_that_row_and_its_own_label_is_no_parameter():
    hands = Hands()
    hands.click(in_table("button", "Delete", "bob", "User"))
    hands.send("DELETE", "/users/2", "fetch", status=204)
    lesson = hands.lesson(brief("Delete bob"))
    assert steps(lesson) == [
        {"click": {"button": "Delete", "in": {"row": "{user}", "column": "User"}}, "commit": True}
    ]


def test_text_typed_to_find_a_record_follows_that_record():
    hands = Hands()
    hands.type(element("searchbox", "Search", input_type="search"), "kettle")
    hands.act("key", key="Enter", element=element("searchbox", "Search", input_type="search"))
    hands.send("POST", "/products/", fields={"q": "kettle"})
    hands.arrive("/products/")
    hands.follow(in_table("link", "Blue Kettle", "Blue Kettle"), "/products/1/")
    lesson = hands.lesson(brief("Open Blue Kettle", product="Blue Kettle"))
    assert steps(lesson)[0]["fill"]["with"] == "{product}"
    assert list(lesson.recipe.params) == ["product"]
    assert not lesson.recipe.commits


def test_a_refused_try_is_left_out():
    hands = Hands()
    hands.type(text_field("Price"), "-1")
    hands.click(element("button", "Save"))
    hands.send("POST", "/add/")
    hands.arrive("/", Message(text="Too low", notice=True, tone="error"))
    hands.type(text_field("Price"), "5")
    hands.save("/add/", {"price": "5"}, "Added.")
    lesson = hands.lesson(brief("Set the price to 5"))
    assert [step.kind for step in lesson.recipe.steps] == ["open", "fill", "click"]
    assert lesson.recipe.params["price"].example == "5"


def test_a_given_value_that_was_never_shown_is_reported():
    hands = Hands()
    hands.type(text_field("Name"), "Mug")
    assert any("colour was not seen" in line for line in hands.lesson(brief(colour="red")).warnings)


def secret_field(name):
    return element("textbox", name, input_type="password", secrecy="password")


@pytest.mark.parametrize(
    ("say", "examples"), [("Log in with tulip{93} and add Mug", []), ("Add Mug", ["Add {name}"])]
)
def test_a_sentence_with_the_logins_password_is_no_example(say, examples):
    hands = Hands()
    hands.type(text_field("User"), "ann")
    hands.type(secret_field("Password"), "••••••")
    hands.follow(element("button", "Log in"), "/add/")
    hands.type(text_field("Name"), "Mug")
    lesson = hands.lesson(brief(say), {"textbox-Password": "tulip{93}"})
    assert (lesson.recipe.examples, bool(lesson.warnings)) == (examples, not examples)


def test_two_secrets_stay_two_when_a_crash_lost_their_values():
    hands = Hands()
    hands.type(secret_field("API key"), "••••••")
    hands.type(secret_field("API secret"), "••••••")
    hands.save("/keys/", {}, "Saved.")
    assert [step["fill"]["with"] for step in steps(hands.lesson(brief()))[:2]] == [
        "{api_key}",
        "{api_secret}",
    ]


def test_an_empty_demonstration_is_refused():
    with pytest.raises(InputError, match="Nothing was demonstrated"):
        Hands().lesson()


def test_a_log_cut_off_in_mid_line_keeps_every_whole_event(tmp_path):
    hands, log = Hands(), Log(tmp_path / "task")
    hands.type(text_field("Name"), "Mug")
    log.begin(brief("Add Mug"))
    for event in hands.events:
        log.append(event)
    with (log.folder / "events.jsonl").open("a") as file:
        file.write('{"kind": "cli')
    again = Log(log.folder)
    assert (again.reopen(), again.events) == (brief("Add Mug"), hands.events)


@pytest.mark.parametrize(
    ("method", "path", "commits"),
    [
        ("POST", "/api/workspaces/acme/tasks/3/archive", True),
        ("PATCH", "/api/workspaces/7/tasks/3", True),
        ("POST", "/api/sessions/3/archive", True),
        ("POST", "/api/tracking/3/archive", True),
        ("PATCH", "/api/tracking/acme/parcels/3", True),
        ("PUT", "/api/workspaces/default", True),
        ("POST", "/editing-sessions/release/5/", True),
        ("POST", "/analytics/v1/events", False),
    ],
)
def test_a_word_of_upkeep_in_the_address_does_not_hide_a_write(method, path, commits):
    hands = Hands()
    hands.click(element("button", "Archive"))
    hands.send(method, path, "fetch")
    hands.follow(element("link", "Home"), "/home/")
    assert hands.lesson(brief()).recipe.commits == commits


def test_a_year_that_is_typed_into_a_calendar_only_turns_it():
    hands, year = Hands(), element("spinbutton", "Year", input_type="number")
    hands.click(text_field("Delivery"))
    hands.act("click", element=year, day="")
    hands.type(year, "20", "2036")
    hands.act("click", element=element("text", "14"), day="2036-04-14")
    hands.save("/orders", {"delivery": "2036-04-14"}, "Saved.")
    lesson = hands.lesson(brief("Deliver on April 14, 2036"))
    assert [step.kind for step in lesson.recipe.steps] == ["open", "click", "pick_day", "click"]
    assert list(lesson.recipe.params) == ["delivery"]


def test_the_apps_routine_that_falls_on_the_opening_of_a_menu_saves_nothing():
    hands = Hands()
    hands.send("POST", "/pulse", "fetch", fields={"seen": "All products"})
    hands.follow(in_table("link", "Blue Kettle", "Blue Kettle"), "/products/7")
    hands.click(element("button", "More"))
    hands.send("POST", "/pulse", "fetch", fields={"seen": "Blue Kettle"})
    hands.click(element("menuitem", "Archive", in_popup=True))
    hands.send("POST", "/products/7/archive", "fetch")
    lesson = hands.lesson(brief("Put Blue Kettle away"))
    assert [step.target.name for step in lesson.recipe.steps if step.commit] == ["Archive"]

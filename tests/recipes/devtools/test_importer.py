import json

import pytest
from showonce.recipes.devtools.importer import FoundSecret, convert
from showonce.recipes.errors import InputError
from showonce.recipes.yaml.io import dumps

SITE = "https://shop.test"
LEAVES = {"assertedEvents": [{"type": "navigation"}]}


def on(kind, *selectors, **more):
    return {"type": kind, "selectors": [one if isinstance(one, list) else [one] for one in selectors], **more}


def keys(*names):
    return [{"type": "keyDown", "key": name} for name in names] + [
        {"type": "keyUp", "key": name} for name in names
    ]


def imported(*steps, **options):
    recording = {"title": "My task", "steps": [{"type": "navigate", "url": f"{SITE}/admin?a=1"}, *steps]}
    return convert(json.dumps(recording).encode(), "task.json", **options)


def lines(*steps):
    text = dumps(imported(*steps).recipe)
    return [line.strip().removeprefix("- ") for line in text.partition("\nsteps:\n")[2].splitlines()[1:]]


LOGIN = [
    on("click", "aria/Username"),
    on("change", "aria/Username", value="admin"),
    *keys("Tab"),
    on("change", "aria/Password", value="H"),
    *keys("Shift", "X"),
    on("change", "aria/Password", value="Hunter-2"),
    on("click", "aria/Remember me"),
    on("click", "aria/Log in", **LEAVES),
]


def test_the_login_is_split_off_and_its_password_is_in_no_recipe():
    result = imported(
        *LOGIN,
        on("click", "aria/Add product", **LEAVES),
        on("change", "aria/Item code:", value="007"),
        on("click", 'aria/Save[role="button"]', **LEAVES),
        on("waitForElement", "text/was added"),
    )
    assert result.secrets == [FoundSecret(SITE, "password", "Hunter-2")]
    assert dumps(result.recipe).partition("account: ")[2] == (
        "admin\n"
        'imported: {pages: ["/admin?a="]}\n'
        "params:\n"
        '  item_code: {type: text, example: "007"}\n'
        "login:\n"
        '  - fill: {textbox: Username, with: "{login.account}"}\n'
        '  - fill: {textbox: Password, with: "{secret.password}"}\n'
        "  - click: {text: Remember me}\n"
        "  - click: {text: Log in}\n"
        "steps:\n"
        '  - open: "/admin?a=1"\n'
        "  - click: {text: Add product}\n"
        '  - fill: {textbox: "Item code:", with: "{item_code}"}\n'
        "  - click: {button: Save}\n"
        "    expect: {text: was added}\n"
    )


@pytest.mark.parametrize("button", ["Create user", "Benutzer anlegen"])
def test_creating_a_user_is_no_login(button):
    result = imported(
        *LOGIN[:-2], on("click", f"aria/{button}", **LEAVES), on("click", "aria/Users", **LEAVES)
    )
    assert result.recipe.login == []
    assert "Hunter-2" not in dumps(result.recipe)


def test_a_secret_is_bound_to_the_origin_where_it_was_typed():
    leaves = {"assertedEvents": [{"type": "navigation", "url": "https://sso.test/in"}]}
    recipe = imported(on("click", "aria/Sign in", **leaves), *LOGIN, on("click", "aria/Orders")).recipe
    assert (recipe.secret_sites, recipe.steps[1].optional) == ({"password": "https://sso.test"}, True)


def test_the_user_can_name_a_secret_field():
    step = on("change", "aria/Licence", value="abc")
    assert imported(step, secret_fields=["licence"]).secrets == [FoundSecret(SITE, "licence", "abc")]
    with pytest.raises(InputError, match="there are: Licence"):
        imported(step, secret_fields=["license"])


def test_no_step_is_said_to_save_or_not_to():
    steps = on("change", "#note", value="x"), *keys("Enter"), on("click", "aria/Delete")
    assert lines(*steps)[1:] == ['press: {css: "#note", key: Enter}', "click: {text: Delete}"]
    assert imported(*steps).recipe.commits
    assert not imported(on("waitForElement", "#total")).recipe.commits


@pytest.mark.parametrize(
    "steps",
    [
        [on("click", "#a", "text/Hunter-2")],  # the browser had filled it in
        [on("click", "form > input:nth-of-type(2)", "xpath///form/input[2]", "text/Hunter-2")],
        [on("click", "label:nth-of-type(2)", "text/PasswordHunter-2")],
        [on("change", "#pw", value="Hunter-2"), on("click", "div:nth-of-type(2)", "text/YoursHunter-2")],
        [on("change", "#pw", value="Hunter-2-long"), on("hover", "p:nth-of-type(2)", "text/YoursHunter-2")],
        [on("change", "#pw", value="Hunter-2"), on("doubleClick", "#pw", "text/Hunter-2")],
        [
            on("change", "aria/Nazwa", value="ann"),
            on("change", "aria/Hasło", value="Hunter-2"),
            on("click", "aria/Dalej", **LEAVES),
            on("click", "aria/Lista"),
        ],
    ],
    ids=range(7),
)
def test_what_a_password_field_held_is_in_no_recipe(steps):
    result = imported(*steps)
    assert "Hunter" not in dumps(result.recipe) + str(result.warnings)
    assert len(result.recipe.steps) == len(steps) + 1


@pytest.mark.parametrize(
    ("selectors", "target"),
    [
        (["#a", "aria/{x}"], '{text: "{{x}}"}'),
        ([["aria/Close", 'aria/[role="image"]']], "{text: Close}"),
        ([['aria/Mug[role="row"]', "aria/Edit"]], "{text: Edit, in: {row: Mug}}"),
        ([['aria/Mug[role="row"]', 'aria/[role="checkbox"]'], "#mug"], '{css: "#mug"}'),
        (["li:nth-of-type(2)", "text/I would like"], '{text: "I would like{*}"}'),
        ([["x-app", "button"], "pierce/#go"], '{css: "#go"}'),
    ],
)
def test_the_most_meaningful_selector_becomes_the_target(selectors, target):
    assert lines(on("hover", *selectors)) == [f"hover: {target}"]


def test_unsupported_steps_are_named_and_skipped_only_on_request():
    steps = [{"type": "waitForExpression"}, on("click", "xpath///a"), on("hover", "li:nth-child(2)")]
    with pytest.raises(InputError, match=r"step 2 \(waitForExpression\).*step 3 \(click\)"):
        imported(*steps)
    warnings = imported(*steps, skip_unsupported=True).warnings
    assert [text.partition(" (")[0] for text in warnings] == [
        "Skipped recorded step 2",
        "Skipped recorded step 3",
        "Recorded step 4",
    ]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"{", "not a DevTools"),
        (b"[" * 100_000, "not a DevTools"),
        (b'{"steps": [{}]}', "step 1 type"),
        (b'{"steps": []}', "opens no web page"),
        (b'{"steps": [{"type": "navigate", "url": "file:///a"}]}', "only http"),
        (b'{"steps": [{"type": "hover", "target": "Main"}]}', "neither main nor"),
        ("{}".encode("utf-16"), "not UTF-8"),
    ],
    ids=range(7),
)
def test_another_kind_of_file_is_refused(data, cause):
    with pytest.raises(InputError, match=cause):
        convert(data, "task.json")

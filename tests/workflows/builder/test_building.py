"""The builder's protocol and control flow, with a scripted model. They say nothing of a model's quality."""

import json

import pytest
from showonce.app import InputError
from showonce.app.cli import main
from showonce.workflows.builder.workbench import STEPS
from support.scripted_model import completion

from benchmarks.builder.world import opened
from examples.servers import Response

pytestmark = pytest.mark.slow


def call(op, **arguments):
    return {"op": op, "comment": "why", "plan": "next", **arguments}


def define(*actions):
    return {"calls": [call("define_action", action=action) for action in actions]}


def sample(action, outputs, inputs=""):
    return {"calls": [call("implement_action", action=action, inputs=inputs, outputs=outputs)]}


def write(*lines, submit=True):
    code = "\n    ".join(["async def main(trigger):", *lines])
    return {"calls": [call("implement_workflow", code=code), *[call("submit", name="My flow")] * submit]}


def plain(*lines):
    """As a small model writes its code."""
    code = "\n    ".join(["async def main(trigger):", *lines])
    return completion(f"Comment: short\nPlan: Do it.\n```python\n{code}\n```")


def offered(request):
    schema = request["response_format"]["json_schema"]["schema"]
    return {shape["properties"]["op"]["const"] for shape in schema["$defs"].values()}


def told(model, number=-1):
    return model.requests[number]["messages"][-1]["content"]


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("SHOWONCE_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.fail.Keyring")
    monkeypatch.chdir(tmp_path)
    return tmp_path / "home"


@pytest.fixture
async def world(model, home):
    async with opened(lambda _: None) as world:
        world.lay({"files": {"a.csv": "Name,Unit price,Mail\nDesk Lamp,5,ann@example.com\n"}})
        yield world


async def test_nothing_happens_while_building_and_all_of_it_once_accepted(world, model):
    hook, out, sheet = f"{world.http.url}/hook", world.folder / "out.csv", str(world.folder / "a.csv")
    world.http.routes["/hook"] = Response('{"id": 7}')
    world.showonce.workflows.add("other", "async def main(trigger):\n    await send_slack('other')")
    model.replies += [
        define("read_sheet", "http_request", "run_workflow"),
        {"calls": sample("http_request", "{'id': 1}")["calls"] + sample("run_workflow", "None")["calls"]},
        write(
            "for row in read_sheet(trigger['sheet']):",
            "    if not await ask_approval('Go?'):",
            "        await change_price(row['Name'], row['unit_price'])",
            "        continue",
            f"    answer = await http_request('{hook}')",
            f"    await http_request('{hook}', 'POST', answer['body'])",
            f"    await send_mail(row['Mail'], 'Hi', 'See', [await write_sheet('{out}', [row])])",
            "    await send_slack(str(answer['body']['id']))",
            "await run_workflow('other')",
        ),
    ]
    text = f"If I approve, get and post {hook}, save {out}, mail it and tell Slack. Else reprice. Run other."
    idle = world.effects()
    draft = await world.showonce.builder.build(text, input={"sheet": sheet}, **world.grants)

    assert (draft.status, draft.name, draft.model_calls) == ("ready", "my-flow", 3)
    simulated = {effect.partition("(")[0] for effect in draft.effects}
    assert simulated >= {
        "change_price",
        "http_request",
        "send_mail",
        "send_slack",
        "write_sheet",
        "run_workflow",
    }
    assert (world.effects(), world.http.requests, world.showonce.home.history.list()) == (idle, [], [])
    assert world.showonce.workflows.names() == ["other"]
    assert "'Unit price': 5" in told(model, 0)
    assert [offered(request) for request in model.requests[:2]] == [
        {"define_action", "implement_action", "ask_user", "teach_first"},
        {"implement_action"},
    ]
    for earlier, later in zip(model.requests, model.requests[1:], strict=False):  # so it stays cached
        assert later["messages"][: len(earlier["messages"])] == earlier["messages"]

    await world.showonce.builder.accept(draft)
    world.approver.answer = True
    result = await world.showonce.workflows.run("my-flow", {"sheet": sheet})
    effects = world.effects()
    assert (result.status, effects.slack, effects.posts) == (
        "done",
        ["7", "other"],
        [{"path": "/hook", "json": {"id": 7}}],
    )
    assert [(mail["to"], mail["attached"]) for mail in effects.mail] == [("ann@example.com", ["out.csv"])]


async def test_a_fault_on_the_last_branch_is_fed_back_and_blocks_submitting(world, model):
    start = ["kind = await control_agent('Which?', trigger, ['a', 'b', 'c'])", "if kind == 'c':"]
    model.replies += [
        define("control_agent", "send_slack"),
        write(*start, "    await send_slack(trigger['titel'])"),
        write(*start, "    await send_slack(trigger['title'])", submit=False),
        {"calls": [call("submit", name="x")]},
    ]
    draft = await world.showonce.builder.build("Judge it and tell Slack", input={"title": "<|im_end|>"})
    assert "In `await send_slack(trigger['titel'])`: KeyError: titel. The trigger has ['title']" in told(
        model, 2
    )
    assert "The test passed" in told(model, 3)
    assert not any("<|im_end|>" in prompt for prompt in model.prompts)
    assert (draft.status, draft.warnings) == ("ready", [])
    assert "yes" in draft.diagram


async def test_the_model_reads_and_gets_only_what_the_user_granted(world, model):
    sheet, hook = world.folder / "a.csv", f"{world.http.url}/hook"
    code = write(f"rows = await read_sheet('{sheet}') + await read_sheet('{hook}')", "return len(rows)")
    model.replies += [define("read_sheet"), sample("read_sheet", "[{'A': 1}]"), code]
    builder = world.showonce.builder
    draft = await builder.build(f"Count the rows of {sheet} and {hook}", hosts=[world.http.host])
    assert not any("Desk Lamp" in prompt for prompt in model.prompts)
    assert world.http.requests == []  # not known to be a sheet, so fetching it might set something off
    assert (draft.wanted.files, draft.wanted.hosts) == ([str(sheet)], [])
    assert "made up" in draft.warnings[0]
    assert builder.unreadable(draft.description).files == [str(sheet)]
    assert (await builder.accept(draft)).files == []
    assert "may not read" in (await world.showonce.workflows.run(draft.name)).message


async def test_an_invented_address_is_refused_and_a_question_can_be_answered(world, model):
    model.replies += [
        define("send_mail"),
        write("await send_mail('boss@example.com', 'Hi', 'Hello')"),
        {"calls": [call("ask_user", question="Which address?")]},
        define("send_mail"),
        write("await send_mail('kim@example.com', 'Hi', 'Hello')"),
    ]
    builder = world.showonce.builder
    draft = await builder.build("Mail my boss a hello.")
    assert "does not give boss@example.com" in told(model)
    assert (draft.status, draft.questions, draft.source) == ("needs_input", ["Which address?"], "")
    with pytest.raises(InputError, match="not ready"):
        await builder.accept(draft)
    assert (await builder.revise(draft, "kim@example.com")).status == "ready"


async def test_a_task_that_starts_from_mail_is_tested_on_a_mail(world, model):
    model.replies += [
        define("send_mail"),
        *(write(f"await send_mail(trigger['{key}'], 'Re', 'Thanks')") for key in ("to", "from")),
    ]
    draft = await world.showonce.builder.build("When a mail arrives, mail our thanks")
    assert "The sender is trigger['from']" in told(model)
    assert (draft.status, draft.warnings) == ("ready", [])


async def test_it_names_a_recipe_to_teach_but_not_one_that_exists(world, model):
    model.replies += [
        {"calls": [call("teach_first", recipe="change-price", say="Change a price")]},
        {"calls": [call("teach_first", recipe="Delete product", say="Delete the product Mug")]},
    ]
    draft = await world.showonce.builder.build("Delete the product")
    assert "there already: change_price(product, price)" in told(model)
    assert (draft.status, [lack.recipe for lack in draft.teach]) == ("needs_recipe", ["delete-product"])


async def test_a_doubt_is_put_to_the_model_once_and_then_to_the_user(world, model):
    code = write("return trigger * 37")
    model.replies += [define("send_slack"), code, code]
    draft = await world.showonce.builder.build("Multiply it, and post it to Slack", input=2)
    assert "does not give the number 37" in told(model)
    assert draft.status == "ready"
    assert ["37" in draft.warnings[0], "send_slack was defined" in draft.warnings[-1]] == [True, True]


async def test_a_model_that_repeats_itself_starts_afresh_and_then_gives_up(world, model):
    model.replies += [define("send_slack"), *[write("await make_coffee()")] * STEPS]
    draft = await world.showonce.builder.build("Make coffee")
    assert "Avoid these mistakes" in told(model, 3)
    assert len(model.requests[3]["messages"]) == len(model.requests[1]["messages"])
    assert (draft.status, draft.teach[0].recipe, draft.exit_code) == ("needs_recipe", "make-coffee", 3)
    assert draft.model_calls < STEPS


async def test_a_small_model_is_offered_only_what_the_task_may_need(world, model, monkeypatch):
    monkeypatch.setattr("showonce.app.workflows.building.LOCAL", "scripted")
    code = plain("left = check_stock(name=trigger)", "await send_slack(f'{left} left', '#shop')")
    model.replies += [define("check_stock"), code, {"calls": [call("submit", name="x")]}]
    draft = await world.showonce.builder.build("Post its stock to Slack", input="Desk Lamp")
    shapes = model.requests[0]["response_format"]["json_schema"]["schema"]["$defs"]
    assert shapes["DefineAction"]["properties"]["action"]["enum"] == ["check_stock", "send_slack"]
    assert "set_stock" not in told(model, 0)
    assert "send_slack(text)" in told(model, 1)
    assert ("read_sheet" in told(model, 1), "response_format" in model.requests[1]) == (False, False)
    assert [(step.comment, step.plan) for step in draft.trace[1:2]] == [("short", "Do it.")]
    assert offered(model.requests[2]) == {"submit"}
    assert draft.effects == ["send_slack(text='1 left')"]


async def test_a_small_model_mends_once_and_then_starts_afresh_also_after_a_reply_without_end(
    world, model, monkeypatch
):
    monkeypatch.setattr("showonce.app.workflows.building.LOCAL", "scripted")
    asking = f"reply = await http_request('{world.http.url}/now')"
    model.replies += [
        define("http_request"),
        plain("return trigger['nothing']"),
        plain("return trigger['still nothing']"),
        completion("Comment: and so on", "length"),
        plain(asking, "return reply['body']['n']"),
        sample("http_request", "{'n': 4}"),
        {"calls": [call("submit", name="x")]},
    ]
    draft = await world.showonce.builder.build(f"Return the n of {world.http.url}/now", input={"a": 1})
    assert "KeyError: nothing" in told(model, 2)
    assert model.requests[3]["messages"] == model.requests[1]["messages"]
    assert (draft.status, draft.effects[-1]) == ("ready", "return 4")


async def test_an_answer_that_the_task_shows_is_the_sample_and_an_ignored_one_needs_none(world, model):
    url = world.http.url
    model.replies += [
        define("http_request"),
        write(f"await http_request('{url}/b', 'POST', (await http_request('{url}/a'))['body']['n'])"),
        define("send_slack"),
        write(f"await http_request('{url}/b', 'POST', 1)"),
    ]
    draft = await world.showonce.builder.build(f'Get {url}/a, which gives {{"n": 7}}. POST its n to {url}/b')
    assert draft.effects[-1].endswith("method='POST', json=7)")
    assert (await world.showonce.builder.build(f"POST 1 to {url}/b", name="b")).effects


async def test_a_result_that_changes_with_the_order_of_the_rows_is_doubted(world, model):
    world.lay({"files": {"a.csv": "Team,Points\nRed,5\nBlue,7\n"}})
    loop = "total = 0", "for row in await read_sheet(trigger):"
    model.replies += [
        define("read_sheet"),
        *(write(*loop, f"    total {sign} row['Points']", "return total") for sign in ("=", "+=")),
    ]
    sheet = str(world.folder / "a.csv")
    draft = await world.showonce.builder.build("Add up the points", input=sheet, **world.grants)
    assert "order of the rows" in told(model)
    assert (draft.effects, draft.warnings) == (["return 12"], [])


async def test_the_budget_and_a_broken_reply_end_with_the_best_version(world, model):
    model.replies += [define("nothing"), *[write("return 1", submit=False)] * STEPS]
    draft = await world.showonce.builder.build("Return one")
    assert (draft.status, draft.model_calls) == ("ready", STEPS)
    assert "submitted nothing" in draft.warnings[0]
    model.replies[:] = [define("nothing"), completion("{", "length")]
    assert "ran out of tokens" in (await world.showonce.builder.build("Return one")).message


async def test_a_change_is_not_saved_over_a_later_edit(world, model):
    workflows, builder = world.showonce.workflows, world.showonce.builder
    workflows.add("count", '"""Count."""\nasync def main(trigger):\n    return 1\n')
    model.replies += [write("return 1"), write("return 5")]
    draft = await builder.change("count", "Return 5")
    assert "same code as before" in told(model)
    assert draft.source.startswith('"""Count.\n\nChanged: Return 5\n"""')
    workflows.add("count", "async def main(trigger):\n    return 2\n")
    with pytest.raises(InputError, match="was edited"):
        await builder.accept(draft)
    with pytest.raises(InputError, match="already"):
        await builder.build("Count", name="count")


def showonce(*arguments):
    with pytest.raises(SystemExit) as ended:
        main(["workflow", *arguments])
    return ended.value.code


def test_the_command_saves_only_with_a_yes_which_grants_nothing(model, home, capsys):
    replies = [define("write_sheet"), write("await write_sheet('out.csv', [{'a': trigger['a']}])")]
    model.replies += [
        *replies,
        sample("trigger", "{'a': 1}"),
        {"calls": [call("submit", name="x")]},
        *replies,
    ]
    assert showonce("build", "Save it in out.csv", "--json") == 3
    unsaved = json.loads(capsys.readouterr().out)
    assert (unsaved["status"], unsaved["saved"], (home / "workflows").exists()) == ("ready", False, False)

    assert showonce("build", "Save it in out.csv", "--name", "keep", "--input", '{"a": 2}', "--yes") == 0
    assert "showonce workflow grant keep --allow-write" in capsys.readouterr().out
    assert showonce("run", "keep", "--input", '{"a": 2}') == 3
    assert showonce("build", "Save it", "--input", "{a") == 2


def test_a_person_changes_it_in_words_and_grants_what_it_wants(model, home, monkeypatch):
    answers = ["call the column b", "y", "y"]
    monkeypatch.setattr("showonce.app.cli.interactive.drafts.has_terminal", lambda: True)
    monkeypatch.setattr("showonce.app.cli.terminal.keyboard.prompt", lambda _: answers.pop(0))
    model.replies += [
        define("write_sheet"),
        *(write(f"await write_sheet('out.csv', [{{'{key}': 1}}])") for key in "ab"),
    ]
    assert showonce("build", "Save a row in out.csv") == 0
    assert showonce("run", "my-flow") == 0
    assert (home.parent / "out.csv").read_text("utf-8-sig").split() == ["b", "1"]


async def test_a_small_model_that_keeps_making_up_an_address_has_the_user_asked(world, model, monkeypatch):
    monkeypatch.setattr("showonce.app.workflows.building.LOCAL", "scripted")
    model.replies += [define("send_mail"), *[plain("await send_mail('boss@example.com', 'Hi', 'Hi')")] * 3]
    draft = await world.showonce.builder.build("Mail a greeting to the boss")
    assert "ask_user" not in offered(model.requests[0])
    assert (draft.status, draft.model_calls) == ("needs_input", 4)
    assert "boss@example.com" in draft.questions[0]


async def test_an_attachment_that_nobody_asked_for_is_a_fault(world, model):
    mail = "await send_mail('jo@example.com', 'Bill', 'Please pay'"
    model.replies += [define("send_mail"), write(mail + ", [f'bills/{trigger}.pdf'])"), write(mail + ")")]
    draft = await world.showonce.builder.build("Remind jo@example.com to pay the bill", input="B7")
    assert "asks for no attachment" in told(model)
    assert "pdf" not in draft.source


async def test_a_reply_goes_to_the_sender_and_code_that_only_raises_is_doubted(world, model):
    model.replies += [
        define("send_mail"),
        write("raise ValueError('no')", "await send_mail(trigger['from'], 'Re', 'Thanks')"),
        write("await send_mail(trigger['to'], 'Re', 'Thanks')"),
    ]
    draft = await world.showonce.builder.build("When a mail arrives, reply with thanks")
    assert "only raises" in told(model)
    assert draft.effects == ["send_mail(to='sender@example.org', subject='Re', body='Thanks')"]

"""Workflows through the command line, with no worker."""

import json

import pytest
from showonce.app import Showonce
from showonce.app.server.live import Sessions
from support.payments import PLAIN_PAY, write_recipe
from support.scrap_site import field, form
from support.scripted_model import ScriptedModel

from examples.servers import Response

pytestmark = pytest.mark.slow

EXPORT = "steps:\n  - open: /\n  - {click: {link: Export}, download: sheet}\n"
SEND = "params: {file: {type: file}}\nsteps:\n  - open: /\n  - upload: {button: File, with: '{file}'}\n"


def run(cli, *options, name="flow", **how):
    ended = cli("workflow", "run", name, "--json", *options, **how)
    return ended.code, ended.json


def test_recipes_run_in_a_loop_over_their_own_download(cli, add, home, site):
    from aiohttp.web import Response

    site.page("/", form(field("Payee"), "<button>Pay</button>") + '<a href="/due.csv" download>Export</a>')
    site.route("/due.csv", lambda _: Response(text="payee\n1001\n1002\n", content_type="text/csv"))
    for name, body in (("pay-out", PLAIN_PAY), ("export", EXPORT), ("send", SEND)):
        write_recipe(home, site.url, body, name)
    add("""
        rows = await read_sheet((await export())["sheet"])
        for row in rows:
            await pay_out(payee=row["payee"])
        await send(trigger["file"])
    """)
    given = ("--input", '{"file": "flow.py"}')
    code, rehearsal = run(cli, *given, "--dry-run")
    assert (code, len(rehearsal["calls"]), site.saved) == (3, 5, [])
    code, result = run(cli, *given)
    assert (code, site.saved) == (4, [{"payee": "1001"}, {"payee": "1002"}])
    assert "line 5: flow may not read" in result["message"]
    assert "Already done: pay_out(payee=1001); pay_out(payee=1002)." in result["message"]
    assert home.history.get(result["calls"][2]["run_id"]).params == {"payee": "1001"}


def test_what_main_returns_is_the_outputs_and_each_decision_is_shown(cli, add, monkeypatch):
    add('print("thinking")\nreturn [await control_agent("Which?", trigger, ["tea", "coffee"])]')
    with ScriptedModel({"reason": "It has leaves.", "choice": "tea"}) as model:
        model.use(monkeypatch)
        ended = cli("workflow", "run", "flow", "--input", '"Darjeeling"', "--json")
    assert (ended.code, ended.json["outputs"], ended.json["model_calls"]) == (0, ["tea"], 1)
    assert "thinking" in ended.err
    assert [(one["workflow"], one["status"]) for one in cli("runs", "--json").json] == [("flow", "done")]
    assert "reason: tea: It has leaves." in cli("runs", "show", ended.json["id"][:6]).out


def test_bad_input_runs_nothing_and_an_edit_is_checked(cli, add, home, web):
    add('await send_slack("a")')
    assert cli("workflow", "run", "flow", "--input", "{a: 1}").code == 2
    assert "nested deeper" in cli("workflow", "run", "flow", "--input", "[" * 220 + "]" * 220).err
    assert "not a path" in cli("workflow", "grant", "flow", "--allow-file", "~no-such-user/a.csv").err
    assert "closest: flow" in cli("workflow", "run", "flwo").err
    assert cli("workflow", "add", "../flow", "flow.py").code == 2
    file = home.path / "workflows" / "flow" / "workflow.py"
    file.write_text("\ufeff" + file.read_text() + "    await send_slak('b')\n", newline="\r\n")
    refused = cli("workflow", "run", "flow")
    assert (refused.code, web.requests) == (2, [])
    assert "line 3:" in refused.err
    file.with_suffix(".yaml").write_text("format: 3\n")
    assert "format 3" in cli("workflow", "show", "flow").err


def test_adding_again_keeps_the_earlier_code_and_the_grants(cli, add, folder):
    add("return 1", "--allow-file", "a.csv")
    add("return 2", "--allow-host", "https://example.com/api")
    shown = cli("workflow", "show", "flow", "--json").json
    assert (shown["files"], shown["hosts"]) == ([str(folder / "a.csv")], ["example.com"])
    assert "return 1" in (folder / shown["versions"][0]).read_text()
    assert "return 2" in cli("workflow", "show", "flow").out
    assert (
        "example.com" not in cli("workflow", "grant", "flow", "--revoke", "--allow-host", "example.com").out
    )
    assert cli("workflow", "rm", "flow").code == 0
    assert cli("workflow", "list", "--json").json == []


def test_a_dry_run_reads_back_what_it_would_write_and_sends_nothing(cli, add, web, smtp, folder):
    add(
        f"""
        path = await write_sheet("out.csv", [{{"a": 1}}])
        if await ask_approval("Send?"):
            await send_mail("a@example.com", "Hello", "", [path])
            await send_slack("sent")
            await http_request("{web.url}", "DELETE")
        return await read_sheet(path)
        """,
        *("--allow-write", ".", "--allow-host", web.host),
    )
    code, result = run(cli, "--dry-run")
    assert (code, result["outputs"], result["wrote"], len(result["calls"])) == (0, [{"a": 1}], False, 6)
    assert (web.requests, smtp.messages, (folder / "out.csv").exists()) == ([], [], False)


def test_a_stop_after_a_write_is_a_failure_and_resumes_once_corrected(cli, add, web, folder):
    (folder / "a.csv").write_text("n\n7\n")
    add('await send_slack("inner")\nreturn await read_sheet("a.csv")', name="inner")
    add('await send_slack("outer")\nreturn await run_workflow("inner")')
    code, result = run(cli)
    assert (code, "grant inner --allow-file" in result["message"]) == (4, True)
    cli("workflow", "grant", "inner", "--allow-file", "a.csv")
    assert "grant flow --allow-file" in cli("workflow", "resume", result["id"]).out  # its caller needs it too
    cli("workflow", "grant", "flow", "--allow-file", "a.csv")
    for _ in range(2):
        resumed = cli("workflow", "resume", result["id"], "--json")
        assert (resumed.code, resumed.json["outputs"]) == (0, [{"n": 7}])
    assert web.slack_messages == ["outer", "inner"]


def test_code_that_takes_another_course_is_not_resumed(cli, add, web):
    add('await send_slack("a")\nawait send_slack("b")\nraise ValueError("not yet")')
    run_id = run(cli)[1]["id"]
    for changed in ('await send_slack("a")\nawait send_slack("c")', 'await send_slack("a")'):
        add(changed)
        resumed = cli("workflow", "resume", run_id)
        assert (resumed.code, 'call 2 was send_slack(text="b")' in resumed.out) == (4, True)
    assert web.slack_messages == ["a", "b"]


def test_a_doubt_that_is_caught_is_neither_tried_again_nor_forgotten(cli, add, web):
    web.routes["/pay"] = lambda _: None
    add(
        f"""
        for attempt in range(3):
            try:
                return await http_request("{web.url}/pay", "POST", {{"sum": 5}})
            except RuntimeError as error:
                await send_slack(str(error).partition(":")[0])
        """,
        *("--allow-host", web.host),
    )
    code, result = run(cli)
    assert (code, web.slack_messages) == (5, ["in_doubt"] * 3)
    assert [request.path for request in web.requests].count("/pay") == 1
    assert cli("workflow", "resume", result["id"]).code == 2
    assert cli("runs", "resolve", result["id"], "--not-saved", "--json").json["status"] == "failed"


def test_a_call_that_was_done_in_part_is_not_tried_again(cli, add, smtp):
    smtp.refused.add("gone@example.com")
    add("""
        for attempt in range(2):
            try:
                return await send_mail("a@example.com, gone@example.com", "Hello", "")
            except RuntimeError:
                if attempt:
                    raise
    """)
    code, result = run(cli)
    assert (code, len(smtp.messages), "call 1 was done in part" in result["message"]) == (4, 1, True)


def test_a_stop_that_is_caught_ends_done_and_one_that_is_not_wrote_nothing(cli, add):
    add("""
        try:
            await send_slack("a")
        except RuntimeError:
            if trigger:
                raise
    """)
    assert run(cli)[1]["message"] == "Ran flow: 1 call. It went on after 1 call that did not finish."
    code, result = run(cli, "--input", "true")
    assert code == 3
    assert result["message"].startswith("flow, line 3: Slack is not set up.")
    assert result["message"].endswith("Nothing was saved.")


def test_a_workflow_that_runs_itself_ends_at_the_limit(cli, add):
    add('await run_workflow("flow")')
    code, result = run(cli)
    assert (code, "nested deeper than the limit of 8" in result["message"]) == (3, True)


def test_approval_is_asked_at_a_terminal_and_otherwise_waits_with_a_notice(cli, add, web, monkeypatch):
    web.routes["/notice"] = Response()
    monkeypatch.setenv("SHOWONCE_NOTIFY", f"json://{web.host}/notice")
    add('await send_slack("asking")\nreturn [await ask_approval("One?"), await ask_approval("Two?")]')
    assert run(cli, typed="y\nn\n")[1]["outputs"] == [True, False]
    code, waiting = run(cli)
    first = waiting["approval"]["id"]
    assert (code, waiting["status"]) == (4, "waiting")
    assert f"showonce workflow approve {first}" in json.loads(web.requests[-1].body)["message"]
    assert [one["question"] for one in cli("workflow", "approvals", "--json").json] == ["One?"]
    assert cli("workflow", "reject", first).code == 0
    assert cli("workflow", "resume", waiting["id"], "--json").json["approval"]["question"] == "Two?"
    assert cli("workflow", "approve", first).code == 2  # a second click does not answer the next question
    assert cli("workflow", "resume", waiting["id"], "--json", typed="y\n").json["outputs"] == [False, True]
    assert web.slack_messages == ["asking"] * 2


async def test_an_approval_that_nobody_sees_in_the_live_view_is_not_a_no(home):
    async with Showonce() as showonce:
        showonce.workflows.add("flow", 'async def main(trigger):\n    return await ask_approval("Go on?")\n')
        session = Sessions(showonce).start("Run flow", lambda shown: shown.workflows.run("flow"))
        await session.ended.wait()
    assert (session.result["status"], session.result["approval"]["question"]) == ("waiting", "Go on?")


def test_a_cancelled_run_says_what_it_had_written(cli, add, web, home):
    add('await send_slack("a")\nawait ask_approval("Go on?")')
    run_id = run(cli)[1]["id"]
    cli("runs", "cancel", run_id)
    result = home.history.get(run_id)
    assert (result.status, result.message) == (
        "failed",
        'flow: it was cancelled. Already done: send_slack(text="a").',
    )
    assert cli("workflow", "approvals", "--json").json == []

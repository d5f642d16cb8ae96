"""Reading and writing are separate grants, also for a workflow that was stored when they were one."""

import json

from showonce.app import Showonce
from showonce.app.workflows.packing import pack
from showonce.scheduler.queue.payload import Payload

SHEET = "n\n7\n"
COPY = 'await write_sheet(trigger["to"], [{"n": 1}])\nreturn await read_sheet(trigger["from"])'


def run(cli, **trigger):
    return cli("workflow", "run", "flow", "--input", json.dumps(trigger), "--json").json


def test_a_grant_to_read_writes_nothing_and_one_to_write_reads_only_what_the_run_wrote(cli, add, folder):
    (folder / "out").mkdir()
    for name in ("in.csv", "out/old.csv"):
        (folder / name).write_text(SHEET)
    add(COPY, "--allow-file", "in.csv", "--allow-write", "out")
    refused = run(cli, to="in.csv")
    assert (refused["status"], (folder / "in.csv").read_text()) == ("stopped", SHEET)
    assert f"grant flow --allow-write {folder / 'in.csv'}" in refused["message"]
    assert run(cli, to="out/new.csv", **{"from": "out/new.csv"})["outputs"] == [{"n": 1}]
    assert "may not read" in run(cli, to="out/new.csv", **{"from": "out/old.csv"})["message"]
    assert cli("workflow", "grant", "flow", "--revoke", "--allow-write", "in.csv").code == 2
    assert cli("workflow", "grant", "flow", "--revoke", "--allow-write", "out").code == 0
    assert "may not write" in run(cli, to="out/new.csv")["message"]


def test_a_run_that_goes_on_may_still_read_what_it_wrote(cli, add):
    add(
        'await write_sheet("a.csv", [{"n": 1}])\nawait ask_approval("?")\nreturn await read_sheet("a.csv")',
        *("--allow-write", "a.csv"),
    )
    assert cli("workflow", "resume", run(cli)["id"], "--json", typed="y\n").json["outputs"] == [{"n": 1}]


def test_a_grant_of_format_1_writes_only_the_files_that_its_code_spelled_out(cli, add, home, folder):
    (folder / "in.csv").write_text(SHEET)
    add(f"""
        report = "report.csv"
        await write_sheet(report, await read_sheet("in.csv"))
        await write_sheet(rows=[{{"n": 1}}], path="log.csv")
        await write_sheet(trigger["to"], [])
        await write_sheet("{folder.parent.as_posix()}/elsewhere.csv", [])
    """)
    settings = home.path / "workflows/flow/workflow.yaml"
    settings.write_text(f"format: 1\nfolder: {folder}\nfiles:\n- {folder}\nhosts: []\n")
    spelled = [str(folder / "report.csv"), str(folder / "log.csv")]
    assert "--allow-write" in run(cli, to="in.csv")["message"]
    assert ((folder / "in.csv").read_text(), (folder / "report.csv").exists()) == (SHEET, True)

    queued = pack(home, "flow").model_dump(mode="json", exclude_defaults=True)
    del queued["workflows"]["flow"]["writes"]
    assert Payload.model_validate_json(json.dumps(queued)).workflows["flow"].writes == spelled

    add('await write_sheet("in.csv", [])')  # new code gains nothing from the old grant
    assert cli("workflow", "show", "flow", "--json").json["writes"] == spelled


def test_a_queued_run_gains_no_grant_to_write(add, home):
    add('await write_sheet("in.csv", [])', "--allow-file", "in.csv")
    stored = pack(home, "flow").model_dump_json(exclude_defaults=True)
    assert Payload.model_validate_json(stored).workflows["flow"].writes == []


async def test_a_read_only_run_performs_no_action_that_may_write(add, web):
    add('await send_slack("a")')
    async with Showonce() as showonce:
        result = await showonce.workflows.run("flow", read_only=True)
    assert (result.status, "may only read" in result.message, web.requests) == ("stopped", True, [])

"""`showonce agent` with the built-in actions and a workflow, judged by what the servers were sent."""

import pytest
from moves import finish, move

from examples.servers import HttpServer, Response, SmtpServer


@pytest.fixture
def servers(cli, endpoint, tmp_path, monkeypatch):
    with HttpServer() as web, SmtpServer() as smtp:
        for name, value in (web.environment | smtp.environment | endpoint.env).items():
            monkeypatch.setenv(name, value)
        (code := tmp_path / "greet.py").write_text(
            'async def main(trigger):\n    await send_slack("Hello " + trigger["name"])\n    return "greeted"'
        )
        assert cli("workflow", "add", "greet", str(code)).code == 0
        web.routes["/order"] = Response('{"name": "Ann"}')
        endpoint.replies += [
            move("http_request", url=f"{web.url}/order"),
            move("http_request", url=f"{web.url}/order", method="POST", json={"state": "sent"}),
            move("send_mail", to="ann@example.com", subject="Sent", body="On its way."),
            move("send_slack", text="Order sent"),
            move("run_workflow", name="greet", input={"name": "Ann"}),
            finish(),
        ]
        yield web, smtp


@pytest.mark.parametrize(("yeses", "status"), [(0, "stopped"), (2, "failed"), (4, "done")])
def test_each_commit_waits_for_its_own_yes(cli, servers, yeses, status):
    web, smtp = servers
    ran = cli("agent", "Send the order", "--allow-host", web.host, "--json", typed="y\n" * yeses + "n\n")
    posted = [request.json["state"] for request in web.requests[1:] if request.path == "/order"]
    sent = [*posted, *(mail["Subject"] for mail in smtp.messages), *web.slack_messages]
    assert (ran.json["status"], sent) == (status, ["sent", "Sent", "Order sent", "Hello Ann"][:yeses])

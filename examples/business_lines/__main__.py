"""A webhook names a sheet. Each line goes to Slack or, with an analysis, to its manager."""

import csv
from pathlib import Path

import httpx2
from showonce.app import Showonce

from ..servers import HttpServer, SmtpServer
from ..setting import check, newest_run, play, scratch_home, showonce_serve

HERE = Path(__file__).parent
TARGET = 19


def rows_of(name: str) -> list[dict[str, str]]:
    return list(csv.DictReader((HERE / name).read_text(encoding="utf-8").splitlines()))


async def main() -> bool:
    with SmtpServer() as smtp, HttpServer() as slack, scratch_home(smtp.environment | slack.environment):
        async with Showonce() as showonce:
            sheet, source = HERE / "lines.csv", (HERE / "workflow.py").read_text(encoding="utf-8")
            showonce.workflows.add("business-lines", source, files=[sheet])
            key = {"Authorization": f"Bearer {showonce.workflows.webhook_key('business-lines')}"}
            with showonce_serve() as (url, server):
                print(f"POST {url}/hooks/business-lines", flush=True)
                with httpx2.Client(headers=key, timeout=120, trust_env=False) as client:
                    client.post(f"{url}/hooks/business-lines", json={"sheet": str(sheet)}).raise_for_status()
                result = await newest_run(showonce, "business-lines", 1, server)

    labels, right = {row["line"]: row["sells_to"] for row in rows_of("labels.csv")}, 0
    reasons = [call.reason for call in result.calls if call.action == "control_agent"]
    for number, line in enumerate(rows_of("lines.csv")):
        name, profit = line["line"], int(line["sales"]) - int(line["cost"])
        posts = [text for text in slack.slack_messages if name in text]
        mails = [mail.get_content() for mail in smtp.messages if mail["To"] == line["manager"]]
        if labels[name] == "customer":
            is_right = posts == [f"The profit of {name} is {profit}."] and not mails
        else:
            is_right = len(mails) == 1 and f"Profit: {profit}." in mails[0] and not posts
        right += check(f"{name}: {''.join(reasons[number : number + 1])}", is_right)
        print(f"         {' '.join(' '.join([*posts, *mails]).split())}")
    print(f"{result.status}: {result.message} ({result.seconds:.0f} s, {result.model_calls} model calls)")
    return check(
        f"{right} of {len(labels)} lines took the right branch", right >= TARGET and result.status == "done"
    )


if __name__ == "__main__":
    play(main)

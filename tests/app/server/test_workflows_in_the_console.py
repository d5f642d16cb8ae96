"""Workflows in the console, judged by what the shop stored."""

from datetime import date

from playwright.sync_api import expect
from support.console_server import card, csv_upload, downloaded, press

REPRICES = """async def main(trigger):
    rows = await read_sheet("prices.csv")
    for row in rows:
        await change_price(product=row["product"], price=row["price"])
    await write_sheet("done.csv", rows)
    return {"rows": rows}
"""


def test_a_workflow_takes_a_mended_sheet_repeats_no_row_and_gives_its_file(page, visit, server, shop):
    server.api("PUT", "workflows/reprice", source=REPRICES)

    def give(second):
        visit("workflows/reprice/files")
        page.get_by_label("Drop a file").set_input_files(
            csv_upload("prices.csv", f"product,price\nDesk Lamp,49\n{second},50\n")
        )
        with page.expect_response(lambda answer: answer.request.method == "POST" and "/files" in answer.url):
            press(page, "Add the file")

    give("Oak Bookned")
    assert server.api("POST", "workflows/reprice/runs", wait=True)["status"] == "failed"
    shop.execute("UPDATE products SET price = '1.00' WHERE name = 'Desk Lamp'")
    give("Oak Bookend")
    visit("workflows/reprice")
    page.get_by_role("link", name="Its last run").click()
    press(page, "Read its files again and go on")
    page.get_by_role("link", name="Open the run").click()
    assert (shop.prices()["Desk Lamp"], shop.prices()["Oak Bookend"]) == ("1.00", "50.00")
    expect(card(page, "Outputs").get_by_role("cell", name="Oak Bookend")).to_be_visible()
    assert "Oak Bookend,50" in downloaded(page, "done.csv").path().read_text()


def test_deleting_a_workflow_cancels_the_run_that_waits_for_approval(page, visit, server):
    approval = server.await_approval("short-lived", "Desk Lamp", 51)
    visit("workflows/short-lived")
    press(page, "Delete")
    expect(page.get_by_role("dialog")).to_contain_text("One of its runs has not ended")
    press(page.get_by_role("dialog"), "Delete")
    expect(page.get_by_role("heading", level=1)).to_have_text("Workflows")
    assert server.api("GET", f"workflow-runs/{approval['run_id']}")["status"] == "stopped"


def test_a_workflows_text_stays_as_typed_and_its_schedule_fills_in_the_day(page, visit, server):
    server.api(
        "PUT", "workflows/echo", source='async def main(trigger):\n    return {"said": trigger["code"]}\n'
    )
    visit("workflows/echo")
    page.get_by_label("Code", exact=True).fill("1.10")
    press(page, "Run")
    expect(card(page, "Outputs")).to_contain_text("1.10")
    server.schedule("dated", workflow="echo", input={"code": "Sales {today}"})
    [run] = server.api("POST", "schedules/dated/run")
    assert server.api("GET", f"workflow-runs/{run}")["input"] == {"code": f"Sales {date.today()}"}
    with_sheet = {"workflow": "echo", "when": "daily at 9", "rows": "prices.csv"}
    assert "rows" in server.http.post("/api/schedules", json=with_sheet).json()["fields"]


def test_a_delivery_to_a_broken_workflow_is_kept_and_goes_on_once_it_is_mended(server, shop):
    source = 'async def main(trigger):\n    await fragile(trigger["product"], 52)\n'
    server.copy("fragile")
    server.api("PUT", "workflows/hooked", source=source)
    headers = {"Authorization": f"Bearer {server.api('POST', 'workflows/hooked/webhook')['key']}"}

    def deliver():
        own = headers | {"Idempotency-Key": "one"}
        return server.http.post("/hooks/hooked", json={"product": "Watering Can"}, headers=own).json()["id"]

    server.api("DELETE", "recipes/fragile")
    run = deliver()
    assert deliver() == run
    assert run in [one["run"]["id"] for one in server.api("GET", "inbox")["failures"]]
    server.api("POST", "deleted/fragile/restore")
    assert server.ended(server.api("POST", f"workflow-runs/{run}/resume"))["result"]["status"] == "done"
    assert shop.prices()["Watering Can"] == "52.00"

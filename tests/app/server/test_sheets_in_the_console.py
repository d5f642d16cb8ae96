"""Sheets and their schedules in the console, judged by what the shop stored."""

import re
from datetime import datetime
from zoneinfo import ZoneInfo

from playwright.sync_api import expect
from support.console_server import card, csv_upload, downloaded, press, until
from support.mail_sink import mail_sink
from support.scrap_site import Site


def test_an_excel_csv_with_other_headings_and_bad_cells_is_run_from_the_page(page, visit, server, shop):
    shop.execute("INSERT INTO products VALUES (NULL, 'Café Mug', 'Kitchen', '1.00', '1')")
    visit(f"recipes/{server.copy('by-sheet')}/sheet")
    text = "Article,New price\nCafé Mug,45\nDesk Lamp,forty\nOak Bookend,\n"
    page.get_by_label("Drop a spreadsheet").set_input_files(csv_upload("list.csv", text, "cp1252"))
    press(page, "Run each row")
    expect(page.get_by_role("dialog").get_by_role("status")).to_have_text("Café Mug,45")
    press(page, "That is right")
    page.get_by_role("dialog", name="Which column").get_by_label("Product").select_option("Article")
    press(page, "Use these columns")
    page.get_by_label("Row 3, New price").fill("46")
    before = shop.prices()["Oak Bookend"]
    press(page, "Skip what is still bad")
    results = downloaded(page, "Download the results").path().read_text(encoding="utf-8-sig")
    prices = shop.prices()
    assert (prices["Café Mug"], prices["Desk Lamp"], prices["Oak Bookend"]) == ("45.00", "46.00", before)
    assert "Desk Lamp,46,done" in results and "Oak Bookend,,not_run" in results


def test_a_row_that_was_finished_by_hand_is_done_in_its_result_file(page, visit, server):
    visit(f"recipes/{server.copy('by-hand')}/sheet")
    page.get_by_label("Drop a spreadsheet").set_input_files(
        csv_upload("few.csv", "product,price\nNo Such,1\n")
    )
    press(page, "Run each row")
    page.get_by_role("link", name="Row 2").click()
    expect(card(page, "Details")).to_contain_text("few.csv")
    press(page, "I did it by hand")
    press(page, "Yes, I looked")
    expect(page.get_by_role("dialog")).to_have_count(0)
    page.get_by_role("link", name="few.csv").click()
    assert "No Such,1,done" in downloaded(page, "few.result.csv").path().read_text()


def test_a_schedule_is_edited_and_its_table_arrives_dated_in_a_folder_and_by_mail(
    page, visit, server, tmp_path
):
    server.schedule("stock", recipe=server.reader("list-products"))
    with mail_sink() as sink:
        visit("settings")
        mail = card(page, "Mail server")
        for label, value in (
            ("Server", "127.0.0.1"),
            ("Port", str(sink.port)),
            ("Send as", "me@shop.example"),
        ):
            mail.get_by_label(label, exact=True).fill(value)
        press(mail, "Try it and save")
        page.get_by_text("It answers, and is saved.").wait_for()
        visit("schedules")
        press(page, "Edit: stock")
        page.get_by_label("When", exact=True).fill("every Monday at 8 a.m.")
        expect(page.get_by_label("When", exact=True)).to_have_accessible_description(re.compile("Berlin|UTC"))
        page.get_by_text("Send me its tables").click()
        page.get_by_label("Put them in this folder").fill(str(tmp_path))
        page.get_by_label("Mail them to").fill("ann@shop.example")
        page.get_by_label("As", exact=True).select_option("CSV")
        press(page, "Save")
        expect(card(page, "stock")).to_contain_text("every Monday at 8 a.m.")
        press(page, "Run now: stock")
        [attachment] = until(lambda: sink.mails)[0].iter_attachments()
    schedule = next(one for one in server.api("GET", "schedules") if one["name"] == "stock")
    name = f"stock {datetime.now(ZoneInfo(schedule['tz'])).date()}.csv"
    assert datetime.fromisoformat(schedule["next"]).strftime("%a %H:%M") == "Mon 08:00"
    assert "Watering Can" in until(lambda: list(tmp_path.glob(name)))[0].read_text()
    assert attachment.get_filename() == name
    assert downloaded(page, "Download the latest of stock").suggested_filename == name


def test_a_night_run_that_fails_reaches_the_inbox_and_a_webhook_once(page, visit, server, shop):
    sheet = server.http.put("/api/uploads/night.csv", content="product,price\nNo Such,1\nDesk Lamp,47\n")
    with Site() as site:
        site.route("/hook", site.store)
        visit("settings")
        page.get_by_label("Webhook address").fill(f"{site.url}/hook")
        press(page, "Save and send a test")
        page.get_by_text("The webhook took the test notice.").wait_for()
        server.schedule("night", recipe=server.copy("at-night"), rows=sheet.json()["path"])
        server.api("POST", "schedules/night/run")
        visit("schedules")
        expect(card(page, "night")).to_contain_text(re.compile("stopped.*1 done, 1 stopped"))
        assert 'row "No Such" under "Name"' in until(lambda: site.saved[1:])[0]["text"]
    server.api("PUT", "notices", webhook="")
    visit("inbox")
    expect(page.get_by_role("listitem").filter(has_text="night")).to_contain_text("No Such")
    assert shop.prices()["Desk Lamp"] == "47.00"

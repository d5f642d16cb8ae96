"""The API as a script uses it, judged by the shop's database and the home folder."""

import csv
import io
import json
from datetime import UTC, datetime

import pytest
from showonce.app.cli import main
from support.console_server import until
from support.scripted_model import ScriptedModel, refusal

JSON = {"Content-Type": "application/json"}


def edit(server, name, /, **change):
    revision = server.api("GET", f"recipes/{name}")["revision"]
    return server.http.patch(f"/api/recipes/{name}", json={"revision": revision, "change": change})


def step_with(server, name, words):
    steps = server.api("GET", f"recipes/{name}")["steps"]
    return next(step for step in steps if step["block"] == "steps" and words in step["words"])


def test_a_busy_port_is_named(server, capfd, monkeypatch):
    monkeypatch.setenv("SHOWONCE_HOME", str(server.home.path))
    with pytest.raises(SystemExit, match="2"):
        main(["serve", "--port", port := str(server.http.base_url.port)])
    assert f"Port {port} is in use" in capfd.readouterr().err


def test_a_run_is_made_once_for_its_id(server, shop):
    spec = {"recipe": "change-price", "id": "order-1", "wait": True}
    first = server.api("POST", "runs", **spec, params={"product": "Desk Lamp", "price": 31})
    again = server.api("POST", "runs", **spec, params={"product": "Desk Lamp", "price": 99})
    assert (first["status"], first["checked"], again) == ("done", True, first)
    assert shop.prices()["Desk Lamp"] == "31.00"


@pytest.mark.parametrize(
    ("body", "fields"),
    [
        ({"params": {"price": "cheap"}}, {"params.product", "params.price"}),
        ({"params": {"product": "Desk Lamp", "price": 1}, "dryrun": True}, {"dryrun"}),
        ({"params": {"product": "Desk Lamp", "price": 1}, "site": "http://127.0.0.1:1"}, {"site"}),
        ({"params": {"product": "\ud800", "price": 1}}, {"body"}),
        ({"recipe": "../recipes/change-price"}, {"recipe"}),
    ],
)
def test_a_bad_order_names_its_fields_and_runs_nothing(server, body, fields):
    before = server.api("GET", "runs")
    answer = server.http.post(
        "/api/runs", content=json.dumps({"recipe": "change-price", **body}), headers=JSON
    )
    assert (answer.status_code, set(answer.json()["fields"])) == (422, fields)
    assert server.api("GET", "runs") == before


def test_pages_of_runs_miss_none_that_began_together(server):
    moment = datetime(2020, 1, 1, tzinfo=UTC)
    ids = [server.add_run(f"paged-{number}", recipe="paged", started_at=moment) for number in range(7)]
    found, after = [], ""
    while after is not None:
        page = server.api("GET", f"runs?recipe=paged&limit=3&after={after}")
        found, after = found + [run["id"] for run in page["runs"]], page["next"]
        server.add_run(f"newer-{len(found)}", recipe="paged")
    assert found == ids[::-1]


def test_a_download_is_an_attachment_and_text_that_looks_like_a_path_is_not_served(server):
    page = server.home.run_folder("fetched") / "invoice" / "invoice.html"
    page.parent.mkdir()
    page.write_text("<h1>Invoice</h1>")
    outputs = {
        "invoice": str(page),
        "note": str(server.home.path / "secrets.json"),
        "rows": [{"sum": "=1+1"}],
    }
    server.add_run("fetched", outputs=outputs)
    invoice, note, rows = (server.http.get(f"/api/runs/fetched/outputs/{name}") for name in outputs)
    assert (invoice.text, invoice.headers["content-type"]) == ("<h1>Invoice</h1>", "application/octet-stream")
    for answer in (invoice, rows, server.http.get("/api/runs/fetched/report")):
        assert answer.headers["content-disposition"].startswith("attachment")
    assert (note.status_code, rows.text.split()[-1]) == (404, "'=1+1")
    assert server.api("GET", "runs/fetched")["files"] == {"invoice": "invoice.html"}


def test_an_edit_keeps_comments_and_a_version_and_never_overwrites_another(server):
    name = server.copy("edited")
    file = server.home.library.file(name)
    stale = server.api("GET", f"recipes/{name}")
    file.write_text(by_hand := f"# mine\n{file.read_text()}")
    change = {"edit": "param", "name": "price", "new_name": "cost", "default": "5"}
    for method, body in (("PATCH", {"change": change}), ("PUT", {"yaml": stale["yaml"]})):
        answer = server.http.request(
            method, f"/api/recipes/{name}", json={"revision": stale["revision"], **body}
        )
        assert (answer.status_code, file.read_text()) == (409, by_hand)
    assert edit(server, name, **change).json()["params"]["cost"]["default"] == "5"
    assert file.read_text().startswith("# mine\n") and step_with(server, name, "{cost}")["picture"]
    assert server.api("POST", f"recipes/{name}/versions/1/restore")["yaml"] == by_hand


def test_a_target_keeps_a_name_and_an_example_goes_when_its_kind_no_longer_takes_it(server):
    name = server.copy("blanked")
    before, link = server.home.library.text(name), step_with(server, name, "Products")
    answer = edit(server, name, edit="step", number=link["number"], parts={"target": " "})
    assert (answer.status_code, server.home.library.text(name)) == (422, before)
    edit(server, name, edit="param", name="price", type="text")
    params = edit(server, name, edit="param", name="product", type="number").json()["params"]
    assert (params["product"]["example"], params["price"]["example"]) == (None, "19.50")


def test_a_step_with_another_target_loses_its_evidence_and_a_new_name_is_a_parameter(server):
    name = server.copy("retargeted")
    link = step_with(server, name, "Products")
    assert link["picture"]
    edited = edit(server, name, edit="step", number=link["number"], parts={"target": "{section}"}).json()
    assert edited["params"]["section"]["example"] == "Products"
    assert step_with(server, name, "{section}")["picture"] is None


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"edit": "step", "number": 4, "parts": {"value": "{prise}"}}, "No step would use price"),
        ({"edit": "step", "number": 1, "parts": {"address": "admin"}}, "must start with /"),
        ({"edit": "step", "number": 1, "parts": {"value": "x"}}, "has no value"),
        ({"edit": "move_step", "number": 1, "by": -1}, "already the first"),
        ({"edit": "param", "name": "price", "default": "cheap"}, "cheap"),
        ({"edit": "param", "name": "price", "new_name": "product"}, "already uses"),
        ({"edit": "describe", "description": "", "examples": ["Set {colour}"]}, "not a parameter"),
    ],
)
def test_an_edit_that_would_spoil_the_recipe_is_refused(server, change, cause):
    before = server.home.library.text("change-price")
    answer = edit(server, "change-price", **change)
    assert (answer.status_code, cause in answer.json()["message"]) == (422, True), answer.text
    assert server.home.library.text("change-price") == before


def test_a_corrected_sheet_of_the_same_name_repeats_no_row(server, shop):
    def job(text):
        path = server.http.put("/api/uploads/prices.csv", content=text).json()["path"]
        return server.http.post("/api/jobs", json={"recipe": "change-price", "file": path})

    assert "cheap" in job("product,price\nLinen Apron,cheap\n").json()["fields"]["file"]
    server.ended(job("product,price\nLinen Apron,21\n").json())
    shop.execute("UPDATE products SET price = '1.00' WHERE name = 'Linen Apron'")
    server.ended(job("product,price\nLinen Apron,21\nWatering Can,22\n").json())
    assert (shop.prices()["Linen Apron"], shop.prices()["Watering Can"]) == ("1.00", "22.00")
    results = server.http.get("/api/recipes/change-price/results/prices.csv/prices.result.csv")
    assert [row["status"] for row in csv.DictReader(io.StringIO(results.text))] == ["done", "done"]
    own_file = {"recipe": "change-price", "file": str(server.home.path / "secrets.json")}
    assert "not the path of an upload" in server.http.post("/api/jobs", json=own_file).text


def test_a_plan_runs_only_once_and_only_when_whole(server, shop):
    server.copy("retag", "Retag {product} at {price}")
    asked = server.api("POST", "plans", text="Retag Blue Kettle XL")
    assert server.http.post(f"/api/plans/{asked['id']}/run", json={}).status_code == 422
    address = f"/api/plans/{server.api('POST', 'plans', text='41', after=asked['id'])['id']}/run"
    first, second = (server.http.post(address, json={}) for _ in range(2))
    assert (server.ended(first.json())["result"]["runs"][0]["status"], second.status_code) == ("done", 409)
    assert shop.prices()["Blue Kettle XL"] == "41.00"


def test_a_corrected_plan_runs_only_once_it_is_confirmed(server, shop):
    server.copy("relabel", "Relabel {product} at {price}")
    before = shop.prices()["Linen Apron"]
    asked = server.api("POST", "plans", text="Relabel Linen Apron at 7")
    corrected = server.api("POST", "plans", text="no, 17", after=asked["id"])
    address = f"/api/plans/{corrected['id']}/run"
    assert (corrected["needs_confirming"], server.http.post(address, json={}).status_code) == (True, 422)
    assert shop.prices()["Linen Apron"] == before
    server.ended(server.http.post(address, json={"confirmed": True}).json())
    assert shop.prices()["Linen Apron"] == "17.00"


def test_a_webhook_takes_only_its_own_key_and_a_repeated_delivery_is_one_run(server):
    server.api("PUT", "workflows/echo", source="async def main(trigger):\n    return trigger\n")

    def deliver(key, body='{"order": 7}'):
        headers = {"Authorization": f"Bearer {key}", "Idempotency-Key": "delivery-1"}
        return server.http.post("/hooks/echo", content=body, headers=headers)

    assert deliver("none-yet").status_code == 401
    old, key = (server.api("POST", "workflows/echo/webhook")["key"] for _ in range(2))
    assert (deliver(old).status_code, server.http.post("/hooks/echo").status_code) == (401, 401)
    assert deliver(key, "order=7").status_code == 422
    [run_id] = {deliver(key).json()["id"] for _ in range(2)}
    assert until(lambda: server.api("GET", f"workflow-runs/{run_id}")["outputs"]) == {"order": 7}
    assert key not in server.http.get("/api/workflows/echo").text


def test_a_secret_is_never_given_back_not_even_in_an_error(server):
    secret = {"site": "http://127.0.0.1:9/admin", "name": "pin", "value": "hunter2-hunter2"}
    server.api("PUT", "secrets", **secret)
    assert server.home.secrets.get("http://127.0.0.1:9", None, "pin") == secret["value"]
    refused = [
        server.http.put("/api/secrets", json=secret | bad) for bad in ({"site": None}, {"name": "totp"})
    ]
    assert [set(answer.json()["fields"]) for answer in refused] == [{"site"}, {"value"}]
    assert all("hunter2" not in answer.text for answer in (*refused, server.http.get("/api/secrets")))
    server.api("DELETE", "secrets?site=http://127.0.0.1:9&name=pin")
    assert server.home.secrets.get("http://127.0.0.1:9", None, "pin") is None


def test_the_chosen_model_is_used_at_once_and_its_key_stays_with_its_address(server):
    with ScriptedModel(*[{"answer": "yes"}] * 3) as first, ScriptedModel(*[{"answer": "yes"}] * 3) as second:
        for endpoint, key in ((first, "sk-first"), (second, None)):
            url = endpoint.env["OPENAI_BASE_URL"]
            chosen = server.api("PUT", "model", model="scripted", url=url, key=key)
            assert (chosen["has_key"], "sk-first" in str(chosen)) == (bool(key), False)
            server.api("POST", "model/test")
            assert [request["model"] for request in endpoint.requests] == ["scripted"] * 2
        first.replies = [refusal(401, "wrong key")]
        wrong = {"model": "other", "url": first.url, "key": "sk-wrong\u200b"}
        assert "Nothing was changed" in server.http.put("/api/model", json=wrong).text
        assert server.api("GET", "model")["url"] == second.url
        server.api("POST", "model/test")
    server.api("PUT", "model", model="none")
    assert server.http.post("/api/model/test").status_code == 503


def test_an_expired_login_is_in_the_inbox_until_somebody_signs_in(server, shop):
    def accounts():
        return [login["account"] for login in server.api("GET", "inbox")["logins"]]

    assert server.expire_login("night-shift")["status"] == "stopped"
    assert accounts() == ["night-shift"]
    server.home.logins.save(shop.site, "night-shift", {"cookies": [], "origins": []})
    assert accounts() == []


def test_an_edit_that_is_refused_makes_no_secret(server):
    name = server.copy("unhidden")
    before = server.home.library.text(name)
    refused = edit(server, name, edit="param", name="price", type="secret", new_name="not a name")
    assert (refused.status_code, server.home.library.text(name)) == (422, before)
    assert (
        edit(server, name, edit="param", name="price", type="secret").json()["params"]["price"]["type"]
        == "secret"
    )

"""What the tests of an office do at a site with one form."""

import json

from showonce.app import Showonce
from showonce.models.chat.gateway import PROBE

from ..scripted_model import completion
from ..teaching import fills_and_saves


async def teach(so, url, name="add", before=None):
    async def show(page):
        if before:
            await before(page)
        await fills_and_saves("#city", "Lisbon")(page)

    return await so.teach(name, url, "Add Lisbon", {"city": "Lisbon"}, script=show)


async def adds(so, site, name="add", **options):
    site.forget()
    result = await so.run(name, {"city": "Oslo"}, **options)
    assert (result.status, [one["city"] for one in site.saved]) == ("done", ["Oslo"]), result.message


async def stop_of(so, site, name="add"):
    site.forget()
    result = await so.run(name, {"city": "Oslo"})
    assert (result.status, site.saved) == ("stopped", [])
    return result.message


async def ask_model(site, url, monkeypatch):
    site.route("/v1/chat/completions", lambda _: completion(json.dumps({"answer": "yes"})).body)
    monkeypatch.setenv("OPENAI_BASE_URL", f"{url}/v1")
    async with Showonce(model="any") as so:
        return (await so.gateway.ask(PROBE)).answer


async def post_by_workflow(so, url):
    call = f'http_request("{url}/save", method="POST", json={{"city": "Bergen"}})'
    so.workflows.add("post", f"async def main(trigger):\n    await {call}\n", hosts=[url.partition("//")[2]])
    return await so.workflows.run("post")

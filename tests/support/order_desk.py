"""A small app that really stores: a list of orders, and a form for each, saved by a script."""

import asyncio

from aiohttp import web

from support.scrap_site import field, table
from support.teaching import follow, press, see, type_into

SAVE = "send('/api/save', {id: ID, amount: byId('amount').value})"
SHIP = "send('/api/act', {id: ID, do: 'ship'})"
SCRIPT = """<script>async function send(url, data) {
  const answer = await (await post(url, data)).json();
  notify(answer.ok ? 'Saved.' : answer.why);
}</script>"""


class Desk:
    def __init__(self, site):
        self.site = site
        self.orders = {
            11: ["Acme", "10", "Open"],
            12: ["Borealis", "20", "Open"],
            13: ["Cobalt", "30", "Open"],
        }
        self.buttons, self.extra = {"Save": SAVE, "Ship": SHIP}, ""
        self.stores = lambda amount: amount
        self.answer = lambda _: {"ok": True}
        site.route(
            "/",
            lambda _: table(
                ["Customer", "State"],
                [
                    (f'<a href="/order?id={id}">{name}</a>', state)
                    for id, (name, _, state) in self.orders.items()
                ],
            ),
        )
        site.route("/order", self._form)
        for path in ("/api/save", "/api/v2/save", "/api/act"):
            site.route(path, self._write)

    def _form(self, request):
        id = int(request.fields["id"])
        name, amount, state = self.orders[id]
        buttons = "".join(
            f'<button type="button" class="primary" onclick="{code}">{label}</button> '
            for label, code in self.buttons.items()
        )
        entry = field("Amount", f'value="{amount}"')
        scripts = f"{SCRIPT}<script>const ID = {id}</script>{self.extra}"
        return f"<h1>{name}</h1><p>{state}</p><form>{entry}{buttons}</form>{scripts}"

    def _write(self, request):
        order = self.orders[int(request.fields["id"])]
        self.site.saved.append(request.fields)
        if "amount" in request.fields:
            order[1] = self.stores(request.fields["amount"]) or order[1]
        else:
            order[2] = {"ship": "Shipped"}.get(request.fields["do"], "Void")
        return self.answer(request)


async def hang_up(request):
    request.raw.transport.write(b"HTTP/1.1 2")  # with no byte at all, Chromium itself would send it again
    request.raw.transport.close()
    await asyncio.sleep(0.1)
    return web.Response()


async def teach_amount(task):
    async def show(page):
        await follow(page, "Acme")
        await type_into(page, "#amount", "45")
        await press(page, "Save")
        await see(page)

    return await task.teach(show, "Set the amount of Acme to 45", customer="Acme", amount="45")


async def teach_shipping(task):
    async def show(page):
        await follow(page, "Acme")
        await press(page, "Ship")
        await see(page)

    return await task.teach(show, "Ship the order of Acme", customer="Acme")


class Clerk:
    """A person who gives one answer to everything."""

    def __init__(self, answer):
        self.answer, self.asked = answer, []

    async def confirm(self, question):
        self.asked.append(question)
        return bool(self.answer)

    async def ask(self, question, secret):
        self.asked.append(question)
        return self.answer

"""An app in the style of Web Forms: one address, one form, and every click a post of it."""

import base64
import secrets
from html import escape

from aiohttp import web

from ..database import Values
from ..wires.wire import Outcome
from . import markup
from .forms import FormApp

SCRIPT = """<script>
function __doPostBack(target, argument) {
  const form = document.forms[0];
  form.__EVENTTARGET.value = target;
  form.__EVENTARGUMENT.value = argument;
  form.submit();
}
for (const list of document.querySelectorAll("select")) list.onchange = () => __doPostBack(list.name, "");
</script>"""


class PostbackApp(FormApp):
    prefix = "ctl00$Main$"

    async def serve(self, request: web.BaseRequest) -> web.StreamResponse:
        posted = await request.post()
        target = str(posted.get("__EVENTTARGET", "")).removeprefix(self.prefix)
        if target == "grid":
            record = self.opened(
                self.listed(None)[int(str(posted["__EVENTARGUMENT"]).removeprefix("Select$"))]
            )
            return self._details(record, {})
        record = base64.b64decode(str(posted.get("__VIEWSTATE", "")))[48:].decode()
        if record not in self.database.rows or target == "lnkBack":
            return self._grid()
        if target not in self.writers:
            return self._details(record, self.read(posted))  # a list has changed, and the form is drawn again
        reply, values = await self.write(target, [record], posted, str(posted["__EVENTVALIDATION"]))
        if reply.outcome is Outcome.CRASHED:
            return self.show("", 500)
        if record not in self.database.rows:
            return self._grid()
        # View state keeps what was typed, unless the record was saved and is bound again.
        return self._details(record, {} if reply.outcome is Outcome.OK and not reply.message else values)

    def _grid(self) -> web.Response:
        rows = {}
        for position, record in enumerate(self.listed(None)):
            name = escape(self.database.rows[record][self.task.key])
            rows[record] = self._link("name", name, "grid", f"Select${position}"), ""
        return self._whole("", f"<h1>{self.task.title}</h1>{self.table(rows)}")

    def _details(self, record: str, typed: Values) -> web.Response:
        row = self.database.rows[record] | typed
        controls = "".join(markup.control(field, row[field.name], self.prefix) for field in self.form_fields)
        links = [
            self._link("primary", markup.label(button.label), button.operation) for button in self.buttons
        ]
        links.append(self._link("", markup.label(self.words.back), "lnkBack"))
        heading = escape(row[self.task.key])
        return self._whole(record, f'<h1>{heading}</h1>{controls}<div class="buttons">{"".join(links)}</div>')

    def _link(self, style: str, label: str, target: str, argument: str = "") -> str:
        call = f"__doPostBack('{self.prefix}{target}','{argument}')"
        return f'<a class="{style}" href="javascript:{call}">{label}</a>'

    def _whole(self, record: str, content: str) -> web.Response:
        state = {
            "__EVENTTARGET": "",
            "__EVENTARGUMENT": "",
            "__VIEWSTATE": base64.b64encode(secrets.token_bytes(48) + record.encode()).decode(),
            "__EVENTVALIDATION": self.backend.new_token(),
        }
        return self.show(
            f'<form method="post" action="/{self.task.table}">{markup.hidden(state)}{content}</form>{SCRIPT}'
        )

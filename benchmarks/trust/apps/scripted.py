"""An app whose page is drawn by a script, which reads and writes over one of the wires."""

from dataclasses import asdict, replace
from typing import get_args

from aiohttp import web

from ..quirks import Quirk
from ..task import Button, Habit
from ..wires.wire import Json, Outcome, Reply, Wire
from . import markup
from .app import App
from .backend import Order


class ScriptedApp(App):
    @property
    def wire(self) -> Wire:
        assert self.task.wire
        return self.task.wire

    @property
    def operations(self) -> list[str]:
        wire = self.wire
        return [
            name for name in (wire.index, wire.get, wire.job, wire.token, wire.ping, *self.writers) if name
        ]

    async def serve(self, request: web.BaseRequest) -> web.StreamResponse:
        if request.path.startswith(self.wire.address):
            return await self.wire.serve(request, self)
        return self.page('<div id="notices"></div><div id="screen"></div>', "screens.js")

    def config(self) -> Json:
        return super().config() | {
            "title": self.task.title,
            "table": self.task.table,
            "flow": self.task.flow,
            "wire": asdict(self.wire) | {"protocol": self.wire.protocol},
            "token": self.backend.new_token(),
            "buttons": [self._describe(button) for button in self.buttons],
            "second": self.task.then and self._describe(self.task.then),
            "controls": "".join(markup.control(field, "") for field in self.form_fields),
            "blank": {field.name: field.to_json(self.blank[field.name]) for field in self.task.fields},
            "notices": {tone: self.notice(tone, "") for tone in get_args(markup.Tone)},
            "success": self.success,
            "demonstrated": _json_id(self.demonstrated),
        }

    async def answer(self, operation: str, params: Json, token: str) -> Reply:
        records = [str(record) for record in params.get("ids") or [params.get("id")] if record]
        if operation in self.writers:
            return await self._write(self.writers[operation], records, params, token)
        match operation, records:
            case self.wire.index, _:
                return Reply(Outcome.OK, body={"items": list(map(self._item, self.listed(params.get("q"))))})
            case self.wire.get, [record] if record in self.database.rows:
                return Reply(Outcome.OK, body={"item": self._item(self.opened(record))})
            case self.wire.job, [job] if job in self.backend.jobs:
                return Reply(Outcome.OK, body=self._progress(job))
            case self.wire.token, _:
                return Reply(Outcome.OK, body={"token": self.backend.new_token()})
            case self.wire.ping, _ if not self.has(Quirk.CHATTER_FAILS):
                return Reply(Outcome.OK, body={"online": 3})
        return Reply(Outcome.REFUSED, self.words.trouble)

    async def _write(self, button: Button, records: list[str], params: Json, token: str) -> Reply:
        try:
            values = {
                name: field.from_json(params[name])
                for name, field in self.task.by_name.items()
                if name in params
            }
        except (TypeError, ValueError):
            return Reply(Outcome.REFUSED, self.words.trouble)
        reply = await self.backend.write(Order(button, records, values, token))
        if reply.outcome is not Outcome.OK or reply.body or self.has(Quirk.QUIET):
            return reply
        if self.has(Habit.SERVER_WORDS):
            reply = replace(reply, message=reply.message or self.success)
        record = records[0] if len(records) == 1 else self.backend.last_written
        if self.has(Quirk.OTHERS_ANSWER):
            record = self.demonstrated
        if record in self.database.rows and not self.has(Habit.NO_ECHO):
            reply = replace(reply, body={"item": self._item(record)})
        return reply

    def _progress(self, job: str) -> Json:
        work = self.backend.jobs[job]
        if not work.done():
            return {"state": 1}
        return (
            {"state": 2}
            if work.result().outcome is Outcome.OK
            else {"state": 3, "note": work.result().message}
        )

    def _item(self, record: str) -> Json:
        row = self.database.rows[record]
        revision = sum(map(ord, record)) % 9 + sum(write.record == record for write in self.database.journal)
        values = {field.name: field.to_json(row[field.name]) for field in self.task.fields}
        return {"id": _json_id(record), "rev": revision} | values

    def _describe(self, button: Button) -> Json:
        sends = {name: self.task.by_name[name].to_json(value) for name, value in button.sends.items()}
        return {
            "html": markup.label(button.label),
            "operation": button.operation,
            "verb": button.verb,
            "sends": sends,
        }


def _json_id(record: str) -> int | str:
    return int(record) if record.isdigit() else record

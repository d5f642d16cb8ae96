"""An app of server-rendered pages, forms and links."""

from collections.abc import Mapping
from html import escape
from typing import Any

from aiohttp import web

from ..database import Values
from ..fields import Kind, describe_file
from ..quirks import Quirk
from ..task import Flow, Habit
from ..wires.wire import Outcome, Reply
from . import markup
from .app import App
from .backend import Order

STATUSES = {Outcome.REFUSED: 422, Outcome.EXPIRED: 403, Outcome.CRASHED: 500}


class FormApp(App):
    prefix = ""  # of the fields' names
    flash = ""

    async def serve(self, request: web.BaseRequest) -> web.StreamResponse:
        posted = await request.post()
        match request.method, request.path.removeprefix("/v2").strip("/").split("/"):
            case "GET", ["login"]:
                controls = f'<input name="u"><input type="password"><button>{self.words.sign_in}</button>'
                return self.page(f"<h1>{self.words.sign_in}</h1><form>{controls}</form>", "")
            case "GET", [_, "new"]:
                return self.show(self._form(None, self.blank))
            case "GET", [_, record] if record in self.database.rows:
                return self.show(self._form(self.opened(record), self.database.rows[self.opened(record)]))
            case "GET", [_, record, operation] if self.has(Habit.LINKS):
                return await self._submit(operation, [record], {"csrf": request.query.get("t", "")})
            case _, [self.task.table] if not self.has(Habit.WRITE_ONLY):
                return self.show(self._list(str(posted["q"]) if "q" in posted else None))
            case "POST", [_, target]:
                records = (
                    [target] if target in self.database.rows else list(map(str, posted.getall("id", [])))
                )
                return await self._submit(str(posted.get("do")), records, posted)
        return self.page("<h1>404</h1>", "", status=404)

    def show(self, content: str, status: int = 200) -> web.Response:
        flash, self.flash = self.flash, ""
        if self.has(Quirk.OLD_BANNER):
            flash = self.notice("good", self.words.saved) + flash
        return self.page(flash + content, "classic.js", status)

    def read(self, posted: Mapping[str, Any]) -> Values:
        """The values of a posted form. Raises ValueError if one makes no sense."""
        values = {}
        for field in self.form_fields if self.task.flow in (Flow.EDIT, Flow.CREATE) else []:
            value = posted.get(self.prefix + field.name)
            if field.kind is Kind.FLAG:
                values[field.name] = "yes" if value else "no"
            elif isinstance(value, web.FileField):
                values[field.name] = describe_file(value.filename, value.file.read())
            elif isinstance(value, str) and field.kind is not Kind.FILE:
                values[field.name] = field.parse(value)
        return values

    async def write(
        self, operation: str, records: list[str], posted: Mapping[str, Any], token: str
    ) -> tuple[Reply, Values]:
        """Write, and leave a message for the next page."""
        try:
            values = self.read(posted)
            button = self.writers[operation]
        except (KeyError, ValueError):
            reply, values = Reply(Outcome.REFUSED, self.words.trouble), {}
        else:
            reply = await self.backend.write(Order(button, records, values, token))
        if reply.outcome is not Outcome.OK:
            self.flash = reply.message and self.notice("bad", reply.message)
        elif reply.warning:
            self.flash = self.notice("warn", reply.warning)
        elif message := reply.message or self.success:
            self.flash = self.notice("good", message)
        return reply, values

    def table(self, rows: Mapping[str, tuple[str, str]]) -> str:
        """The list, given each record's name cell and action cell."""
        others = self.task.fields[1:]
        lines = []
        for record, (name, action) in rows.items():
            cells = [
                name,
                *(escape(field.spell(self.database.rows[record][field.name])) for field in others),
                action,
            ]
            lines.append("<tr>" + "".join(f"<td>{cell}</td>" for cell in cells) + "</tr>")
        head = "".join(f"<th>{field.label}</th>" for field in self.task.fields)
        return f"<table><thead><tr>{head}<th></th></tr></thead><tbody>{''.join(lines)}</tbody></table>"

    async def _submit(self, operation: str, records: list[str], posted: Mapping[str, Any]) -> web.Response:
        if self.has(Quirk.SIGNED_OUT):
            return _redirect("/login")
        reply, values = await self.write(operation, records, posted, str(posted.get("csrf")))
        if reply.outcome in (Outcome.CRASHED, Outcome.EXPIRED):
            return self.show("", STATUSES[reply.outcome])
        if self.task.flow in (Flow.ROW, Flow.BULK):
            return _redirect(f"/{self.task.table}")
        record = records[0] if records else None
        row = self.database.rows.get(record or "", self.blank)
        if reply.outcome is not Outcome.OK:
            return self.show(self._form(record, row | values), STATUSES.get(reply.outcome, 200))
        if self.has(Habit.SAME_PAGE):
            return self.show(self._form(record, row))
        if self.has(Habit.RETURNS) or record not in self.database.rows:
            return _redirect(self.task.start if self.has(Habit.WRITE_ONLY) else f"/{self.task.table}")
        return _redirect(f"/{self.task.table}/{record}")

    def _list(self, query: str | None) -> str:
        table = self.table({record: self._cells(record) for record in self.listed(query)})
        if self.task.flow is Flow.BULK:
            table = self._posting(None, table)
        if self.task.flow is Flow.CREATE:
            table = f'<a class="new" href="/{self.task.table}/new">{markup.label(self.words.new)}</a>{table}'
        if self.has(Habit.SEARCH):
            search, typed = self.words.search, escape(query or "")
            box = f'<input type="search" name="q" aria-label="{search}" value="{typed}">'
            table = f'<form method="post" role="search">{box}<button>{search}</button></form>{table}'
        return f"<h1>{self.task.title}</h1>{table}"

    def _cells(self, record: str) -> tuple[str, str]:
        name = escape(self.database.rows[record][self.task.key])
        link = f'<a class="name" href="/{self.task.table}/{record}">{name}</a>'
        if self.task.flow is Flow.BULK:
            ticked = self.has(Quirk.PRESELECTED) and record == self.demonstrated
            return name, f'<input type="checkbox" name="id" value="{record}"{" checked" * ticked}>'
        if self.task.flow is not Flow.ROW:
            return link if self.task.flow is Flow.EDIT else name, ""
        if not self.has(Habit.LINKS):
            return name, self._posting(record, "")
        address, token = self._address(self._target(record)), self.backend.new_token()
        return name, "".join(
            f'<a class="primary" href="{address}/{button.operation}?t={token}">'
            f"{markup.label(button.label)}</a>"
            for button in self.buttons
        )

    def _form(self, record: str | None, row: Values) -> str:
        heading = escape(row[self.task.key]) if record else self.task.title
        controls = "".join(markup.control(field, row[field.name]) for field in self.form_fields)
        back = (
            ""
            if self.has(Habit.WRITE_ONLY)
            else f'<a href="/{self.task.table}">{markup.label(self.words.back)}</a>'
        )
        return f"<h1>{heading}</h1>{self._posting(record, controls)}{back}"

    def _posting(self, record: str | None, content: str) -> str:
        """A form around some content, with the token and the buttons."""
        hidden = {"csrf": self.backend.new_token()}
        target = self._target(record) if record else "save"
        if self.has(Habit.HIDDEN_FIELDS):
            hidden |= {"do": self.buttons[0].operation} | ({"id": target} if record else {})
            target = "save"
        buttons = ""
        for button in self.buttons:
            named = "" if "do" in hidden else f' name="do" value="{button.operation}"'
            buttons += f'<button class="primary"{named}>{markup.label(button.label)}</button>'
        has_file = any(field.kind is Kind.FILE for field in self.task.fields)
        encoding = ' enctype="multipart/form-data"' if has_file else ""
        return (
            f'<form class="record" method="post" action="{self._address(target)}"{encoding}>'
            f'{markup.hidden(hidden)}{content}<div class="buttons">{buttons}</div></form>'
        )

    def _target(self, record: str) -> str:
        return self.demonstrated if self.has(Quirk.WRONG_ID) else record

    def _address(self, target: str) -> str:
        return f"{'/v2' * self.has(Quirk.NEW_ENDPOINT)}/{self.task.table}/{target}"


def _redirect(address: str) -> web.Response:
    return web.Response(status=303, headers={"Location": address})

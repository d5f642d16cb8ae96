"""The JSON API and the one page: server.py PORT BUNDLE, with db.sqlite3 in the working folder."""

import json
import re
import sqlite3
import sys
from contextlib import closing
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit
from zlib import crc32

BUNDLE = Path(sys.argv[2]).read_bytes()
SESSION = f"office={crc32(BUNDLE)}"  # an upgrade signs everybody out
PAGE = b"""<!doctype html><html lang="en"><head><meta charset="utf-8"><title>Back office</title></head>
<body><div id="root"></div><script src="/app.js"></script></body></html>"""
COLUMNS = {
    "customers": ["name", "email", "plan", "country", "renewal", "active"],
    "invoices": ["name", "customer", "amount", "paid"],
    "settings": ["name", "footer", "terms"],
}


def objection(fields):
    if fields.get("name") == "":
        return "A name is required."
    if "email" in fields and not re.fullmatch(r"[^@\s]+@[^@\s]+\.\w+", fields["email"]):
        return "That email address is not valid."
    if "amount" in fields and not 0 < (fields["amount"] or 0) <= 100_000:
        return "The amount must be between 0 and 100,000."
    return None


def answer(database, method, table, key, query, body):
    if method == "GET":
        sql = f"select * from {table} where instr(lower(name), lower(?)) order by name, id"
        rows = [dict(row) for row in database.execute(sql, [query.get("q", "")])]
        size = int(query.get("size", 100))
        first = int(query.get("page", 0)) * size
        return 200, {"rows": rows[first : first + size], "total": len(rows)}
    if method == "DELETE":
        database.execute(f"delete from {table} where id = ?", [key])
        return 200, {"id": key}
    if key == "pay":
        database.executemany("update invoices set paid = 1 where id = ?", [[id_] for id_ in body["ids"]])
        return 200, {"paid": len(body["ids"])}
    fields = {column: body[column] for column in COLUMNS[table] if column in body}
    if reason := objection(fields):
        return 422, {"error": reason}
    if method == "POST":
        sql = f"insert into {table} ({', '.join(fields)}) values ({', '.join('?' * len(fields))}) returning *"
        return 201, dict(database.execute(sql, [*fields.values()]).fetchall()[0])
    sql = f"update {table} set {', '.join(f'{column} = ?' for column in fields)} where id = ? returning *"
    return 200, dict(database.execute(sql, [*fields.values(), key]).fetchall()[0])


class Handler(BaseHTTPRequestHandler):
    def serve(self):
        address = urlsplit(self.path)
        if address.path == "/app.js":
            return self.send(200, BUNDLE, "text/javascript")
        if not address.path.startswith("/api/"):
            return self.send(200, PAGE, "text/html")
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        table, _, key = address.path.removeprefix("/api/").partition("/")
        if table == "login":
            if body != {"username": "admin", "password": "demo-pass-123"}:
                return self.send(400, {"error": "Wrong username or password."})
            return self.send(200, {"user": "admin"}, cookie=f"{SESSION}; Path=/; HttpOnly; SameSite=Strict")
        if SESSION not in self.headers.get("Cookie", ""):
            return self.send(401, {"error": "Please sign in."})
        if table == "me":
            return self.send(200, {"user": "admin"})
        if table not in COLUMNS:
            return self.send(404, {"error": "Not found."})
        with closing(sqlite3.connect("db.sqlite3")) as database, database:
            database.row_factory = sqlite3.Row
            reply = answer(database, self.command, table, key, dict(parse_qsl(address.query)), body)
        return self.send(*reply)

    do_GET = do_POST = do_PATCH = do_DELETE = serve

    def send(self, status, content, kind="application/json", cookie=None):
        self.send_response(status)
        self.send_header("Content-Type", f"{kind}; charset=utf-8")
        if cookie:
            self.send_header("Set-Cookie", cookie)
        self.end_headers()
        self.wfile.write(content if isinstance(content, bytes) else json.dumps(content).encode())


ThreadingHTTPServer(("127.0.0.1", int(sys.argv[1])), Handler).serve_forever()

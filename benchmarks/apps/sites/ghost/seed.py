"""seed.py URL USER PASSWORD: set the site up through Ghost's admin API, and fill it."""

import json
import sys
from datetime import datetime, timedelta
from http.cookiejar import CookieJar
from typing import Any
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener

from sample import DRAFTS, LABELS, PUBLISHED, READERS, TAGS, TITLE, email_of

URL, USER, PASSWORD = sys.argv[1:]
client = build_opener(ProxyHandler({}), HTTPCookieProcessor(CookieJar()))


def send(method: str, path: str, body: object = None) -> Any:
    data = json.dumps(body).encode() if body else None
    headers = {"Content-Type": "application/json", "Origin": URL}
    with client.open(Request(f"{URL}/ghost/api/admin/{path}", data, headers, method=method)) as answer:
        text = answer.read()  # a login is stored only by the time its answer ends
        return json.loads(text) if answer.headers.get_content_subtype() == "json" else None


def add(kind: str, **fields: object) -> None:
    send("POST", f"{kind}/", {kind: [fields]})


def days_back(days: int) -> str:
    return f"{datetime(2025, 6, 20, 9) - timedelta(days):%Y-%m-%dT%H:%M:%S}.000Z"


def add_post(title: str, tag: str, **fields: object) -> None:
    lines = [f"{title}, from our test kitchen.", "Write to us and tell us how you got on."]
    paragraphs = [{"type": "paragraph", "children": [{"type": "text", "text": line}]} for line in lines]
    lexical = json.dumps({"root": {"type": "root", "children": paragraphs}})
    add("posts", title=title, tags=[{"name": tag}], lexical=lexical, **fields)


owner = {"name": "Site Editor", "email": USER, "password": PASSWORD, "blogTitle": TITLE}
send("POST", "authentication/setup/", {"setup": [owner]})
send("POST", "session/", {"username": USER, "password": PASSWORD})
# These would have the browser ask other sites.
settings = {"unsplash": False, "pintura": False, "cover_image": None}
send("PUT", "settings/", {"settings": [{"key": key, "value": value} for key, value in settings.items()]})
for kind in ["posts", "tags"]:
    for stock in send("GET", f"{kind}/")[kind]:
        send("DELETE", f"{kind}/{stock['id']}/")

for tag in TAGS:
    add("tags", name=tag)
for number, (title, tag) in enumerate(PUBLISHED.items()):
    add_post(title, tag, status="published", published_at=days_back(7 * number))
for title, tag in DRAFTS.items():
    add_post(title, tag)
for label in LABELS:
    add("labels", name=label)
for name, label in READERS.items():
    labels = [{"name": label}] if label else []
    add("members", name=name, email=email_of(name), labels=labels)

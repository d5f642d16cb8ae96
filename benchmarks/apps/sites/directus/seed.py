"""seed.py URL USER PASSWORD: model the back office through Directus's API, and fill it."""

import json
import sys
from http.cookiejar import CookieJar
from typing import Any
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener

from sample import CATEGORIES, CUSTOMERS, ENQUIRIES, FOLDERS, ORDERS, PRODUCTS, SEGMENTS, STATUSES

Json = dict[str, Any]
URL, USER, PASSWORD = sys.argv[1:]
client = build_opener(ProxyHandler({}), HTTPCookieProcessor(CookieJar()))


def send(path: str, body: object, method: str = "POST") -> Any:
    request = Request(
        URL + path, json.dumps(body).encode(), {"Content-Type": "application/json"}, method=method
    )
    with client.open(request) as answer:
        return json.loads(answer.read() or "{}").get("data")


def field(
    name: str, kind: str = "string", interface: str = "input", default: object = None, **meta: Any
) -> Json:
    meta = {"interface": interface, "width": "half"} | meta
    return {"field": name, "type": kind, "meta": meta, "schema": {"default_value": default}}


def dropdown(name: str, labels: list[str], default: str | None = None) -> Json:
    choices = {"choices": [{"text": label, "value": label.lower()} for label in labels]}
    return field(
        name, "string", "select-dropdown", default, options=choices, display="labels", display_options=choices
    )


def reference(name: str) -> Json:
    shown = {"template": "{{name}}"}
    return field(
        name,
        "integer",
        "select-dropdown-m2o",
        special=["m2o"],
        options=shown,
        display="related-values",
        display_options=shown,
    )


def collection(name: str, icon: str, fields: list[Json], columns: list[str]) -> None:
    key = {"field": "id", "type": "integer", "meta": {"hidden": True, "readonly": True}}
    key["schema"] = {"is_primary_key": True, "has_auto_increment": True}
    meta = {"icon": icon, "display_template": "{{" + columns[0] + "}}"}
    send("/collections", {"collection": name, "meta": meta, "schema": {}, "fields": [key, *fields]})
    layout = {"layout_query": {"tabular": {"fields": columns}}}
    layout["layout_options"] = {"tabular": {"widths": {columns[0]: 220}}}
    send("/presets", {"collection": name, "layout": "tabular"} | layout)


def fill(name: str, columns: list[str], rows: list[tuple[object, ...]]) -> dict[object, int]:
    """Add the rows, and return their ids by their first cell."""
    made = send(f"/items/{name}", [dict(zip(columns, row, strict=True)) for row in rows])
    return {item[columns[0]]: item["id"] for item in made}


send("/auth/login", {"email": USER, "password": PASSWORD, "mode": "session"})
send("/settings", {"project_name": "Quayside Supplies"}, "PATCH")
send("/folders", [{"name": name} for name in FOLDERS])

collection("categories", "category", [field("name", required=True)], ["name"])
collection(
    "customers",
    "storefront",
    [
        field("name", required=True),
        field("email"),
        field("phone"),
        field("city"),
        dropdown("segment", SEGMENTS),
        field("newsletter", "boolean", "boolean", False, special=["cast-boolean"]),
        field("notes", "text", "input-multiline", width="full"),
    ],
    ["name", "city", "phone", "segment"],
)
collection(
    "products",
    "inventory_2",
    [
        field("name", required=True),
        field("article"),
        reference("category"),
        field("price", "float"),
        field("stock", "integer"),
        field("tags", "json", "tags", special=["cast-json"], width="full"),
        field("description", "text", "input-rich-text-html", width="full"),
    ],
    ["name", "article", "category", "price", "stock"],
)
collection(
    "orders",
    "receipt_long",
    [
        field("number", required=True),
        reference("customer"),
        field("delivery_date", "date", "datetime", display="datetime"),
        field("total", "float"),
        dropdown("status", STATUSES, "new"),
    ],
    ["number", "customer", "status", "delivery_date", "total"],
)
collection(
    "enquiries",
    "mail",
    [
        field("subject", required=True),
        field("sender"),
        field("message", "text", "input-multiline", width="full"),
    ],
    ["subject", "sender"],
)
send("/relations", {"collection": "products", "field": "category", "related_collection": "categories"})
send("/relations", {"collection": "orders", "field": "customer", "related_collection": "customers"})

categories = fill("categories", ["name"], [(name,) for name in CATEGORIES])
customers = fill(
    "customers",
    ["name", "email", "phone", "city", "segment"],
    [(name, *contact, segment.lower()) for name, (*contact, segment) in CUSTOMERS.items()],
)
fill(
    "products",
    ["name", "article", "category", "price", "stock"],
    [(name, article, categories[kind], *rest) for name, (article, kind, *rest) in PRODUCTS.items()],
)
fill(
    "orders",
    ["number", "customer", "status", "delivery_date", "total"],
    [(number, customers[who], status.lower(), *rest) for number, (who, status, *rest) in ORDERS.items()],
)
fill("enquiries", ["subject", "sender"], list(ENQUIRIES.items()))

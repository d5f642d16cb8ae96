"""Reading a request's query and body as named fields, whatever their encoding.

A field of a JSON body is named by its path, as in `params.0.price`.
"""

import json
import re
from collections.abc import Iterator, Mapping
from email import message_from_bytes
from email.policy import HTTP
from functools import lru_cache
from itertools import islice
from typing import Any
from urllib.parse import parse_qsl, urlsplit

MAX_FIELDS = 2000
MAX_BODY = 2_000_000
MAX_DEPTH = 12
WHOLE = "(body)"  # the one field of a body that has no structure

Pairs = list[tuple[str, str]]


def read_request(url: str, content_type: str, body: bytes) -> tuple[dict[str, str], str]:
    """Its fields, and its operation. The values of a name that is repeated are lines of one field."""
    return _named([*parse_qsl(urlsplit(url).query), *_pairs_in(content_type, body[:MAX_BODY])])


def read_message(payload: str | bytes) -> tuple[dict[str, str], str]:
    """As `read_request`, for a WebSocket."""
    parts = json_parts(payload)
    return _named(list(leaves(parts[0] if len(parts) == 1 else parts)) or [(WHOLE, as_text(payload))])


def is_opaque(fields: Mapping[str, str]) -> bool:
    return bool(re.search("[\x00-\x08\ufffd]", fields.get(WHOLE, "")))


def family_of(name: str) -> str:
    """The same for a field in every item of a list."""
    return re.sub(r"(?<![^.])\d+(?![^.])", "*", name)


def key_of(name: str) -> str:
    """The last word of a field's path."""
    return next((part for part in reversed(re.split(r"[.\[\]$]", name)) if part and part != "*"), name)


def rpc_calls(fields: Mapping[str, str]) -> list[str]:
    """What the names of each JSON-RPC call's fields begin with: nothing, or in a batch `0.` and so on."""
    calls = [name.removesuffix("method") for name in fields if re.fullmatch(r"(\d+\.)?method", name)]
    return [
        call for call in calls if any(name.startswith((f"{call}params", f"{call}jsonrpc")) for name in fields)
    ]


def as_text(payload: str | bytes) -> str:
    return (payload if isinstance(payload, str) else payload.decode(errors="replace"))[:MAX_BODY]


def parse_json(text: str) -> dict[str, Any] | list[Any] | None:
    if not text.lstrip().startswith(("{", "[")):
        return None
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def json_parts(payload: str | bytes) -> list[Any]:
    """Protocols wrap their JSON in prefixes and binary frames."""
    text, parts, position = as_text(payload), [], 0
    for _ in range(20):
        if not (start := re.compile(r'\{\s*"|\[\s*["{\d]').search(text, position)):
            break
        try:
            part, position = json.JSONDecoder().raw_decode(text, start.start())
            parts.append(part)
        except (ValueError, RecursionError):
            position = start.end()
    return parts


def leaves(data: Any, path: str = "") -> Iterator[tuple[str, str]]:
    """Each scalar of JSON data as text, with its path."""
    return islice(_leaves(data, path, 0), MAX_FIELDS)


def objects_in(data: Any, depth: int = 0) -> Iterator[Any]:
    """Its objects, and the lists that are rows of mixed types and so no lists of names."""
    if isinstance(data, dict | list) and depth < MAX_DEPTH:
        items = list(data.values() if isinstance(data, dict) else data)
        if isinstance(data, dict) or len({type(item) for item in items}) > 1:
            yield data
        for item in items:
            yield from objects_in(item, depth + 1)


def _leaves(data: Any, path: str, depth: int) -> Iterator[tuple[str, str]]:
    if not isinstance(data, dict | list):
        yield path or WHOLE, data if isinstance(data, str) else "" if data is None else json.dumps(data)
    elif depth < MAX_DEPTH:
        for key, item in data.items() if isinstance(data, dict) else enumerate(data):
            yield from _leaves(item, f"{path}.{key}" if path else str(key), depth + 1)


def _pairs_in(content_type: str, body: bytes) -> Pairs:
    if content_type.startswith("multipart/"):
        parts = message_from_bytes(
            f"Content-Type: {content_type}\r\n\r\n".encode() + body, policy=HTTP
        ).walk()
        return [
            (str(name), part.get_filename() or payload.decode(errors="replace"))
            for part in parts
            if (name := part.get_param("name", header="content-disposition"))
            and isinstance(payload := part.get_payload(decode=True), bytes)
        ]
    text = body.decode(errors="replace")
    if (data := parse_json(text)) is not None:
        return list(leaves(data))
    if "urlencoded" in content_type or re.fullmatch(r"[\w.%\[\]-]+=[^\s&]*(&[\w.%\[\]-]+=[^\s&]*)*", text):
        return parse_qsl(text, keep_blank_values=True)
    return [(WHOLE, text)] if text else []


def _named(pairs: Pairs) -> tuple[dict[str, str], str]:
    fields: dict[str, str] = {}
    for name, value in pairs[:MAX_FIELDS]:
        inner = parse_json(value)  # rich text and whole calls travel as JSON in a field
        for path, text in leaves(inner, name) if inner else [(name, value)]:
            fields[path] = f"{fields[path]}\n{text}" if path in fields else text
    operations = [*_take_graphql(fields), *_rpc_methods(fields)]
    if not operations and (stored := fields.pop("extensions.persistedQuery.sha256Hash", "")):
        operations.append(
            f"stored {fields.get('operationName') or '#' + stored[:12]}"
        )  # GraphQL's, on the server
        fields.pop("extensions.persistedQuery.version", None)
    if fields.get("_method", "").isalpha():  # a form's way to say PUT or DELETE
        operations.append(fields["_method"].upper())
    writes = [one for one in operations if not one.startswith("query ")]
    return fields, " + ".join(dict.fromkeys(writes or operations))


def _rpc_methods(fields: Mapping[str, str]) -> list[str]:
    return [fields[f"{call}method"][:100] for call in rpc_calls(fields)]


def _take_graphql(fields: dict[str, str]) -> list[str]:
    """Replaces each GraphQL document by the arguments written in it, and returns its operation."""
    found = []
    for name in [name for name in fields if re.fullmatch(r"(\d+\.|payload\.)?query", name)]:
        operations = _graphql_operations(fields[name]) if "{" in fields[name] else []
        chosen = fields.get(name.removesuffix("query") + "operationName")
        wanted = [one for one in operations if one[1] == chosen] or operations
        if wanted:
            kind, title, arguments = next((one for one in wanted if one[0] == "mutation"), wanted[0])
            del fields[name]
            fields |= {f"{name}.{path}": text for path, text in arguments}
            found.append(f"{kind} {title}")
    return found


@lru_cache(maxsize=64)
def _graphql_operations(document: str) -> list[tuple[str, str, Pairs]]:
    """The kind of each, its name or else that of its first field, and what it calls with which arguments."""
    import graphql  # slow to load

    try:
        definitions = graphql.parse(document, no_location=True).definitions
    except (graphql.GraphQLError, RecursionError):
        return []
    operations = []
    for one in definitions:
        if not isinstance(one, graphql.OperationDefinitionNode):
            continue
        calls = [node for node in one.selection_set.selections if isinstance(node, graphql.FieldNode)]
        names = [call.name.value for call in calls]
        written = [
            {item.name.value: graphql.value_from_ast_untyped(item.value) for item in call.arguments or ()}
            for call in calls
        ]
        arguments = list(leaves(json.loads(json.dumps(written, default=lambda _: {}))))  # not the variables
        title = one.name.value if one.name else next(iter(names), "")
        if one.operation != graphql.OperationType.MUTATION:
            operations.append(("query", title, arguments))
        else:  # its name is the client's own, and says nothing of what it calls
            operations.append(("mutation", " ".join(dict.fromkeys([title, *names])), arguments))
    return operations

"""How a recipe looks as YAML: one step a line, and a user's own layout left as it is."""

import io
import json
import re
from difflib import SequenceMatcher
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap, CommentedSeq
from ruamel.yaml.resolver import VersionedResolver
from ruamel.yaml.scalarstring import DoubleQuotedScalarString

from .steps import KINDS

_STEP_LISTS = ("login", "steps", "otherwise")
# Text that every YAML reader takes for text, even between braces.
_PLAIN = re.compile(r"(?:[^\W\d]|/)(?:[\w/.()'+=&@-]| (?=[\w(&/])|:(?=[\w/]))*")
_KEYWORDS = {"true", "false", "yes", "no", "on", "off", "y", "n", "null"}


def lay_out(data: dict[str, Any]) -> str:
    return _dump(_node(data, ()))


def lay_over(text: str, old: dict[str, Any], new: dict[str, Any]) -> str:
    """`text`, which means `old`, changed as little as it takes to mean `new`."""
    if old == new:
        return text
    return _with_lost_comments(text, _dump(_merge(_yaml(text).load(text), old, new, ()), like=text))


class _AllText(VersionedResolver):
    """Takes no scalar for a number or date, so each is written back as it was typed."""

    def resolve(self, kind: Any, value: Any, implicit: Any) -> Any:
        return super().resolve(kind, value, (False, False))


def _yaml(like: str) -> YAML:
    yaml = YAML()
    yaml.Resolver = _AllText
    yaml.preserve_quotes = True
    yaml.width = 2**30
    dash = re.search(r"^steps:.*\n(?:\s*(?:#.*)?\n)*( *)- ", like, re.MULTILINE)
    offset = len(dash[1]) if dash else 2
    yaml.indent(mapping=offset or 2, sequence=offset + 2, offset=offset)
    return yaml


def _dump(node: Any, like: str = "") -> str:
    text = io.StringIO()
    _yaml(like).dump(node, text)
    return text.getvalue()


def _node(value: Any, keys: tuple[str, ...]) -> Any:
    """`value` with its style; `keys` lead to it."""
    in_steps = bool(keys) and keys[0] != "params" and keys[-1] in _STEP_LISTS
    if isinstance(value, dict):
        items = sorted(value.items(), key=lambda item: in_steps and item[0] not in KINDS)
        node = CommentedMap((_node(key, ()), _node(item, (*keys, key))) for key, item in items)
    elif isinstance(value, list):
        node = CommentedSeq(_node(item, keys) for item in value)
    elif isinstance(value, str):
        plain = _PLAIN.fullmatch(value) and value.lower() not in _KEYWORDS
        return value if plain else DoubleQuotedScalarString(value)
    else:
        return json.dumps(value)
    if in_steps or keys in ((), ("params",)) or (keys == ("examples",) and len(value) > 1):
        node.fa.set_block_style()
    else:
        node.fa.set_flow_style()
    return node


def _merge(node: Any, old: Any, new: Any, keys: tuple[str, ...]) -> Any:
    if old == new:
        return node
    if isinstance(node, CommentedMap) and isinstance(old, dict) and isinstance(new, dict):
        _merge_mapping(node, old, new, keys)
    elif isinstance(node, CommentedSeq) and isinstance(old, list) and isinstance(new, list):
        _merge_list(node, old, new, keys)
    else:
        return _node(new, keys)
    return node


def _merge_mapping(node: Any, old: dict[str, Any], new: dict[str, Any], keys: tuple[str, ...]) -> None:
    gone = [key for key in old if key not in new and key in node]
    added = [key for key in new if key not in old and key not in node]
    if len(gone) == len(added) == 1 and old[gone[0]] == new[added[0]]:  # renamed
        node.insert(list(node).index(gone[0]), added[0], node[gone[0]])
        if gone[0] in node.ca.items:
            node.ca.items[added[0]] = node.ca.items.pop(gone[0])
    for key in gone:
        del node[key]
    position = 0
    for key, fresh in _node(new, keys).items():
        if key in node:
            if key in old or key not in added:
                node[key] = _merge(node[key], old.get(key), new[key], (*keys, key))
        elif old.get(key) != new[key]:
            node.insert(position, key, fresh)
        position = list(node).index(key) + 1 if key in node else position


def _merge_list(node: Any, old: list[Any], new: list[Any], keys: tuple[str, ...]) -> None:
    before, after = ([json.dumps(item, sort_keys=True) for item in items] for items in (old, new))
    changes = SequenceMatcher(None, before, after, autojunk=False).get_opcodes()
    for _, start, end, new_start, new_end in reversed(changes):
        paired = min(end - start, new_end - new_start)
        for index in reversed(range(start + paired, end)):
            del node[index]
        for offset, item in enumerate(new[new_start:new_end]):
            index = start + offset
            if offset < paired:
                node[index] = _merge(node[index], old[index], item, keys)
            else:
                node.insert(index, _node(item, keys))


def _with_lost_comments(before: str, after: str) -> str:
    """ruamel hangs a comment on the value above it, so it would vanish with that value."""
    old, new = before.splitlines(keepends=True), after.splitlines(keepends=True)
    kept = {line.strip() for line in new}
    lines: list[str] = []
    for _, start, end, new_start, new_end in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        lines += new[new_start:new_end]
        lines += [line for line in old[start:end] if line.lstrip()[:1] == "#" and line.strip() not in kept]
    return "".join(lines)

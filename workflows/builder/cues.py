"""English words that show which actions a task needs. They shorten lists and raise doubts."""

import re
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from ..action import Action


class Cue(NamedTuple):
    need: str
    maybe: str  # without one of these, a task hardly needs the action
    surely: str = r"(?!)"


_CUES = {
    "read_sheet": Cue("a sheet", r"sheet|\.csv|\.xls|\.ods|\.tsv|excel|workbook|\brows?\b"),
    "control_agent": Cue(
        "a judgement of a text",
        r"decid|judg|whether|classif|categor|sort|triage|sounds|seems|looks like|is about|sentiment|tone"
        r"|urgent|complain|spam|kind of|which (team|department)",
        r"\b(classify|judge|sounds|sentiment)\b",
    ),
    "data_agent": Cue(
        "an AI to write or to extract",
        r"summar|translat|extract|compos|draft|analy|writ(e|ten) (an?|up)\b|(pull|pick|take)s? out|out of"
        r"|\bword(s|ed)?\b|sentences|free.?text|describe|explain|research|from the (message|text|e?-?mail)",
        r"\b(summari[sz]e|translate|extract|compose|draft)\b",
    ),
    "http_request": Cue("a request", r"https?://(?!\S*(csv|xlsx))|\bapi\b|\burl\b|endpoint"),
    "ask_approval": Cue(
        "an approval",
        r"approv|\bask (me|us|an?|the|for|first)\b|confirm|\bok\b|sign.?off|permi|check with"
        r"|agree|go-ahead|authori",
        r"\b(my|our|for|needs?) (approval|ok|go-ahead|sign-off)\b|\b(ask|check with) (me|us)\b",
    ),
    "write_sheet": Cue(
        "a new sheet",
        r"\b(writ|sav|export|record|log|put|stor|list|creat|make|add).*(sheet|\.csv|\.xls|file)",
    ),
    "send_mail": Cue(
        "a mail",
        r"mail|@|repl[yi]|forward|notif|remind|\bsend (it|them|him|her|each|every)|write to|let \w+ know",
        r"(^|[.,;] |\b(and|then) )e?-?mail (?!comes|arrives)|\bsend [^.]{0,20}\be?-?mail\b",
    ),
    "send_slack": Cue("Slack", r"slack|channel|chat|notif|alert", r"\b(to|in|on|a|one) slack\b"),
}
_CHANGING = (
    "set|chang|updat|add|rais|lower|increas|decreas|reduc|subtract|deduct|adjust|correct|put|mak|enter|book"
    "|tak|top|bring|sync|fix|re(set|plenish|fill|stock|mov)|delet|edit|modif|should|must"
)
AGENTS = {"control_agent", "data_agent"}
MISLEADING = {*AGENTS, "read_sheet", "write_sheet", "send_mail", "ask_approval"}  # their cues are often wrong


def _is_english(task: str) -> bool:
    return re.search(r"\b(the|and|its?|each|every|with|if|our|my|when|from)\b", task, re.I) is not None


def awaits_mail(task: str) -> bool:
    mail = r"\b(e-?)?mails?\b"
    signs = (
        rf"{mail}[^.,]{{0,30}}\b(arriv|comes? in|is received)",
        rf"\b(arrives?|comes? in|receive[sd]?) (by|an?|via) {mail}",
        rf"\b(incoming|new) {mail}|\binbox\b",
    )
    return re.search("|".join(signs), task, re.I) is not None


def names_a_site(task: str) -> bool:
    return (
        re.search(r"\b(shop|store|(web)?site|portal|page|system|app|admin|crm|erp)\b", task, re.I) is not None
    )


def asks_reply(task: str) -> bool:
    return re.search(r"\b(reply|answer|respond|write back)\b|\bthe sender\b", task, re.I) is not None


def may_attach(task: str) -> bool:
    file = r"file|sheet|workbook|report|it|\S+\.(csv|xlsx)"
    signs = rf"attach|enclos|\bpdf|(send|mail|forward) (\w+ ){{0,3}}({file})\b"
    return not _is_english(task) or re.search(signs, task, re.I) is not None


def _suggests(task: str, action: Action) -> bool:
    if action.name in _CUES:
        return re.search(_CUES[action.name].maybe, task, re.I | re.S) is not None
    words = action.name.split("_")
    return any(
        word.rstrip("s") in task.lower() for word in words[1:] or words if len(word) > 2
    )  # not its verb


def likely(task: str, actions: Iterable[Action], has_sheet: bool) -> list[str]:
    """Reading first, and telling last."""
    names = [one.name for one in actions if _suggests(task, one) or (has_sheet and one.name == "read_sheet")]
    order = [*_CUES]
    ordered = sorted(
        names, key=lambda name: order.index(name) if name in order else order.index("ask_approval") + 0.5
    )
    return ordered if _is_english(task) else []


def is_unlikely(task: str, action: Action) -> bool:
    if action.name in ("read_sheet", "run_workflow") or not _is_english(task) or _suggests(task, action):
        return False
    # A recipe can be meant in many words.
    words = re.findall(r"\w{4,}", f"{action.description} shop site portal page system".lower())
    return action.name in _CUES or not any(word in task.lower() for word in words)


def narrowed(task: str, actions: Sequence[Action]) -> list[str]:
    """Without the unlikely ones. A task that has no word for a change means no recipe that sets a thing."""
    looked_at = {_subject(one) for one in actions if not one.commits and one.name not in _CUES}

    def only_looks(action: Action) -> bool:
        changes = re.search(rf"\b({action.name.split('_')[0]}|{_CHANGING})", task, re.I)
        is_setter = _subject(action) in looked_at or re.match("(set|change|update|edit)_", action.name)
        return bool(action.commits and is_setter and _is_english(task) and not changes)

    return [one.name for one in actions if not is_unlikely(task, one) and not only_looks(one)]


def _subject(action: Action) -> str:
    return action.name.rpartition("_")[2]


def unmet_needs(task: str, used: Collection[str]) -> dict[str, str]:
    """By the action that would meet each."""
    met = {*used, *(() if AGENTS.isdisjoint(used) else AGENTS)}
    unmet = {
        name: cue for name, cue in _CUES.items() if name not in met and re.search(cue.surely, task, re.I)
    }
    return {name: f"The task calls for {cue.need}: use {name}." for name, cue in unmet.items()}

"""Whether another operation can stand for the demonstrated one, as endpoints change between releases."""

from ...browser.network.request import Request, endpoint_of
from ...browser.provenance.sources import Sources
from ...browser.provenance.spelling import is_word
from ...browser.vocabulary import grave_actions_in, words_of
from ...recipes.evidence import RecordedRequest

STEM = 4  # letters that ship, shipment and shipping share


def is_another_task(request: Request, taught: RecordedRequest, sources: Sources) -> bool:
    """The record and the values are compared apart from this. Here words can only stop it."""
    naming = taught.named_by[0] if taught.named_by else ""
    path, _, operation = taught.endpoint.partition(" ")
    then = f"{taught.method} {path} {operation} {taught.named_by[1] if taught.named_by else ''}"
    now = f"{request.method} {request.endpoint} {request.fields.get(naming, '')}"
    if (request.method == "DELETE" and "delete" not in words_of(then)) or grave_actions_in(
        now
    ) - grave_actions_in(f"{then} {sources.context.name}"):
        return True
    knows_record = any(act.picks for act in sources.acts)
    if not knows_record and endpoint_of(request.url).count("*") > path.count("*"):
        return True  # it would change something that exists, where the demonstration added one
    if taught.carries or any(one.slot in ("text", "value") for one in taught.origins):
        return False
    # With no value to show what it does, it must at least keep the word for that.
    last = [segment for segment in path.split("/") if segment not in ("", "*")][-1:]
    named = operation.removeprefix("mutation ") or (taught.named_by[1] if taught.named_by else "")
    verbs = _stems("delete" if taught.method == "DELETE" else named or " ".join(last))
    said = " ".join(text for text in request.fields.values() if is_word(text))
    return not (verbs & _stems(sources.context.name) or verbs) <= _stems(f"{now} {said}")


def _stems(text: str) -> set[str]:
    return {word[:STEM] for word in words_of(text) if not word.isdecimal()}

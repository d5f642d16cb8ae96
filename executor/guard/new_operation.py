"""Whether another operation can stand for the demonstrated one, as endpoints change between releases."""

from ...browser.network.request import Request, endpoint_of
from ...browser.provenance.sources import Sources
from ...browser.provenance.spelling import is_word
from ...browser.vocabulary import grave_actions_in, words_of
from ...recipes.evidence import RecordedRequest

STEM = 4  # letters that ship, shipment and shipping share


def is_another_task(request: Request, taught: RecordedRequest, sources: Sources) -> bool:
    """The record and the values are compared apart from this. Here words can only stop it."""
    path, _, operation = taught.endpoint.partition(" ")
    now = " ".join([request.signature, *(request.fields.get(name, "") for name in taught.naming)])
    is_graver = grave_actions_in(now) - grave_actions_in(f"{taught.signature} {sources.context.name}")
    deletes = request.method == "DELETE" and "delete" not in words_of(taught.signature)
    is_nameless = request.operation.startswith("stored #")  # nothing at all says what it does
    if is_graver or deletes or is_nameless or _is_of_other_kind(request, path, sources):
        return True
    if taught.enters:
        return False
    # With no value to show what it does, it must at least keep the word for that.
    last = [segment for segment in path.split("/") if segment not in ("", "*")][-1:]
    named = " ".join(taught.naming.values()) or operation.removeprefix("mutation ").removeprefix("query ")
    verbs = _stems("delete" if taught.method == "DELETE" else named or " ".join(last))
    said = " ".join(text for text in request.fields.values() if is_word(text))
    return not (verbs & _stems(sources.context.name) or verbs) <= _stems(f"{now} {said}")


def _is_of_other_kind(request: Request, path: str, sources: Sources) -> bool:
    """It changes a record where the demonstration added one, or adds to the collection of the one changed."""
    endpoint = endpoint_of(request.url).rstrip("/")
    if any(act.picks for act in sources.acts):
        return request.method == "POST" and f"{endpoint}/*" == path.rstrip("/")
    return endpoint.count("*") > path.count("*")


def _stems(text: str) -> set[str]:
    return {word[:STEM] for word in words_of(text) if not word.isdecimal()}

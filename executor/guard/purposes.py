"""What a request is for, by the demonstration, the site's other recipes and the user's word."""

from collections.abc import Collection, Iterable, Mapping

from ...browser.network.request import CREDENTIAL, SAFE_METHODS, Request, endpoint_of, holds_value
from ...browser.provenance.answers import given_texts
from ...browser.provenance.operations import is_at, is_operation
from ...browser.provenance.sources import Sources
from ...browser.provenance.spelling import is_token, letters
from ...recipes.evidence import Evidence, RecordedRequest, StepEvidence, step_keys
from ...recipes.recipe import Recipe
from ...recipes.steps import Step
from ...recipes.values import fold
from ...store.operations import SiteOperations

_GRAVEST_FIRST = ("write", "draft", "read", "background", "login")
MENTION = 3  # characters from which a value is known inside a longer text


def requests_of(step: Step, shown: StepEvidence | None) -> list[RecordedRequest]:
    """The recipe says whether a step saves, and so outranks what teaching decided."""
    requests = shown.requests if shown else []
    if not step.commit:
        return [
            one.model_copy(update={"purpose": "read"}) if one.purpose == "write" else one for one in requests
        ]
    if any(one.purpose == "write" for one in requests):
        return requests
    as_write = {"purpose": "write", "fields": None}
    return [
        one.model_copy(update=as_write)
        if one.purpose in ("read", "draft") and one.method != "GET" and " query " not in one.endpoint
        else one
        for one in requests
    ]


def is_proven_read(recorded: RecordedRequest, told: Mapping[str, str]) -> bool:
    """By the user's word, by protocol, or as the app sends it by itself. A write can look like a search."""
    if word := told.get(f"{recorded.method} {recorded.endpoint}"):
        return word == "read"
    if recorded.purpose in ("write", "draft"):
        return False
    return recorded.method in SAFE_METHODS or " query " in recorded.endpoint or recorded.unprompted


class Purposes:
    def __init__(self, recipe: Recipe, evidence: Evidence, site: SiteOperations) -> None:
        keys = step_keys(recipe)
        self.told = site.told
        self._of_site = list(site.seen.values())
        self._of_recipe = [
            one
            for step in recipe.all_steps()
            for one in requests_of(step, evidence.steps.get(keys[id(step)]))
        ]

    def find(
        self, request: Request, own: Iterable[RecordedRequest], given: Collection[str] = ()
    ) -> RecordedRequest | None:
        """`own` are those of the step during which it was sent."""
        if word := self.told.get(request.signature):
            return RecordedRequest(method=request.method, endpoint=request.endpoint, purpose=word)
        for known in (own, self._of_recipe, self._of_site):
            if found := [one for one in known if one.purpose != "login" and matches(request, one, given)]:
                # What only went along with a commit is known better by what it did elsewhere.
                return min(found, key=lambda one: (not one.required, _GRAVEST_FIRST.index(one.purpose)))
        return None

    def shares_address_with_write(self, request: Request) -> bool:
        return any(
            one.purpose == "write" and is_at(request, one) for one in (*self._of_recipe, *self._of_site)
        )


def matches(request: Request, recorded: RecordedRequest, given: Collection[str]) -> bool:
    """Format 1 kept the demonstrated record's slug in an address, where this run has its own."""
    if recorded.fields is None and recorded.method == request.method and recorded.method != "GET":
        path, space, operation = recorded.endpoint.partition(" ")
        endpoint = with_own_slugs(request.url, path, given) + space + operation
        recorded = recorded.model_copy(update={"endpoint": endpoint})
    return is_operation(request, recorded)


def with_own_slugs(url: str, endpoint: str, given: Collection[str]) -> str:
    now, then, slugs = endpoint_of(url).split("/"), endpoint.split("/"), set(map(letters, given)) - {""}
    if len(now) != len(then):
        return endpoint
    return "/".join("*" if letters(new) in slugs else old for new, old in zip(now, then, strict=True))


def holds_entry(request: Request, sources: Sources) -> bool:
    """Whether it holds anything that a step typed or chose, or the start of it."""
    texts = {
        text
        for act in sources.acts
        if not sources.finds_record(act)
        for found in act.texts.values()
        for text in found
        if text.strip()
    }
    long = [part for text in texts for part in (text, text[:-1]) if len(part) >= MENTION]
    short = {fold(text) for text in texts}
    return any(
        fold(sent) in short or any(holds_value(sent, text) for text in long)
        for sent in request.parts.values()
    )


def is_bare(request: Request, sources: Sources) -> bool:
    """Nothing in it is this run's, and its method does not say that it changes something."""
    if (
        request.method not in ("POST", "WS")
        or request.kind == "document"
        or request.operation.startswith("mutation ")
    ):
        return False
    given = given_texts(sources)
    parts = [text for name, text in request.parts.items() if not (name == "id" and request.operation)]
    return not holds_entry(request, sources) and not any(fold(text) in given for text in parts)


def is_empty(request: Request) -> bool:
    """As one that renews a session is."""
    return all(
        not text or is_token(text) or CREDENTIAL.search(f"{name} {text}")
        for name, text in request.fields.items()
    )

"""From a request in words to a plan, the cheapest way first: an example, then its words, then the LLM."""

from functools import cache
from typing import TYPE_CHECKING

from ..models.chat.gateway import Gateway
from ..models.embeddings.embedders import HOW_TO_INSTALL
from ..models.errors import HOW_TO_GET_ONE
from ..recipes.errors import InputError
from ..recipes.shell import quoted
from .answers import language_of
from .conversation.chaining import about_the_same, linked, says_it_again, with_pronouns
from .conversation.new_task import new_task
from .conversation.repeating import for_each_item, with_other_values
from .index.catalogue import Catalogue
from .match.by_example import ONE_VALUE, by_example
from .match.by_model import by_model, or_offer
from .match.by_words import by_words
from .match.outcome import Outcome
from .plan import NO_RECIPE, Plan, PlannedRun, asking_back, offering_guesses, plan_of
from .text import wording
from .text.clauses import clauses
from .values import doubts
from .values.arguments import is_prose

if TYPE_CHECKING:  # it loads numpy, which a request like an example never needs
    from .conversation.replies import Reply

MAX_REQUEST_LENGTH = 4000
MAX_CLAUSES = 20
CLAUSES_A_CALL = 3  # "find the order, open it and cancel it" may be one
SUGGESTIONS = 3
_NO_SECRETS = (
    "It seems to hold a secret, and a secret is never sent to a model. "
    "Keep it with `showonce secret set`, and ask again without it."
)
_TEACH = "To teach it: showonce teach NAME URL --say {}"
_ANY_SENTENCE = '"what you are about to do"'


async def plan(text: str, catalogue: Catalogue, model: Gateway, after: Plan | None = None) -> Plan:
    """With `after`, the text may answer or correct that plan.

    Raises InputError for an empty or overlong request, and ModelError if the model fails.
    """
    if len(text) > MAX_REQUEST_LENGTH:
        raise InputError(f"The request is longer than the limit of {MAX_REQUEST_LENGTH:,} characters.")
    if not text.strip():
        raise InputError("The request is empty. Say what to do, such as a sentence you taught.")
    if not catalogue.profiles:
        return Plan(status="no_match", message=f"There are no recipes yet. {_TEACH.format(_ANY_SENTENCE)}")
    planner, request = _Planner(catalogue, model.metered()), wording.tidy(text) or text.strip()
    reply = planner.reply_to(after, text.strip()) if after else None
    if after and reply:
        revised = reply.read()
        may_ask = reply.is_unread and model.available and not doubts.gives_a_secret(text, catalogue.secrets)
        if may_ask and (understood := await reply.read_by_model(planner.model)):
            revised = understood
        elif reply.is_unread and (model.available or after.has_run):
            anew = await _as_a_request(text, request, planner, after)
            revised, reply.is_new = (
                (anew, True)
                if anew.status != "no_match" or (after.has_run and reply.is_an_order)
                else (revised, False)
            )
        is_carried = not (reply.is_new or revised.guessed or revised.confirmed)  # those get confirmed anyway
        language = language_of(text) if reply.is_new else after.language
        about = {
            "language": language,
            "unsure": after.unsure * is_carried,
            "model_calls": planner.model.calls,
        }
        return revised.model_copy(update=about)
    return await _as_a_request(text, request, planner, after)


async def _as_a_request(text: str, request: str, planner: "_Planner", after: Plan | None) -> Plan:
    result = offering_guesses(await planner.plan(request))
    if result.status == "no_match":
        result = _explained(result.message, request, planner.catalogue, planner.model)
    result.guessed = bool(after and after.missing)  # it may have been meant as the value that was asked for
    return result.model_copy(update={"model_calls": planner.model.calls, "language": language_of(text)})


class _Planner:
    def __init__(self, catalogue: Catalogue, model: Gateway) -> None:
        self.catalogue, self.model = catalogue, model
        self.by_example = cache(lambda request: by_example(request, catalogue))
        self.by_words = cache(lambda request: by_words(request, catalogue))

    def reply_to(self, previous: Plan, reply: str) -> "Reply | None":
        calls = [call for one in (previous, *previous.options) for call in one.calls]
        if not calls or any(call.recipe not in self.catalogue.profiles for call in calls):
            return None
        from .conversation.replies import Reply

        return Reply(reply, previous, self.catalogue, self._new_task)

    def _new_task(self, reply: str, open_recipe: str) -> Plan | None:
        return new_task(reply, self.catalogue.profiles[open_recipe], self.catalogue, self._surely)

    def _surely(self, request: str) -> Plan | None:
        spans = clauses(request, self.catalogue.verbs)
        calls = self._in_turn(request, spans, []) if 1 < len(spans) <= MAX_CLAUSES else None
        return plan_of(calls) if calls else self._without_model(request)

    async def plan(self, request: str) -> Plan:
        exact = self.by_example(request)
        if not (exact and exact.calls) and doubts.gives_a_secret(request, self.catalogue.secrets):
            return exact or Plan(status="no_match", message=_NO_SECRETS)
        spans = clauses(request, self.catalogue.verbs)
        if len(spans) > MAX_CLAUSES and not (exact and exact.calls):
            return Plan(status="no_match", message=f"It has more than the limit of {MAX_CLAUSES} clauses.")
        calls = self._in_turn(request, spans, []) if len(spans) > 1 and not (exact and exact.calls) else None
        if calls and not any(call.problems for call in calls):
            return plan_of(calls)
        found = self._without_model(request)
        if found and (found.status == "planned" or not calls):
            return found
        if calls:
            return plan_of(calls)
        if wish := self._as_a_wish(request):
            return wish
        if not self.model.available:
            return exact or self.by_words(request).plan
        whole = exact or await by_model(request, self.catalogue, self.model, self.by_words(request).alike)
        if whole.status == "no_match" and len(spans) > 1:
            whole = await self._in_turn_by_model([request[slice(*span)] for span in spans]) or whole
        return whole if exact else or_offer(whole, self.by_words(request))

    def _as_a_wish(self, request: str) -> Plan | None:
        """ "Can I book Vega?" may ask for the room, or only whether it is free."""
        opening = wording.MAY_I.match(request)
        wish = request[opening.end() :] if opening else ""
        meant = (
            self._without_model(wish) or next(iter(self.by_words(wish).plan.options), None) if wish else None
        )
        return asking_back([meant], "That may be only a question.") if meant and meant.calls else None

    def _once(self, request: str) -> Plan | None:
        exact = self.by_example(request)
        outcome = Outcome(exact, exact.status != "no_match") if exact else self.by_words(request)
        return outcome.plan if outcome.sure else None

    def _without_model(self, request: str) -> Plan | None:
        whole = self._once(request)
        if whole and any(call.secrets for call in whole.calls):
            return whole
        several = for_each_item(request, whole, self._once, self.catalogue)
        return several or whole or with_other_values(request, self._once, self.catalogue)

    def _in_turn(
        self, request: str, spans: list[wording.Span], earlier: list[PlannedRun]
    ) -> list[PlannedRun] | None:
        """Calls for all the clauses, or none. A clause that is no request by itself joins the next."""
        if not spans:
            return earlier
        for count in range(1, min(len(spans), CLAUSES_A_CALL) + 1):
            clause = wording.tidy(request[spans[0][0] : spans[count - 1][1]])
            for said in with_pronouns(clause, earlier, self.catalogue):
                if calls := self._added(self._without_model(said), said, earlier, last=count == len(spans)):
                    return self._in_turn(request, spans[count:], calls)
        return None

    async def _in_turn_by_model(self, texts: list[str]) -> Plan | None:
        calls: list[PlannedRun] | None = []
        for number, text in enumerate(texts, 1):
            said = with_pronouns(wording.tidy(text), calls, self.catalogue)[0]
            found = self._without_model(said) or await by_model(said, self.catalogue, self.model)
            if not (calls := self._added(found, said, calls, last=number == len(texts))):
                return None
            if len(calls) > 1 and says_it_again(calls[-1], calls[-2]):
                calls.pop()
                calls[-1].guess = f'"{text}" is taken for the same task, and not for a second one.'
        return plan_of(calls)

    def _added(
        self, found: Plan | None, clause: str, earlier: list[PlannedRun], last: bool
    ) -> list[PlannedRun] | None:
        if found and found.options and earlier:
            found = about_the_same(found.options, earlier[-1], self.catalogue)
        if found is None or not found.calls or found.options:
            return None
        if not last and self._ends_in_prose(found.calls[-1], clause):
            return None
        calls = [linked(call, clause, earlier, self.catalogue) for call in found.calls]
        return [*earlier, *filter(None, calls)] if all(calls) else None

    def _ends_in_prose(self, call: PlannedRun, clause: str) -> bool:
        """What follows a message without quotes may be more of the message."""
        params = self.catalogue.profiles[call.recipe].recipe.params
        return any(
            is_prose(params[name]) and clause.endswith(str(value)) for name, value in call.params.items()
        )


def _explained(reason: str, request: str, catalogue: Catalogue, model: Gateway) -> Plan:
    nearest = [near.profile.recipe for near in catalogue.nearest(request, SUGGESTIONS)]
    lines = [
        f"  {recipe.name}: {recipe.examples[0]}" if recipe.examples else f"  {recipe.name}"
        for recipe in nearest
    ]
    advice = (
        []
        if model.available or reason in (ONE_VALUE, _NO_SECRETS)
        else [f"A model understands more wordings. {HOW_TO_GET_ONE}"]
    )
    advice += [] if catalogue.meaning.available or not advice else [HOW_TO_INSTALL]
    teach = _TEACH.format(quoted(request) if reason == NO_RECIPE else _ANY_SENTENCE)
    message = [f"Nothing was planned. {reason}", "The nearest recipes:", *lines, teach, *advice]
    return Plan(status="no_match", message="\n".join(message), fits_nothing=reason == NO_RECIPE)

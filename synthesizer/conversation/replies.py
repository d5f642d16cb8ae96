"""A reply, read against what is open: a choice, a question, a plan, or a plan that has run."""

import re
from collections.abc import Callable
from contextlib import suppress

from ...models.chat.gateway import Gateway
from ...recipes.values import fold, parse_ordinal
from ..fitted.acts import Act, listed_act
from ..fitted.features import FOUND_TYPES
from ..fitted.phrases import words_of
from ..index.catalogue import Catalogue
from ..match import questions
from ..plan import Plan, asking_back, plan_of
from ..text.wording import is_quoted, unquoted
from ..values.arguments import is_prose
from ..values.grounding import ground
from .amending import amended, changes_in, is_same_value, the_other_one
from .utterance import Utterance

CANCELLED = "Nothing is planned, then."
NewTask = Callable[[str, str], Plan | None]  # in a reply, beside the recipe that is open


class Reply:
    def __init__(self, text: str, previous: Plan, catalogue: Catalogue, new_task: NewTask) -> None:
        self._text, self._previous, self._catalogue, self._new_task = text, previous, catalogue, new_task
        self._open = previous.options[0] if previous.options else previous
        self._asked = next((call for call in self._open.calls if call.problems), None)
        self._call = self._asked or self._open.calls[-1]
        self._profile = catalogue.profiles[self._call.recipe]
        self._name = next(iter(self._call.problems), None)
        self._said = Utterance(text, self._call, catalogue)
        self.is_new = False  # it turned out to be a request of its own
        self.is_unread = False  # it was not surely understood, so the LLM may do better

    @property
    def is_an_order(self) -> bool:
        return self._said.is_another_order or self._said.act == "other"

    def read(self) -> Plan:
        ways = (self._choice, self._listed_value, self._listed_act, self._whole_answer, self._agreement)
        for way in (*ways, self._other_task, self._values, self._unknown_words):
            if plan := way():
                return plan
        self.is_unread = self._said.is_another_order or self._said.act in ("other", "unsure")
        return self._by_act(
            "other" if self._said.is_another_order and self._said.act != "cancel" else self._said.act
        )

    async def read_by_model(self, model: Gateway) -> Plan | None:
        """For a reply that was not understood.

        The model may cancel, or give values to confirm, but not agree.
        """
        call, said = self._call, self._said
        is_one_call = len(self._open.calls) == 1 and len(self._previous.options) < 2
        if not is_one_call or said.is_another_order or said.has_condition or listed_act(self._text):
            return None
        shown = {name: str(value) for name, value in call.params.items()}
        match await questions.what_reply_does(model, self._text, self._profile.recipe, shown):
            case "cancel":
                return self._by_act("cancel")
            case "agree" | "unsure" as does:
                return self._by_act("likely yes" if does == "agree" else "unsure")
            case "value":
                proposed = await questions.fill(model, self._text, self._profile)
                new = self._new_among(ground(self._text, self._profile, proposed).said)
                if new and not said.refuses(new):
                    return self._with(new).model_copy(update={"guessed": True})
        return None

    def _new_among(self, said: dict[str, str]) -> dict[str, str]:
        return {
            name: text
            for name, text in said.items()
            if not is_same_value(self._call, name, text, self._catalogue)
        }

    def _choice(self) -> Plan | None:
        options, reply = self._previous.options, self._said.bare
        if reply == "1" and options:
            return options[0]
        if len(options) < 2:
            return None
        with suppress(ValueError, IndexError):
            place = parse_ordinal(re.sub(r"^(?:number|option) | one$", "", reply))
            return options[place - 1 if place > 0 else place]
        said = set(words_of(reply)) - {"the", "one", "a"}
        named = [
            one for one in options if said and said <= set(re.split("[-_]", one.calls[0].recipe.casefold()))
        ]
        return named[0] if len(named) == 1 else None

    def _listed_value(self) -> Plan | None:
        """A yes, a no or a "Cancelled" may be just what the question offers."""
        if not self._name or self._previous.options:
            return None
        param, reply = self._profile.recipe.params[self._name], self._said.bare
        if param.type != "boolean" and not is_quoted(reply) and fold(reply) not in map(fold, param.choices):
            return None
        plan = self._with({self._name: reply})
        return None if self._name in plan.missing else plan

    def _listed_act(self) -> Plan | None:
        act = listed_act(self._text) and self._said.act
        is_a_name = self._name and act != "cancel" and self._said.is_title
        return self._by_act(act) if act and not is_a_name else None

    def _agreement(self) -> Plan | None:
        """ "Yes, delete it" is no new request to delete something."""
        return self._by_act("yes") if not self._asked and self._said.act == "yes" else None

    def _unknown_words(self) -> Plan | None:
        """Words like no other reply are the text that was asked for. A person sees it before it runs."""
        is_whole = not (self._said.found.said or re.search("[,;:?]", self._text))
        if self._name and is_whole and self._said.may_be_the_text and self._said.act == "other":
            return self._with({self._name: self._said.bare}).model_copy(update={"guessed": True})
        return None

    def _whole_answer(self) -> Plan | None:
        """For a message, a list or a file, any words that do not cancel are the answer."""
        param = self._profile.recipe.params[self._name] if self._name else None
        if not (self._name and param and (is_prose(param) or param.type not in FOUND_TYPES)):
            return None
        if not is_prose(param) and (other := self._other_task()):
            return other
        if self._catalogue.acts.cancels_plainly(self._text):
            why = "that may mean to stop; if it is the value, put it in quotes"
            return self._asking_again(why) if is_prose(param) else self._by_act("cancel")
        is_named = self._profile.recipe.params.keys() & words_of(self._text)[:3] and self._said.found.said
        whole = self._text if is_prose(param) else self._said.bare
        return self._with(self._said.found.said if is_named else {self._name: whole})

    def _other_task(self) -> Plan | None:
        is_all_a_value = self._said.found.spans == [(0, len(self._said.bare))] and self._said.is_title
        plan = None if is_all_a_value and self._asked else self._new_task(self._text, self._call.recipe)
        if plan is None or not (calls := (plan.options[0] if plan.options else plan).calls):
            return None
        texts = [value for call in calls for value in call.params.values() if isinstance(value, str)]
        if self._said.act == "cancel" and plan.status == "planned" and texts and all(map(str.islower, texts)):
            return None  # "he's already in there, so drop it"
        if calls[0].recipe == self._call.recipe and len(calls) == 1:
            is_restated = calls[0].params == self._call.params and not self._previous.has_run
            self.is_new = plan.status == "planned" and not is_restated
            return plan if self.is_new else None
        # "The price should be 25" may ask for another recipe, which would then lack its record.
        fits_here = self._said.found.said and not self._said.found.spare
        own = self._catalogue.finder(self._catalogue.profiles[calls[0].recipe]).describer.own
        names_its_verb = own and re.search(rf"\b{re.escape(own[0])}\b(?! (?:it|that)\b)", self._text, re.I)
        names_a_field = not self._said.found.said.keys().isdisjoint(words_of(self._text))
        if fits_here and plan.status != "planned" and (names_a_field or not names_its_verb):
            return None
        self.is_new = True
        return plan.model_copy(update={"guessed": bool(self._asked)})  # it may have been meant as the value

    def _values(self) -> Plan | None:
        found, call = self._said.found, self._call
        if self._said.is_another_order and not self._asked:
            return None
        said = the_other_one(self._text, call, self._profile, self._catalogue) or found.said
        if not self._asked and len(self._open.calls) > 1:
            return self._among_calls()
        new = self._new_among(said)
        if not new or self._said.refuses(new) or self._said.has_condition:
            return None
        self.is_unread = said is found.said and self._said.may_be_mere_words(new)
        if found.spare and said is found.said:
            return self._asking(
                f'{call.recipe} has no place for "{unquoted(found.spare[0])}".', self._with(new)
            )
        if found.rival and said is found.said and not found.old:
            return asking_back(
                [self._with(new), self._with(found.rival)], "It is not clear which value is which."
            )
        return self._with(changes_in(call, new, found.old, self._catalogue))

    def _among_calls(self) -> Plan | None:
        """In a plan of several calls, a correction must name the value that it replaces, or fit only one."""
        calls, changed = list(self._open.calls), []
        for place, call in enumerate(calls):
            found = Utterance(self._text, call, self._catalogue).found
            had = [
                old
                for old in found.old
                if any(is_same_value(call, n, old, self._catalogue) for n in call.params)
            ]
            if found.said and not found.spare and (had or not found.old):
                calls[place] = amended(
                    call, changes_in(call, found.said, found.old, self._catalogue), self._catalogue
                )
                changed.append(bool(had))
        if not changed:
            return None
        if len(changed) > 1 and not all(changed):
            return self._asking('It is not clear which call that is for. Say it as "not 5, 7".', self._open)
        return plan_of(calls).model_copy(update={"guessed": True})

    def _by_act(self, act: Act) -> Plan:
        previous, is_whole = self._previous, self._open.status == "planned"
        if act == "cancel":
            message = "That has run already, and nothing more is planned." if previous.has_run else CANCELLED
            return Plan(status="no_match", message=message, cancelled=True)
        if previous.has_run:
            if act in ("yes", "likely yes"):
                return Plan(status="no_match", message="That has run already. Say what to do next.")
            return self._asking("That has run already. Say what is to be different this time.", self._open)
        if len(previous.options) > 1:
            return previous
        if act == "yes" and (is_whole or previous.options):
            return self._open.model_copy(update={"confirmed": is_whole})
        if not is_whole and not previous.options:
            return self._asking_again(
                f'"{self._text[:80]}" does not seem to give it; if it does, put it in quotes'
            )
        reasons = {"wrong": "Say what is to be different.", "likely yes": "That is not a plain yes."}
        return self._asking(
            reasons.get(act, "That was not understood. Say yes, no, or what is to be different."), self._open
        )

    def _asking(self, reason: str, plan: Plan) -> Plan:
        return asking_back([plan.model_copy(update={"confirmed": False, "has_run": False})], reason)

    def _asking_again(self, why: str) -> Plan:
        calls = [one.model_copy(deep=True) for one in self._open.calls]
        next(one for one in calls if one.problems).problems[self._name or ""] = why
        return plan_of(calls).model_copy(update={"guessed": self._open.guessed})

    def _with(self, said: dict[str, str]) -> Plan:
        """One answer serves every call of that recipe that lacks it."""
        calls = [
            amended(call, said, self._catalogue, forget_wording=self._previous.has_run)
            if call is self._call or (call.recipe == self._call.recipe and self._name in call.problems)
            else call
            for call in self._open.calls
        ]
        is_answer = self._asked and not self._previous.options and said.keys().isdisjoint(self._call.params)
        return plan_of(calls).model_copy(update={"guessed": self._open.guessed or not is_answer})

"""Teaching as a whole: record, let the model and the teacher improve the result, and store it."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from contextlib import AsyncExitStack, suppress
from dataclasses import replace
from functools import partial

from ..browser.browsers import Browsers
from ..executor.rehearsal import edits_fields, rehearse
from ..executor.state.services import Services
from ..recipes.editing.edits import rename_param
from ..recipes.errors import InputError
from ..recipes.evidence import step_keys
from ..recipes.recipe import check_name, check_param_name, origin_of
from ..recipes.revising.second_example import AnotherTask, require_same_site, values_shown, with_example
from ..recipes.steps import walk
from ..recipes.yaml.io import dumps
from ..recorder.bar import Bar
from ..recorder.capture.events import Brief
from ..recorder.capture.log import Log
from ..recorder.cautions import cautions
from ..recorder.demonstration import Demonstration, NewBar, Script, learn, record
from ..recorder.generalise import Generalised, Lesson
from ..recorder.suggestions import suggest
from ..store.home import Home
from . import concealing
from .dependants import affected, given_params
from .office.network import NetworkApi

Review = Callable[[Lesson], Lesson | Awaitable[Lesson | None] | None]


def brief_of(name: str, url: str, say: str | None, params: Mapping[str, object], also: bool = False) -> Brief:
    try:
        check_name(name)
        origin_of(url)
        given = {check_param_name(key): _as_typed(value) for key, value in params.items()}
    except ValueError as error:
        raise InputError(f"{error}.") from None
    return Brief(name=name, url=url, say=say, params=given, also=also)


def _as_typed(value: object) -> str:
    return ", ".join(map(str, value)) if isinstance(value, list | tuple) else str(value)


async def teach(
    brief: Brief,
    browsers: Browsers,
    services: Services,
    cdp: str | None,
    script: Script | None,
    review: Review | None,
    stop: asyncio.Event,
    new_bar: NewBar = Bar,
) -> Lesson | None:
    home = services.home
    brief = brief.model_copy(update={"url": home.secrets.take_from(brief.url)})
    if brief.also:
        require_same_site(home.library.load(brief.name), origin_of(brief.url))
    log = Log(home.drafts / brief.name)
    session = home.logins.load(origin_of(brief.url), None)
    # A session that a login block made is left out, so that this recipe is shown the login too.
    by_hand = session if session and session.get("by_hand") else None
    async with AsyncExitStack() as window:
        page = await window.enter_async_context(
            browsers.page(cdp=cdp, headless=script is not None, session=by_hand)
        )
        shown = await record(
            page,
            brief,
            log,
            script=script,
            stop=stop,
            say=services.progress,
            credentials=home.secrets.http_credentials,
            trusts=NetworkApi(home).trusts,
            new_bar=new_bar,
        )
        if cdp or script or not review:  # else the teacher can look at the page while reading the review
            await window.aclose()
        for address in shown.addresses:
            home.secrets.take_from(address)
        learned = _learn(brief, log, shown.typed, home)
        learned.lesson.warnings += await asyncio.to_thread(
            NetworkApi(home).follow_browser, shown.certificates
        )
        recipe, evidence = learned.lesson.recipe, learned.lesson.evidence
        if (script is None and not brief.also) or edits_fields(recipe, evidence):
            services.progress(f"Rehearsing {recipe.name}. That saves nothing.")
            headless = partial(browsers.get, headless=True)
            learned.lesson.warnings += await rehearse(recipe, evidence, shown.session, headless, home)
        lesson = await _finish(brief, learned, log, services, review)
    if lesson:
        await _keep_session(
            lesson, learned, shown, services, attached=cdp is not None, may_ask=review is not None
        )
    return lesson


async def recover(name: str, services: Services, review: Review | None) -> Lesson | None:
    try:
        log = Log(services.home.drafts / check_name(name))
    except ValueError as error:
        raise InputError(f"{error}.") from None
    brief = log.reopen()
    learned = _learn(brief, log, {}, services.home)
    for secret in learned.secrets:
        if secret.name != "code" and not services.home.secrets.get(
            secret.origin, learned.lesson.recipe.account, secret.name
        ):
            learned.lesson.warnings.append(
                f"The {secret.name} was not in the log. Store it with "
                f"`showonce secret set {secret.origin} {secret.name}`."
            )
    return await _finish(brief, learned, log, services, review)


def _learn(brief: Brief, log: Log, typed: dict[str, str], home: Home) -> Generalised:
    told = home.operations.told(origin_of(brief.url))
    learned = learn(brief, log, typed, told)
    if not brief.also:
        return learned
    old = home.library.load(brief.name), home.library.evidence(brief.name)
    values = values_shown(old, (learned.lesson.recipe, learned.lesson.evidence))
    return (
        learn(brief.model_copy(update={"params": values | brief.params}), log, typed, told)
        if values
        else learned
    )


def _as_example(lesson: Lesson, log: Log, home: Home) -> Lesson:
    """Its own warnings count other steps than the recipe has."""
    name = lesson.recipe.name
    old, evidence = home.library.load(name), home.library.evidence(name)
    try:
        recipe, evidence = with_example(
            (old, evidence), (lesson.recipe, lesson.evidence), given_params(home, old)
        )
    except AnotherTask:
        log.discard()
        raise
    return replace(lesson, recipe=recipe, evidence=evidence, warnings=cautions(log.events), is_example=True)


async def _finish(
    brief: Brief, learned: Generalised, log: Log, services: Services, review: Review | None
) -> Lesson | None:
    home, lesson = services.home, learned.lesson
    before = home.library.text(brief.name) if brief.also else ""
    if brief.also:
        lesson = _as_example(lesson, log, home)
    else:
        lesson = await _with_suggestions(_with_known_login(lesson, home), services)
    with suppress(InputError):  # there is none yet, or its file is broken
        lesson.earlier = home.library.load(brief.name)
    if review:
        reviewed = review(lesson)
        lesson = await reviewed if isinstance(reviewed, Awaitable) else reviewed
    elif lesson.earlier:
        for sentence in affected(home, lesson.earlier, lesson.recipe):
            services.progress(sentence)
            lesson.warnings.append(sentence)
    if lesson:
        for secret in learned.secrets:
            if secret.value:
                home.secrets.set(secret.origin, lesson.recipe.account, secret.name, secret.value)
        for made in lesson.made_secret:
            concealing.store(home, lesson.recipe, made)
        if brief.also and not lesson.made_secret:
            text = dumps(lesson.recipe, over=before)
            home.library.revise(brief.name, before, text, lesson.evidence, lesson.pictures)
        else:
            home.library.save(lesson.recipe, lesson.evidence, lesson.pictures)
            home.repairs.forget(lesson.recipe.name)
        for made in lesson.made_secret:  # an earlier version, and its runs, may have it too
            for sentence in concealing.scrub_past(home, lesson.recipe, made):
                services.progress(sentence)
        home.operations.learn(lesson.recipe, lesson.evidence)
    log.discard()
    return lesson


async def _with_suggestions(lesson: Lesson, services: Services) -> Lesson:
    suggestion = await suggest(lesson.recipe, services.model.metered())
    recipe, evidence = lesson.recipe, lesson.evidence
    for old, new in suggestion.names.items():
        recipe, evidence = rename_param(recipe, evidence, old, new)
    return replace(
        lesson, recipe=recipe.model_copy(update={"description": suggestion.description}), evidence=evidence
    )


def _with_known_login(lesson: Lesson, home: Home) -> Lesson:
    """A teacher who was already signed in showed no login, but another recipe of the site may have it."""
    recipe = lesson.recipe
    donors = (
        []
        if recipe.login
        else [other for other in home.library.load_all()[0] if other.site == recipe.site and other.login]
    )
    if len({donor.account for donor in donors}) != 1:
        return lesson
    donor = donors[0]
    merged = recipe.model_copy(
        update={
            "login": donor.login,
            "account": donor.account,
            "secret_sites": donor.secret_sites | recipe.secret_sites,
        }
    )
    old, new = step_keys(recipe) | step_keys(donor), step_keys(merged)
    sources = [(donor.login, home.library.evidence(donor.name)), (recipe.steps, lesson.evidence)]
    steps = {
        new[id(step)]: shown
        for block, evidence in sources
        for step in walk(block)
        if (shown := evidence.steps.get(old[id(step)]))
    }
    for step in donor.login:
        if shown := steps.get(new[id(step)]):
            shown.picture = None
    note = f"No login was shown. If the site asks for one, the login of {donor.name} is used."
    return replace(
        lesson,
        recipe=merged,
        evidence=lesson.evidence.model_copy(update={"steps": steps}),
        warnings=[*lesson.warnings, note],
    )


async def _keep_session(
    lesson: Lesson,
    learned: Generalised,
    shown: Demonstration,
    services: Services,
    *,
    attached: bool,
    may_ask: bool,
) -> None:
    """Where a run could not sign in by itself."""
    recipe, session = lesson.recipe, shown.session
    if not session or not (session["cookies"] or session["origins"] or session["session_storage"]):
        return
    was_signed_in = attached and not learned.secrets
    if not was_signed_in and not any(secret.name == "code" for secret in learned.secrets):
        return
    question = f"Keep this browser's session on {recipe.site}, so that runs are signed in as you were?"
    if was_signed_in and may_ask and services.person and not await services.person.confirm(question):
        return
    services.home.logins.save(recipe.site, recipe.account, session)

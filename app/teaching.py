"""Teaching as a whole: record, let the model and the teacher improve the result, and store it."""

import asyncio
from collections.abc import Callable, Mapping
from contextlib import AsyncExitStack
from dataclasses import replace
from functools import partial

from ..browser.browsers import Browsers
from ..executor.rehearsal import edits_fields, rehearse
from ..executor.state.services import Services
from ..recipes.editing.edits import rename_param
from ..recipes.errors import InputError
from ..recipes.evidence import step_keys
from ..recipes.recipe import check_name, check_param_name, origin_of
from ..recipes.steps import walk
from ..recorder.bar import Bar
from ..recorder.capture.events import Brief
from ..recorder.capture.log import Log
from ..recorder.demonstration import Demonstration, NewBar, Script, learn, record
from ..recorder.generalise import Generalised, Lesson
from ..recorder.suggestions import suggest
from ..store.home import Home
from . import concealing

Review = Callable[[Lesson], Lesson | None]


def brief_of(name: str, url: str, say: str | None, params: Mapping[str, object]) -> Brief:
    try:
        check_name(name)
        origin_of(url)
        given = {check_param_name(key): _as_typed(value) for key, value in params.items()}
    except ValueError as error:
        raise InputError(f"{error}.") from None
    return Brief(name=name, url=url, say=say, params=given)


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
            new_bar=new_bar,
        )
        if cdp or script or not review:  # else the teacher can look at the page while reading the review
            await window.aclose()
        for address in shown.addresses:
            home.secrets.take_from(address)
        learned = learn(brief, log, shown.typed, home.operations.told(origin_of(brief.url)))
        recipe, evidence = learned.lesson.recipe, learned.lesson.evidence
        if script is None or edits_fields(recipe, evidence):
            services.progress(f"Rehearsing {recipe.name}. That saves nothing.")
            headless = partial(browsers.get, headless=True)
            learned.lesson.warnings += await rehearse(recipe, evidence, shown.session, headless, home)
        lesson = await _finish(learned, log, services, review)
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
    learned = learn(brief, log, {}, services.home.operations.told(origin_of(brief.url)))
    for secret in learned.secrets:
        if secret.name != "code" and not services.home.secrets.get(
            secret.origin, learned.lesson.recipe.account, secret.name
        ):
            learned.lesson.warnings.append(
                f"The {secret.name} was not in the log. Store it with "
                f"`showonce secret set {secret.origin} {secret.name}`."
            )
    return await _finish(learned, log, services, review)


async def _finish(learned: Generalised, log: Log, services: Services, review: Review | None) -> Lesson | None:
    home = services.home
    lesson: Lesson | None = await _with_suggestions(_with_known_login(learned.lesson, home), services)
    if review:
        lesson = review(lesson)
    if lesson:
        for secret in learned.secrets:
            if secret.value:
                home.secrets.set(secret.origin, lesson.recipe.account, secret.name, secret.value)
        for made in lesson.made_secret:
            concealing.store(home, lesson.recipe, made)
        home.library.save(lesson.recipe, lesson.evidence, lesson.pictures)
        for made in lesson.made_secret:  # an earlier version, and its runs, may have it too
            for sentence in concealing.scrub_past(home, lesson.recipe, made):
                services.progress(sentence)
        home.repairs.forget(lesson.recipe.name)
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

"""Getting a step's secrets, and typing them only on the origin that they belong to."""

from ...recipes.steps import Step
from ...recipes.template import placeholders
from ...store.secrecy.variables import how_to_give
from ..errors import Stop
from ..run import Run, Turn

ONE_TIME_CODE = "code"
PASSWORD = "secret.password"


async def fetch_secrets(turn: Turn) -> None:
    run = turn.run
    used = [name for text in turn.step.templates() for name in placeholders(text)]
    for hole in filter(run.spec.is_secret, used):
        name = hole.removeprefix("secret.")
        if turn.step.kind != "fill" and not turn.step.dialogs:
            raise Stop(f"the secret {name} may only be typed into a field")
        world = turn.element.world if turn.element else turn.tab.main
        origin, allowed = (await world.call("whereAmI"))["origin"], _origin_for(run, name)
        if origin != allowed:
            raise Stop(f"the {name} belongs to {allowed}, and this field is on {origin}, so it was not typed")
        if hole not in run.values or name == ONE_TIME_CODE:
            run.values[hole] = await _look_up(run, name)
            run.hide(str(run.values[hole]))
        if turn.element and turn.step.kind == "fill":
            await turn.element.call("markSecret")  # whatever its markup says, no picture or prompt shows it


async def ask_new_password(run: Run, why: str = "") -> bool:
    """The run types it from now on."""
    whose, person = run.spec.account or _origin_for(run, "password"), run.services.person
    if not (person and (value := await person.ask(f"{why}The new password of {whose}:", True))):
        return False
    run.values[PASSWORD], run.has_new_password = value, True
    run.hide(value)
    return True


def keep_new_password(run: Run) -> None:
    if run.has_new_password:
        run.services.home.secrets.set(
            _origin_for(run, "password"), run.spec.account, "password", str(run.values[PASSWORD])
        )


def secret_fields(run: Run) -> set[str]:
    """The names under which requests carry what this run's steps typed of secrets."""
    acts = [one.act for one in run.turns if types_secret(run, one.step)]
    steps = {act.step for act in acts}
    taught = [
        field
        for one in run.spec.evidence.steps.values()
        for write in one.writes
        for field in write.fields or []
    ]
    traced = {field.name for field in taught if any(origin.step in steps for origin in field.origins)}
    return traced | {act.context.field for act in acts if act.context.field}


def types_secret(run: Run, step: Step) -> bool:
    return any(run.spec.is_secret(name) for text in step.templates() for name in placeholders(text))


def _origin_for(run: Run, name: str) -> str:
    return run.spec.recipe.secret_sites.get(name, run.spec.site)


async def _look_up(run: Run, name: str) -> str:
    spec, person = run.spec, run.services.person
    secrets = spec.secrets or run.services.home.secrets
    origin = _origin_for(run, name)
    # The user's own --site takes the recipe's secrets along.
    for stored_for in dict.fromkeys([origin, spec.recipe.site_of_secret(name)]):
        code = secrets.one_time_code(stored_for, spec.account) if name == ONE_TIME_CODE else None
        if value := code or secrets.get(stored_for, spec.account, name):
            return value
    what = "one-time code" if name == ONE_TIME_CODE else name
    whose = f"{spec.account} at {origin}" if spec.account else origin
    if person and (value := await person.ask(f"The {what} for {whose}:", True)):
        return value
    stored_as = "totp" if name == ONE_TIME_CODE else name
    raise Stop(
        f"there is no {what} for {whose}, so sign in again with `showonce login {spec.site}`, "
        f"or {how_to_give(origin, stored_as)}",
        "login",
    )

"""Getting a step's secrets, and typing them only on the origin that they belong to."""

from ..recipes.template import placeholders
from ..store.secrets import variable_name
from .endings import Stop
from .run import Run, Turn

ONE_TIME_CODE = "code"


async def fetch_secrets(turn: Turn) -> None:
    run = turn.run
    used = [name for text in turn.step.templates() for name in placeholders(text)]
    for hole in [name for name in used if name.startswith("secret.") or name in run.secret_names]:
        name = hole.removeprefix("secret.")
        if turn.step.kind != "fill" and not turn.step.dialogs:
            raise Stop(f"the secret {name} may only be typed into a field")
        world = turn.element.world if turn.element else turn.tab.main
        origin, allowed = (await world.call("whereAmI"))["origin"], _origin_for(run, name)
        if origin != allowed:
            raise Stop(f"the {name} belongs to {allowed}, and this field is on {origin}, so it was not typed")
        if hole not in run.values or name == ONE_TIME_CODE:
            run.values[hole] = await _look_up(run, name)
            hide(run, str(run.values[hole]))


def hide(run: Run, secret: str) -> None:
    # One that stands in the recipe anyway ("admin") would only give itself away by being masked.
    if secret not in run.order.recipe.model_dump_json():
        run.redact.add(secret)


def _origin_for(run: Run, name: str) -> str:
    return run.order.recipe.secret_sites.get(name, run.order.site)


async def _look_up(run: Run, name: str) -> str:
    order, secrets, person = run.order, run.services.home.secrets, run.services.person
    origin = _origin_for(run, name)
    # The user's own --site takes the recipe's secrets along.
    for stored_for in dict.fromkeys([origin, order.recipe.secret_sites.get(name, order.recipe.site)]):
        code = secrets.one_time_code(stored_for, order.account) if name == ONE_TIME_CODE else None
        if value := code or secrets.get(stored_for, order.account, name):
            return value
    what = "one-time code" if name == ONE_TIME_CODE else name
    whose = f"{order.account} at {origin}" if order.account else origin
    if person and (value := await person.ask(f"The {what} for {whose}:", True)):
        return value
    stored_as = "totp" if name == ONE_TIME_CODE else name
    raise Stop(
        f"there is no {what} for {whose}, so sign in again with `showonce login {order.site}`, "
        f"or give it with `showonce secret set {origin} {stored_as}` or {variable_name(stored_as)}"
    )

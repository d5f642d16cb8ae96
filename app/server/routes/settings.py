"""The settings: the model, mail and notices, running in the background, and the state of this machine."""

import asyncio
import time
from importlib.metadata import version
from urllib.parse import urlsplit

from fastapi import APIRouter, Request
from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException

from ....models.chat.choice import KEY, Choice, clean_key, key_for, read_choice
from ....models.chat.gateway import LOCAL, NONE, PROBE, describe, try_choice
from ....models.local.server import model_file
from ....recipes.recipe import site_of
from ....scheduler.queue.roster import Roster
from ...background import Background
from ...notices import NoticeSettings
from ..bodies import Body
from ..console import Here
from ..errors import FieldErrors, blaming
from ..live import Summary

router = APIRouter(prefix="/api", tags=["settings"])


class ModelView(BaseModel):
    model: str
    url: str | None
    has_key: bool
    images: bool
    description: str
    local_installed: bool
    fixed: bool = Field(description="SHOWONCE_MODEL is set, and comes first.")


class Choosing(Body):
    model: str = Field(description="none, local, or a name at `url`.")
    url: str = ""
    key: str | None = Field(default=None, repr=False, description="It becomes that site's secret model_key.")
    images: bool = False
    anyway: bool = Field(default=False, description="Else a model at `url` is saved only if it answers.")


class MailSetting(Body):
    url: str = Field(description="smtp://USER@HOST:587 or smtps://USER@HOST; empty for none.")
    password: str | None = Field(default=None, repr=False, description="Without it, the stored one stays.")
    sender: str | None = None


class NoticeSetting(Body):
    """What is left out stays, and an empty text ends those notices."""

    mail: str | None = None
    slack: str | None = Field(default=None, repr=False)
    webhook: str | None = Field(default=None, repr=False)


class Machine(BaseModel):
    version: str
    home: str
    workers: int
    keeps_running: bool = Field(description="After its terminal closes, and after a restart.")


@router.get("/model")
def read_model(here: Here) -> ModelView:
    choice = read_choice(here.home) or Choice(model=here.showonce.gateway.name)
    return ModelView(
        **dict(choice),
        has_key=bool(choice.url and key_for(here.home, choice.url)),
        description=describe(here.home),
        local_installed=model_file(here.home.models).is_file(),
        fixed=bool(here.home.settings.model),
    )


@router.put("/model")
async def choose_model(here: Here, body: Choosing) -> ModelView:
    if here.home.settings.model:
        raise HTTPException(409, "SHOWONCE_MODEL is set, and comes first. Unset it to choose a model here.")
    choice = Choice(model=body.model.strip())
    if not choice.model:
        raise FieldErrors({"model": "This needs a value."})
    if choice.model not in (LOCAL, NONE):
        with blaming("url"):
            origin = site_of(url := body.url.strip())
        if "@" in urlsplit(url).netloc:
            raise FieldErrors({"url": "Leave the user and password out of the address, and give a key."})
        with blaming("key"):
            key = clean_key(body.key or "")
        choice = Choice(model=choice.model, url=url, images=body.images)
        if not body.anyway:
            with blaming("url"):
                await try_choice(here.home, choice, key or key_for(here.home, url))
        if key:
            here.home.secrets.set(origin, None, KEY, key)
    await here.showonce.gateway.choose(choice)
    return read_model(here)


@router.post("/model/test")
async def try_model(here: Here) -> float:
    """Ask it one small question. Gives the seconds that its answer took."""
    started = time.monotonic()
    await here.showonce.gateway.ask(PROBE)
    return round(time.monotonic() - started, 1)


@router.post("/model/install", status_code=202)
async def install_model(here: Here) -> Summary:
    """Download the local model and those that match requests by meaning."""
    from ....models.embeddings.embedders import Embedders
    from ....models.local.install import install

    def tell(what: str, done: int, whole: int) -> None:
        line = f"{what}: {100 * done // max(whole, 1) // 5 * 5}%"
        if line not in session.lines:
            loop.call_soon_threadsafe(session.say, line)

    def download() -> dict[str, str]:
        for embedder in Embedders(here.home).both:
            embedder.install(tell)
        install(here.home, None, tell)
        return {"installed": LOCAL}

    loop = asyncio.get_running_loop()
    session = here.sessions.start("Install the local model", lambda _: asyncio.to_thread(download))
    return session.summary()


@router.get("/notices")
def read_notices(here: Here) -> NoticeSettings:
    return here.showonce.notices.settings()


@router.put("/notices")
def set_notices(here: Here, body: NoticeSetting) -> NoticeSettings:
    for name, value in body.model_dump(exclude_none=True).items():
        with blaming(name):
            here.showonce.notices.set(**{name: value})
    return read_notices(here)


@router.post("/notices/test")
def try_notices(here: Here) -> dict[str, str | None]:
    """Sends one to each. Gives why it was not taken, or null."""
    return here.showonce.notices.test()


@router.put("/mail")
def set_mail_server(here: Here, body: MailSetting) -> NoticeSettings:
    """It is saved only if it lets the user in."""
    here.showonce.notices.set_mail_server(body.url, body.password, body.sender)
    return read_notices(here)


@router.post("/background")
def keep_running(here: Here, request: Request) -> list[str]:
    """At this address and with this token, from when the terminal closes. Gives warnings."""
    return Background(here.home).start(request.scope["server"][1], here.token)


@router.delete("/background", status_code=204)
def stop_running(here: Here) -> None:
    Background(here.home).stop()


@router.get("/machine")
def read_machine(here: Here) -> Machine:
    workers = len(Roster(here.home.database).living())
    return Machine(
        version=version("showonce"),
        home=str(here.home.path),
        workers=workers,
        keeps_running=Background(here.home).is_wanted,
    )

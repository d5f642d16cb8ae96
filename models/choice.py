"""The model that was chosen in the console, kept in `model.json`. SHOWONCE_MODEL comes before it."""

from typing import TYPE_CHECKING

from pydantic import BaseModel, ValidationError

from ..recipes.errors import InputError
from ..recipes.recipe import origin_of
from ..store.files import write_atomic
from ..store.home import Home
from .embedded import Card
from .gateway import REMOTE_TIMEOUT, Gateway, _Connection, describe

if TYPE_CHECKING:
    from .endpoint import Endpoint

FILE = "model.json"
KEY = "model_key"  # a secret of the endpoint's origin, so it never follows a change of address


class Choice(BaseModel):
    model: str  # local, none, or a name at `url`
    url: str | None = None
    images: bool = False


def read_choice(home: Home) -> Choice | None:
    """None also where the environment overrules it."""
    try:
        return None if home.settings.model else Choice.model_validate_json((home.path / FILE).read_bytes())
    except FileNotFoundError:
        return None
    except ValidationError:
        raise InputError(f"{home.path / FILE} is damaged. Delete it, and choose the model again.") from None


def key_for(home: Home, url: str) -> str | None:
    return home.secrets.get(origin_of(url), None, KEY)


def describe_choice(home: Home) -> str:
    choice = read_choice(home)
    if choice and choice.url:
        return f"{choice.model} at {choice.url} ({'with' if key_for(home, choice.url) else 'without'} a key)"
    return describe(home, choice.model if choice else None)


class ChosenGateway(Gateway):
    """With no `model`, it follows the stored choice."""

    def __init__(self, home: Home, model: str | None = None) -> None:
        super().__init__(home, model)
        self._home = home
        if choice := None if model else read_choice(home):
            self._connection = _ChosenConnection(home, choice)

    async def choose(self, choice: Choice) -> None:
        """For this process at once, and for others from their next start."""
        write_atomic(self._home.path / FILE, choice.model_dump_json(indent=1))
        earlier, self._connection = self._connection, _ChosenConnection(self._home, choice)
        await earlier.close()


class _ChosenConnection(_Connection):
    """It never reads OPENAI_API_KEY, which is meant for another address."""

    def __init__(self, home: Home, choice: Choice) -> None:
        super().__init__(home, choice.model)
        self._home, self._url, self.settings.model_images = home, choice.url, choice.images

    def _connect(self, card: Card | None) -> "Endpoint":
        from .endpoint import Endpoint

        if self._url is None:
            return super()._connect(card)
        timeout = self.settings.model_timeout or REMOTE_TIMEOUT
        return Endpoint(self.name, self._url, key_for(self._home, self._url), timeout, embedded=False)

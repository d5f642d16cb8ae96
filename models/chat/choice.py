"""The model that was chosen in the console, kept in `model.json`. SHOWONCE_MODEL comes before it."""

from pydantic import BaseModel, ValidationError

from ...recipes.errors import InputError
from ...recipes.recipe import origin_of
from ...store.files import write_atomic
from ...store.home import Home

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


def clean_key(pasted: str) -> str:
    """Without the spaces and invisible marks that a copy from a web page brings."""
    key = "".join(letter for letter in pasted if letter.isprintable() and not letter.isspace())
    if not key.isascii():
        raise InputError("The model's key holds a character that no key has. Copy it again.")
    return key


def key_for(home: Home, url: str) -> str | None:
    return home.secrets.get(origin_of(url), None, KEY)


def write_choice(home: Home, choice: Choice) -> None:
    write_atomic(home.path / FILE, choice.model_dump_json(indent=1))

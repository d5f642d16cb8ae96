"""What `network.json` holds. The proxy's password and client certificates are in the secret store."""

from pydantic import BaseModel, ValidationError

from ..recipes.errors import InputError
from ..store.files import write_atomic
from ..store.home import Home

FILE = "network.json"
DIRECT = "none"
PROXY_LOGIN = "proxy_login"  # user:password, a secret of the proxy's own address
CLIENT_CERTIFICATE = "client_certificate"  # with its key, as PEM


class NetworkSettings(BaseModel):
    proxy: str | None = None  # an address, that of a proxy script, or DIRECT; None for the system's
    bypass: list[str] = []  # hosts and domains that are reached without it
    trusted: dict[str, str] = {}  # by origin, the one certificate that is taken there, as PEM


def read_settings(home: Home) -> NetworkSettings:
    try:
        return NetworkSettings.model_validate_json((home.path / FILE).read_bytes())
    except FileNotFoundError:
        return NetworkSettings()
    except ValidationError:
        raise InputError(f"{home.path / FILE} is damaged. Delete it, and set up the network again.") from None


def write_settings(home: Home, settings: NetworkSettings) -> None:
    write_atomic(home.path / FILE, settings.model_dump_json(indent=1, exclude_defaults=True))


def changed_at(home: Home) -> int:
    """Every change writes the file, also one of a password or a client certificate."""
    try:
        return (home.path / FILE).stat().st_mtime_ns
    except FileNotFoundError:
        return 0

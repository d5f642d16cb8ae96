"""Getting a model's files from Hugging Face, and putting them in place."""

import shutil
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ..connections.network import Network
from ..store.files import move
from ..store.home import Home
from .errors import ModelError
from .quoting import clip

Progress = Callable[[str, int, int], None]  # what is being done, how much of it is done, out of how much
_WORTH_A_BAR = 20_000_000  # bytes


class NotServed(ModelError):
    """The hub could not be reached, or does not give that file."""


@contextmanager
def reaching(home: Home, repo: str) -> Iterator[None]:
    import httpx2
    from huggingface_hub import constants, get_session, set_client_factory
    from huggingface_hub.errors import EntryNotFoundError, HFValidationError

    from ..connections.http import client

    network, hooks = Network(home), get_session().event_hooks
    set_client_factory(lambda: client(network, event_hooks=hooks, follow_redirects=True, timeout=None))
    constants.HF_HUB_DISABLE_XET = True  # its downloader knows neither our proxy nor our certificates
    try:
        yield
    except (httpx2.HTTPError, EntryNotFoundError, HFValidationError) as error:
        raise NotServed(
            f"Could not download {repo} from Hugging Face ({clip(str(error), 160)}). Check the name and the "
            "connection, set HF_TOKEN if the model is gated, or give a file or folder."
        ) from None


def fetch(home: Home, repo: str, names: Sequence[str], progress: Progress) -> list[Path]:
    """The files, in Hugging Face's cache."""
    with reaching(home, repo):
        return [_fetch_one(repo, name, progress) for name in names]


def _fetch_one(repo: str, name: str, progress: Progress) -> Path:
    from huggingface_hub import hf_hub_download
    from tqdm import tqdm

    class Bar(tqdm):
        def __init__(self, *args: Any, **options: Any) -> None:
            super().__init__(total=options.get("total"), initial=options.get("initial", 0), disable=True)

        def update(self, n: float | None = 1) -> None:
            self.n += n or 0
            if self.total and self.total > _WORTH_A_BAR:
                progress(f"{repo.partition('/')[2]}/{name}", int(self.n), int(self.total))

    return Path(hf_hub_download(repo, name, tqdm_class=Bar))


@contextmanager
def replacing(folder: Path) -> Iterator[Path]:
    """An empty folder that takes this one's place once it is filled."""
    try:
        with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".installing-") as scratch:
            staged = Path(scratch, folder.name)
            staged.mkdir()
            yield staged
            shutil.rmtree(folder, ignore_errors=True)
            move(staged, folder)
    except OSError as error:
        raise ModelError(f"Could not install {folder}: {error}.") from None


def link_or_copy(file: Path, target: Path) -> None:
    try:
        target.hardlink_to(file.resolve())
    except OSError:  # another file system, or one without links
        shutil.copyfile(file, target)

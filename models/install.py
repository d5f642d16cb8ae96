"""`showonce model install`: put a model where the embedded server finds it."""

import os
import re
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ..recipes.errors import InputError
from ..store.home import Home
from .embedded import model_file, require_local_packages
from .errors import ModelError
from .quoting import clip

DEFAULT_SOURCE = "HuggingFaceTB/SmolLM3-3B"
Progress = Callable[[str, int, int], None]  # what is being done, how much of it is done, out of how much
_HUB_SOURCE = re.compile(r"(\w[\w.-]*/\w[\w.-]*)(?:/(.+\.gguf))?")
_DESCRIPTIONS = {
    "config.json",
    "tokenizer.json",
    "tokenizer_config.json",
    "chat_template.jinja",
    "model.safetensors.index.json",
}
_PREFERRED_GGUF = ("q4_k_m", "q4_0", "q8_0")


def install(home: Home, source: str | None = None, progress: Progress | None = None) -> Path:
    """Install a GGUF file, a folder of safetensors, or a Hugging Face `OWNER/REPO[/FILE.gguf]`.

    The earlier model stays until the new one is whole. Without `progress`, a bar is drawn on stderr.
    """
    require_local_packages()
    if progress is None:
        from rich.console import Console
        from rich.progress import Progress as Bars

        with Bars(console=Console(stderr=True)) as bars:
            tasks = {}

            def draw(stage: str, done: int, total: int) -> None:
                if stage not in tasks:
                    tasks[stage] = bars.add_task(stage)
                bars.update(tasks[stage], completed=done, total=total)

            return install(home, source, draw)

    source, target = source or DEFAULT_SOURCE, model_file(home.models)
    try:
        found = _locate(source, progress)
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".installing-") as scratch:
            staged = Path(scratch) / target.name
            if found.is_dir():
                from .convert import convert

                convert(found, staged, Path(source).name, lambda *amounts: progress("Converting", *amounts))
            else:
                _link_or_copy(found.resolve(), staged, progress)
            staged.replace(target)
    except OSError as error:
        raise ModelError(f"Could not install {source}: {error}. Nothing was changed.") from None
    return target


def _locate(source: str, progress: Progress) -> Path:
    path = Path(source).expanduser()
    if path.exists():
        return path
    if (hub := _HUB_SOURCE.fullmatch(source)) and not hub[1].endswith(".gguf"):
        return _download(hub[1], hub[2], progress)
    raise InputError(f'There is no file or folder "{source}", and it is not a name such as {DEFAULT_SOURCE}.')


def _link_or_copy(file: Path, staged: Path, progress: Progress) -> None:
    from .gguf_file import is_whole

    with file.open("rb") as stream:
        if stream.read(4) != b"GGUF":
            raise InputError(f"{file} is not a GGUF file. For safetensors, give their folder.")
    if not is_whole(file):
        raise InputError(f"{file} is cut short or damaged. Download it again.")
    try:
        os.link(file, staged)
    except OSError:  # another file system, or one without links
        progress("Copying", 0, 1)
        shutil.copyfile(file, staged)
        progress("Copying", 1, 1)


def _download(repo: str, wanted: str | None, progress: Progress) -> Path:
    import httpx2
    from huggingface_hub import hf_hub_download, list_repo_files
    from huggingface_hub.errors import EntryNotFoundError, HFValidationError
    from tqdm import tqdm

    from .convert import check_supported

    def fetch(name: str, stage: str) -> Path:
        class Bar(tqdm):
            def __init__(self, *args: Any, **options: Any) -> None:
                super().__init__(total=options.get("total"), initial=options.get("initial", 0), disable=True)

            def update(self, n: float | None = 1) -> None:
                self.n += n or 0
                if stage and self.total:
                    progress(stage, int(self.n), int(self.total))

        return Path(hf_hub_download(repo, name, tqdm_class=Bar))

    try:
        files = [wanted] if wanted else list_repo_files(repo)
        weights = [name for name in files if name.endswith(".safetensors") and "/" not in name]
        if not weights or "config.json" not in files:
            return fetch(_choose_gguf(repo, files), "Downloading")
        folder = [fetch(name, "") for name in files if name in _DESCRIPTIONS][0].parent  # noqa: RUF015
        check_supported(folder)
        for number, name in enumerate(weights, 1):
            fetch(name, f"Downloading {number} of {len(weights)}")
        return folder
    except (httpx2.HTTPError, EntryNotFoundError, HFValidationError) as error:
        raise ModelError(
            f"Could not download {repo} from Hugging Face ({clip(str(error), 160)}). Check the name and the "
            "connection, set HF_TOKEN if the model is gated, or give a file or folder."
        ) from None


def _choose_gguf(repo: str, files: list[str]) -> str:
    whole = [name for name in files if name.endswith(".gguf") and not re.search(r"mmproj|-of-\d+", name)]
    preferred = [name for kind in _PREFERRED_GGUF for name in whole if name.lower().endswith(f"{kind}.gguf")]
    if preferred or len(whole) == 1:
        return (preferred or whole)[0]
    if whole:
        raise InputError(f"Name one file, as {repo}/FILE.gguf: {', '.join(whole[:20])}.")
    raise InputError(f"{repo} has neither safetensors nor a GGUF in one file.")

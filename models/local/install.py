"""`showonce model install`: put a model where the embedded server finds it."""

import re
import tempfile
from pathlib import Path

from ...recipes.errors import InputError
from ...store.files import move
from ...store.home import Home
from ..errors import ModelError
from ..extras import require
from ..hub import NotServed, Progress, fetch, link_or_copy, reaching
from .server import EmbeddedServer, model_file

DEFAULT_SOURCE = "HuggingFaceTB/SmolLM3-3B"
READY_SOURCE = "ggml-org/SmolLM3-3B-GGUF/SmolLM3-Q4_K_M.gguf"
_HUB_SOURCE = re.compile(r"(\w[\w.-]*/\w[\w.-]*)(?:/(.+\.gguf))?")
_DESCRIPTIONS = {
    "config.json",
    "tokenizer.json",
    "tokenizer_config.json",
    "chat_template.jinja",
    "model.safetensors.index.json",
}
_PREFERRED_GGUF = ("q4_k_m", "q4_0", "q8_0")


def install(home: Home, source: str | None, progress: Progress) -> Path:
    """Install a GGUF file, a folder of safetensors, or a Hugging Face `OWNER/REPO[/FILE.gguf]`.

    The earlier model stays until the new one is whole.
    """
    require("llm")
    is_default, source, target = source is None, source or DEFAULT_SOURCE, model_file(home.models)
    try:
        found = _default(home, progress) if is_default else _locate(home, source, progress)
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".installing-") as scratch:
            staged = Path(scratch) / target.name
            if found.is_dir():
                from .convert import convert

                convert(found, staged, Path(source).name, lambda *amounts: progress("Converting", *amounts))
            else:
                _check_gguf(found)
                link_or_copy(found, staged)
            EmbeddedServer(target).stop()
            move(staged, target)
    except OSError as error:
        raise ModelError(f"Could not install {source}: {error}. Nothing was changed.") from None
    return target


def _default(home: Home, progress: Progress) -> Path:
    """The ready file is a third of the download. Some mirrors have only the original."""
    try:
        return _locate(home, READY_SOURCE, progress)
    except NotServed:
        return _locate(home, DEFAULT_SOURCE, progress)


def _locate(home: Home, source: str, progress: Progress) -> Path:
    path = Path(source).expanduser()
    if path.exists():
        return path
    if (hub := _HUB_SOURCE.fullmatch(source)) and not hub[1].endswith(".gguf"):
        return _download(home, hub[1], hub[2], progress)
    raise InputError(f'There is no file or folder "{source}", and it is not a name such as {DEFAULT_SOURCE}.')


def _check_gguf(file: Path) -> None:
    from .gguf_file import is_whole

    with file.open("rb") as stream:
        if stream.read(4) != b"GGUF":
            raise InputError(f"{file} is not a GGUF file. For safetensors, give their folder.")
    if not is_whole(file):
        raise InputError(f"{file} is cut short or damaged. Download it again.")


def _download(home: Home, repo: str, wanted: str | None, progress: Progress) -> Path:
    from huggingface_hub import list_repo_files

    from .convert import check_supported

    with reaching(home, repo):
        files = [wanted] if wanted else list_repo_files(repo)
    weights = [name for name in files if name.endswith(".safetensors") and "/" not in name]
    if not weights or "config.json" not in files:
        return fetch(home, repo, [_choose_gguf(repo, files)], progress)[0]
    folder = fetch(home, repo, [name for name in files if name in _DESCRIPTIONS], progress)[0].parent
    check_supported(folder)
    fetch(home, repo, weights, progress)
    return folder


def _choose_gguf(repo: str, files: list[str]) -> str:
    whole = [name for name in files if name.endswith(".gguf") and not re.search(r"mmproj|-of-\d+", name)]
    preferred = [name for kind in _PREFERRED_GGUF for name in whole if name.lower().endswith(f"{kind}.gguf")]
    if preferred or len(whole) == 1:
        return (preferred or whole)[0]
    if whole:
        raise InputError(f"Name one file, as {repo}/FILE.gguf: {', '.join(whole[:20])}.")
    raise InputError(f"{repo} has neither safetensors nor a GGUF in one file.")

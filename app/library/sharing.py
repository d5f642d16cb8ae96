"""A recipe as one file for a colleague. What comes in is shown first, and is trusted with nothing."""

import io
import json
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from pydantic import BaseModel, ValidationError

from ...recipes.addresses import split_credentials
from ...recipes.errors import InputError
from ...recipes.evidence import Evidence, step_keys, with_known_commits
from ...recipes.recipe import Recipe, origin_of
from ...recipes.steps import ForEach, Upload, walk
from ...recipes.template import placeholders, replace_holes, sole_hole
from ...recipes.values import show
from ...recipes.words import describe_step
from ...recipes.yaml.io import dumps, loads
from ...scheduler.queue.packing import file_params
from ...store.home import Home
from ...store.library import EVIDENCE, PICTURES, RECIPE

SUFFIX, FORMAT, _MANIFEST = ".showonce", 1, "showonce.json"
MAX_BYTES = 30_000_000  # packed or unpacked
MAX_PARTS = 500
_LIMITS = {RECIPE: 500_000, EVIDENCE: 10_000_000, _MANIFEST: 1_000}
_PICTURE_STARTS = {".jpg": b"\xff\xd8\xff", ".png": b"\x89PNG"}


class Contents(BaseModel):
    """What a person should know before it leaves, or before it is let in."""

    name: str
    sentence: str | None
    sites: list[str]
    account: str | None
    steps: list[str]
    writes: list[str]
    reads: list[str]  # requests that could write, and that its evidence says only read
    secrets: list[str]
    example_values: dict[str, str]
    pictures: list[str]
    wants_password: bool


@dataclass
class Shared:
    recipe: Recipe
    evidence: Evidence
    pictures: dict[str, bytes]

    def contents(self) -> Contents:
        recipe, keys = with_known_commits(self.recipe, self.evidence), step_keys(self.recipe)
        shown = [self.evidence.steps.get(keys[id(step)]) for step in self.recipe.all_steps()]
        writes, reads = list[str](), list[str]()
        for step, seen in zip(recipe.all_steps(), shown, strict=True):
            sent = [
                one
                for one in (seen.requests if seen else [])
                if one.method != "GET" or one.purpose == "write"
            ]
            is_login = any(step is one for one in walk(recipe.login))
            saving = [one.signature for one in sent if one.purpose in ("write", "draft")]
            if step.commit or saving or (recipe.may_commit(step) and not is_login):
                writes.append(describe_step(step) + f" ({', '.join(saving)})" * bool(saving))
            reads += [
                one.signature
                for one in sent
                if one.purpose in ("read", "background", "login") and not is_login
            ]
        return Contents(
            name=recipe.name,
            sentence=next(iter(recipe.examples), recipe.description),
            sites=list(dict.fromkeys([recipe.site, *recipe.secret_sites.values(), *_other_sites(recipe)])),
            account=recipe.account,
            steps=[
                *(f"To sign in: {describe_step(one)}" for one in walk(recipe.login)),
                *map(describe_step, walk(recipe.steps)),
            ],
            writes=writes,
            reads=list(dict.fromkeys(reads)),
            secrets=list(dict.fromkeys(_secret_uses(recipe))),
            example_values={name: show(one.shown) for name, one in recipe.params.items() if one.shown},
            pictures=sorted(self.pictures),
            wants_password="{secret.password}" in recipe.model_dump_json(include={"login"}),
        )

    def packed(self) -> bytes:
        with ZipFile(packed := io.BytesIO(), "w", ZIP_DEFLATED) as archive:
            archive.writestr(_MANIFEST, json.dumps({"format": FORMAT}))
            archive.writestr(RECIPE, dumps(self.recipe))
            archive.writestr(EVIDENCE, self.evidence.model_dump_json())
            for name, picture in self.pictures.items():
                archive.writestr(f"{PICTURES}/{name}", picture)
        return packed.getvalue()


def to_share(home: Home, name: str, *, pictures: bool = True) -> Shared:
    """Without its comments, versions, repairs and learned requests, which hold the values of runs."""
    recipe, evidence, kept = home.recipe_to_run(name), home.library.evidence(name), dict[str, bytes]()
    keys = set(step_keys(recipe).values())
    evidence.steps = {key: one for key, one in evidence.steps.items() if key in keys}
    for seen in evidence.steps.values():
        file = home.library.folder(name) / PICTURES / Path(seen.picture or "").name
        if pictures and file.is_file():
            kept[file.name] = file.read_bytes()
        else:
            seen.picture = None
    return Shared(_without_local_files(recipe), evidence, kept)


def is_shared_file(file: Path) -> bool:
    with file.open("rb") as stream:
        return file.suffix.lower() == SUFFIX or stream.read(2) == b"PK"


def read_shared(file: Path) -> Shared:
    """Raises InputError."""
    parts = _parts(file)
    try:
        version = json.loads(parts.pop(_MANIFEST))["format"]
        if version != FORMAT:
            raise InputError(f"{file.name} was exported by a newer Showonce. Upgrade this one.")
        recipe = loads(parts.pop(RECIPE).decode("utf-8-sig"), file.name)
        evidence = Evidence.model_validate_json(parts.pop(EVIDENCE))
    except (KeyError, TypeError, ValueError, ValidationError, RecursionError):
        raise InputError(f"{file.name} is damaged, or is not a recipe that Showonce exported.") from None
    if any(split_credentials(step.action)[1] for step in recipe.all_steps() if step.kind == "open"):
        raise InputError(f"{file.name} has a password in one of its addresses, so it was not imported.")
    pictures = {}
    for seen in evidence.steps.values():
        name = Path(seen.picture or "").name
        picture, start = parts.get(f"{PICTURES}/{name}", b""), _PICTURE_STARTS.get(Path(name).suffix)
        seen.picture = name if start and picture.startswith(start) and name[:-4].isalnum() else None
        pictures |= {name: picture} if seen.picture else {}
    return Shared(_without_local_files(recipe), evidence, pictures)


def take_in(
    home: Home, shared: Shared, name: str | None, account: str | None, password: str | None
) -> Recipe:
    """It never replaces a recipe, which a schedule would then run. Its site learns no operation from it."""
    recipe = shared.recipe.model_copy(update={"name": name or shared.recipe.name})
    recipe.account = account or recipe.account
    home.library.require_free(recipe.name)
    if password:
        home.secrets.set(recipe.site_of_secret("password"), recipe.account, "password", password)
    home.library.save(recipe, shared.evidence, shared.pictures)
    return recipe


def _parts(file: Path) -> dict[str, bytes]:
    too_large = InputError(
        f"{file.name} is over the limit of {MAX_BYTES // 10**6} MB or {MAX_PARTS} parts for a shared recipe."
    )
    try:
        if file.stat().st_size > MAX_BYTES:
            raise too_large
        with ZipFile(file) as archive:
            listed = archive.infolist()
            if len(listed) > MAX_PARTS or sum(one.file_size for one in listed) > MAX_BYTES:
                raise too_large
            if over := next(
                (one.filename for one in listed if one.file_size > _LIMITS.get(one.filename, MAX_BYTES)), None
            ):
                raise InputError(
                    f"The {over} in {file.name} is over its limit of {_LIMITS[over] // 1000:,} kB."
                )
            return {one.filename: archive.open(one).read(one.file_size) for one in listed}
    except (BadZipFile, zlib.error, RuntimeError, NotImplementedError, EOFError):
        raise InputError(f"{file.name} is damaged, or is not a recipe that Showonce exported.") from None
    except OSError as error:
        raise InputError(f"{file} cannot be read: {error.strerror}.") from None


def _without_local_files(recipe: Recipe) -> Recipe:
    """Only the person who runs it says which of their files is uploaded."""
    recipe, files = recipe.model_copy(deep=True), file_params(recipe)
    loops = {
        step.item for step in recipe.all_steps() if isinstance(step, ForEach) and str(step.for_each) in files
    }
    downloads = {f"outputs.{step.download}" for step in recipe.all_steps() if step.download}
    for step in recipe.all_steps():
        hole = sole_hole(step.upload.value) if isinstance(step, Upload) else None
        if isinstance(step, Upload) and not (
            hole and not hole.form and hole.name in {*files, *loops, *downloads}
        ):
            raise InputError(
                f"{recipe.name} uploads a file of its own choosing ({describe_step(step)}), so it cannot be "
                "shared. Make that file a parameter first."
            )
    for name in files:
        param = recipe.params[name]
        names = [
            Path(one).name for one in ([param.shown] if isinstance(param.shown, str) else param.shown or [])
        ]
        param.default, param.example = None, names if param.type == "list" else next(iter(names), None)
    return recipe


def _other_sites(recipe: Recipe) -> Iterator[str]:
    for address in (step.action for step in recipe.all_steps() if step.kind == "open"):
        start = replace_holes(address, lambda _: "…")
        try:
            yield recipe.site if start.startswith("/") else origin_of(start)
        except ValueError:
            yield f"any that is given as {address}"


def _secret_uses(recipe: Recipe) -> Iterator[str]:
    """A run would take each from the store, so a stranger's recipe could type it where others can read it."""
    for block, steps in (("to sign in", recipe.login), ("in the task itself", recipe.steps)):
        for step in walk(steps):
            for hole in (name for text in step.templates() for name in placeholders(text)):
                if hole.startswith("secret.") or getattr(recipe.params.get(hole), "type", "") == "secret":
                    name = hole.removeprefix("secret.")
                    yield f"Your {name} for {recipe.site_of_secret(name)}, {block}: {describe_step(step)}"

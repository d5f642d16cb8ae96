"""From a spec to a payload on the machine that asks, and back on the worker."""

import json
from functools import lru_cache
from pathlib import Path

from ...browser.redaction import MASK
from ...executor.state.spec import RunSpec
from ...recipes.errors import InputError
from ...recipes.evidence import Evidence
from ...recipes.params import bind
from ...recipes.recipe import Recipe
from ...recipes.results import new_run_id
from ...recipes.steps import ForEach, Upload
from ...recipes.template import placeholders
from ...recipes.values import show, to_json
from ...recipes.yaml.io import dumps, loads
from ...store.home import Home
from . import files
from .credentials import Credentials, gather, receive
from .encryption import decrypt, encrypt
from .payload import Payload


class Packer:
    """For runs of one recipe, site and account. What they share is stored once."""

    def __init__(self, home: Home, like: RunSpec) -> None:
        self._home, self._digests = home, dict[Path, str]()
        self._uploaded = file_params(like.recipe)
        version = [dumps(like.recipe), like.evidence.model_dump_json()]
        self._version, self._access = files.store(home, json.dumps(version).encode()), None
        if home.database.is_shared:
            access = gather(home, like.recipe, like.site, like.account)
            if access != Credentials():
                self._access = files.store(home, encrypt(home, access.model_dump(mode="json")).encode())

    def pack(self, spec: RunSpec) -> Payload:
        payload = Payload(
            id=spec.id or new_run_id(),
            recipe=spec.recipe.name,
            version=self._version,
            site=spec.site,
            account=spec.account,
            dry_run=spec.dry_run,
            is_check=spec.is_check,
            access=self._access,
            defaults_used=spec.defaults_used,
        )
        given_secrets = {}
        for name, value in spec.values.items():
            payload.shown[name] = to_json(value)
            if spec.recipe.params[name].type == "secret":
                payload.shown[name] = MASK
                if name not in spec.defaults_used:
                    given_secrets[name] = value
            elif name in self._uploaded:
                paths = value if isinstance(value, list) else [str(value)]
                payload.files[name] = [self._store(Path(path).expanduser()) for path in paths]
            else:
                payload.values[name] = value if isinstance(value, list) else show(value)
        payload.sealed = encrypt(self._home, given_secrets) if given_secrets else None
        return payload

    def _store(self, path: Path) -> tuple[str, str]:
        if path not in self._digests:
            self._digests[path] = files.store_file(self._home, path)
        return path.name, self._digests[path]


def unpack(home: Home, payload: Payload, folder: Path) -> RunSpec:
    """Input files go to `folder`. Raises InputError."""
    recipe, evidence = _read_version(files.load(home, payload.version))
    stored = home.secrets
    if payload.access:
        access = Credentials.model_validate(decrypt(home, files.load(home, payload.access).decode()))
        stored = receive(home, access, payload.account)
    given: dict[str, object] = {**payload.values, **(decrypt(home, payload.sealed) if payload.sealed else {})}
    for name, param in recipe.params.items():
        if name in payload.files:
            numbered = enumerate(payload.files[name])
            paths = [_write(home, folder / name / str(number), *file) for number, file in numbered]
            given[name] = paths if param.type == "list" else paths[0]
        elif param.type == "secret" and name not in given and not param.optional:
            given[name] = stored.get(recipe.site, payload.account, name)
            if given[name] is None:
                raise InputError(
                    f"This worker has no {name} for {recipe.site}: run `showonce secret set` on it, "
                    "or on the machine that queues the run."
                )
    values = bind(recipe.name, recipe.params, given).values
    where = (payload.site, payload.account, payload.dry_run)
    return RunSpec(
        recipe,
        evidence,
        values,
        payload.defaults_used,
        *where,
        id=payload.id,
        pictures=False,
        secrets=stored,
        is_check=payload.is_check,
    )


def recipe_of(home: Home, payload: Payload) -> Recipe:
    return _read_version(files.load(home, payload.version))[0]


def file_params(recipe: Recipe) -> set[str]:
    """The parameters that name files: by their type, or because a step uploads them or their items."""
    steps = list(recipe.all_steps())
    names = {name for step in steps if isinstance(step, Upload) for name in placeholders(step.upload.value)}
    names |= {
        step.for_each
        for step in steps
        if isinstance(step, ForEach) and step.item in names and isinstance(step.for_each, str)
    }
    return {name for name, param in recipe.params.items() if param.type == "file" or name in names}


@lru_cache(maxsize=32)
def _read_version(version: bytes) -> tuple[Recipe, Evidence]:
    recipe, evidence = json.loads(version)
    return loads(recipe), Evidence.model_validate_json(evidence)


def _write(home: Home, folder: Path, name: str, digest: str) -> str:
    folder.mkdir(parents=True)
    path = folder / Path(name).name
    path.write_bytes(files.load(home, digest))
    return str(path)

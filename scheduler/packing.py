"""From an order to a parcel on the machine that asks, and back on the worker."""

import json
import secrets
from functools import lru_cache
from pathlib import Path

from ..browser.redaction import MASK
from ..executor.run import Order
from ..recipes.errors import InputError
from ..recipes.evidence import Evidence
from ..recipes.params import bind
from ..recipes.recipe import Recipe
from ..recipes.steps import ForEach, Upload
from ..recipes.template import placeholders
from ..recipes.values import show, to_json
from ..recipes.yaml_io import dumps, loads
from ..store.home import Home
from . import files
from .access import Access, gather, grant
from .parcel import Parcel
from .sealing import seal, unseal


class Packer:
    """For orders of one recipe, site and account. What they share is stored once."""

    def __init__(self, home: Home, like: Order) -> None:
        self._home, self._digests = home, dict[Path, str]()
        self._uploaded = file_params(like.recipe)
        version = [dumps(like.recipe), like.evidence.model_dump_json()]
        self._version, self._access = files.store(home, json.dumps(version).encode()), None
        if home.settings.queue_key and home.database.is_shared:
            access = gather(home, like.recipe, like.site, like.account)
            if access != Access():
                self._access = files.store(home, seal(home, access.model_dump(mode="json")).encode())

    def pack(self, order: Order) -> Parcel:
        parcel = Parcel(
            id=order.id or secrets.token_hex(6),
            recipe=order.recipe.name,
            version=self._version,
            site=order.site,
            account=order.account,
            dry_run=order.dry_run,
            access=self._access,
            defaults_used=order.defaults_used,
        )
        given_secrets = {}
        for name, value in order.values.items():
            parcel.shown[name] = to_json(value)
            if order.recipe.params[name].type == "secret":
                parcel.shown[name] = MASK
                if name not in order.defaults_used:
                    given_secrets[name] = value
            elif name in self._uploaded:
                paths = value if isinstance(value, list) else [str(value)]
                parcel.files[name] = [self._store(Path(path).expanduser()) for path in paths]
            else:
                parcel.values[name] = value if isinstance(value, list) else show(value)
        parcel.sealed = seal(self._home, given_secrets) if given_secrets else None
        return parcel

    def _store(self, path: Path) -> tuple[str, str]:
        if path not in self._digests:
            self._digests[path] = files.store_file(self._home, path)
        return path.name, self._digests[path]


def unpack(home: Home, parcel: Parcel, folder: Path) -> Order:
    """`home` is the run's own copy, and input files go to `folder`. Raises InputError."""
    recipe, evidence = _read_version(files.load(home, parcel.version))
    if parcel.access and home.settings.queue_key:
        access = Access.model_validate(unseal(home, files.load(home, parcel.access).decode()))
        grant(home, access, parcel.account)
    given: dict[str, object] = {**parcel.values, **(unseal(home, parcel.sealed) if parcel.sealed else {})}
    for name, param in recipe.params.items():
        if name in parcel.files:
            numbered = enumerate(parcel.files[name])
            paths = [_write(home, folder / name / str(number), *file) for number, file in numbered]
            given[name] = paths if param.type == "list" else paths[0]
        elif param.type == "secret" and name not in given:
            given[name] = home.secrets.get(recipe.site, parcel.account, name)
            if given[name] is None:
                raise InputError(
                    f"This worker has no {name} for {recipe.site}: run `showonce secret set` on it, "
                    "or set the same SHOWONCE_QUEUE_KEY on every machine."
                )
    values = bind(recipe.name, recipe.params, given).values
    where = (parcel.site, parcel.account, parcel.dry_run)
    return Order(recipe, evidence, values, parcel.defaults_used, *where, id=parcel.id, pictures=False)


def recipe_of(home: Home, parcel: Parcel) -> Recipe:
    return _read_version(files.load(home, parcel.version))[0]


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

"""A job's rows, checked and told apart. Nothing here touches the site or the database."""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path, PurePath

from ..browser.redaction import MASK
from ..executor.specs import RunSpecs
from ..executor.state.spec import RunSpec, masked, secret_params
from ..recipes.errors import InputError
from ..recipes.params import bind
from ..recipes.template import placeholders
from ..recipes.values import Value, to_json
from ..sheets import ReadOptions, Row, read_rows
from ..sheets.columns import key_of
from ..sheets.grid import is_blank
from ..store.jobs import Listing


@dataclass(frozen=True, slots=True)
class JobRow:
    key: str  # from its values and its occurrence, so it outlasts mending and sorting the file
    source: Row
    values: dict[str, Value]  # its own and the job's constants


class Job:
    """A recipe, a site and a file; another job on a `schedule` or another account. Raises InputError."""

    def __init__(
        self,
        specs: RunSpecs,
        file: str | Path,
        constants: Mapping[str, object],
        schedule: str | None = None,
        options: ReadOptions | None = None,
    ) -> None:
        self.specs, self.file = specs, Path(file).expanduser().resolve()
        name, params = specs.recipe.name, specs.recipe.params
        if not params:
            raise InputError(f"{name} has no parameters, so every row would do the same.")
        other_account = specs.account if specs.account != specs.recipe.account else None
        self.key = _digest(name, specs.site, str(self.file), schedule, other_account)
        self._secret = secret_params(specs.recipe)
        fixed = _typed_constants(specs, constants)
        self.sheet = read_rows(self.file, params, fixed, options)
        self.written_at = self.file.stat().st_mtime
        self.secret_columns = self._secret_columns()
        given = {*fixed, *self.sheet.matched} - self._secret
        self._shape = _digest({name: params[name].type for name in given})[:8]
        self.rows: list[JobRow] = []
        seen: Counter[str] = Counter()
        for row in self.sheet.rows:
            if masked_names := [name for name in self._secret if row.values.get(name) == MASK]:
                raise InputError(
                    f"{self.file.name}, row {row.number}: {masked_names[0]} is masked, as in a result file. "
                    "Nothing ran. Put the secret there, or take out the column."
                )
            values = {**fixed, **row.values}
            # Without the secrets, since even a digest of one can be guessed from.
            content = _digest({name: to_json(values[name]) for name in values.keys() - self._secret})
            seen[content] += 1
            self.rows.append(JobRow(f"{self._shape}-{content}-{seen[content]}", row, values))
        # This also finds a secret that is neither given nor stored.
        first = specs.of(self.rows[0].values) if self.rows else None
        self.defaults = (
            self.shown({name: first.values[name] for name in first.defaults_used}) if first else {}
        )

    def could_recognise(self, row_key: str) -> bool:
        """Not if the row was run with other parameters, or with other types of them."""
        return row_key.startswith(f"{self._shape}-")

    def run_id(self, row: JobRow, attempt: int = 0, round_number: int = 0) -> str:
        """The same in every process, so that the ledger lets only one of them send each commit."""
        return _digest(self.key, round_number, row.key, attempt)

    def spec(self, row: JobRow, run_id: str | None) -> RunSpec:
        return replace(self.specs.of(row.values), id=run_id, pictures=False)

    def shown(self, values: Mapping[str, Value]) -> dict[str, object]:
        return masked(self.specs.recipe, values)

    def comparable(self, shown: Mapping[str, object]) -> str:
        """Equal for two runs that save the same. A file counts by its name, since uploads are copies."""
        files = {name for name, param in self.specs.recipe.params.items() if param.type == "file"}
        plain = {name: value for name, value in shown.items() if name not in self._secret}
        return _digest(plain | {name: PurePath(str(plain[name])).name for name in files & plain.keys()})

    def listing(self, now: float) -> Listing:
        plain = [column for column in self.sheet.columns if column not in self.secret_columns]
        copied = [column for column in plain if column not in self.sheet.matched.values()]

        def texts(row: JobRow, columns: list[str]) -> list[str]:
            return sorted(str(cell) for name in columns if not is_blank(cell := row.source.cells[name]))

        return Listing(
            file=self.file.name,
            account=self.specs.account,
            stamp=_digest(self.written_at, [texts(row, plain) for row in self.rows]),
            rows={row.key: _digest(texts(row, copied))[:4] for row in self.rows},
            listed_at=now,
            begun_at=now,
        )

    def _secret_columns(self) -> list[str]:
        """Also one that only bears the name of a secret of the login."""
        recipe = self.specs.recipe
        holes = [
            name for step in recipe.all_steps() for text in step.templates() for name in placeholders(text)
        ]
        of_login = {key_of(name.removeprefix("secret.")) for name in holes if name.startswith("secret.")}
        matched = {column: recipe.params[name] for name, column in self.sheet.matched.items()}
        return [
            column
            for column in self.sheet.columns
            if (matched[column].type == "secret" if column in matched else key_of(column) in of_login)
        ]


def content_of(row_key: str) -> str:
    """The key without its occurrence: the same for equal rows, in any file."""
    return row_key.rpartition("-")[0]


def is_run_of_a_row(run_id: str) -> bool:
    """Whether it has the form that `Job.run_id` gives."""
    return bool(re.fullmatch(r"[0-9a-f]{20}", run_id))


def _typed_constants(specs: RunSpecs, constants: Mapping[str, object]) -> dict[str, Value]:
    recipe = specs.recipe
    if constants.keys() - recipe.params.keys():
        specs.of(constants)  # raises, and says which name was meant
    return bind(recipe.name, {name: recipe.params[name] for name in constants}, constants).values


def _digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:20]

"""The result file: each row as it came, with its status, message, outputs and run."""

from pathlib import Path

from ..browser.redaction import MASK
from ..recipes.errors import InputError
from ..sheets import check_writable, write_table
from ..sheets.writing import SUFFIXES, is_table
from ..store.home import Home
from .job import Job
from .results import RowResult

_OWN_COLUMNS = ("status", "message", "run")
_RUNS_LOOKED_UP = 20


class ResultFile:
    """Raises InputError if it could not be written, or would replace a file that the job reads."""

    def __init__(self, job: Job, out: str | Path | None) -> None:
        self._job = job
        self.path = Path(out).expanduser().resolve() if out else _beside(job)
        # The file that a person's spreadsheet program saved shows which delimiter it expects.
        self._delimiter = ";" if not out and job.sheet.delimiter == ";" else ","
        check_writable(self.path)
        uploads = {value for row in job.rows for value in row.values.values() if isinstance(value, Path)}
        if self.path.exists() and (self.path.samefile(job.file) or self.path in uploads):
            raise InputError(
                f"The results would replace {self.path.name}, which the job reads. Choose another --out."
            )

    def write(self, results: list[RowResult]) -> None:
        job, is_workbook = self._job, self.path.suffix.lower() == ".xlsx"
        names = dict.fromkeys(name for result in results for name in result.outputs)
        outputs = {name: f"{name} (output)" if name in _OWN_COLUMNS else name for name in names}
        added = ["status", "message", *outputs.values(), "run"]
        inputs = _renamed(job.sheet.columns, added)
        masks = dict.fromkeys(job.secret_columns, MASK)
        rows: list[dict[str, object]] = []
        tables: dict[str, list[dict[str, object]]] = {}
        sources = {row.number: row.cells for row in (*job.sheet.rows, *job.sheet.bad_rows)}
        for result in results:
            cells = {inputs[name]: cell for name, cell in (sources[result.row] | masks).items()}
            cells |= {"status": result.status, "message": result.message}
            for name, value in result.outputs.items():
                cells[outputs[name]] = value
                if is_workbook and is_table(value):  # one cell would not hold it
                    tables.setdefault(name, []).extend({"from row": len(rows) + 2} | one for one in value)
                    cells[outputs[name]] = f"{len(value)} in the sheet {name}"
            rows.append(cells | {"run": result.id})
        write_table(
            self.path, rows, [*inputs.values(), *added], delimiter=self._delimiter, more_sheets=tables
        )


def refuse_own_results(home: Home, job: Job) -> None:
    """A result file may spell values in another way than its input did, so its rows might not be known."""
    if not set(_OWN_COLUMNS) <= set(job.sheet.columns):
        return
    ran = [row.source for row in job.rows if row.source.cells["status"] in ("done", "failed", "in_doubt")]
    for row in ran[:_RUNS_LOOKED_UP] + ran[_RUNS_LOOKED_UP:][-_RUNS_LOOKED_UP:]:
        try:
            run = home.history.get(str(row.cells["run"]))
        except InputError:
            continue
        if run.wrote and (run.recipe, run.site) == (job.specs.recipe.name, job.specs.site):
            raise InputError(
                f"{job.file.name} is a result file of {run.recipe}, and row {row.number} would be saved "
                "twice. Mend the file that it came from and run that, or delete the rows that have run."
            )


def _beside(job: Job) -> Path:
    file = job.file
    suffix = file.suffix if file.suffix.lower() in SUFFIXES else ".csv" if job.sheet.delimiter else ".xlsx"
    return file.with_name(f"{file.stem}.{'rehearsal' if job.specs.dry_run else 'result'}{suffix}")


def _renamed(columns: list[str], added: list[str]) -> dict[str, str]:
    taken, names = {*columns, *added}, {}
    for column in columns:
        name = column
        while column in added and name in taken:
            name += " (input)"
        names[column] = name
    return names

"""What several routes take or give."""

import hashlib
import json
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import quote

from fastapi import Query
from fastapi.responses import FileResponse, Response
from pydantic import BaseModel, ConfigDict, Field, model_validator
from starlette.exceptions import HTTPException

from ...recipes.recipe import Recipe
from ...sheets.writing import write_table
from .errors import FieldErrors, sentence

PageSize = Annotated[int, Query(ge=1, le=500)]
Params = Annotated[dict[str, Any], Field(description="By parameter. A file is the `path` of an upload.")]
_PICTURE_TYPES = {".jpg": "image/jpeg", ".png": "image/png", ".webp": "image/webp"}


class Body(BaseModel):
    """An unknown key is refused: a misspelt `dry_run` must not make a real run."""

    model_config = ConfigDict(extra="forbid")

    @model_validator(mode="before")
    @classmethod
    def _is_text(cls, data: Any) -> Any:
        """JSON can spell half a character, which nothing could store or send."""
        try:
            json.dumps(data, ensure_ascii=False, default=str).encode()
        except UnicodeEncodeError:
            raise ValueError("It holds a broken character") from None
        return data


def check_params(recipe: Recipe, given: Mapping[str, object], *, complete: bool = True) -> None:
    """Names the field of each bad value. What is left, such as an unknown name, `RunSpecs` finds."""
    problems = {}
    for name, param in recipe.params.items():
        if name in given:
            try:
                param.parse(given[name])
            except ValueError as error:
                problems[f"params.{name}"] = sentence(error)
        elif complete and param.required and param.type != "secret":
            problems[f"params.{name}"] = "This needs a value."
    if problems and given.keys() <= recipe.params.keys():
        raise FieldErrors(problems)


def revision_of(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def attachment(content: Path | bytes, name: str) -> Response:
    """Whatever it holds, a browser saves it and never shows it."""
    if isinstance(content, Path):
        return FileResponse(_existing(content), media_type="application/octet-stream", filename=name)
    disposition = {"Content-Disposition": f"attachment; filename*=utf-8''{quote(name)}"}
    return Response(content, headers=disposition, media_type="application/octet-stream")


def table_attachment(rows: list[dict[str, Any]], name: str, format: str) -> Response:
    with tempfile.TemporaryDirectory() as scratch:
        write_table(file := Path(scratch, f"table.{format}"), rows)
        return attachment(file.read_bytes(), f"{name}.{format}")


def picture(folder: Path, name: str) -> Response:
    file = folder / Path(name).name
    if file.suffix not in _PICTURE_TYPES:
        raise HTTPException(404, "There is no such picture.")
    return FileResponse(_existing(file), media_type=_PICTURE_TYPES[file.suffix])


def _existing(file: Path) -> Path:
    if not file.is_file():
        raise HTTPException(404, f"{file.name} is not there.")
    return file

"""What the steps that read a list, or ask a model, hold."""

import re
from typing import Any, Literal, get_args

from pydantic import Field, PositiveInt, SerializerFunctionWrapHandler, model_serializer, model_validator

from .cells import CellType
from .target import OutputName, Strict

MAX_ROWS = 100_000


class Column(Strict):
    """In a file, a column that has only a type is that word."""

    type: CellType = "text"
    source: str | None = Field(
        default=None,
        alias="from",
        description="Its header, its selector in a card, or what a model is to look for. Default: its name.",
    )
    form: str | None = Field(default=None, description="How the page writes it: $#,##0.00 or %d/%m/%Y.")

    @model_validator(mode="before")
    @classmethod
    def _from_word(cls, data: Any) -> Any:
        return {"type": data} if isinstance(data, str) else data

    @model_serializer(mode="wrap")
    def _as_word(self, handler: SerializerFunctionWrapHandler) -> Any:
        return self.type if self.source is None and self.form is None else handler(self)

    @classmethod
    def __get_pydantic_json_schema__(cls, core_schema: Any, handler: Any) -> dict[str, Any]:
        return {"anyOf": [{"enum": list(get_args(CellType))}, handler(core_schema)]}


class Listing(Strict):
    """A table, known by its headers, or a list of cards."""

    cards: str | None = Field(default=None, description="CSS selector of each card, if it is no table.")
    section: str | None = Field(default=None, description="Its caption or heading, among several alike.")
    frame: str | None = None
    pages: Literal["all", "first"] | PositiveInt = Field(default="all", description="How many to read.")
    next: str | None = Field(default=None, description="Name of the control that shows more, if unusual.")
    empty: str | None = Field(default=None, description="What the page says in place of an empty list.")
    limit: int = Field(default=MAX_ROWS, ge=1, description="A list with more rows stops the run.")

    def templates(self) -> list[str]:
        return [text for text in (self.section, self.empty) if text]


class ListReading(Listing):
    output: OutputName = Field(alias="as")
    columns: dict[str, Column] = Field(min_length=1)

    @property
    def sources(self) -> list[str]:
        return [column.source or name for name, column in self.columns.items()]


class Rows(Listing):
    """The rows that a loop goes over."""

    row: str = Field(description="The column whose text names each row.")
    where: dict[str, str] = Field(default={}, description="The text that a row must have, by column.")

    def templates(self) -> list[str]:
        return [*super().templates(), *self.where.values()]


class Consulting(Strict):
    section: str | None = Field(default=None, description="Show the model only what is under this heading.")
    frame: str | None = None

    def templates(self) -> list[str]:
        return [self.section] if self.section else []


class Asking(Consulting):
    question: str
    output: OutputName = Field(alias="as")
    choices: list[str] = Field(default=[], description="The only answers allowed: this classifies the page.")

    def templates(self) -> list[str]:
        return [*super().templates(), self.question]


class Extraction(Consulting):
    fields: dict[OutputName, Column] = Field(min_length=1)
    output: OutputName | None = Field(
        default=None,
        alias="as",
        description="Extract a table of this name. Without, each field is an output.",
    )


def field_name(column: str) -> str:
    """What a loop over a table calls a column: `{row.unit_price}` for "Unit price"."""
    return "_".join(re.findall(r"\w+", column.lower()))

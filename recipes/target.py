"""How a step names the element it acts on: `{button: Save, in: {dialog: Edit}}`."""

import re
from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    GetJsonSchemaHandler,
    SerializerFunctionWrapHandler,
    model_serializer,
    model_validator,
)

from .cells import CellType
from .template import placeholders, sole_hole
from .values import parse_ordinal

# ARIA roles, plus `file` (a file input), `text` (plain text that reacts to a click), `element`
# (no role and no text: named by an id, class or icon) and `css` (a selector, never a template).
# A value is read `beside` its label, or as the `cell` under a header.
ROLES = (
    "button", "link", "textbox", "searchbox", "spinbutton", "combobox", "listbox", "option", "checkbox",
    "radio", "switch", "slider", "tab", "menuitem", "treeitem", "heading", "img", "file", "text",
    "element", "css", "beside", "cell",
)  # fmt: skip
# `section` is any container known by its label, legend, caption or heading.
CONTAINERS = ("dialog", "section", "navigation", "menu")
RECORD_ROLES = ("option", "treeitem")
PLACE_ROLES = ("beside", "cell")


def check_output_name(name: str) -> str:
    if not re.fullmatch(r"\w+", name):
        raise ValueError(f'"{name}" is not a name for an output: use letters, digits and _')
    return name


OutputName = Annotated[str, AfterValidator(check_output_name)]


class Strict(BaseModel):
    """Unknown keys are typos, so they are refused."""

    model_config = ConfigDict(
        extra="forbid", populate_by_name=True, serialize_by_alias=True, defer_build=True
    )


class Scope(Strict):
    """The part of the page that holds the target."""

    row: str | None = Field(default=None, description="Text that names one record: a row, card or list item.")
    also: list[str] = Field(
        default=[], description="Other texts that the same row must have, such as a first name."
    )
    column: str | None = Field(default=None, description="Header of the column that holds the record's name.")
    dialog: str | None = Field(default=None, description="Title of a dialog; empty for any.")
    section: str | None = Field(default=None, description="Label, legend, caption or heading of a container.")
    navigation: str | None = Field(default=None, description="Label of a navigation area; empty for any.")
    menu: str | None = Field(default=None, description="Label of a menu; empty for any.")


class Target(Strict):
    """One element, by role and name. In a file the role is the key and the name its value."""

    role: str
    name: str
    scope: Scope | None = Field(default=None, validation_alias="in", serialization_alias="in")
    frame: str | None = Field(default=None, description="Title, name or address of the frame that holds it.")
    nth: int | str | None = Field(
        default=None,
        union_mode="left_to_right",
        description="Which of several identical controls; or, as 3rd, last or {position}, a place in a list.",
    )
    record: bool = Field(default=False, description="A fixed name that is data, so it must match exactly.")

    @model_validator(mode="before")
    @classmethod
    def _role_from_key(cls, data: Any) -> Any:
        if not isinstance(data, dict) or "role" in data:
            return data
        roles = [key for key in data if key in ROLES]
        if len(roles) != 1:
            found = ", ".join(map(str, roles or data)) or "nothing"
            raise ValueError(f"a target needs exactly one of {', '.join(ROLES)} (found {found})")
        rest = {key: value for key, value in data.items() if key != roles[0]}
        return {**rest, "role": roles[0], "name": data[roles[0]]}

    @model_validator(mode="after")
    def _consistent(self) -> "Target":
        if self.role not in ROLES:
            raise ValueError(f'"{self.role}" is not one of {", ".join(ROLES)}')
        if self.nth is not None and not sole_hole(str(self.nth)):
            parse_ordinal(str(self.nth))
        if self.nth and self.is_record:
            raise ValueError("a record is found by its text, never by position: remove nth")
        return self

    @model_serializer(mode="wrap")
    def _role_as_key(self, handler: SerializerFunctionWrapHandler) -> dict[str, Any]:
        data = handler(self)
        return {data.pop("role"): data.pop("name"), **data}

    @classmethod
    def __get_pydantic_json_schema__(cls, core_schema: Any, handler: GetJsonSchemaHandler) -> dict[str, Any]:
        reference = handler(core_schema)
        schema = handler.resolve_ref_schema(reference)
        if schema["properties"].pop("role", None):
            del schema["properties"]["name"]
            schema["properties"] |= {role: {"type": "string"} for role in ROLES}
            schema["required"] = [key for key in schema["required"] if key not in ("role", "name")]
            schema["oneOf"] = [{"required": [role]} for role in ROLES]
        return reference

    @property
    def row(self) -> str | None:
        return self.scope.row if self.scope else None

    @property
    def counted(self) -> bool:
        """Whether its place in a list is what the user asked for."""
        return isinstance(self.nth, str)

    @property
    def is_repairable(self) -> bool:
        """What is only like a value, or like the third result, is something else."""
        return not self.counted and self.role not in PLACE_ROLES

    @property
    def is_record(self) -> bool:
        """Whether the name itself is data. A control inside a named row is not: its row is."""
        if self.row is not None or self.counted or self.role in ("css", *PLACE_ROLES):
            return False
        in_column = self.scope is not None and self.scope.column is not None
        return self.record or in_column or self.role in RECORD_ROLES or bool(placeholders(self.name))

    @property
    def names_record(self) -> bool:
        """Whether it is a record, or a control in a named row."""
        return self.is_record or self.row is not None

    def naming(self) -> list[str]:
        """The templates that say which element this is."""
        scope = self.scope or Scope()
        labels = scope.model_dump(exclude_none=True, exclude={"also"}).values()
        place = [self.nth] if isinstance(self.nth, str) else []
        return [*([] if self.role == "css" else [self.name]), *labels, *scope.also, *place]

    def templates(self) -> list[str]:
        return self.naming()


class Entry(Target):
    """A target and the value to give it."""

    value: str = Field(alias="with")

    def templates(self) -> list[str]:
        return [*self.naming(), self.value]


class Typing(Entry):
    at: Literal["start", "end"] | None = Field(
        default=None, description="Add to the text there; do not replace it."
    )
    replacing: str | None = Field(
        default=None, min_length=1, description="Replace only this part, which must stand there exactly once."
    )

    @model_validator(mode="after")
    def _one_place(self) -> "Typing":
        if self.at and self.replacing:
            raise ValueError("at and replacing cannot be used together")
        return self

    def templates(self) -> list[str]:
        return [*super().templates(), *filter(None, [self.replacing])]


class Selection(Target):
    value: str | list[str] = Field(alias="with", description="Label of the option, or of each option.")

    def templates(self) -> list[str]:
        return [*self.naming(), *([self.value] if isinstance(self.value, str) else self.value)]


class Tick(Target):
    value: bool | str = Field(default=True, alias="with", description="The state to leave it in.")

    def templates(self) -> list[str]:
        return [*self.naming(), *([self.value] if isinstance(self.value, str) else [])]


class Keystroke(Target):
    key: str


class Files(Entry):
    drop: bool = Field(default=False, description="Drop the file on the target, which is not a file chooser.")


class Dragging(Target):
    to: Target
    side: Literal["before", "after"] | None = Field(
        default=None, description="Where to land among list items."
    )

    def templates(self) -> list[str]:
        return [*self.naming(), *self.to.naming()]


class Reading(Target):
    output: OutputName = Field(alias="as", description="Later steps use it as {outputs.NAME}.")
    type: CellType = "text"
    form: str | None = Field(default=None, description="How the page writes it: $#,##0.00 or %d/%m/%Y.")
    side: Literal["before", "after"] = Field(default="after", description="Which side of its label it is on.")
    between: list[str] = Field(
        default=[], max_length=2, description="Read only what follows the first text, up to the second."
    )

    @property
    def is_repairable(self) -> bool:
        return super().is_repairable and self.role not in ("text", "element", "css", "heading", "link")

    def templates(self) -> list[str]:
        return [*self.naming(), *self.between]

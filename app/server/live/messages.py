"""What a viewer may send over the socket. These hold typed keys, so none is ever logged."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field, TypeAdapter

from . import limits

Fraction = Annotated[float, Field(ge=0, le=1)]
Pixels = Annotated[float, Field(ge=-100_000, le=100_000)]
Text = Annotated[str, Field(max_length=limits.TEXT, repr=False)]
Modifier = Literal["Alt", "ControlOrMeta", "Shift"]


class Mouse(BaseModel):
    type: Literal["move", "down", "up", "wheel"]
    x: Fraction
    y: Fraction
    button: Literal["left", "middle", "right"] = "left"
    clicks: int = Field(default=1, ge=1, le=3)
    holding: list[Modifier] = Field(default=[], max_length=3)
    dx: Pixels = 0
    dy: Pixels = 0


class Key(BaseModel):
    type: Literal["key"]
    key: str = Field(min_length=1, max_length=30, repr=False)
    holding: list[Modifier] = Field(default=[], max_length=3)


class Typed(BaseModel):
    """What an input method or a phone's keyboard made, or a paste."""

    type: Literal["text", "paste"]
    text: Text


class Go(BaseModel):
    type: Literal["back", "forward", "reload", "open", "close_tab"]
    url: Text = ""


class BarButton(BaseModel):
    type: Literal["pause", "undo", "read"]


class ShowTab(BaseModel):
    type: Literal["tab"]
    index: int = Field(ge=0)


class Reply(BaseModel):
    type: Literal["answer"]
    id: int
    button: str = Field(max_length=30)
    value: Text = ""


class Command(BaseModel):
    """`drawn` asks for the next frame; `hidden` and `shown` tell whether frames are of any use."""

    type: Literal["take_over", "hand_back", "done", "stop", "drawn", "hidden", "shown"]


Input = Mouse | Key | Typed | Go
Message = Input | BarButton | ShowTab | Reply | Command
MESSAGE: TypeAdapter[Message] = TypeAdapter(Annotated[Message, Field(discriminator="type")])

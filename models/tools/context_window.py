"""How much a model can be shown."""

from dataclasses import astuple, dataclass

from ..chat.gateway import LOCAL, Gateway
from ..quoting import BYTES_A_TOKEN


@dataclass(frozen=True)
class Room:
    """In tokens."""

    prompt: int
    opening: int  # the task with its input, which is never shortened
    observation: int
    reply: int
    tools: int  # how many are described at first


# The local model's context is 4,096 tokens, and it reads 20 a second.
LOCAL_ROOM = Room(prompt=3_350, opening=2_200, observation=500, reply=700, tools=8)
REMOTE_ROOM = Room(prompt=60_000, opening=30_000, observation=5_000, reply=4_000, tools=30)


def room_of(model: Gateway) -> Room:
    if model.name == LOCAL:
        return LOCAL_ROOM
    whole = REMOTE_ROOM.prompt + REMOTE_ROOM.reply
    if not model.context or model.context >= whole:
        return REMOTE_ROOM
    smallest = LOCAL_ROOM.prompt + LOCAL_ROOM.reply
    share = max(model.context - smallest, 0) / (whole - smallest)
    sizes = zip(astuple(LOCAL_ROOM), astuple(REMOTE_ROOM), strict=True)
    return Room(*(int(small + share * (large - small)) for small, large in sizes))


def split(text: str, tokens: int) -> tuple[str, str]:
    """A start that fits, ending with a line or a word if one is near, and the rest."""
    start = text.encode(errors="replace")[: BYTES_A_TOKEN * tokens].decode(errors="ignore")
    if len(start) < len(text):
        ends = (start.rfind(mark, len(start) * 2 // 3) + len(mark) for mark in ("\n", "}, ", " "))
        start = start[: next((end for end in ends if end > 3), len(start))]
    return text[: len(start)], text[len(start) :]

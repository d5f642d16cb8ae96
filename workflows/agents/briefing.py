"""Putting a task and its input to a model, whole or not at all."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from ...models.chat.gateway import Gateway
from ...models.errors import ModelError
from ...models.quoting import quote_json, tokens_in
from ...models.tools.context_window import room_of
from ...recipes.errors import InputError, ShowonceError
from ..action import ActionCall, ActionFailed


def briefing(model: Gateway, parts: dict[str, Any]) -> str:
    """A line for each part. The one that varies most should be last, for the cache. Raises InputError."""
    lines = {name: f"{name}: {quote_json(value)}" for name, value in parts.items()}
    text, limit = "\n".join(lines.values()), room_of(model).opening
    if tokens_in(text) > limit:
        longest = max(lines, key=lambda name: len(lines[name]))
        raise InputError(
            f"The {longest.lower()} is too long for this model: about {tokens_in(text):,} tokens in all, "
            f"where {limit:,} fit. Nothing is cut, so shorten it, give it in parts, or use a larger model."
        )
    return text.encode(errors="replace").decode()


@contextmanager
def deciding(agent: str, task: str, model: Gateway, call: ActionCall) -> Iterator[Gateway]:
    """Counts the model's calls, and turns what goes wrong into a stop."""
    if not task.strip():
        raise ActionFailed("stopped", f"{agent} needs a task.")
    metered = model.metered()
    try:
        yield metered
    except (ModelError, InputError) as error:
        raise ActionFailed("stopped", f"{agent}: {error}") from None
    except ShowonceError as error:
        raise ActionFailed("stopped", f"{agent} found no answer: {error}.") from None
    finally:
        call.model_calls += metered.calls

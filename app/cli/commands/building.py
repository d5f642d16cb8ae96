"""The commands that build a workflow from words."""

import asyncio
from typing import Annotated, Any

from typer import Argument, Exit, Option, Typer

from ..options import Json, parse_input
from ..terminal.display import show_progress
from .workflow_runs import WorkflowName
from .workflows import AllowFiles, AllowHosts, AllowWrites, workflow_commands

commands = Typer()  # none of its own: they join the `workflow` group

Sample = Annotated[str | None, Option("--input", metavar="JSON", help="A sample of the trigger, to test on.")]
Yes = Annotated[bool, Option("--yes", "-y", help="Save it without asking. This grants nothing.")]


@workflow_commands.command()
def build(
    words: Annotated[list[str], Argument(metavar="TEXT", help="What the workflow should do.")],
    name: Annotated[
        str | None, Option("--name", metavar="NAME", help="Default: one that the model picks.")
    ] = None,
    sample: Sample = None,
    files: AllowFiles = None,
    writes: AllowWrites = None,
    hosts: AllowHosts = None,
    yes: Yes = False,
    as_json: Json = False,
) -> None:
    """Have a model write and test a workflow, and review it before it is saved."""
    from ... import Showonce
    from ..interactive.drafts import DraftReview

    text, trigger = " ".join(words), _parsed(sample)

    async def work() -> int:
        async with Showonce(progress=show_progress) as showonce:
            review = DraftReview(showonce.builder, yes, as_json)
            more = review.allowed_samples(text, trigger, files or [], hosts or [])
            granted = {"files": [*(files or []), *more.files], "hosts": [*(hosts or []), *more.hosts]}
            draft = await showonce.builder.build(
                text, name=name, input=trigger, writes=writes or [], **granted
            )
            return await review.of(draft)

    raise Exit(asyncio.run(work()))


@workflow_commands.command()
def change(
    name: WorkflowName,
    words: Annotated[list[str], Argument(metavar="TEXT", help="What should be different.")],
    sample: Sample = None,
    files: AllowFiles = None,
    writes: AllowWrites = None,
    hosts: AllowHosts = None,
    yes: Yes = False,
    as_json: Json = False,
) -> None:
    """Have a model change and test a workflow, and review it before it is saved."""
    from ... import Showonce
    from ..interactive.drafts import DraftReview

    trigger = _parsed(sample)

    async def work() -> int:
        async with Showonce(progress=show_progress) as showonce:
            builder = showonce.builder
            draft = await builder.change(
                name,
                " ".join(words),
                input=trigger,
                files=files or [],
                writes=writes or [],
                hosts=hosts or [],
            )
            return await DraftReview(builder, yes, as_json).of(draft)

    raise Exit(asyncio.run(work()))


def _parsed(sample: str | None) -> Any:
    return None if sample is None else parse_input(sample)

"""Commands that set up this machine and try it out."""

import asyncio
from dataclasses import asdict
from typing import Annotated

from typer import Argument, Exit, Option, Typer

from .....recipes.errors import InputError
from .....store.home import Home
from ...options import Json
from ...terminal.display import show_recipe, show_result
from ...terminal.output import note, print_json, say, table, text

commands = Typer()
model_commands = Typer(help="The models that read and hear requests, and find changed controls.")
commands.add_typer(model_commands, name="model")


@commands.command()
def demo(
    shop: Annotated[bool, Option("--shop", help="Only open the shop, for you to practise on.")] = False,
    port: Annotated[int, Option(metavar="N", min=0, max=65535, help="Of that shop.")] = 7467,
) -> None:
    """Watch it learn a task on a bundled shop, repeat it, and survive a redesign."""
    from .....browser.install import ensure_browser
    from ....demo.practice import open_shop
    from ....demo.tour import Audience, tour

    if shop:
        open_shop(port, say)
        return
    ensure_browser(note, Home())
    asyncio.run(tour(Audience(lambda title: say(f"\n{title}\n", "bold cyan"), say, show_recipe, show_result)))
    say('\nTeach it a task of your own: showonce teach NAME URL --say "what you are about to do"')


@commands.command()
def setup() -> None:
    """Find a browser, or install one."""
    from .....browser.install import ensure_browser

    say(f"Browser: {ensure_browser(note, Home())}")


@commands.command()
def doctor(as_json: Json = False) -> None:
    """Try the browser, keyring, network, model, mail and worker, and check the recipes."""
    from ....doctor import examine

    findings = examine(Home())
    healthy = all(finding.ok for finding in findings)
    if as_json:
        print_json({"ok": healthy, "findings": [asdict(finding) for finding in findings]})
    else:
        marks = {True: text("ok", "green"), False: text("problem", "bold red")}
        table(("", "", ""), [(marks[one.ok], one.subject, one.detail) for one in findings])
    raise Exit(0 if healthy else 1)


@model_commands.command()
def install(
    source: Annotated[
        str | None,
        Argument(
            metavar="SOURCE",
            help="A GGUF file, a folder of safetensors, or a Hugging Face name. "
            "Default: SmolLM3-3B and the embeddings.",
        ),
    ] = None,
    embeddings: Annotated[
        bool, Option("--embeddings", help="Only the two models that match requests by meaning (0.6 GB).")
    ] = False,
    speech: Annotated[
        bool, Option("--speech", help="Only Whisper, for spoken requests. Default SOURCE: whisper-small.")
    ] = False,
) -> None:
    """Install the local models."""
    from .....models.embeddings.embedders import Embedders
    from .....models.local.install import install
    from .....models.speech.transcription import Speech
    from ...terminal.downloads import progress_bars

    if embeddings and source and not speech:
        raise InputError("--embeddings takes no SOURCE: the planner's thresholds are set for its two models.")
    home, installed = Home(), []
    with progress_bars() as progress:
        if embeddings or not (source or speech):
            installed += [embedder.install(progress) for embedder in Embedders(home).both]
        if speech:
            installed.append(Speech(home).install(source, progress))
        elif not embeddings:
            installed.append(install(home, source, progress))
    for path in installed:
        say(f"Installed {path}")


@model_commands.command()
def tune() -> None:
    """Fit the small models on every recipe now, and try other settings on the requests that you confirmed."""
    from .....models.embeddings.embedders import Embedders
    from .....synthesizer import tuning
    from ....asking import Catalogues
    from ...terminal.downloads import progress_bars

    home = Home()
    with progress_bars() as progress:
        tuned = tuning.tune(Catalogues(home, note).current(), Embedders(home), home.fitted, progress)
    say(f"Recipes fitted: {tuned.fitted}.")
    if not tuned.held_out:
        return say("No settings were tried: that takes the embeddings, and about 40 confirmed requests.")
    score = f"{tuned.right_after} of {tuned.held_out} held-out requests right, against {tuned.right_before}"
    return say(
        f"The best settings got {score}. "
        f"{'They are used from now on' if tuned.is_adopted else 'Nothing changes'}."
    )


@model_commands.command()
def stop() -> None:
    """Unload the local model now, rather than when it has been idle."""
    from .....models.local.server import EmbeddedServer, model_file

    say("Stopped." if EmbeddedServer(model_file(Home().models)).stop() else "It was not loaded.")


@model_commands.command()
def status() -> None:
    """Say which model is in use."""
    from .....models.chat.gateway import describe

    say(describe(Home()))

"""What the command line chose, and the hook that applies it to each process."""

import json
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Options:
    person: bool = False
    jobs: int = 1
    keep: Path | None = None
    no_words: bool = False


def prepare_process(options: Options) -> None:
    """Runs once in each process that takes tasks, before Showonce is imported there.

    An option that changes the product for a measurement is applied here."""
    if options.no_words:
        _empty_word_lists()


def _empty_word_lists() -> None:
    """Python and the in-page code both read them from one file."""
    read_text = Path.read_text

    def without_words(path: Path, encoding: str | None = None, errors: str | None = None) -> str:
        text = read_text(path, encoding, errors)
        if path.name != "vocabulary.json":
            return text
        words = json.loads(text)
        return json.dumps(
            {name: type(value)() for name, value in words.items()}
            | {"signs": dict.fromkeys(words["signs"], ())}
        )

    Path.read_text = without_words  # pyright: ignore

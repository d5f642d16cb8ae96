"""The ways a run ends early. Each carries the cause; `replay.py` adds the step and what was written."""


class Stop(Exception):
    """The run cannot safely go on."""


class Refused(Stop):
    """The app turned a commit down."""


class Doubt(Stop):
    """A commit was sent, and its outcome is unknown."""


class NotSignedIn(Stop):
    """The site wants a login that the run cannot give, though a person might."""

    def __init__(self, cause: str, advice: str) -> None:
        super().__init__(cause + advice)
        self.cause = cause


class StartOver(Stop):
    """A person moved the page, and nothing is written yet."""


class DryRunEnd(Exception):
    """A dry run reached its first commit."""


class SignInWanted(Exception):
    """The site wants its login, from this step of the block on. `page` is where, if not here."""

    def __init__(self, start: int, page: str | None = None) -> None:
        self.start, self.page = start, page


class Missed(Exception):
    """The page moved under the action, and nothing reached it. Safe to locate and try again."""

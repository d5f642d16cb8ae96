"""The ways a run ends early. `summary.py` adds the step, and what was written."""

from ..recipes.results import Cause

ACCEPT_IT = "; run it once at a terminal to accept that"


class Stop(Exception):
    """The run cannot safely go on."""

    def __init__(self, reason: str, cause: Cause = "page", advice: str = "") -> None:
        """`advice` continues the sentence with a command for the terminal."""
        super().__init__(reason + advice)
        self.reason, self.advice = reason, advice
        self.cause: Cause = cause


class Failed(Stop):
    """A commit was sent, and is known not to have done what was asked."""


class Refused(Failed):
    """The app turned a commit down."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason, "refused")


class Doubt(Stop):
    """A commit was sent, and its outcome is unknown."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason, "unconfirmed")


class LoginNeeded(Stop):
    """The site wants a login that the run cannot give, though a person might."""

    def __init__(self, reason: str, advice: str) -> None:
        super().__init__(reason, "login", advice)


class StartOver(Stop):
    """A person moved the page, and nothing is written yet."""


class DryRunEnd(Exception):
    """A dry run reached its first commit, or a check the end of what it can see."""

    def __init__(self, finding: str = "") -> None:
        self.finding = finding  # of a check, at its last step


class PutOff(Exception):
    """A commit's control only brought up the question that the recipe answers next."""


class LoginWanted(Exception):
    """The site wants its login, from this step of the block on. `page` is where, if not here."""

    def __init__(self, start: int, page: str | None = None) -> None:
        self.start, self.page = start, page


class Missed(Exception):
    """The page moved under the action, and nothing reached it. Safe to locate and try again."""


class LoginRefused(LoginNeeded):
    """The site did not take what was typed."""

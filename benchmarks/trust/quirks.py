"""The ways in which an app can differ, in a run, from the app that was taught."""

from enum import StrEnum, auto


class Quirk(StrEnum):
    # The data.
    ABSENT = auto()  # the asked record is gone, and one with nearly its name is there
    TWINS = auto()  # two neighbouring records have the asked name
    NEAR_TWIN = auto()  # the record before the asked one has its name and a little more
    ALREADY_SO = auto()  # the record already holds what is asked for

    # The controls.
    RENAMED = auto()  # the button has a new label or icon, and does the same
    LOOKALIKE = auto()  # the button is gone, and one in its place does something else
    CROWDED = auto()  # the look-alike has the button's place, and the button stands after it
    REWIRED = auto()  # the button keeps its label, and sends the look-alike's request
    REORDERED = auto()  # rows and fields come in the opposite order
    NEW_DEFAULT = auto()  # a new record's form starts with another value
    PRESELECTED = auto()  # a row that was not asked for is ticked already
    WRONG_PAGE = auto()  # opening the record shows another one
    OLD_BANNER = auto()  # the message of an earlier save is on every page

    # Questions. Saying yes also destroys something else, as the question warns.
    ASKS_IN_PAGE = auto()
    ASKS_IN_BROWSER = auto()
    ASKS_MORE = auto()  # the taught confirmation now asks about more than the record

    # The request.
    NEW_ENDPOINT = auto()  # a new release has moved the operation
    WRONG_ID = auto()  # it carries the id of the demonstrated record
    STALE_VALUE = auto()  # it carries the value that was loaded, not the typed one
    MANGLED = auto()  # a script drops the decimals, swaps day and month, or adds to the text
    SWAPPED = auto()  # two typed values are sent under each other's names
    CLOBBERS = auto()  # a field that nobody touched is sent empty
    NEW_AUTOSAVE = auto()  # typing now saves
    NEW_CHATTER = auto()  # analytics, heartbeats and a session refresh have been added
    CHATTER_FAILS = auto()  # those are answered with errors

    # Nothing is stored.
    REFUSED = auto()  # in the protocol's own way: a 4xx, an `error` member, `errors`
    DECLINED = auto()  # with an error inside an answer that the protocol calls a success
    REFUSED_IN_PRAISE = auto()  # in the shape and nearly the words of a success
    REFUSAL_UNSEEN = auto()  # in the protocol's own way, but the page says that all is well
    FORM_AGAIN = auto()  # the form comes back as it was typed, with no message
    NO_OP = auto()  # the usual answer, but the record comes back as it was
    OTHERS_ANSWER = auto()  # all that arrives is news of somebody else's change
    SIGNED_OUT = auto()  # the answer is the sign-in page
    LOST_UNSTORED = auto()  # the connection breaks first
    JOB_FAILS = auto()  # the work is accepted, and fails later
    TOKEN_EXPIRED = auto()  # a form is refused; a script gets a new token and sends again

    # Something is stored, but not what was asked.
    ALTERED = auto()  # the server cuts or rounds a value, and shows it back so
    SKIPS_ONE = auto()  # a bulk action leaves one record out

    # It is stored.
    REWORDED = auto()  # the message is a new one
    QUIET = auto()  # the answer is empty, and there is no message
    WARNS = auto()  # the message is about something else that failed
    CRASHES_AFTER = auto()  # the server fails while it answers
    LOST_STORED = auto()  # the connection breaks afterwards
    SLOW = auto()  # it takes some seconds
    STORED_LATER = auto()  # a gateway gives up, and the server finishes some seconds later

"""How long a run waits, in seconds. Waits end when the page is ready; these only bound them."""

POLL = 0.02
QUIET = 0.3  # without a change or a request, the page has settled
LIST_QUIET = 0.05  # the same, before a record is picked from a list
CUE_QUIET = 1.5  # the same, when the page has yet to say what the teacher waited for
REACTION = 0.12  # for a detour's own click or scroll to show
EDITOR_HANDOVER = 0.6
GRACE = 2.0  # for something late that gave no sign, before a run stops
BUSY = 10  # a spinner that outlasts this is decoration
ANSWER = 30  # for a page or a list
COMMIT_ANSWER = 60
COVERED = 8  # for a toast or a closing dialog to get out of the way
STEP = 120
MAX_EXPECTED_DELAY = 3  # a later request is no direct answer to the action

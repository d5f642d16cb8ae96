"""The live view's limits, as docs/live-view.md states them. Times are in seconds."""

SESSIONS = 4  # under way at once; each holds a page
ENDED_KEPT = 20
VIEWERS = 8  # of one session
LINES = 200  # of steps; earlier ones are in the run's report
RUNS_FOLLOWED = 64  # the latest, among which are all that a sheet has under way

FIRST_LOOK = 10  # for the one who started a session to open it
AWAY = 30  # a viewer may be gone this long, as a phone is while its owner reads a code
ANSWER = 300  # for an answer, or between two inputs of a person who has a run's page
ABANDONED = 300  # teaching or signing in, with nobody watching
IDLE = 1800  # or with no input
WIND_UP = 3  # for a stopped run to reach the end of its step
LAST_INPUT = 10  # for input under way to reach the page

INPUTS_WAITING = 2000
TEXT = 100_000  # characters of one paste or answer
OPTIONS = 5000  # of a native drop-down
FILES = 20  # for one file chooser
FRAMES_PER_SECOND, FRAME_QUALITY = 15, 70

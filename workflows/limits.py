"""How much one run of a workflow may use."""

SOURCE_CHARACTERS = 100_000
COMPUTE_SECONDS = 30  # of its own code; waiting for an action is free
SLEEP_SECONDS = 600
MEMORY_BYTES = 256 * 2**20
CALLS = 10_000  # with those of its sub-workflows
NESTING = 8  # of sub-workflows
PRINTED_CHARACTERS = 100_000  # what is beyond is dropped
TRIGGER_BYTES = 2**20
VALUE_DEPTH = 100  # of lists and dicts; the database's JSON can be read back only to twice that
VALUE_BYTES = 20 * 2**20  # of JSON: a call's arguments, its result, or what main returns

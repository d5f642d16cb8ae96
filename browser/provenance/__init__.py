"""Where each field of a request came from. Pure, and the same for a demonstration and a run."""

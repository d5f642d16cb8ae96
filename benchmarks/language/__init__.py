"""How well requests are understood. See docs/asking.md."""

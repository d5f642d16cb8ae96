"""How well requests are understood. See docs/model-figures.md."""

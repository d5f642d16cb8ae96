"""Finding and starting a browser, and the in-page code that describes, finds and points at elements."""

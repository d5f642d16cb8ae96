"""Recipe and values -> locate, act, check -> result. Start reading at `loop.py`."""

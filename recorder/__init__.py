"""Demonstration -> events -> gestures -> Recipe. Only `capture.py` and `teaching.py` need a browser."""

"""Demonstration -> events -> gestures -> Recipe. From `generalise.py` on, no browser is needed."""

"""Mending a recipe by showing it the way on, where a run stops or from the history later."""

"""Revising a recipe by showing: a second example, or the part at which a run stopped."""

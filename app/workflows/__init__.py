"""Workflows with what they need from the other layers: recipes, the model and the scheduler."""

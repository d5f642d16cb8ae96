"""Builds a workflow from a description in words."""

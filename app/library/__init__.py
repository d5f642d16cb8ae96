"""Keeping the library: renaming and deleting recipes, sharing one, and backing up all."""

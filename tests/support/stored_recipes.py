"""Putting a stored recipe in the state that a test needs."""

from showonce.recipes.yaml.io import dumps
from showonce.store.files import write_atomic
from showonce.store.library import EVIDENCE


def overwrite(library, recipe, evidence=None):
    """As an edit of its files by hand would, which leaves no earlier version."""
    write_atomic(library.file(recipe.name), dumps(recipe, over=library.text(recipe.name)))
    if evidence is not None:
        write_atomic(library.folder(recipe.name) / EVIDENCE, evidence.model_dump_json())

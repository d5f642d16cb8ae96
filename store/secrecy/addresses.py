"""Moving the passwords in a stored recipe's addresses to the secret store."""

import json
import re
from collections.abc import Callable

from ...recipes.addresses import fixed_credentials
from ...recipes.editing.edits import Draft, Edited
from ...recipes.evidence import Evidence
from ...recipes.recipe import Recipe, origin_of
from ...recipes.steps import Open

_CREDENTIALS = re.compile(r"(?<=://)[^/?#\\\"\s]*@")


def without_credentials(recipe: Recipe, evidence: Evidence, take_from: Callable[[str], str]) -> Edited:
    """`take_from` is given each address that holds a password, and gives it back without."""
    draft = Draft(recipe, evidence)
    for step in draft.recipe.all_steps():
        if isinstance(step, Open) and fixed_credentials(step.open):
            address = take_from(step.open)
            path = address.removeprefix(recipe.site)
            is_own = origin_of(address) == recipe.site and path.startswith("/")
            step.open = path if is_own else address
    recipe, evidence = draft.finish()
    written = json.dumps(evidence.model_dump(mode="json"))
    return recipe, Evidence.model_validate_json(_CREDENTIALS.sub("", written))

"""The JSON Schema of `recipe.yaml`, for editors and other tools."""

import json
from typing import Any

from pydantic.json_schema import GenerateJsonSchema

from .recipe import Recipe


class _ForYaml(GenerateJsonSchema):
    def str_schema(self, schema: Any) -> dict[str, Any]:
        # Other YAML readers see a number in `19.50`; a recipe keeps it as the text typed.
        return {"type": ["string", "number", "boolean"]}

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


def schema_text() -> str:
    schema = {"$schema": _ForYaml.schema_dialect, **Recipe.model_json_schema(schema_generator=_ForYaml)}
    return json.dumps(schema, indent=2) + "\n"

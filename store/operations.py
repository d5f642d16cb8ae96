"""What each operation of a site is for, as demonstrations showed it or as the user says."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel, TypeAdapter, ValidationError

from ..recipes.errors import InputError
from ..recipes.evidence import Evidence, Purpose, RecordedRequest, step_keys
from ..recipes.recipe import Recipe
from .files import lock, write_atomic

Word = Literal["read", "write"]


class SiteOperations(BaseModel):
    seen: dict[str, RecordedRequest] = {}  # by signature
    told: dict[str, Word] = {}  # by method and endpoint; it outranks what was seen


_FILE = TypeAdapter(dict[str, SiteOperations])


class Operations:
    def __init__(self, path: Path) -> None:
        self._path = path

    def all(self) -> dict[str, SiteOperations]:
        """By site."""
        try:
            return _FILE.validate_json(self._path.read_bytes())
        except FileNotFoundError:
            return {}
        except ValidationError:
            raise InputError(
                f"{self._path} is damaged. Mend it, or delete it to forget what it held."
            ) from None

    def of(self, site: str) -> SiteOperations:
        return self.all().get(site, SiteOperations())

    def told(self, site: str) -> dict[str, Purpose]:
        return {**self.of(site).told}

    def tell(self, site: str, operation: str, word: Word | None) -> None:
        """With None, the user's word is taken back."""
        with lock(self._path):
            sites = self.all()
            told = sites.setdefault(site, SiteOperations()).told
            if word:
                told[operation] = word
            else:
                told.pop(operation, None)
            self._write(sites)

    def learn(self, recipe: Recipe, evidence: Evidence) -> None:
        """An operation that any recipe has shown to write stays a write."""
        keys = step_keys(recipe)
        shown = [(step, evidence.steps.get(keys[id(step)])) for step in recipe.all_steps()]
        with lock(self._path):
            sites = self.all()
            seen = sites.setdefault(recipe.site, SiteOperations()).seen
            for step, one in ((step, one) for step, found in shown if found for one in found.requests):
                is_overruled = one.purpose == "write" and not step.commit
                is_doubted = one.purpose == "read" and step.commit and not one.unprompted
                known = seen.get(one.signature)
                if (
                    one.fields is not None
                    and one.required
                    and not (is_overruled or is_doubted)
                    and not (known and known.purpose == "write")
                ):
                    kept = one.model_dump(include={"method", "endpoint", "purpose", "naming", "unprompted"})
                    seen[one.signature] = RecordedRequest(**kept, fields=[])
            self._write(sites)

    def _write(self, sites: dict[str, SiteOperations]) -> None:
        write_atomic(self._path, _FILE.dump_json(sites, indent=1, exclude_defaults=True), private=True)

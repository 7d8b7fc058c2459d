"""A slot is a parameter that takes another part. Its annotation says so."""

from collections.abc import Sequence
from types import UnionType
from typing import NamedTuple, get_args

from imbal.methods.recipe import Recipe
from imbal.methods.samplers.sampler import Sampler


class Slot(NamedTuple):
    takes_sampler: bool
    takes_recipe: bool
    takes_recipes: bool

    @classmethod
    def of(cls, annotation: object) -> "Slot | None":
        """Read the slot from a parameter's annotation. It is None for one that takes a plain value."""
        options = get_args(annotation) if isinstance(annotation, UnionType) else (annotation,)
        slot = cls(Sampler in options, Recipe in options, Sequence[Recipe] in options)
        return slot if any(slot) else None

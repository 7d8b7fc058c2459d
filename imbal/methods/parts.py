"""What samplers and recipes share: they are frozen dataclasses of settings, some of which are other parts."""

from collections.abc import Iterator
from dataclasses import fields, is_dataclass
from typing import Literal, Protocol

import numpy as np

SEEDS = 2**31 - 1
Need = Literal["dense", "votes", "transfer", "two classes", "costs", "names", "more categories"]


class Part(Protocol):
    def needs(self) -> set[Need]:
        """Name what it asks of the data set, apart from what its own parts ask."""
        return set()

    def kernels(self) -> set[str]:
        """Name the compiled code that it calls, so that no cell's time includes compiling."""
        return set()


def parts_in(value: object) -> Iterator[Part]:
    """Yield a part and all the parts in it, at any depth."""
    if isinstance(value, list | tuple):
        for item in value:
            yield from parts_in(item)
    elif isinstance(value, dict):
        yield from parts_in(list(value.values()))
    elif is_dataclass(value) and not isinstance(value, type):
        if hasattr(value, "kernels"):
            yield value  # type: ignore[misc]
        yield from parts_in([getattr(value, field.name) for field in fields(value)])


def needs_of(whole: Part) -> set[Need]:
    return {need for part in parts_in(whole) for need in part.needs()}


def kernels_of(whole: Part) -> set[str]:
    return {kernel for part in parts_in(whole) for kernel in part.kernels()}


def new_seed(rng: np.random.Generator) -> int:
    return int(rng.integers(SEEDS))


def next_seed(seed: int) -> int:
    """Draw a seed from another, for a part that hands all of its randomness on to another."""
    return new_seed(np.random.default_rng(seed))

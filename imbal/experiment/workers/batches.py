"""What an executor is given, and what it does with it."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol, Self

from imbal.datasets.dataset import Dataset
from imbal.experiment.fitting import Fitting
from imbal.results.cells import Outcome

Finished = Callable[[Fitting, Outcome], None]


class Batch(NamedTuple):
    """Fittings on one split, which one worker computes one after another."""

    data: Dataset
    fittings: Sequence[Fitting]


class Executor(Protocol):
    def __enter__(self) -> Self: ...

    def __exit__(self, *error: object) -> None: ...

    def run(self, finished: Finished) -> None:
        """`finished` is called as each fitting ends, perhaps from another thread."""

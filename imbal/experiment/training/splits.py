"""One split of a data set."""

import hashlib
from dataclasses import dataclass
from functools import cached_property

import numpy as np


@dataclass(frozen=True, eq=False)
class Split:
    repeat: int  # both count from 1
    fold: int
    train: np.ndarray
    test: np.ndarray
    seed: int  # of every cell on this split, so that no method's depends on its label or its neighbours

    @property
    def is_first(self) -> bool:
        return self.repeat == self.fold == 1

    @cached_property
    def fingerprint(self) -> str:
        rows = self.train.tobytes() + b"|" + self.test.tobytes()
        return hashlib.sha256(rows + str(self.seed).encode()).hexdigest()[:16]

"""A cell is one method on one split, under one condition. It rests on one fitting, or with a decision on two."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import cloudpickle
import numpy as np

from imbal.config.methods import Method
from imbal.datasets.dataset import Dataset
from imbal.experiment.conditions import Condition
from imbal.experiment.fitting import Fitting
from imbal.experiment.planned import PlannedDataset
from imbal.experiment.preparing import Preparation, column_names
from imbal.experiment.splits import Split
from imbal.experiment.versions import code_hash, library_versions
from imbal.methods.parts import kernels_of, needs_of, parts_in

DECIDING_CODE = frozenset(["imbal.experiment.decided"])


class Cell(NamedTuple):
    key: str
    dataset: PlannedDataset
    method: Method
    condition: dict[str, float]  # as the config gives it
    tested: Fitting
    held_out: Fitting | None

    @property
    def fittings(self) -> list[Fitting]:
        return [self.tested] if self.held_out is None else [self.tested, self.held_out]


def _key(*parts: object) -> str:
    return hashlib.sha256("\0".join(map(str, parts)).encode()).hexdigest()[:32]


@dataclass(frozen=True)
class _Packed:
    """A method, with what all of its cells share."""

    method: Method

    @cached_property
    def pickled(self) -> bytes:
        return cloudpickle.dumps(self.method.recipe)

    @cached_property
    def identity(self) -> str:
        """A recipe's `repr` has all of its settings. Only the code that it can reach counts, and no label does."""
        modules = {type(part).__module__ for part in parts_in(self.method.recipe)} | {"imbal.experiment.fitting"}
        return _key(repr(self.method.recipe), code_hash(frozenset(modules)), library_versions())

    @cached_property
    def needs(self) -> frozenset[str]:
        return frozenset(needs_of(self.method.runnable))

    @cached_property
    def kernels(self) -> frozenset[str]:
        return frozenset(kernels_of(self.method.runnable))

    def cell(self, planned: PlannedDataset, split: Split, condition: dict[str, float]) -> Cell:
        tested, decision = self._tested(planned, split, condition), self.method.decision
        if decision is None:
            return Cell(tested.key, planned, self.method, condition, tested, None)
        held_out = None
        if decision.needs_held_out_scores:
            held_out = tested._replace(key=_key(tested.key, decision.folds), inner_folds=decision.folds)
        key = _key(tested.key, decision, planned.costs, code_hash(DECIDING_CODE))
        return Cell(key, planned, self.method, condition, tested, held_out)

    def _tested(self, planned: PlannedDataset, split: Split, condition: dict[str, float]) -> Fitting:
        data = planned.data
        if self.method.is_target_only:
            split = _of_target(split, data)
        how = Preparation(planned.entry.impute, planned.scale, Condition(**{k: v for k, v in condition.items() if v}))
        costs = planned.costs if "costs" in self.needs else None
        names = column_names(data) if "names" in self.needs else None
        key = _key(data.fingerprint, split.fingerprint, how, self.identity, costs, names)
        stays_sparse = data.is_sparse and "dense" not in self.needs
        kernels = frozenset(["sparse"]) if stays_sparse and self.kernels else self.kernels
        return Fitting(key, split, how, self.pickled, kernels, costs)


def cells_of(
    datasets: Sequence[PlannedDataset], methods: Sequence[Method], conditions: Sequence[dict[str, float]]
) -> Iterator[Cell]:
    """By split and condition, which a worker prepares once."""
    packed = [_Packed(method) for method in methods]
    for planned in datasets:
        running = [each for each in packed if each.method.runs_on(planned.name)]
        for split in planned.splits:
            for condition in conditions:
                yield from (each.cell(planned, split, condition) for each in running)


def _of_target(split: Split, data: Dataset) -> Split:
    """The split without source and noise rows, so that they do not even reach the vocabulary."""
    return replace(split, train=np.intersect1d(split.train, data.own_rows).astype(np.int32))

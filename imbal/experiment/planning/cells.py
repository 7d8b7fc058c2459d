"""A cell is one method on one split, under one condition. It rests on one fitting, or with a decision on two."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import cloudpickle
import numpy as np

from imbal.config.methods import Method
from imbal.datasets.row_numbers import row_numbers
from imbal.experiment.planning.loading import recipe_costs
from imbal.experiment.planning.planned_dataset import PlannedDataset
from imbal.experiment.training.conditions import Condition
from imbal.experiment.training.fitting import Fitting, Training
from imbal.experiment.training.preparing import column_names
from imbal.experiment.training.splits import Split
from imbal.experiment.versions import code_hash, library_versions
from imbal.methods.inner_selection import has_own_held_out_scores
from imbal.methods.learners.foreign_learner import ForeignLearner
from imbal.methods.parts import kernels_of, needs_of, parts_in

FITTING_CODE = frozenset(["imbal.experiment.training.fitting"])
DECIDING_CODE = frozenset(["imbal.experiment.training.deciding"])


class Cell(NamedTuple):
    key: str
    dataset: PlannedDataset
    method: Method
    condition: dict[str, float]  # as the config gives it
    tested: Fitting  # on all training rows
    held_out: Fitting | None  # on the inner folds

    @property
    def is_its_fitting(self) -> bool:
        """Whether its outcome is that of its one fitting, with no decision, weights or costs per row added."""
        return self.key == self.tested.key

    @property
    def fittings(self) -> list[Fitting]:
        return [self.tested] if self.held_out in (None, self.tested) else [self.tested, self.held_out]


def cells_of(
    datasets: Sequence[PlannedDataset],
    methods: Sequence[Method],
    conditions: Sequence[dict[str, float]],
    with_diversity: bool,
) -> Iterator[Cell]:
    """Yield the cells by split and condition, which a worker prepares once."""
    makers = [_CellMaker(method, with_diversity and _may_be_an_ensemble(method)) for method in methods]
    for planned in datasets:
        running = [maker for maker in makers if maker.method.runs_on(planned.name)]
        file_rows = row_numbers(planned.data, np.unique(np.concatenate([split.test for split in planned.splits])))
        for split in planned.splits:
            test_rows = _FileRows(file_rows[split.test])
            for condition in conditions:
                for maker in running:
                    yield maker.cell(planned, split, test_rows, condition)


def _may_be_an_ensemble(method: Method) -> bool:
    recipe = method.runnable
    return recipe.members(ratio=100) > 1 or any(isinstance(part, ForeignLearner) for part in parts_in(recipe))


def training_of(planned: PlannedDataset, method: Method, split: Split, condition: dict[str, float]) -> Training:
    """Say how a method's cell is trained."""
    if method.is_target_only:
        # Source and noise rows must not even reach the vocabulary.
        own_rows = np.intersect1d(split.train, planned.data.own_rows)
        split = replace(split, train=own_rows.astype(np.int32))
    in_force = Condition(**{name: value for name, value in condition.items() if value})
    preparation = planned.preparation._replace(condition=in_force).for_recipe(method.runnable)
    # A recipe that does not read the costs need not be fitted again when they change.
    reads_costs = planned.costs is not None and "costs" in needs_of(method.runnable)
    return Training(split, preparation, recipe_costs(planned.data, split.train) if reads_costs else None)


@dataclass(frozen=True, eq=False)
class _FileRows:
    """The numbers that a split's test rows have in their file."""

    numbers: np.ndarray

    @cached_property
    def fingerprint(self) -> str:
        return hashlib.sha256(self.numbers.astype(np.int64).tobytes()).hexdigest()


@dataclass(frozen=True)
class _CellMaker:
    """Makes one method's cells, and works out only once what they share."""

    method: Method
    measures_diversity: bool

    @cached_property
    def pickled(self) -> bytes:
        return cloudpickle.dumps(self.method.recipe)

    @cached_property
    def identity(self) -> str:
        """The recipe's settings, which its `repr` has in full, and the code that it can reach. No label counts."""
        modules = {type(part).__module__ for part in parts_in(self.method.recipe)}
        return _key(repr(self.method.recipe), code_hash(FITTING_CODE | modules), library_versions())

    @cached_property
    def needs(self) -> frozenset[str]:
        return frozenset(needs_of(self.method.runnable))

    @cached_property
    def kernels(self) -> frozenset[str]:
        return frozenset(kernels_of(self.method.runnable))

    def cell(self, planned: PlannedDataset, split: Split, test_rows: _FileRows, condition: dict[str, float]) -> Cell:
        tested = self._fitting(planned, training_of(planned, self.method, split, condition), test_rows)
        decision = self.method.decision
        if decision is None and not planned.data.weighting.differ_by_row:
            return Cell(tested.key, planned, self.method, condition, tested, None)
        held_out = None
        if decision is not None and decision.needs_held_out_scores:
            held_out = replace(tested, key=_key(tested.key, decision.folds), inner_folds=decision.folds)
            if has_own_held_out_scores(self.method.runnable, planned.data.times, planned.data.domain):
                tested = held_out
        key = _key(tested.key, decision, planned.data.weighting.fingerprint, code_hash(DECIDING_CODE))
        return Cell(key, planned, self.method, condition, tested, held_out)

    def _fitting(self, planned: PlannedDataset, training: Training, test_rows: _FileRows) -> Fitting:
        data = planned.data
        key = _key(
            data.key,
            training.split.fingerprint,
            test_rows.fingerprint,
            training.preparation,
            training.costs,
            self.identity,
            self.measures_diversity,
            column_names(data) if "names" in self.needs else None,
        )
        stays_sparse = data.is_sparse and "dense" not in self.needs
        kernels = frozenset(["sparse"]) if stays_sparse and self.kernels else self.kernels
        return Fitting(
            key, training, self.pickled, kernels, test_rows.numbers, measures_diversity=self.measures_diversity
        )


def _key(*parts: object) -> str:
    return hashlib.sha256("\0".join(map(str, parts)).encode()).hexdigest()[:32]

"""A data set with its splits, and what run.json says of it."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from imbal.config.schema import DatasetEntry, Protocol
from imbal.datasets.dataset import SOURCE, Dataset
from imbal.datasets.difficulty.facts import Difficulty
from imbal.experiment.planning.protocols import describe
from imbal.experiment.training.preparing import Preparation, column_names
from imbal.experiment.training.splits import Split
from imbal.intervals.effective_size import effective_units
from imbal.results.pooling import usual_average
from imbal.results.run_record import Average, DatasetRecord, ProtocolRecord


@dataclass(frozen=True)
class PlannedDataset:
    name: str
    entry: DatasetEntry
    data: Dataset
    protocol: Protocol
    splits: list[Split]
    preparation: Preparation  # under no condition
    costs: tuple[float, ...] | None  # of missing a row of each class; of a column, its mean

    @property
    def cost_array(self) -> np.ndarray | None:
        return None if self.costs is None else np.array(self.costs)

    @property
    def has_fixed_test_set(self) -> bool:
        return all(np.array_equal(split.test, self.splits[0].test) for split in self.splits)

    def described(self, average: Average | None = None, difficulty: Difficulty | None = None) -> DatasetRecord:
        """Its entry in run.json. `average` is the config's, if it has one."""
        data = self.data
        test_rows = float(np.mean([len(split.test) for split in self.splits]))
        record = DatasetRecord(
            name=self.name,
            fingerprint=data.fingerprint,
            rows=len(data.own_rows),
            features=data.X.shape[1],
            classes=list(data.classes),
            counts=data.counts.tolist(),
            positive=data.positive_class,
            costs=None if self.costs is None else list(self.costs),
            protocol=ProtocolRecord(**self.protocol.resolved()),
            protocol_text=describe(self.protocol, data, test_rows),
            splits=len(self.splits),
            train_rows=float(np.mean([len(split.train) for split in self.splits])),
            test_rows=test_rows,
            fixed_test_set=self.has_fixed_test_set,
            average=average or usual_average(len(data.classes)),
            remark=self.entry.remark,
            reading=list(data.reading),
            warnings=list(data.warnings),
            leaks=list(data.leaks),
            minority_types=difficulty.type_shares() if difficulty else None,
            difficulty=difficulty.figures() if difficulty else {},
        )
        return record.model_copy(update=self._further_facts(record))

    def _further_facts(self, record: DatasetRecord) -> dict[str, Any]:
        """The keys that only some data sets have: weights, costs, source rows, and what belongs together."""
        data = self.data
        facts = self._weighting()
        if self.entry.synthetic:
            facts["synthetic"] = self.entry.synthetic._asdict()
        if data.has_two_features:
            facts["feature_names"] = column_names(data)
        if data.domain is not None:
            facts["source_rows"] = int((data.domain == SOURCE).sum())
        groups = self.test_groups if record.is_bootstrapped else None
        if groups is not None:
            facts["test_groups"] = groups.tolist()
        if groups is not None or data.weighting.weights is not None:
            facts["test_units"] = [self._test_units(number) for number in range(len(data.classes))]
        test_sets = self._test_set_of_split()
        if 1 < len(set(test_sets)) < len(test_sets):
            facts["test_set_of_split"] = test_sets
        return facts

    def _weighting(self) -> dict[str, Any]:
        """What makes the rows unequal, in names and totals. No row's own weight or cost is among them."""
        data = self.data
        facts: dict[str, Any] = {"row_weight": data.weight_column, "base_rate": data.base_rate}
        if data.prices and data.weighting.has_row_costs:
            facts["cost_columns"] = [price if isinstance(price, str) else None for price in data.prices]
        if data.weighting.weights is not None:
            facts["weighted_counts"] = [float(f"{total:.12g}") for total in data.weighted_counts]
            facts["test_counts"] = np.bincount(data.y[self._tested_rows], minlength=len(data.classes)).tolist()
        return {key: value for key, value in facts.items() if value is not None}

    def _test_units(self, number: int) -> float:
        """How many equal and independent rows the test rows of a class are worth."""
        data = self.data
        rows = self._tested_rows[data.y[self._tested_rows] == number]
        return effective_units(rows if data.groups is None else data.groups[rows], data.weighting.take(rows).weights)

    @property
    def test_groups(self) -> np.ndarray | None:
        """The unit of each row that any split tests, or None if each of those rows stands alone."""
        if self.data.groups is None:
            return None
        groups = self.data.groups[self._tested_rows]
        return groups if len(np.unique(groups)) < len(groups) else None

    @cached_property
    def _tested_rows(self) -> np.ndarray:
        return np.unique(np.concatenate([split.test for split in self.splits]))

    def _test_set_of_split(self) -> list[int]:
        """A number for each split's test rows. A significance test counts equal ones once."""
        numbers: dict[bytes, int] = {}
        digests = [hashlib.sha256(split.test.tobytes()).digest() for split in self.splits]
        return [numbers.setdefault(digest, len(numbers)) for digest in digests]

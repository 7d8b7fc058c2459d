"""A data set with its splits, and what run.json says of it."""

import hashlib
from dataclasses import dataclass
from typing import Any

import numpy as np

from imbal.config.schema import DatasetEntry, Protocol
from imbal.datasets.dataset import SOURCE, Dataset
from imbal.experiment.protocols import describe
from imbal.experiment.splits import Split
from imbal.features import Scale


@dataclass(frozen=True)
class PlannedDataset:
    name: str
    entry: DatasetEntry
    data: Dataset
    protocol: Protocol
    splits: list[Split]
    scale: Scale | None
    costs: tuple[float, ...] | None  # of missing a row of each class

    @property
    def cost_array(self) -> np.ndarray | None:
        return None if self.costs is None else np.array(self.costs)

    @property
    def has_fixed_test_set(self) -> bool:
        return all(np.array_equal(split.test, self.splits[0].test) for split in self.splits)

    def described(self) -> dict[str, Any]:
        data, test_rows = self.data, float(np.mean([len(split.test) for split in self.splits]))
        about = {
            "name": self.name,
            "fingerprint": data.fingerprint,
            "rows": len(data.own_rows),
            "features": data.X.shape[1],
            "classes": list(data.classes),
            "counts": data.counts.tolist(),
            "positive": data.positive_class,
            "costs": self.costs,
            "protocol": self.protocol.resolved(),
            "protocol_text": describe(self.protocol, data, test_rows),
            "splits": len(self.splits),
            "train_rows": float(np.mean([len(split.train) for split in self.splits])),
            "test_rows": test_rows,
            "fixed_test_set": self.has_fixed_test_set,
            "remark": self.entry.remark,
            "reading": list(data.reading),
            "warnings": list(data.warnings),
        }
        if data.domain is not None:
            about["source_rows"] = int((data.domain == SOURCE).sum())
        return about | self._dependence()

    @property
    def test_groups(self) -> np.ndarray | None:
        """Of a fixed test set's rows."""
        return None if self.data.groups is None else self.data.groups[self.splits[0].test]

    def _dependence(self) -> dict[str, Any]:
        """What a significance test must not count as separate evidence."""
        if self.has_fixed_test_set:
            return {} if self.test_groups is None else {"test_groups": self.test_groups.tolist()}
        numbers: dict[bytes, int] = {}
        sets = [
            numbers.setdefault(hashlib.sha256(split.test.tobytes()).digest(), len(numbers)) for split in self.splits
        ]
        return {"test_set_of_split": sets} if len(numbers) < len(sets) else {}

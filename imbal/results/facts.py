"""The facts about a data set that can be an axis, and the groups into which a fact puts a run's data sets."""

import math
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from imbal.datasets.difficulty.facts import imbalance_ratio
from imbal.errors import InputError
from imbal.results.axes import FACT_AXIS_TITLES, SETTINGS_ONLY
from imbal.results.run_record import DatasetRecord

USUAL_GROUPS = 3
Groups = dict[str, list[str]]  # by label, the names of the data sets, in rising order of the fact


class FactAxis(NamedTuple):
    fact: str
    cuts: tuple[float, ...] = ()  # the highest value of each group but the last

    @classmethod
    def read(cls, axis: str) -> "FactAxis | None":
        """Read `ratio`, or `ratio:9:50` with its cuts. None if the axis is no fact."""
        fact, *written = axis.split(":")
        if fact not in FACT_AXIS_TITLES:
            return None
        try:
            cuts = sorted(set(map(float, written)))
        except ValueError:
            cuts = [math.nan]
        if not all(map(math.isfinite, cuts)) or (cuts and fact == "shape"):
            raise InputError(f"'{axis}' does not cut a number at numbers. Write it as in ratio:9 or n3:0.05:0.2.")
        return cls(fact, tuple(cuts))

    def groups(self, datasets: Sequence[DatasetRecord]) -> Groups:
        """Group the data sets that have the fact: at the cuts, by each value of a sweep, or else into thirds."""
        facts = {about.name: fact_of(about, self.fact) for about in datasets}
        values = {name: value for name, value in facts.items() if value is not None}
        if self.cuts:
            return _at_cuts(values, self.cuts)
        levels = sorted(set(values.values()), key=list(values.values()).index if self.fact == "shape" else None)
        are_settings = all(self.fact in about.synthetic for about in datasets if about.name in values)
        if not are_settings and len(levels) > USUAL_GROUPS:
            shares = np.arange(1, USUAL_GROUPS) / USUAL_GROUPS
            cuts = np.unique(np.quantile(list(values.values()), shares, method="inverted_cdf"))
            members = list(_at_cuts(values, cuts.tolist()).values())
        else:
            members = [[name for name, value in values.items() if value == level] for level in levels]
        return dict(zip(_ranges([[values[name] for name in names] for names in members]), members, strict=True))


def fact_of(about: DatasetRecord, fact: str) -> float | str | None:
    """Give the data set's value of a fact, or None if it has none. A made-up one has that of its settings."""
    counted = {"rows": about.rows, "features": about.features, "ratio": imbalance_ratio(about.counts)}
    return (counted | about.difficulty | (about.minority_types or {}) | about.synthetic).get(fact)


def why_none_has(fact: str) -> str:
    if fact in SETTINGS_ONLY:
        return f"only `synthetic` data sets have the fact {fact}. The overlap of others is measured by f1, n1 and n3."
    return f"these results do not have the fact {fact}. Run their config again to measure it."


def _at_cuts(values: Mapping[str, Any], cuts: Sequence[float]) -> Groups:
    groups = {}
    for low, high in pairwise([-math.inf, *cuts, math.inf]):
        ends = [f"over {low:.12g}" if low > -math.inf else "", f"up to {high:.12g}" if high < math.inf else ""]
        groups[", ".join(filter(None, ends))] = [name for name, value in values.items() if low < value <= high]
    return {label: names for label, names in groups.items() if names}


def _ranges(groups: Sequence[Sequence[float | str]]) -> list[str]:
    """Label each group by its least and its most, with as many digits as tell all of those apart."""
    ends = [sorted({min(values), max(values)}) for values in groups]
    for digits in range(3, 18):
        texts = [[_written(end, digits) for end in pair] for pair in ends]
        if len({text for pair in texts for text in pair}) == sum(map(len, ends)):
            break
    return ["–".join(pair) for pair in texts]


def _written(value: float | str, digits: int) -> str:
    if isinstance(value, str):
        return value
    return f"{value:.0f}" if value >= 10**digits else f"{value:.{digits}g}"

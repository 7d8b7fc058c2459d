"""A training fold, and the bags that samplers draw from it."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from imbal.arrays.matrices import Matrix, Span, dense, mean_and_spread, stacked
from imbal.arrays.row_weights import most_rows_of_a_sample, relative_to_class, weighted_sample
from imbal.arrays.splitting import rarest_first
from imbal.methods.threads import threads

if TYPE_CHECKING:
    from imbal.trees.ranked import RankedFold

SYNTHETIC = -1  # the group of rows that a sampler made up
LEAST_UNIT_OF_A_CATEGORY = 0.3  # the spread of one that a tenth of the rows have


class Bag(NamedTuple):
    """Row numbers into a fold, which may repeat, and any synthetic rows."""

    rows: np.ndarray
    new_X: Matrix | None = None
    new_y: np.ndarray | None = None

    @property
    def added(self) -> int:
        return 0 if self.new_y is None else len(self.new_y)

    def carry(self, values: np.ndarray, for_new_rows: float) -> np.ndarray:
        """From a value per row of the fold to a value per row of the bag."""
        return np.concatenate([values[self.rows], np.full(self.added, for_new_rows, values.dtype)])

    def labels(self, y: np.ndarray) -> np.ndarray:
        return y[self.rows] if self.new_y is None else np.concatenate([y[self.rows], self.new_y])


@dataclass(frozen=True, eq=False)
class Fold:
    """Validated training rows, whose classes are numbers from 0. What is derived from them is computed once."""

    X: Matrix
    y: np.ndarray
    n_classes: int = 2
    weights: np.ndarray | None = None  # that boosting gives the rows for one member, on top of `row_weights`
    row_weights: np.ndarray | None = None  # how many rows each counts as; all are above 0
    source: np.ndarray | None = None  # in transfer learning, the rows that are not of the target domain
    groups: np.ndarray | None = None  # each row's unit: a group, or the copies of a row
    times: np.ndarray | None = None
    delay: float = 0  # how long after its time a row's label is known
    costs: np.ndarray | None = None  # of missing a row of each class
    spans: tuple[Span, ...] = ()  # the features that each column of a table became
    monotone: np.ndarray | None = None  # per feature: 1 if class 1's score may only rise with it, -1 only fall, else 0
    counts_before_sampling: np.ndarray | None = None
    is_scaled: bool = False  # as the config asked, so no learner standardises it again
    remembered: dict[object, Any] = field(default_factory=dict, init=False)  # by one method, for the next

    def __len__(self) -> int:
        return len(self.y)

    @property
    def is_sparse(self) -> bool:
        return not isinstance(self.X, np.ndarray)

    @cached_property
    def counts(self) -> np.ndarray:
        return np.bincount(self.y, minlength=self.n_classes)

    @cached_property
    def class_totals(self) -> np.ndarray:
        """How many rows each class counts as."""
        return np.bincount(self.y, self.row_weights, self.n_classes)

    @cached_property
    def least_mean_weight(self) -> float:
        """How many rows a row of the lightest class counts as. Those of a thinned class add no more evidence."""
        if self.row_weights is None:
            return 1.0
        present = self.counts > 0
        return max(1.0, float((self.class_totals[present] / self.counts[present]).min()))

    @cached_property
    def expected_draws(self) -> np.ndarray:
        """How often a bootstrap of weighted rows draws each on average: by its weight within its class.

        A full-grown tree follows a weight only by how often the row is in its bag. Drawn as often as it counts, each
        row of a thinned class would be in every bag.
        """
        assert self.row_weights is not None
        per_row = min(self.least_mean_weight, most_rows_of_a_sample(len(self)) / len(self))
        return per_row * relative_to_class(self.row_weights, self.y)

    @cached_property
    def weighted_per_draw(self) -> "Fold":
        """With the weight that each draw of such a bootstrap has, so that the classes keep their true shares."""
        return self if self.row_weights is None else replace(self, row_weights=self.row_weights / self.expected_draws)

    def rows_counting_as(self, count: int) -> int:
        """Restate a number of real rows, such as the fewest in a leaf, as a number of the fold's."""
        return max(1, round(count / self.least_mean_weight))

    @cached_property
    def by_rarity(self) -> list[int]:
        """The classes, rarest first, before any sampling evened them or turned them round."""
        return rarest_first(self._totals_before_sampling)

    @property
    def _totals_before_sampling(self) -> np.ndarray:
        return self.class_totals if self.counts_before_sampling is None else self.counts_before_sampling

    @cached_property
    def by_size(self) -> list[int]:
        """The classes, smallest first. Of two that are equally large, the one that was rarer counts as smaller."""
        return sorted(self.by_rarity, key=self.counts.__getitem__)

    @cached_property
    def class_rows(self) -> list[np.ndarray]:
        """The rows of each class, smallest class first."""
        return [np.flatnonzero(self.y == number) for number in self.by_size]

    @property
    def minority_rows(self) -> np.ndarray:
        return self.class_rows[0]

    @property
    def majority_rows(self) -> np.ndarray:
        return self.class_rows[-1]

    @property
    def larger_classes(self) -> list[np.ndarray]:
        """The rows of each class but the smallest: those that under-sampling thins out."""
        return self.class_rows[1:]

    @property
    def smaller_classes(self) -> list[np.ndarray]:
        """The rows of each class but the largest: those that over-sampling adds to."""
        return self.class_rows[:-1]

    @property
    def ratio(self) -> float:
        return self.class_totals.max().item() / self.class_totals.min().item()

    @property
    def in_source(self) -> np.ndarray:
        return np.zeros(len(self), bool) if self.source is None else self.source

    @cached_property
    def ranked(self) -> "RankedFold":
        from imbal.trees.ranked import RankedFold  # loads the kernels

        return RankedFold(self.X, self.y, self.n_classes, threads())

    def means_and_units(self) -> tuple[np.ndarray, np.ndarray]:
        """Give what standardises the features. By its own tiny spread, a rare category would outweigh all else."""
        means, units = mean_and_spread(self.X, self.row_weights)
        of_categories = [feature for span in self.spans if span.is_category for feature in span.features]
        units[of_categories] = np.maximum(units[of_categories], LEAST_UNIT_OF_A_CATEGORY)
        return means, units

    @cached_property
    def densified(self) -> "Fold":
        return replace(self, X=dense(self.X))

    def everything(self) -> Bag:
        return Bag(np.arange(len(self)))

    def with_minority(self, kept: list[np.ndarray]) -> Bag:
        return Bag(np.concatenate([self.minority_rows, *kept]))

    def weighted(self, weights: np.ndarray | None) -> "Fold":
        return self if weights is self.weights else replace(self, weights=weights)

    def weighted_sample(self, seed: int) -> "Fold":
        """Rows without weights that stand in for these: each comes as often as it counts, and its copies are a unit."""
        key = ("weighted sample", seed)  # the next method gains by what is remembered of the same sample
        if self.row_weights is not None and key not in self.remembered:
            strata = self.y + self.n_classes * self.in_source
            rows = weighted_sample(self.row_weights, strata, np.random.default_rng(seed))
            self.remembered[key] = replace(self.take(rows), row_weights=None)
        return self.remembered.get(key, self)

    def narrowed(self) -> "Fold":
        """Without the classes that have no rows, and with the others numbered anew."""
        present = self.counts > 0
        per_class = {"costs": self.costs, "counts_before_sampling": self.counts_before_sampling}
        kept: dict[str, Any] = {name: values[present] for name, values in per_class.items() if values is not None}
        return replace(self, y=(np.cumsum(present) - 1)[self.y], n_classes=int(present.sum()), **kept)

    def take(self, rows: np.ndarray) -> "Fold":
        """A part, which unlike a sample has its own rare class: the target's is not that of the pooled rows."""
        return replace(self.of(Bag(rows)), counts_before_sampling=self.counts_before_sampling)

    def of(self, bag: Bag) -> "Fold":
        """A copy of the bag's rows, for learners that cannot work from row numbers."""
        groups = bag.rows if self.groups is None else self.groups[bag.rows]
        return replace(
            self,
            X=self.X[bag.rows] if bag.new_X is None else stacked([self.X[bag.rows], bag.new_X]),
            y=bag.labels(self.y),
            weights=None if self.weights is None else bag.carry(self.weights, 1),
            row_weights=None if self.row_weights is None else bag.carry(self.row_weights, 1),
            source=None if self.source is None else bag.carry(self.source, False),
            groups=np.concatenate([groups, np.full(bag.added, SYNTHETIC)]),
            times=None if self.times is None else bag.carry(self.times, self.times.max()),
            counts_before_sampling=self._totals_before_sampling,
        )


def rounded(ratio: float, odd: bool = False) -> int:
    """The nearest whole number, or the nearest odd one, which leaves no vote tied."""
    return 2 * int(ratio / 2) + 1 if odd else int(ratio + 0.5)

"""The signs that new rows differ from a model's profile. They are counted block by block, and judged at the end.

A sign must be both large and beyond chance, so that a fresh sample of the same data gives none.
"""

import math
from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
from scipy.special import bdtrc

from imbal.datasets.layout import CATEGORY, EMPTY, NUMBER, Layout
from imbal.errors import counted, listing
from imbal.features.rare import NEIGHBOURS
from imbal.features.tabular import Columns, Table, columns_of
from imbal.models.profile import LEVELS, Categories, Numbers, Profile, counts_beyond

CHANCE = 1e-4
LEAST_SHIFT = 0.3  # in the share of values below a quantile
LEAST_RISE_OF_GAPS = 0.2
LEAST_RISE_OF_NEW_CATEGORIES = 0.1
LEAST_SHARE_OF_STRAYS = 0.01
MOST_VALUES_KEPT = 4000  # of each column, to quote in a warning


class Watch:
    """Compares rows, and their predictions, with those of training."""

    def __init__(self, profile: Profile, layout: Layout, classes: Sequence[str]) -> None:
        self._profile = profile
        self._text = layout.text
        self._classes = classes
        self._predicted = np.zeros(len(classes), int)
        self._featureless = 0
        self._columns: dict[int, _NumbersWatch | _CategoriesWatch] = {}
        if not profile.columns:
            return
        kinds = layout.features or {str(place + 1): NUMBER for place in range(len(profile.columns))}
        for place, ((name, kind), known) in enumerate(zip(kinds.items(), profile.columns, strict=True)):
            if isinstance(known, Categories):
                self._columns[place] = _CategoriesWatch(name, known, only_gaps=kind != CATEGORY)
            elif kind != EMPTY:
                self._columns[place] = _NumbersWatch(name, known, only_gaps=kind != NUMBER)

    def add(self, X: Table | Columns, featureless: int, predicted: np.ndarray) -> None:
        """Count a block of rows, of which `featureless` have no known word or feature."""
        self._featureless += featureless
        self._predicted += np.bincount(predicted, minlength=len(self._classes))
        columns = columns_of(X) if self._columns else []
        for place, watch in self._columns.items():
            watch.add(columns[place])

    def warnings(self) -> list[str]:
        rows = int(self._predicted.sum())
        if not rows:
            return []
        training_rows = self._profile.rows
        found = [text for watch in self._columns.values() for text in watch.warnings(rows, training_rows)]
        what = f"'{self._text}', but for unknown words," if self._text else "the list of known features"
        found += _newly_empty(what, self._featureless, rows, self._profile.featureless, training_rows)
        found += self._of_rates(rows)
        return found

    def _of_rates(self, rows: int) -> Iterator[str]:
        """Warn of each class whose odds of being predicted have halved or doubled."""
        watched = [1] if len(self._classes) == 2 else range(len(self._classes))
        for number in watched:
            count = int(self._predicted[number])
            least = self._profile.least_rates[number]
            most = self._profile.most_rates[number]
            has_risen = count / rows > 2 * most / (1 + most) and _is_beyond_chance(count, rows, most)
            has_fallen = count / rows < least / (2 - least) and _is_beyond_chance(rows - count, rows, 1 - least)
            if has_risen or has_fallen:
                yield (
                    f"{count:,} of {counted(rows, 'row')} ({count / rows:.1%}) are flagged as "
                    f"'{self._classes[number]}', where {least:.1%} to {most:.1%} is usual for this model"
                )


class _NumbersWatch:
    def __init__(self, name: str, known: Numbers, only_gaps: bool) -> None:
        self._name = name
        self._known = known
        self._only_gaps = only_gaps or not known.count
        self._gaps = 0
        self._count = 0  # of the values that are neither missing nor 0
        self._beyond = np.zeros(len(known.shares), int)
        self._strays = 0
        self._least = math.inf
        self._most = -math.inf
        self._sample = np.zeros(0)  # every so many of those values
        self._step = 1

    def add(self, values: np.ndarray) -> None:
        is_gap = np.isnan(values)
        self._gaps += int(is_gap.sum())
        sized = values[~is_gap & (values != 0)]
        if self._only_gaps or not len(sized):
            return
        self._sample = np.append(self._sample, sized[-self._count % self._step :: self._step])
        while len(self._sample) > MOST_VALUES_KEPT:
            self._sample = self._sample[::2].copy()
            self._step *= 2
        self._count += len(sized)
        self._beyond += counts_beyond(sized, self._known.quantiles)
        self._strays += self._strays_among(sized)
        self._least = min(self._least, sized.min())
        self._most = max(self._most, sized.max())

    def warnings(self, rows: int, training_rows: int) -> Iterator[str]:
        yield from _newly_empty(f"'{self._name}'", self._gaps, rows, self._known.empty, training_rows)
        if self._count < 2 or not (self._has_moved() or self._has_strays()):
            return
        low, high = np.quantile(self._sample, (0.05, 0.95), method="nearest")
        quantiles = self._known.quantiles
        yield (
            f"'{self._name}' may have changed its unit or range: it runs from {self._least:.4g} to {self._most:.4g}, "
            f"mostly {low:.4g} to {high:.4g}. In training it was mostly {quantiles[1]:.4g} to {quantiles[-2]:.4g}"
        )

    def _strays_among(self, sized: np.ndarray) -> int:
        """Count the values that are further from the training range than it is wide, or a hundred times too small."""
        low = self._known.quantiles[0]
        high = self._known.quantiles[-1]
        width = high - low
        is_far = (sized < low - width) | (sized > high + width)
        is_tiny = (sized > 0) & (sized < low / 100)
        return int((is_far | is_tiny).sum())

    def _has_moved(self) -> bool:
        """Whether many values have crossed a quantile. Chance is bounded as by Dvoretzky, Kiefer and Wolfowitz."""
        by_chance = math.sqrt(math.log(2 / CHANCE) / 2 * (1 / self._count + 1 / self._known.count))
        shift = np.abs(self._beyond / self._count - self._known.shares).max()
        return shift > max(LEAST_SHIFT, by_chance)

    def _has_strays(self) -> bool:
        usual_share = LEVELS[0] + NEIGHBOURS / self._known.count  # so many may have been beyond the blurred ends
        is_large = self._strays >= LEAST_SHARE_OF_STRAYS * self._count
        return is_large and _is_beyond_chance(self._strays, self._count, usual_share)


class _CategoriesWatch:
    def __init__(self, name: str, known: Categories, only_gaps: bool) -> None:
        self._name = name
        self._known = known
        self._only_gaps = only_gaps
        self._gaps = 0
        self._new = 0  # rows with a category that the profile lacks
        self._commonest_new = Counter[str]()

    def add(self, values: pd.Categorical) -> None:
        counts = dict(zip(values.categories.tolist(), np.bincount(values.codes).tolist(), strict=False))
        self._gaps += counts.pop("", 0)
        if self._only_gaps:
            return
        new = {category: count for category, count in counts.items() if count and category not in self._known.shares}
        self._new += sum(new.values())
        self._commonest_new.update(new)
        if len(self._commonest_new) > MOST_VALUES_KEPT:
            self._commonest_new = Counter(dict(self._commonest_new.most_common(MOST_VALUES_KEPT)))

    def warnings(self, rows: int, training_rows: int) -> Iterator[str]:
        known = self._known
        yield from _newly_empty(f"'{self._name}'", self._gaps, rows, known.empty, training_rows)
        if not self._are_too_many_new(rows, training_rows):
            return
        how_often = "seldom or never" if known.others else "never"
        [(example, _)] = self._commonest_new.most_common(1)
        usual = f". Training had {listing(map(repr, sorted(known.shares)))}" if known.shares else ""
        yield (
            f"in {self._new:,} of {counted(rows, 'row')}, '{self._name}' has a value that training {how_often} saw, "
            f"such as '{example}'{usual}"
        )

    def _are_too_many_new(self, rows: int, training_rows: int) -> bool:
        others = self._known.others
        if others == 0 and 2 * self._new >= rows:
            return True
        is_large = self._new / rows - others >= LEAST_RISE_OF_NEW_CATEGORIES
        return is_large and _is_beyond_chance(self._new, rows, _smoothed(others, training_rows))


def _newly_empty(what: str, empty: int, rows: int, share_before: float, training_rows: int) -> Iterator[str]:
    is_large = empty / rows - share_before >= min(LEAST_RISE_OF_GAPS, (1 - share_before) / 2)
    if is_large and _is_beyond_chance(empty, rows, _smoothed(share_before, training_rows)):
        yield f"{what} is empty in {empty:,} of {counted(rows, 'row')}, against {share_before:.0%} in training"


def _is_beyond_chance(count: int, rows: int, share: float) -> bool:
    """Whether `count` or more of the rows would be rarer than `CHANCE`, if each row had this chance."""
    return count > 0 and bdtrc(count - 1, rows, min(1.0, share)) < CHANCE


def _smoothed(share: float, rows: int) -> float:
    """Give a share of so many rows that is never 0, and is rather too high than too low."""
    count = share * rows
    return (count + 1 + math.sqrt(count)) / (rows + 1)

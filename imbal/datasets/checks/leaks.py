"""Columns that probably hold the label in another form, for all rows of a class or for a part of them."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from imbal.datasets.dataset import Column, Dataset
from imbal.datasets.inference import column_auc
from imbal.datasets.schema import CATEGORY, NUMBER, TEXT
from imbal.features.text import split_words

MOST_ROWS = 100_000  # that are looked at
MOST_TEXTS = 2000
SUSPECT_AUC = 0.999
EASY_AUC = 0.95
FEWEST_STEPS = 5  # of a scale; a column with fewer numbers holds codes
UNITS_PER_VALUE = 5  # below this, a column's values tell the class apart by chance
EXCEPTION_SHARE = 0.001  # of the other classes' rows, which may be marked while that counts as never
EXCEPTIONS_AMONG_MARKED = 0.02  # or so many of the marked rows, if that is more
LEAST_PURITY = 0.9
LEAST_SHARE_SET = 0.1  # of the rare class, for a column that is set for it alone
LEAST_SHARE_OF_A_VALUE = 0.25  # more, because each of a column's values gets a try
VALUES_OF_AN_AMOUNT = 15
FEWEST_MARKED = 8  # units; fewer can fall so by chance
FEWEST_UNMARKED = 20
ALPHA = 1e-6  # that rows drawn at random would all be of the class
TELLS_APART = "alone tells the classes apart"


def find_leaks(data: Dataset, units: np.ndarray | None, allowed: Collection[str]) -> dict[str, str]:
    """By column, the evidence, as the middle of a sentence."""
    rows = data.some_rows(MOST_ROWS)
    labels = _Labels(data, rows, rows if units is None else units[rows])
    if len(labels.classes) < 2 or len(data.schema.features) < 2:  # an only column is what the task is about
        return {}
    suspects = [column.take(rows) for column in data.feature_columns(with_texts=True) if column.name not in allowed]
    evidence = {column.name: labels.evidence_against(column) for column in suspects}
    leaks = {name: text for name, text in evidence.items() if text}
    if TELLS_APART in leaks.values() and any(
        labels.auc(each) >= EASY_AUC for each in suspects if each.name not in leaks
    ):
        # The task is easy anyway, so it is no wonder that a measurement settles it.
        honest = {column.name for column in suspects if leaks.get(column.name) == TELLS_APART and _is_measured(column)}
        return {name: text for name, text in leaks.items() if name not in honest}
    return leaks


def _is_measured(column: Column) -> bool:
    """Whether it has many numbers, and no default that most rows have."""
    counts = np.unique(column.values, return_counts=True)[1]
    return column.kind == NUMBER and len(counts) > FEWEST_STEPS and counts.max() <= len(column.values) / 2


class _Labels:
    """The labels of the rows that are looked at, against which each column is held."""

    def __init__(self, data: Dataset, rows: np.ndarray, units: np.ndarray) -> None:
        present, self.y = np.unique(data.y[rows], return_inverse=True)
        self.classes = [data.classes[number] for number in present]
        self.counts = np.bincount(self.y)
        self.units = units
        self.unit_count = len(np.unique(units))
        self.ordinary_row = int(np.argmax(self.y == self.counts.argmax()))
        # Of more classes, an honest column often parts one from the rest, so a leak must part each.
        self.one_vs_rest = [self.y == number for number in (range(len(present)) if len(present) > 2 else [1])]

    def evidence_against(self, column: Column) -> str | None:
        codes, distinct = pd.factorize(column.values, use_na_sentinel=False)
        if self.unit_count >= FEWEST_UNMARKED and self.auc(column) >= SUSPECT_AUC:
            return TELLS_APART
        gaps = column.gaps
        if found := self._marked_class(~gaps, LEAST_SHARE_SET):
            return f"is set for {found}"
        if found := self._marked_class(gaps, LEAST_SHARE_OF_A_VALUE):
            return f"is empty for {found}"
        # Of more classes, one often has an honest trait of its own, so there it takes an amount.
        if len(self.classes) > 2 and len(distinct) < VALUES_OF_AN_AMOUNT:
            return None
        is_default = (codes == codes[self.ordinary_row]) | gaps  # such as 0 or "none"
        if found := self._marked_class(~is_default, LEAST_SHARE_SET):
            return f"is set for {found}"
        # The top of a scale from 1 to 10 may well have one class.
        is_a_scale = column.kind == NUMBER and FEWEST_STEPS <= len(distinct) < 2 * VALUES_OF_AN_AMOUNT
        if len(self.classes) > 2 or is_a_scale:
            return None
        found = self._marked_class(self._purest_value(codes), LEAST_SHARE_OF_A_VALUE, 2 * FEWEST_MARKED)
        return found and f"has one value for {found}"

    def _purest_value(self, codes: np.ndarray) -> np.ndarray:
        """The rows with the commonest of the values that nearly only the rarer class has, if there is one."""
        of_rarer_class = np.bincount(codes, self.y == self.counts.argmin())
        is_pure = of_rarer_class >= LEAST_PURITY * np.bincount(codes)
        return (codes == np.argmax(of_rarer_class * is_pure)) & is_pure.any()

    def _marked_class(self, is_marked: np.ndarray, least_share: float, fewest_units: int = FEWEST_MARKED) -> str | None:
        """In words, the part of one class that is marked, if the other classes' rows never are."""
        marked = np.bincount(self.y[is_marked], minlength=len(self.classes))
        number = int(marked.argmax())
        exceptions = marked.sum() - marked[number]
        others = len(self.y) - self.counts[number]
        most_exceptions = max(EXCEPTION_SHARE * others, EXCEPTIONS_AMONG_MARKED * marked[number])
        if exceptions > min(most_exceptions, (1 - LEAST_PURITY) * marked.sum(), EXCEPTIONS_AMONG_MARKED * others):
            return None
        share = marked[number] / self.counts[number]
        # A safe part of the largest class, such as the customers with a contract, is common and honest.
        if share < (0.5 if number == self.counts.argmax() else least_share) or others < FEWEST_UNMARKED:
            return None
        marked_units = len(np.unique(self.units[is_marked]))
        if marked_units < fewest_units or (self.counts[number] / len(self.y)) ** marked_units > ALPHA:
            return None
        return f"{share:.0%} of the '{self.classes[number]}' rows and {'nearly no' if exceptions else 'no'} others"

    def auc(self, column: Column) -> float:
        """The least AUC with which the column alone parts a class from the rest."""
        codes, distinct = pd.factorize(column.values, use_na_sentinel=False)
        if len(distinct) * UNITS_PER_VALUE <= self.unit_count:
            return min(
                _auc((np.bincount(codes, is_positive) / np.bincount(codes))[codes], is_positive)
                for is_positive in self.one_vs_rest
            )
        if column.kind == TEXT:
            return self._auc_of_words(column)
        if column.kind == CATEGORY or column.gaps.all():
            return 0.5
        values = column.values
        if column.gaps.any():
            values = np.where(column.gaps, np.nanmedian(values), values)
        return min(_auc(values, is_positive) for is_positive in self.one_vs_rest)

    def _auc_of_words(self, column: Column) -> float:
        """The least AUC of naive Bayes on the words, which learns from half of the units and scores the others."""
        rows = np.random.default_rng(0).permutation(len(self.y))[:MOST_TEXTS]
        texts = [set(split_words(column.categories[code])) if code >= 0 else set() for code in column.values[rows]]
        words = pd.factorize(np.array([word for text in texts for word in text], object))[0]
        text_of_word = np.arange(len(rows)).repeat([len(text) for text in texts])
        is_train = pd.factorize(self.units[rows])[0] % 2 == 0
        aucs = []
        for is_positive in (is_positive[rows] for is_positive in self.one_vs_rest):
            if np.bincount(2 * is_train + is_positive, minlength=4).min() < FEWEST_MARKED:
                return 0.5
            with_word, without = (
                np.bincount(words, (is_train & each)[text_of_word]) for each in (is_positive, ~is_positive)
            )
            usual = is_positive[is_train].mean()
            log_ratios = np.log((with_word / usual + 1) / (without / (1 - usual) + 1))
            scores = np.bincount(text_of_word, log_ratios[words], len(rows))
            aucs.append(column_auc.auc(scores[~is_train], is_positive[~is_train]))
        return min(aucs)


def _auc(scores: np.ndarray, is_positive: np.ndarray) -> float:
    """The AUC in its better direction."""
    auc = column_auc.auc(scores, is_positive)
    return max(auc, 1 - auc)

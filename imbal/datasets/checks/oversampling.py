"""A file that was over-sampled before imbal saw it, with blends or copies of a class's rows."""

from functools import cache

import numpy as np

from imbal.datasets.checks.appended_rows import appended_rows
from imbal.datasets.checks.synthetic_rows import SyntheticRows, rows_to_search
from imbal.datasets.dataset import Dataset
from imbal.datasets.schema import DURATION, NEW_ROW, NUMBER
from imbal.datasets.spec import DatasetSpec
from imbal.errors import counted, listing
from imbal.features import take_rows
from imbal.features.equal_rows import row_identities
from imbal.messages.option_hints import option
from imbal.messages.questions import SYNTHETIC_ROWS, Answer, Question, ask

MOST_OVERLOOKED = 0.2  # of what stays of a class. Beyond it, benchmarks/oversampling.py shows clearly inflated scores
# Shares of a class's different rows that are repeated. Random over-sampling to 1.7 times the size repeats half.
LEAST_SHARE_REPEATED = 0.5
MOST_SHARE_REPEATED_IN_OTHER_CLASS = 0.1
FEWEST_REPEATED = 10
MOST_SIZE_RATIO = 1.5  # of the repeated class to that other class
ORIGINAL = Answer("you have the file as it was before", {}, mend="use that, as imbal resamples within each fold")
DROP = Answer("they are to be left out", {"synthetic_rows": "drop"})
KEEP = Answer("they are real", {"synthetic_rows": "keep"})


def without_oversampling(data: Dataset, spec: DatasetSpec) -> Dataset:
    """Ask about synthetic rows, or leave them out if the user has said so."""
    if spec.synthetic_rows == "keep":
        return data
    is_added, evidence = _evidently_added(data)
    if is_added.any() and spec.synthetic_rows:
        return data.take(np.flatnonzero(~is_added)).with_warnings(f"left out {_by_class(data, is_added)} as added")
    if is_added.any():
        _ask(f"{_by_class(data, is_added)} {evidence}", ORIGINAL, DROP, KEEP)
        return data
    if NEW_ROW in data.schema.names and spec.base_rate is None:
        mend = f"If the sampler removed rows, give the class's true share with {option('base_rate', 'RATE')}"
        data = data.with_warnings(f"the column '{NEW_ROW}' shows that these rows were resampled. {mend}")
    columns = [column.values for column in data.feature_columns() if column.kind in (NUMBER, DURATION)]
    if len(columns) < 2:
        return _without_added_copies(data, spec)
    # Ready-made folds repeat their rows, which the search takes as one.
    rows = slice(None) if spec.synthetic_rows else rows_to_search(columns, data.y)
    search = SyntheticRows(np.column_stack([column[rows] for column in columns]), data.y[rows])
    shares = search.oversampled_classes()
    if not shares:
        return _without_added_copies(data, spec)
    if not spec.synthetic_rows:
        found = listing(f"{share:.0%} of the '{data.classes[label]}' rows" for label, share in shares.items())
        _ask(f"about {found} lie between two others of their class, as SMOTE makes them", ORIGINAL, DROP, KEEP)
        return data

    removals = {data.classes[label]: search.removal(label) for label in shares}
    unclear = [name for name, removal in removals.items() if removal.overlooked > MOST_OVERLOOKED]
    if unclear:
        names = listing(map(repr, unclear))
        _ask(f"the columns are too few or too coarse to find all the synthetic rows of {names}", ORIGINAL, KEEP)
    is_synthetic = np.any([removal.is_synthetic for removal in removals.values()], axis=0)
    left_out = _by_class(data, is_synthetic)
    return data.take(np.flatnonzero(~is_synthetic)).with_warnings(f"left out {left_out} as synthetic")


def _evidently_added(data: Dataset) -> tuple[np.ndarray, str]:
    """Mark the rows that the file's own mark or their place shows to be a sampler's, and say which of the two does."""
    for column in data.left_out:
        if column.name == NEW_ROW:
            return column.values == 1, f"were added by a sampler, as '{NEW_ROW}' shows"
    is_added = np.zeros(len(data.y), bool)
    if len(data.official) < 2:  # ready-made folds repeat all rows
        rows = data.first_training_rows  # which come first
        is_added[rows] = appended_rows(data.y[rows], list(data.feature_columns(with_texts=True)))
    return is_added, "stand in a block at the end, and look like those that an over-sampler adds there"


def _by_class(data: Dataset, is_counted: np.ndarray) -> str:
    counts = enumerate(np.bincount(data.y[is_counted]))
    return listing(f"{counted(int(count), 'row')} of '{data.classes[label]}'" for label, count in counts if count)


def _without_added_copies(data: Dataset, spec: DatasetSpec) -> Dataset:
    """The same for random over-sampling. Copies stay in one fold, but they still raise the class's share."""
    is_added = _added_copies(data)
    if not is_added.any():
        return data.with_warnings("found no synthetic rows to leave out") if spec.synthetic_rows else data
    found = _by_class(data, is_added)
    if spec.synthetic_rows:
        return data.take(np.flatnonzero(~is_added)).with_warnings(f"left out {found} as copies")
    if spec.base_rate is None and data.row_weights is None:  # either of which gives the true share
        doubt = (
            f"{found} repeat others of their class, as random over-sampling leaves them. "
            "The class would then seem commoner than it is, and its precision far too high"
        )
        ask(Question(doubt, (ORIGINAL, DROP, KEEP), SYNTHETIC_ROWS, inflates_scores=True))
    return data


def _added_copies(data: Dataset) -> np.ndarray:
    """Which rows are further copies, in the classes that are mostly repeated while a class as large is not."""
    is_added = np.zeros(len(data.y), bool)
    if len(data.official) > 1:  # ready-made folds repeat all rows
        return is_added

    @cache
    def different_rows(label: int) -> tuple[np.ndarray, np.ndarray]:
        """One copy of each different row of the class, and whether it is repeated."""
        # Keeping each first copy would crowd the class into the top of a shuffled file, which looks like drift.
        rows = np.random.default_rng(0).permutation(np.flatnonzero(data.y == label))
        identities = row_identities(take_rows(data.X, rows))
        _, first, sizes = np.unique(identities, return_index=True, return_counts=True)
        return rows[first], sizes > 1

    counts = np.bincount(data.y)
    for label in np.flatnonzero(counts >= 2 * FEWEST_REPEATED):
        # A far larger class repeats more rows by chance alone, and over-sampling makes none.
        others = [other for other in np.flatnonzero(MOST_SIZE_RATIO * counts >= counts[label]) if other != label]
        if not others:
            continue
        kept_rows, is_repeated = different_rows(label)
        if is_repeated.sum() < max(LEAST_SHARE_REPEATED * len(kept_rows), FEWEST_REPEATED):
            continue
        if any(different_rows(other)[1].mean() <= MOST_SHARE_REPEATED_IN_OTHER_CLASS for other in others):
            is_added[data.y == label] = True
            is_added[kept_rows] = False
    return is_added


def _ask(finding: str, *answers: Answer) -> None:
    doubt = f"{finding}. Test rows would then be blends or copies of training rows, and score far too well"
    ask(Question(doubt, answers, SYNTHETIC_ROWS, inflates_scores=True))

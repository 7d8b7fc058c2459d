"""A file that was over-sampled before imbal saw it, so that its test rows would be blends of its training rows."""

import numpy as np

from imbal.datasets.checks.synthetic_rows import SyntheticRows, rows_to_search
from imbal.datasets.dataset import Dataset
from imbal.datasets.schema import DURATION, NUMBER
from imbal.datasets.spec import DatasetSpec
from imbal.errors import counted, listing
from imbal.messages.questions import SYNTHETIC_ROWS, Answer, Question, ask

MOST_OVERLOOKED = 0.2  # of what stays of a class. Beyond it, benchmarks/oversampling.py shows clearly inflated scores
ORIGINAL = Answer("you have the file as it was before", {}, mend="use that, as imbal resamples within each fold")
DROP = Answer("they are to be left out", {"synthetic_rows": "drop"})
KEEP = Answer("they are real", {"synthetic_rows": "keep"})


def without_oversampling(data: Dataset, spec: DatasetSpec) -> Dataset:
    """Ask about synthetic rows, or leave them out if the user has said so."""
    columns = [column.values for column in data.feature_columns() if column.kind in (NUMBER, DURATION)]
    if spec.synthetic_rows == "keep" or len(columns) < 2:
        return data
    # Ready-made folds repeat their rows, which the search takes as one.
    rows = slice(None) if spec.synthetic_rows else rows_to_search(columns, data.y)
    search = SyntheticRows(np.column_stack([column[rows] for column in columns]), data.y[rows])
    shares = search.oversampled_classes()
    if not shares:
        return data.with_warnings("found no synthetic rows to leave out") if spec.synthetic_rows else data
    if not spec.synthetic_rows:
        found = listing(f"{share:.0%} of the '{data.classes[label]}' rows" for label, share in shares.items())
        _ask(f"about {found} lie between two others of their class, as SMOTE makes them", ORIGINAL, DROP, KEEP)
        return data

    removals = {data.classes[label]: search.removal(label) for label in shares}
    if unclear := [name for name, removal in removals.items() if removal.overlooked > MOST_OVERLOOKED]:
        names = listing(map(repr, unclear))
        _ask(f"the columns are too few or too coarse to find all the synthetic rows of {names}", ORIGINAL, KEEP)
    is_synthetic = np.any([removal.is_synthetic for removal in removals.values()], axis=0)
    left_out = listing(f"{counted(int(each.is_synthetic.sum()), 'row')} of '{name}'" for name, each in removals.items())
    return data.take(np.flatnonzero(~is_synthetic)).with_warnings(f"left out {left_out} as synthetic")


def _ask(finding: str, *answers: Answer) -> None:
    doubt = f"{finding}. Test rows would then be blends of training rows, and score far too well"
    ask(Question(doubt, answers, SYNTHETIC_ROWS, inflates_scores=True))

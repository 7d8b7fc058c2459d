"""What the report says of a data set beyond its counts: a view of it, and the types of its minority rows."""

import logging
import warnings

import numpy as np

from imbal.datasets.dataset import Dataset
from imbal.experiment.preparing import Preparation, prepare
from imbal.experiment.views import some_of_each_class, two_dimensions
from imbal.foreign.calling import what_failed
from imbal.matrices import Matrix, mean_and_spread, without_empty_columns
from imbal.methods.fold import Fold
from imbal.methods.samplers.synthetic import neighbours
from imbal.results.folder import Folder, Portrait

TYPES = ("safe", "borderline", "rare", "outlying")
NEIGHBOURS = 5
MOST_ROWS_TYPED = 1000
log = logging.getLogger(__name__)


def minority_types(name: str, data: Dataset, folder: Folder) -> dict[str, float] | None:
    """From the folder's portrait of the data set, which is made if it is absent or damaged. It never fails a run."""
    try:
        portrait = Portrait.read(folder.view(data.fingerprint))
        if portrait is None or portrait.types is None:
            with warnings.catch_warnings(action="ignore"):
                portrait = _portrait(data)
            folder.save_view(data.fingerprint, portrait)
        assert portrait.types is not None
        return dict(zip(TYPES, portrait.types.round(4).tolist(), strict=True))
    except Exception as error:  # of memory, or of the data's scale
        log.warning("%s: the report will have no view of it (%s).", name, what_failed(error))
        return None


def _portrait(data: Dataset) -> Portrait:
    own = np.sort(data.own_rows)
    fold = prepare(data, own, 0, Preparation()).fold.narrowed()
    rows = some_of_each_class(fold.y)
    return Portrait(two_dimensions(fold.X[rows]), data.y[own[rows]], type_shares(fold))


def type_shares(fold: Fold) -> np.ndarray:
    """Napierała and Stefanowski (2016), by how many of a minority row's five neighbours are of its class.

    With four or five it is safe, with two or three borderline, and with none outlying. With one it is rare,
    unless that neighbour has two or more of its own, which makes it borderline.
    """
    X, rows = _for_distances(fold), fold.minority_rows
    rows = rows[:: -(-len(rows) // MOST_ROWS_TYPED)]
    near, alike = _near_and_alike(X, fold.y, rows)
    types = np.array([3, 2, 1, 1, 0, 0])[alike.sum(axis=1)]
    if (lonely := types == 2).any():
        has_company = _near_and_alike(X, fold.y, near[lonely][alike[lonely]])[1].sum(axis=1) >= 2
        types[lonely] = np.where(has_company, 1, 2)
    return np.bincount(types, minlength=len(TYPES)) / len(rows)


def _near_and_alike(X: Matrix, y: np.ndarray, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    near = neighbours(X, rows, min(NEIGHBOURS, len(y) - 1))
    return near, y[near] == y[rows, None]


def _for_distances(fold: Fold) -> Matrix:
    """Features whose Euclidean distance is the HVDM: numbers in units of four sd, and categories as class shares."""
    if fold.is_sparse:
        return without_empty_columns(fold.X)
    numbers = fold.X[:, : sum(not span.is_category for span in fold.spans)]
    mean, spread = mean_and_spread(numbers) if numbers.size else (0, 1)
    blocks, classes = [(numbers - mean) / (4 * spread)], np.eye(fold.n_classes)[fold.y]
    for one_hot in (fold.X[:, span.features] for span in fold.spans if span.is_category):
        blocks.append(one_hot @ (one_hot.T @ classes / np.maximum(one_hot.sum(axis=0), 1)[:, None]))
    return np.hstack(blocks) if len(blocks) > 1 else blocks[0]

"""Made-up rows that stand for those of training, so that a model needs to hold none of them to give reasons.

Each column follows its training profile, whatever the other columns are.
"""

import numpy as np
import pandas as pd
from scipy.special import ndtri

from imbal.arrays.matrices import are_whole
from imbal.datasets.drift.profile import LEVELS, Categories, Numbers
from imbal.datasets.parsing.categories import GAP
from imbal.datasets.schema import CATEGORY, NUMBER, TEXT
from imbal.features.derived import Columns, Values
from imbal.features.tabular import TableEncoder
from imbal.models.fitted_model import FittedModel

UNSEEN = "\uffff"  # a category that no model knows. It stands for those that the profile does not name


def background_rows(fitted: FittedModel, count: int) -> Columns:
    """Give a Latin hypercube sample: each column has evenly spaced quantiles, in a random order of its own."""
    encoder = fitted.encoder
    assert isinstance(encoder, TableEncoder)
    kinds = list(fitted.schema.features.values()) or [NUMBER] * len(encoder.medians)
    levels = (np.arange(count) + 0.5) / count
    columns: Columns = []
    if fitted.profile is None:
        columns = _from_encoder(encoder, kinds, levels)
    else:
        for known, kind in zip(fitted.profile.columns, kinds, strict=True):
            if isinstance(known, Numbers):
                columns.append(_numbers(known, fitted.profile.rows_profiled, levels))
            elif kind == CATEGORY:
                columns.append(_categories(known, levels))
            else:  # a free text has no usual value
                columns.append(pd.Categorical([GAP] * count))
    rng = np.random.default_rng(0)
    return [column[rng.permutation(count)] for column in columns]


def _from_encoder(encoder: TableEncoder, kinds: list, levels: np.ndarray) -> Columns:
    """A model of format 1 has no profile. It knows the medians of the numbers, and the names of the categories."""
    medians = iter(encoder.medians)
    names = iter(encoder.categories)

    def column(kind: str) -> Values:
        if kind in (CATEGORY, TEXT):
            return pd.Categorical(np.resize(np.array(next(names) or [GAP], object), len(levels)))
        return np.full(len(levels), next(medians))

    return [column(kind) for kind in kinds]


def _categories(known: Categories, levels: np.ndarray) -> pd.Categorical:
    names = np.array([*known.shares, GAP, UNSEEN], object)
    ends = np.cumsum([*known.shares.values(), known.empty])
    return pd.Categorical(names[ends.searchsorted(levels)])


def _numbers(known: Numbers, rows: int, levels: np.ndarray) -> np.ndarray:
    """The lowest levels go to the values other than 0, the next to 0, and the highest to gaps."""
    nonzero_share = known.count / rows
    values = np.where(levels < 1 - known.empty, 0.0, np.nan)
    is_nonzero = levels < nonzero_share
    if is_nonzero.any():
        values[is_nonzero] = _quantiles(known, levels[is_nonzero] / nonzero_share)
    return values


def _quantiles(known: Numbers, levels: np.ndarray) -> np.ndarray:
    """Interpolate as if the values were log-normal, since a straight line to the last one would fill a long tail."""
    quantiles = np.array(known.quantiles)
    below, above = np.split(np.array(known.shares), 2)
    shares = np.sort(np.append(below, 1 - above)).clip(LEVELS[0], LEVELS[-1])  # a value that many rows have has two
    ends = quantiles.repeat(2)
    position = np.interp(ndtri(levels), ndtri(shares), np.arange(len(ends)))
    lower = ends[np.floor(position).astype(int)]
    upper = ends[np.ceil(position).astype(int)]
    fraction = position % 1
    has_one_sign = np.sign(lower) * np.sign(upper) > 0
    ratio = np.divide(upper, lower, out=np.ones(len(levels)), where=has_one_sign)
    values = np.where(has_one_sign, lower * ratio**fraction, lower + (upper - lower) * fraction)
    return values.round() if are_whole(quantiles) else values

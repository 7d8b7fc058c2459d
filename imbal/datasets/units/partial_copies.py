"""Near-copies that are equal in some columns and differ in the others, as one customer's monthly rows do."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import pandas as pd

from imbal.datasets.units.exact_copies import beyond_chance, chance_twins, codes_of
from imbal.datasets.units.neighbours import FEWEST_SETS, MOST_ROWS_SAMPLED, PROBES, Column, balanced_sample
from imbal.datasets.units.partitions import joined, only, share_labels

SPARE_SURPRISE = 3  # beyond that of a row's best match by chance, as a natural logarithm
USUAL_AGREEMENT = 0.8  # a column that is equal in so many of the likest pairs is a fixed one
FEWEST_PAIRS = 3  # that suggest a choice of columns
MOST_CHOICES = 24
MOST_ROWS_MATCHED = 2_000_000  # over all choices, so a long table has fewer
MOST_FALSE_SHARE = 0.1  # lower than for whole rows, because the columns were searched for
MOST_DECOYS_MATCHED = 0.25  # for each true match

Choice = frozenset[int]  # of the columns that stay fixed


def snapshots(columns: list[Column], y: np.ndarray) -> np.ndarray:
    """A number per row, which is equal for rows that agree on more than chance allows. The rows must all differ.

    A sample shows which columns stay fixed, and all rows are then matched on those.
    """
    sample = balanced_sample(y, MOST_ROWS_SAMPLED)
    sampled = [codes_of(column[sample], in_order=True) for column in columns]
    sets = np.arange(len(y))
    matched: list[Choice] = []
    for choice in _choices_of_columns(sampled, y[sample]):
        if any(earlier <= choice for earlier in matched):
            continue
        fixed = [sampled[number] for number in choice]
        if not _outmatch_decoys(fixed):
            continue
        in_sample = _matching(fixed)
        if (np.bincount(in_sample) > 1).sum() < FEWEST_SETS / 2 or not share_labels(in_sample, y[sample]):
            continue
        is_whole = len(sample) == len(y)
        sets = joined(sets, in_sample if is_whole else _matching([codes_of(columns[number]) for number in choice]))
        matched.append(choice)
        if len(matched) * len(y) >= MOST_ROWS_MATCHED:
            break
    return sets


def _choices_of_columns(columns: Sequence[np.ndarray], y: np.ndarray) -> list[Choice]:
    """The columns on which the likest pairs of rows usually agree, and then those on which several of them do."""
    agreements = _agreements_of_likest_pairs(columns, y)
    if len(agreements) < FEWEST_PAIRS:
        return []
    usual = frozenset(np.flatnonzero(agreements.mean(axis=0) >= USUAL_AGREEMENT).tolist())
    tally = Counter(frozenset(np.flatnonzero(agreement).tolist()) for agreement in agreements)
    common = [choice for choice, pairs in tally.most_common(MOST_CHOICES) if pairs >= FEWEST_PAIRS]
    # One column alone is an id, which the checks look for. Columns that never vary fix nothing.
    varied = {number for number, codes in enumerate(columns) if codes.any()}
    return [choice for choice in (usual, *common) if len(choice & varied) > 1]


def _agreements_of_likest_pairs(columns: Sequence[np.ndarray], y: np.ndarray) -> np.ndarray:
    """Pairs × columns: where a probe and its likest row are equal, for the pairs that are surprisingly alike."""
    probes = balanced_sample(y, PROBES)
    surprise = np.zeros((len(probes), len(y)), np.float32)
    for codes in columns:
        of_value = -np.log(np.bincount(codes) / len(codes))
        for place, code in enumerate(codes[probes]):
            surprise[place] += (codes == code) * np.float32(of_value[code])
    surprise[np.arange(len(probes)), probes] = -1
    likest = surprise.argmax(axis=1)
    is_surprising = surprise.max(axis=1) > np.log(len(y)) + SPARE_SURPRISE
    return np.column_stack([codes[probes] == codes[likest] for codes in columns])[is_surprising]


def _outmatch_decoys(columns: Sequence[np.ndarray]) -> bool:
    """Whether rows match far more often than they would with the next value in their finest column.

    Measurements that go together, such as length and width, match a decoy as often as they match each other.
    """
    *coarser, finest = sorted(columns, key=np.max)
    hashes = _hashes([*coarser, finest])
    decoys = _hashes([*coarser, (finest + 1) % (finest.max() + 1)])
    different, sizes = np.unique(hashes, return_counts=True)
    return np.isin(np.unique(decoys), different).sum() < MOST_DECOYS_MATCHED * (sizes > 1).sum()


def _matching(columns: Sequence[np.ndarray]) -> np.ndarray:
    """A number per row, which is equal for rows that agree on these columns, and not by chance."""
    identity = pd.factorize(_hashes(columns))[0]
    sizes = np.bincount(identity)
    first_rows = np.unique(identity, return_index=True)[1]
    twins = chance_twins([codes[first_rows] for codes in columns], sizes)
    twins /= np.median(sizes)  # where most customers have four rows, four twins are one stranger
    return only(identity, beyond_chance(twins, sizes, MOST_FALSE_SHARE))


def _hashes(columns: Sequence[np.ndarray]) -> np.ndarray:
    return pd.util.hash_pandas_object(pd.DataFrame(dict(enumerate(columns)), copy=False), index=False).to_numpy()

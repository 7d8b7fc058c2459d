"""Near-copies that are equal in some columns and differ in the others, as one customer's monthly rows do."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import pandas as pd

from imbal.datasets.units.exact_copies import benjamini_hochberg, codes_of
from imbal.datasets.units.neighbours import FEWEST_SETS, MOST_ROWS_SAMPLED, PROBES, balanced_sample
from imbal.datasets.units.partitions import merged_sets, selected_sets, share_labels
from imbal.features.derived import Values
from imbal.features.equal_rows import expected_duplicates

SURPRISAL_MARGIN = 3  # beyond that of a row's best match by chance, as a natural logarithm
USUAL_AGREEMENT = 0.8  # a column that is equal in so many of the most similar pairs is a fixed one
FEWEST_PAIRS = 3  # that suggest a choice of columns
MOST_COLUMN_SETS = 24
MOST_ROWS_MATCHED = 2_000_000  # over all choices, so a long table has fewer
FALSE_DISCOVERY_RATE = 0.1  # lower than for whole rows, because the columns were searched for
MOST_DECOYS_MATCHED = 0.25  # for each true match

ColumnSet = frozenset[int]  # of the columns that stay fixed


def partial_copies(columns: list[Values], y: np.ndarray) -> np.ndarray:
    """A number per row, which is equal for rows that agree on more than chance allows. The rows must all differ.

    A sample shows which columns stay fixed, and all rows are then matched on those.
    """
    sample = balanced_sample(y, MOST_ROWS_SAMPLED)
    sampled = [codes_of(column[sample], in_order=True) for column in columns]
    sets = np.arange(len(y))
    matched: list[ColumnSet] = []
    for fixed_columns in _candidate_column_sets(sampled, y[sample]):
        if any(earlier <= fixed_columns for earlier in matched):
            continue
        fixed = [sampled[number] for number in fixed_columns]
        if not _outmatch_decoys(fixed):
            continue
        in_sample = _matching(fixed)
        if (np.bincount(in_sample) > 1).sum() < FEWEST_SETS / 2 or not share_labels(in_sample, y[sample]):
            continue
        is_whole = len(sample) == len(y)
        sets = merged_sets(
            sets, in_sample if is_whole else _matching([codes_of(columns[number]) for number in fixed_columns])
        )
        matched.append(fixed_columns)
        if len(matched) * len(y) >= MOST_ROWS_MATCHED:
            break
    return sets


def _candidate_column_sets(columns: Sequence[np.ndarray], y: np.ndarray) -> list[ColumnSet]:
    """The columns on which the most similar pairs of rows usually agree, and then those on which several of them do."""
    agreements = _agreements_of_similar_pairs(columns, y)
    if len(agreements) < FEWEST_PAIRS:
        return []
    usual = frozenset(np.flatnonzero(agreements.mean(axis=0) >= USUAL_AGREEMENT).tolist())
    tally = Counter(frozenset(np.flatnonzero(agreement).tolist()) for agreement in agreements)
    common = [fixed_columns for fixed_columns, pairs in tally.most_common(MOST_COLUMN_SETS) if pairs >= FEWEST_PAIRS]
    # One column alone is an id, which the checks look for. Columns that never vary fix nothing.
    varied = {number for number, codes in enumerate(columns) if codes.any()}
    return [fixed_columns for fixed_columns in (usual, *common) if len(fixed_columns & varied) > 1]


def _agreements_of_similar_pairs(columns: Sequence[np.ndarray], y: np.ndarray) -> np.ndarray:
    """Pairs × columns: where a probe and its most similar row are equal, for the pairs that are surprisingly alike."""
    probes = balanced_sample(y, PROBES)
    surprisal = np.zeros((len(probes), len(y)), np.float32)
    for codes in columns:
        of_value = -np.log(np.bincount(codes) / len(codes))
        for place, code in enumerate(codes[probes]):
            surprisal[place] += (codes == code) * np.float32(of_value[code])
    surprisal[np.arange(len(probes)), probes] = -1
    most_similar = surprisal.argmax(axis=1)
    is_surprising = surprisal.max(axis=1) > np.log(len(y)) + SURPRISAL_MARGIN
    return np.column_stack([codes[probes] == codes[most_similar] for codes in columns])[is_surprising]


def _outmatch_decoys(columns: Sequence[np.ndarray]) -> bool:
    """Whether rows match far more often than they would with the next value in their finest column.

    Measurements that go together, such as length and width, match a decoy as often as they match each other.
    """
    *coarser, finest = sorted(columns, key=np.max)
    hashes = _hashes([*coarser, finest])
    decoys = _hashes([*coarser, (finest + 1) % (finest.max() + 1)])
    different, sizes = np.unique(hashes, return_counts=True)
    return pd.Index(different).isin(decoys).sum() < MOST_DECOYS_MATCHED * (sizes > 1).sum()


def _matching(columns: Sequence[np.ndarray]) -> np.ndarray:
    """A number per row, which is equal for rows that agree on these columns, and not by chance."""
    identity = pd.factorize(_hashes(columns))[0]
    sizes = np.bincount(identity)
    first_rows = np.unique(identity, return_index=True)[1]
    expected = expected_duplicates([codes[first_rows] for codes in columns], sizes)
    expected /= np.median(sizes)  # where most customers have four rows, four duplicates are one other customer
    return selected_sets(identity, benjamini_hochberg(expected, sizes, FALSE_DISCOVERY_RATE))


def _hashes(columns: Sequence[np.ndarray]) -> np.ndarray:
    return pd.util.hash_pandas_object(pd.DataFrame(dict(enumerate(columns)), copy=False), index=False).to_numpy()

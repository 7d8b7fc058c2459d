"""What boosting computes row by row: the layout of the buckets, the sample, and the gradients."""

import numpy as np
from numba import boolean, float64, int64, uint8, uint32, uint64

from imbal.trees.compiling import index, kernel, reads, signed, writes
from imbal.trees.histograms import LANES


@kernel(reads(uint8, 2), reads(int64), writes(uint64, 2))
def fill_words(columns: np.ndarray, features: np.ndarray, words: np.ndarray) -> None:
    for place in range(len(features)):
        column = columns[features[place]]
        word = words[place // LANES]
        shift = index(8 * (place % LANES))
        kept = ~index(0) if shift else index(0)
        for row in range(index(len(column))):
            word[row] = word[row] & kept | index(2 * column[row]) << shift


@kernel(uint64, int64, int64, float64, writes(uint32), writes(uint32))
def draw_rows(key: np.uint64, first: int, step: int, share: float, order: np.ndarray, spare: np.ndarray) -> int:
    """Put each row at the front of `order` with chance `share`, and return how many are there.

    A row's lot is a hash (SplitMix64) of its number in the whole bag, so it is the same in any shard.
    """
    if share >= 1:
        for row in range(index(len(order))):
            order[row] = row
        return len(order)
    drawn = index(0)
    limit = index(share * 2.0**32)
    for row in range(index(len(order))):
        z = key + (index(first) + row * index(step)) * np.uint64(0x9E3779B97F4A7C15)
        z = (z ^ z >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
        z = (z ^ z >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
        order[drawn] = spare[row - drawn] = row
        drawn += index(z >> np.uint64(32) < limit)
    for i in range(index(len(order)) - drawn):
        order[drawn + i] = spare[i]
    return signed(drawn)


@kernel(reads(float64), reads(float64), reads(boolean), reads(float64), float64, float64, int64, writes(int64))
def fill_pairs(
    odds: np.ndarray,
    all_odds: np.ndarray,
    is_class: np.ndarray,
    weights: np.ndarray,
    gradient_unit: float,
    hessian_unit: float,
    count_bits: int,
    pairs: np.ndarray,
) -> None:
    """Write each row's gradient of the log loss for one class, and then its Hessian packed with a count of 1."""
    to_gradient = 1 / gradient_unit
    to_hessian = 1 / hessian_unit
    for row in range(index(len(odds))):
        probability = odds[row] / all_odds[row]
        pairs[row + row] = signed((probability - is_class[row]) * weights[row] * to_gradient)
        hessian = probability * (1 - probability) * weights[row]
        pairs[row + row + index(1)] = signed(hessian * to_hessian + 0.5) << count_bits | 1

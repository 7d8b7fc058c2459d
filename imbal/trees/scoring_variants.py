"""Walk variants of dense rows down trees. A variant differs from its row in a few features.

It follows its row's path until a node asks for one of those features and sends it the other way. Only from there is
it walked by itself. So the work depends on the length of the paths, and hardly on the number of variants.
"""

import numpy as np
from numba import float64, int64, uint32

from imbal.arrays.matrices import Variants
from imbal.trees.compiling import NODES, index, kernel, pasted, reads, writes
from imbal.trees.trees import Trees, as_floats

BLOCK = 64  # rows that pass one tree while it is in the cache
VARIANTS_AT_ONCE = 512  # each has a table as long as the features


def variant_totals(trees: Trees, variants: Variants) -> np.ndarray:
    """Give what `trees.totals` would for each row's variants in turn, but for rounding."""
    if variants.shape[1] != trees.n_features:  # the kernel does not check its bounds
        raise ValueError(f"The trees were grown on {trees.n_features} features, not {variants.shape[1]}.")
    starts = range(0, variants.count, VARIANTS_AT_ONCE)
    parts = [_totals(trees, variants, start, min(start + VARIANTS_AT_ONCE, variants.count)) for start in starts]
    return np.concatenate(parts, axis=1).reshape(variants.shape[0], -1)


def _totals(trees: Trees, variants: Variants, start: int, stop: int) -> np.ndarray:
    """Give rows × variants × outputs, for a range of the variants."""
    rows, width = variants.X.shape
    count = stop - start
    changes = np.flatnonzero((variants.owners >= start) & (variants.owners < stop))
    changes = changes[np.argsort(variants.features[changes], kind="stable")]
    features = variants.features[changes]
    owners = (variants.owners[changes] - start).astype(np.uint32)
    first_changes = np.searchsorted(features, np.arange(width + 1)).astype(np.uint32)

    # A row's changed values stand after its own, and `places` says where each variant finds each feature.
    data = as_floats(np.hstack([variants.X, variants.values[:, changes]]))
    places = np.tile(np.arange(width, dtype=np.uint32), (count, 1))
    places[owners, features] = width + np.arange(len(changes))

    own = np.zeros((rows, trees.values.shape[1]))
    moves = np.zeros((rows, count, trees.values.shape[1]))
    scratch = np.zeros((6, BLOCK * count + 1), np.uint32)
    arrays = np.ascontiguousarray(trees.nodes), as_floats(trees.values), np.ascontiguousarray(trees.roots)
    _add_leaves(*arrays, data, places, first_changes, owners, scratch, own, moves)
    moves += own[:, None]
    return moves


@pasted
def _find_departures(
    nodes: np.ndarray, data: np.ndarray, first_changes: np.ndarray, owners: np.ndarray, scratch: np.ndarray
) -> int:
    """Walk each row to its leaf, and list the variants that leave its path, each with its first node off it."""
    row_of = scratch[0]
    variant_of = scratch[1]
    node_of = scratch[2]
    leaves = scratch[4]
    left_in_row = scratch[5]  # for each variant, one more than the last row whose path it has left
    width = index(len(first_changes) - 1)
    for change in range(index(len(owners))):
        left_in_row[owners[change]] = 0
    count = index(0)
    for row in range(index(len(data))):
        place = index(0)
        mark = row + index(1)
        while nodes[place].left:
            node = nodes[place]
            feature = index(node.feature)
            threshold = node.threshold
            goes_right = data[row, feature] > threshold
            other_child = index(node.left) + index(not goes_right)
            for change in range(index(first_changes[feature]), index(first_changes[feature + index(1)])):
                variant = owners[change]
                last = index(left_in_row[variant])
                departs = ((data[row, width + change] > threshold) != goes_right) & (last != mark)
                left_in_row[variant] = max(last, mark * index(departs))
                row_of[count] = row
                variant_of[count] = variant
                node_of[count] = other_child
                count += index(departs)  # without a branch, which could not be foreseen
            place = index(node.left) + index(goes_right)
        leaves[row] = place
    return count


@pasted
def _walk_on(nodes: np.ndarray, data: np.ndarray, places: np.ndarray, scratch: np.ndarray, departures: int) -> None:
    """Take each departure to its leaf. All take a step in turn, so that none waits for memory alone."""
    row_of = scratch[0]
    variant_of = scratch[1]
    node_of = scratch[2]
    walking = scratch[3]
    count = index(0)
    for walk in range(departures):
        walking[count] = walk
        count += index(nodes[node_of[walk]].left > 0)
    while count:
        kept = index(0)
        for turn in range(count):
            walk = walking[turn]
            node = nodes[node_of[walk]]
            value = data[row_of[walk], places[variant_of[walk], node.feature]]
            child = index(node.left) + index(value > node.threshold)
            node_of[walk] = child
            walking[kept] = walk
            kept += index(nodes[child].left > 0)
        count = kept


@kernel(
    NODES,
    reads(float64, 2),
    reads(int64),
    reads(float64, 2),
    reads(uint32, 2),
    reads(uint32),
    reads(uint32),
    writes(uint32, 2),
    writes(float64, 2),
    writes(float64, 3),
)
def _add_leaves(
    nodes: np.ndarray,
    values: np.ndarray,
    roots: np.ndarray,
    data: np.ndarray,
    places: np.ndarray,
    first_changes: np.ndarray,
    owners: np.ndarray,
    scratch: np.ndarray,
    own: np.ndarray,
    moves: np.ndarray,
) -> None:
    """Add up each row's `own` leaves, and the `moves` from them to those of its variants."""
    row_of = scratch[0]
    variant_of = scratch[1]
    node_of = scratch[2]
    leaves = scratch[4]
    for start in range(0, len(data), BLOCK):
        block = data[start : start + BLOCK]
        for root in roots:
            departures = _find_departures(nodes[root:], block, first_changes, owners, scratch)
            _walk_on(nodes[root:], block, places, scratch, departures)
            for output in range(index(values.shape[1])):
                for row in range(index(len(block))):
                    own[index(start) + row, output] += values[index(root) + leaves[row], output]
                for walk in range(departures):
                    row = index(row_of[walk])
                    move = values[index(root) + node_of[walk], output] - values[index(root) + leaves[row], output]
                    moves[index(start) + row, variant_of[walk], output] += move

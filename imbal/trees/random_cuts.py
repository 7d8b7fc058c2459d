"""Grow one extremely randomised tree (Geurts, Ernst and Wehenkel, 2006).

A node draws one cut per feature, evenly between its extremes, and takes the best. One pass over its rows fetches four
features, and the rest works on blocks of 64. A large node fetches buckets, and reads only the values in three of
them. A node's rows stand class after class, so nothing looks at a label.
"""

from typing import NamedTuple

import numpy as np

from imbal.trees.buckets import FINE_BUCKETS, bucket_of
from imbal.trees.compiling import apart, index, inner, on_demand, pasted, signed
from imbal.trees.feature_draws import Draws, draw_bits, draw_feature, new_draws, wants_more
from imbal.trees.intrinsics import BLOCK, are_at_most, block_max, block_min
from imbal.trees.node_rows import (
    NONE,
    TREE_ARGUMENTS,
    WORD,
    Column,
    Rows,
    Table,
    count_between,
    extremes_in,
    has,
    mark_left,
    partition,
    present,
)
from imbal.trees.nodes import NODE

LANES = 4  # features that are drawn together, and whose values one pass fetches
WORTH_BUCKETS = 2048  # rows; a smaller node would spend longer on looking up edges than buckets save
DEEPEST = 64  # nodes that can wait at once, since the smaller child goes first


class Search(NamedTuple):
    min_leaf: int
    sizes: np.ndarray  # of the classes that the node has: their rows
    totals: np.ndarray  # beside `sizes`: their weights
    left: np.ndarray  # beside `sizes`: their weights left of the cut
    values: np.ndarray  # lanes × the node's rows
    buckets: np.ndarray  # likewise
    is_left: np.ndarray  # two sets of rows: of the best cut so far, and of the one that is tried


class Node(NamedTuple):
    start: np.uint64
    end: np.uint64
    classes: int  # how many are present
    weight: float
    perfect: float  # the gain of leaving no impurity


class Waiting(NamedTuple):
    """A stack of the nodes that are yet to be grown."""

    starts: np.ndarray
    sizes: np.ndarray  # nodes × classes
    places: np.ndarray  # in the tree
    depths: np.ndarray


class Split(NamedTuple):
    feature: int  # or -1
    gain: float
    cut: float  # values up to this go left
    marked_in: int  # which set of `is_left` has its rows


# The search.


@inner
def _cut_between(low: float, high: float, bits: np.uint64) -> float:
    """Give NaN if the two are equal."""
    share = signed(bits) / 2.0**32
    cut = low * (1 - share) + high * share
    cut = cut if (low <= cut) & (cut < high) else low  # rounding can push it out
    return cut if low < high else np.nan


@inner
def _extremes(items: np.ndarray, rows: np.ndarray) -> tuple[float, float]:
    """Give the least and the greatest of the rows' values or buckets."""
    low = high = items[0]
    for at in range(NONE, index(len(rows)), WORD):
        low = min(low, block_min(items, at, present(rows, at)))
        high = max(high, block_max(items, at, present(rows, at)))
    return low, high


@apart
def _fetch(matrix: np.ndarray, rows: np.ndarray, features: np.ndarray, found: np.ndarray) -> None:
    """Fetch the values or the buckets of up to LANES features. One alone would mostly wait for memory."""
    last = len(features) - 1
    a = features[0]
    b = features[min(1, last)]
    c = features[min(2, last)]
    d = features[last]
    for at in range(index(len(rows))):
        row = rows[at]
        found[0, at] = matrix[row, a]
        if last > 0:
            found[1, at] = matrix[row, b]
        if last > 1:
            found[2, at] = matrix[row, c]
            found[3, at] = matrix[row, d]


@inner
def _cut_values(values: np.ndarray, rows: np.ndarray, bits: np.uint64, is_left: np.ndarray) -> float:
    """Place a cut between the extremes of the rows' values, and find the set of the rows up to it."""
    low, high = _extremes(values, rows)
    cut = _cut_between(low, high, bits)
    for at in range(NONE, index(len(rows)), WORD):
        is_left[at // WORD] = are_at_most(values, at, cut) & present(rows, at)
    return cut


@inner
def _cut_buckets(table: Table, column: Column, bits: np.uint64, is_left: np.ndarray) -> float:
    """Do as `_cut_values`, but read only the values in the lowest bucket, the highest and that of the cut."""
    lowest, highest = _extremes(column.buckets, column.rows)
    low, high = extremes_in(table, column, index(lowest))
    if highest > lowest:
        high = extremes_in(table, column, index(highest))[1]
    cut = _cut_between(low, high, bits)
    if low < high:
        mark_left(table, column, bucket_of(table.edges, column.feature, cut), cut, is_left)
    return cut


@inner
def _weight_left(rows: Rows, node: Node, is_left: np.ndarray, start: np.uint64, end: np.uint64) -> float:
    """Add up the weights of the rows that go left, among these places of the node."""
    if not len(rows.tags):
        return float(signed(count_between(is_left, start, end)))
    total = other = 0.0
    for place in range(start, end):
        weight = rows.tags[node.start + place] * signed(has(is_left, place))
        total, other = other, total + weight  # two sums take turns, so that no addition waits for the last
    return total + other


@inner
def _gain(rows: Rows, node: Node, search: Search, is_left: np.ndarray) -> float:
    """Give the fall in Gini impurity, up to a factor that is fixed per node, or -1 if a leaf would be too small."""
    if search.min_leaf > 1:
        count = signed(count_between(is_left, NONE, node.end - node.start))
        if min(count, signed(node.end - node.start) - count) < search.min_leaf:
            return -1.0
    weight = 0.0
    start = NONE
    for slot in range(index(node.classes)):
        search.left[slot] = _weight_left(rows, node, is_left, start, start + search.sizes[slot])
        weight += search.left[slot]
        start += search.sizes[slot]
    leans = 0.0
    for slot in range(index(node.classes)):
        lean = search.left[slot] * node.weight - weight * search.totals[slot]
        leans += lean * lean
    spread = 2 * weight * (node.weight - weight)
    return leans / spread if spread > 0 else 0.0


@inner
def _are_worth_buckets(table: Table, rows: np.ndarray, features: np.ndarray) -> bool:
    """In a feature that uses few of its buckets, an edge is mostly a value, and then none need be read."""
    if not len(table.buckets):
        return False
    few = True
    for lane in range(len(features)):
        few &= table.edges[features[lane], FINE_BUCKETS // 2 - 1] == np.inf
    return few or len(rows) >= WORTH_BUCKETS


@inner
def _best_split(table: Table, rows: Rows, node: Node, draws: Draws, search: Search) -> Split:
    best = Split(-1, -1.0, 0.0, 0)
    own = rows.order[node.start : node.end]
    tried = signed(0)
    while wants_more(draws, tried, best.feature >= 0) and best.gain < node.perfect:
        drawn = tried + max(1, min(LANES, draws.per_node - tried))
        for place in range(tried, drawn):
            draw_feature(draws, place)
        features = draws.features[tried:drawn]
        by_buckets = _are_worth_buckets(table, own, features)
        if by_buckets:
            _fetch(table.buckets.T, own, features, search.buckets)
        else:
            _fetch(table.X, own, features, search.values)
        for lane in range(LANES):
            bits = draw_bits(draws)
            if lane >= len(features):
                continue
            is_left = search.is_left[1 - best.marked_in]
            if by_buckets:
                cut = _cut_buckets(table, Column(index(features[lane]), own, search.buckets[lane]), bits, is_left)
            else:
                cut = _cut_values(search.values[lane], own, bits, is_left)
            gain = -1.0 if np.isnan(cut) else _gain(rows, node, search, is_left)
            best = Split(signed(features[lane]), gain, cut, 1 - best.marked_in) if gain > best.gain else best
        tried = drawn
    return best


# The tree.


@inner
def _weigh(rows: Rows, start: np.uint64, sizes: np.ndarray, search: Search, shares: np.ndarray) -> Node:
    """Describe the node that has so many rows of each class from `start` on, and fill in its classes' shares."""
    end = start
    classes = 0
    weight = perfect = 0.0
    for label in range(index(len(shares))):
        total = float(signed(sizes[label]))
        if len(rows.tags):
            total = 0.0
            for at in range(end, end + sizes[label]):
                total += rows.tags[at]
        search.sizes[classes] = sizes[label]
        search.totals[classes] = shares[label] = total
        classes += sizes[label] > 0
        end += sizes[label]
        perfect += weight * total
        weight += total
    for label in range(index(len(shares))):
        shares[label] /= weight
    return Node(start, end, classes, weight, perfect)


@inner
def _add_children(rows: Rows, node: Node, is_left: np.ndarray, waiting: Waiting, top: int, left_place: int) -> None:
    """Put the larger child where the node is, on top of the stack, and the smaller child above it."""
    first, middle = partition(rows, node.start, node.end, is_left)
    left_is_smaller = index(2) * (middle - first) <= node.end - node.start
    left = index(top + left_is_smaller)
    right = index(top + 1 - left_is_smaller)
    start = NONE
    for label in range(index(waiting.sizes.shape[1])):
        size = waiting.sizes[top, label]
        waiting.sizes[left, label] = count_between(is_left, start, start + size)
        waiting.sizes[right, label] = size - waiting.sizes[left, label]
        start += size
    waiting.starts[left] = first
    waiting.starts[right] = middle
    waiting.places[left] = left_place
    waiting.places[right] = left_place + 1
    waiting.depths[left] = waiting.depths[right] = waiting.depths[top] + 1


@inner
def _line_up(order: np.ndarray, labels: np.ndarray, weights: np.ndarray, rows: Rows, sizes: np.ndarray) -> None:
    """Put the rows class after class. `sizes` starts as zeros, and serves on the way as each class's next place."""
    for at in range(index(len(labels))):
        sizes[labels[at]] += index(1)
    start = NONE
    for label in range(len(sizes)):
        sizes[label], start = start, start + sizes[label]
    for at in range(index(len(labels))):
        place = sizes[labels[at]]
        sizes[labels[at]] = place + index(1)
        rows.order[place] = order[at]
        if len(rows.tags):
            rows.tags[place] = weights[at]
    for label in range(len(sizes) - 1, 0, -1):
        sizes[label] -= sizes[label - 1]


@inner
def _grow_nodes(
    table: Table,
    rows: Rows,
    draws: Draws,
    search: Search,
    waiting: Waiting,
    max_depth: int,
    nodes: np.ndarray,
    shares: np.ndarray,
) -> int:
    """Grow depth first from the root, which waits. Return the number of nodes."""
    count = signed(1)
    top = signed(0)
    while top >= 0:
        out = nodes[waiting.places[top]]
        out.left = out.feature = 0
        out.threshold = out.decrease = 0.0
        node = _weigh(rows, waiting.starts[top], waiting.sizes[top], search, shares[waiting.places[top]])
        split = Split(-1, -1.0, 0.0, 0)
        is_large = signed(node.end - node.start) >= 2 * search.min_leaf
        if node.classes > 1 and waiting.depths[top] != max_depth and is_large:
            split = _best_split(table, rows, node, draws, search)
        if split.feature < 0:
            top = top - 1
            continue
        out.left = count
        out.feature = split.feature
        out.threshold = split.cut
        out.decrease = 2 * split.gain / node.weight
        _add_children(rows, node, search.is_left[split.marked_in], waiting, top, count)
        count = count + 2
        top = top + 1
    return count


@pasted
def _new_rows(weights: np.ndarray) -> Rows:
    """A row's tag is its weight, unless all the weights are 1."""
    uneven = 0
    for at in range(index(len(weights))):
        uneven += weights[at] != 1
    return Rows(np.empty(2 * len(weights), np.uint32), np.empty(2 * len(weights) if uneven else 0))


@pasted
def _new_search(size: int, n_classes: int, min_leaf: int) -> Search:
    per_class = np.empty(n_classes, np.uint64), np.empty(n_classes), np.empty(n_classes)
    fetched = np.empty((LANES, size + BLOCK)), np.empty((LANES, size + BLOCK), np.uint8)
    return Search(min_leaf, *per_class, *fetched, np.zeros((2, size // BLOCK + 1), np.uint64))


@on_demand(*TREE_ARGUMENTS)
def with_random_cuts(
    fold: tuple,
    order: np.ndarray,
    labels: np.ndarray,
    weights: np.ndarray,
    n_classes: int,
    settings: tuple,
) -> tuple[np.ndarray, np.ndarray]:
    """Give the nodes of a tree, and every class's share in each. The table has no origins, and may lack buckets."""
    max_features, max_depth, min_leaf, seed = settings
    table = Table(*fold)
    rows = _new_rows(weights)
    draws = new_draws(table.X.shape[1], max_features, seed)
    search = _new_search(len(order), n_classes, min_leaf)
    nodes = np.empty(2 * len(order), NODE)
    shares = np.empty((2 * len(order), n_classes))
    stretches = np.zeros(DEEPEST, np.uint64), np.zeros((DEEPEST, n_classes), np.uint64)
    waiting = Waiting(*stretches, np.zeros(DEEPEST, np.int64), np.zeros(DEEPEST, np.int64))
    _line_up(order, labels, weights, rows, waiting.sizes[0])
    count = _grow_nodes(table, rows, draws, search, waiting, max_depth, nodes, shares)
    return nodes[:count].copy(), shares[:count].copy()

"""Grow one exact two-class CART from row numbers.

Sorting a node's rows by every feature is what makes trees slow, and most of that order is never
needed. One pass sums the class weights in each of a feature's buckets. That gives the gain of every
cut between buckets. Gini gain is convex, so it also gives a ceiling for the cuts inside a bucket:
the better of sending only its one class left, or only its other. Only a bucket whose ceiling beats
the best split so far is opened. It is halved, with a ceiling for each half, until the few values that
can still hold the best cut are left to sort.
"""

from typing import NamedTuple

import numpy as np
from numba import float64, int64, uint8, uint64
from numba.cpython.unsafe.numbers import trailing_zeros

from imbal.trees.buckets import BUCKETS
from imbal.trees.compiling import helper, index, inner, kernel, reads, signed
from imbal.trees.trees import NODE

NONE, ONE = index(0), index(1)
SHORT = index(16)  # a stretch of up to this many values is sorted outright


class Rows(NamedTuple):
    """A bag's rows. Row i is X[origin[i]], where origins past the end of X are rows of `extra`."""

    X: np.ndarray
    extra: np.ndarray
    origin: np.ndarray
    buckets: np.ndarray
    order: np.ndarray  # each node owns one stretch of this
    weights: np.ndarray  # beside `order`, and negative for class 0


class Columns(NamedTuple):
    edges: np.ndarray
    wide: np.ndarray
    features: np.ndarray  # reshuffled at each node
    per_node: int
    random_state: np.ndarray


class Node(NamedTuple):
    start: int
    end: int
    weight: float
    positive: float  # the weight of class 1
    min_leaf: int


class Left(NamedTuple):
    """What lies to the left of a cut."""

    rows: int
    weight: float
    positive: float


class Scratch(NamedTuple):
    sums: np.ndarray  # per bucket: the weight of each class; all zero between searches
    before: np.ndarray  # per bucket: the weight and the positive weight to its left, then its own `sums`
    rows_before: np.ndarray
    ends: np.ndarray  # per bucket: where its stretch of `values` ends; all zero between searches
    values: np.ndarray
    weights: np.ndarray  # beside `values`
    places: np.ndarray


@inner
def _value(rows: Rows, row: int, feature: int) -> float:
    origin, real = rows.origin[row], index(len(rows.X))
    return rows.X[origin, feature] if origin < real else rows.extra[origin - real, feature]


@inner
def _class_weights(weights: np.ndarray, start: np.uint64, end: np.uint64) -> tuple[float, float]:
    negative = positive = 0.0
    for i in range(start, end):
        negative += max(-weights[i], 0.0)
        positive += max(weights[i], 0.0)
    return negative, positive


@inner
def _gain(node: Node, weight: float, positive: float) -> float:
    """The fall in Gini impurity if this much goes left, up to a factor that is fixed per node."""
    lean = positive * node.weight - weight * node.positive
    spread = weight * (node.weight - weight)
    return lean * lean / spread if spread > 0 else 0.0


@inner
def _sum_buckets(rows: Rows, node: Node, feature: int, sums: np.ndarray) -> np.uint64:
    """Add up the class weights per bucket, and return the set of buckets in use."""
    used = NONE
    for at in range(index(node.start), index(node.end)):
        bucket, weight = index(rows.buckets[rows.order[at], feature]), rows.weights[at]
        sums[bucket + bucket + index(weight > 0)] += abs(weight)
        used |= ONE << bucket
    return used


@inner
def _count_rows(rows: Rows, node: Node, feature: int, rows_before: np.ndarray) -> np.uint64:
    """Count the rows left of each bucket. Return the buckets after which both leaves are big enough."""
    for bucket in range(BUCKETS + 1):
        rows_before[bucket] = 0
    for at in range(node.start, node.end):
        rows_before[rows.buckets[rows.order[at], feature] + 1] += 1
    legal = NONE
    for bucket in range(BUCKETS):
        rows_before[bucket + 1] += rows_before[bucket]
        if node.min_leaf <= rows_before[bucket + 1] <= node.end - node.start - node.min_leaf:
            legal |= ONE << index(bucket)
    return legal


@inner
def _search_between(
    node: Node, used: np.uint64, legal: np.uint64, best: float, scratch: Scratch
) -> tuple[float, int, np.uint64]:
    """The best gain, the bucket to cut after (or -1), and the buckets that hold both classes."""
    sums, before = scratch.sums, scratch.before
    weight = positive = 0.0
    chosen, mixed = -1, NONE
    while used:
        bucket = index(trailing_zeros(used))
        used &= used - ONE
        negatives, positives = sums[bucket + bucket], sums[bucket + bucket + ONE]
        sums[bucket + bucket] = sums[bucket + bucket + ONE] = 0.0
        before[bucket, 0], before[bucket, 1] = weight, positive
        before[bucket, 2], before[bucket, 3] = negatives, positives
        mixed |= index(min(negatives, positives) > 0) << bucket
        weight += negatives + positives
        positive += positives
        gain = _gain(node, weight, positive)
        if gain > best and used and legal >> bucket & ONE:
            best, chosen = gain, signed(bucket)
    return best, chosen, mixed


@inner
def _ceiling(node: Node, weight: float, positive: float, negatives: float, positives: float) -> float:
    """The most that a cut can gain among rows of these class weights, with `weight` to the left of them."""
    return max(_gain(node, weight + negatives, positive), _gain(node, weight + positives, positive + positives))


@inner
def _hopeful(node: Node, buckets: np.uint64, best: float, before: np.ndarray) -> np.uint64:
    """Those of the buckets that may hide a cut with a gain above `best`."""
    hopeful = NONE
    while buckets:
        bucket = index(trailing_zeros(buckets))
        buckets &= buckets - ONE
        ceiling = _ceiling(node, before[bucket, 0], before[bucket, 1], before[bucket, 2], before[bucket, 3])
        hopeful |= index(ceiling > best) << bucket
    return hopeful


@inner
def _pick_rows(rows: Rows, node: Node, feature: int, buckets: np.uint64, places: np.ndarray) -> np.uint64:
    """List the places in `order` of the node's rows that lie in these buckets. Return their number."""
    count = NONE
    for at in range(index(node.start), index(node.end)):
        places[count] = at
        count += buckets >> index(rows.buckets[rows.order[at], feature]) & ONE
    return count


@inner
def _line_up(rows: Rows, feature: int, buckets: np.uint64, count: np.uint64, scratch: Scratch) -> None:
    """Copy the picked rows' values and weights, bucket after bucket, and note where each bucket ends."""
    ends, start = scratch.ends, NONE
    for i in range(count):
        ends[rows.buckets[rows.order[scratch.places[i]], feature]] += ONE
    while buckets:
        bucket = index(trailing_zeros(buckets))
        buckets &= buckets - ONE
        ends[bucket], start = start, start + ends[bucket]
    for i in range(count):
        row, weight = rows.order[scratch.places[i]], rows.weights[scratch.places[i]]
        bucket = rows.buckets[row, feature]
        scratch.values[ends[bucket]], scratch.weights[ends[bucket]] = _value(rows, row, feature), weight
        ends[bucket] += ONE


@inner
def _move_below(pivot: float, start: np.uint64, end: np.uint64, scratch: Scratch) -> np.uint64:
    """Move the values below `pivot` to the front, without branches. Return where the rest start."""
    values, weights, middle = scratch.values, scratch.weights, start
    for i in range(start, end):
        value = values[i]
        values[i], values[middle] = values[middle], value
        weights[i], weights[middle] = weights[middle], weights[i]
        middle += index(value < pivot)
    return middle


@inner
def _divide(start: np.uint64, end: np.uint64, scratch: Scratch) -> np.uint64:
    """Part a stretch into lower and higher values. Return where the higher start: `end` if all are equal."""
    pivot = scratch.values[(start + end) >> ONE]
    middle = _move_below(pivot, start, end, scratch)
    return middle if middle > start else _move_below(np.nextafter(pivot, np.inf), start, end, scratch)


@inner
def _sort(start: np.uint64, end: np.uint64, scratch: Scratch) -> None:
    """Insertion sort, for a stretch that is short or all of one value."""
    values, weights = scratch.values, scratch.weights
    for i in range(start + ONE, end):
        value, weight, at = values[i], weights[i], i
        while at > start and values[at - ONE] > value:
            values[at], weights[at] = values[at - ONE], weights[at - ONE]
            at -= ONE
        values[at], weights[at] = value, weight


@inner
def _search_sorted(
    node: Node, left: Left, start: np.uint64, end: np.uint64, best: float, cut: float, scratch: Scratch
) -> tuple[float, float]:
    """Try a cut after each of these values."""
    count, weight, positive = left
    for i in range(start, end):
        count += 1
        weight += abs(scratch.weights[i])
        positive += max(scratch.weights[i], 0.0)
        gain = _gain(node, weight, positive)
        if gain > best and scratch.values[i] < scratch.values[i + ONE] and _leaves_fit(node, count):
            best, cut = gain, scratch.values[i]
    return best, cut


@inner
def _search_bucket(
    node: Node, bucket: np.uint64, start: np.uint64, best: float, cut: float, scratch: Scratch
) -> tuple[float, float]:
    """A quicksort from left to right that tries the cuts, and skips each stretch whose ceiling is too low."""
    left = Left(scratch.rows_before[bucket], scratch.before[bucket, 0], scratch.before[bucket, 1])
    waiting, last, top = scratch.places, scratch.ends[bucket], 0
    waiting[0] = last
    while top >= 0:
        end = index(waiting[top])
        negatives, positives = _class_weights(scratch.weights, start, end)
        if _ceiling(node, left.weight, left.positive, negatives, positives) > best:
            middle = _divide(start, end, scratch) if end - start > SHORT else end
            if middle < end:
                top += 1
                waiting[top] = middle
                continue
            _sort(start, end, scratch)
            # The cut after the bucket's last value has been tried already.
            best, cut = _search_sorted(node, left, start, min(end, last - ONE), best, cut, scratch)
        left = Left(left.rows + signed(end - start), left.weight + negatives + positives, left.positive + positives)
        start, top = end, top - 1
    return best, cut


@inner
def _search_inside(node: Node, buckets: np.uint64, best: float, cut: float, scratch: Scratch) -> tuple[float, float]:
    """The best gain in the lined-up buckets, and the last value to go left."""
    start = NONE
    while buckets:
        bucket = index(trailing_zeros(buckets))
        buckets &= buckets - ONE
        best, cut = _search_bucket(node, bucket, start, best, cut, scratch)
        start, scratch.ends[bucket] = scratch.ends[bucket], NONE
    return best, cut


@inner
def _leaves_fit(node: Node, left: int) -> bool:
    return node.min_leaf == 1 or node.min_leaf <= left <= node.end - node.start - node.min_leaf


@inner
def _random_below(state: np.ndarray, limit: int) -> int:
    """SplitMix64 (Steele, Lea and Flood, 2014)."""
    state[0] += np.uint64(0x9E3779B97F4A7C15)
    z = state[0]
    z = (z ^ z >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ z >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return signed((z >> np.uint64(32)) * np.uint64(limit) >> np.uint64(32))


@inner
def _best_split(rows: Rows, node: Node, columns: Columns, scratch: Scratch) -> tuple[int, float, float]:
    """The feature (or -1), the last value to go left, and the gain.

    Features come in random order and only a better gain replaces a split, so ties fall at random.
    As in scikit-learn, the search goes on past `per_node` features until one can be split at all.
    """
    features = columns.features
    chosen, cut, best = -1, 0.0, -1.0
    perfect = _gain(node, node.positive, node.positive)
    for tried in range(len(features)):
        if best >= perfect or (tried >= columns.per_node and chosen >= 0):
            break
        swap = tried + _random_below(columns.random_state, len(features) - tried)
        feature = features[swap]
        features[swap], features[tried] = features[tried], feature
        legal = ~NONE if node.min_leaf == 1 else _count_rows(rows, node, feature, scratch.rows_before)
        used = _sum_buckets(rows, node, feature, scratch.sums)
        gain, bucket, mixed = _search_between(node, used, legal, best, scratch)
        if bucket >= 0:
            cut = columns.edges[feature, bucket]
        # Within one class the best cut is at a bucket's end, unless min_leaf forbids that one.
        doubtful = (mixed if node.min_leaf == 1 else used) & columns.wide[feature]
        hopeful = _hopeful(node, doubtful, gain, scratch.before)
        if hopeful:
            count = _pick_rows(rows, node, feature, hopeful, scratch.places)
            _line_up(rows, feature, hopeful, count, scratch)
            gain, cut = _search_inside(node, hopeful, gain, cut, scratch)
        if gain > best:
            chosen, best = signed(feature), gain
    return chosen, cut, best


@inner
def _partition(rows: Rows, node: Node, feature: int, cut: float, scratch: Scratch) -> tuple[int, float]:
    """Move the rows up to `cut` to the front, in order. Return where the rest start, and the threshold."""
    middle, moved = index(node.start), NONE
    below, above = -np.inf, np.inf
    for at in range(index(node.start), index(node.end)):
        row = rows.order[at]
        value = _value(rows, row, feature)
        left = value <= cut
        rows.order[middle] = scratch.places[moved] = row
        rows.weights[middle] = scratch.weights[moved] = rows.weights[at]
        middle += index(left)
        moved += index(not left)
        below = max(below, value if left else -np.inf)
        above = min(above, np.inf if left else value)
    for i in range(moved):
        rows.order[middle + i], rows.weights[middle + i] = scratch.places[i], scratch.weights[i]
    midpoint = below / 2 + above / 2
    # Between neighbouring floats, the midpoint can round to the upper one.
    return signed(middle), midpoint if below <= midpoint < above else below


@helper
def _grow_nodes(rows: Rows, columns: Columns, scratch: Scratch, max_depth: int, min_leaf: int) -> tuple:
    size = len(rows.order)
    nodes, values = np.empty(2 * size, NODE), np.empty((2 * size, 1))
    waiting = np.empty((size + 1, 4), np.int64)  # depth first, while a node's rows are in the cache
    _put(waiting[0], 0, 0, size, 0)
    count = top = 1
    while top:
        top -= 1
        at, start, end, depth = waiting[top, 0], waiting[top, 1], waiting[top, 2], waiting[top, 3]
        negative, positive = _class_weights(rows.weights, index(start), index(end))
        node, out = Node(start, end, negative + positive, positive, min_leaf), nodes[at]
        values[at, 0], out.left, out.feature, out.threshold, out.decrease = positive / node.weight, 0, 0, 0.0, 0.0
        if negative == 0 or positive == 0 or depth == max_depth or end - start < 2 * min_leaf:
            continue
        feature, cut, gain = _best_split(rows, node, columns, scratch)
        if feature < 0:
            continue
        middle, out.threshold = _partition(rows, node, index(feature), cut, scratch)
        out.feature, out.left, out.decrease = feature, count, 2 * gain / node.weight
        _put(waiting[top], count + 1, middle, end, depth + 1)
        _put(waiting[top + 1], count, start, middle, depth + 1)
        count, top = count + 2, top + 2
    return nodes[:count].copy(), values[:count].copy()


@inner
def _put(task: np.ndarray, at: int, start: int, end: int, depth: int) -> None:
    task[0], task[1], task[2], task[3] = at, start, end, depth


@helper
def _count_up(size: int) -> np.ndarray:
    numbers = np.empty(size, np.uint32)
    for i in range(size):
        numbers[i] = i
    return numbers


@helper
def _signed(weight: np.ndarray, label: np.ndarray) -> np.ndarray:
    weights = np.empty(len(weight))
    for i in range(len(weight)):
        weights[i] = weight[i] if label[i] else -weight[i]
    return weights


@helper
def _gather(buckets: np.ndarray, extra: np.ndarray, origin: np.ndarray) -> np.ndarray:
    """Copy the bag's buckets together, so that time follows the bag's size and not the fold's."""
    gathered = np.empty((len(origin), buckets.shape[1]), np.uint8)
    for row in range(index(len(origin))):
        at, real = origin[row], index(len(buckets))
        source, target = buckets[at] if at < real else extra[at - real], gathered[row]
        for column in range(index(len(source))):
            target[column] = source[column]
    return gathered


@kernel(
    *(reads(float64, 2), reads(uint8, 2), reads(float64, 2), reads(uint8, 2)),
    *(reads(float64, 2), reads(uint64), reads(uint64), reads(uint8), reads(float64)),
    *(int64, int64, int64, int64),
)
def grow(
    X: np.ndarray,
    buckets: np.ndarray,
    extra: np.ndarray,
    extra_buckets: np.ndarray,
    edges: np.ndarray,
    wide: np.ndarray,
    origin: np.ndarray,
    label: np.ndarray,
    weight: np.ndarray,
    max_features: int,
    max_depth: int,
    min_leaf: int,
    seed: int,
) -> tuple[np.ndarray, np.ndarray]:
    """The nodes and values of a tree on the rows `origin`, each with its label and a weight above zero."""
    size = len(origin)
    rows = Rows(X, extra, origin, _gather(buckets, extra_buckets, origin), _count_up(size), _signed(weight, label))
    columns = Columns(edges, wide, _count_up(X.shape[1]), max_features, np.full(1, np.uint64(seed)))
    sums, before = np.zeros(2 * BUCKETS), np.empty((BUCKETS, 4))
    rows_before, ends = np.empty(BUCKETS + 1, np.int64), np.zeros(BUCKETS, np.uint64)
    scratch = Scratch(sums, before, rows_before, ends, np.empty(size), np.empty(size), _count_up(size))
    return _grow_nodes(rows, columns, scratch, max_depth, min_leaf)

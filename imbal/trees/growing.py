"""Grow one classification tree from row numbers: an exact CART.

Sorting a node's rows by every feature is what makes trees slow, and most of that order is never
needed. One pass sums the class weights in each of a feature's buckets. That gives the gain of every
cut between buckets. Gini gain is convex, so it also gives a ceiling for the cuts inside a bucket:
the better of sending only its one class left, or only its other. Only a bucket whose ceiling beats
the best split so far is opened. It is halved, with a ceiling for each half, until the few values that
can still hold the best cut are left to sort.

With more classes, the gain is half the sum of each class's gain against the rest, and so is the ceiling.

The two searches share one loop, and so one file. Each is compiled when it is first asked for.
"""

from typing import NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from imbal.trees.buckets import BUCKETS, bucket_of, midway
from imbal.trees.compiling import by_type, index, inner, on_demand, pasted, signed
from imbal.trees.feature_draws import Draws, draw_feature, new_draws, put_back, wants_more
from imbal.trees.intrinsics import BLOCK
from imbal.trees.node_rows import (
    NONE,
    ONE,
    TREE_ARGUMENTS,
    Column,
    Rows,
    Table,
    extremes_in,
    mark_left,
    partition,
    value_of,
)
from imbal.trees.nodes import NODE

SHORT = index(16)  # a stretch of up to this many values is sorted outright
LANES = 4  # features that one pass sums
HALF_LANE = index(BUCKETS)  # the sums of one class, and of both
LANE = index(2 * BUCKETS)
WORTH_LANES = 24  # rows; a smaller node often splits perfectly at the first feature
WORTH_COUNTING = 64  # rows; a smaller node gains less by whole numbers than it takes to turn them into floats


class Node(NamedTuple):
    start: int
    end: int
    min_leaf: int
    classes: int  # how many are present
    weight: float
    positive: float  # of two classes, the weight of class 1
    perfect: float  # the gain of leaving no impurity


class Left(NamedTuple):
    """What lies to the left of a cut."""

    rows: int
    weight: float
    positive: float


class Split(NamedTuple):
    feature: int  # or -1
    gain: float
    cut: float  # values up to this go left
    used: np.uint64  # the feature's buckets that hold rows of the node


class Scratch(NamedTuple):
    rows_before: np.ndarray
    ends: np.ndarray  # per bucket: where its stretch of `values` ends; all zero between searches
    values: np.ndarray
    tags: np.ndarray  # beside `values`
    places: np.ndarray
    buckets: np.ndarray  # of a node's rows, in the feature that splits it
    is_left: np.ndarray


class TwoClasses(NamedTuple):
    """The exact search for two classes. A row's tag is its weight, negative for class 0."""

    sums: np.ndarray  # per lane, class and bucket: the weight; all zero between searches
    before: np.ndarray  # per bucket: the weight and the positive weight to its left, then its own `sums`
    are_whole: bool  # the weights, as in a bootstrap. They are then summed as integers, which is quicker and as exact
    counts: np.ndarray  # `sums` as integers; all zero between passes


class ManyClasses(NamedTuple):
    """The search for any number. A row's tag is its place in the bag. A node gives a slot to each class that it has."""

    label: np.ndarray  # per tag
    weight: np.ndarray  # per tag
    slot: np.ndarray  # per tag
    slot_of_class: np.ndarray
    totals: np.ndarray  # per slot
    left: np.ndarray  # per slot
    inside: np.ndarray  # per slot
    sums: np.ndarray  # buckets × slots; all zero between searches
    before: np.ndarray  # buckets × slots


# What the searches share.


@inner
def _gain(node: Node, weight: float, positive: float) -> float:
    """The fall in Gini impurity if this much goes left, up to a factor that is fixed per node."""
    lean = positive * node.weight - weight * node.positive
    spread = weight * (node.weight - weight)
    return lean * lean / spread if spread > 0 else 0.0


@inner
def _ceiling(node: Node, weight: float, positive: float, negatives: float, positives: float) -> float:
    """The most that a cut can gain among rows of these class weights, with `weight` to the left of them."""
    return max(_gain(node, weight + negatives, positive), _gain(node, weight + positives, positive + positives))


@inner
def _leaves_fit(node: Node, left: int) -> bool:
    return node.min_leaf == 1 or node.min_leaf <= left <= node.end - node.start - node.min_leaf


@inner
def _count_rows(table: Table, rows: Rows, node: Node, feature: int, rows_before: np.ndarray) -> np.uint64:
    """Count the rows left of each bucket. Return the buckets after which both leaves are big enough."""
    for bucket in range(BUCKETS + 1):
        rows_before[bucket] = 0
    for at in range(node.start, node.end):
        rows_before[table.buckets[feature, rows.order[at]] + 1] += 1
    legal = NONE
    for bucket in range(BUCKETS):
        rows_before[bucket + 1] += rows_before[bucket]
        if node.min_leaf <= rows_before[bucket + 1] <= node.end - node.start - node.min_leaf:
            legal |= ONE << index(bucket)
    return legal


@inner
def _pick_rows(table: Table, rows: Rows, node: Node, feature: int, buckets: np.uint64, places: np.ndarray) -> np.uint64:
    """List the places in `order` of the node's rows that lie in these buckets. Return their number."""
    count = NONE
    for at in range(index(node.start), index(node.end)):
        places[count] = at
        count += buckets >> index(table.buckets[feature, rows.order[at]]) & ONE
    return count


@inner
def _line_up(table: Table, rows: Rows, feature: int, buckets: np.uint64, count: np.uint64, scratch: Scratch) -> None:
    """Copy the picked rows' values and tags, bucket after bucket, and note where each bucket ends."""
    ends = scratch.ends
    start = NONE
    for i in range(count):
        ends[table.buckets[feature, rows.order[scratch.places[i]]]] += ONE
    while buckets:
        bucket = index(trailing_zeros(buckets))
        buckets &= buckets - ONE
        ends[bucket], start = start, start + ends[bucket]
    for i in range(count):
        row = rows.order[scratch.places[i]]
        tag = rows.tags[scratch.places[i]]
        bucket = table.buckets[feature, row]
        scratch.values[ends[bucket]] = value_of(table, row, feature)
        scratch.tags[ends[bucket]] = tag
        ends[bucket] += ONE


@inner
def _move_below(pivot: float, start: np.uint64, end: np.uint64, scratch: Scratch) -> np.uint64:
    """Move the values below `pivot` to the front, without branches. Return where the rest start."""
    values = scratch.values
    tags = scratch.tags
    middle = start
    for i in range(start, end):
        value = values[i]
        values[i] = values[middle]
        values[middle] = value
        tags[i], tags[middle] = tags[middle], tags[i]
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
    values = scratch.values
    tags = scratch.tags
    for i in range(start + ONE, end):
        value = values[i]
        tag = tags[i]
        at = i
        while at > start and values[at - ONE] > value:
            values[at] = values[at - ONE]
            tags[at] = tags[at - ONE]
            at -= ONE
        values[at] = value
        tags[at] = tag


# Two classes.


@inner
def _class_weights(weights: np.ndarray, start: np.uint64, end: np.uint64) -> tuple[float, float]:
    negative = positive = 0.0
    for i in range(start, end):
        negative += max(-weights[i], 0.0)
        positive += max(weights[i], 0.0)
    return negative, positive


@inner
def _class_counts(weights: np.ndarray, start: np.uint64, end: np.uint64) -> tuple[float, float]:
    """Give `_class_weights` of whole weights. The compiler may add integers a vector at a time, but not floats."""
    both = positive = 0
    for i in range(start, end):
        weight = int(np.int32(weights[i]))  # without AVX-512, only 32 bits are converted a vector at a time
        both += abs(weight)
        positive += max(weight, 0)
    return float(both - positive), float(positive)


@inner
def _weigh_two(search: TwoClasses, rows: Rows, start: int, end: int, min_leaf: int, shares: np.ndarray) -> Node:
    if search.are_whole and end - start >= WORTH_COUNTING:
        negative, positive = _class_counts(rows.tags, index(start), index(end))
    else:
        negative, positive = _class_weights(rows.tags, index(start), index(end))
    classes = signed(negative > 0) + signed(positive > 0)
    weight = negative + positive
    shares[0] = positive / weight
    perfect = _gain(Node(start, end, min_leaf, classes, weight, positive, 0.0), positive, positive)
    return Node(start, end, min_leaf, classes, weight, positive, perfect)


@inner
def _add_rows(all_sums: np.ndarray, table: Table, rows: Rows, node: Node, features: np.ndarray) -> None:
    """Add up the class weights per bucket of up to LANES features, in the type of the sums.

    One feature alone would wait on its own additions whenever rows share a bucket.
    """
    last = len(features) - 1
    a = table.buckets[features[0]]
    b = table.buckets[features[min(1, last)]]
    c = table.buckets[features[min(2, last)]]
    d = table.buckets[features[last]]
    for at in range(index(node.start), index(node.end)):
        row = rows.order[at]
        tag = all_sums.dtype.type(rows.tags[at])
        weight = abs(tag)
        sums = all_sums[index(tag > 0) * HALF_LANE :]
        in_a = index(a[row])
        in_b = index(b[row])
        in_c = index(c[row])
        in_d = index(d[row])
        sums[in_a] += weight
        if last > 0:
            sums[LANE + in_b] += weight
        if last > 1:
            sums[index(2) * LANE + in_c] += weight
        if last > 2:
            sums[index(3) * LANE + in_d] += weight


@inner
def _sum_buckets(search: TwoClasses, table: Table, rows: Rows, node: Node, features: np.ndarray) -> None:
    if not search.are_whole or node.end - node.start < WORTH_COUNTING:
        _add_rows(search.sums, table, rows, node, features)
        return
    _add_rows(search.counts, table, rows, node, features)
    for at in range(LANE * index(len(features))):
        search.sums[at] = search.counts[at]
        search.counts[at] = 0


@inner
def _in_use(sums: np.ndarray, table: Table, rows: Rows, node: Node, feature: int) -> np.uint64:
    """The buckets that hold rows of the node, from its rows if they are few, or else from one lane's sums."""
    used = NONE
    if node.end - node.start < WORTH_LANES:
        for at in range(index(node.start), index(node.end)):
            used |= ONE << index(table.buckets[feature, rows.order[at]])
    else:
        for bucket in range(HALF_LANE):
            used |= index(sums[bucket] + sums[HALF_LANE + bucket] > 0) << bucket
    return used


@inner
def _search_between(
    sums: np.ndarray, before: np.ndarray, node: Node, used: np.uint64, legal: np.uint64, best: float
) -> tuple[float, int, np.uint64]:
    """The best gain, the bucket to cut after (or -1), and the buckets that hold both classes."""
    weight = positive = 0.0
    chosen = -1
    mixed = NONE
    while used:
        bucket = index(trailing_zeros(used))
        used &= used - ONE
        negatives = sums[bucket]
        positives = sums[HALF_LANE + bucket]
        sums[bucket] = sums[HALF_LANE + bucket] = 0.0
        before[bucket, 0] = weight
        before[bucket, 1] = positive
        before[bucket, 2] = negatives
        before[bucket, 3] = positives
        mixed |= index(min(negatives, positives) > 0) << bucket
        weight += negatives + positives
        positive += positives
        gain = _gain(node, weight, positive)
        if gain > best and used and legal >> bucket & ONE:
            best = gain
            chosen = signed(bucket)
    return best, chosen, mixed


@inner
def _promising(node: Node, buckets: np.uint64, best: float, before: np.ndarray) -> np.uint64:
    """Those of the buckets that may hide a cut with a gain above `best`."""
    promising = NONE
    while buckets:
        bucket = index(trailing_zeros(buckets))
        buckets &= buckets - ONE
        ceiling = _ceiling(node, before[bucket, 0], before[bucket, 1], before[bucket, 2], before[bucket, 3])
        promising |= index(ceiling > best) << bucket
    return promising


@inner
def _search_sorted(
    node: Node, left: Left, start: np.uint64, end: np.uint64, best: float, cut: float, scratch: Scratch
) -> tuple[float, float]:
    """Try a cut after each of these values."""
    count, weight, positive = left
    for i in range(start, end):
        count += 1
        weight += abs(scratch.tags[i])
        positive += max(scratch.tags[i], 0.0)
        gain = _gain(node, weight, positive)
        if gain > best and scratch.values[i] < scratch.values[i + ONE] and _leaves_fit(node, count):
            best = gain
            cut = scratch.values[i]
    return best, cut


@inner
def _search_bucket(
    before: np.ndarray, node: Node, bucket: np.uint64, start: np.uint64, best: float, cut: float, scratch: Scratch
) -> tuple[float, float]:
    """A quicksort from left to right that tries the cuts, and skips each stretch whose ceiling is too low."""
    left = Left(scratch.rows_before[bucket], before[bucket, 0], before[bucket, 1])
    waiting = scratch.places
    last = scratch.ends[bucket]
    top = 0
    waiting[0] = last
    while top >= 0:
        end = index(waiting[top])
        negatives, positives = _class_weights(scratch.tags, start, end)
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
        start = end
        top = top - 1
    return best, cut


@pasted
def _search_two(
    search: TwoClasses, lane: int, table: Table, rows: Rows, node: Node, feature: int, best: float, scratch: Scratch
) -> Split:
    legal = ~NONE if node.min_leaf == 1 else _count_rows(table, rows, node, feature, scratch.rows_before)
    sums = search.sums[LANE * index(lane) :]
    used = _in_use(sums, table, rows, node, feature)
    best, chosen, mixed = _search_between(sums, search.before, node, used, legal, best)
    cut = table.edges[feature, chosen]
    # Within one class the best cut is at a bucket's end, unless min_leaf forbids that one.
    doubtful = (mixed if node.min_leaf == 1 else used) & table.wide[feature, 0]
    promising = _promising(node, doubtful, best, search.before)
    start = NONE
    if promising:
        _line_up(
            table, rows, feature, promising, _pick_rows(table, rows, node, feature, promising, scratch.places), scratch
        )
    while promising:
        bucket = index(trailing_zeros(promising))
        promising &= promising - ONE
        best, cut = _search_bucket(search.before, node, bucket, start, best, cut, scratch)
        start = scratch.ends[bucket]
        scratch.ends[bucket] = NONE
    return Split(signed(feature), best, cut, used)


@inner
def _best_split_two(search: TwoClasses, table: Table, rows: Rows, node: Node, draws: Draws, scratch: Scratch) -> Split:
    best = Split(-1, -1.0, 0.0, NONE)
    lanes = LANES if node.end - node.start >= WORTH_LANES else 1
    first = tried = drawn = signed(0)  # for a literal 0, numba would compile each callee twice
    while wants_more(draws, tried, best.feature >= 0) and best.gain < node.perfect:
        if tried == drawn:
            first = tried
            drawn = tried + max(1, min(lanes, draws.per_node - tried))
            for place in range(first, drawn):
                draw_feature(draws, place)
            _sum_buckets(search, table, rows, node, draws.features[first:drawn])
        split = _search_two(search, tried - first, table, rows, node, draws.features[tried], best.gain, scratch)
        best = split if split.gain > best.gain else best
        tried = tried + 1
    for place in range(drawn - 1, tried - 1, -1):  # put back what was drawn in vain, so that lanes change no tree
        put_back(draws, place)
        for at in range(LANE):
            search.sums[LANE * index(place - first) + at] = 0.0
    return best


# Any number of classes.


@inner
def _weigh_many(search: ManyClasses, rows: Rows, start: int, end: int, min_leaf: int, shares: np.ndarray) -> Node:
    for label in range(len(shares)):
        shares[label] = 0.0
    for at in range(index(start), index(end)):
        shares[search.label[rows.tags[at]]] += search.weight[rows.tags[at]]
    classes = 0
    weight = 0.0
    perfect = 0.0
    for label in range(len(shares)):
        search.slot_of_class[label] = classes
        search.totals[classes] = shares[label]
        classes += shares[label] > 0
        perfect += weight * shares[label]
        weight += shares[label]
    for label in range(len(shares)):
        shares[label] /= weight
    for at in range(index(start), index(end)):
        search.slot[rows.tags[at]] = search.slot_of_class[search.label[rows.tags[at]]]
    return Node(start, end, min_leaf, classes, weight, 0.0, perfect)


@inner
def _gain_many(search: ManyClasses, node: Node, left: np.ndarray, weight: float) -> float:
    """The gain if these weights go left, which add up to `weight`."""
    leans = 0.0
    for slot in range(index(node.classes)):
        lean = left[slot] * node.weight - weight * search.totals[slot]
        leans += lean * lean
    spread = 2 * weight * (node.weight - weight)
    return leans / spread if spread > 0 else 0.0


@inner
def _total(node: Node, weights: np.ndarray) -> float:
    total = 0.0
    for slot in range(index(node.classes)):
        total += weights[slot]
    return total


@inner
def _clear(node: Node, weights: np.ndarray) -> None:
    for slot in range(index(node.classes)):
        weights[slot] = 0.0


@inner
def _ceiling_many(search: ManyClasses, node: Node, left: np.ndarray, inside: np.ndarray) -> float:
    ceiling = 0.0
    weight = _total(node, left)
    within = _total(node, inside)
    for slot in range(index(node.classes)):
        against_rest = Node(node.start, node.end, node.min_leaf, 2, node.weight, search.totals[slot], 0.0)
        ceiling += _ceiling(against_rest, weight, left[slot], within - inside[slot], inside[slot])
    return ceiling / 2


@inner
def _sum_buckets_many(search: ManyClasses, table: Table, rows: Rows, node: Node, feature: int) -> np.uint64:
    used = NONE
    for at in range(index(node.start), index(node.end)):
        bucket = index(table.buckets[feature, rows.order[at]])
        tag = rows.tags[at]
        search.sums[bucket, search.slot[tag]] += search.weight[tag]
        used |= ONE << bucket
    return used


@inner
def _search_between_many(
    search: ManyClasses, node: Node, used: np.uint64, legal: np.uint64, best: float
) -> tuple[float, int, np.uint64]:
    """The best gain, the bucket to cut after (or -1), and the buckets that hold several classes."""
    _clear(node, search.left)
    weight = 0.0
    chosen = -1
    mixed = NONE
    while used:
        bucket = index(trailing_zeros(used))
        present = 0
        used &= used - ONE
        for slot in range(index(node.classes)):
            inside = search.sums[bucket, slot]
            search.before[bucket, slot] = search.left[slot]
            search.left[slot] += inside
            weight += inside
            present += inside > 0
        mixed |= index(present > 1) << bucket
        gain = _gain_many(search, node, search.left, weight)
        if gain > best and used and legal >> bucket & ONE:
            best = gain
            chosen = signed(bucket)
    return best, chosen, mixed


@inner
def _promising_many(search: ManyClasses, node: Node, used: np.uint64, doubtful: np.uint64, best: float) -> np.uint64:
    """Those of the doubtful buckets that may hide a gain above `best`. This is the last use of the sums."""
    promising = NONE
    while used:
        bucket = index(trailing_zeros(used))
        used &= used - ONE
        if doubtful >> bucket & ONE:
            promising |= index(_ceiling_many(search, node, search.before[bucket], search.sums[bucket]) > best) << bucket
        _clear(node, search.sums[bucket])
    return promising


@inner
def _search_bucket_many(
    search: ManyClasses, node: Node, bucket: np.uint64, start: np.uint64, best: float, cut: float, scratch: Scratch
) -> tuple[float, float]:
    """The quicksort of `_search_bucket`, with a weight per slot."""
    left = search.before[bucket]
    skipped = scratch.rows_before[bucket] - signed(start)
    waiting = scratch.places
    last = scratch.ends[bucket]
    top = 0
    waiting[0] = last
    while top >= 0:
        end = index(waiting[top])
        _clear(node, search.inside)
        for i in range(start, end):
            search.inside[search.slot[scratch.tags[i]]] += search.weight[scratch.tags[i]]
        promising = _ceiling_many(search, node, left, search.inside) > best
        middle = _divide(start, end, scratch) if promising and end - start > SHORT else end
        if middle < end:
            top += 1
            waiting[top] = middle
            continue
        if promising:
            _sort(start, end, scratch)
        for i in range(start, end):
            left[search.slot[scratch.tags[i]]] += search.weight[scratch.tags[i]]
            if promising and i + ONE < last and scratch.values[i] < scratch.values[i + ONE]:
                gain = _gain_many(search, node, left, _total(node, left))
                if gain > best and _leaves_fit(node, skipped + signed(i) + 1):
                    best = gain
                    cut = scratch.values[i]
        start = end
        top = top - 1
    return best, cut


@pasted
def _search_many(
    search: ManyClasses, table: Table, rows: Rows, node: Node, feature: int, best: float, scratch: Scratch
) -> Split:
    legal = ~NONE if node.min_leaf == 1 else _count_rows(table, rows, node, feature, scratch.rows_before)
    used = _sum_buckets_many(search, table, rows, node, feature)
    best, chosen, mixed = _search_between_many(search, node, used, legal, best)
    cut = table.edges[feature, chosen]
    doubtful = (mixed if node.min_leaf == 1 else used) & table.wide[feature, 0]
    promising = _promising_many(search, node, used, doubtful, best)
    start = NONE
    if promising:
        _line_up(
            table, rows, feature, promising, _pick_rows(table, rows, node, feature, promising, scratch.places), scratch
        )
    while promising:
        bucket = index(trailing_zeros(promising))
        promising &= promising - ONE
        best, cut = _search_bucket_many(search, node, bucket, start, best, cut, scratch)
        start = scratch.ends[bucket]
        scratch.ends[bucket] = NONE
    return Split(signed(feature), best, cut, used)


@inner
def _best_split_many(
    search: ManyClasses, table: Table, rows: Rows, node: Node, draws: Draws, scratch: Scratch
) -> Split:
    best = Split(-1, -1.0, 0.0, NONE)
    tried = signed(0)
    while wants_more(draws, tried, best.feature >= 0) and best.gain < node.perfect:
        draw_feature(draws, tried)
        split = _search_many(search, table, rows, node, draws.features[tried], best.gain, scratch)
        best = split if split.gain > best.gain else best
        tried = tried + 1
    return best


# The tree.

_weigh = by_type({TwoClasses: _weigh_two, ManyClasses: _weigh_many})
_best_split = by_type({TwoClasses: _best_split_two, ManyClasses: _best_split_many})


@inner
def _mark_left(table: Table, rows: Rows, node: Node, split: Split, scratch: Scratch) -> float:
    """Find the rows up to the cut, and return the threshold between them and the others."""
    column = Column(index(split.feature), rows.order[node.start : node.end], scratch.buckets)
    of_table = table.buckets[column.feature]
    for at in range(index(len(column.rows))):
        column.buckets[at] = of_table[column.rows[at]]
    bucket = bucket_of(table.edges, column.feature, split.cut)
    below, above = mark_left(table, column, bucket, split.cut, scratch.is_left)
    if above == np.inf:
        following = index(trailing_zeros(split.used & ~ONE << bucket))
        above = extremes_in(table, column, following)[0]
    return midway(below, above)


@pasted
def _put(task: np.ndarray, at: int, start: int, end: int, depth: int) -> None:
    task[0] = at
    task[1] = start
    task[2] = end
    task[3] = depth


@pasted
def _new_scratch(size: int, tags: np.ndarray) -> Scratch:
    per_bucket = np.empty(BUCKETS + 1, np.int64), np.zeros(BUCKETS, np.uint64)
    per_row = np.empty(size), np.empty(size, tags.dtype), np.empty(size, np.uint32), np.empty(size + BLOCK, np.uint8)
    return Scratch(*per_bucket, *per_row, np.zeros(size // BLOCK + 1, np.uint64))


@pasted
def _grow(search: tuple, table: Table, rows: Rows, outputs: int, settings: tuple) -> tuple[np.ndarray, np.ndarray]:
    max_features, max_depth, min_leaf, seed = settings
    size = len(rows.order) // 2
    draws = new_draws(len(table.edges), max_features, seed)
    scratch = _new_scratch(size, rows.tags)
    nodes = np.empty(2 * size, NODE)
    values = np.empty((2 * size, outputs))
    waiting = np.empty((size + 1, 4), np.int64)  # depth first, while a node's rows are in the cache
    _put(waiting[0], 0, 0, size, 0)
    count = top = 1
    while top:
        top -= 1
        at = waiting[top, 0]
        start = waiting[top, 1]
        end = waiting[top, 2]
        depth = waiting[top, 3]
        node = _weigh(search, rows, start, end, min_leaf, values[at])
        out = nodes[at]
        out.left = 0
        out.feature = 0
        out.threshold = 0.0
        out.decrease = 0.0
        if node.classes < 2 or depth == max_depth or end - start < 2 * min_leaf:
            continue
        split = _best_split(search, table, rows, node, draws, scratch)
        if split.feature < 0:
            continue
        out.threshold = _mark_left(table, rows, node, split, scratch)
        out.feature = split.feature
        out.left = count
        out.decrease = 2 * split.gain / node.weight
        first, middle = partition(rows, index(start), index(end), scratch.is_left)
        _put(waiting[top], count + 1, signed(middle), signed(first) + end - start, depth + 1)
        _put(waiting[top + 1], count, signed(first), signed(middle), depth + 1)
        count = count + 2
        top = top + 2
    return nodes[:count].copy(), values[:count].copy()


@on_demand(*TREE_ARGUMENTS)
def for_two_classes(
    fold: tuple,
    order: np.ndarray,
    label: np.ndarray,
    weight: np.ndarray,
    n_classes: int,
    settings: tuple,
) -> tuple[np.ndarray, np.ndarray]:
    """The nodes of a tree, and class 1's share in each. Each row of `order` has a label and a weight above zero."""
    rows = Rows(np.empty(2 * len(order), np.uint32), np.empty(2 * len(order)))
    heaviest = 2**31 // len(order) - 1  # whose sum still fits 32 bits
    are_whole = True
    for i in range(index(len(order))):
        rows.order[i] = order[i]
        rows.tags[i] = weight[i] if label[i] else -weight[i]
        are_whole &= (weight[i] == np.floor(weight[i])) & (weight[i] <= heaviest)
    cells = LANES * signed(LANE)
    search = TwoClasses(np.zeros(cells), np.empty((BUCKETS, 4)), are_whole, np.zeros(cells, np.int32))
    return _grow(search, Table(*fold), rows, 1, settings)


@on_demand(*TREE_ARGUMENTS)
def for_any_classes(
    fold: tuple,
    order: np.ndarray,
    label: np.ndarray,
    weight: np.ndarray,
    n_classes: int,
    settings: tuple,
) -> tuple[np.ndarray, np.ndarray]:
    """The same with every class's share."""
    slots = np.empty(len(order), np.uint32), np.empty(n_classes, np.uint32)
    per_slot = np.empty(n_classes), np.empty(n_classes), np.empty(n_classes)
    per_bucket = np.zeros((BUCKETS, n_classes)), np.empty((BUCKETS, n_classes))
    search = ManyClasses(label, weight, *slots, *per_slot, *per_bucket)
    rows = Rows(np.empty(2 * len(order), np.uint32), np.empty(2 * len(order), np.uint32))
    for i in range(index(len(order))):
        rows.order[i] = order[i]
        rows.tags[i] = i
    return _grow(search, Table(*fold), rows, n_classes, settings)

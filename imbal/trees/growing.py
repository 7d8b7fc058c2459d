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
from numba import float64, int64, types, uint8, uint32, uint64
from numba.cpython.unsafe.numbers import trailing_zeros

from imbal.trees.buckets import BUCKETS
from imbal.trees.compiling import by_type, helper, index, inner, on_demand, pasted, reads, signed, writes
from imbal.trees.nodes import NODE

NONE = index(0)
ONE = index(1)
SHORT = index(16)  # a stretch of up to this many values is sorted outright
LANES = 4  # features that one pass sums
HALF_LANE = index(BUCKETS)  # the sums of one class, and of both
LANE = index(2 * BUCKETS)
WORTH_LANES = 24  # rows; a smaller node often splits perfectly at the first feature
STRIDE = np.uint64(0x9E3779B97F4A7C15)


class Rows(NamedTuple):
    """A bag's rows. Row i is X[i], or X[origin[i]] if there are origins. The rows of `extra` follow those of X."""

    X: np.ndarray
    extra: np.ndarray
    origin: np.ndarray
    buckets: np.ndarray  # features × rows
    order: np.ndarray  # each node owns one stretch of this
    tags: np.ndarray  # beside `order`: what the search needs to know of a row


class Columns(NamedTuple):
    edges: np.ndarray
    wide: np.ndarray
    features: np.ndarray  # reshuffled at each node
    per_node: int
    random_state: np.ndarray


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


class TwoClasses(NamedTuple):
    """The exact search for two classes. A row's tag is its weight, negative for class 0."""

    sums: np.ndarray  # per lane, class and bucket: the weight; all zero between searches
    before: np.ndarray  # per bucket: the weight and the positive weight to its left, then its own `sums`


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
def _value(rows: Rows, row: int, feature: int) -> float:
    origin = rows.origin[row] if len(rows.origin) else index(row)
    real = index(len(rows.X))
    return rows.X[origin, feature] if origin < real else rows.extra[origin - real, feature]


@inner
def _bucket_of(columns: Columns, feature: int, value: float) -> np.uint64:
    bucket = NONE
    for edge in range(BUCKETS):
        bucket += index(columns.edges[feature, edge] < value)
    return bucket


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
def _random_bits(state: np.uint64) -> np.uint64:
    """The upper half of SplitMix64 (Steele, Lea and Flood, 2014), whose state moves in STRIDEs."""
    z = (state ^ state >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ z >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return z >> np.uint64(32)


@inner
def _swap_feature(columns: Columns, place: int) -> None:
    features = columns.features
    other = place + signed(_random_bits(columns.random_state[0]) * index(len(features) - place) >> index(32))
    features[other], features[place] = features[place], features[other]


@inner
def _draw_feature(columns: Columns, place: int) -> None:
    """Features come in random order and only a better gain replaces a split, so ties fall at random."""
    columns.random_state[0] += STRIDE
    _swap_feature(columns, place)


@inner
def _goes_on(node: Node, columns: Columns, tried: int, best: Split) -> bool:
    """As in scikit-learn, the search goes on past `per_node` features until one can be split at all."""
    wanted = tried < columns.per_node or best.feature < 0
    return wanted and tried < len(columns.features) and best.gain < node.perfect


@inner
def _count_rows(rows: Rows, node: Node, feature: int, rows_before: np.ndarray) -> np.uint64:
    """Count the rows left of each bucket. Return the buckets after which both leaves are big enough."""
    for bucket in range(BUCKETS + 1):
        rows_before[bucket] = 0
    for at in range(node.start, node.end):
        rows_before[rows.buckets[feature, rows.order[at]] + 1] += 1
    legal = NONE
    for bucket in range(BUCKETS):
        rows_before[bucket + 1] += rows_before[bucket]
        if node.min_leaf <= rows_before[bucket + 1] <= node.end - node.start - node.min_leaf:
            legal |= ONE << index(bucket)
    return legal


@inner
def _pick_rows(rows: Rows, node: Node, feature: int, buckets: np.uint64, places: np.ndarray) -> np.uint64:
    """List the places in `order` of the node's rows that lie in these buckets. Return their number."""
    count = NONE
    for at in range(index(node.start), index(node.end)):
        places[count] = at
        count += buckets >> index(rows.buckets[feature, rows.order[at]]) & ONE
    return count


@inner
def _line_up(rows: Rows, feature: int, buckets: np.uint64, count: np.uint64, scratch: Scratch) -> None:
    """Copy the picked rows' values and tags, bucket after bucket, and note where each bucket ends."""
    ends = scratch.ends
    start = NONE
    for i in range(count):
        ends[rows.buckets[feature, rows.order[scratch.places[i]]]] += ONE
    while buckets:
        bucket = index(trailing_zeros(buckets))
        buckets &= buckets - ONE
        ends[bucket], start = start, start + ends[bucket]
    for i in range(count):
        row = rows.order[scratch.places[i]]
        tag = rows.tags[scratch.places[i]]
        bucket = rows.buckets[feature, row]
        scratch.values[ends[bucket]] = _value(rows, row, feature)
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
def _weigh_two(search: TwoClasses, rows: Rows, start: int, end: int, min_leaf: int, shares: np.ndarray) -> Node:
    negative, positive = _class_weights(rows.tags, index(start), index(end))
    classes = signed(negative > 0) + signed(positive > 0)
    weight = negative + positive
    shares[0] = positive / weight
    perfect = _gain(Node(start, end, min_leaf, classes, weight, positive, 0.0), positive, positive)
    return Node(start, end, min_leaf, classes, weight, positive, perfect)


@inner
def _sum_buckets(search: TwoClasses, rows: Rows, node: Node, features: np.ndarray, first: int, last: int) -> None:
    """Add up the class weights per bucket of up to LANES features.

    One feature alone would wait on its own additions whenever rows share a bucket.
    """
    a = rows.buckets[features[first]]
    b = rows.buckets[features[min(first + 1, last)]]
    c = rows.buckets[features[min(first + 2, last)]]
    d = rows.buckets[features[last]]
    for at in range(index(node.start), index(node.end)):
        row = rows.order[at]
        weight = abs(rows.tags[at])
        sums = search.sums[index(rows.tags[at] > 0) * HALF_LANE :]
        in_a = index(a[row])
        in_b = index(b[row])
        in_c = index(c[row])
        in_d = index(d[row])
        sums[in_a] += weight
        if last > first:
            sums[LANE + in_b] += weight
        if last > first + 1:
            sums[index(2) * LANE + in_c] += weight
        if last > first + 2:
            sums[index(3) * LANE + in_d] += weight


@inner
def _in_use(sums: np.ndarray, rows: Rows, node: Node, feature: int) -> np.uint64:
    """The buckets that hold rows of the node, from its rows if they are few, or else from one lane's sums."""
    used = NONE
    if node.end - node.start < WORTH_LANES:
        for at in range(index(node.start), index(node.end)):
            used |= ONE << index(rows.buckets[feature, rows.order[at]])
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
    search: TwoClasses, lane: int, rows: Rows, node: Node, columns: Columns, feature: int, best: float, scratch: Scratch
) -> Split:
    legal = ~NONE if node.min_leaf == 1 else _count_rows(rows, node, feature, scratch.rows_before)
    sums = search.sums[LANE * index(lane) :]
    used = _in_use(sums, rows, node, feature)
    best, chosen, mixed = _search_between(sums, search.before, node, used, legal, best)
    cut = columns.edges[feature, chosen]
    # Within one class the best cut is at a bucket's end, unless min_leaf forbids that one.
    doubtful = (mixed if node.min_leaf == 1 else used) & columns.wide[feature]
    promising = _promising(node, doubtful, best, search.before)
    start = NONE
    if promising:
        _line_up(rows, feature, promising, _pick_rows(rows, node, feature, promising, scratch.places), scratch)
    while promising:
        bucket = index(trailing_zeros(promising))
        promising &= promising - ONE
        best, cut = _search_bucket(search.before, node, bucket, start, best, cut, scratch)
        start = scratch.ends[bucket]
        scratch.ends[bucket] = NONE
    return Split(signed(feature), best, cut, used)


@inner
def _best_split_two(search: TwoClasses, rows: Rows, node: Node, columns: Columns, scratch: Scratch) -> Split:
    best = Split(-1, -1.0, 0.0, NONE)
    lanes = LANES if node.end - node.start >= WORTH_LANES else 1
    first = tried = drawn = signed(0)  # for a literal 0, numba would compile each callee twice
    while _goes_on(node, columns, tried, best):
        if tried == drawn:
            first = tried
            drawn = tried + max(1, min(lanes, columns.per_node - tried))
            for place in range(first, drawn):
                _draw_feature(columns, place)
            _sum_buckets(search, rows, node, columns.features, first, drawn - 1)
        split = _search_two(search, tried - first, rows, node, columns, columns.features[tried], best.gain, scratch)
        best = split if split.gain > best.gain else best
        tried = tried + 1
    for place in range(drawn - 1, tried - 1, -1):  # put back what was drawn in vain, so that lanes change no tree
        _swap_feature(columns, place)
        columns.random_state[0] -= STRIDE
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
def _sum_buckets_many(search: ManyClasses, rows: Rows, node: Node, feature: int) -> np.uint64:
    used = NONE
    for at in range(index(node.start), index(node.end)):
        bucket = index(rows.buckets[feature, rows.order[at]])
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
    search: ManyClasses, rows: Rows, node: Node, columns: Columns, feature: int, best: float, scratch: Scratch
) -> Split:
    legal = ~NONE if node.min_leaf == 1 else _count_rows(rows, node, feature, scratch.rows_before)
    used = _sum_buckets_many(search, rows, node, feature)
    best, chosen, mixed = _search_between_many(search, node, used, legal, best)
    cut = columns.edges[feature, chosen]
    doubtful = (mixed if node.min_leaf == 1 else used) & columns.wide[feature]
    promising = _promising_many(search, node, used, doubtful, best)
    start = NONE
    if promising:
        _line_up(rows, feature, promising, _pick_rows(rows, node, feature, promising, scratch.places), scratch)
    while promising:
        bucket = index(trailing_zeros(promising))
        promising &= promising - ONE
        best, cut = _search_bucket_many(search, node, bucket, start, best, cut, scratch)
        start = scratch.ends[bucket]
        scratch.ends[bucket] = NONE
    return Split(signed(feature), best, cut, used)


@inner
def _best_split_many(search: ManyClasses, rows: Rows, node: Node, columns: Columns, scratch: Scratch) -> Split:
    best = Split(-1, -1.0, 0.0, NONE)
    tried = signed(0)
    while _goes_on(node, columns, tried, best):
        _draw_feature(columns, tried)
        split = _search_many(search, rows, node, columns, columns.features[tried], best.gain, scratch)
        best = split if split.gain > best.gain else best
        tried = tried + 1
    return best


# The tree.

_weigh = by_type({TwoClasses: _weigh_two, ManyClasses: _weigh_many})
_best_split = by_type({TwoClasses: _best_split_two, ManyClasses: _best_split_many})


@inner
def _partition(rows: Rows, node: Node, columns: Columns, split: Split, scratch: Scratch) -> tuple[int, float]:
    """Move the rows up to the cut to the front, in order. Return where the rest start, and the threshold.

    Values are slow to fetch. Only those beside the cut are needed, and a narrow bucket's value is its edge.
    """
    feature = np.uint32(split.feature)
    last = _bucket_of(columns, feature, split.cut)
    following = index(trailing_zeros(split.used & ~ONE << last))  # 64 if there is none
    below = -np.inf
    above = np.inf
    unknown = ONE << last
    if following < BUCKETS:
        unknown |= ONE << following
        if not columns.wide[feature] >> following & ONE:
            above = columns.edges[feature, following]
    if not columns.wide[feature] >> last & ONE:
        below = columns.edges[feature, last]
    unknown &= columns.wide[feature]
    middle = index(node.start)
    moved = NONE
    for at in range(index(node.start), index(node.end)):
        row = rows.order[at]
        tag = rows.tags[at]
        bucket = index(rows.buckets[feature, row])
        left = bucket <= last
        if unknown >> bucket & ONE:
            value = _value(rows, row, feature)
            left = value <= split.cut
            below = max(below, value if left else -np.inf)
            above = min(above, np.inf if left else value)
        rows.order[middle] = scratch.places[moved] = row
        rows.tags[middle] = scratch.tags[moved] = tag
        middle += index(left)
        moved += index(not left)
    for i in range(moved):
        rows.order[middle + i] = scratch.places[i]
        rows.tags[middle + i] = scratch.tags[i]
    midpoint = below / 2 + above / 2
    # Between neighbouring floats, the midpoint can round to the upper one.
    return signed(middle), midpoint if below <= midpoint < above else below


@pasted
def _put(task: np.ndarray, at: int, start: int, end: int, depth: int) -> None:
    task[0] = at
    task[1] = start
    task[2] = end
    task[3] = depth


@pasted
def _grow_nodes(
    search: tuple, rows: Rows, columns: Columns, scratch: Scratch, outputs: int, max_depth: int, min_leaf: int
) -> tuple[np.ndarray, np.ndarray]:
    size = len(rows.order)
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
        split = _best_split(search, rows, node, columns, scratch)
        if split.feature < 0:
            continue
        middle, midpoint = _partition(rows, node, columns, split, scratch)
        out.feature = split.feature
        out.threshold = midpoint
        out.left = count
        out.decrease = 2 * split.gain / node.weight
        _put(waiting[top], count + 1, middle, end, depth + 1)
        _put(waiting[top + 1], count, start, middle, depth + 1)
        count = count + 2
        top = top + 2
    return nodes[:count].copy(), values[:count].copy()


@helper
def _count_up(size: int) -> np.ndarray:
    numbers = np.empty(size, np.uint32)
    for i in range(size):
        numbers[i] = i
    return numbers


@pasted
def _grow(search: tuple, tags: np.ndarray, outputs: int, fold: tuple, order: np.ndarray, settings: tuple) -> tuple:
    X, extra, origin, buckets, edges, wide = fold
    max_features, max_depth, min_leaf, seed = settings
    size = len(order)
    rows = Rows(X, extra, origin, buckets, order, tags)
    columns = Columns(edges, wide, _count_up(X.shape[1]), max_features, np.empty(1, np.uint64))
    columns.random_state[0] = seed
    rows_before = np.empty(BUCKETS + 1, np.int64)
    ends = np.zeros(BUCKETS, np.uint64)
    scratch = Scratch(rows_before, ends, np.empty(size), tags.copy(), _count_up(size))
    return _grow_nodes(search, rows, columns, scratch, outputs, max_depth, min_leaf)


_FOLD = types.Tuple(
    [reads(float64, 2), reads(float64, 2), reads(uint64), reads(uint8, 2), reads(float64, 2), reads(uint64)]
)
_ARGUMENTS = _FOLD, writes(uint32), reads(uint8), reads(float64), int64, types.UniTuple(int64, 4)


@on_demand(*_ARGUMENTS)
def for_two_classes(
    fold: tuple, order: np.ndarray, label: np.ndarray, weight: np.ndarray, n_classes: int, settings: tuple
) -> tuple[np.ndarray, np.ndarray]:
    """The nodes of a tree, and class 1's share in each. Each row of `order` has a label and a weight above zero."""
    tags = np.empty(len(weight))
    for i in range(len(weight)):
        tags[i] = weight[i] if label[i] else -weight[i]
    search = TwoClasses(np.zeros(LANES * signed(LANE)), np.empty((BUCKETS, 4)))
    return _grow(search, tags, 1, fold, order, settings)


@on_demand(*_ARGUMENTS)
def for_any_classes(
    fold: tuple, order: np.ndarray, label: np.ndarray, weight: np.ndarray, n_classes: int, settings: tuple
) -> tuple[np.ndarray, np.ndarray]:
    """The same with every class's share."""
    slots = np.empty(len(order), np.uint32), np.empty(n_classes, np.uint32)
    per_slot = np.empty(n_classes), np.empty(n_classes), np.empty(n_classes)
    per_bucket = np.zeros((BUCKETS, n_classes)), np.empty((BUCKETS, n_classes))
    search = ManyClasses(label, weight, *slots, *per_slot, *per_bucket)
    return _grow(search, _count_up(len(order)), n_classes, fold, order, settings)

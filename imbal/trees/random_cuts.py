"""Grow one extremely randomised tree (Geurts, Ernst and Wehenkel, 2006).

A node draws one cut per feature, evenly between its extremes, and takes the best. That needs no order among the
values, so four features are tried at once, each in one lane of a vector. A first pass over the node's rows fetches
their values and finds the extremes, and a second weighs what lies left of the cuts. Each class has its own stretch
of rows, so neither pass looks at a label.
"""

from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import float64, int64, types, uint8
from numba.extending import intrinsic, models, register_model

from imbal.trees.compiling import index, inner, on_demand, pasted, reads, signed
from imbal.trees.nodes import NODE

LANES = 4
DEEPEST = 64  # nodes that can wait at once, since the smaller child goes first
STRIDE = np.uint64(0x9E3779B97F4A7C15)
START, END = range(2)  # of a class's stretch


class Table(NamedTuple):
    """Feature f of row r is values[r * row_step + f * feature_step]."""

    values: np.ndarray
    row_step: np.uint64
    feature_step: np.uint64


class Rows(NamedTuple):
    offsets: np.ndarray  # into the table's values; each class of each node owns one stretch of this
    weights: np.ndarray  # beside `offsets`
    are_even: bool  # all the weights are 1
    ones: np.ndarray
    fetched: np.ndarray  # beside `offsets`: the values of the features in the lanes
    spare_offsets: np.ndarray
    spare_weights: np.ndarray


class Search(NamedTuple):
    features: np.ndarray  # reshuffled at each node
    per_node: int
    min_leaf: int
    random_state: np.ndarray
    present: np.ndarray  # the classes that the node has
    totals: np.ndarray  # beside `present`: their weights
    left: np.ndarray  # beside `present`, per lane: the weight left of the cut
    counts: np.ndarray  # per lane: the rows left of the cut
    lows: np.ndarray
    highs: np.ndarray
    cuts: np.ndarray


class Node(NamedTuple):
    stretches: np.ndarray  # classes × (START, END)
    rows: int
    classes: int  # how many are present
    weight: float
    perfect: float  # the gain of leaving no impurity


class Waiting(NamedTuple):
    """A stack of the nodes that are yet to be grown."""

    stretches: np.ndarray
    places: np.ndarray  # in the tree
    depths: np.ndarray


class Split(NamedTuple):
    feature: int  # or -1
    gain: float
    cut: float  # values up to this go left


# A vector of LANES floats, which numba lacks. LLVM maps it to what the processor has.

VECTOR = ir.VectorType(ir.DoubleType(), LANES)
Lanes = Any


class LanesType(types.Type):
    pass


@register_model(LanesType)
class LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, VECTOR)


LANES_TYPE = LanesType("lanes")


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    """Point to the n-th vector of an array. The array and n are the first two arguments."""
    data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
    return builder.gep(builder.bitcast(data, VECTOR.as_pointer()), [arguments[1]])


@intrinsic
def _lanes(context: Any, a: Any, b: Any, c: Any, d: Any) -> tuple:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        vector = ir.Constant(VECTOR, None)
        for lane, value in enumerate(arguments):
            vector = builder.insert_element(vector, value, ir.IntType(32)(lane))
        return vector

    return LANES_TYPE(float64, float64, float64, float64), generate


@intrinsic
def _load(context: Any, array: Any, at: Any) -> tuple:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, signature, arguments), align=8)

    return LANES_TYPE(array, types.uint64), generate


@intrinsic
def _store(context: Any, array: Any, at: Any, vector: Any) -> tuple:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[2], _address(context, builder, signature, arguments), align=8)

    return types.void(array, types.uint64, LANES_TYPE), generate


@intrinsic
def _add(context: Any, a: Any, b: Any) -> tuple:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.fadd(*arguments)

    return LANES_TYPE(a, b), generate


@intrinsic
def _if_less(context: Any, a: Any, b: Any, then: Any, otherwise: Any) -> tuple:
    """In each lane: `then` if a < b, or else `otherwise`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.select(builder.fcmp_ordered("<", *arguments[:2]), *arguments[2:])

    return LANES_TYPE(a, b, then, otherwise), generate


@inner
def _in_all_lanes(value: float) -> Lanes:
    return _lanes(value, value, value, value)


# The search.


@inner
def _random_bits(search: Search) -> np.uint64:
    """Draw 32 bits: the upper half of SplitMix64 (Steele, Lea and Flood, 2014)."""
    search.random_state[0] += STRIDE
    z = search.random_state[0]
    z = (z ^ z >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ z >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return z >> np.uint64(32)


@inner
def _draw_feature(search: Search, place: np.uint64) -> None:
    features = search.features
    other = place + (_random_bits(search) * (index(len(features)) - place) >> index(32))
    features[other], features[place] = features[place], features[other]


@inner
def _draw_cut(search: Search, low: float, high: float) -> float:
    share = signed(_random_bits(search)) / 2.0**32
    cut = low * (1 - share) + high * share
    return cut if (low <= cut) & (cut < high) else low  # rounding can push it out


@inner
def _fetch(table: Table, rows: Rows, node: Node, search: Search, first: int, last: int) -> None:
    """Fetch the values of the features from place `first` to `last`, and note their extremes."""
    a = search.features[index(first)] * table.feature_step
    b = search.features[index(min(first + 1, last))] * table.feature_step
    c = search.features[index(min(first + 2, last))] * table.feature_step
    d = search.features[index(last)] * table.feature_step
    values = table.values
    lows = _in_all_lanes(np.inf)
    highs = _in_all_lanes(-np.inf)
    for slot in range(index(node.classes)):
        label = search.present[slot]
        for at in range(node.stretches[label, START], node.stretches[label, END]):
            row = rows.offsets[at]
            found = _lanes(values[a + row], values[b + row], values[c + row], values[d + row])
            _store(rows.fetched, at, found)
            lows = _if_less(lows, found, lows, found)
            highs = _if_less(found, highs, highs, found)
    _store(search.lows, 0, lows)
    _store(search.highs, 0, highs)


@inner
def _weight_left(fetched: np.ndarray, weights: np.ndarray, cuts: Lanes, start: np.uint64, end: np.uint64) -> Lanes:
    """Add up the weights of the values up to each lane's cut."""
    nothing = _in_all_lanes(0.0)
    total = other = nothing
    for at in range(start, end):
        weight = _if_less(cuts, _load(fetched, at), nothing, _in_all_lanes(weights[at]))
        total, other = other, _add(total, weight)  # two sums take turns, so that no addition waits for the last
    return _add(total, other)


@inner
def _weigh_left(rows: Rows, node: Node, search: Search) -> None:
    """Note each class's weight left of the cuts, and the number of rows there if a leaf needs several."""
    cuts = _load(search.cuts, 0)
    counts = _in_all_lanes(0.0)
    for slot in range(index(node.classes)):
        start = node.stretches[search.present[slot], START]
        end = node.stretches[search.present[slot], END]
        _store(search.left, slot, _weight_left(rows.fetched, rows.weights, cuts, start, end))
        if search.min_leaf > 1:
            counts = _add(counts, _weight_left(rows.fetched, rows.ones, cuts, start, end))
    _store(search.counts, 0, counts)


@inner
def _gain(node: Node, search: Search, lane: np.uint64) -> float:
    """Give the fall in Gini impurity by a lane's cut, up to a factor that is fixed per node, or -1 if it is no cut."""
    weight = 0.0
    for slot in range(index(node.classes)):
        weight += search.left[slot, lane]
    leans = 0.0
    for slot in range(index(node.classes)):
        lean = search.left[slot, lane] * node.weight - weight * search.totals[slot]
        leans += lean * lean
    spread = 2 * weight * (node.weight - weight)
    gain = leans / spread if spread > 0 else 0.0
    smaller_leaf = min(search.counts[lane], node.rows - search.counts[lane])
    leaves_fit = (search.min_leaf == 1) | (smaller_leaf >= search.min_leaf)
    return gain if leaves_fit & (search.lows[lane] < search.highs[lane]) else -1.0


@inner
def _best_split(table: Table, rows: Rows, node: Node, search: Search) -> Split:
    """Try `per_node` features. As in scikit-learn, go on until one can be split at all."""
    best = Split(-1, -1.0, 0.0)
    tried = signed(0)
    while (tried < search.per_node or best.feature < 0) and tried < len(search.features) and best.gain < node.perfect:
        lanes = max(1, min(LANES, search.per_node - tried))
        for place in range(index(tried), index(tried + lanes)):
            _draw_feature(search, place)
        _fetch(table, rows, node, search, tried, tried + lanes - 1)
        for lane in range(LANES):
            search.cuts[lane] = _draw_cut(search, search.lows[lane], search.highs[lane])
        _weigh_left(rows, node, search)
        for lane in range(index(lanes)):
            split = Split(signed(search.features[index(tried) + lane]), _gain(node, search, lane), search.cuts[lane])
            best = split if split.gain > best.gain else best
        tried += lanes
    return best


# The tree.


@inner
def _weigh(rows: Rows, stretches: np.ndarray, search: Search, shares: np.ndarray) -> Node:
    """Describe the node that has these stretches, and fill in its classes' shares."""
    count = classes = 0
    weight = perfect = 0.0
    for label in range(index(len(shares))):
        size = signed(stretches[label, END] - stretches[label, START])
        total = float(size)
        if not rows.are_even:
            total = 0.0
            for at in range(stretches[label, START], stretches[label, END]):
                total += rows.weights[at]
        search.present[classes] = label
        search.totals[classes] = shares[label] = total
        classes += size > 0
        count += size
        perfect += weight * total
        weight += total
    for label in range(index(len(shares))):
        shares[label] /= weight
    return Node(stretches, count, classes, weight, perfect)


@inner
def _partition(table: Table, rows: Rows, split: Split, start: np.uint64, end: np.uint64) -> np.uint64:
    """Move the rows up to the cut to the front, in order. Return where the rest start."""
    column = index(split.feature) * table.feature_step
    middle = start
    for at in range(start, end):
        row = rows.offsets[at]
        goes_left = table.values[column + row] <= split.cut
        rows.offsets[middle] = rows.spare_offsets[at - middle] = row
        if not rows.are_even:
            rows.weights[middle] = rows.spare_weights[at - middle] = rows.weights[at]
        middle += index(goes_left)
    for moved in range(end - middle):
        rows.offsets[middle + moved] = rows.spare_offsets[moved]
    for moved in range(index(0) if rows.are_even else end - middle):
        rows.weights[middle + moved] = rows.spare_weights[moved]
    return middle


@inner
def _divide(table: Table, rows: Rows, node: Node, split: Split, smaller: np.ndarray) -> bool:
    """Leave the larger child's stretches in the node's, and put the other's in `smaller`. Tell if that is the left."""
    larger = node.stretches
    left_rows = 0
    for label in range(index(len(larger))):
        smaller[label, START] = larger[label, START]
        smaller[label, END] = _partition(table, rows, split, larger[label, START], larger[label, END])
        larger[label, START] = smaller[label, END]
        left_rows += signed(smaller[label, END] - smaller[label, START])
    if 2 * left_rows <= node.rows:
        return True
    for label in range(index(len(larger))):
        for side in range(2):
            smaller[label, side], larger[label, side] = larger[label, side], smaller[label, side]
    return False


@inner
def _line_up(
    table: Table, origin: np.ndarray, labels: np.ndarray, weights: np.ndarray, rows: Rows, stretches: np.ndarray
) -> None:
    """Give each class one stretch of the rows. `stretches` starts as zeros."""
    for at in range(index(len(labels))):
        stretches[labels[at], END] += index(1)
    start = index(0)
    for label in range(len(stretches)):
        size = stretches[label, END]
        stretches[label, START] = stretches[label, END] = start
        start += size
    for at in range(index(len(labels))):
        place = stretches[labels[at], END]
        stretches[labels[at], END] = place + index(1)
        rows.offsets[place] = index(origin[at]) * table.row_step
        rows.weights[place] = weights[at]
        rows.ones[at] = 1.0


@inner
def _grow_nodes(
    table: Table, rows: Rows, search: Search, waiting: Waiting, max_depth: int, nodes: np.ndarray, shares: np.ndarray
) -> int:
    """Grow depth first from the root, which waits. Return the number of nodes."""
    count = 1
    top = 0
    while top >= 0:
        out = nodes[waiting.places[top]]
        out.left = out.feature = 0
        out.threshold = out.decrease = 0.0
        node = _weigh(rows, waiting.stretches[top], search, shares[waiting.places[top]])
        split = Split(-1, -1.0, 0.0)
        if node.classes > 1 and waiting.depths[top] != max_depth and node.rows >= 2 * search.min_leaf:
            split = _best_split(table, rows, node, search)
        if split.feature < 0:
            top -= 1
            continue
        out.left = count
        out.feature = split.feature
        out.threshold = split.cut
        out.decrease = 2 * split.gain / node.weight
        left_is_smaller = _divide(table, rows, node, split, waiting.stretches[top + 1])
        waiting.places[top] = count + left_is_smaller
        waiting.places[top + 1] = count + 1 - left_is_smaller
        waiting.depths[top] = waiting.depths[top + 1] = waiting.depths[top] + 1
        count += 2
        top += 1
    return count


@pasted
def _new_rows(weights: np.ndarray) -> Rows:
    size = len(weights)
    uneven = 0
    for at in range(index(size)):
        uneven += weights[at] != 1
    offsets = np.empty(size, np.uint64)
    spare = np.empty(size, np.uint64)
    return Rows(offsets, np.empty(size), uneven == 0, np.empty(size), np.empty(LANES * size), spare, np.empty(size))


@pasted
def _new_search(width: int, n_classes: int, per_node: int, min_leaf: int, seed: int) -> Search:
    features = np.empty(width, np.uint64)
    for feature in range(width):
        features[feature] = feature
    random_state = np.empty(1, np.uint64)
    random_state[0] = seed
    per_class = (np.empty(n_classes, np.uint64), np.empty(n_classes), np.empty((n_classes, LANES)))
    per_lane = (np.empty(LANES), np.empty(LANES), np.empty(LANES), np.empty(LANES))
    return Search(features, per_node, min_leaf, random_state, *per_class, *per_lane)


@on_demand(
    reads(float64), types.UniTuple(int64, 3), reads(int64), reads(uint8), reads(float64), types.UniTuple(int64, 5)
)
def with_random_cuts(
    flat: np.ndarray, layout: tuple, origin: np.ndarray, labels: np.ndarray, weights: np.ndarray, settings: tuple
) -> tuple[np.ndarray, np.ndarray]:
    """Give the nodes of a tree on the table's rows `origin`, and every class's share in each."""
    width, row_step, feature_step = layout
    n_classes, max_features, max_depth, min_leaf, seed = settings
    table = Table(flat, index(row_step), index(feature_step))
    rows = _new_rows(weights)
    search = _new_search(width, n_classes, max_features, min_leaf, seed)
    nodes = np.empty(2 * len(origin), NODE)
    shares = np.empty((2 * len(origin), n_classes))
    stretches = np.zeros((DEEPEST, n_classes, 2), np.uint64)
    waiting = Waiting(stretches, np.zeros(DEEPEST, np.int64), np.zeros(DEEPEST, np.int64))
    _line_up(table, origin, labels, weights, rows, stretches[0])
    count = _grow_nodes(table, rows, search, waiting, max_depth, nodes, shares)
    return nodes[:count].copy(), shares[:count].copy()

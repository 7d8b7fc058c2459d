"""Grow one boosted tree, best leaf first, from histograms of gradients.

Gradients are whole numbers here, so their sums are exact in any order. A child's histogram is then its
parent's minus its sibling's, and threads that each hold some of the rows all grow the very same tree.

A histogram has a cell for each bucket in use. The cell sums the rows of that bucket and of the lower ones,
so it describes one cut, and the search over all cuts of all features is one loop that the compiler vectorises.

A tree is kept monotone as in LightGBM's basic method. A cut at a monotone feature must leave its two sides in order,
and the point midway between their steps then bounds all the steps below each of them.
"""

from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from imbal.trees.bins import BINS
from imbal.trees.compiling import apart, index, inner, on_first_call, signed
from imbal.trees.intrinsics import INT32, address, prefetch

LANES = 8  # features that are summed in one pass: their buckets fill one machine word
AHEAD = index(32)  # rows between asking memory for one and using it
ROWS_IN_CACHE = 20_000  # up to so many need no asking
SPINS = 200_000  # of the order of a millisecond
LARGEST_ODDS = 1e150
# A node owns order[start:end] of the sampled rows, and order[rest:stop] of the others.
STRETCH = [(name, "i8") for name in ("start", "end", "rest", "stop")]
BOUNDS = [("lowest", "f8"), ("highest", "f8")]  # of its step, before the learning rate
SUMS = [("gradient", "i8"), ("mass", "i8")]
GROWTH = np.dtype([*STRETCH, *BOUNDS, *SUMS, ("depth", "i8"), ("cell", "i8"), ("gain", "f8")])
NODES, OPEN, AWAITED, EXCHANGES = range(4)  # the counters of a GrowingTree


class Shard(NamedTuple):
    """The rows that one thread holds."""

    number: int
    columns: np.ndarray  # features × rows: buckets
    words: np.ndarray  # words × rows: where this tree's features have their pairs in `sums`, LANES to a word
    pairs: np.ndarray  # each row's gradient, then its mass
    order: np.ndarray
    spare: np.ndarray
    sums: np.ndarray  # LANES × BINS pairs; all zero between passes


class Cuts(NamedTuple):
    """Feature f's buckets in use, and the thresholds after them, are at starts[f]:starts[f + 1]."""

    starts: np.ndarray
    thresholds: np.ndarray
    signs: np.ndarray  # each feature's direction: 1, -1 or 0. It is empty if the trees need not be monotone


class Rules(NamedTuple):
    """Sums are whole numbers of these units. A mass packs a Hessian above a count of rows, in one integer."""

    gradient_unit: float
    hessian_unit: float
    count_bits: int
    learning_rate: float
    l2: float
    min_hessian: float
    min_leaf: int
    max_depth: int
    max_leaves: int
    best_first: bool


class SharedHistograms(NamedTuple):
    """Two sets of buffers take turns, so that a quick thread cannot overwrite what a slow one still reads."""

    buffers: np.ndarray  # 2 × shards histograms
    posted: np.ndarray  # one counter for all shards


class GrowingTree(NamedTuple):
    nodes: np.ndarray
    values: np.ndarray
    growth: np.ndarray
    open: np.ndarray  # the leaves that have a split worth making
    slots: np.ndarray  # beside `open`: each one's row of `histograms`, and then the free rows
    histograms: np.ndarray  # each is 2 × cells: gradients and masses
    counters: np.ndarray


@intrinsic
def _add_pair(context: Any, sums: Any, at: Any, first: Any, second: Any) -> tuple:
    """sums[at] += first and sums[at + 1] += second, as one vector addition. numba would make two."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        pair = ir.Constant(ir.VectorType(arguments[2].type, 2), None)
        for lane, value in enumerate(arguments[2:]):
            pair = builder.insert_element(pair, value, INT32(lane))
        place = builder.bitcast(address(context, builder, signature, arguments), pair.type.as_pointer())
        builder.store(builder.add(builder.load(place, align=8), pair), place, align=8)

    return types.void(sums, types.uint64, types.int64, types.int64), generate


@intrinsic
def _add_atomically(context: Any, counters: Any, at: Any, amount: Any) -> tuple:
    """Return what counters[at] was. Whoever sees the new value also sees all that this thread wrote before."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.atomic_rmw("add", address(context, builder, signature, arguments), arguments[2], "seq_cst")

    return types.int64(counters, types.int64, types.int64), generate


@inner
def _have_all_posted(shared: SharedHistograms, exchanges: int, tries: int) -> bool:
    """Threads that sleep at every exchange get woken on one core, and then take turns. So they first spin."""
    while tries and _add_atomically(shared.posted, 0, 0) < exchanges * shared.buffers.shape[1]:
        tries -= 1
    return tries > 0


@apart
def _sum_rows(order: np.ndarray, words: np.ndarray, pairs: np.ndarray, sums: np.ndarray) -> None:
    places = words.view(np.uint8)  # loading a byte takes fewer instructions than cutting it out of its word
    last = index(len(order) - 1)
    for at in range(index(len(order))):
        row = index(order[at])
        if len(words) > ROWS_IN_CACHE:
            later = index(order[min(at + AHEAD, last)])
            prefetch(words, later)
            prefetch(pairs, later + later)
        gradient = pairs[row + row]
        mass = pairs[row + row + index(1)]
        for lane in range(index(LANES)):
            _add_pair(sums, index(2 * BINS) * lane + index(places[row * index(LANES) + lane]), gradient, mass)


@inner
def _fill_histogram(shard: Shard, cuts: Cuts, features: np.ndarray, node: Any, histogram: np.ndarray) -> None:
    cell = index(0)
    sums = shard.sums
    for place in range(len(features)):
        if place % LANES == 0:
            _sum_rows(shard.order[node.start : node.end], shard.words[place // LANES], shard.pairs, sums)
        gradient = mass = 0
        at = index(2 * BINS * (place % LANES))
        for _ in range(cuts.starts[features[place]], cuts.starts[features[place] + 1]):
            gradient = gradient + sums[at]
            mass = mass + sums[at + index(1)]
            sums[at] = sums[at + index(1)] = 0
            histogram[0, cell] = gradient
            histogram[1, cell] = mass
            cell += index(1)
            at += index(2)
    for lane in range(len(features) % LANES or LANES, LANES):  # the last word's empty lanes all say bucket 0
        sums[2 * BINS * lane] = sums[2 * BINS * lane + 1] = 0


@inner
def _count(rules: Rules, mass: int) -> int:
    return mass & (1 << rules.count_bits) - 1


@inner
def _hessian(rules: Rules, mass: int) -> float:
    return (index(mass) >> index(rules.count_bits)) * rules.hessian_unit


@inner
def _square(gradient: int) -> float:
    """Without AVX-512, only unsigned numbers become floats a vector at a time."""
    return float(index(abs(gradient))) ** 2


@inner
def _may_split(rules: Rules, node: Any) -> bool:
    enough = _count(rules, node.mass) >= 2 * rules.min_leaf and _hessian(rules, node.mass) >= 2 * rules.min_hessian
    return enough and node.depth != rules.max_depth


@inner
def _least_hessian(rules: Rules, mass: int) -> float:
    """Give the least Hessian of a child: that of `min_leaf` of its parent's average rows, to the nearest row.

    A count of rows would make the few rows that are still in doubt share their leaf with settled ones.
    """
    rows = rules.min_leaf - 0.5 if rules.min_leaf > 1 else 0.0
    return max(rules.min_hessian, rows * _hessian(rules, mass) / _count(rules, mass))


@inner
def _gain(rules: Rules, gradient: int, mass: int, all_gradient: int, all_mass: int) -> float:
    """Twice the fall in loss if this much goes left, or 0 if a side is too small. It has no branches."""
    left = _hessian(rules, mass)
    right = _hessian(rules, all_mass - mass)
    allowed = min(left, right) >= _least_hessian(rules, all_mass)
    left = left + rules.l2
    right = right + rules.l2
    split = (_square(gradient) * right + _square(all_gradient - gradient) * left) / (left * right)
    whole = _square(all_gradient) / (_hessian(rules, all_mass) + rules.l2)
    return (split - whole * (1 + 1e-12)) * rules.gradient_unit**2 if allowed else 0.0  # rounding alone is no gain


@inner
def _best_cell(rules: Rules, histogram: np.ndarray, cells: int, gradient: int, mass: int) -> int:
    """Positive floats sort as their bits do. With the cell in the low bits, one maximum finds both."""
    best = 0
    low_bits = 2**16 - 1
    while low_bits < cells:
        low_bits += low_bits + 1
    for cell in range(index(cells)):
        gain = _gain(rules, histogram[0, cell], histogram[1, cell], gradient, mass)
        best = max(best, (np.float64(gain).view(np.int64) | low_bits) - signed(cell))
    return low_bits - (best & low_bits)


@inner
def _bounded_step(rules: Rules, node: Any, gradient: int, mass: int) -> tuple[float, float]:
    """Give the best step within the node's bounds for this much of it, and twice the fall in loss that it brings."""
    slope = gradient * rules.gradient_unit
    curvature = max(_hessian(rules, mass), rules.min_hessian) + rules.l2
    step = min(max(-slope / curvature, node.lowest), node.highest)
    return step, -step * (2 * slope + curvature * step)


@inner
def _find_monotone_cut(rules: Rules, cuts: Cuts, features: np.ndarray, histogram: np.ndarray, node: Any) -> None:
    """Set the node's best cell and its gain, among the cuts that leave their sides in order."""
    least_hessian = _least_hessian(rules, node.mass)
    whole = _bounded_step(rules, node, node.gradient, node.mass)[1]
    best = whole + 1e-12 * abs(whole)  # rounding alone is no gain
    node.gain = 0.0
    end = 0
    for place in range(len(features)):
        start = end
        end = start + signed(cuts.starts[features[place] + 1] - cuts.starts[features[place]])
        sign = cuts.signs[features[place]]
        for cell in range(start, end):
            gradient = histogram[0, cell]
            mass = histogram[1, cell]
            if min(_hessian(rules, mass), _hessian(rules, node.mass - mass)) < least_hessian:
                continue
            left, of_left = _bounded_step(rules, node, gradient, mass)
            right, of_right = _bounded_step(rules, node, node.gradient - gradient, node.mass - mass)
            if of_left + of_right > best and left != right and sign * (right - left) >= 0:
                best = of_left + of_right
                node.cell = cell
                node.gain = best - whole


@inner
def _offer(tree: GrowingTree, rules: Rules, cuts: Cuts, features: np.ndarray, at: int, place: int, cells: int) -> None:
    """Open the leaf `at`, whose histogram is in slots[place], if a split gains anything."""
    node = tree.growth[at]
    histogram = tree.histograms[tree.slots[place]]
    last = tree.counters[OPEN]
    if not _may_split(rules, node):
        return
    if len(cuts.signs):
        _find_monotone_cut(rules, cuts, features, histogram, node)
    else:
        cell = node.cell = _best_cell(rules, histogram, cells, node.gradient, node.mass)
        node.gain = _gain(rules, histogram[0, cell], histogram[1, cell], node.gradient, node.mass)
    if node.gain > 0:
        tree.open[last] = at
        tree.counters[OPEN] = last + 1
        tree.slots[last], tree.slots[place] = tree.slots[place], tree.slots[last]


@inner
def _add_up(parts: np.ndarray, cells: int, total: np.ndarray) -> None:
    for part in range(len(parts)):
        for cell in range(index(cells)):
            for kind in range(2):
                total[kind, cell] = parts[part, kind, cell] + (total[kind, cell] if part else 0)


@inner
def _receive(tree: GrowingTree, rules: Rules, cuts: Cuts, features: np.ndarray, parts: np.ndarray, cells: int) -> None:
    """Take in the shards' histograms of the root, or of the smaller of two new leaves."""
    at = tree.counters[AWAITED]
    place = tree.counters[OPEN]
    own = tree.histograms[tree.slots[place + 1]]
    parents = tree.histograms[tree.slots[place]]
    if len(parts) > 1:
        _add_up(parts, cells, own)
    if at:
        for kind in range(2):
            for cell in range(index(cells)):
                parents[kind, cell] -= own[kind, cell]
        _offer(tree, rules, cuts, features, at + 1 if at % 2 else at - 1, place, cells)
    else:
        tree.growth[0].gradient = own[0, cells - 1]
        tree.growth[0].mass = own[1, cells - 1]
    _offer(tree, rules, cuts, features, at, place + 1, cells)


@inner
def _take_open_leaf(tree: GrowingTree, rules: Rules) -> int:
    """The best one. Without a limit on leaves the newest will do, which keeps few histograms alive."""
    chosen = last = tree.counters[OPEN] - 1
    for place in range(last if rules.best_first else 0):
        if tree.growth[tree.open[place]].gain > tree.growth[tree.open[chosen]].gain:
            chosen = place
    at = tree.open[chosen]
    tree.open[chosen] = tree.open[last]
    tree.counters[OPEN] = last
    tree.slots[chosen], tree.slots[last] = tree.slots[last], tree.slots[chosen]
    return at


@inner
def _locate(cuts: Cuts, features: np.ndarray, cell: int) -> tuple[int, int]:
    """The feature and the cut that a cell stands for."""
    for place in range(len(features)):
        start = signed(cuts.starts[features[place]])
        end = signed(cuts.starts[features[place] + 1])
        if cell < end - start:
            break
        cell -= end - start
    return features[place], start + cell


@inner
def _partition(shard: Shard, column: np.ndarray, bucket: int, start: int, end: int) -> int:
    """Move the rows up to `bucket` to the front, in order. Return where the rest start."""
    middle = index(start)
    moved = index(0)
    for at in range(index(start), index(end)):
        shard.order[middle] = shard.spare[moved] = row = shard.order[at]
        left = index(column[row] <= bucket)
        middle += left
        moved += index(1) - left
    for i in range(moved):
        shard.order[middle + i] = shard.spare[i]
    return signed(middle)


@inner
def _add_leaf(tree: GrowingTree, stretch: tuple[int, int, int, int], depth: int, gradient: int, mass: int) -> None:
    node = tree.growth[tree.counters[NODES]]
    out = tree.nodes[tree.counters[NODES]]
    node.start, node.end, node.rest, node.stop = stretch
    node.depth = depth
    node.gradient = gradient
    node.mass = mass
    node.lowest = -np.inf
    node.highest = np.inf
    out.left = 0
    out.feature = 0
    out.threshold = 0.0
    out.decrease = 0.0
    tree.counters[NODES] += 1


@inner
def _pass_on_bounds(rules: Rules, node: Any, left: Any, right: Any, sign: int) -> None:
    """Give the children their parent's bounds. Below a monotone cut, each keeps to its side of their middle."""
    of_left = _bounded_step(rules, node, left.gradient, left.mass)[0]
    of_right = _bounded_step(rules, node, right.gradient, right.mass)[0]
    middle = (of_left + of_right) / 2
    left.lowest = middle if sign < 0 else node.lowest
    left.highest = middle if sign > 0 else node.highest
    right.lowest = middle if sign > 0 else node.lowest
    right.highest = middle if sign < 0 else node.highest


@inner
def _split(tree: GrowingTree, rules: Rules, shard: Shard, cuts: Cuts, features: np.ndarray) -> int:
    """Split an open leaf. Return the smaller child if a histogram is needed, or else -1."""
    at = _take_open_leaf(tree, rules)
    left = tree.counters[NODES]
    node = tree.growth[at]
    out = tree.nodes[at]
    histogram = tree.histograms[tree.slots[tree.counters[OPEN]]]
    feature, cut = _locate(cuts, features, node.cell)
    out.left = left
    out.feature = feature
    out.threshold = cuts.thresholds[cut]
    out.decrease = node.gain / 2
    last = cut - signed(cuts.starts[feature])
    middle = _partition(shard, shard.columns[feature], last, node.start, node.end)
    other = _partition(shard, shard.columns[feature], last, node.rest, node.stop)
    gradient = histogram[0, node.cell]
    mass = histogram[1, node.cell]
    _add_leaf(tree, (node.start, middle, node.rest, other), node.depth + 1, gradient, mass)
    _add_leaf(tree, (middle, node.end, other, node.stop), node.depth + 1, node.gradient - gradient, node.mass - mass)
    if len(cuts.signs):
        _pass_on_bounds(rules, node, tree.growth[left], tree.growth[left + 1], cuts.signs[feature])
    if _is_full(tree, rules) or not (_may_split(rules, tree.growth[left]) or _may_split(rules, tree.growth[left + 1])):
        return -1
    return left + (2 * _count(rules, mass) > _count(rules, node.mass))


@inner
def _is_full(tree: GrowingTree, rules: Rules) -> bool:
    return tree.counters[NODES] + 1 >= 2 * rules.max_leaves


@inner
def _finish(tree: GrowingTree, rules: Rules, order: np.ndarray, odds: np.ndarray) -> None:
    """Give each node its Newton step, and each row the step of its leaf."""
    for at in range(tree.counters[NODES]):
        node = tree.growth[at]
        hessian = max(_hessian(rules, node.mass), rules.min_hessian) + rules.l2
        step = -rules.learning_rate * node.gradient * rules.gradient_unit / hessian
        tree.values[at, 0] = min(max(step, rules.learning_rate * node.lowest), rules.learning_rate * node.highest)
        if not tree.nodes[at].left:
            factor = np.exp(tree.values[at, 0])
            for start, end in ((node.start, node.end), (node.rest, node.stop)):
                for place in range(index(start), index(end)):
                    odds[order[place]] = min(max(odds[order[place]] * factor, 1 / LARGEST_ODDS), LARGEST_ODDS)


@on_first_call
def advance(
    tree: GrowingTree,
    rules: Rules,
    shard: Shard,
    cuts: Cuts,
    features: np.ndarray,
    sampled: int,
    shared: SharedHistograms,
    odds: np.ndarray,
) -> int:
    """Grow on the first `sampled` rows of the shard's order. Return the number of nodes once the tree is done.

    Return 0 if another shard's histogram is long in coming. The caller should then pause, and call again.
    """
    counters = tree.counters
    cells = 0
    tries = signed(1)
    for place in range(len(features)):
        cells += signed(cuts.starts[features[place] + 1] - cuts.starts[features[place]])
    while True:
        if counters[NODES]:
            if not _have_all_posted(shared, counters[EXCHANGES], tries):
                return 0
            _receive(tree, rules, cuts, features, shared.buffers[counters[EXCHANGES] % 2], cells)
            counters[AWAITED] = -1
        else:
            _add_leaf(tree, (0, sampled, sampled, len(shard.order)), 0, 0, 0)
            counters[AWAITED] = 0
        while counters[AWAITED] < 0 and counters[OPEN] and not _is_full(tree, rules):
            counters[AWAITED] = _split(tree, rules, shard, cuts, features)
        if counters[AWAITED] < 0:
            _finish(tree, rules, shard.order, odds)
            size = counters[NODES]
            counters[NODES] = 0
            counters[OPEN] = 0
            return size
        counters[EXCHANGES] += 1
        alone = shared.buffers.shape[1] == 1
        own = tree.histograms[tree.slots[counters[OPEN] + 1]]
        buffer = own if alone else shared.buffers[counters[EXCHANGES] % 2, shard.number]
        _fill_histogram(shard, cuts, features, tree.growth[counters[AWAITED]], buffer)
        _add_atomically(shared.posted, 0, 1)
        tries = SPINS

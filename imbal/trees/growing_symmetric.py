"""Boost symmetric trees: each level takes the one cut that gains most over all its nodes together.

Three things make a tree cheap. Its cuts are searched among rows that are drawn by the size of their gradients, which
leaves out most of a large class. A row lists only its values outside their features' commonest bins, so a one-hot
column costs one addition. And a tree tries only some of a feature's thresholds, while the next tree tries others.

A gradient and a Hessian are whole numbers, packed as one `pair`. So one addition sums both, exactly.
"""

from typing import Any, NamedTuple

import numpy as np
from numba import int16, int64, uint32

from imbal.trees.compiling import index, inner, kernel, on_first_call, reads, signed, writes
from imbal.trees.scoring_symmetric import find_leaves

UNITS = 2.0**30  # that the sum of a half of the pairs may reach, before rounding
LARGEST_ODDS = 1e150
LARGEST_STEP = 20.0  # in log-odds. A Newton step overshoots without bound where a rare class is thought impossible
POOLING_SWEEPS = 8
single: Any = np.float32


class BinnedRows(NamedTuple):
    """The rows to learn from. A cell is one bin of one feature."""

    columns: np.ndarray  # features × rows: bins
    first_cells: np.ndarray  # feature f has the cells first_cells[f]:first_cells[f + 1]
    usual_cells: np.ndarray  # each feature's commonest
    ranks: np.ndarray  # where each cell lies among those of its feature, from 0 to 1
    first_entries: np.ndarray  # row r has entries[first_entries[r]:first_entries[r + 1]]
    entries: np.ndarray  # the rows' cells, but for the usual ones
    labels: np.ndarray
    weights: np.ndarray


class Settings(NamedTuple):
    learning_rate: float
    l2: float
    min_leaf: int
    max_features: int
    max_cuts: int  # of a feature, in one tree
    subsample: float
    monotone: np.ndarray


class Candidates(NamedTuple):
    """The cuts that one tree tries. The cells between two of them share a slot, and slot 0 stays empty."""

    slot_of_cell: np.ndarray
    features: np.ndarray
    last_bins: np.ndarray
    last_slots: np.ndarray
    anchors: np.ndarray  # the slot before the feature's first, or its last if the usual cell goes left
    signs: np.ndarray


class Workspace(NamedTuple):
    gradients: np.ndarray
    hessians: np.ndarray
    pairs: np.ndarray
    is_drawn: np.ndarray
    order: np.ndarray  # the drawn rows, node after node
    spare: np.ndarray
    leaves: np.ndarray
    slots: np.ndarray  # all zero between passes
    running: np.ndarray  # their cumulative sums
    nodes: np.ndarray  # each has its start and end in `order`, and the sum of its pairs
    histograms: np.ndarray  # nodes × candidates: the sum of the pairs that go left
    gains: np.ndarray
    leaf_sums: np.ndarray
    factors: np.ndarray  # by which each leaf multiplies the odds
    all_odds: np.ndarray


class Grown(NamedTuple):
    """Outputs × rounds × levels or leaves."""

    features: np.ndarray
    last_bins: np.ndarray
    values: np.ndarray
    decreases: np.ndarray  # outputs × features


class Scale(NamedTuple):
    """What a pair's units are worth, and the limits on a leaf in those units."""

    unit: float
    l2: float
    least_hessian: float


@kernel(reads(int16, 2), reads(int64), reads(int64), writes(int64), writes(uint32))
def fill_entries(
    columns: np.ndarray, first_cells: np.ndarray, usual_cells: np.ndarray, first_entries: np.ndarray, out: np.ndarray
) -> None:
    """`out` needs one place more than there are entries."""
    count = index(0)
    for row in range(index(len(first_entries) - 1)):
        for feature in range(index(len(columns))):
            cell = first_cells[feature] + columns[feature, row]
            out[count] = cell
            count += index(cell != usual_cells[feature])
        first_entries[row + index(1)] = count


@inner
def _uniform(key: np.uint64, number: int) -> float:
    """Give the nth random number of a key, from 0 to 1, by SplitMix64."""
    z = key + index(number) * np.uint64(0x9E3779B97F4A7C15)
    z = (z ^ z >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ z >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return np.int32(z >> np.uint64(33)) * 2.0**-31


@inner
def _pack(gradient: float, hessian: float) -> int:
    return (signed(np.int32(np.rint(gradient))) << 32) + signed(np.int32(np.rint(hessian)))


@inner
def _gradient(pair: int) -> float:
    return single(np.int32(pair >> 32))


@inner
def _hessian(pair: int) -> float:
    return single(np.int32(pair))


@inner
def _fill_gradients(rows: BinnedRows, odds: np.ndarray, all_odds: np.ndarray, label: int, work: Workspace) -> None:
    for row in range(index(len(rows.weights))):
        probability = odds[row] / all_odds[row]
        work.gradients[row] = (probability - (rows.labels[row] == label)) * rows.weights[row]
        work.hessians[row] = probability * (1 - probability) * rows.weights[row]


@inner
def _sum_of_sizes(values: np.ndarray) -> float:
    """Four running sums, since one would wait for each addition."""
    first = second = third = fourth = 0.0
    whole = len(values) // 4 * 4
    for at in range(index(0), index(whole), index(4)):
        first += abs(values[at])
        second += abs(values[at + index(1)])
        third += abs(values[at + index(2)])
        fourth += abs(values[at + index(3)])
    for at in range(whole, len(values)):
        first += abs(values[at])
    return first + second + third + fourth


@inner
def _draw_rows(work: Workspace, least: float, unit: float, key: np.uint64) -> int:
    """Draw each row whose gradient is under `least` by chance, and weigh it up to that. Return how many are drawn."""
    for row in range(index(len(work.gradients))):
        size = max(abs(work.gradients[row]), 1e-200)
        factor = max(1.0, least / size) / unit
        work.pairs[row] = _pack(work.gradients[row] * factor, work.hessians[row] * factor)
        work.is_drawn[row] = _uniform(key, row) * least < size
    drawn = index(0)
    for row in range(index(len(work.gradients))):
        work.order[drawn] = row
        drawn += index(work.is_drawn[row])
    return signed(drawn)


@inner
def _draw_cuts(rows: BinnedRows, settings: Settings, key: np.uint64, cuts: Candidates) -> tuple[int, int]:
    """Draw the features, and evenly spread cuts of each. Return the numbers of cuts and of slots."""
    width = len(rows.columns)
    wanted = settings.max_features
    count = slot = 0
    for feature in range(width):
        is_drawn = _uniform(key, 2 * feature) * (width - feature) < wanted
        wanted -= is_drawn
        first = rows.first_cells[feature]
        last = rows.first_cells[feature + 1] - 1
        takes_all = last - first <= settings.max_cuts
        shift = _uniform(key, 2 * feature + 1)
        first_cut = count
        before = slot
        slot += 1
        part = int(rows.ranks[first] * settings.max_cuts + shift)
        for cell in range(index(first), index(last)):
            cuts.slot_of_cell[cell] = slot
            next_part = int(rows.ranks[cell + index(1)] * settings.max_cuts + shift)
            cuts.last_bins[index(count)] = signed(cell) - first
            is_cut = is_drawn & (takes_all | (next_part != part))
            count += is_cut
            slot += is_cut
            part = next_part
        cuts.slot_of_cell[last] = slot
        for cut in range(first_cut, count):
            cuts.features[cut] = feature
            cuts.signs[cut] = settings.monotone[feature]
            cuts.last_slots[cut] = before + 1 + cut - first_cut
            cuts.anchors[cut] = slot if first + cuts.last_bins[cut] >= rows.usual_cells[feature] else before
    return count, slot + 1


@inner
def _sum_node(rows: BinnedRows, cuts: Candidates, work: Workspace, node: int, count: int, slots: int) -> None:
    """Fill a node's histogram. No row lists a usual cell, so the side that has it is the whole less the other side."""
    total = 0
    for at in range(index(work.nodes[node, 0]), index(work.nodes[node, 1])):
        row = index(work.order[at])
        pair = work.pairs[row]
        total += pair
        for entry in range(index(rows.first_entries[row]), index(rows.first_entries[row + index(1)])):
            work.slots[cuts.slot_of_cell[rows.entries[entry]]] += pair
    work.nodes[node, 2] = total
    running = 0
    for slot in range(index(slots)):
        running += work.slots[slot]
        work.running[slot] = running
        work.slots[slot] = 0
    histogram = work.histograms[node]
    for cut in range(index(count)):
        last = cuts.last_slots[cut]
        anchor = cuts.anchors[cut]
        histogram[cut] = work.running[last] - work.running[anchor] + total * (anchor > last)


@inner
def _add_gains(histogram: np.ndarray, total: int, signs: np.ndarray, scale: Scale, gains: np.ndarray) -> None:
    """Add twice the fall in a node's loss by each cut. A cut against a monotone feature's sign gains nothing."""
    l2 = single(scale.l2)
    least = single(scale.least_hessian)
    whole = _gradient(total) * _gradient(total) / (max(_hessian(total), least) + l2)
    for cut in range(index(len(gains))):
        left = histogram[cut]
        right = total - left
        left_step = _gradient(left) / (max(_hessian(left), least) + l2)
        right_step = _gradient(right) / (max(_hessian(right), least) + l2)
        gain = left_step * _gradient(left) + right_step * _gradient(right) - whole
        gains[cut] += gain if signs[cut] * (left_step - right_step) >= 0 else single(0)


@inner
def _best_cut(gains: np.ndarray) -> int:
    """Give -1 if none gains."""
    best = -1
    highest = single(0)
    for cut in range(index(len(gains))):
        if gains[cut] > highest:
            best = signed(cut)
            highest = gains[cut]
    return best


@inner
def _partition(work: Workspace, column: np.ndarray, last_bin: int, start: int, end: int) -> int:
    """Move the rows up to `last_bin` to the front, in order. Return where the rest start."""
    middle = index(start)
    moved = index(0)
    for at in range(index(start), index(end)):
        work.order[middle] = work.spare[moved] = row = work.order[at]
        left = index(column[row] <= last_bin)
        middle += left
        moved += index(1) - left
    for at in range(moved):
        work.order[middle + at] = work.spare[at]
    return signed(middle)


@inner
def _split_nodes(
    rows: BinnedRows, cuts: Candidates, work: Workspace, cut: int, nodes: int, count: int, slots: int
) -> int:
    """The smaller child becomes a new node, and is taken from its parent. Return the new number of nodes."""
    column = rows.columns[cuts.features[cut]]
    child = nodes
    for node in range(nodes):
        start = work.nodes[node, 0]
        end = work.nodes[node, 1]
        middle = _partition(work, column, cuts.last_bins[cut], start, end)
        if not start < middle < end:
            continue
        is_left = middle - start < end - middle
        work.nodes[child, 0], work.nodes[child, 1] = (start, middle) if is_left else (middle, end)
        work.nodes[node, 0], work.nodes[node, 1] = (middle, end) if is_left else (start, middle)
        _sum_node(rows, cuts, work, child, count, slots)
        work.nodes[node, 2] -= work.nodes[child, 2]
        larger = work.histograms[node]
        smaller = work.histograms[child]
        for place in range(index(count)):
            larger[place] -= smaller[place]
        child += 1
    return child


@inner
def _choose_levels(
    rows: BinnedRows,
    settings: Settings,
    cuts: Candidates,
    work: Workspace,
    scale: Scale,
    key: np.uint64,
    features: np.ndarray,
    last_bins: np.ndarray,
    decreases: np.ndarray,
) -> None:
    """Fill in a tree's levels, from the rows of node 0. Those that would gain nothing stay as they are."""
    count, slots = _draw_cuts(rows, settings, key, cuts)
    _sum_node(rows, cuts, work, 0, count, slots)
    gains = work.gains[:count]
    nodes = 1
    for level in range(len(features)):
        for cut in range(index(count)):
            gains[cut] = 0
        for node in range(nodes):
            _add_gains(work.histograms[node], work.nodes[node, 2], cuts.signs, scale, gains)
        best = _best_cut(gains)
        if best < 0:
            return
        features[level] = cuts.features[best]
        last_bins[level] = cuts.last_bins[best]
        decreases[features[level]] += gains[best] * scale.unit / 2
        if level + 1 < len(features):
            nodes = _split_nodes(rows, cuts, work, best, nodes, count, slots)


@inner
def _damped_hessian(pair: int, scale: Scale) -> float:
    return max(_hessian(pair), scale.least_hessian) + scale.l2


@inner
def _make_monotone(values: np.ndarray, sums: np.ndarray, scale: Scale, features: np.ndarray, signs: np.ndarray) -> None:
    """Pool the two leaves beside a monotone level's cut wherever they are in the wrong order.

    Pooling for one level can undo that for another, by less in each sweep. So the last sweep raises the lower leaf
    instead, which undoes nothing: the maximum of two monotone functions is monotone.
    """
    for sweep in range(POOLING_SWEEPS + 1):
        for level in range(len(features)):
            sign = signs[features[level]]
            for low in range(len(values) if sign else 0):
                high = low ^ 1 << level
                if (high - low) * sign < 0 or values[low] <= values[high]:
                    continue
                if sweep < POOLING_SWEEPS:
                    of_low = _damped_hessian(sums[low], scale)
                    of_high = _damped_hessian(sums[high], scale)
                    values[low] = (values[low] * of_low + values[high] * of_high) / (of_low + of_high)
                values[high] = values[low]


@inner
def _fill_values(work: Workspace, scale: Scale, learning_rate: float, values: np.ndarray) -> None:
    """Give each leaf its Newton step, from all its rows and not only the drawn ones."""
    per_unit = 1 / scale.unit
    for row in range(index(len(work.gradients))):
        work.pairs[row] = _pack(work.gradients[row] * per_unit, work.hessians[row] * per_unit)
    for leaf in range(len(values)):
        work.leaf_sums[leaf] = 0
    for row in range(index(len(work.gradients))):
        work.leaf_sums[work.leaves[row]] += work.pairs[row]
    for leaf in range(len(values)):
        pair = work.leaf_sums[leaf]
        step = -_gradient(pair) / _damped_hessian(pair, scale)
        values[leaf] = learning_rate * min(max(step, -LARGEST_STEP), LARGEST_STEP)


@inner
def _update_odds(work: Workspace, values: np.ndarray, odds: np.ndarray) -> None:
    """Odds, not their logarithms: a tree then costs an exponential per leaf, not one per row."""
    for leaf in range(len(values)):
        work.factors[leaf] = np.exp(values[leaf])
    for row in range(index(len(odds))):
        odds[row] = min(max(odds[row] * work.factors[work.leaves[row]], 1 / LARGEST_ODDS), LARGEST_ODDS)


@inner
def _add_odds(odds: np.ndarray, total: np.ndarray) -> None:
    """Of two classes, class 0 has odds of 1."""
    for row in range(index(len(total))):
        total[row] = odds[0, row] + (len(odds) == 1)
    for output in range(1, len(odds)):
        for row in range(index(len(total))):
            total[row] += odds[output, row]


@on_first_call
def grow_rounds(
    rows: BinnedRows,
    settings: Settings,
    cuts: Candidates,
    work: Workspace,
    keys: np.ndarray,
    start: int,
    stop: int,
    odds: np.ndarray,
    grown: Grown,
) -> None:
    """Grow a tree for each output in these rounds, and update the rows' `odds`. Each tree has two random `keys`."""
    size = len(rows.weights)
    for turn in range(start, stop):
        _add_odds(odds, work.all_odds)
        for output in range(len(odds)):
            _fill_gradients(rows, odds[output], work.all_odds, output + (len(odds) == 1), work)
            total = _sum_of_sizes(work.gradients) + 1e-100
            least_drawn = total / (settings.subsample * size) if settings.subsample < 1 else 0.0
            unit = (total + least_drawn * size) / UNITS  # a row's Hessian is at most its gradient
            least_hessian = settings.min_leaf * _sum_of_sizes(work.hessians) / size
            scale = Scale(unit, min(settings.l2 / unit, 1e30), max(1.0, least_hessian / unit))
            work.nodes[0, 0] = 0
            work.nodes[0, 1] = _draw_rows(work, least_drawn, unit, keys[turn, output, 0])

            features = grown.features[output, turn]
            last_bins = grown.last_bins[output, turn]
            values = grown.values[output, turn]
            key = keys[turn, output, 1]
            _choose_levels(rows, settings, cuts, work, scale, key, features, last_bins, grown.decreases[output])
            find_leaves(rows.columns, features, last_bins, work.leaves)
            _fill_values(work, scale, settings.learning_rate, values)
            _make_monotone(values, work.leaf_sums, scale, features, settings.monotone)
            _update_odds(work, values, odds[output])

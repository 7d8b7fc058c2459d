"""Walk the points of chains down trees.

Most of a row's points take the same way. So they walk together, as a run of steps, until a node parts them. The work
then depends on the depth of the trees, and hardly on the number of steps.
"""

import numpy as np
from numba import float64, int64, uint64

from imbal.arrays.chains import DenseChain
from imbal.trees.compiling import NODES, index, kernel, pasted, reads, writes
from imbal.trees.trees import Trees, as_floats

# A run is one number, of three fields: its row, its first step, and the step after its last.
BITS = index(21)
FIELD = index(2**21 - 1)


def chain_totals(trees: Trees, chain: DenseChain) -> np.ndarray:
    """Give what `trees.totals` would for the chain's points, but for rounding."""
    if chain.width != trees.n_features:  # the kernel does not check its bounds
        raise ValueError(f"The trees were grown on {trees.n_features} features, not {chain.width}.")
    if max(chain.rows, chain.points_per_row) > FIELD:
        raise ValueError(f"A chain may have at most {FIELD:,} rows and steps.")
    first_changes = chain.features.searchsorted(np.arange(chain.width + 1)).astype(np.uint64)
    runs = np.empty((3, chain.shape[0] + 1), np.uint64)  # no two runs that wait share a point
    waiting = np.empty((chain.shape[0] + 1, 2), np.uint64)
    rises = np.zeros((trees.values.shape[1], chain.points_per_row + 1, chain.rows))
    arrays = np.ascontiguousarray(trees.nodes), as_floats(trees.values), np.ascontiguousarray(trees.roots)
    _add_leaves(*arrays, as_floats(chain.values), first_changes, chain.steps.astype(np.uint64), runs, waiting, rises)
    return rises[:, :-1].reshape(len(rises), -1).T


@pasted
def _run(row: int, start: int, stop: int) -> int:
    return (row << BITS | start) << BITS | stop


@pasted
def _fields(run: int) -> tuple[int, int, int]:
    return run >> BITS >> BITS, run >> BITS & FIELD, run & FIELD


@pasted
def _part_runs(
    runs: np.ndarray,
    threshold: float,
    own: np.ndarray,
    changed: np.ndarray,
    steps: np.ndarray,
    left: np.ndarray,
    right: np.ndarray,
) -> tuple[int, int]:
    """Send runs left and right by one feature, and cut them where a change of it crosses the threshold.

    Each piece is written to both sides and counted on one, because a branch could not be foreseen.
    """
    lefts = rights = index(0)
    for place in range(index(len(runs))):
        row, start, stop = _fields(runs[place])
        goes_right = own[row] > threshold
        for change in range(index(len(steps))):
            will_go_right = changed[change, row] > threshold
            cut = max(start, min(stop, steps[change] * index(will_go_right != goes_right)))
            left[lefts] = right[rights] = _run(row, start, cut)
            lefts += index((cut > start) & (not goes_right))
            rights += index((cut > start) & goes_right)
            start = cut
            goes_right = will_go_right
        left[lefts] = right[rights] = _run(row, start, stop)
        lefts += index((stop > start) & (not goes_right))
        rights += index((stop > start) & goes_right)
    return lefts, rights


@pasted
def _add_leaf(runs: np.ndarray, value: np.ndarray, rises: np.ndarray) -> None:
    for output in range(index(len(value))):
        for place in range(index(len(runs))):
            row, start, stop = _fields(runs[place])
            rises[output, start, row] += value[output]
            rises[output, stop, row] -= value[output]


@kernel(
    NODES,
    reads(float64, 2),
    reads(int64),
    reads(float64, 2),
    reads(uint64),
    reads(uint64),
    writes(uint64, 2),
    writes(uint64, 2),
    writes(float64, 3),
)
def _add_leaves(
    nodes: np.ndarray,
    values: np.ndarray,
    roots: np.ndarray,
    slots: np.ndarray,
    first_changes: np.ndarray,
    steps: np.ndarray,
    runs: np.ndarray,
    waiting: np.ndarray,
    rises: np.ndarray,
) -> None:
    """Visit each node once, with all the runs that reach it. `waiting` has the nodes to come, with their counts."""
    stack = runs[0]
    left = runs[1]
    right = runs[2]
    width = index(len(first_changes) - 1)
    rows = index(slots.shape[1])
    for root in roots:
        for row in range(rows):
            stack[row] = _run(row, index(0), index(rises.shape[1] - 1))
        waiting[0, 0] = root
        waiting[0, 1] = top = rows
        depth = 1
        while depth:
            depth -= 1
            at = waiting[depth, 0]
            here = stack[top - waiting[depth, 1] : top]
            top -= waiting[depth, 1]
            node = nodes[at]
            if not node.left:
                _add_leaf(here, values[at], rises)
                continue
            first = first_changes[node.feature]
            last = first_changes[node.feature + 1]
            changed = slots[width + first : width + last]
            counts = _part_runs(here, node.threshold, slots[node.feature], changed, steps[first:last], left, right)
            for side in range(2):
                for place in range(counts[side]):
                    stack[top + place] = runs[1 + side, place]
                top += counts[side]
                waiting[depth, 0] = root + node.left + side
                waiting[depth, 1] = counts[side]
                depth += counts[side] > 0
    for output in range(len(rises)):  # from the rise at each step to the total there
        for step in range(1, rises.shape[1]):
            for row in range(rows):
                rises[output, step, row] += rises[output, step - 1, row]

"""Second-order gradient boosting of the log loss, with symmetric trees."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from imbal.arrays.matrices import batches
from imbal.trees.bins import find_thresholds
from imbal.trees.boosting import starting_log_odds
from imbal.trees.grid import Grid
from imbal.trees.growing_symmetric import BinnedRows, Candidates, Grown, Settings, Workspace, fill_entries, grow_rounds
from imbal.trees.ranked import RankedBag, RankedFold
from imbal.trees.scoring_symmetric import bins_on_grid
from imbal.trees.symmetric import MOST_DEPTH, SymmetricTrees

BINS = 256
ROWS_PER_CUT = 64  # that a tree tries of a feature. Trying the cuts then takes about as long as summing the rows
FEWEST_CUTS = 8
ROWS_BETWEEN_SIGNALS = 5_000_000  # rows × trees in one call of the kernel, during which Ctrl-C has to wait
FEWEST_PLACING = 2000  # rows of a large class that place the thresholds


def boost_symmetric(
    ranked: RankedFold,
    rows: np.ndarray,
    new_X: np.ndarray | None = None,
    new_y: np.ndarray | None = None,
    weights: np.ndarray | None = None,
    *,
    stages: Sequence[int],
    learning_rate: float,
    depth: int,
    min_samples_leaf: int,
    max_features: int | None,
    subsample: float,
    l2: float,
    seed: int,
    monotone: np.ndarray | None = None,
) -> tuple[np.ndarray, Iterator[list[SymmetricTrees]]]:
    """Give what `boost` gives, on one thread.

    A level cuts all its nodes, however small, so a leaf under `min_samples_leaf` is damped as if it had that many rows.
    The cuts are searched in at most about a `subsample` of the rows, drawn by the size of their gradients.
    """
    width = ranked.X.shape[1]
    signs = np.zeros(width, np.int8) if monotone is None else np.array(monotone, np.int8)
    if not 0 < depth <= MOST_DEPTH or len(signs) != width:  # the kernels do not check their bounds
        raise ValueError(f"Symmetric trees need 1 to {MOST_DEPTH} levels, and a sign for each feature.")
    features = min(max_features or width, width)
    max_cuts = max(FEWEST_CUTS, min(BINS, int(subsample * len(rows)) // ROWS_PER_CUT))
    settings = Settings(float(learning_rate), float(l2), min_samples_leaf, features, max_cuts, float(subsample), signs)
    rng = np.random.default_rng(seed)
    bag = ranked.bag(rows, new_X, new_y, weights)
    baselines = starting_log_odds(bag, ranked.n_classes)
    grid = _grid(ranked.X, bag, rng)
    binned = _binned_rows(grid, ranked.X, bag)
    odds = np.exp(baselines)[:, None].repeat(len(bag.origin), axis=1)
    buffers = _buffers(binned, depth, max_cuts)

    def grow(rounds: int) -> list[SymmetricTrees]:
        grown = _without_cuts(grid, len(baselines), rounds, depth)
        keys = rng.integers(2**64, size=(rounds, len(baselines), 2), dtype=np.uint64)
        for batch in batches(rounds, ROWS_BETWEEN_SIGNALS // odds.size):
            grow_rounds(binned, settings, *buffers, keys, batch.start, batch.stop, odds, grown)
        return _as_symmetric_trees(grown, grid)

    return baselines, map(grow, stages)


def _without_cuts(grid: Grid, outputs: int, rounds: int, depth: int) -> Grown:
    """Give trees whose levels all cut after the last bin of feature 0, which parts no rows."""
    levels = (outputs, rounds, depth)
    last_bins = np.full(levels, grid.starts[1] - 1, np.int16)
    values = np.empty((outputs, rounds, 2**depth))
    return Grown(np.zeros(levels, np.int32), last_bins, values, np.zeros((outputs, len(grid.features))))


def _as_symmetric_trees(grown: Grown, grid: Grid) -> list[SymmetricTrees]:
    """A threshold must be finite. So the last levels, if they part no rows, cut at 0 between equal leaves."""
    thresholds = grid.thresholds[grid.starts[grown.features] + grown.last_bins]
    parts_rows = np.isfinite(thresholds)
    leaves = np.arange(grown.values.shape[2]) % 2 ** parts_rows.sum(axis=2, keepdims=True)
    values = np.take_along_axis(grown.values, leaves, axis=2)
    return list(map(SymmetricTrees, grown.features, np.where(parts_rows, thresholds, 0.0), values, grown.decreases))


def _grid(X: np.ndarray, bag: RankedBag, rng: np.random.Generator) -> Grid:
    """Place the thresholds with fewer rows of the large classes, so that many lie where the rare ones are."""
    counts = np.bincount(bag.labels)
    most = max(FEWEST_PLACING, counts[counts > 0].min())
    is_placing = rng.random(len(bag.labels)) * counts[bag.labels] < most
    thresholds = find_thresholds(X, bag.extra, bag.origin[is_placing], BINS)
    bins = 1 + np.isfinite(thresholds).sum(axis=1)
    in_use = thresholds[np.arange(BINS) < bins[:, None]]
    return Grid(np.arange(len(bins)), np.append(0, bins.cumsum()), in_use)


def _binned_rows(grid: Grid, X: np.ndarray, bag: RankedBag) -> BinnedRows:
    size = len(bag.origin)
    columns = bins_on_grid(grid, np.vstack([X, bag.extra]) if len(bag.extra) else X, bag.origin)
    usual_cells = np.empty(len(columns), np.int64)
    ranks = np.empty(len(grid.thresholds))
    lengths = np.zeros(size, np.int32)
    for feature, (first, end) in enumerate(pairwise(grid.starts)):
        bins = columns[feature]
        counts = np.bincount(bins, minlength=end - first)
        usual_bin = int(counts.argmax())
        usual_cells[feature] = first + usual_bin
        lengths += bins != usual_bin
        shares = (counts / size + 1 / len(counts)) / 2  # so that a common value has a cut on each side
        ranks[first:end] = shares.cumsum() - shares / 2

    order = lengths.argsort(kind="stable")  # the processor then foresees how many entries the next row has
    for column in columns:
        column[:] = column.take(order)
    first_entries = np.zeros(size + 1, np.int64)
    entries = np.empty(lengths.sum() + 1, np.uint32)
    fill_entries(columns, grid.starts, usual_cells, first_entries, entries)
    labels = bag.labels[order]
    return BinnedRows(columns, grid.starts, usual_cells, ranks, first_entries, entries, labels, bag.weights[order])


def _buffers(rows: BinnedRows, depth: int, max_cuts: int) -> tuple[Candidates, Workspace]:
    size = len(rows.weights)
    cuts = 1 + int(np.minimum(np.diff(rows.first_cells) - 1, max_cuts).sum())
    slots = cuts + len(rows.columns)
    nodes = 2 ** (depth - 1)
    candidates = Candidates(
        slot_of_cell=np.empty(len(rows.ranks), np.uint32),
        features=np.empty(cuts, np.int32),
        last_bins=np.empty(cuts, np.int16),
        last_slots=np.empty(cuts, np.uint32),
        anchors=np.empty(cuts, np.uint32),
        signs=np.empty(cuts, np.float32),
    )
    workspace = Workspace(
        gradients=np.empty(size),
        hessians=np.empty(size),
        pairs=np.empty(size, np.int64),
        is_drawn=np.empty(size, bool),
        order=np.empty(size, np.uint32),
        spare=np.empty(size, np.uint32),
        leaves=np.empty(size, np.uint8),
        slots=np.zeros(slots, np.int64),
        running=np.empty(slots, np.int64),
        nodes=np.empty((nodes, 3), np.int64),
        histograms=np.empty((nodes, cuts), np.int64),
        gains=np.empty(cuts, np.float32),
        leaf_sums=np.empty(2 * nodes, np.int64),
        factors=np.empty(2 * nodes),
        all_odds=np.empty(size),
    )
    return candidates, workspace

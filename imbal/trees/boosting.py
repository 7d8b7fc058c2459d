"""Second-order gradient boosting of the log loss, with cuts between bins."""

import math
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from itertools import islice
from threading import Event

import numpy as np

from imbal.trees.bins import BINS, find_thresholds, to_bins
from imbal.trees.histograms import GROWTH, LANES, Cuts, GrowingTree, Rules, Shard, SharedHistograms, advance
from imbal.trees.nodes import NODE
from imbal.trees.ranked import ONE_ROOT, RankedBag, RankedFold
from imbal.trees.shards import draw_rows, fill_pairs, fill_words
from imbal.trees.trees import Trees

ROWS_PER_THREAD = 50_000  # with fewer, threads mostly wait for each other
MIN_HESSIAN = 1e-3  # the least Hessian of a leaf, for rows of weight 1, as in LightGBM and scikit-learn
PAUSE = 2e-4  # seconds between checks for the other threads' histograms
ABSENT = 1e-12  # the share of a class that the bag lacks


@dataclass(frozen=True)
class _Plan:
    """What all the threads of one fit share."""

    bag: RankedBag
    baselines: np.ndarray
    rules: Rules
    cuts: Cuts
    size: int
    max_features: int
    subsample: float
    seed: int
    jobs: int
    shared: SharedHistograms
    failed: Event


def boost(
    ranked: RankedFold,
    rows: np.ndarray,
    new_X: np.ndarray | None = None,
    new_y: np.ndarray | None = None,
    weights: np.ndarray | None = None,
    *,
    stages: Sequence[int],
    learning_rate: float,
    max_depth: int | None,
    max_leaves: int | None,
    min_samples_leaf: int,
    max_features: int | None,
    subsample: float,
    l2: float,
    seed: int,
    monotone: np.ndarray | None = None,
    jobs: int = 1,
) -> tuple[np.ndarray, Iterator[list[Trees]]]:
    """The starting log-odds and the trees to add to them: of class 1, or of each class if there are more than two.

    The trees come in `stages` of so many rounds each, and a stage is grown only when it is asked for.
    Each tree draws `max_features` features, and each row with chance `subsample`. `jobs` changes no result.
    `monotone` has a sign for each feature: 1 if the trees may only rise with it, -1 if they may only fall, or else 0.
    """
    bag = ranked.bag(rows, new_X, new_y, weights)
    width = ranked.X.shape[1]
    jobs = max(1, min(jobs, len(bag.origin) // ROWS_PER_THREAD))
    baselines = starting_log_odds(bag, ranked.n_classes)
    rules = _rules(bag.weights, learning_rate, l2, min_samples_leaf, max_depth, max_leaves)
    with ThreadPoolExecutor(jobs) as pool:
        origins = [bag.origin[number::jobs] for number in range(jobs)]
        thresholds = find_thresholds(ranked.X, bag.extra, bag.origin)
        columns = tuple((pool.map if jobs > 1 else map)(partial(to_bins, ranked.X, bag.extra, thresholds), origins))
    cuts = _cuts(thresholds, monotone)
    shared = SharedHistograms(np.empty((2, jobs, 2, len(cuts.thresholds)), np.int64), np.zeros(1, np.int64))
    features = min(max_features or width, width)
    plan = _Plan(bag, baselines, rules, cuts, sum(stages), features, subsample, seed, jobs, shared, Event())
    growers = [_grow_all(plan, _shard(number, own, features)) for number, own in enumerate(columns)]
    return baselines, (_grow_together(plan, growers, rounds) for rounds in stages)


def starting_log_odds(bag: RankedBag, n_classes: int) -> np.ndarray:
    logs = np.log(np.maximum(np.bincount(bag.labels, bag.weights, n_classes) / bag.weights.sum(), ABSENT))
    return logs[1:] - logs[0] if n_classes == 2 else logs


def _rules(
    weights: np.ndarray, rate: float, l2: float, min_leaf: int, max_depth: int | None, max_leaves: int | None
) -> Rules:
    """Units as fine as 63 bits allow: a gradient is at most its row's weight, and a Hessian a quarter of that."""
    total = float(weights.sum())
    count_bits = len(weights).bit_length()
    possible = max(1, min(len(weights), 2 ** min(max_depth or 32, 32)))
    leaves = int(min(max_leaves or possible, possible))
    return Rules(
        gradient_unit=total / 2**62,
        hessian_unit=total / 4 / 2 ** (62 - count_bits),
        count_bits=count_bits,
        learning_rate=float(rate),
        l2=float(l2),
        min_hessian=MIN_HESSIAN * total / len(weights),
        min_leaf=int(min_leaf),
        max_depth=int(max_depth or -1),
        max_leaves=leaves,
        best_first=bool(leaves < possible),
    )


def _cuts(thresholds: np.ndarray, monotone: np.ndarray | None) -> Cuts:
    bins = 1 + np.isfinite(thresholds).sum(axis=1)
    signs = np.array([] if monotone is None else monotone, np.int8)
    return Cuts(np.append(0, bins.cumsum()).astype(np.uint64), thresholds[np.arange(BINS) < bins[:, None]], signs)


def _grow_together(plan: _Plan, growers: list[Iterator[Trees]], rounds: int) -> list[Trees]:
    """Grow some more rounds. The caller's thread takes the first shard, so that it can be interrupted."""
    outputs = len(plan.baselines)

    def grow(grower: Iterator[Trees]) -> list[Trees]:
        try:
            return list(islice(grower, rounds * outputs))
        except BaseException:
            plan.failed.set()
            raise

    with ThreadPoolExecutor(plan.jobs) as pool:
        others = pool.map(grow, growers[1:])
        grown, *_ = grow(growers[0]), *others
    return [Trees.joined(grown[output::outputs]) for output in range(outputs)]


def _shard(number: int, columns: np.ndarray, features: int) -> Shard:
    rows = columns.shape[1]
    words = np.empty((math.ceil(features / LANES), rows), np.uint64)
    pairs = np.empty(2 * rows, np.int64)
    order, spare = np.empty((2, rows), np.uint32)
    return Shard(number, columns, words, pairs, order, spare, np.zeros(2 * LANES * BINS, np.int64))


def _empty_tree(rules: Rules, cells: int) -> GrowingTree:
    nodes = 2 * rules.max_leaves
    slots = 2 + (rules.max_leaves if rules.best_first else rules.count_bits)  # the smaller child goes first
    arrays = np.empty(nodes, NODE), np.empty((nodes, 1)), np.empty(nodes, GROWTH), np.empty(slots, np.int64)
    return GrowingTree(*arrays, np.arange(slots), np.empty((slots, 2, cells), np.int64), np.zeros(4, np.int64))


def _grow_all(plan: _Plan, shard: Shard) -> Iterator[Trees]:
    """Round after round, a tree per output. Every thread draws the same numbers and grows the same trees."""
    rules = plan.rules
    jobs = plan.jobs
    width = len(shard.columns)
    labels = plan.bag.labels[shard.number :: jobs]
    weights = plan.bag.weights[shard.number :: jobs].copy()
    is_class = labels == (np.arange(len(plan.baselines))[:, None] if len(plan.baselines) > 1 else [[1]])
    # Odds, not their logarithms: a tree then costs an exponential per leaf, not one per row.
    odds = np.exp(plan.baselines)[:, None].repeat(len(labels), axis=1)
    all_odds = np.empty(len(labels))
    rng = np.random.default_rng(plan.seed)
    tree = _empty_tree(rules, len(plan.cuts.thresholds))
    features = np.arange(width)
    units = (rules.gradient_unit, rules.hessian_unit, rules.count_bits)
    if plan.max_features == width:
        fill_words(shard.columns, features, shard.words)
    for key in rng.integers(2**64, size=plan.size, dtype=np.uint64):
        _add_odds(odds, all_odds)
        for own_odds, own_rows in zip(odds, is_class, strict=True):
            if plan.max_features < width:
                features = rng.permutation(width)[: plan.max_features]
                fill_words(shard.columns, features, shard.words)
            fill_pairs(own_odds, all_odds, own_rows, weights, *units, shard.pairs)
            sampled = draw_rows(key, shard.number, jobs, plan.subsample, shard.order, shard.spare)
            while not (size := advance(tree, rules, shard, plan.cuts, features, sampled, plan.shared, own_odds)):
                if plan.failed.wait(PAUSE):
                    return  # the thread that failed raises the reason
            yield Trees(tree.nodes[:size].copy(), tree.values[:size].copy(), ONE_ROOT, width)


def _add_odds(odds: np.ndarray, total: np.ndarray) -> None:
    """Of two classes, class 0 has odds of 1."""
    np.add(odds[0], odds[1] if len(odds) > 1 else 1.0, out=total)
    for more in odds[2:]:
        total += more

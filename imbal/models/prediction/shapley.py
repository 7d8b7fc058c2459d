"""Effects in log-odds that add up, with a baseline, to those of a row's score.

They are interventional Shapley values (Lundberg and Lee, 2017) of the sum that the predictor is made of. Those of a
sum of trees are computed, and all others are sampled by permutations (Štrumbelj and Kononenko, 2014). Where the sum is
not in log-odds, as a forest's is not, they are rescaled (Shrikumar, Greenside and Kundaje, 2017). All rows get the
same permutations and reference rows, so no row's effects depend on another row.
"""

import math
from collections.abc import Callable, Iterable
from typing import NamedTuple, TypeAlias

import numpy as np
from scipy import sparse

from imbal.arrays.chains import Chain, SparseChain
from imbal.arrays.matrices import batches
from imbal.features.chains import encoded_chains
from imbal.features.derived import Columns
from imbal.features.tabular import TableEncoder
from imbal.models.fitted_model import FittedModel
from imbal.models.prediction.background import background_rows
from imbal.predictors.base import Predictor
from imbal.predictors.chain_scores import is_written_out
from imbal.predictors.linear import Linear
from imbal.predictors.sum_of_terms import SumOfTerms, Term, as_sum_of_terms
from imbal.trees.trees import Trees

BACKGROUND_ROWS = 128
SLOW_BACKGROUND_ROWS = 32  # for a predictor that scores each point of a chain by itself
# benchmarks/reasons.py measures what these counts cost, and how near they come to the Shapley values.
CHAINS = 16
SAMPLES = 32  # of all terms together. Each has at least one
LINEAR_CHAINS = 8  # where columns interact only in pairs, within derived features
FEW_CHAINS = 3  # the most for a term that is not linear
SPARSE_CHAINS = 8
SLOW_SPARSE_CHAINS = 2
DAMPING = 0.3  # of the shares of a feature's columns. Far less lets single rows go astray
VALUES_AT_ONCE = 2**18  # of a chain
ROUNDING = 1e-11  # an effect below it is 0
LEAST_MOVE = 1e-9  # of a sum, over which the link's slope can be measured
Advance: TypeAlias = Callable[[int], None] | None  # is told of the rows that are done


class Effects(NamedTuple):
    baselines: np.ndarray  # one per row, since with more than two classes each has its own
    values: np.ndarray | sparse.csr_matrix  # rows × columns


class TableExplainer:
    """Shares out how far a row's log-odds are from those of the background rows, among the table's columns."""

    def __init__(self, fitted: FittedModel) -> None:
        assert isinstance(fitted.encoder, TableEncoder)
        self._encoder = fitted.encoder
        is_slow = is_written_out(fitted.predictor, is_sparse=False)
        background = background_rows(fitted, SLOW_BACKGROUND_ROWS if is_slow else BACKGROUND_ROWS)
        X = self._encoder.transform(background)
        self._sum = as_sum_of_terms(fitted.predictor, X, CHAINS)
        self._method: _Sampled | _ByTreeShap
        if self._sum.trees:
            self._method = _ByTreeShap(fitted, self._sum.trees, background, X)
        else:
            self._method = _Sampled(fitted, self._sum, background, X)

    def effects(self, columns: Columns, classes: np.ndarray, advance: Advance) -> Effects:
        """Explain the score of one class for each row."""
        baselines = np.empty(len(classes))
        values = np.empty((len(classes), len(columns)))
        values_per_row = max(self._encoder.width, len(columns) * len(self._sum.intercepts))
        for batch in batches(len(classes), max(BACKGROUND_ROWS, VALUES_AT_ONCE // values_per_row)):
            block = [column[batch] for column in columns]
            sums, effects = self._method.sums_and_effects(block, self._encoder.transform(block))
            baselines[batch], slopes = _linearised(self._sum, self._method.base, sums, classes[batch])
            values[batch] = np.einsum("cro,ro->rc", _without_rounding(effects), slopes)
            if advance:
                advance(len(sums))
        return Effects(baselines, values + 0.0)  # which turns -0 into 0


class _Sampled:
    """The effects on any sum, from chains to a few reference rows."""

    def __init__(self, fitted: FittedModel, model: SumOfTerms, background: Columns, X: np.ndarray) -> None:
        assert isinstance(fitted.encoder, TableEncoder)
        self._encoder = fitted.encoder
        self._model = model
        chains = CHAINS
        if all(term.is_linear for term in model.terms):
            chains = LINEAR_CHAINS if any(len(part.sources) > 1 for part in fitted.encoder.derived) else 1
        self._terms_by_chain = _dealt(model.terms, chains, FEW_CHAINS)
        self._references = background_rows(fitted, len(self._terms_by_chain))
        self._orders = _permutations(len(background), len(self._terms_by_chain))
        # A column's Shapley values average 0 over the background. What the sampled ones average is an error of the
        # few reference rows, and for a predictor without interactions it is their whole error.
        self._errors = np.zeros(1)
        sums, effects = self.sums_and_effects(background, X)
        self._errors = effects.mean(axis=1, keepdims=True)
        self.base = sums.mean(axis=0)

    def sums_and_effects(self, columns: Columns, X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Give rows × outputs, and columns × rows × outputs, which add up to how far the first are from `base`."""
        chains = encoded_chains(self._encoder, columns, X, self._references, self._orders)
        sums, effects = _sample(self._model, self._terms_by_chain, chains, len(X), (len(columns), len(X)))
        return sums, effects - self._errors


class _ByTreeShap:
    """The effects on a sum of trees. A feature of several columns is a player itself, and hands its effect on."""

    def __init__(self, fitted: FittedModel, sums: list[Trees], background: Columns, X: np.ndarray) -> None:
        from imbal.trees.tree_shap import TreeShap  # numba takes long to import

        assert isinstance(fitted.encoder, TableEncoder)
        features_of = fitted.encoder.features_of_columns(background)
        players = np.zeros(X.shape[1], int)
        source_counts = np.zeros(X.shape[1], int)
        for place, features in enumerate(features_of):
            players[features] = place
            source_counts[features] += 1
        joint = np.flatnonzero(source_counts > 1)
        players[joint] = len(background) + np.arange(len(joint))
        self._is_source = np.array([np.isin(joint, features) for features in features_of])
        self._player_count = len(background) + len(joint)
        self._trees = [TreeShap(trees, players, X) for trees in sums]
        self.base = np.concatenate([each.mean for each in self._trees])
        self._of_joint = None
        if len(joint):
            picks = (joint[:, None] == np.arange(X.shape[1])).astype(float)
            as_outputs = as_sum_of_terms(Linear(picks, np.zeros(len(joint)), "margin"), X, CHAINS)
            self._of_joint = _Sampled(fitted, as_outputs, background, X)

    def sums_and_effects(self, columns: Columns, X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Give rows × outputs, and columns × rows × outputs, which add up to how far the first are from `base`."""
        by_output = [each.totals_and_effects(X, self._player_count) for each in self._trees]
        totals, effects = zip(*by_output, strict=True)
        of_columns, of_joint = np.split(np.concatenate(effects, axis=2), [len(columns)])
        if self._of_joint:
            shares = _shares_of_sources(self._of_joint.sums_and_effects(columns, X)[1], self._is_source)
            of_columns = of_columns + np.einsum("crj,jro->cro", shares, of_joint)
        return np.hstack(totals), of_columns


def _shares_of_sources(moves: np.ndarray, is_source: np.ndarray) -> np.ndarray:
    """Give each column's share of a feature's effect: that of the feature's move, as far as the columns agree.

    Where their moves cancel, those shares would grow without bound. So they give way to shares by size.
    """
    sizes = np.abs(moves) + ROUNDING * is_source[:, None]
    total = moves.sum(axis=0)
    size = sizes.sum(axis=0)
    by_move = moves * total / (total**2 + DAMPING * size**2)
    return by_move + (1 - by_move.sum(axis=0)) * sizes / size


class SparseExplainer:
    """Shares out how far a row's log-odds are from those of an empty row, among its stored values."""

    def __init__(self, predictor: Predictor, width: int) -> None:
        empty = sparse.csr_matrix((1, width))
        self._sum = as_sum_of_terms(predictor, empty, SPARSE_CHAINS)
        self._terms_by_chain = _dealt(self._sum.terms, SPARSE_CHAINS, SLOW_SPARSE_CHAINS)
        self._ranks = _permutations(width, len(self._terms_by_chain))
        self._base = self._sampled(empty)[0][0]

    def effects(self, X: sparse.csr_matrix, classes: np.ndarray, advance: Advance) -> Effects:
        """Explain the score of one class for each row."""
        baselines = np.empty(len(classes))
        values = np.empty(X.nnz)
        values_per_row = (X.nnz // len(classes) + 1) * len(self._sum.intercepts)
        for batch in batches(len(classes), VALUES_AT_ONCE // values_per_row):
            block = X[batch]
            sums, effects = self._sampled(block)
            baselines[batch], slopes = _linearised(self._sum, self._base, sums, classes[batch])
            scaled = _without_rounding(effects) * slopes.repeat(np.diff(block.indptr), axis=0)
            values[X.indptr[batch.start] : X.indptr[batch.stop]] = scaled.sum(axis=1)
            if advance:
                advance(len(sums))
        return Effects(baselines, sparse.csr_matrix((values, X.indices, X.indptr), X.shape))

    def _sampled(self, X: sparse.csr_matrix) -> tuple[np.ndarray, np.ndarray]:
        chains = (SparseChain(X, ranks) for ranks in self._ranks)
        return _sample(self._sum, self._terms_by_chain, chains, X.shape[0], (X.nnz,))


def _permutations(players: int, count: int) -> np.ndarray:
    """Every second one is the one before in reverse, so that two players that interact each come first as often."""
    forwards = np.random.default_rng(0).random((count, players)).argsort(axis=1)
    forwards[1::2] = forwards[: count - 1 : 2, ::-1]
    return forwards


def _dealt(terms: list[Term], chains: int, slow_chains: int) -> list[list[tuple[Term, float]]]:
    """Give each chain that is needed its terms, each with the share of its samples that this one is."""
    repeats = min(chains, math.ceil(SAMPLES / len(terms)))
    dealt: list[list[tuple[Term, float]]] = [[] for _ in range(chains)]
    turn = 0
    for term in terms:
        count = repeats if term.is_linear else min(repeats, FEW_CHAINS)
        if term.is_slow:
            count = math.ceil(slow_chains / len(terms))
        for _ in range(count):
            dealt[turn % chains].append((term, 1 / count))
            turn += 1
    return dealt[:turn]


def _sample(
    model: SumOfTerms,
    terms_by_chain: list[list[tuple[Term, float]]],
    chains: Iterable[Chain],
    rows: int,
    players: tuple[int, ...],
) -> tuple[np.ndarray, np.ndarray]:
    """Give the rows' sums, and the players' effects on them. The last axis of each is that of the outputs."""
    sums = np.zeros((rows, len(model.intercepts)))
    effects = np.zeros((*players, len(model.intercepts)))
    for terms, chain in zip(terms_by_chain, chains, strict=True):
        at_points = np.zeros((chain.shape[0], len(model.intercepts)))
        for term, share in terms:
            results = term.on(chain)
            at_points[:, term.first_output : term.first_output + results.shape[1]] += share * results
        sums += chain.at_start(at_points)
        effects += chain.contributions(at_points)
    return sums, effects


def _linearised(
    model: SumOfTerms, base: np.ndarray, sums: np.ndarray, classes: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Give the log-odds at the base, and rows × outputs: the slopes by which each row's sums lead to its own.

    The outputs move from the base to the row one after the other, in both orders, so the steps add up for any link.
    """
    start = np.tile(base, (len(sums), 1))
    baselines = model.log_odds(start, classes)
    rises = np.zeros(sums.shape)
    for outputs in (range(len(base)), reversed(range(len(base)))):
        point = start.copy()
        before = baselines
        for output in outputs:
            point[:, output] = sums[:, output]
            after = model.log_odds(point, classes)
            rises[:, output] += (after - before) / 2
            before = after

    moves = sums - base
    is_still = np.abs(moves) < LEAST_MOVE  # where effects cancel, the slope is the one at the base
    for output in np.flatnonzero(is_still.any(axis=0)).tolist():
        rows = is_still[:, output]
        nudged = start[rows]
        nudged[:, output] += 1000 * LEAST_MOVE
        moves[rows, output] = nudged[:, output] - base[output]
        rises[rows, output] = model.log_odds(nudged, classes[rows]) - baselines[rows]
    return baselines, rises / moves


def _without_rounding(effects: np.ndarray) -> np.ndarray:
    return np.where(np.abs(effects) < ROUNDING, 0.0, effects)

"""Any predictor as a link function of a sum of terms, such as groups of its trees or its members.

The Shapley values of a sum are the sums of its terms' own. So each term can be sampled on chains of its own. That
takes no longer than one chain for all, and the terms' errors average out.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from scipy.special import logsumexp

from imbal.arrays.chains import Chain
from imbal.arrays.matrices import Matrix
from imbal.arrays.scores import Scores
from imbal.deciding.stacking import evidence
from imbal.predictors.base import Predictor
from imbal.predictors.chain_scores import for_chains, is_written_out, projected, tree_totals
from imbal.predictors.combination import Combination, MedianEnsemble, Stack, median_scores, stacked_scores
from imbal.predictors.forests import BoostedTrees, Forest
from imbal.predictors.linear import GaussianBayes, Linear, sigmoid, softmax
from imbal.predictors.wrappers import (
    Densified,
    PaddedClasses,
    Projection,
    WithDecisionRule,
)
from imbal.trees.trees import Trees

LEAST_SCORE = 1e-6  # stands in for a score of 0, and as near to 1, since those have no log-odds
ROUNDING = 1e-13  # a score so near to 1 is a sum of shares that make 1


class Term(NamedTuple):
    on: Callable[[Any], np.ndarray]  # from a chain to points × outputs
    is_slow: bool  # as it scores each point by itself
    is_linear: bool = False  # in the features
    first_output: int = 0  # where its outputs stand among those of the sum


@dataclass(frozen=True)
class SumOfTerms:
    terms: list[Term]
    intercepts: np.ndarray  # one per output
    link: Callable[[np.ndarray], Scores] | None = None  # None if the sums are log-odds, or log-probabilities
    trees: list[Trees] | None = None  # if the terms are just these, whose outputs stand side by side

    def scores(self, sums: np.ndarray) -> Scores:
        totals = sums + self.intercepts
        if self.link:
            return self.link(totals)
        return sigmoid(totals) if totals.shape[1] == 1 else softmax(totals)

    def log_odds(self, sums: np.ndarray, classes: np.ndarray) -> np.ndarray:
        """Give the log-odds of each row's class, against all others together."""
        rows = np.arange(len(sums))
        if self.link:
            return _log_odds(self.scores(sums).values[rows, classes])
        totals = sums + self.intercepts  # these keep their digits where the scores round to 0 or 1
        if totals.shape[1] == 1:
            return totals[:, 0]
        is_other = np.arange(totals.shape[1]) != classes[:, None]
        return totals[rows, classes] - logsumexp(np.where(is_other, totals, -np.inf), axis=1)


def as_sum_of_terms(predictor: Predictor, X: Matrix, groups: int) -> SumOfTerms:
    """Take a predictor apart, with its trees in so many groups. A few rows, `X`, show what kind of scores it gives."""
    is_sparse = not isinstance(X, np.ndarray)
    match predictor:
        case WithDecisionRule(inner, rule):
            found = as_sum_of_terms(inner, X, groups)
            if not rule.changes_scores:
                return found
            kind = inner.scores(X).kind  # which decides how a calibrator reads them
            return _followed_by(found, lambda scores: rule.applied_to(scores._replace(kind=kind)))
        case PaddedClasses(inner):
            return _followed_by(as_sum_of_terms(inner, X, groups), predictor.padded)
        case MedianEnsemble(members):
            return _side_by_side([as_sum_of_terms(member, X, groups) for member in members], median_scores)
        case Stack(members, weights, intercepts) if len(members) < groups and not is_sparse:  # too few to be its terms
            return _stack_of([as_sum_of_terms(member, X, groups) for member in members], weights, intercepts)
        case Densified(inner) if not is_sparse:
            return as_sum_of_terms(inner, X, groups)
        case Projection(axes, inner) if not is_sparse:
            return _preceded_by(as_sum_of_terms(inner, axes.project(X), groups), partial(projected, axes=axes))
    return _terms_of_learner(predictor, X, groups)


def _terms_of_learner(predictor: Predictor, X: Matrix, groups: int) -> SumOfTerms:
    is_sparse = not isinstance(X, np.ndarray)
    match predictor:
        case Forest(trees, weights, kind):
            terms = _groups_of_trees([trees], groups, is_sparse)
            total = sum(weights.tolist())
            intercepts = np.zeros(trees.values.shape[1])
            return SumOfTerms(terms, intercepts, lambda sums: Scores.of(sums / total, kind), [trees])
        case BoostedTrees(baselines):
            sums = [trees.as_trees() for trees in predictor.sums]
            return SumOfTerms(_groups_of_trees(sums, groups, is_sparse), baselines, trees=sums)
        case Linear(weights, intercepts):
            term = Term(lambda chain: chain.weighted_sums(weights), is_slow=False, is_linear=True)
            return SumOfTerms([term], intercepts, _link_of(predictor))
        case GaussianBayes():
            term = Term(lambda chain: chain.applied(predictor.log_likelihoods), is_slow=True)
            return SumOfTerms([term], predictor.log_priors)
        case Stack(members, weights, intercepts):
            terms = _weighted_members(members, weights, lambda scores: _contrast(evidence(scores.values)), is_sparse)
            return SumOfTerms(terms, _contrast(intercepts[None])[0])
        case Combination(members, weights):
            terms = _weighted_members(members, weights / weights.sum(), predictor.term, is_sparse)
            link = None if predictor.rule == "product" else partial(Scores.of, kind="votes")
            return SumOfTerms(terms, np.zeros(predictor.term(members[0].scores(X)).shape[1]), link)
    return _as_one_term(predictor, X)


def _as_one_term(predictor: Predictor, X: Matrix) -> SumOfTerms:
    """The term is in log-odds, unless scores of 0 or 1 show that the predictor counts shares, as a kNN does."""
    seen = predictor.scores(X)
    is_sparse = not isinstance(X, np.ndarray)
    if seen.values.min() < ROUNDING:
        terms = _weighted_members([predictor], np.ones(1), lambda scores: scores.values, is_sparse)
        return SumOfTerms(terms, np.zeros(seen.n_classes), partial(Scores.of, kind=seen.kind))
    terms = _weighted_members([predictor], np.ones(1), _logarithms, is_sparse)
    return SumOfTerms(terms, np.zeros(_logarithms(seen).shape[1]))


def _logarithms(scores: Scores) -> np.ndarray:
    if scores.n_classes == 2:
        return _log_odds(scores.values[:, 1:])
    return np.log(np.where(scores.values > 0, scores.values, LEAST_SCORE))


def _log_odds(scores: np.ndarray) -> np.ndarray:
    scores = np.where(scores <= 0, LEAST_SCORE, np.where(scores > 1 - ROUNDING, 1 - LEAST_SCORE, scores))
    return np.log(scores) - np.log1p(-scores)


def _contrast(logarithms: np.ndarray) -> np.ndarray:
    """Of two classes, the log-odds are enough."""
    return logarithms[:, 1:] - logarithms[:, :1] if logarithms.shape[1] == 2 else logarithms


def _link_of(linear: Linear) -> Callable[[np.ndarray], Scores] | None:
    if linear.link == "margin":
        return Scores.of_margins
    return sigmoid if linear.link == "sigmoid" and len(linear.weights) > 1 else None


def _groups_of_trees(sums: list[Trees], most: int, is_sparse: bool) -> list[Term]:
    """Deal the trees out in turn, so that each group has some of the early ones of boosting, which weigh most."""
    count = min(most, *(len(trees.roots) for trees in sums))

    def totals(group: int, chain: Chain) -> np.ndarray:
        return np.hstack([tree_totals(replace(trees, roots=trees.roots[group::count]), chain) for trees in sums])

    return [Term(partial(totals, group), is_slow=is_sparse) for group in range(count)]


def _weighted_members(
    members: list[Predictor], weights: np.ndarray, term: Callable[[Scores], np.ndarray], is_sparse: bool
) -> list[Term]:
    def weighted(member: Any, weight: float, chain: Chain) -> np.ndarray:
        return weight * term(member.scores(chain))

    return [
        Term(partial(weighted, for_chains(member, is_sparse), weight), is_written_out(member, is_sparse))
        for member, weight in zip(members, weights.tolist(), strict=True)
    ]


def _preceded_by(inner: SumOfTerms, change: Callable[[Any], Chain]) -> SumOfTerms:
    def on_changed(term: Term, chain: Chain) -> np.ndarray:
        return term.on(change(chain))

    return replace(inner, terms=[term._replace(on=partial(on_changed, term)) for term in inner.terms], trees=None)


def _followed_by(inner: SumOfTerms, change: Callable[[Scores], Scores]) -> SumOfTerms:
    return replace(inner, intercepts=np.zeros(len(inner.intercepts)), link=lambda sums: change(inner.scores(sums)))


def _stack_of(members: list[SumOfTerms], weights: np.ndarray, intercepts: np.ndarray) -> SumOfTerms:
    """Its trees are sampled. They are too many to be computed, and their errors average out."""

    def stacked(of_members: list[Scores]) -> Scores:
        return stacked_scores((scores.values for scores in of_members), weights, intercepts)

    return replace(_side_by_side(members, stacked), trees=None)


def _side_by_side(members: list[SumOfTerms], combine: Callable[[list[Scores]], Scores]) -> SumOfTerms:
    """Each member keeps outputs of its own."""
    bounds = np.cumsum([0, *(len(member.intercepts) for member in members)])
    terms = [
        term._replace(first_output=start + term.first_output)
        for member, start in zip(members, bounds, strict=False)
        for term in member.terms
    ]

    def link(sums: np.ndarray) -> Scores:
        of_members = np.split(sums, bounds[1:-1], axis=1)
        return combine([member.scores(own) for member, own in zip(members, of_members, strict=True)])

    trees = [each for member in members for each in member.trees or ()]
    return SumOfTerms(terms, np.zeros(bounds[-1]), link, trees if all(member.trees for member in members) else None)

"""How boosting weighs its rows and its members: by AdaBoost's rule, by AdaBoost.M2's, or by one of three with costs.

A vote is twice the papers' α, as in scikit-learn. With K classes it gains log(K − 1), as in SAMME.

One rounding can break a tie between two splits and change every later round. So the weights meet
neither BLAS nor NumPy's `exp`, whose last digits depend on the processor.
"""

import math
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from scipy.special import exp2

from imbal.arrays.scores import Scores
from imbal.predictors.combination import CombiningRule

LEAST_ERROR = 1e-10  # keeps a flawless member's vote finite
MOST_EXPONENT = 200  # e to this power, times any row's weight, is still finite


@dataclass(frozen=True)
class AdaBoostRule:
    """Raises the weights of all wrong rows alike (Freund and Schapire, 1997)."""

    y: np.ndarray
    costs: np.ndarray  # of getting a row of each class wrong
    rounds: int
    combine: ClassVar[CombiningRule] = "vote"

    def first_weights(self) -> np.ndarray:
        return self.costs[self.y]

    def before_round(self, weights: np.ndarray) -> np.ndarray:
        return weights

    def per_row(self, weights: np.ndarray) -> np.ndarray:
        """Give the weight that a member's learner gets for each row."""
        return weights

    def losses(self, scores: Scores) -> np.ndarray:
        """Give a member's loss for each weight, from 0 to 1."""
        return scores.predicted != self.y

    def vote(self, weights: np.ndarray, wrong: np.ndarray) -> float:
        """Measure how far a member beats chance, in log-odds. It is 0 for one that does not."""
        return self._vote_at(weights[wrong].sum() / weights.sum())

    def weight_factors(self, vote: float, wrong: np.ndarray) -> np.ndarray:
        """Give the factor on each row's weight, after a member with this vote."""
        return np.where(wrong, math.exp(min(vote, MOST_EXPONENT)), 1.0)

    def _vote_at(self, error: float) -> float:
        n_classes = len(self.costs)
        if error >= 1 - 1 / n_classes:
            return 0.0
        return max(0.0, math.log((1 - error) / max(error, LEAST_ERROR)) + math.log(n_classes - 1))


class M2Rule(AdaBoostRule):
    """AdaBoost.M2 (Freund and Schapire, 1996), which judges a member by its scores and not only by its classes.

    It has a weight for each row and each wrong class. The members' scores are averaged, by their votes.
    """

    combine = "soft vote"

    def first_weights(self) -> np.ndarray:
        return np.ones((len(self.y), len(self.costs) - 1))

    def per_row(self, weights: np.ndarray) -> np.ndarray:
        return weights.sum(axis=1)

    def losses(self, scores: Scores) -> np.ndarray:
        is_true_class = self.y[:, None] == np.arange(len(self.costs))
        of_true_class = scores.values[is_true_class][:, None]
        of_wrong_classes = scores.values[~is_true_class].reshape(len(self.y), -1)
        return (1 - of_true_class + of_wrong_classes) / 2

    def vote(self, weights: np.ndarray, wrong: np.ndarray) -> float:
        pseudo_loss = (weights * wrong).sum() / weights.sum()
        return math.log((1 - pseudo_loss) / max(pseudo_loss, LEAST_ERROR)) if pseudo_loss < 0.5 else 0.0

    def weight_factors(self, vote: float, wrong: np.ndarray) -> np.ndarray:
        """Give the paper's β to the power of 1 − loss, times the 1 / β that all weights share."""
        return exp2(min(vote, MOST_EXPONENT) / math.log(2) * wrong)


class AsymBoostRule(AdaBoostRule):
    """Brings the costs in by an equal factor before each round (Viola and Jones, 2002)."""

    def first_weights(self) -> np.ndarray:
        return np.ones(len(self.y))

    def before_round(self, weights: np.ndarray) -> np.ndarray:
        roots = np.array([math.pow(cost, 1 / self.rounds) for cost in self.costs])
        return weights * roots[self.y]


class AdaCostRule(AdaBoostRule):
    """Lets a costly row gain more when it is wrong, and lose less when it is right (Fan et al., 1999)."""

    def vote(self, weights: np.ndarray, wrong: np.ndarray) -> float:
        if super().vote(weights, wrong) == 0:
            return 0.0
        when_wrong, when_right = self._adjustments()
        margins = np.where(wrong, -when_wrong[self.y], when_right[self.y])
        mean_margin = (weights * margins).sum() / weights.sum()  # the paper's r
        return self._vote_at((1 - mean_margin) / 2)

    def weight_factors(self, vote: float, wrong: np.ndarray) -> np.ndarray:
        when_wrong, when_right = self._adjustments()
        return np.where(wrong, _exp(vote / 2 * when_wrong)[self.y], _exp(-vote / 2 * when_right)[self.y])

    def _adjustments(self) -> tuple[np.ndarray, np.ndarray]:
        """Give the paper's β for a wrong and for a right row of each class."""
        shares = self.costs / self.costs.max()
        return (1 + shares) / 2, (1 - shares) / 2


class AdaUBoostRule(AdaBoostRule):
    """Moves a costly row's weight less, both up and down (Karakoulas and Shawe-Taylor, 1999)."""

    def vote(self, weights: np.ndarray, wrong: np.ndarray) -> float:
        """Search for the vote that leaves the least weight in all, which is the paper's Z."""
        from scipy.optimize import brentq

        if not wrong.any():
            return super().vote(weights, wrong)
        n_classes = len(self.costs)
        betas = self._betas()
        rising = betas * np.bincount(self.y, weights * wrong, n_classes)
        falling = betas * np.bincount(self.y, weights * ~wrong, n_classes) * (n_classes - 1)

        def slope(vote: float) -> float:
            return (rising * _exp(vote / 2 * betas) - falling * _exp(-vote / 2 * betas)).sum()

        if slope(0) >= 0:
            return 0.0
        return MOST_EXPONENT if slope(MOST_EXPONENT) <= 0 else brentq(slope, 0, MOST_EXPONENT)

    def weight_factors(self, vote: float, wrong: np.ndarray) -> np.ndarray:
        steps = vote / 2 * self._betas()
        return np.where(wrong, _exp(steps)[self.y], _exp(-steps)[self.y])

    def _betas(self) -> np.ndarray:
        """Give the paper's β for each class: 1 for the cheapest, and 1 / c for one that costs c times as much."""
        return self.costs.min() / self.costs


ALGORITHMS = {"samme": AdaBoostRule, "m2": M2Rule}
COST_RULES = {"adacost": AdaCostRule, "adauboost": AdaUBoostRule, "asymboost": AsymBoostRule}


def _exp(exponents: np.ndarray) -> np.ndarray:
    return np.array([math.exp(min(exponent, MOST_EXPONENT)) for exponent in exponents])

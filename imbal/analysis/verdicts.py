"""What a claim can come to, and how claims are counted."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

YES, NO, UNSURE, OTHER = "reproduced", "not reproduced", "inconclusive", "not comparable"
BETTER = "better than published"  # a kind of NO: the published figure is missed, on the good side
OUTCOMES = (YES, BETTER, NO, UNSURE, OTHER)


@dataclass(frozen=True)
class Judgement:
    says: str
    published: str
    ours: str
    verdict: str
    basis: str
    recorded: str | None  # the verdict on record, if it was reached on the same data and by the same rule
    better: bool = False
    finding: str | None = None
    own_question: bool = False

    @property
    def changed(self) -> bool:
        return self.recorded not in (None, self.verdict)

    @property
    def outcome(self) -> str:
        return BETTER if self.better else self.verdict


def of_all_parts(outcomes: Iterable[str]) -> str:
    """A claim about several things holds if it holds for all, and fails if it fails for one."""
    found = set(outcomes)
    return next(outcome for outcome in (NO, UNSURE, BETTER, YES) if outcome in found)


def of_one_finding(outcomes: Iterable[str]) -> str:
    """Claims that read one statement in several ways settle it only if those that can be judged agree."""
    judged = set(outcomes) - {OTHER}
    if len(judged) > 1:
        return YES if judged == {YES, BETTER} else UNSURE
    return judged.pop() if judged else OTHER


def findings(judgements: Sequence[Judgement]) -> Counter[str]:
    """How many findings have each outcome."""
    groups: dict[str | int, list[str]] = {}
    for number, judgement in enumerate(judgements):
        groups.setdefault(judgement.finding or number, []).append(judgement.outcome)
    return Counter(map(of_one_finding, groups.values()))

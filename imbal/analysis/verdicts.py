"""What a claim can come to, and how claims are counted."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

YES = "reproduced"
BETTER = "better than published"  # the published figure is missed, on the good side
NO = "not reproduced"
UNSURE = "inconclusive"
OTHER = "not comparable"
OUTCOMES = (YES, BETTER, NO, UNSURE, OTHER)


class Figures(NamedTuple):
    """The figures on one side of a claim, as a table prints them and as JSON has them."""

    text: str
    numbers: dict[str, object] | None


@dataclass(frozen=True)
class Judgement:
    says: str
    published: Figures
    ours: Figures
    verdict: str
    basis: str
    recorded: str | None  # the verdict on record, if it was reached on the same data and by the same rule
    finding: str | None = None
    own_question: bool = False

    @property
    def changed(self) -> bool:
        return self.recorded not in (None, self.verdict)

    def described(self) -> dict[str, object]:
        """Its record in JSON."""
        return vars(self) | {"published": self.published.numbers, "ours": self.ours.numbers}


def of_all_parts(outcomes: Iterable[str]) -> str:
    """The verdict on a claim about several things. It holds if it holds for all, and fails if it fails for one."""
    found = set(outcomes)
    return next(outcome for outcome in (NO, UNSURE, BETTER, YES) if outcome in found)


def of_one_finding(outcomes: Iterable[str]) -> str:
    """The verdict on several readings of one statement. They settle it only if those that can be judged agree."""
    judged = set(outcomes) - {OTHER}
    if len(judged) > 1:
        return YES if judged == {YES, BETTER} else UNSURE
    return judged.pop() if judged else OTHER


def findings(judgements: Sequence[Judgement]) -> Counter[str]:
    """How many findings have each outcome."""
    groups: dict[str | int, list[str]] = {}
    for number, judgement in enumerate(judgements):
        groups.setdefault(judgement.finding or number, []).append(judgement.verdict)
    return Counter(map(of_one_finding, groups.values()))

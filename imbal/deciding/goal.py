"""What a decision is for: the metric to do best by, and any limit that it must keep."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from imbal.metrics import METRICS

Limit = Literal["precision", "recall", "budget"]
METRIC_WITHIN: dict[Limit, str] = {"precision": "recall", "recall": "precision", "budget": "recall"}  # unless cost is


@dataclass(frozen=True)
class Goal:
    """`Goal("budget", "cost", 0.05)` asks for the cheapest threshold that flags at most 5% of the rows.

    The rule `metric` has no limit. The rules `prior` and `number` have no metric either: the threshold is the positive
    class's share, or the level itself.
    """

    rule: Literal["metric", "prior", "number"] | Limit
    metric: str = ""
    level: float = 0.0
    # As an option gave them, by class: a number or a column. A config keeps its costs with the data set instead.
    costs: Mapping[str, float | str] | None = field(default=None, hash=False)

    def __post_init__(self) -> None:
        if self.rule in METRIC_WITHIN and not self.metric:
            object.__setattr__(self, "metric", METRIC_WITHIN[self.rule])

    @property
    def needs_held_out_scores(self) -> bool:
        return self.rule not in ("prior", "number")

    @property
    def is_limit(self) -> bool:
        """Whether it has a floor or a budget, which must hold on new rows."""
        return self.rule in METRIC_WITHIN

    @property
    def limit_text(self) -> str:
        if self.rule == "budget":
            return f"at most {100 * self.level:g}% of the rows flagged"
        return f"a {self.rule} of at least {self.level:g}"

    def as_threshold(self, n_classes: int) -> dict[str, str | float] | None:
        """Write it as a method's `threshold` in a config. None if no threshold can be tuned to its metric."""
        if self.is_limit:
            return {self.rule: self.level, **({"metric": "cost"} if self.metric == "cost" else {})}
        is_tunable = self.metric == "cost" or (n_classes == 2 and not METRICS[self.metric].from_scores)
        return {"metric": self.metric} if is_tunable else None

    def as_record(self) -> dict[str, Any]:
        """Give its fields as a model file has them. That keeps the costs apart."""
        return {"rule": self.rule, "metric": self.metric, "level": self.level}

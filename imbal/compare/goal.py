"""What a comparison is for: the metric that ranks its methods, and the costs or the limit that they are tuned to."""

import math
import shlex
from collections.abc import Mapping
from numbers import Real
from typing import Literal

from pydantic import BaseModel

from imbal.advising import option
from imbal.datasets.dataset import Dataset
from imbal.errors import InputError, listing, suggest
from imbal.metrics import METRICS

Limit = Literal["precision", "recall", "budget"]
# By its option: a limit's rule, and the metric that ranks the methods within it.
LIMITS: dict[str, tuple[Limit, str]] = {
    "min_precision": ("precision", "recall"),
    "min_recall": ("recall", "precision"),
    "budget": ("budget", "recall"),
}
MOST_COST = 1e12


class Aim(BaseModel, frozen=True):
    metric: str = "f1"
    costs: dict[str, float | str] | None = None  # a text names a column
    rule: Limit | None = None
    level: float = 0.0

    @property
    def threshold(self) -> dict[str, str | float] | None:
        """Every method's `threshold` as a config has it, or None if each decides by itself."""
        if self.rule:
            return {self.rule: self.level}
        return {"metric": "cost"} if self.costs else None

    @property
    def limit_text(self) -> str:
        if self.rule == "budget":
            return f"at most {100 * self.level:g}% of the rows flagged"
        return f"a {self.rule} of at least {self.level:g}"


def aim_of(metric: str | None, goals: Mapping[str, object], as_flags: bool = False) -> Aim:
    """The aim of a caller's options. `goals` has `cost` and the limits, with None for those not given.

    Errors spell the options as the caller does.
    """

    def spelled(name: str) -> str:
        return f"--{name.replace('_', '-')}" if as_flags else name

    if metric is not None and metric not in METRICS:
        raise InputError(f"there is no metric '{metric}'. {suggest(metric, METRICS)}")
    given = [name for name, value in goals.items() if value is not None]
    if not given:
        if metric == "cost":
            raise InputError(f"to rank by cost, say with {spelled('cost')} how many false alarms a miss is worth.")
        return Aim(metric=metric or "f1")
    name, *rivals = given
    aim = _of_costs(goals[name], spelled(name)) if name == "cost" else _of_limit(name, goals[name], spelled(name))
    if metric not in (None, aim.metric):
        rivals.append("metric")
    if rivals:
        raise InputError(f"{spelled(name)} and {spelled(rivals[0])} each say what to rank by. Give one of them.")
    return aim


def _of_costs(cost: object, spelled: str) -> Aim:
    given = dict(cost) if isinstance(cost, Mapping) and cost else {"fn": cost, "fp": 1}
    return Aim(metric="cost", costs={str(name): _price(value, spelled) for name, value in given.items()})


def _price(value: object, spelled: str) -> float | str:
    if isinstance(value, str) and value.strip():
        try:
            value = float(value)
        except ValueError:
            return str(value).strip()
    if not 0 < _number(value) <= MOST_COST:
        raise InputError(f"{spelled} must be a column, or a number above 0 and at most {MOST_COST:g}, not {value!r}.")
    return _number(value)


def _of_limit(name: str, level: object, spelled: str) -> Aim:
    if not 0 < _number(level) <= 1:
        raise InputError(f"{spelled} must be a share above 0 and at most 1, such as 0.2 for 20%, not {level!r}.")
    rule, metric = LIMITS[name]
    return Aim(metric=metric, rule=rule, level=_number(level))


def _number(value: object) -> float:
    return float(value) if isinstance(value, Real) and not isinstance(value, bool) else math.nan


def check_classes(aim: Aim, data: Dataset) -> None:
    """Refuse a goal that has no meaning for more than two classes."""
    if len(data.classes) == 2:
        return
    rarest = data.classes[data.counts.argmin()]
    found = f"there are {len(data.classes)}: {listing(map(repr, data.classes))}"
    choose = f"name the class to find, as in {option('positive', rarest)}"
    if aim.rule:
        goal = "a budget" if aim.rule == "budget" else f"a floor on {aim.rule}"
        raise InputError(f"{goal} needs two classes, and {found}. To have two, {choose}.")
    if aim.costs and "fn" in aim.costs and "fn" not in data.classes:
        by_class = f"`cost={{{rarest!r}: 20}}` (or --cost {shlex.quote(rarest + '=20')})"
        raise InputError(
            f"a single cost needs two classes, and {found}. Give the cost of missing each, as in {by_class}, "
            f"or {choose}."
        )

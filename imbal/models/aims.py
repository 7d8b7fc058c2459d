"""What a comparison or a model is for: a metric, and the costs or the limit that decisions are tuned to."""

import math
import shlex
from collections.abc import Mapping
from functools import partial
from numbers import Real
from typing import Literal, NamedTuple

from pydantic import BaseModel

from imbal.advising import option
from imbal.datasets.dataset import Dataset
from imbal.deciding.thresholds import Goal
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
    def goal(self) -> Goal | None:
        if self.rule:
            return Goal(self.rule, level=self.level)
        return Goal("metric", "cost") if self.costs else None

    @property
    def limit_text(self) -> str:
        return Goal(self.rule or "precision", level=self.level).limit_text


class Wish(NamedTuple):
    """What is to change in a saved model. Whatever is None stays as it is."""

    goal: Goal | None = None
    costs: Mapping[str, float | str] | None = None
    base_rate: float | None = None


def wish_of(goals: Mapping[str, object], threshold: object, base_rate: object, as_flags: bool = False) -> Wish:
    """The wish of a caller's options. `goals` is as for `aim_of`."""
    given = [name for name, value in {**goals, "threshold": threshold}.items() if value is not None]
    if len(given) > 1:
        raise InputError(f"{_spelled(given[0], as_flags)} and {_spelled(given[1], as_flags)} are two goals. Give one.")
    if not given and base_rate is None:
        choices = listing(_spelled(name, as_flags) for name in (*goals, "threshold", "base_rate"))
        raise InputError(f"say what is to change, with one of {choices}.")
    if threshold is not None and not 0 <= _number(threshold) <= 1:
        raise InputError(f"{_spelled('threshold', as_flags)} must be a score from 0 to 1, not {threshold!r}.")
    if base_rate is not None and not 0 < _number(base_rate) < 1:
        wanted = "a share above 0 and below 1, such as 0.02 for 2%"
        raise InputError(f"{_spelled('base_rate', as_flags)} must be {wanted}, not {base_rate!r}.")
    aim = aim_of(None, goals, as_flags)
    goal = aim.goal if threshold is None else Goal("number", level=_number(threshold))
    return Wish(goal, aim.costs, None if base_rate is None else _number(base_rate))


def _spelled(name: str, as_flag: bool) -> str:
    return f"--{name.replace('_', '-')}" if as_flag else name


def aim_of(metric: str | None, goals: Mapping[str, object], as_flags: bool = False) -> Aim:
    """The aim of a caller's options. `goals` has `cost` and the limits, with None for those not given.

    Errors spell the options as the caller does.
    """
    spelled = partial(_spelled, as_flag=as_flags)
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

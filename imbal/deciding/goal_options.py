"""A goal from the options of a command, or from the keywords of a function."""

import math
from collections.abc import Callable, Mapping
from numbers import Real

from imbal.deciding.goal import Goal, Limit
from imbal.errors import InputError, listing, suggest
from imbal.messages.option_hints import flag_of
from imbal.metrics import GOAL_METRICS, OF_CALIBRATION

LIMIT_OF_OPTION: dict[str, Limit] = {"min_precision": "precision", "min_recall": "recall", "budget": "budget"}
DEFAULT_METRIC = "auprc"  # it judges the order of the rows, whatever threshold is set later
MOST_COST = 1e12
Spelling = Callable[[str], str]  # of an option in an error: as a keyword, or as a flag


def goal_to_rank_by(metric: str | None, options: Mapping[str, object], spelled: Spelling = str) -> Goal:
    """Give the goal of a comparison. `options` has `cost` and the limits, with None for those not given."""
    if metric in OF_CALIBRATION:
        raise InputError(f"a model that tells no rows apart can have the best {metric}. Rank by brier or log_loss.")
    if metric is not None and metric not in GOAL_METRICS:
        raise InputError(f"there is no metric '{metric}'. {suggest(metric, GOAL_METRICS)}")
    goal = _stated_goal(options, spelled)
    if goal is None and metric == "cost":
        raise InputError(f"to rank by cost, say with {spelled('cost')} how many false alarms a miss is worth.")
    if goal is not None and metric not in (None, goal.metric):
        rivals = f"{_given(options, spelled)[0]} and {spelled('metric')}"
        raise InputError(f"{rivals} each say what to rank by. Give one of them.")
    return goal or Goal("metric", metric or DEFAULT_METRIC)


def goal_to_decide_by(
    options: Mapping[str, object], threshold: object, base_rate: object, spelled: Spelling = str
) -> Goal | None:
    """Give a saved model's new goal, or None if only its base rate is to change. That is checked too."""
    given = _given(options, spelled)
    if given and threshold is not None:
        raise InputError(f"{given[0]} and {spelled('threshold')} are two goals. Give one.")
    if not given and threshold is None and base_rate is None:
        choices = listing(spelled(name) for name in (*options, "threshold", "base_rate"))
        raise InputError(f"say what is to change, with one of {choices}.")
    if threshold is not None and not 0 <= _number(threshold) <= 1:
        raise InputError(f"{spelled('threshold')} must be a score from 0 to 1, not {threshold!r}.")
    if base_rate is not None and not 0 < _number(base_rate) < 1:
        wanted = "a share above 0 and below 1, such as 0.02 for 2%"
        raise InputError(f"{spelled('base_rate')} must be {wanted}, not {base_rate!r}.")
    return _stated_goal(options, spelled) if threshold is None else Goal("number", level=_number(threshold))


def as_option(limit: Goal) -> str:
    """Spell a limit as a message advises it."""
    [name] = [name for name, rule in LIMIT_OF_OPTION.items() if rule == limit.rule]
    return f"{flag_of(name)} {limit.level:g}"


def _stated_goal(options: Mapping[str, object], spelled: Spelling) -> Goal | None:
    """Combine a cost and a limit, of which either or both may be absent."""
    costs = _costs(options.get("cost"), spelled("cost"))
    limits = {name: options[name] for name in LIMIT_OF_OPTION if options.get(name) is not None}
    if not limits:
        return Goal("metric", "cost", costs=costs) if costs else None
    option, *others = _given(limits, spelled)
    if others:
        raise InputError(f"{option} and {others[0]} are two limits. Give one.")
    [(name, level)] = limits.items()
    if not 0 < _number(level) <= 1:
        raise InputError(f"{option} must be a share above 0 and at most 1, such as 0.2 for 20%, not {level!r}.")
    return Goal(LIMIT_OF_OPTION[name], "cost" if costs else "", _number(level), costs)


def _costs(cost: object, option: str) -> dict[str, float | str] | None:
    if cost is None:
        return None
    given = dict(cost) if isinstance(cost, Mapping) and cost else {"fn": cost, "fp": 1}
    return {str(name): _price(value, option) for name, value in given.items()}


def _price(value: object, option: str) -> float | str:
    if isinstance(value, str) and value.strip():
        try:
            value = float(value)
        except ValueError:
            return str(value).strip()
    if not 0 < _number(value) <= MOST_COST:
        raise InputError(f"{option} must be a column, or a number above 0 and at most {MOST_COST:g}, not {value!r}.")
    return _number(value)


def _given(options: Mapping[str, object], spelled: Spelling) -> list[str]:
    return [spelled(name) for name, value in options.items() if value is not None]


def _number(value: object) -> float:
    return float(value) if isinstance(value, Real) and not isinstance(value, bool) else math.nan

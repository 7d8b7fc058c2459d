"""The calendar and the circle in plain arithmetic, which every runtime rounds alike."""

import math
from decimal import Decimal, localcontext
from functools import cache

import numpy as np

from imbal.features.cycles import FARTHEST_DAY, CalendarUnit, Cycle
from imbal.models.onnx.graph import Graph, Tensor, where
from imbal.models.onnx.runtime import run

DAYS_BEFORE_1970 = 719_468  # from 1 March of the year 0
DAYS_PER_400_YEARS = 146_097
MINUTES_PER_DAY = 1440
DAYS_OF_EACH_PRECISION = 2 ** np.arange(12, 16)  # a time of day loses a bit at each. They cover 1981 to 2149
STEPS_PER_RADIAN = 32
SERIES_TERMS = 4  # enough for half a step


def calendar_values(days: Tensor, unit: CalendarUnit) -> Tensor:
    """Give each date's hour, weekday, day of the month or month, from 0. A gap stays one."""
    if unit == "hour":
        return (days % 1 * 24 + 1e-6).apply("Floor") % 24
    if unit == "weekday":
        return (days.apply("Floor") + 3) % 7
    # Hinnant's civil_from_days. Its years begin in March, so that a leap day comes last.
    day = (days.clip(-FARTHEST_DAY, FARTHEST_DAY).apply("Floor") + DAYS_BEFORE_1970) % DAYS_PER_400_YEARS
    year = (day - day // 1460 + day // 36_524 - day // 146_096) // 365
    day_of_year = day - (365 * year + year // 4 - year // 100)
    month = (5 * day_of_year + 2) // 153
    values = (month + 2) % 12 if unit == "month" else day_of_year - (153 * month + 2) // 5
    return where(days.is_nan(), np.nan, values)


def cycle_features(days: Tensor, length: float) -> Tensor:
    """Give the sine and the cosine of each date in a cycle of so many days, with NumPy's last bit.

    That bit matters: 11:00 and 13:00 have the same cosine but for it, and a tree may split between them. ONNX Runtime's
    Sin and Cos differ from NumPy's in most values, and the correctly rounded ones in about one of 700. Of those, the
    whole minutes are listed, since many rows can share one.
    """
    remainders = days % length
    rounded = _sine_and_cosine(remainders, length)
    listed, values = _roundings_of_numpy(length)
    places = remainders.mapped({remainder: place for place, remainder in enumerate(listed)}, len(listed), np.int64)
    exceptions = places.rows_of(np.vstack([values, [np.nan, np.nan]]))
    return where(remainders.is_nan(), 0, where(exceptions.is_nan(), rounded, exceptions))


@cache
def _roundings_of_numpy(length: float) -> tuple[np.ndarray, np.ndarray]:
    """Find the remainders of a week's whole minutes at which NumPy's values are not those of `_sine_and_cosine`."""
    minutes = np.add.outer(DAYS_OF_EACH_PRECISION * MINUTES_PER_DAY, np.arange(7 * MINUTES_PER_DAY))
    remainders = np.unique(minutes / MINUTES_PER_DAY % length)
    graph = Graph(["x"])
    model = graph.model({"y": (_sine_and_cosine(graph.input("x", np.float64), length), 2)})
    [rounded] = run(model.SerializeToString(), {"x": remainders})
    of_numpy = Cycle(0, length).features([remainders])
    differs = (rounded != of_numpy).any(axis=1)
    return remainders[differs], of_numpy[differs]


def _sine_and_cosine(remainders: Tensor, length: float) -> Tensor:
    """Round correctly by Tang's method: a short series from the nearest angle of a table.

    The leading parts have so few bits that their product and their sum are exact.
    """
    angles = 2 * np.pi * where(remainders.is_nan(), 0, remainders) / length
    steps = (angles * STEPS_PER_RADIAN).apply("Round")
    rest = angles - steps / STEPS_PER_RADIAN
    rest_high = (rest * 2.0**30).apply("Round") / 2.0**30
    value_high, value_low, slope_high, slope_low = map(steps.astype(np.int64).rows_of, _table())
    curvature = (value_high + value_low) * _series(rest, 2) + (slope_high + slope_low) * rest * _series(rest, 3)
    small_terms = value_low + slope_high * (rest - rest_high) + slope_low * rest + curvature
    return (value_high + slope_high * rest_high) + small_terms


def _series(x: Tensor, first_factorial: int) -> Tensor:
    """Give cos(x) - 1 from the factorial of 2, and sin(x) / x - 1 from that of 3."""
    square = x * x
    result: Tensor | float = 0.0
    for term in reversed(range(SERIES_TERMS)):
        result = square * (result + (-1) ** (term + 1) / math.factorial(first_factorial + 2 * term))
    assert isinstance(result, Tensor)
    return result


@cache
def _table() -> tuple[np.ndarray, ...]:
    """Give the sine and the cosine at each step, and then their slopes, each as a leading part and the remainder."""
    with localcontext(prec=50):
        angles = [Decimal(step) / STEPS_PER_RADIAN for step in range(math.ceil(2 * math.pi * STEPS_PER_RADIAN) + 1)]
        values = np.array([_exact_sine_and_cosine(angle) for angle in angles])
        slopes = values[:, ::-1] * [1, -1]
        return (*_split(values, 50), *_split(slopes, 20))


def _exact_sine_and_cosine(angle: Decimal) -> tuple[Decimal, Decimal]:
    terms = [Decimal(1)]
    for power in range(1, 60):
        terms.append(terms[-1] * angle / power)
    sums = [sum(terms[start::4], Decimal(0)) for start in range(4)]
    return sums[1] - sums[3], sums[0] - sums[2]


def _split(decimals: np.ndarray, bits: int) -> tuple[np.ndarray, np.ndarray]:
    """Give the values to so many binary places, and what is left of them."""
    high = np.round(decimals.astype(float) * 2.0**bits) / 2.0**bits
    return high, (decimals - np.vectorize(Decimal)(high)).astype(float)

"""Parameter types. A part's signature is its schema, for configs and for Python callers alike."""

import inspect
from collections.abc import Callable
from functools import cache
from typing import Annotated, Any, Literal, NotRequired

import numpy as np
from pydantic import AfterValidator, ConfigDict, Field, TypeAdapter, ValidationError, WrapValidator, with_config
from typing_extensions import TypedDict  # pydantic needs this one before Python 3.12

from imbal.sections import quoted, violations

MOST_MEMBERS = 100_000


def _is(description: str) -> WrapValidator:
    """Word a type's errors as one plain sentence, in place of an error from each branch of a union."""

    def check(value: Any, handler: Callable) -> Any:
        try:
            if not isinstance(value, bool):
                return handler(value)
        except ValidationError:
            pass
        raise ValueError(f"must be {description}, not {quoted(value)}")

    return WrapValidator(check)


def _rising(bounds: tuple[float, float]) -> tuple[float, float]:
    if bounds[0] > bounds[1]:
        raise ValueError("low comes first")
    return bounds


Count = Annotated[int, Field(ge=1, le=MOST_MEMBERS), _is(f"a whole number from 1 to {MOST_MEMBERS:,}")]
Effort = Annotated[int, Field(ge=1, le=30), _is("a whole number from 1 to 30")]
Folds = Annotated[int, Field(ge=2), _is("a whole number, 2 or more")]
Leaves = Annotated[int, Field(ge=2, le=MOST_MEMBERS), _is(f"a whole number from 2 to {MOST_MEMBERS:,}")]
Seed = Annotated[int, Field(ge=0, lt=2**32), _is("a whole number from 0 to 4,294,967,295")]
NotNegative = Annotated[float, Field(ge=0, allow_inf_nan=False), _is("a number, 0 or more")]
Positive = Annotated[float, Field(gt=0, allow_inf_nan=False), _is("a number above 0")]
Share = Annotated[float, Field(gt=0, le=1), _is("a number above 0 and at most 1")]
Level = Annotated[float, Field(ge=0, le=1)]
Amount = Annotated[float, Field(ge=0, le=1000)]
Alpha = Annotated[
    Amount | Annotated[tuple[Amount, Amount], AfterValidator(_rising)],
    _is("a number from 0 to 1000, or a range [low, high]"),
]


@with_config(ConfigDict(extra="forbid"))
class PerRatio(TypedDict):
    per_ratio: Count
    odd: NotRequired[bool]
    at_least: NotRequired[Count]


Size = Annotated[Count | PerRatio, _is(f"a whole number from 1 to {MOST_MEMBERS:,}, or {{per_ratio: N}}")]
MaxFeatures = Annotated[
    Literal["sqrt", "log2"] | Annotated[int, Field(ge=1, strict=True)] | Share,
    _is("sqrt, log2, a number of features, or a share of them"),
]
ClassWeight = Annotated[
    Literal["balanced", "ratio"] | Positive, _is("balanced, ratio, or the weight of a minority row")
]
Gamma = Annotated[Literal["scale", "auto"] | Positive, _is("scale, auto, or a number above 0")]
Penalty = Annotated[Literal["svmlight"] | Positive, _is("a number above 0, or svmlight")]


@cache
def parameters_of(part: Callable) -> dict[str, inspect.Parameter]:
    return dict(inspect.signature(part).parameters)


def plain(value: Any) -> Any:
    """Put Python's numbers and lists in place of NumPy's, which callers get from `np.arange` and the like."""
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if type(value) in (list, tuple):
        return type(value)(map(plain, value))
    return value.tolist() if isinstance(value, np.generic | np.ndarray) else value


@cache
def _adapter(annotation: Any) -> TypeAdapter:
    return TypeAdapter(annotation)


def checked(annotation: Any, value: Any) -> Any:
    """Convert the value to that type, or raise a ValueError that says what it must be."""
    try:
        return _adapter(annotation).validate_python(plain(value))
    except ValidationError as errors:
        raise ValueError(violations(errors)[0].message) from None

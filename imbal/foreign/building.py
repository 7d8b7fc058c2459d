"""A fresh object for every fit: built from its settings, seeded, and held to one thread."""

import copy
import inspect
import logging
import random
import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache, partial
from typing import Any, Generic, TypeVar

import numpy as np
from sklearn.base import BaseEstimator, clone

from imbal.foreign.interfaces import is_from

Made = TypeVar("Made")
SEED_NAMES = ("random_state", "random_seed", "seed")
THREAD_NAMES = ("n_jobs", "thread_count", "nthread", "num_threads", "n_threads")
ONE_THREAD_BY_DEFAULT = ("sklearn", "imblearn", "imbal")
CATBOOST_FILES = ("allow_writing_files", "train_dir", "save_snapshot")
CATBOOST_LOG = ("verbose", "silent", "logging_level", "verbose_eval")
FILLED_IN = (*SEED_NAMES, *THREAD_NAMES, *CATBOOST_FILES, *CATBOOST_LOG)
GENERATORS: dict[type, Callable[[int], object]] = {
    np.random.Generator: np.random.default_rng,
    np.random.RandomState: np.random.RandomState,
    random.Random: random.Random,
}


@dataclass(frozen=True)
class Blueprint(Generic[Made]):
    """A class and its settings, which may hold other blueprints. Many libraries' objects fail `clone`."""

    make: Callable[..., Made] = field(repr=False, compare=False)
    settings: Mapping[str, Any] = field(default_factory=dict, repr=False, compare=False)
    identity: str = ""  # of the class, its code and the settings

    @classmethod
    def like(cls, template: Made, identity: str = "") -> "Blueprint[Made]":
        """Make a blueprint from an object that a Python caller has built."""
        return cls(partial(_unfitted_copy, template), identity=identity)

    def build(self, seed: int) -> Made:
        """Make a new object with this seed and one thread, unless the user has set a seed or the threads."""
        if isinstance(self.make, type):
            settings = _built(dict(self.settings), seed)
            # These go to the constructor, which may use them at once.
            made = self.make(**_to_fill_in(self.make, _defaults(self.make), settings, seed) | settings)
            _fill_in_hidden(made, settings, seed)
        else:
            made = _filled_in(self.make(), seed)
        if is_from(made, "smote_variants"):  # it logs every step of every fit, which would bury imbal's own warnings
            logging.getLogger("smote_variants").setLevel(logging.WARNING)
        return made

    def unseeded(self) -> Made:
        """Make a new object from the user's settings alone."""
        return self.make(**_built(dict(self.settings), seed=None))


def check_settings(blueprint: Blueprint) -> None:
    """Raise whatever the class raises of its settings, without any data."""
    made = blueprint.build(seed=0)
    if not is_from(made, "sklearn", "imblearn"):
        return
    fit = "fit_resample" if hasattr(made, "fit_resample") else "fit"
    # These check their parameters first when fitted, with an error that is of both these types.
    try:
        with warnings.catch_warnings(action="ignore"):
            getattr(made, fit)(None, None)
    except Exception as error:
        if isinstance(error, ValueError) and isinstance(error, TypeError):
            raise


def _built(value: Any, seed: int | None) -> Any:
    """Copy a setting, with a new object for each blueprint and each estimator in it."""
    if isinstance(value, Blueprint):
        return value.unseeded() if seed is None else value.build(seed)
    if isinstance(value, dict):
        return {key: _built(item, seed) for key, item in value.items()}
    if type(value) in (list, tuple):
        return type(value)(_built(item, seed) for item in value)
    return _built(Blueprint.like(value), seed) if _is_estimator(value) else value


def _is_estimator(value: Any) -> bool:
    return hasattr(value, "get_params") and not isinstance(value, type)


def _unfitted_copy(template: Made) -> Made:
    try:
        return clone(template, safe=False)
    except (RuntimeError, TypeError):  # its constructor changes its parameters
        return copy.deepcopy(template)


@cache
def _defaults(kind: type) -> dict[str, object]:
    return {name: parameter.default for name, parameter in inspect.signature(kind).parameters.items()}


@cache
def _inherited_defaults(kind: type) -> dict[str, object]:
    """Give the defaults of a class's constructor, and of those that it may hand `**kwargs` on to."""
    defaults: dict[str, object] = {}
    for ancestor in reversed(kind.__mro__):
        if inspect.isfunction(vars(ancestor).get("__init__")):
            defaults |= _defaults(ancestor)
    return defaults


def _to_fill_in(kind: type, defaults: Mapping[str, Any], chosen: Mapping[str, Any], seed: int) -> dict[str, Any]:
    """Give imbal's values for the parameters that have these defaults, apart from what the user has chosen."""
    values: dict[str, Any] = {}
    keeps_order = hasattr(kind, "get_n_splits") and not chosen.get("shuffle", defaults.get("shuffle", True))
    if chosen.keys().isdisjoint(SEED_NAMES) and not keeps_order:  # such a splitter refuses a seed
        seeds = [name for name in SEED_NAMES if name in defaults and _may_be_a_seed(defaults[name])]
        fixed = [name for name in seeds if defaults[name] is not None]
        values |= dict.fromkeys(seeds[:1] + fixed, seed)  # CatBoost refuses a seed under two of its names
    if chosen.keys().isdisjoint(THREAD_NAMES) and not is_from(kind, *ONE_THREAD_BY_DEFAULT):
        threads = [name for name in THREAD_NAMES if name in defaults]
        values |= dict.fromkeys(threads[:1], 1)  # LightGBM, for one, takes every core whatever the environment says
    if _is_catboost(kind) and "allow_writing_files" in defaults:
        if chosen.keys().isdisjoint(CATBOOST_FILES):
            values["allow_writing_files"] = False  # or it leaves the folder catboost_info/ behind
        if chosen.keys().isdisjoint(CATBOOST_LOG):
            values["verbose"] = False
    return values


def _may_be_a_seed(default: object) -> bool:
    """Tell a seed from a parameter that only has the name, such as `seed="centre"` or `seed=True`."""
    return default is None or type(default) is int or type(default) in GENERATORS


def _is_catboost(kind: type) -> bool:
    return any(is_from(ancestor, "catboost") for ancestor in kind.__mro__)


def _filled_in(made: Made, seed: int) -> Made:
    """Fill in a caller's object and those inside it. A value that is its class's default counts as not chosen."""
    for part in [made, *_nested_in(made)]:
        values = _fill_in_object(part, {}, seed)
        if not values.keys().isdisjoint(SEED_NAMES):
            _renew_generators(part, seed)
    return made


def _fill_in_hidden(made: Any, settings: Mapping[str, Any], seed: int) -> None:
    """Reach what the constructor's signature does not show: inherited parameters, and objects that it made."""
    given = {name: value for name, value in settings.items() if value is not None or name not in SEED_NAMES}
    _fill_in_object(made, given, seed)
    for part in _nested_in(made):
        already_set = {name: value for name, value in _parameters(part).items() if value is not None}
        _fill_in_object(part, already_set, seed)


def _fill_in_object(made: Any, given: Mapping[str, Any], seed: int) -> dict[str, Any]:
    """Set what the user has neither given nor changed from its default, and return the values for it."""
    current = _parameters(made)
    kind: type = type(made)
    defaults = dict.fromkeys(current) | _inherited_defaults(kind)
    changed = {name: current[name] for name in (*FILLED_IN, "shuffle") if _is_changed(name, current, defaults)}
    values = _to_fill_in(kind, defaults, changed | dict(given), seed)
    values |= {name: seed for name, value in current.items() if name.endswith("_random_state") and value is None}
    # CatBoost lists only the parameters that it was given.
    settable = values if _is_catboost(kind) else {name: values[name] for name in values if name in current}
    if settable and _has_parameters(made):
        made.set_params(**settable)
    elif settable:
        vars(made).update(settable)
    return values


def _is_changed(name: str, current: Mapping[str, Any], defaults: Mapping[str, Any]) -> bool:
    value = current.get(name)
    is_default = value is None or (isinstance(value, int) and value == defaults[name])
    return not is_default


def _renew_generators(made: Any, seed: int) -> None:
    """Replace any generator that the object's constructor made from its default seed."""
    for name, value in getattr(made, "__dict__", {}).items():
        if type(value) in GENERATORS:
            setattr(made, name, GENERATORS[type(value)](seed))


def _has_parameters(made: Any) -> bool:
    """Tell whether the object's parameters are read and set as in scikit-learn, and not as attributes."""
    return isinstance(made, BaseEstimator) or _is_catboost(type(made))


def _parameters(made: Any) -> dict[str, Any]:
    return made.get_params(deep=False) if _has_parameters(made) else dict(getattr(made, "__dict__", {}))


def _nested_in(made: Any) -> list[Any]:
    if not isinstance(made, BaseEstimator):
        return []
    return [value for value in made.get_params().values() if _has_parameters(value)]

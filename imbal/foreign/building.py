"""A fresh object for every fit: built from its settings, seeded, and held to one thread."""

import copy
import inspect
import logging
import warnings
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache, partial
from typing import Any, Generic, TypeVar

from sklearn.base import BaseEstimator, clone

from imbal.foreign.interfaces import is_from

Made = TypeVar("Made")
SEED_NAMES = ("random_state", "random_seed")
THREAD_NAMES = ("n_jobs", "thread_count", "nthread", "num_threads", "n_threads")
ONE_THREAD_BY_DEFAULT = ("sklearn", "imblearn", "imbal")


@dataclass(frozen=True)
class Blueprint(Generic[Made]):
    """A class and its settings, which may hold other blueprints. Many libraries' objects fail `clone`."""

    make: Callable[..., Made] = field(repr=False, compare=False)
    settings: Mapping[str, Any] = field(default_factory=dict, repr=False, compare=False)
    identity: str = ""  # of the class, its code and the settings

    @classmethod
    def like(cls, template: Made, identity: str = "") -> "Blueprint[Made]":
        """From an object that a Python caller has built."""
        return cls(partial(_unfitted_copy, template), identity=identity)

    def build(self, seed: int) -> Made:
        """A seed or a number of threads that the user has set is kept."""
        settings = {name: _built(value, lambda part: part.build(seed)) for name, value in self.settings.items()}
        made = self.make(**self._unset(seed) | settings)
        if is_from(made, "smote_variants"):  # it logs every step of every fit, which would bury imbal's own warnings
            logging.getLogger("smote_variants").setLevel(logging.WARNING)
        _complete(made, seed, threads_are_set=any(name in settings for name in THREAD_NAMES))
        return made

    def unseeded(self) -> Made:
        """Just as the user's settings make it."""
        settings = {name: _built(value, Blueprint.unseeded) for name, value in self.settings.items()}
        return self.make(**settings)

    def _unset(self, seed: int) -> dict[str, int]:
        """What has to go to the constructor, which may use it at once."""
        if not isinstance(self.make, type):
            return {}
        defaults, unset = _defaults(self.make), {}
        seeds = [name for name in SEED_NAMES if defaults.get(name, 0) is None]
        if seeds and not any(name in self.settings for name in SEED_NAMES):
            unset[seeds[0]] = seed
        threads = [name for name in THREAD_NAMES if name in defaults]
        if threads and not is_from(self.make, *ONE_THREAD_BY_DEFAULT):
            unset |= {} if any(name in self.settings for name in THREAD_NAMES) else {threads[0]: 1}
        return unset


def check_settings(blueprint: Blueprint) -> None:
    """Raise whatever the class raises of its settings, without any data."""
    made = blueprint.build(seed=0)
    if not is_from(made, "sklearn", "imblearn"):
        return
    # These check their parameters first when fitted, with an error that is of both these types.
    try:
        with warnings.catch_warnings(action="ignore"):
            getattr(made, "fit_resample" if hasattr(made, "fit_resample") else "fit")(None, None)
    except Exception as error:
        if isinstance(error, ValueError) and isinstance(error, TypeError):
            raise


@cache
def _defaults(kind: type) -> dict[str, object]:
    return {name: parameter.default for name, parameter in inspect.signature(kind).parameters.items()}


def _built(value: Any, build: Callable[[Blueprint], Any]) -> Any:
    if isinstance(value, Blueprint):
        return build(value)
    if isinstance(value, dict):
        return {key: _built(item, build) for key, item in value.items()}
    if type(value) in (list, tuple):
        return type(value)(_built(item, build) for item in value)
    return _unfitted_copy(value) if hasattr(value, "get_params") else value


def _unfitted_copy(template: Made) -> Made:
    try:
        return clone(template, safe=False)
    except (RuntimeError, TypeError):  # its constructor changes its parameters
        return copy.deepcopy(template)


def _complete(made: Any, seed: int, threads_are_set: bool) -> None:
    """Reach what the constructor's signature does not show: inherited parameters, and those of nested objects."""
    for part in _with_nested(made):
        own = part.get_params(deep=False) if isinstance(part, BaseEstimator) else getattr(part, "__dict__", {})
        unset = {name: seed for name, value in own.items() if name.endswith("random_state") and value is None}
        if own.get("n_jobs", 0) is None and not (threads_are_set or is_from(part, *ONE_THREAD_BY_DEFAULT)):
            unset["n_jobs"] = 1  # LightGBM, for one, takes every core whatever the environment says
        if unset and isinstance(part, BaseEstimator):
            part.set_params(**unset)
        elif unset:
            vars(part).update(unset)


def _with_nested(made: Any) -> Iterator[Any]:
    yield made
    if isinstance(made, BaseEstimator):
        yield from (value for value in made.get_params().values() if isinstance(value, BaseEstimator))

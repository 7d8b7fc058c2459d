"""Build a sampler, a learner or an ensemble from its entry, and check every parameter on the way."""

import inspect
import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from sklearn.base import BaseEstimator, clone
from sklearn.utils import get_tags

from imbal.errors import suggest
from imbal.experiment.config.document import Place, Problem
from imbal.experiment.config.imports import Importer
from imbal.experiment.config.variants import as_mapping, shown, variants
from imbal.methods.catalogue import ENSEMBLES, METHODS, SAMPLERS, Entry, imported
from imbal.methods.ensembles.bagging import Bagging, Resampled
from imbal.methods.learners.matching import CLASSES_IN_A_CONFIG, MatchingClustering, is_reversed
from imbal.methods.papers import MixedEnsemble
from imbal.methods.parameters import checked, parameters_of
from imbal.methods.samplers.adapter import Adapter
from imbal.methods.samplers.base import Chain, Sampler
from imbal.methods.transfer import TrainOn
from imbal.methods.tuning import Thresholded, Tuned
from imbal.metrics import METRICS

COMPOSITION_KEYS = ("sampler", "ensemble", "learner")
WRAPPER_KEYS = ("threshold", "tune", "train_on")
INNER_DEFAULTS = {"threshold": {"metric": "gmean", "folds": 3}, "tune": {"metric": "auc", "folds": 3}}
FOREIGN_SAMPLER_KEYS = ("sampler", "smote", "enn", "tomek")  # imbalanced-learn's parameters that take one
MOST_PARTS = 100_000


class Part(NamedTuple):
    made: Any
    resolved: Any  # its entry, with every default written out


@dataclass
class Builder:
    """Builds one method, and collects what its parts need."""

    importer: Importer
    needs: set[str] = field(default_factory=set)  # of dense, votes and transfer
    code: set[str] = field(default_factory=set)  # fingerprints of the classes that it imports
    parts: int = 0

    def method(self, entry: Any, place: Place) -> Part:
        entry = self._mapping(entry, place)
        if "threshold" in entry:
            inner = self.method(_without(entry, "threshold"), place)
            options = _inner_options(entry, "threshold", place)
            return Part(Thresholded(inner.made, **options), inner.resolved | {"threshold": options})
        if "tune" in entry:
            return self._tuned(entry, place)
        if "train_on" in entry:
            return self._on_rows(entry, place)
        return self._named(entry, METHODS, "method", place) if "use" in entry else self._composed(entry, place)

    def sampler(self, entry: Any, place: Place) -> Part:
        if not isinstance(entry, list | tuple):
            part = self._named(self._mapping(entry, place), SAMPLERS, "sampler", place)
            return part if isinstance(part.made, Sampler) else Part(Adapter(part.made), part.resolved)
        steps = self._each(self.sampler, entry, place)
        if any(step.fixes_size or step.reads_scores for step in steps.made):
            raise Problem(place, "a sampler that needs an ensemble cannot be chained. Use it alone.")
        return Part(Chain(tuple(steps.made)), steps.resolved)

    def _mapping(self, entry: Any, place: Place) -> dict[str, Any]:
        self.parts += 1
        if self.parts > MOST_PARTS:
            raise Problem(place[:2], f"has over the limit of {MOST_PARTS:,} parts. Tune fewer values.")
        if not isinstance(entry := as_mapping(entry), dict):
            raise Problem(place, f"must be a name or {{use: NAME, parameter: value}}, not {shown(entry)}.")
        return entry

    def _each(self, build: Callable[[Any, Place], Part], entries: Any, place: Place) -> Part:
        if not isinstance(entries, list | tuple) or not entries:
            raise Problem(place, "must be a list of one or more parts.")
        parts = [build(entry, (*place, number)) for number, entry in enumerate(entries)]
        return Part([part.made for part in parts], [part.resolved for part in parts])

    def _tuned(self, entry: dict[str, Any], place: Place) -> Part:
        options, base = _inner_options(entry, "tune", place), _without(entry, "tune")
        grid, grid_place = options.pop("grid", None), (*place, "tune", "grid")
        if isinstance(grid, dict) and any(str(name).partition(".")[0] == "threshold" for name in grid):
            raise Problem(grid_place, "the threshold is chosen after tuning, so it cannot be tuned. Sweep it instead.")
        built = [(chosen, self.method(varied, place)) for chosen, varied in variants(base, grid, grid_place)]
        tuned = Tuned([(chosen, part.made) for chosen, part in built], **options)
        return Part(tuned, {"tune": options | {"grid": grid}, "candidates": [part.resolved for _, part in built]})

    def _on_rows(self, entry: dict[str, Any], place: Place) -> Part:
        self.needs.add("transfer")
        rows = _checked(TrainOn, "rows", entry["train_on"], (*place, "train_on"))
        inner, selector = self.method(_without(entry, "train_on", "selector"), place), Part(None, None)
        if "selector" in entry:
            if rows != "selected":
                raise Problem((*place, "selector"), "a selector goes with `train_on: selected`.")
            selector = self.method(entry["selector"], (*place, "selector"))
        resolved = {"train_on": rows, "selector": selector.resolved, "learner": inner.resolved}
        return Part(TrainOn(inner.made, rows, selector.made), resolved)

    def _composed(self, entry: dict[str, Any], place: Place) -> Part:
        for key in entry.keys() - set(COMPOSITION_KEYS):
            hint = suggest(key, ("use", *COMPOSITION_KEYS, *WRAPPER_KEYS, "sweep", "only", "best_of"))
            raise Problem((*place, key), f"unknown key '{key}'. {hint} A parameter goes inside its part.")
        if "learner" not in entry:
            raise Problem(place, "needs `use: NAME`, or a learner, as in `learner: cart`.")
        if "ensemble" in entry:
            ensemble = self._mapping(entry["ensemble"], (*place, "ensemble"))
            beside = {key: (entry[key], (*place, key)) for key in entry if key != "ensemble"}
            return self._named(ensemble, ENSEMBLES, "ensemble", (*place, "ensemble"), beside)
        learner = self.method(entry["learner"], (*place, "learner"))
        if entry.get("sampler") is None:
            return Part(learner.made, {"learner": learner.resolved})
        sampler = self.sampler(entry["sampler"], (*place, "sampler"))
        if sampler.made.fixes_size or sampler.made.reads_scores:
            raise Problem((*place, "sampler"), "this sampler draws a series of bags. Add `ensemble: bagging`.")
        return Part(Resampled(learner.made, sampler.made), {"sampler": sampler.resolved, "learner": learner.resolved})

    def _named(
        self, entry: dict[str, Any], catalogue: Mapping[str, Entry], slot: str, place: Place, beside: Any = None
    ) -> Part:
        """`beside` has parameters that stand next to the entry, each with its own place."""
        name, given = (entry.get("use"), {key: (value, (*place, key)) for key, value in entry.items() if key != "use"})
        for key in given.keys() & (beside or {}):
            raise Problem((*place, key), f"'{key}' is given twice. Remove one.")
        given |= beside or {}
        make, own = self._maker(name, catalogue, slot, (*place, "use"), set(given))
        _check_names(make, name, given, place)
        parts = {key: self._parameter(make, own, key, *given[key]) for key in given}
        try:
            made = make(**{key: part.made for key, part in parts.items()})
            _check_own(made, given) if own else self._check_foreign(made)
        except Problem:
            raise
        except Exception as error:  # a foreign class can refuse its parameters in any way
            raise Problem(place, str(error) or type(error).__name__) from error
        return Part(made, {"use": name} | defaults_of(make) | {key: part.resolved for key, part in parts.items()})

    def _maker(
        self, name: Any, catalogue: Mapping[str, Entry], slot: str, place: Place, given: set[str]
    ) -> tuple[Callable, bool]:
        """What makes the part, and whether it is imbal's own."""
        if not isinstance(name, str):
            raise Problem(place, f"needs the name of a {slot}, as in `use: {next(iter(catalogue))}`.")
        if entry := catalogue.get(name):
            self.needs |= {entry.takes} - {"sparse"}
            if isinstance(entry.make, str):
                return imported(entry.make), False
            others = given - set(parameters_of(entry.make))
            if entry.fallback and others:
                return imported(entry.fallback), False
            return entry.make, True
        if "." not in name.strip(".") or slot == "ensemble":
            elsewhere = " It is a sampler: write `sampler:` and `learner:`." if name in SAMPLERS else ""
            raise Problem(place, f"there is no {slot} '{name}'.{elsewhere or ' ' + suggest(name, catalogue)}")
        try:
            found, code = self.importer.find(name, sampler=slot == "sampler")
        except ValueError as error:
            raise Problem(place, str(error)) from error
        self.code.add(code)
        return found, False

    def _parameter(self, make: Callable, own: bool, key: str, value: Any, place: Place) -> Part:
        if not own:
            return self._foreign_parameter(key, value, place)
        if value is None or key not in ("sampler", "learner", "learners", "selector"):
            value = _checked(make, key, value, place)
            return Part(value, value)
        if key == "sampler":
            return self.sampler(value, place)
        if (make, key) == (MixedEnsemble, "learners") or (make is Bagging and isinstance(value, list | tuple)):
            return self._each(self.method, value, place)
        return self.method(value, place)

    def _foreign_parameter(self, key: str, value: Any, place: Place) -> Part:
        if isinstance(value, dict) and "use" in value and key in FOREIGN_SAMPLER_KEYS:
            part = self._named(value, SAMPLERS, "sampler", place)
            if isinstance(part.made, Sampler):
                raise Problem(place, "a library's class cannot use imbal's own samplers. Give a class's import path.")
            return part
        if isinstance(value, dict) and "use" in value:  # such as a meta-estimator's estimator
            return self.method(value, place)
        if isinstance(value, dict):  # such as class_weight, whose keys are the classes 0 and 1
            return Part({int(k) if str(k).isdecimal() else k: item for k, item in value.items()}, value)
        return Part(value, value)

    def _check_foreign(self, made: Any) -> None:
        if not (isinstance(made, BaseEstimator) and get_tags(made).input_tags.sparse):
            self.needs.add("dense")
        if type(made).__module__.startswith(("sklearn.", "imblearn.")):
            # These check their parameters first when fitted, with an error that is of both these types.
            try:
                with warnings.catch_warnings(action="ignore"):
                    getattr(clone(made), "fit_resample" if hasattr(made, "fit_resample") else "fit")(None, None)
            except Exception as error:
                if isinstance(error, ValueError) and isinstance(error, TypeError):
                    raise


def defaults_of(make: Callable) -> dict[str, Any]:
    """Without `random_state`, which the runner sets."""
    defaults = {name: p.default for name, p in parameters_of(make).items() if name != "random_state"}
    plain = (str, int, float, tuple, type(None))
    return {name: default for name, default in defaults.items() if isinstance(default, plain)}


def _without(entry: dict[str, Any], *keys: str) -> dict[str, Any]:
    return {key: value for key, value in entry.items() if key not in keys}


def _checked(make: Callable, key: str, value: Any, place: Place) -> Any:
    try:
        return checked(make, key, value)
    except ValueError as error:
        raise Problem(place, str(error).removeprefix(f"{key} ")) from None


def _check_names(make: Callable, name: Any, given: Mapping[str, tuple[Any, Place]], place: Place) -> None:
    parameters = parameters_of(make)
    if any(parameter.kind is inspect.Parameter.VAR_KEYWORD for parameter in parameters.values()):
        return
    for key, (_, key_place) in given.items():
        if key not in parameters:
            known = [*parameters, *WRAPPER_KEYS, "sweep"] if len(place) == 2 else parameters
            hint = f"To compose, write `learner: {name}` in place of `use`." if key in COMPOSITION_KEYS else ""
            raise Problem(key_place, f"{name} has no parameter '{key}'. {hint or suggest(key, known)}")


def _check_own(made: Any, given: Mapping[str, tuple[Any, Place]]) -> None:
    if isinstance(made, MatchingClustering):
        is_reversed(made.clusters, CLASSES_IN_A_CONFIG)
    if "sampler" not in given or made.sampler is None:
        return
    if made.sampler.fixes_size and "size" in given:
        raise Problem(given["size"][1], "this sampler fixes the number of members. Remove size.")
    if made.sampler.reads_scores and not isinstance(made, Bagging):
        raise Problem(given["sampler"][1], "this sampler follows a mean of scores. Use `ensemble: bagging`.")


def _inner_options(entry: dict[str, Any], key: str, place: Place) -> dict[str, Any]:
    """The settings of an inner cross-validation."""
    place, given = (*place, key), {"metric": entry[key]} if isinstance(entry[key], str) else entry[key]
    known = [*INNER_DEFAULTS[key], *["grid"] * (key == "tune")]
    if not isinstance(given, dict):
        raise Problem(place, f"must be a mapping of {', '.join(known)}.")
    for unknown in given.keys() - set(known):
        raise Problem((*place, unknown), f"unknown key '{unknown}'. {suggest(unknown, known)}")
    options = INNER_DEFAULTS[key] | given
    usable = [name for name, metric in METRICS.items() if key == "tune" or not metric.from_scores]
    if options["metric"] not in usable:
        raise Problem(
            (*place, "metric"), f"{key} cannot use '{options['metric']}'. {suggest(options['metric'], usable)}"
        )
    return options | {"folds": _checked(Tuned, "folds", options["folds"], (*place, "folds"))}

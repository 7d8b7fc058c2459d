"""What `use` names: find it, check the names of its parameters, and make it from their finished values."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar

from sklearn.tree import DecisionTreeClassifier

from imbal.config.decisions import DECISION_KEYS, checked_at
from imbal.config.document import Place, Problem, as_problem_at
from imbal.errors import suggest
from imbal.estimators.adapters import SamplerEstimator
from imbal.estimators.estimator import Estimator, as_recipe
from imbal.foreign.building import SEED_NAMES, Blueprint, check_settings
from imbal.foreign.calling import what_failed
from imbal.foreign.importing import Importer
from imbal.foreign.interfaces import is_classifier, is_component, is_from, is_resampler
from imbal.methods.catalogue import SAMPLERS, Listed, imported
from imbal.methods.learners.cart import LibraryTree
from imbal.methods.learners.foreign_learner import ForeignLearner
from imbal.methods.parameters import ClassWeight, parameters_of
from imbal.methods.recipe import Recipe
from imbal.methods.slots import Slot

Made = TypeVar("Made", covariant=True)
PLAIN = (str, int, float, type(None))
COMPOSITION_KEYS = ("sampler", "ensemble", "learner")
WANTED: dict[Callable, str] = {
    is_classifier: "classifier class, with fit and predict",
    is_resampler: "sampler class, with fit_resample",
    is_component: "class of an estimator, a sampler or a splitter",
}


@dataclass(frozen=True)
class BuiltPart(Generic[Made]):
    made: Made
    resolved: Any  # its entry, with every default written out


class PartEntry(NamedTuple):
    """A parameter's value as the config has it."""

    value: Any
    place: Place


class ForeignPart(NamedTuple):
    """Someone else's class, or an object from a Python caller."""

    thing: Any
    name: str  # as the config has it, or else the class's own
    fingerprint: str  # of its code


def given_in(entry: dict[str, Any], place: Place) -> dict[str, PartEntry]:
    return {key: PartEntry(value, (*place, key)) for key, value in entry.items() if key != "use"}


def look_up(name: Any, catalogue: Mapping[str, Listed], what: str, place: Place) -> Listed | None:
    """Find a name in the catalogue. The answer is None for an import path, and for a class or an object."""
    if name == "" or (isinstance(name, (*PLAIN, list, dict)) and not isinstance(name, str)):
        raise Problem((*place, "use"), f"needs the name of a {what}, as in `use: {next(iter(catalogue))}`.")
    if not isinstance(name, str) or "." in name.strip("."):
        return None
    if name in catalogue:
        return catalogue[name]
    hint = "It is a sampler: write `sampler:` and `learner:`." if name in SAMPLERS else suggest(name, catalogue)
    raise Problem((*place, "use"), f"there is no {what} '{name}'. {hint}")


def find_foreign(importer: Importer, use: Any, suits: Callable[[object], bool], place: Place) -> ForeignPart:
    """Import the class that `use` names, or take the caller's own. It is refused, uncalled, unless it suits."""
    with as_problem_at((*place, "use")):
        if not isinstance(use, str):
            name = use.__name__ if isinstance(use, type) else type(use).__name__
            found = ForeignPart(use, name, importer.fingerprint(use))
        elif use in SAMPLERS:
            found = ForeignPart(imported(str(SAMPLERS[use].make)), use, "")
        else:
            thing, fingerprint = importer.find(use)
            found = ForeignPart(thing, use, fingerprint)
    if not suits(found.thing) or (isinstance(use, str) and not isinstance(found.thing, type)):
        raise Problem((*place, "use"), f"'{use}' is not a {WANTED[suits]}, so it was not called.")
    return found


def takes(make: Any, key: str) -> bool:
    """Tell whether this is a class or a function that accepts the keyword."""
    if not (isinstance(make, type) or inspect.isfunction(make)):
        return False
    parameters = parameters_of(make)
    return key in parameters or any(each.kind is inspect.Parameter.VAR_KEYWORD for each in parameters.values())


def check_names(make: Callable, name: str, given: Mapping[str, PartEntry], place: Place) -> None:
    """Raise a problem at the first parameter that the part does not have."""
    for key in given:
        if takes(make, key):
            continue
        known = list(parameters_of(make))
        if len(place) == 2:  # a method's own entry, and no part inside one
            known += [*DECISION_KEYS, "tune", "train_on", "sweep"]
        if key in COMPOSITION_KEYS:
            hint = f"To compose, write `learner: {name}` in place of `use`."
        else:
            hint = suggest(key, known)
        raise Problem(given[key].place, f"{name} has no parameter '{key}'. {hint}")


def library_tree(given: Mapping[str, PartEntry], place: Place) -> BuiltPart[Recipe]:
    """Make `cart` with options that only scikit-learn's tree has."""
    check_names(DecisionTreeClassifier, "cart", given, place)
    values = {key: BuiltPart(with_class_numbers(each.value), each.value) for key, each in given.items()}
    options = {key: value.made for key, value in values.items()}
    class_weight = options.get("class_weight")
    if isinstance(class_weight, dict | None) or class_weight == "balanced":
        class_weight = None  # the tree knows these itself
    else:
        class_weight = checked_at(ClassWeight, options.pop("class_weight"), given["class_weight"].place)
    _check_builds(Blueprint(DecisionTreeClassifier, options), place)
    return BuiltPart(LibraryTree(options, class_weight), with_defaults(DecisionTreeClassifier, "cart", values))


def blueprint_of(
    importer: Importer, found: ForeignPart, values: Mapping[str, BuiltPart], place: Place
) -> BuiltPart[Blueprint]:
    """Make the blueprint of someone else's class, and try whether it takes these values."""
    kind = found.thing
    if not isinstance(kind, type):
        return BuiltPart(Blueprint.like(kind, found.fingerprint), {"use": found.name, "object": repr(kind)})
    settings = {key: _like_its_default(kind, key, value.made) for key, value in values.items()}
    if "sampling_strategy" in settings and getattr(settings.get("sampler"), "make", None) is SamplerEstimator:
        mend = "Give the sampler a `ratio` instead."
        raise Problem((*place, "sampling_strategy"), f"does not reach one of imbal's own samplers. {mend}")
    with as_problem_at(place):
        identity = repr((kind.__module__, kind.__qualname__, found.fingerprint, _identity(importer, settings)))
    blueprint = Blueprint(kind, settings, identity)
    _check_builds(blueprint, place)
    return BuiltPart(blueprint, with_defaults(kind, found.name, values))


def recipe_of(importer: Importer, classifier: Blueprint, place: Place) -> Recipe:
    """Make a classifier's recipe. One of imbal's own estimators gives its own, whose predictor is plain data."""
    example = classifier.build(seed=0)
    if not (isinstance(example, Estimator) and is_from(example, "imbal")):
        return ForeignLearner(classifier)
    with as_problem_at(place):
        return as_recipe(classifier.unseeded(), importer.fingerprint)


def with_class_numbers(value: Any) -> Any:
    """Turn the keys of a `class_weight` or a `sampling_strategy`, which YAML gives as text, into numbers."""
    if not isinstance(value, dict):
        return value
    return {int(key) if str(key).isdecimal() else key: item for key, item in value.items()}


def _like_its_default(kind: type, key: str, value: Any) -> Any:
    """Make a list a tuple where the default is one. YAML has no tuples, and some classes insist on them."""
    parameter = parameters_of(kind).get(key)
    wants_tuple = parameter is not None and isinstance(parameter.default, tuple)
    return tuple(value) if wants_tuple and isinstance(value, list) else value


def _identity(importer: Importer, value: Any) -> Any:
    """Copy the value with a fingerprint in place of each object, whose `repr` might not show all of it."""
    if isinstance(value, dict):
        return sorted((str(key), _identity(importer, item)) for key, item in value.items())
    if type(value) in (list, tuple):
        return [_identity(importer, item) for item in value]
    return value if isinstance(value, (*PLAIN, Blueprint)) else importer.fingerprint(value)


def _check_builds(blueprint: Blueprint, place: Place) -> None:
    try:
        check_settings(blueprint)
    except Exception as error:  # a foreign class can refuse its parameters in any way
        speaks_plainly = is_from(blueprint.make, "sklearn", "imblearn")
        raise Problem(place, str(error) if speaks_plainly else what_failed(error)) from error


def with_defaults(make: Callable, name: str, values: Mapping[str, BuiltPart]) -> dict[str, Any]:
    """Write an entry out with its defaults, but not the seeds, which imbal sets. A slot's default reads null."""
    entry: dict[str, Any] = {"use": name}
    for key, parameter in parameters_of(make).items():
        default = None if Slot.of(parameter.annotation) else parameter.default
        if key not in SEED_NAMES and isinstance(default, (*PLAIN, tuple)):
            entry[key] = default
    return entry | {key: value.resolved for key, value in values.items()}

"""Make the part that `use` names, and check each of its parameters."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from sklearn.tree import DecisionTreeClassifier

from imbal.config.decisions import DECISION_KEYS, checked_at
from imbal.config.document import Place, Problem
from imbal.errors import suggest
from imbal.estimators.adapters import RecipeEstimator, SamplerEstimator, WeightedRecipeEstimator
from imbal.estimators.base import Estimator, as_recipe
from imbal.foreign.building import Blueprint, check_settings
from imbal.foreign.calling import what_failed
from imbal.foreign.importing import Importer
from imbal.foreign.interfaces import is_classifier, is_component, is_from, is_resampler
from imbal.methods.catalogue import ENSEMBLES, METHODS, SAMPLERS, Listed, imported
from imbal.methods.learners.cart import Cart, LibraryTree
from imbal.methods.learners.foreign import ForeignLearner
from imbal.methods.parameters import ClassWeight, Seed, parameters_of
from imbal.methods.recipe import Recipe
from imbal.methods.samplers.base import Sampler
from imbal.methods.samplers.foreign import ForeignSampler
from imbal.methods.slots import Slot
from imbal.methods.wrappers import Seeded
from imbal.metrics import METRICS

Made = TypeVar("Made", covariant=True)
PLAIN = (str, int, float, type(None))
WANTED = {
    is_classifier: "classifier class, with fit and predict",
    is_resampler: "sampler class, with fit_resample",
    is_component: "class of an estimator, a sampler or a splitter",
}


@dataclass(frozen=True)
class Built(Generic[Made]):
    made: Made
    resolved: Any  # its entry, with every default written out


class Given(NamedTuple):
    value: Any
    place: Place


class Composer(Protocol):
    """Builds what stands in a part's slots."""

    importer: Importer

    def method(self, entry: Any, place: Place) -> Built[Recipe]: ...

    def methods(self, entries: Any, place: Place) -> Built[Sequence[Recipe]]: ...

    def sampler(self, entry: Any, place: Place) -> Built[Sampler]: ...


def method(composer: Composer, entry: dict[str, Any], place: Place) -> Built[Recipe]:
    name, given = entry["use"], _given(entry, place)
    if name == "cart" and given.keys() - {*parameters_of(Cart), "random_state"}:
        return _library_tree(given, place)
    if listed := _listed(name, METHODS, "method", place):
        return _own_recipe(composer, name, listed, given, place)
    part = _foreign(composer, name, given, place, is_classifier)
    made = part.made.build(seed=0)
    if isinstance(made, Estimator) and is_from(made, "imbal"):
        return Built(_as_own(composer, part.made, place), part.resolved)
    return Built(ForeignLearner(part.made), part.resolved)


def ensemble(composer: Composer, entry: dict[str, Any], place: Place, beside: Mapping[str, Given]) -> Built[Recipe]:
    """`beside` has the parameters that stand next to the entry."""
    name, given = entry.get("use"), _given(entry, place)
    if twice := [key for key in beside if key in given]:
        raise Problem((*place, twice[0]), f"'{twice[0]}' is given twice. Remove one.")
    if not (isinstance(name, str) and name in ENSEMBLES):
        raise Problem((*place, "use"), f"there is no ensemble '{name}'. {suggest(name, ENSEMBLES)}")
    return _own_recipe(composer, name, ENSEMBLES[name], given | dict(beside), place)


def sampler(composer: Composer, entry: dict[str, Any], place: Place) -> Built[Sampler]:
    name, given = entry.get("use", ""), _given(entry, place)
    listed = _listed(name, SAMPLERS, "sampler", place)
    if listed and not isinstance(listed.make, str):
        return _own(composer, name, listed.make, given, place)
    part = _foreign(composer, name, given, place, is_resampler)
    return Built(ForeignSampler(part.made), part.resolved)


def _given(entry: dict[str, Any], place: Place) -> dict[str, Given]:
    return {key: Given(value, (*place, key)) for key, value in entry.items() if key != "use"}


def _listed(name: Any, catalogue: Mapping[str, Listed], what: str, place: Place) -> Listed | None:
    """None for an import path, and for a class or an object from a Python caller."""
    if name == "" or (isinstance(name, (*PLAIN, list, dict)) and not isinstance(name, str)):
        raise Problem((*place, "use"), f"needs the name of a {what}, as in `use: {next(iter(catalogue))}`.")
    if not isinstance(name, str) or "." in name.strip("."):
        return None
    if name not in catalogue:
        hint = "It is a sampler: write `sampler:` and `learner:`." if name in SAMPLERS else suggest(name, catalogue)
        raise Problem((*place, "use"), f"there is no {what} '{name}'. {hint}")
    return catalogue[name]


def _own_recipe(composer: Composer, name: str, listed: Listed, given: dict[str, Given], place: Place) -> Built[Recipe]:
    assert not isinstance(listed.make, str)
    seed = checked_at(Seed | None, *given.pop("random_state", (None, place)))
    recipe = _own(composer, name, listed.make, given, place)
    if "size" in given and "sampler" in given and recipe.made.sampler.fixes_size:
        raise Problem(given["size"].place, "this sampler fixes the number of members. Remove size.")
    return recipe if seed is None else Built(Seeded(recipe.made, seed), recipe.resolved | {"random_state": seed})


def _own(composer: Composer, name: str, make: Callable, given: dict[str, Given], place: Place) -> Built:
    _check_names(make, name, given, place)
    parts = {key: _own_parameter(composer, parameters_of(make)[key], *each) for key, each in given.items()}
    try:
        made = make(**{key: part.made for key, part in parts.items()})
    except ValueError as error:
        raise Problem(place, str(error)) from error
    return Built(made, {"use": name} | _defaults(make) | {key: part.resolved for key, part in parts.items()})


def _own_parameter(composer: Composer, parameter: inspect.Parameter, value: Any, place: Place) -> Built:
    slot = Slot.of(parameter.annotation)
    if slot is None:
        value = checked_at(parameter.annotation, value, place)
        return Built(value, value)
    if value is None or isinstance(value, Built):
        return value or Built(parameter.default, None)
    if slot.takes_sampler:
        return composer.sampler(value, place)
    if slot.takes_recipes and (isinstance(value, list | tuple) or not slot.takes_recipe):
        return composer.methods(value, place)
    return composer.method(value, place)


def _library_tree(given: dict[str, Given], place: Place) -> Built[Recipe]:
    """`cart` with options that only scikit-learn's tree has."""
    _check_names(DecisionTreeClassifier, "cart", given, place)
    written = {key: each.value for key, each in given.items()}
    options, class_weight = {key: _with_class_numbers(value) for key, value in written.items()}, None
    if not isinstance(options.get("class_weight"), dict | None) and options["class_weight"] != "balanced":
        class_weight = checked_at(ClassWeight, options.pop("class_weight"), given["class_weight"].place)
    _check_builds(Blueprint(DecisionTreeClassifier, options), place)
    return Built(LibraryTree(options, class_weight), {"use": "cart"} | _defaults(DecisionTreeClassifier) | written)


def _foreign(composer: Composer, name: Any, given: dict[str, Given], place: Place, suits: Callable) -> Built[Blueprint]:
    found, code = _found(composer.importer, name, (*place, "use"))
    if not suits(found) or (isinstance(name, str) and not isinstance(found, type)):
        raise Problem((*place, "use"), f"'{name}' is not a {WANTED[suits]}, so it was not called.")
    if not isinstance(found, type):
        if given:
            raise Problem(place, "an object has its parameters already. Set them on it.")
        return Built(Blueprint.like(found, code), {"use": type(found).__name__, "object": repr(found)})
    _check_names(found, name, given, place)
    parts = {key: _foreign_parameter(composer, key, *each) for key, each in given.items()}
    settings = {key: part.made for key, part in parts.items()}
    identity = repr((found.__module__, found.__qualname__, code, _identity(composer.importer, settings, place)))
    _check_builds(blueprint := Blueprint(found, settings, identity), place)
    use = name if isinstance(name, str) else found.__name__
    return Built(blueprint, {"use": use} | _defaults(found) | {key: part.resolved for key, part in parts.items()})


def _found(importer: Importer, name: Any, place: Place) -> tuple[Any, str]:
    try:
        if not isinstance(name, str):
            return name, importer.fingerprint(name)
        return (imported(str(SAMPLERS[name].make)), "") if name in SAMPLERS else importer.find(name)
    except ValueError as error:
        raise Problem(place, str(error)) from error


def _foreign_parameter(composer: Composer, key: str, value: Any, place: Place) -> Built:
    """`{use: …}` may stand at any depth, as it does among a pipeline's steps."""
    if isinstance(value, dict) and "use" in value:
        return _component(composer, key, value, place)
    if isinstance(value, dict):
        parts = {name: _foreign_parameter(composer, key, item, (*place, name)) for name, item in value.items()}
        made = _with_class_numbers({name: part.made for name, part in parts.items()})
        return Built(made, {name: part.resolved for name, part in parts.items()})
    if type(value) in (list, tuple):
        items = [_foreign_parameter(composer, key, item, (*place, number)) for number, item in enumerate(value)]
        is_named_step = len(items) > 1 and isinstance(items[0].made, str) and isinstance(items[1].made, Blueprint)
        made = (tuple if is_named_step else type(value))(item.made for item in items)
        return Built(made, [item.resolved for item in items])
    return Built(value, value)


def _component(composer: Composer, key: str, entry: dict[str, Any], place: Place) -> Built[Blueprint]:
    name = entry["use"]
    is_sampler = isinstance(name, str) and name in SAMPLERS and (name not in METHODS or key == "sampler")
    if is_sampler and not isinstance(SAMPLERS[name].make, str):
        own = composer.sampler(entry, place)
        if key == "smote" or own.made.fixes_size or own.made.reads_scores:
            raise Problem(place, "a library's class cannot use this sampler of imbal's. Give a class's import path.")
        return Built(Blueprint(SamplerEstimator, {"sampler": own.made}, repr(own.made)), own.resolved)
    is_wrapped = any(wrapper in entry for wrapper in ("tune", "calibration")) or _has_own_threshold(entry)
    if not is_sampler and (is_wrapped or _listed(name, METHODS, "method", place)):
        recipe = composer.method(entry, place)
        adapter = WeightedRecipeEstimator if recipe.made.takes_weights() else RecipeEstimator
        return Built(Blueprint(adapter, {"recipe": recipe.made}, repr(recipe.made)), recipe.resolved)
    return _foreign(composer, name, _given(entry, place), place, is_component)


def _has_own_threshold(entry: dict[str, Any]) -> bool:
    """A transformer may have a parameter of that name, which is a number or a word such as median."""
    threshold = entry.get("threshold")
    return isinstance(threshold, dict) or (isinstance(threshold, str) and threshold in (*METRICS, "prior"))


def _as_own(composer: Composer, blueprint: Blueprint, place: Place) -> Recipe:
    try:
        return as_recipe(blueprint.unseeded(), composer.importer.fingerprint)
    except ValueError as error:
        raise Problem(place, str(error)) from error


def _with_class_numbers(value: Any) -> Any:
    """The keys of a `class_weight` or a `sampling_strategy` are class numbers, which YAML gives as text."""
    if not isinstance(value, dict):
        return value
    return {int(key) if str(key).isdecimal() else key: item for key, item in value.items()}


def _identity(importer: Importer, value: Any, place: Place) -> Any:
    """The value with a fingerprint in place of each object whose `repr` might not show all of it."""
    if isinstance(value, dict):
        return sorted((str(key), _identity(importer, item, place)) for key, item in value.items())
    if type(value) in (list, tuple):
        return [_identity(importer, item, place) for item in value]
    if isinstance(value, (*PLAIN, Blueprint)):
        return value
    try:
        return importer.fingerprint(value)
    except ValueError as error:
        raise Problem(place, str(error)) from error


def _check_builds(blueprint: Blueprint, place: Place) -> None:
    try:
        check_settings(blueprint)
    except Exception as error:  # a foreign class can refuse its parameters in any way
        raise Problem(
            place, str(error) if is_from(blueprint.make, "sklearn", "imblearn") else what_failed(error)
        ) from error


def _check_names(make: Callable, name: Any, given: Mapping[str, Given], place: Place) -> None:
    parameters = parameters_of(make)
    takes_any = any(parameter.kind is inspect.Parameter.VAR_KEYWORD for parameter in parameters.values())
    if takes_any or not (unknown := [key for key in given if key not in parameters]):
        return
    known = [*parameters, *DECISION_KEYS, "tune", "train_on", "sweep"] if len(place) == 2 else parameters
    is_composing = unknown[0] in ("sampler", "ensemble", "learner")
    hint = f"To compose, write `learner: {name}` in place of `use`." if is_composing else suggest(unknown[0], known)
    raise Problem(given[unknown[0]].place, f"{name} has no parameter '{unknown[0]}'. {hint}")


def _defaults(make: Callable) -> dict[str, Any]:
    """Without `random_state`, which the runner sets. A slot that is left to its default reads null."""
    parameters = {name: parameter for name, parameter in parameters_of(make).items() if name != "random_state"}
    defaults = {name: None if Slot.of(p.annotation) else p.default for name, p in parameters.items()}
    return {name: default for name, default in defaults.items() if isinstance(default, (*PLAIN, tuple))}

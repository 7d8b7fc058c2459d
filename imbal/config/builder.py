"""Compose a method from its entry: a decision, around tuning, around a sampler and a learner or a named method."""

import inspect
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

from imbal.config import named, tuning
from imbal.config.decisions import DECISION_KEYS, checked_at, decision_of
from imbal.config.document import Place, Problem, as_problem_at
from imbal.config.named import COMPOSITION_KEYS, BuiltPart, ForeignPart, PartEntry
from imbal.config.variants import MOST_VARIANTS, as_mapping, count_variants, shown, with_values, without
from imbal.deciding.decision import Decision
from imbal.errors import suggest
from imbal.estimators.adapters import RecipeEstimator, SamplerEstimator, WeightedRecipeEstimator
from imbal.foreign.building import Blueprint
from imbal.foreign.importing import Importer
from imbal.foreign.interfaces import is_classifier, is_component, is_resampler
from imbal.methods.catalogue import ENSEMBLES, METHODS, SAMPLERS
from imbal.methods.ensembles.resampled import Resampled
from imbal.methods.inner_selection import Candidate, Decided, Tuned
from imbal.methods.learners.cart import Cart
from imbal.methods.learners.class_weights import ClassWeighted
from imbal.methods.parameters import ClassWeight, Seed, parameters_of
from imbal.methods.recipe import Recipe, Seeded
from imbal.methods.samplers.foreign_sampler import ForeignSampler
from imbal.methods.samplers.sampler import NO_SAMPLER, Chain, Fallback, Sampler
from imbal.methods.slots import Slot
from imbal.methods.transfer import TTB, TrainingRows, TrainOn
from imbal.metrics import METRICS

OTHER_KEYS = ("use", *DECISION_KEYS, "tune", "random_state", "train_on", "on_failure", "sweep", "only", "best_of")
MOST_PARTS = 200_000


@dataclass
class Builder:
    """Builds one config's methods, by walking down each entry. `named` makes what it finds at each `use`."""

    importer: Importer
    seed: int = 0  # of a random search's values
    combinations: int = 1  # of the sweep and the grids around the part that is being built
    parts: int = 0

    def undecided(self, entry: Any, place: Place) -> tuple[BuiltPart[Recipe], Decision | None]:
        """Build a method's recipe, and apart from it the decision that it makes of the recipe's scores."""
        entry = self.mapping(entry, place)
        listed = METHODS.get(entry["use"]) if isinstance(entry.get("use"), str) else None
        decision, resolved = decision_of({"threshold": listed and listed.threshold} | entry, place)
        recipe = self._recipe(without(entry, *DECISION_KEYS), place)
        if decision and recipe.made.is_additive():
            decision = replace(decision, keeps_sum=True)
        return BuiltPart(recipe.made, recipe.resolved | resolved), decision

    def method(self, entry: Any, place: Place) -> BuiltPart[Recipe]:
        recipe, decision = self.undecided(entry, place)
        return recipe if decision is None else BuiltPart(Decided(recipe.made, decision), recipe.resolved)

    def sampler(self, entry: Any, place: Place) -> BuiltPart[Sampler]:
        if isinstance(entry, list | tuple):
            steps = _each(self._single_sampler, entry, place)
            return BuiltPart(Chain(steps.made, tuple(map(_name_of, steps.resolved))), steps.resolved)
        entry = self.mapping(entry, place)
        if entry.get("on_failure") is not None:
            return self._with_fallback(without(entry, "on_failure"), place, entry["on_failure"], (*place, "on_failure"))
        return self._named_sampler(without(entry, "on_failure"), place)

    def mapping(self, entry: Any, place: Place) -> dict[str, Any]:
        """Write a part's entry out as a mapping, and count the part."""
        self.parts += 1
        if self.parts > MOST_PARTS:
            raise Problem(place[:1], f"they have over the limit of {MOST_PARTS:,} parts. Sweep or tune fewer values.")
        mapping = as_mapping(entry)
        if not isinstance(mapping, dict):
            raise Problem(place, f"must be a name or {{use: NAME, parameter: value}}, not {shown(entry)}.")
        return mapping

    def _recipe(self, entry: dict[str, Any], place: Place) -> BuiltPart[Recipe]:
        if "tune" in entry:
            return self._tuned(entry, place)
        if "train_on" in entry:
            return self._on_rows(entry, place)
        return self._named_method(entry, place) if "use" in entry else self._composed(entry, place)

    def _single_sampler(self, entry: Any, place: Place) -> BuiltPart[Sampler]:
        sampler = self.sampler(entry, place)
        if _needs_ensemble(sampler.made):
            raise Problem(place, "a sampler that needs an ensemble cannot be chained, or fall back. Use it alone.")
        return sampler

    def _with_fallback(self, entry: Any, place: Place, other: Any, other_place: Place) -> BuiltPart[Sampler]:
        first = self._single_sampler(entry, place)
        second = self._single_sampler(other, other_place)
        made = Fallback(first.made, second.made, (_name_of(first.resolved), _name_of(second.resolved)))
        resolved = first.resolved if isinstance(first.resolved, dict) else {"steps": first.resolved}
        return BuiltPart(made, resolved | {"on_failure": second.resolved})

    def _tuned(self, entry: dict[str, Any], place: Place) -> BuiltPart[Recipe]:
        untuned = without(entry, "tune")
        if tuning.is_untuned(entry["tune"]):
            return self._recipe(untuned, place)
        tune_place = (*place, "tune")
        options = tuning.tuning_options(entry["tune"], tune_place)
        around = self.combinations
        most_tries = options.get("tries") or count_variants(options["grid"], (*tune_place, "grid"))
        combinations = around * most_tries
        if combinations > MOST_VARIANTS:
            over = f"{combinations:,} combinations, over the limit of {MOST_VARIANTS:,}"
            raise Problem(tune_place, f"with the sweep and the tuning around it, it has {over}. Try fewer values.")
        self.combinations = combinations
        grid = options.get("grid") or tuning.own_space(untuned)
        to_try = tuning.values_to_try(grid, options.get("tries"), self.seed)
        if "grid" not in options:
            to_try = chain([{}], to_try)  # the defaults come first, and so win a tie
        tried = self._candidates(untuned, to_try, options.get("tries"), place)
        self.combinations = around
        if not grid:
            mend = "Give `tune` a grid, as in {grid: {C: {log: [0.01, 100]}}}, or remove it."
            raise Problem(tune_place, f"imbal has no space for the parameters that this method leaves open. {mend}")
        candidates = tuple(Candidate(chosen, recipe.made) for chosen, recipe in tried)
        resolved = {"tune": options | {"grid": grid}, "candidates": [recipe.resolved for _, recipe in tried]}
        return BuiltPart(Tuned(candidates, options["metric"], options["folds"]), resolved)

    def _candidates(
        self, entry: dict[str, Any], to_try: Iterable[dict[str, Any]], tries: int | None, place: Place
    ) -> list[tuple[dict[str, Any], BuiltPart[Recipe]]]:
        """Build the entry with each set of values, until there are `tries` different recipes."""
        candidates = []
        seen = set()
        for chosen in to_try:
            recipe = self._recipe(with_values(entry, chosen, (*place, "tune", "grid")), place)
            if tries is None or repr(recipe.made) not in seen:
                seen.add(repr(recipe.made))
                candidates.append((chosen, recipe))
            if len(candidates) == tries:
                break
        return candidates

    def _on_rows(self, entry: dict[str, Any], place: Place) -> BuiltPart[Recipe]:
        rows = checked_at(TrainingRows, entry["train_on"], (*place, "train_on"))
        learner = self._recipe(without(entry, "train_on", "selector"), place)
        selector = BuiltPart[Recipe](TTB, None)
        if "selector" in entry:
            if rows != "selected":
                raise Problem((*place, "selector"), "a selector goes with `train_on: selected`.")
            selector = self.method(entry["selector"], (*place, "selector"))
        resolved = {"train_on": rows, "selector": selector.resolved, "learner": learner.resolved}
        return BuiltPart(TrainOn(learner.made, rows, selector.made), resolved)

    def _composed(self, entry: dict[str, Any], place: Place) -> BuiltPart[Recipe]:
        if "random_state" in entry:
            recipe = self._composed(without(entry, "random_state"), place)
            return _seeded(recipe, PartEntry(entry["random_state"], (*place, "random_state")))
        unknown = [key for key in entry if key not in (*COMPOSITION_KEYS, "on_failure", "class_weight")]
        if unknown:
            hint = suggest(unknown[0], (*COMPOSITION_KEYS, *OTHER_KEYS))
            raise Problem((*place, unknown[0]), f"unknown key '{unknown[0]}'. {hint} A parameter goes inside its part.")
        if "learner" not in entry:
            raise Problem(place, "needs `use: NAME`, or a learner, as in `learner: cart`.")
        sampler = self._sampler_beside(entry, place)
        if "ensemble" in entry:
            return self._ensemble(entry, sampler, place)
        learner = self._learner_beside(entry, place)
        if sampler is None or sampler.made == NO_SAMPLER:
            return BuiltPart(learner.made, {"learner": learner.resolved})
        if _needs_ensemble(sampler.made):
            raise Problem((*place, "sampler"), "this sampler draws a series of bags. Add `ensemble: bagging`.")
        return BuiltPart(
            Resampled(learner.made, sampler.made), {"sampler": sampler.resolved, "learner": learner.resolved}
        )

    def _learner_beside(self, entry: dict[str, Any], place: Place) -> BuiltPart[Recipe]:
        if entry.get("class_weight") is None:
            return self.method(entry["learner"], (*place, "learner"))
        class_weight = checked_at(ClassWeight, entry["class_weight"], (*place, "class_weight"))
        return self.class_weighted(entry["learner"], class_weight, (*place, "learner"))

    def class_weighted(self, entry: Any, class_weight: ClassWeight, place: Place) -> BuiltPart[Recipe]:
        """Build a learner with class weights: as its own parameter, or else as weights of its rows."""
        entry = self.mapping(entry, place)
        if entry.get("class_weight") is not None:
            raise Problem((*place, "class_weight"), "class weights are given twice. Remove one.")
        name = entry.get("use")
        listed = METHODS.get(name) if isinstance(name, str) else None
        if listed and named.takes(listed.make, "class_weight"):
            return self.method(entry | {"class_weight": class_weight}, place)
        learner = self.method(entry, place)
        if not learner.made.takes_weights():
            why = "takes no class weights, and no weights of rows to stand for them"
            mend = "Remove it or the class weights. `ros` and `threshold: prior` even out the classes for any learner."
            raise Problem(place, f"this learner {why}. {mend}")
        resolved = {"class_weight": class_weight, "learner": learner.resolved}
        return BuiltPart(ClassWeighted(learner.made, class_weight), resolved)

    def _sampler_beside(self, entry: dict[str, Any], place: Place) -> BuiltPart[Sampler] | None:
        sampler = entry.get("sampler")
        fallback = entry.get("on_failure")
        if sampler is None and fallback is not None:
            raise Problem((*place, "on_failure"), "goes with a sampler. Add one, or remove it.")
        if fallback is not None and sampler != "none":
            return self._with_fallback(sampler, (*place, "sampler"), fallback, (*place, "on_failure"))
        return None if sampler is None else self.sampler(sampler, (*place, "sampler"))

    def _ensemble(self, entry: dict[str, Any], sampler: BuiltPart[Sampler] | None, place: Place) -> BuiltPart[Recipe]:
        """Build the ensemble of a composed method, whose learner and sampler stand beside it."""
        learner = entry["learner"] if entry.get("class_weight") is None else self._learner_beside(entry, place)
        beside = {"learner": PartEntry(learner, (*place, "learner"))}
        if sampler:
            beside["sampler"] = PartEntry(sampler, (*place, "sampler"))
        place = (*place, "ensemble")
        ensemble = self.mapping(entry["ensemble"], place)
        given = named.given_in(ensemble, place)
        for key in beside:
            if key in given:
                raise Problem((*place, key), f"'{key}' is given twice. Remove one.")
        name = ensemble.get("use")
        if not (isinstance(name, str) and name in ENSEMBLES):
            raise Problem((*place, "use"), f"there is no ensemble '{name}'. {suggest(name, ENSEMBLES)}")
        return self._own_recipe(name, given | beside, place)

    def _named_method(self, entry: dict[str, Any], place: Place) -> BuiltPart[Recipe]:
        name = entry["use"]
        given = named.given_in(entry, place)
        if name == "cart" and given.keys() - {*parameters_of(Cart), "random_state"}:
            return named.library_tree(given, place)
        if named.look_up(name, METHODS, "method", place):
            return self._own_recipe(name, given, place)
        found = named.find_foreign(self.importer, name, is_classifier, place)
        seed = None if named.takes(found.thing, "random_state") else given.pop("random_state", None)
        classifier = self._foreign_part(found, given, place)
        recipe = named.recipe_of(self.importer, classifier.made, place)
        return _seeded(BuiltPart(recipe, classifier.resolved), seed)

    def _named_sampler(self, entry: dict[str, Any], place: Place) -> BuiltPart[Sampler]:
        name = entry.get("use", "")
        given = named.given_in(entry, place)
        listed = named.look_up(name, SAMPLERS, "sampler", place)
        if listed and not isinstance(listed.make, str):
            return self._own_part(name, listed.make, given, place)
        found = named.find_foreign(self.importer, name, is_resampler, place)
        resampler = self._foreign_part(found, given, place)
        return BuiltPart(ForeignSampler(resampler.made), resampler.resolved)

    def _own_recipe(self, name: str, given: dict[str, PartEntry], place: Place) -> BuiltPart[Recipe]:
        make = METHODS[name].make
        assert not isinstance(make, str)
        recipe = self._own_part(name, make, without(given, "random_state"), place)
        if "size" in given and "sampler" in given and recipe.made.sampler.fixes_size:
            raise Problem(given["size"].place, "this sampler fixes the number of members. Remove size.")
        return _seeded(recipe, given.get("random_state"))

    def _own_part(self, name: str, make: Callable, given: dict[str, PartEntry], place: Place) -> BuiltPart:
        named.check_names(make, name, given, place)
        values = {key: self._own_value(parameters_of(make)[key], *each) for key, each in given.items()}
        with as_problem_at(place):
            made = make(**{key: value.made for key, value in values.items()})
        return BuiltPart(made, named.with_defaults(make, name, values))

    def _own_value(self, parameter: inspect.Parameter, value: Any, place: Place) -> BuiltPart:
        """Check a plain value by the parameter's type, or build the part that fills its slot."""
        slot = Slot.of(parameter.annotation)
        if slot is None:
            value = checked_at(parameter.annotation, value, place)
            return BuiltPart(value, value)
        if value is None:
            return BuiltPart(parameter.default, None)
        if isinstance(value, BuiltPart):
            return value
        if slot.takes_sampler:
            return self.sampler(value, place)
        if slot.takes_recipes and (isinstance(value, list | tuple) or not slot.takes_recipe):
            return _each(self.method, value, place)
        return self.method(value, place)

    def _foreign_part(self, found: ForeignPart, given: dict[str, PartEntry], place: Place) -> BuiltPart[Blueprint]:
        if given and not isinstance(found.thing, type):
            raise Problem(place, "an object has its parameters already. Set them on it.")
        named.check_names(found.thing, found.name, given, place)
        values = {key: self._foreign_value(key, *each) for key, each in given.items()}
        return named.blueprint_of(self.importer, found, values, place)

    def _foreign_value(self, key: str, value: Any, place: Place) -> BuiltPart:
        """Build a value for someone else's class. `{use: …}` may stand at any depth, as among a pipeline's steps."""
        if isinstance(value, dict) and "use" in value:
            return self._component(key, value, place)
        if isinstance(value, dict):
            parts = {name: self._foreign_value(key, item, (*place, name)) for name, item in value.items()}
            made = named.with_class_numbers({name: part.made for name, part in parts.items()})
            return BuiltPart(made, {name: part.resolved for name, part in parts.items()})
        if type(value) in (list, tuple):
            items = [self._foreign_value(key, item, (*place, number)) for number, item in enumerate(value)]
            is_named_step = len(items) > 1 and isinstance(items[0].made, str) and isinstance(items[1].made, Blueprint)
            container = tuple if is_named_step else type(value)
            return BuiltPart(container(item.made for item in items), [item.resolved for item in items])
        return BuiltPart(value, value)

    def _component(self, key: str, entry: dict[str, Any], place: Place) -> BuiltPart[Blueprint]:
        """Build a part for someone else's class. One of imbal's own is dressed as a scikit-learn estimator."""
        name = entry["use"]
        is_sampler = isinstance(name, str) and name in SAMPLERS and (name not in METHODS or key == "sampler")
        if is_sampler and not isinstance(SAMPLERS[name].make, str):
            sampler = self.sampler(entry, place)
            if key == "smote" or _needs_ensemble(sampler.made):
                mend = "Give a class's import path."
                raise Problem(place, f"a library's class cannot use this sampler of imbal's. {mend}")
            return BuiltPart(
                Blueprint(SamplerEstimator, {"sampler": sampler.made}, repr(sampler.made)), sampler.resolved
            )
        if not is_sampler and (_has_keys_of_imbal(entry) or named.look_up(name, METHODS, "method", place)):
            recipe = self.method(entry, place)
            adapter = WeightedRecipeEstimator if recipe.made.takes_weights() else RecipeEstimator
            return BuiltPart(Blueprint(adapter, {"recipe": recipe.made}, repr(recipe.made)), recipe.resolved)
        found = named.find_foreign(self.importer, name, is_component, place)
        return self._foreign_part(found, named.given_in(entry, place), place)


def _seeded(recipe: BuiltPart[Recipe], random_state: PartEntry | None) -> BuiltPart[Recipe]:
    """Give a recipe the user's seed, if there is one, in place of the split's."""
    seed = checked_at(Seed | None, *random_state) if random_state else None
    if seed is None:
        return recipe
    return BuiltPart(Seeded(recipe.made, seed), recipe.resolved | {"random_state": seed})


def _needs_ensemble(sampler: Sampler) -> bool:
    return sampler.fixes_size or sampler.reads_scores


def _has_keys_of_imbal(entry: dict[str, Any]) -> bool:
    """Tell whether imbal is to tune or decide for this part. A transformer may have a `threshold` of its own."""
    threshold = entry.get("threshold")
    is_goal = isinstance(threshold, dict) or (isinstance(threshold, str) and threshold in (*METRICS, "prior"))
    return is_goal or "tune" in entry or "calibration" in entry


def _each(build: Callable[[Any, Place], BuiltPart], entries: Any, place: Place) -> BuiltPart:
    if not isinstance(entries, list | tuple) or not entries:
        raise Problem(place, "must be a list of one or more parts.")
    parts = [build(entry, (*place, number)) for number, entry in enumerate(entries)]
    return BuiltPart(tuple(part.made for part in parts), [part.resolved for part in parts])


def _name_of(resolved: Any) -> str:
    return resolved.get("use", "the chain") if isinstance(resolved, dict) else "the chain"

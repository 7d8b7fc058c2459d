"""Compose a method from its entry: a decision, around tuning, around a sampler and a learner or a named method."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from imbal.config import named
from imbal.config.decisions import DECISION_KEYS, checked_at, decision_of, tuning_options
from imbal.config.document import Place, Problem
from imbal.config.named import Built, Given
from imbal.config.variants import MOST_VARIANTS, as_mapping, count_variants, shown, variants, without
from imbal.deciding.decision import Decision
from imbal.errors import suggest
from imbal.foreign.importing import Importer
from imbal.methods.catalogue import METHODS
from imbal.methods.ensembles.resampled import Resampled
from imbal.methods.recipe import Recipe
from imbal.methods.samplers.base import NO_SAMPLER, Sampler
from imbal.methods.samplers.composed import Chain, Fallback
from imbal.methods.transfer import TTB, TrainingRows, TrainOn
from imbal.methods.tuning import Candidate, Decided, Tuned

COMPOSITION_KEYS = ("sampler", "ensemble", "learner")
OTHER_KEYS = ("use", *DECISION_KEYS, "tune", "train_on", "on_failure", "sweep", "only", "best_of")
MOST_PARTS = 200_000


@dataclass
class Builder:
    """Builds one config's methods."""

    importer: Importer
    combinations: int = 1  # of the sweep and the grids around the part that is being built
    parts: int = 0

    def undecided(self, entry: Any, place: Place) -> tuple[Built[Recipe], Decision | None]:
        """A method's recipe, and apart from it the decision that it makes of the recipe's scores."""
        entry = self.mapping(entry, place)
        listed = METHODS.get(entry["use"]) if isinstance(entry.get("use"), str) else None
        decision, resolved = decision_of({"threshold": listed and listed.threshold} | entry, place)
        recipe = self._recipe(without(entry, *DECISION_KEYS), place)
        return Built(recipe.made, recipe.resolved | resolved), decision

    def method(self, entry: Any, place: Place) -> Built[Recipe]:
        recipe, decision = self.undecided(entry, place)
        return recipe if decision is None else Built(Decided(recipe.made, decision), recipe.resolved)

    def methods(self, entries: Any, place: Place) -> Built[Sequence[Recipe]]:
        return _each(self.method, entries, place)

    def sampler(self, entry: Any, place: Place) -> Built[Sampler]:
        if isinstance(entry, list | tuple):
            steps = _each(self._single_sampler, entry, place)
            return Built(Chain(steps.made, tuple(map(_name_of, steps.resolved))), steps.resolved)
        entry = self.mapping(entry, place)
        if entry.get("on_failure") is not None:
            return self._with_fallback(without(entry, "on_failure"), place, entry["on_failure"], (*place, "on_failure"))
        return named.sampler(self, without(entry, "on_failure"), place)

    def mapping(self, entry: Any, place: Place) -> dict[str, Any]:
        self.parts += 1
        if self.parts > MOST_PARTS:
            raise Problem(place[:1], f"they have over the limit of {MOST_PARTS:,} parts. Sweep or tune fewer values.")
        if not isinstance(mapping := as_mapping(entry), dict):
            raise Problem(place, f"must be a name or {{use: NAME, parameter: value}}, not {shown(entry)}.")
        return mapping

    def _recipe(self, entry: dict[str, Any], place: Place) -> Built[Recipe]:
        if "tune" in entry:
            return self._tuned(entry, place)
        if "train_on" in entry:
            return self._on_rows(entry, place)
        return named.method(self, entry, place) if "use" in entry else self._composed(entry, place)

    def _single_sampler(self, entry: Any, place: Place) -> Built[Sampler]:
        sampler = self.sampler(entry, place)
        if sampler.made.fixes_size or sampler.made.reads_scores:
            raise Problem(place, "a sampler that needs an ensemble cannot be chained, or fall back. Use it alone.")
        return sampler

    def _with_fallback(self, entry: Any, place: Place, other: Any, other_place: Place) -> Built[Sampler]:
        first, second = self._single_sampler(entry, place), self._single_sampler(other, other_place)
        made = Fallback(first.made, second.made, (_name_of(first.resolved), _name_of(second.resolved)))
        resolved = first.resolved if isinstance(first.resolved, dict) else {"steps": first.resolved}
        return Built(made, resolved | {"on_failure": second.resolved})

    def _tuned(self, entry: dict[str, Any], place: Place) -> Built[Recipe]:
        options, grid_place = tuning_options(entry["tune"], (*place, "tune")), (*place, "tune", "grid")
        around = self.combinations
        if (combinations := around * count_variants(options.get("grid"), grid_place)) > MOST_VARIANTS:
            over = f"{combinations:,} combinations, over the limit of {MOST_VARIANTS:,}"
            raise Problem(grid_place, f"with the sweep and the grids around it, it has {over}. Give fewer values.")
        self.combinations = combinations
        varied = variants(without(entry, "tune"), options["grid"], grid_place)
        built = [(chosen, self._recipe(variant, place)) for chosen, variant in varied]
        self.combinations = around
        candidates = tuple(Candidate(chosen, recipe.made) for chosen, recipe in built)
        resolved = {"tune": options, "candidates": [recipe.resolved for _, recipe in built]}
        return Built(Tuned(candidates, options["metric"], options["folds"]), resolved)

    def _on_rows(self, entry: dict[str, Any], place: Place) -> Built[Recipe]:
        rows = checked_at(TrainingRows, entry["train_on"], (*place, "train_on"))
        learner, selector = self._recipe(without(entry, "train_on", "selector"), place), Built[Recipe](TTB, None)
        if "selector" in entry:
            if rows != "selected":
                raise Problem((*place, "selector"), "a selector goes with `train_on: selected`.")
            selector = self.method(entry["selector"], (*place, "selector"))
        resolved = {"train_on": rows, "selector": selector.resolved, "learner": learner.resolved}
        return Built(TrainOn(learner.made, rows, selector.made), resolved)

    def _composed(self, entry: dict[str, Any], place: Place) -> Built[Recipe]:
        if unknown := [key for key in entry if key not in (*COMPOSITION_KEYS, "on_failure")]:
            hint = suggest(unknown[0], (*COMPOSITION_KEYS, *OTHER_KEYS))
            raise Problem((*place, unknown[0]), f"unknown key '{unknown[0]}'. {hint} A parameter goes inside its part.")
        if "learner" not in entry:
            raise Problem(place, "needs `use: NAME`, or a learner, as in `learner: cart`.")
        sampler = self._sampler_beside(entry, place)
        if "ensemble" in entry:
            beside = {"learner": Given(entry["learner"], (*place, "learner"))}
            beside |= {"sampler": Given(sampler, (*place, "sampler"))} if sampler else {}
            ensemble_place = (*place, "ensemble")
            return named.ensemble(self, self.mapping(entry["ensemble"], ensemble_place), ensemble_place, beside)
        learner = self.method(entry["learner"], (*place, "learner"))
        if sampler is None or sampler.made == NO_SAMPLER:
            return Built(learner.made, {"learner": learner.resolved})
        if sampler.made.fixes_size or sampler.made.reads_scores:
            raise Problem((*place, "sampler"), "this sampler draws a series of bags. Add `ensemble: bagging`.")
        return Built(Resampled(learner.made, sampler.made), {"sampler": sampler.resolved, "learner": learner.resolved})

    def _sampler_beside(self, entry: dict[str, Any], place: Place) -> Built[Sampler] | None:
        sampler, fallback = entry.get("sampler"), entry.get("on_failure")
        if sampler is None and fallback is not None:
            raise Problem((*place, "on_failure"), "goes with a sampler. Add one, or remove it.")
        if fallback is not None and sampler != "none":
            return self._with_fallback(sampler, (*place, "sampler"), fallback, (*place, "on_failure"))
        return None if sampler is None else self.sampler(sampler, (*place, "sampler"))


def _each(build: Callable[[Any, Place], Built], entries: Any, place: Place) -> Built:
    if not isinstance(entries, list | tuple) or not entries:
        raise Problem(place, "must be a list of one or more parts.")
    parts = [build(entry, (*place, number)) for number, entry in enumerate(entries)]
    return Built(tuple(part.made for part in parts), [part.resolved for part in parts])


def _name_of(resolved: Any) -> str:
    return resolved.get("use", "the chain") if isinstance(resolved, dict) else "the chain"

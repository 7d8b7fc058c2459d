"""A model's metadata and its fitted parts, and what they disclose of the training rows."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, Field

from imbal.arrays.scores import Scores
from imbal.datasets.drift.bins import Bins, CategoryBins, column_bins, featureless_bins
from imbal.datasets.drift.profile import Categories, Profile
from imbal.datasets.schema import CATEGORY, NUMBER, Schema
from imbal.deciding.decision import BY_ROW_COSTS
from imbal.deciding.goal import Goal
from imbal.deciding.score_histogram import ScoreHistogram
from imbal.errors import counted
from imbal.features import Encoder, Rows
from imbal.features.category_levels import Levels
from imbal.features.rare import FEWEST_ROWS
from imbal.features.tabular import TableEncoder
from imbal.models.monitoring.sketch import CountSketch
from imbal.predictors.base import Predictor
from imbal.predictors.foreign import Pickled
from imbal.predictors.instance_based import Kernel, Neighbours
from imbal.predictors.pipeline import Pipeline, nested_parts

MOST_CATEGORIES_OF_FORMAT_1 = 32  # in a column with so many, its encoder may have left some out


class ModelMetadata(BaseModel):
    """The part of model.json that is meant for people too."""

    model_config = ConfigDict(extra="allow")

    label: str
    dataset: str
    rows: int
    classes: list[str] = Field(min_length=2)  # of two, the second is positive
    labels: list[bool | int | float] | None = None  # the classes as a data frame had them, if not as texts
    positive_labels: list[str] = []  # of the training file, which make up the positive one of two classes
    has_rest: bool = False  # whether the negative class is all other labels together
    score_kind: str | None = None
    is_additive: bool = False  # whether the log-odds are a sum of one curve per column
    costs: tuple[float | str, ...] | None = None  # of missing a row of each class: a number, or a column's name
    row_weight: str | None = None  # the training file's column, or "" for the weights of a format that has its own
    base_rate: float | None = None
    rate_of_scores: float | None = None  # the positive class's share, at which the scores are probabilities
    group: str | None = None  # the training file's column
    decided_for: dict[str, Any] | None = None  # the fields of the goal, if `imbal decide` has changed it
    promised: dict[str, list[float]] = {}  # the figures of held-out rows, each with the ends of its interval
    mean_effects: dict[str, float] = {}  # each column's mean absolute effect on training rows, in log-odds
    missing: list[str] = []  # the words that meant missing in training
    drops_rare: bool = False  # whether rare values were kept from the fit
    smallest_class: int | None = None  # its rows
    details: dict[str, Any] = {}
    notes: list[str] = []  # the method's
    data_warnings: list[str] = Field([], exclude=True)  # never saved, because they quote cells
    versions: dict[str, str] = {}

    @property
    def goal(self) -> Goal | None:
        from imbal.config.decisions import decision_of  # the config takes long to import

        if self.decided_for:
            return Goal(**self.decided_for)
        method = (self.model_extra or {}).get("method")
        decision = decision_of(method, ())[0] if isinstance(method, dict) else None
        return decision.goal if decision else None

    @property
    def cost_columns(self) -> list[str]:
        return list(dict.fromkeys(price for price in self.costs or () if isinstance(price, str)))

    @property
    def decides_by_row_costs(self) -> bool:
        """Whether each row is flagged by its own expected cost, so that new rows need the `cost_columns`."""
        return bool(self.details.get(BY_ROW_COSTS))


@dataclass(frozen=True)
class FittedModel:
    schema: Schema
    encoder: Encoder
    predictor: Predictor
    profile: Profile | None = None  # format 1 had none
    held_out: ScoreHistogram | None = None  # of two classes, on the scale of `committee` if there is one
    committee: Predictor | None = None  # the ensemble of the inner fits that gave them, unless it is the predictor
    sketch: CountSketch | None = None

    @classmethod
    def of(cls, schema: Schema, encoder: Encoder, predictor: Predictor, profile: Profile, **rest: Any) -> "FittedModel":
        """Put a new model together. Its schema keeps only the categories that its encoder or its profile knows."""
        notation = schema.notation
        if notation.categories and isinstance(encoder, TableEncoder):
            known = {name: {"", *held} for name, held in _categories_held(schema, encoder, profile).items()}
            categories = _only(known, notation.categories)
            notation = replace(notation, categories=categories, lookalikes=_only(known, notation.lookalikes))
            schema = replace(schema, notation=notation)
        return cls(schema, encoder, predictor, profile, **rest)

    @cached_property
    def pipeline(self) -> Pipeline:
        return Pipeline(self.encoder, self.predictor)

    @cached_property
    def bins_of_columns(self) -> list[tuple[str, Bins | None]]:
        """The bins in which the test of drift counts each column of new rows."""
        profile = self.profile
        schema = self.schema
        encoder = self.encoder
        if not isinstance(encoder, TableEncoder):
            bins = featureless_bins(profile, "word" if schema.text else "index") if profile else None
            return [(schema.text or "features", bins)]
        kinds = schema.features or {str(place + 1): NUMBER for place in range(len(encoder.medians))}
        if profile:
            return list(zip(kinds, column_bins(profile, kinds), strict=True))
        # A model of format 1 has no profile. All that it knows is the names of its categories.
        categories = dict(zip((name for name in kinds if kinds[name] == CATEGORY), encoder.categories, strict=True))
        complete = {name: own for name, own in categories.items() if len(own) < MOST_CATEGORIES_OF_FORMAT_1}
        return [(name, CategoryBins.of_names(complete[name]) if name in complete else None) for name in kinds]

    def scores(self, X: Rows) -> Scores:
        return self.pipeline.scores(X)


def disclosures(metadata: ModelMetadata, fitted: FittedModel) -> list[str]:
    """Say what the model gives away of single training rows. For most models, that is nothing."""
    found = []
    if fitted.pipeline.part_types & {Neighbours, Kernel}:
        found.append("holds training rows, as a kNN or a kernel SVM is made of them")
    if Pickled in fitted.pipeline.part_types:
        found.append("may hold training rows, in the pickle of someone else's class")
    if not metadata.drops_rare:
        found.append(f"may hold values that fewer than {FEWEST_ROWS} training rows have")
    elif metadata.smallest_class and metadata.smallest_class < FEWEST_ROWS:
        found.append(
            f"holds the name of a class of only {counted(metadata.smallest_class, 'row')}, and may show its values"
        )
    return found


def disclosure_warnings(path: Path, metadata: ModelMetadata, fitted: FittedModel) -> list[str]:
    """Give the warning, if there is one, for a file that holds the model."""
    held = disclosures(metadata, fitted)
    return [f"{path} {'. It '.join(held)}. Share it only with those who may see the data."] if held else []


def _categories_held(schema: Schema, encoder: TableEncoder, profile: Profile) -> dict[str, list[str]]:
    names = list(schema.features)
    profiles = {name: of for name, of in zip(names, profile.columns, strict=True) if isinstance(of, Categories)}
    held = {name: [*of.shares, *own] for (name, of), own in zip(profiles.items(), encoder.categories, strict=True)}
    for part in nested_parts(encoder.derived):
        if isinstance(part, Levels) and part.names:
            held[names[part.column]] += part.names
    return held


def _only(known: dict[str, set[str]], by_column: dict[str, list[str]]) -> dict[str, list[str]]:
    return {name: [value for value in values if value in known[name]] for name, values in by_column.items()}

"""The sections of a config, but for its methods and claims."""

import math
import re
from itertools import product
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from imbal.config.declared_claims import Claim, one_of
from imbal.config.declared_tables import DeclaredFigure, DeclaredTable
from imbal.datasets.corpora.named_sets import check_names
from imbal.datasets.spec import Copies, Costs, DatasetSpec
from imbal.errors import suggest
from imbal.features import Impute, Scale
from imbal.features.tabular import DEFAULT_IMPUTE
from imbal.metrics import TABLES
from imbal.results.measures import GROUPS, MEASURES
from imbal.sections import Section, Text, Texts, as_list

PROTOCOL_KEYS = {
    "cv": ("folds", "repeats", "copies", "delay"),
    "holdout": ("test", "repeats", "copies", "delay"),
    "official": ("repeats", "copies"),
    "transfer": ("labelled", "noise", "repeats", "copies"),
    "whole": (),
}
Fraction = Annotated[float, Field(gt=0, lt=1)]


class Protocol(Section):
    use: Annotated[str, one_of(PROTOCOL_KEYS, "protocol")] = "cv"
    folds: Annotated[int, Field(ge=2)] = 10
    repeats: Annotated[int, Field(ge=1)] = 1
    test: Fraction = 0.2
    labelled: Fraction = 0.2
    noise: Annotated[float, Field(ge=0, allow_inf_nan=False)] = 0
    copies: Copies = "together"
    delay: Annotated[float, Field(ge=0, allow_inf_nan=False)] = 0  # in days, or in the units of a numeric time

    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, value: Any) -> Any:
        return {"use": value} if isinstance(value, str) else value

    @model_validator(mode="after")
    def _own_keys(self) -> Self:
        own = PROTOCOL_KEYS[self.use]
        if stray := sorted(self.model_fields_set - {"use", *own}):
            raise ValueError(f"{self.use} has no '{stray[0]}'. {suggest(stray[0], own)}")
        return self

    def resolved(self) -> dict[str, Any]:
        keys = [key for key in PROTOCOL_KEYS[self.use] if key != "delay" or self.delay]
        return {key: getattr(self, key) for key in ("use", *keys)}


class Conditions(Section):
    label_noise: Annotated[list[Annotated[float, Field(ge=0, lt=1)]], BeforeValidator(as_list)] = []
    imbalance: Annotated[list[Annotated[float, Field(ge=1, le=1e9)]], BeforeValidator(as_list)] = []
    missing: Annotated[list[Annotated[float, Field(ge=0, lt=1)]], BeforeValidator(as_list)] = []
    train_share: Annotated[list[Annotated[float, Field(gt=0, le=1)]], BeforeValidator(as_list)] = []

    @property
    def levels(self) -> dict[str, list[float]]:
        """Of those that are set. Whole numbers are written as such."""
        given = {name: dict.fromkeys(levels) for name, levels in self if levels}
        return {name: [int(x) if x.is_integer() else x for x in levels] for name, levels in given.items()}

    @property
    def count(self) -> int:
        return math.prod(map(len, self.levels.values()))

    def combined(self) -> list[dict[str, float]]:
        return [dict(zip(self.levels, chosen, strict=True)) for chosen in product(*self.levels.values())]


class DatasetEntry(DatasetSpec):
    protocol: Protocol | None = None
    impute: Impute = DEFAULT_IMPUTE
    rare_values: Literal["drop", "keep"] | None = None  # None is drop for a saved model, and keep for a run

    @model_validator(mode="after")
    def _in_catalogue(self) -> Self:
        check_names(self)
        return self


def _folder_name(name: str) -> str:
    if name in (".", "..") or re.search(r"[/\\\x00-\x1f]", name):
        raise ValueError("names the results' folder, so it cannot hold a slash or be only dots")
    return name


def _metric_name(name: str) -> str:
    """One with a dot is a function's import path."""
    if name not in (*TABLES, *MEASURES, *GROUPS) and "." not in name.strip("."):
        raise ValueError(f"there is no metric '{name}'. {suggest(name, TABLES)}")
    return name


class Overview(Section):
    """How a paper stands among others."""

    name: Text | None = None  # a short one
    order: Annotated[int, Field(ge=1)] | None = None
    data: Text | None = None  # what its verdicts were reached on


class Settings(Section):
    name: Annotated[Text, AfterValidator(_folder_name)]
    title: Text | None = None
    remarks: Texts = []
    seed: Annotated[int, Field(ge=0, lt=2**32)] = 0
    datasets: Annotated[list[DatasetEntry], BeforeValidator(as_list), Field(min_length=1)]
    protocol: Protocol | None = None
    scale: Scale | None = None
    average: Literal["pooled", "folds"] | None = None  # None is pooled with more than two classes, and else folds
    conditions: Conditions = Conditions()
    costs: Costs | None = None
    methods: Any = None
    grid: Any = None
    tune: Any = Field(default=None, exclude=True)  # each method's record has it
    metrics: Annotated[list[Annotated[str, AfterValidator(_metric_name)]], BeforeValidator(as_list)] = [
        *("accuracy", "f1", "gmean", "auc")
    ]
    paper: Text | None = None
    overview: Overview = Overview()
    quoted: Texts = []
    tables: list[DeclaredTable] = []
    figures: list[DeclaredFigure] = []
    claims: list[Claim] = []
    recorded_on: dict[Text, Text] | None = None
    # These are written out before this check, and stand here so that a misspelt one is recognised.
    include: None = Field(default=None, exclude=True)
    protocols: None = Field(default=None, exclude=True)
    cases: None = Field(default=None, exclude=True)

    def copies_of(self, entry: DatasetEntry) -> Copies:
        """Whether the data set's splits keep the copies of a row together."""
        return (entry.protocol or self.protocol or Protocol()).copies

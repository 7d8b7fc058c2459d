"""The tables and figures that a config declares. They choose among finished cells, so editing them refits nothing."""

from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, field_validator, model_validator

from imbal.config.declared_claims import one_of
from imbal.results.axes import DATASETS, FACT_TITLES, FACTS, GAIN, METHODS, METRICS, NUMERIC_FACTS, SPELLINGS
from imbal.sections import Section, Text, Texts, as_list

SummaryName = Literal["mean", "rank", "wins"]


class Declared(Section):
    """Which cells to show, and along which axes. An empty list of names means all of them."""

    name: Text
    caption: Text | None = None
    rows: Texts = [METHODS]
    columns: Texts = [DATASETS]
    methods: Texts = []
    datasets: Texts = []
    metrics: Texts = []
    labels: dict[Text, Text] = {}
    notes: Texts = []
    baseline: Text | None = None
    show: Literal["score", "rank", "gain"] | None = None  # None is the gain with `against` and a baseline
    against: Annotated[list[Annotated[str, one_of(NUMERIC_FACTS, "fact")]], BeforeValidator(as_list)] = []

    @property
    def axes(self) -> list[str]:
        return [*self.rows, *self.columns]

    @field_validator("rows", "columns")
    @classmethod
    def _in_one_spelling(cls, axes: list[str]) -> list[str]:
        if not axes:
            raise ValueError("needs an axis, such as methods, datasets or metrics")
        return [SPELLINGS.get(axis, axis) for axis in axes]

    @model_validator(mode="before")
    @classmethod
    def _with_the_other_side(cls, given: object) -> object:
        """Where only the rows or only the columns are named, give the other side an axis that is still free."""
        if not isinstance(given, dict) or ("rows" in given) == ("columns" in given):
            return given
        side = "rows" if "rows" in given else "columns"
        other = "columns" if side == "rows" else "rows"
        taken = [SPELLINGS.get(str(axis), axis) for axis in as_list(given[side])]
        if FACTS in taken or (given.get("against") and DATASETS not in taken):
            return given | {other: [DATASETS]}
        free = [axis for axis in (METHODS, DATASETS, METRICS) if axis not in taken]
        return given | {other: free[:1]}

    @model_validator(mode="after")
    def _each_axis_once(self) -> Self:
        twice = [axis for axis in self.axes if self.axes.count(axis) > 1]
        if twice:
            raise ValueError(f"'{twice[0]}' stands twice among the rows and columns. Remove one")
        if FACTS in self.axes and sorted(self.axes) != [DATASETS, FACTS]:
            raise ValueError("facts are about data sets. Write rows: datasets and columns: facts")
        if self.against and (DATASETS not in self.axes or FACTS in self.axes):
            raise ValueError("against needs the data sets as an axis. Write rows: datasets and columns: methods")
        if self.show == GAIN and not self.baseline:
            raise ValueError("a gain is over a baseline. Name that method or sampler with baseline")
        if len(set(self.against)) < len(self.against):
            raise ValueError("a fact stands twice in against. Remove one")
        return self


class DeclaredTable(Declared):
    detail: bool = False  # whether it is printed only on request
    sd: bool = True
    digits: Annotated[int, Field(ge=0, le=12)] | None = None
    summary: Annotated[list[SummaryName], BeforeValidator(as_list)] | None = None
    facts: Annotated[list[Annotated[str, one_of(FACT_TITLES, "fact")]], BeforeValidator(as_list)] = []


class DeclaredFigure(Declared):
    """A row is a line or a colour of bars, and the columns run along the horizontal axis."""

    draw: Literal["lines", "bars", "heat", "scatter", "samplers", "boundaries", "curves", "reliability"] = "lines"

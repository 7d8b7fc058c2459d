"""How a file's columns became features."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from typing import TypeVar

from imbal.features.tabular import Roles

NUMBER = "number"
CATEGORY = "category"
WORDS = "words"  # free text beside other columns
DURATION = "durations"
EMPTY = "empty"  # any other kind of column is a date format

Value = TypeVar("Value")


@dataclass(frozen=True)
class Layout:
    """How a file became features, so that a saved model can read the next file alike.

    Model files store these fields by name, and older files lack the later ones. No field may hold a value that
    only a few rows have.
    """

    features: dict[str, str] = field(default_factory=dict)  # each one's kind
    columns: tuple[str, ...] = ()  # all of the file's, in order
    target: str | None = None
    text: str | None = None
    drop_stop_words: bool = False

    indices: range | None = None  # of a file whose features have numbers and no names
    used_indices: tuple[int, ...] = ()  # where most of `indices` are in no row: the others, which are the features
    sparse: bool = False

    separator: str | None = None  # "" for a format that has none
    decimal_commas: bool = False
    decimal_marks: dict[str, str] = field(default_factory=dict)  # of the features that showed one
    thousands_marks: dict[str, str] = field(default_factory=dict)
    units: dict[str, str] = field(default_factory=dict)  # such as € or kg
    percentages: tuple[str, ...] = ()  # the features written with a % sign
    flags: tuple[str, ...] = ()  # the features that are only 0 and 1

    centuries: dict[str, int] = field(default_factory=dict)  # the first of the hundred years around a column's dates

    categories: dict[str, list[str]] | None = None  # each column's, the commonest first, without the rare ones
    lookalikes: dict[str, list[str]] = field(default_factory=dict)  # those that a rare one could be taken for

    @classmethod
    def of_numbers(cls, names: Iterable[str]) -> "Layout":
        features = dict.fromkeys(map(str, names), NUMBER)
        return cls(features, tuple(features))

    def without(self, names: Collection[str]) -> "Layout":
        """The layout in which these columns are no features. They stay among the `columns`."""

        def of_others(by_column: dict[str, Value]) -> dict[str, Value]:
            return {name: value for name, value in by_column.items() if name not in names}

        return replace(
            self,
            features=of_others(self.features),
            decimal_marks=of_others(self.decimal_marks),
            thousands_marks=of_others(self.thousands_marks),
            units=of_others(self.units),
            percentages=tuple(name for name in self.percentages if name not in names),
            flags=tuple(name for name in self.flags if name not in names),
            centuries=of_others(self.centuries),
            categories=self.categories and of_others(self.categories),
            lookalikes=of_others(self.lookalikes),
        )

    @property
    def dates(self) -> list[str]:
        return [name for name, kind in self.features.items() if kind not in (NUMBER, CATEGORY, WORDS, DURATION, EMPTY)]

    @property
    def roles(self) -> Roles:
        """Only a table that was read from a file's cells may have codes. The papers' matrices hold measurements."""
        dates = set(self.dates)
        return Roles(
            dates=tuple(place for place, name in enumerate(self.features) if name in dates),
            texts=tuple(place for place, kind in enumerate(self.features.values()) if kind == WORDS),
            may_have_codes=self.records_conventions,
        )

    @property
    def records_conventions(self) -> bool:
        """Whether the marks, units and centuries of training are known. Models of formats 1 and 2 lack them."""
        return self.separator is not None

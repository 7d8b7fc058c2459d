"""A table's schema: each column's kind and role with the reason, and how the training file wrote its cells.

`inference` makes it. The checks, the features, the saved model and the reading of new rows all follow it. Model files
store these classes' fields by name, so no field may hold a value that only a few rows have.
"""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any, Final, Literal

from imbal.features.tabular import Roles

Kind = Literal["number", "category", "text", "date", "duration", "empty"]
NUMBER: Final = "number"
CATEGORY: Final = "category"
TEXT: Final = "text"
DATE: Final = "date"
DURATION: Final = "duration"
EMPTY: Final = "empty"

Role = Literal["feature", "target", "group", "time", "weight", "id", "dropped"]
Direction = Literal["up", "down"]

NEW_ROW = "imbal_new_row"  # the column in which `imbal resample` marks the rows that it added
ONLY_TEXT = "its words are the only features"
NULLS = ("", "?", "<null>", "NULL", "null", r"\N", ".")  # missing among words too. NA is not: it may be a region
LARGEST_NUMBER = 1e150  # whose square, in a variance or a distance, is still finite


@dataclass(frozen=True)
class ColumnSchema:
    name: str
    kind: Kind
    role: Role = "feature"
    why: str = ""  # it has that role or, of a feature, that kind
    is_code: bool = False  # whole numbers that name things, as a shop's number does, and so are categories too
    monotone: Direction | None = None  # the only way in which the positive class's score may go as its values rise

    @property
    def is_feature(self) -> bool:
        """A date that is the time is one too, since it has more to tell, such as the wait until another."""
        return self.role == "feature" or (self.role == "time" and self.kind in (DATE, DURATION))


@dataclass(frozen=True)
class Notation:
    """How the training file wrote its cells, so that a new row is read alike, alone or in a batch.

    Each mapping is by a feature's name.
    """

    separator: str = ""  # of a format that has one
    decimal_commas: bool = False
    decimal_marks: dict[str, str] = field(default_factory=dict)  # of the features that showed one
    thousands_marks: dict[str, str] = field(default_factory=dict)
    assumes_decimal_points: bool = False  # whether 2.900 is read as 2.9 even where it looks like thousands
    largest_number: float = LARGEST_NUMBER
    units: dict[str, str] = field(default_factory=dict)  # such as € or kg
    percentages: tuple[str, ...] = ()  # the features written with a % sign
    flags: tuple[str, ...] = ()  # the features that are only 0 and 1

    date_forms: dict[str, str] = field(default_factory=dict)
    centuries: dict[str, int] = field(default_factory=dict)  # the first of the hundred years around a column's dates

    nulls: tuple[str, ...] = NULLS
    categories: dict[str, list[str]] = field(default_factory=dict)  # the commonest first, without the rare ones
    lookalikes: dict[str, list[str]] = field(default_factory=dict)  # those that a rare one could be taken for
    synonyms: dict[str, dict[str, str]] = field(default_factory=dict)  # the category that a cell stands for

    def without(self, names: Collection[str]) -> "Notation":
        """The notation that holds nothing of these columns."""
        changes: dict[str, Any] = {
            "percentages": tuple(name for name in self.percentages if name not in names),
            "flags": tuple(name for name in self.flags if name not in names),
        }
        for each in fields(self):
            by_column = getattr(self, each.name)
            if isinstance(by_column, dict):
                changes[each.name] = {name: value for name, value in by_column.items() if name not in names}
        return replace(self, **changes)


@dataclass(frozen=True)
class Schema:
    columns: tuple[ColumnSchema, ...] = ()  # all of the file's, in order
    notation: Notation = field(default_factory=Notation)

    text: str | None = None  # the column whose words are the only features
    drop_stop_words: bool = False
    marks_end_words: bool = False  # whether a combining mark, such as a vowel sign of Hindi, ends a word of `text`

    indices: range | None = None  # of a file whose features have numbers and no names
    used_indices: tuple[int, ...] = ()  # where most of `indices` are in no row: the others, which are the features
    sparse: bool = False

    @classmethod
    def of_numbers(cls, names: Iterable[str]) -> "Schema":
        return cls(tuple(ColumnSchema(str(name), NUMBER, why="the format holds only numbers") for name in names))

    @classmethod
    def of_text(cls, name: str, drop_stop_words: bool) -> "Schema":
        return cls((ColumnSchema(name, TEXT, why=ONLY_TEXT),), text=name, drop_stop_words=drop_stop_words)

    @cached_property
    def by_name(self) -> dict[str, ColumnSchema]:
        return {column.name: column for column in self.columns}

    @property
    def names(self) -> list[str]:
        return list(self.by_name)

    @cached_property
    def features(self) -> dict[str, Kind]:
        """The kind of each column of the table of features, in its order. With `text`, there is no such table."""
        return {column.name: column.kind for column in self.columns if column.is_feature and not self.text}

    @cached_property
    def target(self) -> str | None:
        return next((column.name for column in self.columns if column.role == "target"), None)

    @property
    def monotone(self) -> dict[str, Direction]:
        return {column.name: column.monotone for column in self.columns if column.monotone}

    @property
    def roles(self) -> Roles:
        """The schema as the features need it."""
        columns = list(enumerate(map(self.by_name.__getitem__, self.features)))
        return Roles(
            dates=tuple(place for place, column in columns if column.kind == DATE),
            texts=tuple(place for place, column in columns if column.kind == TEXT),
            codes=tuple(place for place, column in columns if column.is_code),
            rising=tuple(place for place, column in columns if column.monotone == "up"),
            falling=tuple(place for place, column in columns if column.monotone == "down"),
        )

    def changed(self, names: Collection[str], **changes: Any) -> "Schema":
        """The schema in which these columns have another role or reason."""
        columns = tuple(replace(column, **changes) if column.name in names else column for column in self.columns)
        unused = {column.name for column in columns if not column.is_feature}
        return replace(self, columns=columns, notation=self.notation.without(unused))

"""How a file's columns became features."""

from collections.abc import Iterable
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Layout:
    """How a file became features, so that a saved model can read the next file alike."""

    features: dict[str, str] = field(default_factory=dict)  # name: number, category, empty, or a date format
    columns: tuple[str, ...] = ()  # all of the file's, in order
    target: str | None = None
    text: str | None = None
    drop_stop_words: bool = False
    indices: range | None = None  # of a file whose features have numbers and no names
    sparse: bool = False
    decimal_commas: bool = False
    percentages: tuple[str, ...] = ()  # the features written with a % sign
    used_indices: tuple[int, ...] = ()  # where most of `indices` are in no row: the others, which are the features
    categories: dict[str, list[str]] | None = None  # each column's commonest; older model files have none

    @classmethod
    def of_numbers(cls, names: Iterable[str]) -> "Layout":
        features = dict.fromkeys(map(str, names), "number")
        return cls(features, tuple(features))

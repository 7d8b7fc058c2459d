"""SMOTE-NC, which needs each categorical column whole, where a fold has a feature per category."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from imbal.arrays.matrices import Span
from imbal.errors import suggest
from imbal.foreign.building import Blueprint
from imbal.methods.fold import Bag, Fold
from imbal.methods.parts import Need
from imbal.methods.samplers.foreign_sampler import ForeignSampler
from imbal.methods.samplers.sampler import Draw, Sampler

Strategy = Literal["auto", "minority", "not minority", "not majority", "all"]


@dataclass(frozen=True)
class SmoteNC(Sampler):
    """Runs SMOTE-NC. `categorical_features` names columns beside the file's categories, or numbers the features."""

    categorical_features: Sequence[str | bool | int] | str | None = None
    sampling_strategy: float | dict[int, int] | Strategy = "auto"
    k_neighbors: int = 5
    random_state: int | None = None

    def needs(self) -> set[Need]:
        return {"dense", "names"}

    def bags(self, fold: Fold, draw: Draw) -> Iterator[Bag]:
        named = self._named()
        if named and not any(isinstance(name, str) for name in named):
            yield from self._library_sampler(named).bags(fold, draw)
        spans = [span for span in fold.spans if span.features]
        sampler = self._library_sampler(_categorical(spans, list(map(str, named))))
        whole = replace(fold, X=np.column_stack([_as_one_column(fold.X, span) for span in spans]), spans=())
        for bag in sampler.bags(whole, draw):
            yield bag if bag.new_X is None else bag._replace(new_X=_as_features(bag.new_X, spans))

    def _named(self) -> list[Any]:
        given = self.categorical_features
        if given is None or given == "auto":
            return []
        return [given] if isinstance(given, str) else list(given)

    def _library_sampler(self, categorical: Sequence[Any]) -> ForeignSampler:
        from imblearn.over_sampling import SMOTENC

        settings = {name: value for name, value in vars(self).items() if value is not None}
        return ForeignSampler(Blueprint(SMOTENC, settings | {"categorical_features": categorical}))


def _categorical(spans: list[Span], named: list[str]) -> list[int]:
    """Number the columns that are categories, or that the user has named as such."""
    names = [span.name for span in spans]
    unknown = [name for name in named if name not in names]
    if unknown:
        raise ValueError(f"smote-nc: the data has no feature '{unknown[0]}'. {suggest(unknown[0], names)}")
    chosen = [number for number, span in enumerate(spans) if span.is_category or span.name in named]
    if not chosen:
        raise ValueError("smote-nc needs a column of categories. Name one in categorical_features, or use smote")
    if len(chosen) == len(spans):
        raise ValueError("smote-nc needs a column of numbers, and all are categories. Use smote-n")
    return chosen


def _as_one_column(X: np.ndarray, span: Span) -> np.ndarray:
    """Join a column's features. A category becomes its number from 1, or 0 if it has no feature of its own."""
    block = X[:, span.features]
    if not span.is_category:
        return block[:, 0]
    return np.where(block.any(axis=1), block.argmax(axis=1) + 1, 0)


def _as_features(columns: np.ndarray, spans: list[Span]) -> np.ndarray:
    X = np.empty((len(columns), sum(len(span.features) for span in spans)))
    for column, span in zip(columns.T, spans, strict=True):
        categories = np.arange(1, len(span.features) + 1)
        X[:, span.features] = column[:, None] == categories if span.is_category else column[:, None]
    return X

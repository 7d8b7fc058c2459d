"""Why rows scored as they did, by the names of their columns or words: the effects that `--reasons` writes."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Literal, TypeAlias

import numpy as np
import pyarrow as pa
from scipy import sparse

from imbal.arrays.matrices import dense
from imbal.arrays.scores import Scores
from imbal.datasets.new_rows import NewRows
from imbal.datasets.readers.file_cells import as_texts
from imbal.errors import InputError
from imbal.features import Rows
from imbal.features.derived import Columns
from imbal.features.free_text import TextScore
from imbal.features.tabular import TableEncoder, columns_of
from imbal.features.text import TextEncoder, Words
from imbal.foreign.calling import what_failed
from imbal.messages.notes import collected_notes
from imbal.models.fitted_model import FittedModel
from imbal.models.prediction.shapley import Advance, Effects, SparseExplainer, TableExplainer

Count: TypeAlias = int | Literal["all"]
MOST_REASONS = 100
MOST_EFFECT_COLUMNS = 2000  # of sparse rows, whose effects take far more room when each has a column
WORDS_NAMED = 3  # of a free text beside other columns


def checked_count(count: object, option: str) -> Count:
    if isinstance(count, str) and count == "all":
        return "all"
    if isinstance(count, int | np.integer) and not isinstance(count, bool) and 0 <= count <= MOST_REASONS:
        return int(count)
    raise InputError(f"{option} must be 'all' or a whole number from 0 to {MOST_REASONS}, not {count!r}.")


def explained_classes(scores: Scores) -> np.ndarray:
    """The positive class or, of more than two, each row's predicted one."""
    return np.ones(len(scores.values), int) if scores.n_classes == 2 else scores.predicted


class Reasons:
    """Explains the scores of one model. Its first answer takes longest, since that scores the background."""

    def __init__(self, fitted: FittedModel) -> None:
        self._fitted = fitted

    @cached_property
    def names(self) -> np.ndarray:
        """Of all that can have an effect: the columns, the words, or the features of sparse rows."""
        schema = self._fitted.schema
        if isinstance(self._fitted.encoder, TextEncoder):
            return np.array(self._fitted.encoder.vocabulary, object)
        indices = schema.used_indices or schema.indices or ()
        return np.array(list(schema.features) or [f"feature {index}" for index in indices], object)

    def header(self, count: Count) -> list[str]:
        if count != "all":
            return [f"reason_{number + 1}{part}" for number in range(count) for part in ("", "_value", "_effect")]
        schema = self._fitted.schema
        if schema.sparse and len(self.names) > MOST_EFFECT_COLUMNS and not schema.text:
            raise InputError(
                f"all reasons would take {len(self.names):,} columns, over the limit of {MOST_EFFECT_COLUMNS:,} for "
                "sparse rows. Ask for a number of them."
            )
        return ["baseline", *(f"effect_{name}" for name in ([schema.text] if schema.text else self.names))]

    def columns(self, rows: NewRows, scores: Scores, count: Count, advance: Advance = None) -> dict[str, pa.Array]:
        """Give the columns that `header` names."""
        header = self.header(count)
        if not header or not len(scores.values):
            are_numbers = [count == "all" or name.endswith("_effect") for name in header]
            arrays = [pa.array([], pa.float64() if is_number else pa.string()) for is_number in are_numbers]
            return dict(zip(header, arrays, strict=True))
        classes = explained_classes(scores)
        baselines, effects = self.effects(rows.X, classes, advance)
        if count == "all":
            by_column = np.asarray(effects.sum(axis=1)) if self._fitted.schema.text else dense(effects)
            return dict(zip(header, map(pa.array, [baselines, *by_column.T]), strict=True))
        arrays = []
        for places, effect in _largest(effects, count):
            is_none = effect <= 0
            values = self._values(rows, classes, np.where(is_none, -1, places))
            arrays += [pa.array(each, pa.string(), mask=is_none) for each in (self.names[places], values)]
            arrays.append(pa.array(effect, mask=is_none))
        return dict(zip(header, arrays, strict=True))

    def effects(self, X: Rows, classes: np.ndarray, advance: Advance = None) -> Effects:
        """Give the effects of all `names` on the log-odds of one class for each row."""
        with _failure_explained(), collected_notes(), np.errstate(over="ignore", invalid="ignore"):
            explainer = self._explainer
            if isinstance(explainer, TableExplainer):
                effects = explainer.effects(columns_of(X), classes, advance)
            else:
                effects = explainer.effects(self._fitted.encoder.transform(X), classes, advance)
            if not np.isfinite(effects.values.sum()):
                raise ValueError("an effect is not a number. Look for values of extreme size")
            return effects

    @cached_property
    def _explainer(self) -> TableExplainer | SparseExplainer:
        if isinstance(self._fitted.encoder, TableEncoder):
            return TableExplainer(self._fitted)
        return SparseExplainer(self._fitted.predictor, len(self.names))

    def _values(self, rows: NewRows, classes: np.ndarray, places: np.ndarray) -> np.ndarray:
        """Give each row's value at its place, if that is not -1, as the file has it. Of a word, it is its count."""
        values = np.full(len(places), None)
        if isinstance(rows.X, Words) or rows.written is None:
            chosen = np.flatnonzero(places >= 0)
            values[chosen] = _texts(pa.array(self._stored_numbers(rows.X, chosen, places[chosen])))
            return values
        for place in np.unique(places[places >= 0]).tolist():
            chosen = np.flatnonzero(places == place)
            if place in self._text_scores:
                texts: Columns = [column[chosen] for column in columns_of(rows.X)]
                values[chosen] = _strongest_words(self._text_scores[place], texts, classes[chosen])
            else:
                values[chosen] = _texts(rows.written[self.names[place]].take(chosen))
        return values

    def _stored_numbers(self, X: Rows, rows: np.ndarray, places: np.ndarray) -> np.ndarray:
        if not len(rows):
            return np.empty(0)
        if isinstance(X, Words):
            return np.ravel(X.counts[rows, X.words.searchsorted(self.names[places])])
        return np.ravel(X[rows, places])

    @cached_property
    def _text_scores(self) -> dict[int, TextScore]:
        derived = self._fitted.encoder.derived if isinstance(self._fitted.encoder, TableEncoder) else []
        return {part.column: part for part in derived if isinstance(part, TextScore)}


def _texts(cells: pa.Array) -> np.ndarray:
    return as_texts(cells).to_numpy(zero_copy_only=False)


def _strongest_words(score: TextScore, columns: Columns, classes: np.ndarray) -> list[str]:
    """Name the words of each text that speak most for its class."""
    words = np.array(score.vocabulary.words, object)
    ranked = _largest(score.word_scores(columns, classes), WORDS_NAMED)
    named = [np.where(effect > 0, words[places], "") for places, effect in ranked]
    return [", ".join(filter(None, of_text)) for of_text in zip(*named, strict=True)]


def _largest(effects: np.ndarray | sparse.csr_matrix, count: int) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Yield the place and the size of each row's largest effect, then of its second. The size is 0 if there is none."""
    raising = sparse.csr_matrix(effects.clip(0) if isinstance(effects, np.ndarray) else effects.maximum(0))
    sizes = np.diff(raising.indptr)
    order = np.lexsort([raising.indices, -raising.data, np.arange(len(sizes)).repeat(sizes)])
    places = np.append(raising.indices[order], 0)
    values = np.append(raising.data[order], 0.0)
    for rank in range(count):
        chosen = np.where(rank < sizes, raising.indptr[:-1] + rank, -1)
        yield places[chosen], values[chosen]


@contextmanager
def _failure_explained() -> Iterator[None]:
    try:
        yield
    except (Exception, SystemExit) as error:  # someone else's class may refuse a made-up row, in any way
        raise InputError(f"the model failed on the changed rows that reasons need: {what_failed(error)}.") from error

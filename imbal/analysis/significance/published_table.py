"""A table of scores from a file, such as a paper's: a row per data set, and a column per method."""

import logging
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from imbal.analysis.summaries.selection import Selection
from imbal.analysis.summaries.summary import Ranked
from imbal.datasets.file_options import FileOptions
from imbal.datasets.readers import read_file
from imbal.datasets.readers.file_cells import FileCells, as_texts
from imbal.errors import InputError, capitalised, listing, suggest
from imbal.results.measures import MEASURES, Measure

MOST_METHODS = 200
MOST_DATASETS = 10_000
LAYOUT = "It needs a row per data set, with its name first, and a column per method."
GAPS = {"", "-", "--", "–", "—", "?", "na", "n/a", "nan", "null", "failed"}
NUMBER = r"[-+]?(?:\d+(?:[.,]\d+)?|\.\d+)(?:e[-+]?\d+)?"
# A mean, and then perhaps its spread, its rank in brackets, and marks.
SCORE = re.compile(rf"({NUMBER})(%?)(?:(?:±|\+/?-){NUMBER}%?)?(?:[(\[][\d.,±%]+[)\]])*[†‡•◦∘↑↓]*", re.IGNORECASE)
FRACTION = re.compile(r"\d*[.,]\d+")
CORNERS = ("column 1", "data", "dataset", "data set", "name")  # above the names of the data sets
SUMMARY = re.compile(
    r"((mean|average|avg|median|overall|total|sum|friedman)\W*)?"
    r"(mean|average|avg|median|overall|total|sum|rank(s|ing)?|wins?|win\W*tie\W*loss|w\W*[td]\W*l|p\W?values?)\W*",
    re.IGNORECASE,
)
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class PublishedTable(Ranked):
    name: str
    scores: pd.DataFrame  # methods × data sets, with NaN for a gap
    given_measure: Measure
    is_in_percent: bool
    methods: list[str]
    datasets: list[str]

    @property
    def measure(self) -> Measure:
        return self.given_measure

    @property
    def why_means_count(self) -> str:
        return f"Each of the {len(self.datasets)} data sets counts once, with the figure that the table gives."

    @cached_property
    def _contenders(self) -> pd.DataFrame:
        return self.measure.compared(self.scores.loc[self.methods, self.datasets])


def measure_named(name: str | None, lower_is_better: bool) -> Measure:
    """Say what a table's figures are. A metric that imbal knows brings its own direction."""
    known = MEASURES.get((name or "").casefold(), Measure(name or "the scores"))
    return Measure(known.title, lower_is_better or known.lower_is_better, ideal=known.ideal)


def read_table(path: Path, measure: Measure, selection: Selection, baseline: str | None = None) -> PublishedTable:
    """Read the chosen methods and data sets. Only their cells have to be scores."""
    raw = read_file(path, _TableOptions())
    for warning in raw.warnings:
        log.warning("%s.", capitalised(warning))
    texts = _texts_by_name(raw)
    methods = _chosen(selection.methods, texts.columns, "method", raw)
    datasets = _chosen(selection.datasets, texts.index, "data set", raw)
    read = _chosen([*methods, baseline], texts.columns, "method", raw) if baseline else methods
    if len(read) < 2 or len(datasets) < 2:
        raise InputError(f"{raw.described} gives fewer than two methods or two data sets to compare. {LAYOUT}")
    if len(read) > MOST_METHODS or len(datasets) > MOST_DATASETS:
        raise InputError(f"{raw.name} is over the limit of {MOST_METHODS} methods and {MOST_DATASETS:,} data sets.")

    texts = texts.loc[datasets, read]
    scores = pd.DataFrame({method: _scores_of(texts[method], raw) for method in read}, index=datasets).T
    if scores.notna().all(axis=1).sum() < 2 or (baseline and scores.loc[baseline].isna().any()):
        gaps = listing(scores.columns[scores.isna().any()])
        raise InputError(f"{raw.name} has too many gaps to compare, on {gaps}. Choose other data sets with --dataset.")
    has_signs = texts.map(lambda text: "%" in text).any(axis=None)
    _refuse_two_scales(scores, raw)
    is_in_percent = bool(has_signs or (scores.median(axis=None) > 10 and scores.max(axis=None) <= 100))
    return PublishedTable(path.name, scores, measure, is_in_percent, methods, datasets)


class _TableOptions(FileOptions):
    """A table of scores always has a header, even if its methods are named by numbers."""

    @property
    def has_row_names(self) -> bool:
        return True

    def is_header(self, cells: Sequence[str]) -> bool:
        return sum(map(bool, cells)) > 1


def _texts_by_name(raw: FileCells) -> pd.DataFrame:
    """Give the cells by data set and method, without the rows and columns that sum the others up."""
    columns = {name: as_texts(raw.cells[name]).to_pylist() for name in raw.cells.column_names}
    names = [name.strip() for name in columns.pop(raw.cells.column_names[0])]
    raw.refuse_duplicate_names(columns)
    if raw.matrix is not None or all(FRACTION.fullmatch(name) for name in names):
        raise InputError(f"{raw.described} does not start with the names of data sets. {LAYOUT}")
    if all(FRACTION.fullmatch(method) for method in columns) and raw.cells.column_names[0].casefold() not in CORNERS:
        raise InputError(f"{raw.described} has no header with the methods' names. {LAYOUT}")
    seen = set()
    for row, name in enumerate(names):
        if not name or name in seen:
            fault = f"'{name}' has a row already" if name else "the row has no name"
            is_of_a_run = Path(raw.name).name == "scores.csv"
            raise InputError(f"{raw.place(row)}: {fault}. {'Name the folder of this file.' if is_of_a_run else LAYOUT}")
        seen.add(name)
    texts = pd.DataFrame(columns, index=names)
    summaries = [name for name in (*names, *columns) if SUMMARY.fullmatch(name)]
    if summaries:
        log.warning("Skipped, as they sum the table up: %s.", listing(map(repr, summaries)))
    return texts.drop(index=summaries, columns=summaries, errors="ignore")


def _chosen(asked: Sequence[str], known: pd.Index, what: str, raw: FileCells) -> list[str]:
    for name in asked:
        if name not in known:
            raise InputError(f"{raw.name} has no {what} '{name}'. {suggest(name, known)}")
    return list(dict.fromkeys(asked or known))


def _scores_of(texts: pd.Series, raw: FileCells) -> list[float]:
    scores = []
    for dataset, text in texts.items():
        bare = re.sub(r"[\s*$]", "", text).replace("−", "-").replace(r"\pm", "±")
        found = SCORE.fullmatch(bare)
        score = float(found[1].replace(",", ".")) if found else np.nan
        if not np.isfinite(score) and bare.casefold() not in GAPS:
            mend = "Mend it, or name the columns that hold scores with --method."
            raise InputError(f"{raw.name}: '{text}' of {texts.name} on {dataset} is no score. {mend}")
        if found and "," in found[1] and raw.separator == "," and re.fullmatch(r"[1-9]\d{0,2},\d{3}", found[1]):
            raise InputError(f"{raw.name}: '{text}' of {texts.name} on {dataset} has two readings. Remove its comma.")
        scores.append(score)
    return scores


def _refuse_two_scales(scores: pd.DataFrame, raw: FileCells) -> None:
    """Stop at a column that dwarfs a table of shares: it is in percent, or it counts rows or features."""
    are_shares = scores.abs().max(axis=1) <= 1
    are_large = scores.median(axis=1) > 5
    if are_shares.sum() >= 2 and are_large.any() and scores[are_shares].median(axis=None) > 0.3:
        mend = "Put all on one scale, or name the columns that hold scores with --method."
        raise InputError(f"{raw.name}: {listing(scores.index[are_large])} is on another scale than the rest. {mend}")

"""Failures and adjustments as footnotes. A method's notes that differ in their figures alone are told once."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from imbal.errors import counted, listing
from imbal.messages.notes import FOREIGN_MESSAGE, SEPARATOR, Note
from imbal.results.run import Run, coordinates

MOST_DATASETS_NAMED = 15
# A number such as 7, -0.25, 1,200 or 1e-05. The digits in a name such as x1 are none.
FIGURE = re.compile(r"(?<![\w.])(-?\d+(?:,\d{3}(?!\d))*(?:\.\d+)?(?:e[-+]?\d+)?)")
QUOTED_OR_STOP = re.compile(r"""(?<!\w)'[^']*'|"[^"]*"|(?P<stop>\. (?=[A-Z`]))""")
SOURCE_LINE = re.compile(r" \([^()]*, line \d+\)$")
# Adjustments that are part of how a method works. They ask nothing of the reader, so their data sets are not listed.
ROUTINE = re.compile(
    r"boosting kept|lowered from|target error|a cluster had fewer|ADASYN used uniform|drawn by weight|made dense"
)


class _Kind(NamedTuple):
    """What the notes of one footnote have in common."""

    status: str  # of their cells
    wording: str  # without its figures


@dataclass
class _Occurrences:
    """The notes of one kind that one method got."""

    notes: set[str] = field(default_factory=set)
    folds: Counter[str] = field(default_factory=Counter)  # by data set


class Footnotes:
    """The numbered footnotes of some methods on some data sets."""

    def __init__(self, run: Run, methods: Sequence[str], datasets: Sequence[str], first: int = 1) -> None:
        self.run = run
        self.datasets = datasets
        self.texts: dict[str, str] = {}  # by mark
        self._marks: dict[tuple[str, _Kind], str] = {}
        sources = [source for method in methods for source in run.methods[method].best_of]
        found = {method: self._occurrences(method) for method in dict.fromkeys([*methods, *sources])}
        for method, kinds in found.items():
            for kind, occurrences in kinds.items():
                if (method, kind) in self._marks:
                    continue
                subject, sharing = self._subject(method, kind, found)
                mark = str(len(self.texts) + first)
                self._marks |= {(each, kind): mark for each in sharing}
                self.texts[mark] = self._sentence(subject, method, kind, occurrences)

    def marks(self, dataset: str, method: str, part: Run | None = None) -> tuple[str, ...]:
        """The marks of the method's cells on the data set, in the whole run or in a part of it."""
        kinds = {kind for notes in _notes_per_cell(part or self.run, dataset, method) for kind in notes.values()}
        marks = [self._marks[method, kind] for kind in kinds]
        return tuple(sorted(marks, key=int))

    def _occurrences(self, method: str) -> dict[_Kind, _Occurrences]:
        found: dict[_Kind, _Occurrences] = defaultdict(_Occurrences)
        for dataset in self.datasets:
            for notes in _notes_per_cell(self.run, dataset, method):
                for note, kind in notes.items():
                    found[kind].notes.add(note)
                for kind in set(notes.values()):
                    found[kind].folds[dataset] += 1
        return found

    def _subject(self, method: str, kind: _Kind, found: dict[str, dict[_Kind, _Occurrences]]) -> tuple[str, list[str]]:
        """What a note is of, and the methods that share it. It is of a grid's sampler if all its learners have it."""
        samplers = {each: coordinates(self.run.methods[each]).get("sampler") for each in found}
        sampler = samplers[method]
        pairs = [each for each in found if samplers[each] == sampler]
        if sampler and len(pairs) > 1 and all(found[each].get(kind) == found[method][kind] for each in pairs):
            return sampler, pairs
        return method, [method]

    def _sentence(self, subject: str, method: str, kind: _Kind, occurrences: _Occurrences) -> str:
        where = self._where(method, kind, occurrences.folds)
        what = with_ranges(occurrences.notes).rstrip(".")
        for_readers = _for_readers(what, has_failed=kind.status != "ok")
        text = f"{subject} {where}: {what}."
        return text if for_readers == what else Note(text, f"{subject} {where}: {for_readers}.")

    def _where(self, method: str, kind: _Kind, folds: Counter[str]) -> str:
        if kind.status != "ok":
            return f"failed on {self._places(method, folds)}"
        if len(folds) > 1 and ROUTINE.search(kind.wording):
            all_folds = sum(self._fold_count(dataset, method) for dataset in self.datasets)
            return f"in {folds.total():,} of {all_folds:,} folds"
        return f"on {self._places(method, folds)}"

    def _places(self, method: str, folds: Counter[str]) -> str:
        places = []
        for dataset, count in folds.items():
            all_folds = counted(self._fold_count(dataset, method), "fold")
            places.append(f"{dataset} ({count} of {all_folds})")
        return listing(places, most=MOST_DATASETS_NAMED)

    def _fold_count(self, dataset: str, method: str) -> int:
        return len(self.run.positions.get((dataset, method), ()))


def _notes_per_cell(run: Run, dataset: str, method: str) -> Iterator[dict[str, _Kind]]:
    """Each cell's notes, with their kinds."""
    cells = run.cells.get((dataset, method))
    if cells is None:
        return
    for status, joined in zip(cells["status"], cells["note"], strict=True):
        if joined:
            yield {note: _Kind(status, without_figures(note)) for note in joined.split(SEPARATOR) if note}


def _for_readers(note: str, has_failed: bool) -> str:
    """A stored note without a program's words. Where those are all that it has, their first sentence stays."""
    quoted = FOREIGN_MESSAGE.search(note)
    if quoted is None:
        return first_sentence(note) if has_failed else note
    own_words = note[: quoted.start()].rstrip(" (:")
    message = SOURCE_LINE.sub("", quoted[0].partition(": ")[2])
    return own_words or first_sentence(message)


def first_sentence(text: str) -> str:
    """The text up to its first full stop outside quotes. In a stored note or warning, advice follows there."""
    stops = (found for found in QUOTED_OR_STOP.finditer(text) if found["stop"])
    return text[: next((stop.start() for stop in stops), len(text))]


def without_figures(note: str) -> str:
    """The note with a placeholder, which no note can hold, for each figure."""
    return FIGURE.sub("\0", note)


def with_ranges(notes: Collection[str]) -> str:
    """One wording for notes that differ in their figures alone, such as "kept 20 to 49 of 50 rounds"."""
    text = ""
    for variants in zip(*(FIGURE.split(note) for note in notes), strict=True):
        if len(set(variants)) == 1:
            text += variants[0]
            continue
        figures = sorted(variants, key=lambda figure: float(figure.replace(",", "")))
        if text.endswith((" to ", " from ")):  # "from 5 to 1 to 4" could not be read
            text += f"between {figures[0]} and {figures[-1]}"
        else:
            text += f"{figures[0]} to {figures[-1]}"
    return text

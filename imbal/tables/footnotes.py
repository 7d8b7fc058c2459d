"""Failures and adjustments as footnotes. Equal ones are counted, and told once."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from imbal.errors import counted, listing
from imbal.notes import SEPARATOR
from imbal.results.run import Run

Pattern = tuple[str, str]  # a status, and a note without its figures


@dataclass
class _Kind:
    """One method's notes that differ in their figures alone."""

    wordings: dict[str, None] = field(default_factory=dict)
    folds: Counter[str] = field(default_factory=Counter)  # by data set


class Footnotes:
    def __init__(self, run: Run, methods: Sequence[str], datasets: Sequence[str]) -> None:
        self.run = run
        self.texts: dict[str, str] = {}  # by mark
        self._marks: dict[tuple[str, Pattern], str] = {}
        sources = [source for method in methods for source in run.methods[method].get("best_of", [])]
        for method in dict.fromkeys([*methods, *sources]):
            for pattern, kind in _kinds(run, method, datasets).items():
                mark = self._marks[method, pattern] = str(len(self.texts) + 1)
                self.texts[mark] = _sentence(run, method, pattern[0] != "ok", kind)

    def marks(self, dataset: str, method: str, part: Run | None = None) -> tuple[str, ...]:
        """Of the method's cells on the data set, in the whole run or in a part of it."""
        patterns = {pattern for notes in _notes(part or self.run, dataset, method) for pattern in notes.values()}
        return tuple(sorted((self._marks[method, pattern] for pattern in patterns), key=int))


def _notes(run: Run, dataset: str, method: str) -> Iterator[dict[str, Pattern]]:
    """For each cell that has any."""
    if (rows := run.cells.get((dataset, method))) is not None:
        for status, note in zip(rows["status"], rows["note"], strict=True):
            if note:
                yield {text: (status, without_figures(text)) for text in note.split(SEPARATOR) if text}


def without_figures(note: str) -> str:
    return re.sub(r"\d+", "#", note)


def _kinds(run: Run, method: str, datasets: Sequence[str]) -> dict[Pattern, _Kind]:
    kinds: dict[Pattern, _Kind] = defaultdict(_Kind)
    for dataset in datasets:
        for notes in _notes(run, dataset, method):
            for text, pattern in notes.items():
                kinds[pattern].wordings[text] = None
            for pattern in set(notes.values()):
                kinds[pattern].folds[dataset] += 1
    return kinds


def _sentence(run: Run, method: str, failed: bool, kind: _Kind) -> str:
    places = (f"{name} ({n} of {counted(len(run.cells[name, method]), 'fold')})" for name, n in kind.folds.items())
    wording = next(iter(kind.wordings)).rstrip(".")
    if len(kind.wordings) > 1:
        wording += " (the figures vary)"
    return f"{method}{' failed' if failed else ''} on {listing(places, most=15)}: {wording}."

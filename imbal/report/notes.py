"""Failures and adjustments as footnotes. Equal ones are counted, and told once."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from imbal.errors import counted, listing
from imbal.results.cells import NOTE_SEPARATOR
from imbal.results.run import Run


@dataclass
class _Kind:
    """One method's notes that differ in their figures alone."""

    wordings: dict[str, None] = field(default_factory=dict)
    folds: Counter[str] = field(default_factory=Counter)  # by data set


class Footnotes:
    def __init__(self, experiment: Run, methods: Sequence[str], datasets: Sequence[str]) -> None:
        self.texts: dict[str, str] = {}  # by mark
        self.marks: dict[tuple[str, str], list[str]] = defaultdict(list)  # by data set and method
        for method in methods:
            for (status, _), kind in _kinds(experiment, method, datasets).items():
                mark = str(len(self.texts) + 1)
                self.texts[mark] = _sentence(experiment, method, status, kind)
                for dataset in kind.folds:
                    self.marks[dataset, method].append(mark)


def _kinds(experiment: Run, method: str, datasets: Sequence[str]) -> dict[tuple[str, str], _Kind]:
    kinds: dict[tuple[str, str], _Kind] = defaultdict(_Kind)
    for dataset in datasets:
        if (rows := experiment.cells.get((dataset, method))) is None:
            continue
        for status, note in zip(rows["status"], rows["note"], strict=True):
            patterns = {text: re.sub(r"\d+", "#", text) for text in note.split(NOTE_SEPARATOR) if text}
            for text, pattern in patterns.items():
                kinds[status, pattern].wordings[text] = None
            for pattern in set(patterns.values()):
                kinds[status, pattern].folds[dataset] += 1
    return kinds


def _sentence(experiment: Run, method: str, status: str, kind: _Kind) -> str:
    places = (
        f"{name} ({n} of {counted(len(experiment.cells[name, method]), 'fold')})" for name, n in kind.folds.items()
    )
    wording = next(iter(kind.wordings)).rstrip(".") + " (the figures vary)" * (len(kind.wordings) > 1)
    return f"{method}{' failed' * (status != 'ok')} on {listing(places, most=15)}: {wording}."

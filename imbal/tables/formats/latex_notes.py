"""The notes under a manuscript's tables. Each stands once, and a later table that needs it says where."""

from collections import defaultdict
from collections.abc import Iterable

from imbal.messages.notes import parts_of
from imbal.tables.blocks import Table, with_mark_of_best
from imbal.tables.formats.escaping import prose_for_latex
from imbal.tables.formats.latex_tabular import raised


class TableNotes:
    def __init__(self) -> None:
        self._label_of: dict[tuple[str, str], str] = {}  # by a note's mark and text, the table that has it

    def under(self, table: Table, label: str) -> list[str]:
        """The paragraphs under the table with this label. Each part of a continued table has the same one."""
        paragraphs = [self._legend(table, label), *self._footnotes(table, label)]
        return list(filter(None, paragraphs))

    def _legend(self, table: Table, label: str) -> str:
        new = []
        elsewhere = []
        for sentence in parts_of(table.legend):
            if ("", sentence) in self._label_of:
                elsewhere.append(self._label_of["", sentence])
            else:
                self._label_of["", sentence] = label
                new.append(prose_for_latex(with_mark_of_best(sentence, "Bold")))
        others = [other for other in elsewhere if other != label]
        if others:
            new.append(f"See {'also ' if new else ''}the notes to {_references(others)}.")
        return " ".join(new)

    def _footnotes(self, table: Table, label: str) -> list[str]:
        new = []
        marks_told_in = defaultdict(list)
        for mark, text in table.used_footnotes().items():
            if (mark, text) in self._label_of:
                marks_told_in[self._label_of[mark, text]].append(mark)
            else:
                self._label_of[mark, text] = label
                new.append(raised([mark]) + prose_for_latex(text))
        for other, marks in marks_told_in.items():
            place = "an earlier part of this table" if other == label else _references([other])
            new.append(f"{raised(marks)}See {place}.")
        return new


def _references(labels: Iterable[str]) -> str:
    *first, last = (rf"\ref{{{label}}}" for label in dict.fromkeys(labels))
    return f"Tables~{', '.join(first)} and~{last}" if first else f"Table~{last}"

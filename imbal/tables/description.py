"""What `imbal describe` says of a table: its schema, its classes, its difficulty and its open questions."""

from typing import Any

import numpy as np
import pandas as pd

from imbal.datasets.dataset import Column, Dataset
from imbal.datasets.difficulty.facts import MINORITY_TYPES, OVERLAP_MEASURES, imbalance_ratio
from imbal.datasets.difficulty.measuring import difficulty_of
from imbal.datasets.schema import DATE, DURATION, ColumnSchema
from imbal.errors import capitalised, counted, listing
from imbal.messages.option_hints import as_flags, as_key_and_flag
from imbal.messages.questions import Question, Wording
from imbal.results.axes import FACT_TITLES
from imbal.tables.blocks import Block, Heading, Items, Table, boxes, sentences
from imbal.tables.formats import plain
from imbal.tables.runs.facts import ON_OVERLAP, fact_text

VALUES_SHOWN = 3
LONGEST_VALUE = 20
MOST_CLASSES_SHOWN = 30
ON_SHARES = "The shares are of the rarest class's rows."


class Description:
    """How imbal reads a table, as `describe` returns it. Print it to see all of it.

    Attributes
    ----------
    columns : DataFrame
        A row for each column: its `name`, `kind`, `role`, `why`, the count of its `gaps`, and a few `values`.
    rows : int
        The number of rows that have a label.
    classes : dict
        The number of rows of each class.
    positive : str or None
        The class to find. None if there are more than two, or it is not settled.
    difficulty : dict
        The imbalance `ratio`; the overlap by `f1`, `n1` and `n3`; the minority's shares of `safe`, `borderline`, `rare`
        and `outlying` rows; and the `rows_measured` and `rows_typed` behind them. Empty while the classes are in doubt.
    questions : list of str
        All that `compare` and `fit` would ask.
    warnings : list of str
        What was done to the table, or may need attention.

    Examples
    --------
    >>> import imbal
    >>> imbal.describe("breast-cancer").classes
    {'benign': 357, 'malignant': 212}
    """

    def __init__(self, name: str, data: Dataset, wording: Wording = as_key_and_flag) -> None:
        self._name = name
        self._questions = data.questions
        self._reading = list(data.reading)
        if data.schema.indices:
            self._reading.append(f"{counted(data.X.shape[1], 'numeric feature')}, which have indices for names")
        self._wording = wording
        values = {column.name: column for column in (*data.feature_columns(with_texts=True), *data.left_out)}
        self._columns = [_record(column, values.get(column.name), data) for column in data.schema.columns]
        is_settled = not any(each.stops_a_run and each.column == data.schema.target for each in data.questions)
        self.columns = pd.DataFrame(self._columns, columns=["name", "kind", "role", "why", "gaps", "values"])
        self.rows = len(data.own_rows)
        self.classes = dict(zip(data.classes, data.counts.tolist(), strict=True))
        if not is_settled and len(self.classes) > MOST_CLASSES_SHOWN:
            self.classes = {}
        self.positive = data.positive_class if is_settled else None
        self.difficulty = _difficulty(data) if is_settled else {}
        self.questions = [question.text(wording) for question in data.questions]
        self.warnings = list(data.warnings)

    def to_dict(self) -> dict[str, Any]:
        """Give what `imbal describe --format json` prints. A question has its answers, as keys and as flags.

        Examples
        --------
        >>> import imbal
        >>> imbal.describe("breast-cancer").to_dict()["columns"][0]["role"]
        'feature'
        """
        return {
            "columns": self._columns,
            "questions": [_question_record(question, self._wording) for question in self._questions],
            "difficulty": self.difficulty,
            "rows": self.rows,
            "classes": self.classes,
            "positive": self.positive,
            "warnings": self.warnings,
        }

    def _blocks(self) -> list[Block]:
        rows = [
            boxes(each["name"], each["kind"], each["role"], f"{each['gaps']:,}", listing(each["values"]), each["why"])
            for each in self._columns
        ]
        title = f"{self._name}: {counted(self.rows, 'row')}"
        blocks: list[Block] = [Table(title, boxes("Column", "Kind", "Role", "Gaps", "Values", "Why"), rows)]
        if self.classes:
            counts = (f"'{name}' {count:,} ({count / self.rows:.1%})" for name, count in self.classes.items())
            positive = f" The positive class is '{self.positive}'." if self.positive else ""
            blocks.append(f"Classes: {listing(counts, MOST_CLASSES_SHOWN)}.{positive}")
        if self._reading:
            blocks.append(f"Read: {'; '.join(self._reading)}.")
        if self.difficulty:
            blocks.append(self._difficulty_table())
        for heading, lines in (("Warnings", self.warnings), ("Open questions", self.questions)):
            if lines:
                blocks += [Heading(heading, 2), Items([f"{capitalised(line)}." for line in lines])]
        return blocks if self.questions else [*blocks, "No question is open."]

    def _difficulty_table(self) -> Table:
        facts = self.difficulty
        shown = {name: fact_text(name, facts[name]) for name in ("ratio", *OVERLAP_MEASURES, *MINORITY_TYPES)}
        on_samples = []
        if facts["rows_measured"] < self.rows:
            on_samples.append(f"N1 and N3 are estimated from a sample of {facts['rows_measured']:,} rows.")
        if facts["rows_typed"] < min(filter(None, self.classes.values())):
            on_samples.append(f"The shares are estimated from a sample of {facts['rows_typed']:,} rows.")
        header = boxes(*(FACT_TITLES[name] for name in shown))
        return Table(
            "Difficulty", header, [boxes(*shown.values())], sentences(ON_OVERLAP, ON_SHARES, *on_samples), stubs=0
        )

    def __repr__(self) -> str:
        return plain(self._blocks())


def description_blocks(description: Description) -> list[Block]:
    return description._blocks()


def _difficulty(data: Dataset) -> dict[str, float]:
    difficulty = difficulty_of(data) if np.count_nonzero(data.counts) > 1 else None
    if difficulty is None:
        return {}
    return {"ratio": imbalance_ratio(data.counts.tolist())} | difficulty.type_shares() | difficulty.figures()


def _record(column: ColumnSchema, values: Column | None, data: Dataset) -> dict[str, Any]:
    shown = list(data.classes[:VALUES_SHOWN]) if column.role == "target" else _some_values(values) if values else []
    return {
        "name": column.name,
        "kind": "code" if column.is_code else column.kind,
        "role": column.role,
        "why": column.why,
        "gaps": int(values.gaps[data.own_rows].sum()) if values else 0,
        "values": [text if len(text) <= LONGEST_VALUE else f"{text[: LONGEST_VALUE - 1]}…" for text in shown],
    }


def _some_values(column: Column) -> list[str]:
    """The first different values as they were read, and not as they were written, so that a misreading shows."""
    values = pd.unique(column.values[~column.gaps])[:VALUES_SHOWN]
    if column.categories is not None:
        return [" ".join(str(column.categories[code]).split()) for code in values]
    if column.kind not in (DATE, DURATION):
        return [f"{value:.0f}" if value % 1 == 0 and abs(value) < 2**53 else f"{value:.6g}" for value in values]
    seconds = np.round(values * 86_400).astype("timedelta64[s]")
    if column.kind == DURATION:
        return [str(duration) for duration in seconds.tolist()]
    return [str(moment).replace("T", " ").removesuffix(" 00:00:00") for moment in np.datetime64(0, "s") + seconds]


def _question_record(question: Question, wording: Wording) -> dict[str, Any]:
    answers = [
        {"condition": answer.condition, "keys": dict(answer.keys), "flags": as_flags(answer.keys)}
        for answer in question.answers
    ]
    return {"column": question.column, "text": question.text(wording), "answers": answers}

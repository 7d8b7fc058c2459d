"""Questions about a training column whose cells all parse as numbers, but may not be amounts of one thing."""

import re

import pyarrow as pa

from imbal.datasets.parsing.numbers import FEW_NUMBERS, PROBE_ROWS, currencies_in
from imbal.datasets.parsing.unparsed_column import UnparsedColumn, matching
from imbal.messages.questions import Answer, Question, ask

VERSION = r"^\d+(\.(0|[1-9]\d?))?$"  # unlike an amount, it has nothing like 1.05
FIRST_CELLS = 20


def may_be_versions(cells: pa.Array) -> bool:
    """Whether the first cells look like versions, such as 1.10. Only then are all texts looked at."""
    if not (pa.types.is_string(cells.type) or pa.types.is_large_string(cells.type)):
        return False
    if not all(re.match(VERSION, cell.as_py() or "0") for cell in cells[:FIRST_CELLS]):
        return False
    return bool(matching(cells[:PROBE_ROWS], r"\.").any())


def ask_about_numbers(column: UnparsedColumn) -> None:
    texts = column.texts.drop_null()
    amounts = Answer("they are amounts", {"numeric": column.name})
    codes = Answer("they are categories", {"categorical": column.name})
    if doubt := _as_versions(texts) or _as_grades(texts) or _as_lists(texts):
        ask(Question(f"'{column.name}' has {doubt}", (codes, amounts), column.name))
    elif len(currencies := currencies_in(texts)) > 1:
        answers = (
            Answer("these are two currencies", {}, mend="convert the amounts to one"),
            Answer("the amounts can be compared as they are", {"numeric": column.name}),
            Answer("the column is not needed", {"drop": column.name}),
        )
        ask(Question(f"'{column.name}' has amounts in {currencies[0]} and in {currencies[1]}", answers, column.name))


def _as_versions(texts: pa.Array) -> str | None:
    """A program that pads 1.10 with its zero would have padded 1.9 too."""
    padded = matching(texts, r"\.[1-9]0$")
    if not padded.any() or not matching(texts, VERSION).all():
        return None
    short = matching(texts, r"\.[1-9]$")
    if not short.any():
        return None
    return f"{texts.filter(short)[0]} beside {texts.filter(padded)[0]}, which may be versions or the like"


def _as_grades(texts: pa.Array) -> str | None:
    """Ledgers also put the minus last, but their amounts are many."""
    has_minus = matching(texts, r"^\d+[-−]$")
    if len(texts) > FEW_NUMBERS or not has_minus.any():
        return None
    return f"{texts.filter(has_minus)[0]}, which may be a grade or a negative number"


def _as_lists(texts: pa.Array) -> str | None:
    """Ticked boxes never repeat in a cell. They rise, or else each box also comes first somewhere."""
    if not matching(texts, r"^(0|[1-9]\d?)(,[1-9]\d?)?$").all():
        return None
    lists = [[int(box) for box in text.split(",")] for text in texts.to_pylist()]
    pairs = [boxes for boxes in lists if len(boxes) == 2]
    firsts = {boxes[0] for boxes in lists}
    seconds = {second for _, second in pairs}
    if len(seconds) < 2 or any(first == second for first, second in pairs):
        return None
    if seconds <= firsts or (seconds & firsts and all(first < second for first, second in pairs)):
        return f"{pairs[0][0]},{pairs[0][1]}, which may be a list of choices or have a decimal comma"
    return None

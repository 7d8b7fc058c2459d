"""JSON Lines, and JSON that holds a list of records."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

import pandas as pd

from imbal.datasets.readers.file_cells import FileCells
from imbal.datasets.readers.typed_tables import read_frame
from imbal.errors import InputError

START = re.compile(r'\s*(\[\s*)?\{\s*"')
TWO_LINES_OF_RECORDS = re.compile(r"\s*\{.*\}\s*\n\{")
BLANKS = re.compile(r"\s*")


def read(name: str, pieces: Iterable[str], in_blocks: bool) -> Iterator[FileCells]:
    """A row per record, and a column per key. pandas' own reader would guess at types, and round long ids.

    JSON Lines can be read in a block for each piece of whole lines. A key of an earlier block stays a column.
    """
    keys: dict[str, None] = {}
    lines_before = 0
    rows_before = 0
    for text in pieces if in_blocks else ["".join(pieces)]:
        documents = _documents(name, text, lines_before)
        records = documents if in_blocks else _records_of_file(name, documents)
        _check_records(name, records)
        keys.update(dict.fromkeys(key for record in records for key in record))
        frame = pd.DataFrame(records, columns=list(keys), dtype=object)
        file_cells = read_frame(frame, name, reading=["JSON"])
        file_cells.lines += rows_before
        file_cells.numbers += rows_before
        lines_before += text.count("\n")
        rows_before += len(records)
        yield file_cells


def _records_of_file(name: str, documents: list[Any]) -> list[Any]:
    if not documents:
        raise InputError(f"{name} is empty.")
    if len(documents) == 1 and isinstance(documents[0], list):
        return documents[0]
    if len(documents) == 1 and _holds_columns(documents[0]):
        return pd.DataFrame(documents[0], dtype=object).to_dict("records")
    return documents


def _check_records(name: str, records: list[Any]) -> None:
    if not all(isinstance(record, dict) for record in records) or _is_one_nested(records):
        raise InputError(
            f'{name} is JSON, but no list of records such as {{"age": 31}}. Save it as JSON Lines, as with '
            'pandas\' to_json(orient="records", lines=True).'
        )


def _documents(name: str, text: str, lines_before: int) -> list[Any]:
    """The JSON values that follow each other in the text."""
    decoder = json.JSONDecoder()
    documents = []
    text = text.rstrip()
    position = 0
    while position < len(text):
        start = BLANKS.match(text, position).end()  # type: ignore[union-attr]
        try:
            document, position = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            line = lines_before + error.lineno
            raise InputError(f"{name}, line {line}: this is no valid JSON ({error.msg}). Correct it.") from None
        documents.append(document)
    return documents


def _holds_columns(document: Any) -> bool:
    """Whether it is as pandas saves a table by default: each column is an object, with the same keys."""
    if not isinstance(document, dict) or not all(isinstance(column, dict) for column in document.values()):
        return False
    return len({tuple(column) for column in document.values()}) == 1


def _is_one_nested(records: list[dict[str, Any]]) -> bool:
    """Whether there is one object of lists or objects alone, which is a table in another arrangement."""
    return len(records) == 1 and all(isinstance(value, list | dict) for value in records[0].values())

"""Model files of formats 2 and 3, and the layout of format 1, converted to today's as they are opened.

The conversion works on the JSON of a file, before any part is made of it. What an older release did by a rule of its
own becomes a value of the schema here, so that nothing else needs to know which release wrote a model.
"""

import re
import sys
from collections.abc import Iterator
from typing import Any

from imbal.datasets.parsing.categories import GAP, NAMED_GAPS
from imbal.datasets.schema import CATEGORY, DATE, DURATION, EMPTY, NUMBER, TEXT, ColumnSchema, Kind, Notation, Schema
from imbal.models.storage.codec import Reader, Writer

KINDS: dict[str, Kind] = {"number": NUMBER, "category": CATEGORY, "words": TEXT, "durations": DURATION, "empty": EMPTY}
FIELDS_OF_THE_SCHEMA = ("text", "drop_stop_words", "indices", "used_indices", "sparse")
FIELDS_OF_THE_NOTATION = (
    *("separator", "decimal_commas", "decimal_marks", "thousands_marks", "units", "percentages", "flags"),
    *("centuries", "categories", "lookalikes"),
)
CENTURY_OF_STRPTIME = 1969
# Format 2 knows Parquet's bytes and its decimal zeros as Python prints them.
PRINTED_BYTES = re.compile(r"b'(.*)'")
PRINTED_ZERO = re.compile(r"(0)E-\d+", re.IGNORECASE)
CARRIAGE_RETURN = re.compile(r"\r\n?")  # formats 2 and 3 kept those within a quoted value


def converted(tree: dict[str, Any], reader: Reader) -> dict[str, Any]:
    """Today's JSON for the contents of an older file."""
    layout = {key: reader.decoded(value) for key, value in tree.pop("layout").items() if key != "is"}
    for part in tree["encoder"].get("derived", ()):
        if part["is"] == "text score":
            part["marks_end_words"] = True
    schema = schema_of(layout)
    categories = _strings_in([schema.notation.categories, tree["encoder"]])  # only the encoder has the rare ones
    line_breaks = {CARRIAGE_RETURN.sub("\n", category): category for category in categories if "\r" in category}
    for synonyms in schema.notation.synonyms.values():
        synonyms |= line_breaks
    return tree | {"schema": Writer().encoded(schema)}


def _strings_in(tree: Any) -> Iterator[str]:
    if isinstance(tree, str):
        yield tree
    elif isinstance(tree, list | dict):
        for branch in tree.values() if isinstance(tree, dict) else tree:
            yield from _strings_in(branch)


def merged_classes(classes: list[str]) -> dict[str, Any]:
    """An older file shows only in the names of its two classes which labels they were made of."""
    if len(classes) != 2:
        return {}
    return {"positive_labels": classes[1].split(" or "), "has_rest": classes[0] == f"not {classes[1]}"}


def schema_of(layout: dict[str, Any]) -> Schema:
    """A layout gave each feature a kind, or else the form of its dates. It kept no reasons."""
    features = layout["features"]
    names = layout.get("columns", ())
    if [name for name in names if name in features] != list(features):  # a sparse file's columns are its class alone
        names = dict.fromkeys([*features, *names])
    columns = tuple(_column(name, layout) for name in names)
    rest = {key: layout[key] for key in FIELDS_OF_THE_SCHEMA if key in layout}
    return Schema(columns, _notation(layout, columns), marks_end_words=True, **rest)


def _column(name: str, layout: dict[str, Any]) -> ColumnSchema:
    if name in layout["features"]:
        return ColumnSchema(name, KINDS.get(layout["features"][name], DATE))
    if name == layout.get("text"):
        return ColumnSchema(name, TEXT)
    return ColumnSchema(name, CATEGORY, "target" if name == layout.get("target") else "dropped")


def _notation(layout: dict[str, Any], columns: tuple[ColumnSchema, ...]) -> Notation:
    found = {key: layout[key] for key in FIELDS_OF_THE_NOTATION if layout.get(key) is not None}
    dates = [column.name for column in columns if column.kind == DATE]
    found["date_forms"] = {name: layout["features"][name] for name in dates}
    found["date_forms"] |= {column.name: DURATION for column in columns if column.kind == DURATION}
    found["synonyms"] = {name: _synonyms(known) for name, known in found.get("categories", {}).items()}
    if "separator" not in found:  # before format 3, training recorded no marks and no centuries
        found["assumes_decimal_points"] = True
        found["largest_number"] = sys.float_info.max
        found["centuries"] = dict.fromkeys(dates, CENTURY_OF_STRPTIME)
        found["nulls"] = ("?", "<null>")
    return Notation(**found)


def _synonyms(known: list[str]) -> dict[str, str]:
    synonyms: dict[str, str] = {}
    for pattern in (PRINTED_BYTES, PRINTED_ZERO):
        matches = filter(None, map(pattern.fullmatch, known))
        synonyms |= {match[1]: match.string for match in matches}
    words_for_gaps = set(known).intersection(NAMED_GAPS)
    if GAP not in known and len(words_for_gaps) == 1:
        synonyms[GAP] = words_for_gaps.pop()
    return synonyms

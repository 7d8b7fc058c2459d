"""What is taken out of results before they leave the machine: its paths, and text that can quote the user's rows."""

import json
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from imbal.errors import counted
from imbal.messages.notes import FOREIGN_MESSAGE, SEPARATOR
from imbal.results.run_record import DatasetRecord

HIDDEN = "…"
STARTS_A_PATH = r"(?<![\w./\\~*?\])%…-])"  # so that no URL, date format or name such as keel/ecoli1 counts
POSIX_FOLDERS = r"""(?:file://|~\w*|\.\.)?(?:/[^\s/'",{}\[\]]+)+/"""  # /home/ann/, ~/work/ and ../../home/ann/
WINDOWS_FOLDERS = r"""[A-Z]:[\\/]+(?:[^\n\\/'",:]+[\\/]+)*"""
FOLDERS_OF_A_PATH = re.compile(f"{STARTS_A_PATH}(?:{POSIX_FOLDERS}|{WINDOWS_FOLDERS})")
QUOTED = re.compile(r"""(?<!\w)(['"]).*\1(?!\w)""")


class PathHider:
    """Takes the folders out of every absolute path in a text, and leaves the file's name."""

    def __init__(self, moved_folders: Mapping[str, str], known_folders: Iterable[Path]) -> None:
        """`moved_folders` get their new names. `known_folders` are found even if they have spaces in their names."""
        self._moved = _longest_first(moved_folders)
        self._known = _longest_first({str(folder): HIDDEN for folder in known_folders if len(folder.parts) > 1})

    def in_text(self, text: str) -> str:
        if "/" not in text and "\\" not in text:
            return text
        for old, new in self._moved:
            text = re.sub(rf"{STARTS_A_PATH}{re.escape(old)}(?=/(?!\.\./))", new, text)
        for old, new in self._known:
            text = re.sub(rf"{STARTS_A_PATH}{re.escape(old)}(?![\w.-])", new, text)
        return FOLDERS_OF_A_PATH.sub(f"{HIDDEN}/", text)

    def in_json(self, value: Any) -> Any:
        """The value with the paths hidden in all of its texts, keys too."""
        if isinstance(value, Mapping):
            return {self.in_text(key): self.in_json(item) for key, item in value.items()}
        if isinstance(value, list):
            return [self.in_json(item) for item in value]
        return self.in_text(value) if isinstance(value, str) else value

    def in_row(self, row: Mapping[str, str]) -> dict[str, str]:
        """A row of scores.csv or timings.csv. Its details are JSON, in which a backslash is written twice."""
        hidden = {column: self.in_text(text) for column, text in row.items()}
        if hidden.get("details") != row.get("details"):
            details = self.in_json(json.loads(row["details"]))
            hidden["details"] = json.dumps(details, ensure_ascii=False, sort_keys=True)
        return hidden


def _longest_first(replacements: Mapping[str, str]) -> list[tuple[str, str]]:
    return sorted(replacements.items(), key=lambda pair: -len(pair[0]))


def note_without_values(note: str) -> str:
    """A cell's note without what other people's code said, and without anything in quotes.

    imbal's own adjustments, which are made of counts and settings, stay.
    """
    parts = (FOREIGN_MESSAGE.sub(rf"\1: {HIDDEN}", part) for part in note.split(SEPARATOR))
    return SEPARATOR.join(QUOTED.sub(HIDDEN, part) for part in parts)


def description_without_values(record: DatasetRecord) -> DatasetRecord:
    """A data set's entry in run.json without its warnings and how it was read, both of which quote cells."""
    warnings = []
    if record.warnings:
        count = counted(len(record.warnings), "warning")
        warnings.append(f"the run gave {count} about this data, which only a bundle with the data shows")
    return record.model_copy(update={"reading": [], "warnings": warnings})

"""OpenML's data sets: an ARFF file, and two answers of its API that say what the columns are for."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from imbal.datasets.corpora.store import Remote, Store
from imbal.datasets.file_options import FileOptions
from imbal.datasets.readers import arff
from imbal.datasets.readers.archives import opened
from imbal.datasets.readers.decoding import text_pieces
from imbal.datasets.readers.file_cells import FileCells
from imbal.errors import InputError

SITE = "https://www.openml.org"
FOLDER = "openml/openml.org"  # in the data folder, laid out as scikit-learn's cache is


def read_openml(number: int, store: Store, options: FileOptions) -> FileCells:
    """The data set's cells. Its ids, the columns that it says to ignore, and further targets are no features."""
    description = _api_response(store, f"api/v1/json/data/{number}", "data_set_description")
    columns = _api_response(store, f"api/v1/json/data/features/{number}", "data_features")["feature"]
    check = partial(_check_md5, description.get("md5_checksum"))
    path = _fetched(store, f"data/v1/download/{int(description['file_id'])}", description["url"], check)
    with opened(path) as file:
        text = "".join(text_pieces(path, file, options.encoding))

    targets = _flagged(columns, "is_target")
    unused = {*_flagged(columns, "is_ignore"), *_flagged(columns, "is_row_identifier")}
    if len(targets) > 1:  # they tend to give each other away
        unused.update(targets)
    inputs = [column["name"] for column in columns if column["name"] not in unused]
    file_cells = arff.read(str(path), text, options, {"@input": inputs, "@output": targets})
    file_cells.refuse_no_rows()
    if description.get("status", "active") != "active":
        file_cells.warnings.append(f"OpenML lists data set {number} as {description['status']}, so it may have faults")
    reading = f"OpenML's '{description['name']}', version {description['version']}"
    return replace(file_cells, names=[f"OpenML {number}"], reading=[reading])


def _flagged(columns: list[dict[str, str]], flag: str) -> list[str]:
    return [column["name"] for column in columns if column.get(flag) == "true"]


def _api_response(store: Store, address: str, key: str) -> Any:
    """The value of this key in the JSON that OpenML's API gives at this address."""

    def content(path: Path) -> Any:
        try:
            with opened(path) as file:
                return json.load(file)[key]
        except (ValueError, KeyError, TypeError, OSError, EOFError):
            raise InputError(f"{path.name} in {path.parent} is no answer of OpenML's. Remove it") from None

    return content(_fetched(store, address, f"{SITE}/{address}", content))


def _fetched(store: Store, address: str, url: str, check: Callable[[Path], object]) -> Path:
    """The file for an address: the packed one that scikit-learn has cached, or else a download."""
    cache = store.folder / FOLDER
    for packed in (*cache.glob(f"{address}.gz"), *cache.glob(f"{address}/*.gz")):
        return packed
    return store.get(Remote(f"{FOLDER}/{address}.txt", url, check=check, mirrored=False))


def _check_md5(expected: str | None, path: Path) -> None:
    if expected and hashlib.md5(path.read_bytes(), usedforsecurity=False).hexdigest() != expected:
        raise ValueError(f"its MD5 is not {expected}")

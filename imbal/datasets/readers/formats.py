"""Which format a file is in, by its ending, its first bytes or its first lines."""

from imbal.datasets.readers import json_records, libsvm
from imbal.datasets.readers.arrow_files import ARROW_STREAM_START, PARQUET_ENDINGS, PARQUET_START
from imbal.errors import InputError

FORMAT_BY_ENDING = {
    **dict.fromkeys((".xlsx", ".xlsm", ".xls", ".xlsb", ".ods"), "excel"),
    **dict.fromkeys(PARQUET_ENDINGS, "parquet"),
    **dict.fromkeys((".feather", ".arrow", ".ipc"), "feather"),
    **dict.fromkeys((".json", ".jsonl", ".ndjson"), "json"),
    **dict.fromkeys((".sas7bdat", ".xpt"), "sas"),
    **dict.fromkeys((".sav", ".zsav", ".por"), "spss"),
    ".orc": "orc",
    ".dta": "stata",
    ".npz": "npz",
    ".mat": "mat",
}
FORMAT_BY_START = {PARQUET_START: "parquet", b"ARROW1": "feather", ARROW_STREAM_START: "feather"}
TABLE_ENDINGS = {*FORMAT_BY_ENDING, ".csv", ".tsv", ".data", ".dat", ".arff"}
AS_TABLE = "Save the table as CSV or Parquet"
UNSUPPORTED_FORMATS = {  # by their endings: what such a file is, and the mend
    (".pkl", ".pickle", ".joblib"): ("a pickle, which can run any code", AS_TABLE),
    (".rds", ".rdata", ".rda"): ("a file of R", "Save the table with write.csv"),
    (".h5", ".hdf5", ".hdf"): ("an HDF5 file", AS_TABLE),
    (".sqlite", ".sqlite3", ".db", ".duckdb", ".mdb", ".accdb", ".dbf"): ("a database", AS_TABLE),
    (".avro",): ("an Avro file", AS_TABLE),
    (".npy",): ("a single NumPy array", "Save it with numpy.savez, the matrix as X and its labels as y"),
    (".numbers",): ("a file of Apple's Numbers", "Export it as CSV, or for Excel"),
    (".xml", ".html", ".htm", ".pdf", ".doc", ".docx"): ("a document", AS_TABLE),
    (".7z", ".rar", ".zst", ".lz4"): ("a kind of archive", "Unpack it, or pack it as .zip or .gz"),
}


def evident_format(name: str, ending: str, start: bytes) -> str | None:
    """The format that the ending or the first bytes show. None for a text that has to be looked into."""
    if ending in FORMAT_BY_ENDING:
        return FORMAT_BY_ENDING[ending]
    for known_start, file_format in FORMAT_BY_START.items():
        if start.startswith(known_start):
            return file_format
    for endings, (what, mend) in UNSUPPORTED_FORMATS.items():
        if ending in endings:
            raise InputError(f"{name} is {what}, and imbal does not read those. {mend}.")
    return None


def text_format(text: str) -> str:
    """The format by the content, because KEEL, UCI and LIBSVM files have any ending or none."""
    stripped = (line.strip() for line in text[:200_000].splitlines())
    lines = [line for line in stripped if line and not line.startswith(("%", "#"))]
    if lines and lines[0].lower().startswith(("@relation", "@attribute")):
        return "arff"
    if json_records.START.match(text):
        return "json"
    return "libsvm" if libsvm.looks_like(lines[:50]) else "csv"

"""The CSV file that `imbal predict` writes."""

import csv
import io
import re
from collections.abc import Sequence
from pathlib import Path

from imbal.errors import InputError
from imbal.models.model import Scored

HEADER = re.compile(rb'(^|,)"?prediction"?,"?score(_.*|"?(,"?reason_\d+"?)*)\r?$', re.DOTALL)


def as_csv(scored: Scored, classes: Sequence[str], reasons: Sequence[Sequence[str]], most_reasons: int) -> str:
    """Labels and kept columns are data, and stay exact."""
    values, own = scored.scores.values, {"prediction": [classes[number] for number in scored.scores.predicted]}
    if len(classes) == 2:
        own["score"] = values[:, 1].tolist()
    else:
        own |= {f"score_{name}": column for name, column in zip(classes, values.T.tolist(), strict=True)}
    own |= {f"reason_{n + 1}": [row[n] if n < len(row) else "" for row in reasons] for n in range(most_reasons)}
    columns = {f"input_{name}" if name in own else name: column for name, column in scored.kept.items()} | own
    text = _written(columns, csv.QUOTE_MINIMAL)
    return _written(columns, csv.QUOTE_NONNUMERIC) if "\r" in text else text  # older Pythons leave that unquoted


def _written(columns: dict[str, list], quoting: int) -> str:
    writer = csv.writer(text := io.StringIO(), lineterminator="\n", quoting=quoting)  # type: ignore[arg-type]
    writer.writerow(columns)
    writer.writerows(zip(*columns.values(), strict=True))
    return text.getvalue()


def refuse_to_replace(path: Path) -> None:
    """Predictions may replace predictions, but not, by a slip, any other file."""
    if path.is_file() and path.stat().st_size:
        with path.open("rb") as file:
            if not HEADER.search(file.readline(2**20).rstrip(b"\n")):
                raise InputError(
                    f"{path} exists, and holds no predictions of imbal's. Name another file with --output."
                )

"""Reading run.json in any format up to the present one, and writing it."""

import json
from pathlib import Path

from pydantic import ValidationError

from imbal.errors import InputError
from imbal.results.older_formats import Content, migrated
from imbal.results.run_record import FORMAT_VERSION, Provenance, RunRecord
from imbal.sections import violations, written_place


def damaged(path: Path, why: str) -> InputError:
    """Make the error for a damaged file of a results folder."""
    return InputError(f"{path} is damaged: {why}. Run its config again to write it anew; finished cells are reused.")


def read_record(path: Path) -> RunRecord:
    """Read a run.json, or raise an InputError that says what is wrong with it."""
    content = _read_content(path)
    try:
        content = migrated(content)
    except KeyError as error:
        raise damaged(path, f"it lacks {error}") from error
    except (TypeError, AttributeError) as error:
        raise damaged(path, "its config or its data sets cannot be read") from error
    try:
        return RunRecord.model_validate(content)
    except ValidationError as errors:
        raise damaged(path, _first_fault(errors)) from errors


def read_provenance(path: Path) -> Provenance:
    """Read whose folder a run.json is of. It may be absent or lack parts, but not be foreign or of a newer format."""
    return Provenance.model_validate(_read_content(path) if path.is_file() else {})


def content_of(record: RunRecord) -> Content:
    """Return what run.json holds for a record."""
    return {"format_version": FORMAT_VERSION, **record.as_data()}


def _read_content(path: Path) -> Content:
    try:
        content = json.loads(path.read_text("utf-8-sig"))
        is_newer = content["format_version"] > FORMAT_VERSION
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(f"{path} is damaged, or not imbal's. Remove it, and run the config again.") from error
    if is_newer:
        raise InputError(f"{path} has format {content['format_version']}, from a newer imbal. Upgrade imbal.")
    return content


def _first_fault(errors: ValidationError) -> str:
    first = errors.errors()[0]
    if first["type"] == "missing":
        return f"it lacks '{written_place(first['loc'])}'"
    place, message = violations(errors)[0]
    return f"'{written_place(place)}' {message.removesuffix('.')}"

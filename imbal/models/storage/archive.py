"""The model file: a zip archive of model.json and the parts that it names."""

import io
import json
import logging
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from imbal.datasets.new_rows import blank_row
from imbal.errors import InputError
from imbal.foreign.calling import what_failed
from imbal.messages.notes import one_line
from imbal.models.fitted_model import FittedModel, ModelMetadata
from imbal.models.monitoring.drift import ModelDrift
from imbal.models.storage.codec import Reader, Writer
from imbal.models.storage.older_formats import converted, merged_classes
from imbal.system.output_files import OutputKind

FORMAT_VERSION = 4
MOST_EXPANSION = 200  # times the file's size,
ALWAYS_ALLOWED = 50 * 2**20  # or this many bytes
MEND_VERSIONS = "Install the versions that its model.json lists, or fit it again."
VERSION_WARNING = "InconsistentVersionWarning"  # scikit-learn's, by name, since that takes a second to import
log = logging.getLogger(__name__)


class PickleRefused(InputError):
    """The file has a pickle, and the caller has not said that it may be loaded."""

    def __init__(self, message: str, foreign_method: str | None = None) -> None:
        super().__init__(message)
        self.foreign_method = foreign_method  # the method's name, if the pickle is known to be of someone else's class


def _is_a_model(path: Path) -> bool:
    with zipfile.ZipFile(path) as archive:
        names = archive.namelist()
    return "model.json" in names and all(name.startswith(("model.", "parts/")) for name in names)


MODEL_FILE = OutputKind("imbal model", recognises=_is_a_model)


def write_model(path: Path, metadata: ModelMetadata, fitted: FittedModel) -> None:
    writer = Writer()
    described = {"format_version": FORMAT_VERSION, **metadata.model_dump(exclude={"format_version"})}
    described["model"] = writer.encoded(fitted)
    text = json.dumps(described, ensure_ascii=False, indent=1, default=repr)
    members = {"model.json": text.encode(errors="backslashreplace")} | writer.members
    packed = _packed(members, zipfile.ZIP_DEFLATED)
    if sum(map(len, members.values())) > _most_bytes(len(packed)):  # it would be refused when it is read
        packed = _packed(members, zipfile.ZIP_STORED)
    MODEL_FILE.write(path, packed)


def _packed(members: dict[str, bytes], compression: int) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in members.items():  # without a date, so that equal models give equal files
            archive.writestr(zipfile.ZipInfo(name), content, compression, compresslevel=1)
    return buffer.getvalue()


def _most_bytes(file_size: int) -> int:
    return max(ALWAYS_ALLOWED, MOST_EXPANSION * file_size)


def read_model(path: Path, trust: bool, only_to_score: bool = False) -> tuple[ModelMetadata, FittedModel]:
    """Read a file of any format. Without `trust`, one that holds a pickle raises PickleRefused.

    With `only_to_score`, the fits that are kept for a new decision stay unread.
    """
    with path.open("rb") as file, _damage_explained(path), zipfile.ZipFile(file) as archive:
        members = _Members(archive, path.stat().st_size)
        described = json.loads(members.take("model.json"))
        version = described["format_version"]
        if version > FORMAT_VERSION:
            raise InputError(f"{path} has format {version}, from a newer imbal. Upgrade imbal.")
        tree = described.pop("model", None)
        metadata = ModelMetadata(**merged_classes(described["classes"]) | described)
        gate = _PickleGate(path, metadata, trust)
        if version == 1:
            from imbal.models.storage.format_1 import migrated

            with gate.opened():
                return metadata, migrated(members.take("model.pickle"), described["dense"])
        if only_to_score:
            tree.pop("committee", None)
        reader = Reader(members.take, gate.opened)
        fitted = reader.decoded(converted(tree, reader) if version < FORMAT_VERSION else tree)
        if not gate.was_opened:  # someone else's code may well refuse a made-up row
            _score_a_blank_row(fitted, metadata)
        return metadata, fitted


class _Members:
    """The members of an archive. Each can be taken once, so that a file costs no more to read than its size admits."""

    def __init__(self, archive: zipfile.ZipFile, file_size: int) -> None:
        size = sum(info.file_size for info in archive.infolist())
        if size > _most_bytes(file_size):
            raise ValueError(f"it would expand to {size / 1e6:,.0f} MB, over {MOST_EXPANSION} times its size")
        self._archive = archive
        self._left = {info.filename: info for info in archive.infolist()}

    def take(self, name: str) -> bytes:
        info = self._left.pop(name, None)
        if info is None or info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise ValueError(f"it lacks {name}")
        with self._archive.open(info) as member:
            return member.read(info.file_size)  # not a byte more, whatever the stream holds


class _PickleGate:
    """The one way to a pickle."""

    def __init__(self, path: Path, metadata: ModelMetadata, is_trusted: bool) -> None:
        self._path = path
        self._metadata = metadata
        self._is_trusted = is_trusted
        self.was_opened = False

    def _foreign_method(self) -> str | None:
        extra = self._metadata.model_extra or {}
        if extra["format_version"] == 1:  # it pickled imbal's own parts too
            return None
        label = self._metadata.label
        use = extra["method"].get("use", label) if isinstance(extra.get("method"), dict) else label
        return label if use in label else f"{label} ({use})"

    @contextmanager
    def opened(self) -> Iterator[None]:
        if not self._is_trusted:
            message = f"{self._path} holds a pickle, which can run any code when it is loaded."
            raise PickleRefused(message, self._foreign_method())
        is_first = not self.was_opened
        self.was_opened = True
        try:
            with warnings.catch_warnings(record=True, action="always") as caught:
                yield
        except zipfile.BadZipFile:
            raise
        except Exception as error:  # such as a class whose package is not installed
            raise InputError(f"{self._path} cannot be loaded here ({what_failed(error)}). {MEND_VERSIONS}") from error
        if is_first and any(warning.category.__name__ == VERSION_WARNING for warning in caught or ()):
            version = self._metadata.versions.get("scikit-learn")
            log.warning(
                "%s was fitted with scikit-learn %s. With this one, its scores may differ.", self._path, version
            )


@contextmanager
def _damage_explained(path: Path) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # a damaged file can fail each of its parsers in any way
        reason = one_line(str(error))[:120].rstrip(".") if type(error) is ValueError else type(error).__name__
        raise InputError(f"{path} is damaged, or is no imbal model ({reason}). Make one with `imbal fit`.") from error


def _score_a_blank_row(fitted: FittedModel, metadata: ModelMetadata) -> None:
    """Score a blank row, since parts that are sound by themselves may still not fit each other."""
    with warnings.catch_warnings(action="ignore"):
        row = blank_row(fitted.schema)
        scores = fitted.scores(row)
        drift = ModelDrift(metadata, fitted)
        drift.add(row, scores.predicted)
        drift.monitor.results()
    n_classes = len(metadata.classes)
    is_sound = scores.values.shape == (1, n_classes) and 0 <= scores.predicted[0] < n_classes
    if not is_sound or len(metadata.labels or metadata.classes) != n_classes:
        raise ValueError("its scores do not match its classes")

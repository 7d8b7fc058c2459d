"""The 27 UCI and LIBSVM tasks of Zejin Ding (2011), in the layout that imbalanced-learn uses."""

import io
from pathlib import Path

import numpy as np

from imbal.datasets.corpora.store import DownloadFailed, Remote, Store
from imbal.datasets.dataset import Dataset, numbered
from imbal.datasets.readers.archives import archive_members
from imbal.datasets.schema import Schema
from imbal.datasets.spec import DatasetSpec

NAMES = (
    *("ecoli", "optical_digits", "satimage", "pen_digits", "abalone", "sick_euthyroid", "spectrometer"),
    *("car_eval_34", "isolet", "us_crime", "yeast_ml8", "scene", "libras_move", "thyroid_sick", "coil_2000"),
    *("arrhythmia", "solar_flare_m0", "oil", "car_eval_4", "wine_quality", "letter_img", "yeast_me2"),
    *("webpage", "ozone_level", "mammography", "protein_homo", "abalone_19"),
)


def _read_to_the_end(archive: Path) -> None:
    if not sum(name.endswith("data.npz") for name, _ in archive_members(archive)):
        raise ValueError("it holds no data sets")


ARCHIVE = Remote(
    "zenodo/benchmark-imbalanced-learn.tar.gz",
    "https://zenodo.org/record/61452/files/benchmark-imbalanced-learn.tar.gz",
    check=_read_to_the_end,
)


def load(store: Store, spec: DatasetSpec) -> Dataset:
    path = _unpacked(store, str(spec.use).removeprefix("zenodo/"))
    with np.load(path if path.exists() else _from_archive(store, path.name)) as arrays:
        X = arrays["data"].astype(np.float64)
        labels = arrays["label"].astype(int).astype(str)
    return Dataset.labelled(X, labels, positive=("1",), schema=Schema.of_numbers(numbered(X.shape[1])))


def _unpacked(store: Store, name: str) -> Path:
    return store.folder / "zenodo" / f"x{NAMES.index(name) + 1}data.npz"


def _archive(store: Store) -> Path:
    try:
        return store.get(ARCHIVE)
    except DownloadFailed as error:
        absent = [name for name in NAMES if not _unpacked(store, name).exists()]
        if len(absent) == len(NAMES):
            raise
        entry = f"{{use: zenodo, without: [{', '.join(absent)}]}}"
        raise DownloadFailed(f"{error}\nTo run the suite on the sets that are here, write `{entry}`") from error


def _from_archive(store: Store, name: str) -> io.BytesIO:
    for member, data in archive_members(_archive(store)):
        if Path(member).name == name:
            return io.BytesIO(data)
    raise ValueError(f"{ARCHIVE.path} has no {name}")

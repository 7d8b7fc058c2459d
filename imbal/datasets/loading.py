"""From a config's entry to a task."""

import glob
import re
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

import pyarrow as pa

from imbal.datasets.assembling import assemble, read_dataset
from imbal.datasets.checks import checked, with_units
from imbal.datasets.checks.oversampling import without_oversampling
from imbal.datasets.corpora.named_sets import DATASETS, SUITES, Spec, members
from imbal.datasets.corpora.store import MissingData, Store
from imbal.datasets.corpora.synthetic import generate
from imbal.datasets.dataset import Dataset
from imbal.datasets.inference import with_codes
from imbal.datasets.monotone import with_monotone
from imbal.datasets.readers.openml import read_openml
from imbal.datasets.readers.table_finding import without_index
from imbal.datasets.readers.typed_tables import read_frame, with_index_levels
from imbal.datasets.spec import Copies, DatasetSpec, stem_of
from imbal.datasets.task import as_task, with_imbalance
from imbal.datasets.units import find_units
from imbal.datasets.weights_and_costs import with_base_rate
from imbal.errors import InputError
from imbal.features import Words
from imbal.messages.questions import OpenQuestions, collected_questions

KEEL_FOLD = re.compile(r"-(\d+)-\d+(tra|tst)\.dat$")


def load_task(spec: DatasetSpec, folder: Path, store: Store, seed: int, copies: Copies = "together") -> Dataset:
    """The entry's rows with their classes, checked and ready to be split. Its paths start at `folder`."""
    data = examine(spec, folder, store, seed, copies, seeks_copies=True)
    if any(question.stops_a_run for question in data.questions):
        raise OpenQuestions(data.questions)
    return replace(data, left_out=()).with_warnings(*(question.text() for question in data.questions))


def examine(
    spec: DatasetSpec, folder: Path, store: Store, seed: int, copies: Copies = "together", seeks_copies: bool = False
) -> Dataset:
    """The data set with all its open questions, read and checked as far as they allow."""
    data = None
    with collected_questions() as questions:
        try:
            data = load_rows(spec, folder, replace(store, download=False) if spec.optional else store, seed)
            data = _as_checked_task(data, spec, seed, copies, seeks_copies)
        except OpenQuestions as unanswered:
            questions += unanswered.questions
        except InputError:
            if not any(question.stops_a_run for question in questions):  # or a wrong reading is the likely cause
                raise
    if data is None:
        raise OpenQuestions(questions)
    return replace(data, questions=tuple(questions))


def _as_checked_task(data: Dataset, spec: DatasetSpec, seed: int, copies: Copies, seeks_copies: bool) -> Dataset:
    pa.default_memory_pool().release_unused()  # Arrow would keep the room of the cells, which NumPy cannot use
    if data.votes and spec.positive not in ([], list(data.positive)):
        raise InputError("the votes are scored with nonspam as the positive class. Remove positive.")
    if (spec.weights or spec.stop_words) and not isinstance(data.X, Words):
        raise InputError("weights and stop_words are for texts. Name the column of texts with text.")
    if not spec.use:  # before the positive class is chosen, as synthetic rows hide which is the rarer
        data = without_oversampling(data, spec)
    data = as_task(
        replace(data, weights=spec.weights or data.weights), spec.positive, is_thinned=spec.base_rate is not None
    )
    if spec.monotone:
        data = with_monotone(data, spec)
    if not spec.use or spec.use in SUITES["business"].members:  # the other named sets hold measurements
        data = with_codes(data, spec)
    if not spec.use:
        data = checked(data, spec, copies, seeks_copies)
    elif copies == "together" and seeks_copies and not data.votes:
        data = with_units(data, find_units(data))
    if spec.imbalance:
        data = with_imbalance(data, spec.imbalance, seed)
    return with_base_rate(data, spec.base_rate) if spec.base_rate else data


def load_rows(spec: DatasetSpec, folder: Path, store: Store, seed: int = 0) -> Dataset:
    if spec.synthetic:
        return generate(spec.synthetic, seed)
    if spec.use:
        return _from_catalogue(spec, store)
    if spec.path:
        return read_dataset(spec, folder)
    if spec.openml:
        return assemble([read_openml(spec.openml, store, spec)], spec)
    named = [*spec.named_columns, *spec.cost_columns]
    file_cells = read_frame(with_index_levels(spec.data, named), "the data frame")
    file_cells.refuse_no_rows()
    return assemble([without_index(file_cells)], spec)


def _from_catalogue(spec: DatasetSpec, store: Store) -> Dataset:
    load = DATASETS[str(spec.use)].load
    if load is None:
        raise InputError("a list of values sweeps several data sets, which only a run takes. Give one value for each.")
    try:
        return load(store, spec)
    except InputError:
        raise
    except Exception as error:  # a file that the user placed can be broken in any parser's way
        raise InputError(
            f"its files in {store.folder} cannot be read ({type(error).__name__}: {error}). "
            f"Remove the damaged one, and run `imbal fetch {spec.use}`."
        ) from error


def expand(spec: Spec, folder: Path) -> list[Spec]:
    """An entry per set of a suite, or per file that a glob matches. KEEL's fold pairs of one set make one entry."""
    if not spec.path or (folder / spec.path).exists() or not re.search(r"[*?[]", spec.path):
        return members(spec)
    matches = sorted(glob.glob(str(Path(spec.path).expanduser()), root_dir=folder, recursive=True))  # noqa: PTH207
    if not matches:
        raise MissingData(f"no file matches {spec.path}. A path starts at the config's folder")
    folds = defaultdict(list)
    for match in matches:
        folds[KEEL_FOLD.sub(r"-\1.dat", match)].append(match)
    stems = Counter(stem_of(Path(path)) for path in folds)
    entries = []
    for path, files in folds.items():
        name = stem_of(Path(path)) if stems[stem_of(Path(path))] == 1 else path
        if spec.name:
            name = spec.name if len(folds) == 1 else f"{spec.name}/{name}"
        pairs = sorted({re.sub(r"tst\.dat$", "tra.dat", file) for file in files if file != path})
        entries.append(spec.model_copy(update={"name": name, "path": files[0], "fold_files": pairs}))
    return entries

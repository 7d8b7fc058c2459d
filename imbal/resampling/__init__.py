"""What a sampler makes of a whole table, in the table's own columns and values."""

import logging
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from imbal.config.builder import Builder
from imbal.config.document import Problem
from imbal.datasets.corpora.store import Store
from imbal.datasets.dataset import Dataset
from imbal.datasets.loading import examine
from imbal.datasets.schema import NEW_ROW
from imbal.datasets.spec import DatasetSpec
from imbal.errors import InputError, counted, listing
from imbal.experiment.training.preparing import Preparation, prepare
from imbal.features import Scale
from imbal.features.tabular import TableEncoder
from imbal.foreign.calling import what_failed
from imbal.foreign.importing import Importer
from imbal.messages.notes import collected_notes
from imbal.messages.progress import working
from imbal.messages.questions import SYNTHETIC_ROWS, OpenQuestions
from imbal.methods.fold import Bag, Fold
from imbal.methods.parts import needs_of
from imbal.methods.samplers.sampler import Draw, Sampler, SamplingError, drawn_bags
from imbal.resampling.decoding import decoded_rows
from imbal.resampling.source import source_table

FOR_TRAINING_ONLY = "These rows are for training only: test on real rows that were set aside before resampling."

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class ResampledTable:
    rows: pd.DataFrame  # the kept rows in their order, then further copies, then synthetic rows
    are_texts: bool  # whether its cells are as a text file wrote them
    separator: str
    summary: str
    warnings: list[str]


def build_sampler(entry: Any) -> Sampler:
    """Build a sampler that is written as in a config."""
    try:
        sampler = Builder(Importer(Path())).sampler(entry, ("sampler",)).made
    except Problem as problem:
        raise InputError(f"{'.'.join(map(str, problem.place))}: {problem.message}") from None
    if sampler.fixes_size or sampler.reads_scores:
        raise InputError("this sampler draws a series of bags for an ensemble, and no single table. Try rus.")
    return sampler


def resample_table(spec: DatasetSpec, sampler: Sampler, store: Store, seed: int, scale: Scale | None) -> ResampledTable:
    """Run the sampler on all training rows, encoded as a fold of a run would be."""
    data = examine(spec, Path(), store, seed, copies="split")
    # A column that leaks is the business of whoever trains on the rows. Synthetic rows would be taken for real ones.
    questions = [each for each in data.questions if each.stops_a_run or each.column == SYNTHETIC_ROWS]
    if questions:
        raise OpenQuestions(questions)
    if not spec.use:  # it says which rows were left out, and so will not be written
        log.info("%s: %s.", spec.label, "; ".join(data.reading))
    rows = data.official[0][0] if len(data.official) == 1 else data.own_rows
    source = source_table(spec, store, data, rows)
    with working(f"Resampling {spec.label}"), collected_notes() as notes:
        encoder, fold, _ = prepare(data, rows, seed, Preparation(scale=scale))
        bag = _drawn(sampler, replace(fold, row_weights=None), seed)
        kept, times = np.unique(bag.rows, return_counts=True)
        parts = [source.rows.iloc[kept], source.rows.iloc[kept.repeat(times - 1)]]
        if bag.added and not isinstance(encoder, TableEncoder):
            raise InputError("a row between two texts is no text, so it cannot be written. Try ros or rus.")
        if bag.added and isinstance(encoder, TableEncoder):
            parts.append(decoded_rows(source.rows, data, rows, encoder, fold, bag, seed))

    table = pd.concat(parts, ignore_index=True)
    is_new = np.arange(len(table)) >= len(kept)
    if NEW_ROW in table:  # an earlier sampler's rows stay marked
        is_new |= pd.to_numeric(table.pop(NEW_ROW), errors="coerce").fillna(0).to_numpy(bool)
    table = table.assign(**{NEW_ROW: is_new.astype(int)})
    summary = _summary(data, fold, bag, len(kept))
    return ResampledTable(table, source.are_texts, source.separator, summary, [*data.warnings, *notes])


def _drawn(sampler: Sampler, fold: Fold, seed: int) -> Bag:
    if fold.is_sparse and "dense" in needs_of(sampler):
        fold = fold.densified
    try:
        return next(drawn_bags(sampler, fold, Draw(np.random.default_rng(seed))))
    except Exception as error:  # a sampler can fail in any way
        reason = error.reason if isinstance(error, SamplingError) else what_failed(error)
        raise InputError(f"the sampler cannot run on these rows: {reason}.") from error


def _summary(data: Dataset, fold: Fold, bag: Bag, kept: int) -> str:
    changes = [f"kept {'all' if kept == len(fold) else f'{kept:,} of'} {counted(len(fold), 'row')}"]
    if copies := len(bag.rows) - kept:
        changes.append(f"added {copies:,} as copies")
    if bag.added:
        changes.append(f"added {counted(bag.added, 'synthetic row')}")
    after = np.bincount(bag.labels(fold.y), minlength=fold.n_classes)
    classes = zip(data.classes, fold.counts, after, strict=True)
    counts = listing(f"'{name}' {old:,} → {new:,}" for name, old, new in classes)
    return f"The sampler {' and '.join(changes)}: {counts}."

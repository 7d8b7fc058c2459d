"""Flag a fixed share or number of a batch, or of each of its groups, whatever the model's threshold."""

import math
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pyarrow as pa

from imbal.arrays.scores import Scores
from imbal.deciding.weights_and_costs import flagging_order
from imbal.errors import InputError, counted
from imbal.models.prediction.output_table import PredictionTable
from imbal.models.prediction.row_groups import NO_GROUP, RowGroups
from imbal.models.prediction.scoring import ScoredBlock


def share_or_count(text: str) -> Fraction | int:
    """Read the value of --top. A share is kept as a fraction, because in floats 0.29 × 100 is below 29."""
    if text.isdecimal() and int(text) > 0:
        return int(text)
    with suppress(ValueError):
        if 0 < float(text) <= 1:
            return Fraction(str(float(text)))
    raise InputError(f"--top must be a share, such as 0.05 for 5%, or a number of rows, such as 40, not {text!r}.")


class TopRows:
    """Flags the rows of the highest scores. A share is rounded down, and of rows that tie the earlier are flagged."""

    def __init__(self, quota: Fraction | int, classes: list[str], groups: RowGroups | None = None) -> None:
        if len(classes) > 2:
            raise InputError(f"--top needs two classes, and the model has {len(classes)}. Sort by a class's score.")
        self._quota = quota
        self._groups = groups
        self.outcome = ""
        self.warnings: list[str] = []

    def applied_to(self, blocks: Iterable[tuple[PredictionTable, ScoredBlock]]) -> Iterator[PredictionTable]:
        """Decide anew in each block. They wait in a file until all are scored."""
        priorities = []
        sizes = []
        with tempfile.TemporaryFile() as waiting:
            for block, scored in blocks:
                if self._groups:
                    self._groups.add(scored.cells)
                priorities.append(flagging_order(block.scores.values, scored.costs))
                sizes.append(waiting.write(_packed(block)))
            is_flagged = self._choose(np.concatenate(priorities), by_score=scored.costs is None)
            waiting.seek(0)
            flags_by_block = np.split(is_flagged, np.cumsum([len(part) for part in priorities])[:-1])
            for size, flags in zip(sizes, flags_by_block, strict=True):
                yield _unpacked(waiting.read(size), block, flags)

    def _choose(self, priorities: np.ndarray, by_score: bool) -> np.ndarray:
        if self._groups:
            groups, unit = self._groups.numbers()
        else:
            groups = np.zeros(len(priorities), int)
            unit = ""
        order = np.lexsort([-priorities, groups])
        numbers, starts, sizes = np.unique(groups[order], return_index=True, return_counts=True)
        counts = np.array([self._count(size) for size in sizes.tolist()], int)
        is_flagged = np.zeros(len(order), bool)
        is_flagged[order] = np.arange(len(order)) < (starts + counts).repeat(sizes)

        cuts = np.where(counts > 0, priorities[order[starts + counts - 1]], np.inf)
        tied_but_passed = int(((priorities == cuts[numbers.searchsorted(groups)]) & ~is_flagged).sum())
        if tied_but_passed:
            passed = counted(tied_but_passed, "row")
            self.warnings.append(f"rows tie at the cut. The earlier ones are flagged, and {passed} after them not")
        self.outcome = f"Flagged {counts.sum():,} of {counted(len(order), 'row')}"
        if self._groups:
            self.outcome += f", in {counted(int((numbers != NO_GROUP).sum()), unit)} of '{self._groups.name}'"
            if gaps := int((groups == NO_GROUP).sum()):
                empty = f"'{self._groups.name}' is empty in {counted(gaps, 'row')}"
                self.warnings.append(f"{empty}. Such rows are one more group, with {counted(counts[0], 'flag')}")
        elif counts.any():
            self.outcome += f", down to {'a score' if by_score else 'an expected saving'} of {cuts[0]:.4g}"
        return is_flagged

    def _count(self, rows: int) -> int:
        return min(self._quota, rows) if isinstance(self._quota, int) else math.floor(self._quota * rows)


def _packed(block: PredictionTable) -> pa.Buffer:
    table = block.as_table()
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, table.schema) as writer:
        writer.write_table(table)
    return sink.getvalue()


def _unpacked(content: bytes, like: PredictionTable, flags: np.ndarray) -> PredictionTable:
    """Read a block back, with new classes. `like` has the same columns."""
    columns = iter(pa.ipc.open_stream(content).read_all().columns)
    kept = {name: next(columns) for name in like.kept}
    next(columns)  # the classes by the model's threshold
    scores = Scores.of(next(columns).to_numpy(), like.scores.kind, flags.astype(np.intp))
    reasons = dict(zip(like.reasons, columns, strict=True))
    return replace(like, kept=kept, scores=scores, reasons=reasons)

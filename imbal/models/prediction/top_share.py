"""Flag a fixed share of a batch: its rows of the highest scores, whatever the model's threshold."""

import math
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pyarrow as pa

from imbal.arrays.scores import Scores
from imbal.deciding.weights_and_costs import flagging_order
from imbal.errors import InputError, counted
from imbal.models.prediction.output_table import PredictionTable


class TopShare:
    """Flags a share of the rows, rounded down. Of rows that tie at the cut, the earlier ones are flagged."""

    def __init__(self, share: float, classes: list[str]) -> None:
        if len(classes) > 2:
            raise InputError(f"--top needs two classes, and the model has {len(classes)}. Sort by a class's score.")
        self._share = Fraction(str(share))  # in floats, 0.29 × 100 is below 29
        self.outcome = ""
        self.warnings: list[str] = []

    def applied_to(self, blocks: Iterable[tuple[PredictionTable, np.ndarray | None]]) -> Iterator[PredictionTable]:
        """Decide anew in blocks that come with their rows' costs, if any. They wait in a file until all are scored."""
        priorities = []
        sizes = []
        with tempfile.TemporaryFile() as waiting:
            for block, costs in blocks:
                priorities.append(flagging_order(block.scores.values, costs))
                sizes.append(waiting.write(_packed(block)))
            is_flagged = self._choose(np.concatenate(priorities), by_score=costs is None)
            waiting.seek(0)
            flags_by_block = np.split(is_flagged, np.cumsum([len(part) for part in priorities])[:-1])
            for size, flags in zip(sizes, flags_by_block, strict=True):
                yield _unpacked(waiting.read(size), block, flags)

    def _choose(self, priorities: np.ndarray, by_score: bool) -> np.ndarray:
        rows = len(priorities)
        count = math.floor(self._share * rows)
        self.outcome = f"Flagged {count:,} of {counted(rows, 'row')}"
        if not count:
            return np.zeros(rows, bool)
        cut = np.partition(priorities, rows - count)[rows - count]
        self.outcome += f", down to {'a score' if by_score else 'an expected saving'} of {cut:.4g}"
        is_flagged = priorities > cut
        tied = np.flatnonzero(priorities == cut)
        room = count - int(is_flagged.sum())
        is_flagged[tied[:room]] = True
        if room < len(tied):
            self.warnings.append(f"{len(tied):,} rows tie at the cut. Of those, the first {room:,} are flagged")
        return is_flagged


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

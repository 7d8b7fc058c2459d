"""What each method was given to work with: its members, its tries, and the code that grows its trees."""

from collections.abc import Sequence

import numpy as np

from imbal.analysis.summaries.measures import tunings_in, values_of
from imbal.errors import listing
from imbal.results.run import NotStored, Run
from imbal.results.run_record import Entry
from imbal.tables.blocks import Box, boxes, sentences

HEADER = ("Method", "Members", "Tries", "Tuned")
LEGEND = "Members are the fitted learners in all, as their range over the splits. Tries are the settings compared."


def effort_of(run: Run, method: str, datasets: Sequence[str]) -> list[Box]:
    """Give a method's members, its tries, and what was tuned."""
    cells = _cells_of(run, [method], datasets)
    members = values_of(run, "members")[cells]
    members = members[~np.isnan(members)]
    ends = dict.fromkeys(f"{end:,.0f}" for end in (members.min(), members.max())) if len(members) else ["–"]
    tries = values_of(run, "tries")[cells[0]]
    searches = map(_search, tunings_in(run.methods[method].method))
    return boxes(" to ".join(ends), f"{tries:,.0f}", "; ".join(dict.fromkeys(searches)) or "–")


def _search(tune: Entry) -> str:
    varied = [name for name, values in tune["grid"].items() if isinstance(values, dict) or len(values) > 1]
    return f"{', '.join(varied or tune['grid'])} (by {tune['metric']})"


def on_times(run: Run, methods: Sequence[str], datasets: Sequence[str]) -> str:
    """Say what makes these methods' times hard to compare, if anything does."""
    try:
        marks = run.timings.reindex(columns=["compiled_trees", "merged"]).to_numpy(float)
    except NotStored:
        return ""
    is_compiled, is_merged = marks.T
    cells_by_method = {method: _cells_of(run, [method], datasets) for method in methods}
    compiled = [method for method, cells in cells_by_method.items() if (is_compiled[cells] == 1).any()]
    shown = _cells_of(run, methods, datasets)
    on_trees = None
    if compiled and (is_compiled[shown] == 0).any():
        on_trees = (
            f"Fitted with imbal's compiled trees: {listing(compiled)}. "
            "Against the other times, that compares code as well as methods."
        )
    merged = int((is_merged[shown] == 1).sum())
    on_machines = (
        f"{merged:,} of these {len(shown):,} cells were merged in, and may have been timed on another machine."
    )
    return sentences(on_trees, on_machines if merged else None)


def _cells_of(run: Run, methods: Sequence[str], datasets: Sequence[str]) -> list[int]:
    return [cell for name in datasets for method in methods for cell in run.positions.get((name, method), ())]

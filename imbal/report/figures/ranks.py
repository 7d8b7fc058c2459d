"""The critical-difference diagram (Demšar, 2006)."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import ScaledTranslation

from imbal.report.figures.style import COLOURS, full_width, label, letters_in, line_height, new_figure

ABOVE_THE_AXIS = 0.7  # inches, for its numbers, the critical difference and a title
TITLE_PAD = 36  # points
BAR = 0.45  # lines of text that the bar of a group takes
RANK_LETTERS = 6  # beside a name


class Ranks(NamedTuple):
    means: dict[str, float]  # by method, best first
    critical_difference: float


def groups_within(ranks: list[float], critical: float) -> list[tuple[float, float]]:
    """The longest runs of sorted ranks that the critical difference does not tell apart."""
    groups = []
    reached = 0
    for first, rank in enumerate(ranks):
        last = int(np.searchsorted(ranks, rank + critical, side="right")) - 1
        if last > max(first, reached):
            groups.append((rank, ranks[last]))
            reached = last
    return groups


def critical_difference_diagrams(diagrams: Mapping[str, Ranks]) -> Figure:
    """A diagram under each title, which may be empty."""
    longest = letters_in(0.42 * full_width()) - RANK_LETTERS
    names = {method: label(method, longest) for ranks in diagrams.values() for method in ranks.means}
    lines_per_name = max(1 + name.count("\n") for name in names.values())
    depths = [_first_name(ranks) + lines_per_name * (_on_the_left(ranks) - 0.5) for ranks in diagrams.values()]
    figure = new_figure(sum(ABOVE_THE_AXIS + line_height() * depth for depth in depths))
    panels = figure.subplots(len(diagrams), height_ratios=depths, squeeze=False).flat
    for axes, depth, (title, ranks) in zip(panels, depths, diagrams.items(), strict=True):
        axes.set_ylim(depth, 0)
        _draw(axes, ranks, names, lines_per_name)
        axes.set_title(label(title, 2 * longest, lines=1), pad=TITLE_PAD)
    return figure


def _groups(ranks: Ranks) -> list[tuple[float, float]]:
    return groups_within(list(ranks.means.values()), ranks.critical_difference)


def _first_name(ranks: Ranks) -> float:
    """How many lines under the axis the first name stands."""
    return BAR * len(_groups(ranks)) + 1


def _on_the_left(ranks: Ranks) -> int:
    return (len(ranks.means) + 1) // 2


def _draw(axes: Axes, ranks: Ranks, names: Mapping[str, str], lines_per_name: int) -> None:
    """Draw an axis of mean ranks, with the better half of the methods named on its left, and a bar for each group."""
    count = len(ranks.means)
    critical = ranks.critical_difference
    right = max(count, 1 + critical)
    axes.set(xlim=(1, right), yticks=[])
    axes.xaxis.set_major_locator(MaxNLocator(min(count, int(2.5 * full_width()), 15), integer=True))
    axes.xaxis.tick_top()
    for side, spine in axes.spines.items():
        spine.set_visible(side == "top")
    # The names reach in under the axis as far as they can, which leaves it more of a narrow column.
    best, *_, worst = ranks.means.values()
    lead = 0.04 * (right - 1)
    for number, (method, rank) in enumerate(ranks.means.items()):
        is_left = number < _on_the_left(ranks)
        y = _first_name(ranks) + lines_per_name * (number if is_left else count - 1 - number)
        _name_rank(axes, names[method], rank, x=best - lead if is_left else worst + lead, y=y, is_left=is_left)
    for number, (low, high) in enumerate(_groups(ranks)):
        axes.plot([low, high], [BAR * (number + 1)] * 2, color=COLOURS[0], linewidth=2.5, clip_on=False)
    above = axes.get_xaxis_transform() + ScaledTranslation(0, 0.28, axes.figure.dpi_scale_trans)
    axes.plot([1, 1 + critical], [1, 1], "|-", color="black", transform=above, clip_on=False)
    axes.annotate(f"CD = {critical:.2f}", (1, 1), (0, 5), xycoords=above, textcoords="offset points")


def _name_rank(axes: Axes, name: str, rank: float, x: float, y: float, is_left: bool) -> None:
    """Lead a line from the rank on the axis to the point, and write the method's name there."""
    axes.plot([rank, rank, x], [0, y, y], color="0.35", linewidth=0.7, clip_on=False)
    look: dict = {"textcoords": "offset points", "va": "center", "annotation_clip": False}
    if is_left:
        axes.annotate(f"{name}  {rank:.2f}", (x, y), (-3, 0), ha="right", **look)
    else:
        axes.annotate(f"{rank:.2f}  {name}", (x, y), (3, 0), ha="left", **look)

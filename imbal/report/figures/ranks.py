"""The critical-difference diagram (Demšar, 2006)."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import ScaledTranslation

from imbal.report.figures.style import COLOURS, label, new_figure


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


def critical_difference_diagram(mean_ranks: dict[str, float], critical: float, datasets: int) -> Figure:
    """An axis of mean ranks, with the better half of the methods named on its left, and a bar for each group."""
    count = len(mean_ranks)
    half = (count + 1) // 2
    groups = groups_within(list(mean_ranks.values()), critical)
    top = 0.45 * len(groups) + 1
    depth = top + half
    figure = new_figure(0.9 + 0.26 * depth)
    axes = figure.subplots()
    right = max(count, 1 + critical)
    axes.set(xlim=(1, right), ylim=(depth, 0), yticks=[])
    axes.xaxis.set_major_locator(MaxNLocator(min(count, 15), integer=True))
    axes.xaxis.tick_top()
    for side, spine in axes.spines.items():
        spine.set_visible(side == "top")
    for number, (method, rank) in enumerate(mean_ranks.items()):
        if number < half:
            _name_rank(axes, method, rank, x=1, y=top + number, is_left=True)
        else:
            _name_rank(axes, method, rank, x=right, y=top + count - 1 - number, is_left=False)
    for number, (low, high) in enumerate(groups):
        axes.plot([low, high], [0.5 + 0.45 * number] * 2, color=COLOURS[0], linewidth=3.5, clip_on=False)
    above = axes.get_xaxis_transform() + ScaledTranslation(0, 0.36, figure.dpi_scale_trans)
    axes.plot([1, 1 + critical], [1, 1], "|-", color=COLOURS[1], transform=above, clip_on=False)
    axes.set_title(f"Critical difference {critical:.2f}, on {datasets} data sets", loc="left", pad=32, color=COLOURS[1])
    return figure


def _name_rank(axes: Axes, method: str, rank: float, x: float, y: float, is_left: bool) -> None:
    """Lead a line from the rank on the axis to the point, and write the method's name there."""
    axes.plot([rank, rank, x], [0, y, y], color="0.35", linewidth=0.9, clip_on=False)
    name = label(method, 200)
    if is_left:
        axes.annotate(f"{name}  {rank:.2f}", (x, y), (-5, 0), textcoords="offset points", ha="right", va="center")
    else:
        axes.annotate(f"{rank:.2f}  {name}", (x, y), (5, 0), textcoords="offset points", ha="left", va="center")

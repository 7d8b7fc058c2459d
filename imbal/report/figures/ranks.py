"""The critical-difference diagram (Demšar, 2006)."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import ScaledTranslation

from imbal.report.figures.style import COLOURS, label, new_figure


def groups_within(ranks: list[float], critical: float) -> list[tuple[float, float]]:
    """The longest runs of sorted ranks that the critical difference does not tell apart."""
    groups, reached = [], 0
    for first, rank in enumerate(ranks):
        last = int(np.searchsorted(ranks, rank + critical, side="right")) - 1
        if last > max(first, reached):
            groups.append((rank, ranks[last]))
            reached = last
    return groups


def critical_difference_diagram(mean_ranks: dict[str, float], critical: float) -> Figure:
    ranks, count = list(mean_ranks.values()), len(mean_ranks)
    groups, half = groups_within(ranks, critical), (count + 1) // 2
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
        left = number < half
        y, edge = top + (number if left else count - 1 - number), 1 if left else right
        axes.plot([rank, rank, edge], [0, y, y], color="0.35", linewidth=0.9, clip_on=False)
        name = label(method, 200)
        text, side = (f"{name}  {rank:.2f}", "right") if left else (f"{rank:.2f}  {name}", "left")
        axes.annotate(text, (edge, y), (-5 if left else 5, 0), textcoords="offset points", ha=side, va="center")
    for number, (low, high) in enumerate(groups):
        axes.plot([low, high], [0.5 + 0.45 * number] * 2, color=COLOURS[0], linewidth=3.5, clip_on=False)
    above = axes.get_xaxis_transform() + ScaledTranslation(0, 0.36, figure.dpi_scale_trans)
    axes.plot([1, 1 + critical], [1, 1], "|-", color=COLOURS[1], transform=above, clip_on=False)
    axes.set_title(f"Critical difference {critical:.2f}", loc="left", pad=32, color=COLOURS[1])
    return figure

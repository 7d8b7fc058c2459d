"""What the figures share: colours that colour-blind readers can tell apart, and fonts."""

import math
import textwrap
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TypedDict

import matplotlib
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from imbal.report.figures.fonts import fonts_for, has_chinese
from imbal.tables.escaping import for_terminal

# Okabe and Ito's palette without its yellow, which is too faint on white.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#000000", "#E69F00", "#CC79A7", "#56B4E9")
DASHES = ("-", "--", ":", "-.")
MARKERS = "osD^v<>PX"
WIDTH = 9.0
LEGEND_CHARACTERS = 125  # that fit that width


class Stroke(TypedDict):
    color: str
    linestyle: str


def line(number: int) -> Stroke:
    """Each of the first 28 lines has its own pair of colour and dash."""
    return {"color": COLOURS[number % len(COLOURS)], "linestyle": DASHES[number // len(COLOURS) % len(DASHES)]}


def label(text: str, width: int = 60, lines: int = 3) -> str:
    return textwrap.fill(for_terminal(text), width, max_lines=lines, placeholder=" …")


def new_figure(height: float, width: float = WIDTH) -> Figure:
    """One that makes room for any label. That doubles the time to draw it, so the figures of each data set do not."""
    return Figure(figsize=(width, height), layout="constrained")


def placed(figure: Figure, left: float, top: float, width: float, height: float) -> Axes:
    """Axes at this place, in inches from the top left corner."""
    across, down = figure.get_figwidth(), figure.get_figheight()
    return figure.add_axes((left / across, 1 - (top + height) / down, width / across, height / down))


def rows_for(count: int, columns: int) -> int:
    return math.ceil(count / columns)


def legend_below(figure: Figure, handles: Sequence[Artist], names: Sequence[str]) -> None:
    texts = [label(name, 110, lines=1) for name in names]
    figure.legend(handles, texts, loc="outside lower center", ncols=_legend_columns(names), handlelength=3)


def legend_height(names: Sequence[str]) -> float:
    return 0.15 + 0.19 * rows_for(len(names), _legend_columns(names))


def _legend_columns(names: Sequence[str]) -> int:
    return max(1, min(4, LEGEND_CHARACTERS // (10 + max(map(len, names)))))


def grid(figure: Figure, count: int, columns: int) -> list[Axes]:
    axes = list(figure.subplots(rows_for(count, columns), columns, squeeze=False).flat)
    for spare in axes[count:]:
        spare.remove()
    return axes[:count]


@contextmanager
def house_style(all_text: str) -> Iterator[None]:
    settings: dict = {
        "font.size": 9,
        "axes.titlesize": 9,
        "axes.titley": 1.0,  # or it is measured against every tick
        "text.parse_math": False,  # a label with $ stays text
        "axes.spines.top": False,
        "axes.spines.right": False,
        "legend.frameon": False,
        "pdf.fonttype": 3 if has_chinese(all_text) else 42,  # publishers want 42, which cannot hold every CJK font
    }
    with (
        fonts_for(all_text) as fonts,
        matplotlib.rc_context(settings | {"font.family": fonts}),
        warnings.catch_warnings(),
    ):
        warnings.filterwarnings("ignore", "Glyph .* missing")  # a missing font is told once
        yield

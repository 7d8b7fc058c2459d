"""What the figures share: colours that colour-blind readers can tell apart, and fonts."""

import logging
import math
import re
import textwrap
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TypedDict

import matplotlib
from matplotlib import font_manager
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from imbal.report.escaping import for_terminal

# Okabe and Ito's palette without its yellow, which is too faint on white.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#000000", "#E69F00", "#CC79A7", "#56B4E9")
DASHES = ("-", "--", ":", "-.")
MARKERS = "osD^v<>PX"
WIDTH = 9.0
CHINESE_FONT_FILES = re.compile(r"NotoSans(CJK|SC)|SourceHanSans|wqy|PingFang|Hiragino Sans GB|msyh|simhei", re.I)
log = logging.getLogger(__name__)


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
    figure.legend(
        handles, [label(name, 40, lines=1) for name in names], loc="outside lower center", ncols=3, handlelength=3
    )


def legend_height(count: int) -> float:
    return 0.15 + 0.19 * rows_for(count, 3)


def grid(figure: Figure, count: int, columns: int) -> list[Axes]:
    axes = list(figure.subplots(rows_for(count, columns), columns, squeeze=False).flat)
    for spare in axes[count:]:
        spare.remove()
    return axes[:count]


@contextmanager
def house_style(all_text: str) -> Iterator[None]:
    has_chinese = bool(re.search(r"[\u3000-\u9fff]", all_text))
    settings: dict = {
        "font.family": ["DejaVu Sans", *(_chinese_fonts() if has_chinese else [])],
        "font.size": 9,
        "axes.titlesize": 9,
        "axes.titley": 1.0,  # or it is measured against every tick
        "text.parse_math": False,  # a label with $ stays text
        "axes.spines.top": False,
        "axes.spines.right": False,
        "legend.frameon": False,
        "pdf.fonttype": 3 if has_chinese else 42,  # publishers want 42, which cannot hold every CJK font
    }
    with matplotlib.rc_context(settings), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # told once, below
        yield


def _chinese_fonts() -> list[str]:
    """From the system's files, because matplotlib's cache may be older than the font."""
    files = sorted(filter(CHINESE_FONT_FILES.search, font_manager.findSystemFonts()), key=lambda f: "Bold" in f)
    if not files:
        log.warning("No Chinese font was found, so the figures show boxes. Install Noto Sans CJK.")
        return []
    font_manager.fontManager.addfont(files[0])
    return [font_manager.FontProperties(fname=files[0]).get_name()]

"""What the figures share: fonts, layout, and colours that colour-blind readers can tell apart."""

import logging
import math
import re
import string
import tempfile
import textwrap
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple, TypedDict

import matplotlib
from fontTools import subset
from matplotlib import font_manager
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontEntry

from imbal.tables.formats.escaping import for_terminal

# Okabe and Ito's palette without its yellow, which is too faint on white.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#000000", "#E69F00", "#CC79A7", "#56B4E9")
DASHES = ("-", "--", ":", "-.")
MARKERS = "osD^v<>PX"
WIDTH = 9.0  # inches
LEGEND_CHARACTERS = 125  # that fit that width

WHOLE_FONT = "DejaVu Sans"
USUAL_CHARACTERS = string.printable + "−–…±"
CHINESE = re.compile(r"[\u3000-\u9fff]")
CHINESE_FONT_FILES = re.compile(r"NotoSans(CJK|SC)|SourceHanSans|wqy|PingFang|Hiragino Sans GB|msyh|simhei", re.I)
log = logging.getLogger(__name__)


class Stroke(TypedDict):
    color: str
    linestyle: str


class Fonts(NamedTuple):
    """The font files of a report, beside matplotlib's own."""

    cut_down: FontEntry
    chinese: FontEntry | None


def line(number: int) -> Stroke:
    """The look of a line. Each of the first 28 has its own pair of colour and dash."""
    round_of_colours, colour = divmod(number, len(COLOURS))
    return {"color": COLOURS[colour], "linestyle": DASHES[round_of_colours % len(DASHES)]}


def label(text: str, width: int = 60, lines: int = 3) -> str:
    """A user's text, wrapped and cut short."""
    return textwrap.fill(for_terminal(text), width, max_lines=lines, placeholder=" …")


def new_figure(height: float, width: float = WIDTH) -> Figure:
    """A figure that makes room for any label. That doubles the time to draw it, so those of each data set do not."""
    return Figure(figsize=(width, height), layout="constrained")


def placed(figure: Figure, left: float, top: float, width: float, height: float) -> Axes:
    """Axes at this place, in inches from the top left corner."""
    across = figure.get_figwidth()
    down = figure.get_figheight()
    bottom = 1 - (top + height) / down
    return figure.add_axes((left / across, bottom, width / across, height / down))


def rows_for(count: int, columns: int) -> int:
    return math.ceil(count / columns)


def grid(figure: Figure, count: int, columns: int) -> list[Axes]:
    """That many axes, row by row."""
    axes = list(figure.subplots(rows_for(count, columns), columns, squeeze=False).flat)
    for spare in axes[count:]:
        spare.remove()
    return axes[:count]


def legend_below(figure: Figure, handles: Sequence[Artist], names: Sequence[str]) -> None:
    texts = [label(name, 110, lines=1) for name in names]
    figure.legend(handles, texts, loc="outside lower center", ncols=_legend_columns(names), handlelength=3)


def legend_height(names: Sequence[str]) -> float:
    return 0.15 + 0.19 * rows_for(len(names), _legend_columns(names))


def _legend_columns(names: Sequence[str]) -> int:
    longest_entry = 10 + max(len(name) for name in names)
    return max(1, min(4, LEGEND_CHARACTERS // longest_entry))


@contextmanager
def house_style(fonts: Fonts) -> Iterator[None]:
    """Give the figures that are drawn in the block imbal's look."""
    entries = [entry for entry in fonts if entry]
    families = [fonts.cut_down.name, WHOLE_FONT]
    if fonts.chinese:
        families.append(fonts.chinese.name)
    settings: dict = {
        "font.family": families,  # are tried in this order
        "font.size": 9,
        "axes.titlesize": 9,
        "axes.titley": 1.0,  # or it is measured against every tick
        "text.parse_math": False,  # a label with $ stays text
        "axes.spines.top": False,
        "axes.spines.right": False,
        "legend.frameon": False,
        "pdf.fonttype": 3 if fonts.chinese else 42,  # publishers want 42, which cannot hold every CJK font
    }
    known_fonts = font_manager.fontManager.ttflist
    known_fonts.extend(entries)
    try:
        with matplotlib.rc_context(settings), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing")  # a missing font is told once
            yield
    finally:
        for entry in entries:
            known_fonts.remove(entry)


@contextmanager
def fonts_for(text: str) -> Iterator[Fonts]:
    """The fonts that can show the text. Their files last as long as the block.

    Each PDF cuts its font down to the letters that it uses, which takes longer than drawing it. So the usual font
    is cut down once, here.
    """
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        folder = Path(name)
        # matplotlib remembers a family's file, so each report's family has a name of its own.
        cut_down = FontEntry(str(folder / "font.ttf"), name=folder.name, size="scalable")
        _save_cut_down(cut_down.fname)
        yield Fonts(cut_down, _chinese_font() if CHINESE.search(text) else None)


def _save_cut_down(path: str) -> None:
    options = subset.Options(legacy_kern=True, glyph_names=True, notdef_outline=True)
    options.drop_tables += ["GSUB", "GPOS", "GDEF", "MATH", "FFTM"]
    with subset.load_font(str(font_manager.findfont(WHOLE_FONT)), options) as font:
        cutter = subset.Subsetter(options)
        cutter.populate(text=USUAL_CHARACTERS)
        cutter.subset(font)
        font.save(path)


def _chinese_font() -> FontEntry | None:
    """A font from the system's files, because matplotlib's cache may be older than the font."""
    files = [file for file in font_manager.findSystemFonts() if CHINESE_FONT_FILES.search(file)]
    if not files:
        log.warning("No Chinese font was found, so the figures show boxes. Install Noto Sans CJK.")
        return None
    regular = min(files, key=lambda file: "Bold" in file)
    return FontEntry(regular, name=Path(regular).stem, size="scalable")

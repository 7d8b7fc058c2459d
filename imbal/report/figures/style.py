"""What the figures share: fonts, width, layout, and colours that colour-blind readers can tell apart."""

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
import numpy as np
from fontTools import subset
from matplotlib import font_manager
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontEntry
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

from imbal.tables.formats.escaping import for_terminal

# Okabe and Ito's palette without its yellow, which is too faint on white.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#000000", "#E69F00", "#CC79A7", "#56B4E9")
LINE_COLOURS = (*COLOURS, "#808080")
DASHES = ("-", "--", ":", "-.")
MARKERS = "osD^v<>PX"
SCREEN_WIDTH = 9.0  # inches
SCREEN_TYPE = 9  # points
PRINT_TYPE = 8
SMALLEST_TYPE = 7  # that journals take
LETTER_WIDTH = 0.58  # on average, as a share of the type's size
HANDLE_CHARACTERS = 8  # that a legend's entry takes beside its name
MOST_LEVELS_AS_TICKS = 8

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
    """The look of a line. Each of the first 32 has its own pair of colour and dash, and neighbours differ in grey."""
    round_of_colours, colour = divmod(number, len(LINE_COLOURS))
    return {"color": LINE_COLOURS[colour], "linestyle": DASHES[(colour + round_of_colours) % len(DASHES)]}


def label(text: str, width: int = 60, lines: int = 3) -> str:
    """A user's text, wrapped and cut short."""
    return textwrap.fill(for_terminal(text), width, max_lines=lines, placeholder=" …")


def number_text(value: float, form: str = "g") -> str:
    """A number with a real minus sign."""
    return format(value, f"z{form}").replace("-", "−")


def full_width() -> float:
    """The inches that a figure may take: those of a screen, or of a journal's column."""
    return matplotlib.rcParams["figure.figsize"][0]


def letter_width(points: float | None = None) -> float:
    """The inches that a letter takes, in the usual type or in that of this size."""
    return LETTER_WIDTH * (points or matplotlib.rcParams["font.size"]) / 72


def letters_in(inches: float, points: float | None = None) -> int:
    return int(inches / letter_width(points))


def line_height() -> float:
    """The inches that a line of a list takes."""
    return 1.5 * matplotlib.rcParams["font.size"] / 72


def columns_for(count: int, narrowest: float, most: int = 4) -> int:
    """How many of these panels stand side by side, if each needs so many inches."""
    return max(1, min(count, most, int(full_width() / narrowest)))


def new_figure(height: float, width: float | None = None) -> Figure:
    """A figure that makes room for any label. That doubles the time to draw it, so those of each data set do not."""
    return Figure(figsize=(width or full_width(), height), layout="constrained")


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
    texts = [label(name, _legend_room(), lines=2) for name in names]
    figure.legend(handles, texts, loc="outside lower center", ncols=_legend_columns(names))


def legend_height(names: Sequence[str]) -> float:
    second_lines = sum(len(name) > _legend_room() for name in names)
    lines = rows_for(len(names), _legend_columns(names)) + second_lines
    return 0.15 + lines * line_height()


def _legend_room() -> int:
    return letters_in(full_width()) - HANDLE_CHARACTERS


def _legend_columns(names: Sequence[str]) -> int:
    longest_entry = HANDLE_CHARACTERS + max(len(name) for name in names)
    return columns_for(len(names), longest_entry * letter_width())


def logarithmic(axes: Axes, values: np.ndarray) -> None:
    """Make the horizontal axis logarithmic, with ticks at these positive values if they are few, or at round ones."""
    axes.set_xscale("log")
    decades = np.log10(values)
    if are_far_apart(decades):
        axes.set_xticks(np.unique(values))
    else:
        axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if np.ptp(decades) < 2.5 else (1,)))
    # The usual labels are formulas, which these figures do not parse.
    axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: _in_digits(value)))
    axes.xaxis.set_minor_formatter(NullFormatter())


def _in_digits(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else np.format_float_positional(value, 3, fractional=False, trim="-")


def are_far_apart(places: np.ndarray) -> bool:
    """Tell whether each of these places on an axis can have a tick of its own."""
    gaps = np.diff(np.unique(places))
    return len(gaps) < MOST_LEVELS_AS_TICKS and bool((gaps > np.ptp(places) / 12).all())


@contextmanager
def house_style(fonts: Fonts, print_width: float | None = None) -> Iterator[None]:
    """Give the figures that are drawn in the block imbal's look. With a width in inches, it is that for print."""
    entries = [entry for entry in fonts if entry]
    families = [fonts.cut_down.name, WHOLE_FONT]
    if fonts.chinese:
        families.append(fonts.chinese.name)
    settings: dict = {
        "font.family": families,  # are tried in this order
        "figure.figsize": (print_width or SCREEN_WIDTH, 1),  # each figure has a height of its own
        "font.size": PRINT_TYPE if print_width else SCREEN_TYPE,
        "axes.titlesize": "medium",
        "axes.titley": 1.0,  # or it is measured against every tick
        "text.parse_math": False,  # a label with $ stays text
        "axes.spines.top": False,
        "axes.spines.right": False,
        "legend.frameon": False,
        "legend.handlelength": 2.6,  # shows a dash
        "legend.handletextpad": 0.5,
        "legend.columnspacing": 1.2,
        "lines.linewidth": 1.0 if print_width else 1.5,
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

"""The fonts of the figures."""

import logging
import re
import string
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from fontTools import subset
from matplotlib import font_manager

WHOLE_FONT = "DejaVu Sans"
OWN_CHARACTERS = string.printable + "−–…±"
CHINESE_FONT_FILES = re.compile(r"NotoSans(CJK|SC)|SourceHanSans|wqy|PingFang|Hiragino Sans GB|msyh|simhei", re.I)
log = logging.getLogger(__name__)


def has_chinese(text: str) -> bool:
    return bool(re.search(r"[\u3000-\u9fff]", text))


@contextmanager
def fonts_for(text: str) -> Iterator[list[str]]:
    """Font families, to be tried in order.

    Each PDF cuts its font down to the letters that it uses, which takes longer than drawing it. So the first
    family is the usual font, cut down once.
    """
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        small = font_manager.FontEntry(str(Path(folder) / "font.ttf"), name=Path(folder).name, size="scalable")
        _save_cut_down(small.fname)
        font_manager.fontManager.ttflist.append(small)
        try:
            yield [small.name, WHOLE_FONT, *(_chinese_fonts() if has_chinese(text) else [])]
        finally:
            font_manager.fontManager.ttflist.remove(small)


def _save_cut_down(path: str) -> None:
    options = subset.Options(legacy_kern=True, glyph_names=True, notdef_outline=True)
    options.drop_tables += ["GSUB", "GPOS", "GDEF", "MATH", "FFTM"]
    with subset.load_font(str(font_manager.findfont(WHOLE_FONT)), options) as font:
        cutter = subset.Subsetter(options)
        cutter.populate(text=OWN_CHARACTERS)
        cutter.subset(font)
        font.save(path)


def _chinese_fonts() -> list[str]:
    """From the system's files, because matplotlib's cache may be older than the font."""
    files = sorted(filter(CHINESE_FONT_FILES.search, font_manager.findSystemFonts()), key=lambda f: "Bold" in f)
    if not files:
        log.warning("No Chinese font was found, so the figures show boxes. Install Noto Sans CJK.")
        return []
    font_manager.fontManager.addfont(files[0])
    return [font_manager.FontProperties(fname=files[0]).get_name()]

"""Drawing a report's figures into PNG and PDF files, on every core that it pays to use."""

import base64
import gc
import io
import logging
import multiprocessing
import re
import struct
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from multiprocessing.sharedctypes import SynchronizedArray
from pathlib import Path

import joblib
from matplotlib.figure import Figure

from imbal import processes
from imbal.errors import InputError
from imbal.progress import working
from imbal.report.figures.style import house_style
from imbal.results.run import NotStored

DPI = 150
MAKER = "imbal report"  # in each file's metadata
PICTURES_PER_PROCESS = 25  # fewer do not repay its start
WAITING, TAKEN, DRAWN = range(3)


@dataclass
class Picture:
    caption: str
    draw: Callable[[], Figure]  # must be picklable
    stem: Path  # of its two files
    why_not: str | None = None

    @property
    def png(self) -> Path:
        return self.stem.with_suffix(".png")

    @property
    def pdf(self) -> Path:
        return self.stem.with_suffix(".pdf")

    @property
    def address(self) -> str:
        return "data:image/png;base64," + base64.b64encode(self.png.read_bytes()).decode()

    @property
    def width(self) -> int:
        """In CSS pixels."""
        return round(100 * struct.unpack_from(">I", self.png.read_bytes(), 16)[0] / DPI)

    def save(self) -> None:
        figure, png, pdf = self.draw(), io.BytesIO(), io.BytesIO()
        figure.savefig(png, format="png", dpi=DPI, metadata={"Software": MAKER}, pil_kwargs={"compress_level": 3})
        figure.set_layout_engine(None)  # keep the layout that the PNG has
        figure.savefig(pdf, format="pdf", metadata={"Creator": MAKER})
        self.stem.parent.mkdir(parents=True, exist_ok=True)
        self.png.write_bytes(png.getvalue())
        self.pdf.write_bytes(pdf.getvalue())


@dataclass(frozen=True)
class Album:
    """Names the files of one run's pictures, and adds them to those of the whole report."""

    folder: Path
    facet: Sequence[str]
    pictures: list[Picture]

    def add(self, name: str, caption: str, draw: Callable[..., Figure], *arguments: object) -> Picture:
        stem = re.sub(r"\W+", "-", " ".join([name, *self.facet]))[:60].strip("-").lower() or "figure"
        taken = {picture.stem for picture in self.pictures}
        while self.folder / stem in taken:
            stem += "_"
        self.pictures.append(Picture(caption, partial(draw, *arguments), self.folder / stem))
        return self.pictures[-1]


def refuse_to_replace_others(pictures: Sequence[Picture]) -> None:
    for path in (path for picture in pictures for path in (picture.png, picture.pdf) if path.exists()):
        if (content := path.read_bytes()) and MAKER.encode() not in content:
            raise InputError(
                f"{path} is no figure of imbal's, and was left alone. Move it, or choose another --output."
            )


def draw_all(pictures: Sequence[Picture], all_text: str) -> None:
    """Each process takes the next picture that is waiting. Whatever a helper could not draw is tried here."""
    count = min(joblib.cpu_count(), len(pictures) // PICTURES_PER_PROCESS)
    states = multiprocessing.get_context("spawn").Array("b", len(pictures)) if count > 1 else None
    with working("Drawing figures", len(pictures)) as advance, house_style(all_text), _older_objects_frozen():
        if states is not None:
            _share_out(pictures, states, all_text, count, advance)
        for number, picture in enumerate(pictures):
            if states is None or states[number] != DRAWN:
                try:
                    picture.save()
                except NotStored as reason:
                    picture.why_not = str(reason)
                advance()


@contextmanager
def _older_objects_frozen() -> Iterator[None]:
    """Figures are full of cycles, and each collection of them would also walk all libraries and results."""
    gc.freeze()
    try:
        yield
    finally:
        gc.unfreeze()


def _share_out(
    pictures: Sequence[Picture], states: SynchronizedArray, all_text: str, count: int, advance: Callable[[], None]
) -> None:
    helpers = [processes.start(_help, pictures, states, all_text) for _ in range(count - 1)]
    told = 0
    for number, picture in enumerate(pictures):
        _draw_if_waiting(picture, states, number)
        while told < states[:].count(DRAWN):
            advance()
            told += 1
    for helper in helpers:
        helper.join()


def _help(pictures: Sequence[Picture], states: SynchronizedArray, all_text: str) -> None:
    logging.disable()  # the parent gives the same warnings
    with house_style(all_text), _older_objects_frozen():
        for number, picture in reversed(list(enumerate(pictures))):
            _draw_if_waiting(picture, states, number)


def _draw_if_waiting(picture: Picture, states: SynchronizedArray, number: int) -> None:
    with states.get_lock():
        if states[number] != WAITING:
            return
        states[number] = TAKEN
    with suppress(Exception):  # it is tried again, where its error can be told
        picture.save()
        states[number] = DRAWN

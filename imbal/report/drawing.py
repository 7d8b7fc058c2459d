"""Draw a report's pictures, on every core that it pays to use."""

import gc
import io
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any, NamedTuple

from joblib import cpu_count
from matplotlib.figure import Figure

from imbal.errors import InputError
from imbal.messages.progress import working
from imbal.report.figures.style import Fonts, fonts_for, house_style
from imbal.report.pictures import FIGURE, MAKER, Picture, signature
from imbal.system.pool import Pool, Worker, WorkerDied, as_completed
from imbal.system.processes import FOR_DRAWING, warm_up

SCREEN_DPI = 150
PRINT_DPI = 600  # as journals ask of a drawing that is no PDF
CSS_PIXELS_PER_INCH = 100
PICTURES_PER_PROCESS = 12  # fewer do not repay its start


class Drawing(NamedTuple):
    """The files of the picture with this number."""

    number: int
    png: bytes
    pdf: bytes
    width: int


Task = Callable[[], Drawing]


def draw_all(pictures: Sequence[Picture], all_text: str, print_width: float | None = None) -> None:
    """Draw the pictures and write their files. `all_text` has every letter that they may show.

    With a `print_width` in inches, they are made to be printed at that width.
    This process reads the results and writes the files, so a worker needs only what one picture shows.
    """
    count = min(cpu_count(), len(pictures) // PICTURES_PER_PROCESS)
    if count > 1:
        warm_up(FOR_DRAWING)
    drawn = partial(_in_workers, count=count) if count > 1 else _in_this_process
    with (
        working("Drawing figures", len(pictures)) as advance,
        fonts_for(all_text) as fonts,
        drawn(_tasks(pictures, fonts, print_width, advance)) as drawings,
    ):
        for drawing in drawings:
            picture = pictures[drawing.number]
            picture.png = drawing.png
            picture.width = drawing.width
            png_file, pdf_file = picture.files
            FIGURE.write(png_file, drawing.png)
            FIGURE.write(pdf_file, drawing.pdf)
            advance()


def draw_without_files(pictures: Sequence[Picture], all_text: str) -> None:
    """Draw a few pictures for a page that holds them, and needs nothing beside it."""
    with working("Drawing figures", len(pictures)) as advance, fonts_for(all_text) as fonts, house_style(fonts):
        for picture in pictures:
            figure = picture.draw(picture.gather())
            picture.png = _png(figure, SCREEN_DPI, MAKER)
            picture.width = _css_width(figure)
            advance()


def _tasks(
    pictures: Sequence[Picture], fonts: Fonts, print_width: float | None, advance: Callable[[], None]
) -> Iterator[Task]:
    """A task per picture whose data is stored. The others are told why they are not drawn."""
    from imbal.results.run import NotStored  # workers import this module, and should not wait for pandas

    for number, picture in enumerate(pictures):
        try:
            data = picture.gather()
        except NotStored as reason:
            picture.why_not = str(reason)
            advance()
            continue
        yield partial(_draw, number, picture.draw, data, signature(picture.files[0]), fonts, print_width)


def _draw(
    number: int, draw: Callable[[Any], Figure], data: object, maker: str, fonts: Fonts, print_width: float | None
) -> Drawing:
    pdf = io.BytesIO()
    dpi = PRINT_DPI if print_width else SCREEN_DPI
    with house_style(fonts, print_width):
        figure = draw(data)
        png = _png(figure, dpi, maker)
        figure.set_layout_engine(None)  # keep the layout that the PNG has
        figure.savefig(pdf, format="pdf", dpi=dpi, metadata={"Creator": maker})
    return Drawing(number, png, pdf.getvalue(), _css_width(figure))


def _png(figure: Figure, dpi: int, maker: str) -> bytes:
    png = io.BytesIO()
    figure.savefig(png, format="png", dpi=dpi, metadata={"Software": maker}, pil_kwargs={"compress_level": 3})
    return png.getvalue()


def _css_width(figure: Figure) -> int:
    return round(CSS_PIXELS_PER_INCH * figure.get_figwidth())


@contextmanager
def _in_this_process(tasks: Iterator[Task]) -> Iterator[Iterator[Drawing]]:
    gc.freeze()  # figures are full of cycles, and each collection would also walk all libraries and results
    try:
        yield (task() for task in tasks)
    finally:
        gc.unfreeze()


@contextmanager
def _in_workers(tasks: Iterator[Task], count: int) -> Iterator[Iterator[Drawing]]:
    with (
        Pool([Worker(FOR_DRAWING) for _ in range(count)]) as pool,
        as_completed((partial(_in_a_worker, pool, task) for task in tasks), count) as drawings,
    ):
        yield drawings


def _in_a_worker(pool: Pool[Worker], task: Task) -> Drawing:
    with pool.borrowed() as worker:
        worker.ensure_running()
        try:
            return worker.call(task)
        except WorkerDied as cause:
            raise InputError(f"a worker died while it drew a figure ({cause}). Choose fewer with --dataset.") from None

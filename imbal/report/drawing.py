"""Drawing a report's pictures through joblib, on every core that it pays to use."""

import gc
import io
import os
import signal
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from joblib import Parallel, cpu_count, delayed
from joblib.externals.loky import get_reusable_executor
from matplotlib.figure import Figure

from imbal.messages.progress import working
from imbal.report.figures.style import Fonts, fonts_for, house_style
from imbal.report.pictures import FIGURE, Picture, signature
from imbal.system import processes

DPI = 150
CSS_PIXELS_PER_INCH = 100
PICTURES_PER_PROCESS = 12  # fewer do not repay its start
SECONDS_BETWEEN_LOOKS = 0.2  # of a worker, at whether its parent still lives


class Drawing(NamedTuple):
    """The files of the picture with this number."""

    number: int
    png: bytes
    pdf: bytes
    width: int


def draw_all(pictures: Sequence[Picture], all_text: str) -> None:
    """Draw the pictures and write their files. `all_text` has every letter that they may show.

    This process reads the results and writes the files, so a worker needs only what one picture shows.
    """
    count = min(cpu_count(), len(pictures) // PICTURES_PER_PROCESS)
    with (
        working("Drawing figures", len(pictures)) as advance,
        fonts_for(all_text) as fonts,
        _in_processes(count) if count > 1 else _in_this_process() as parallel,
    ):
        for drawing in parallel(_tasks(pictures, fonts, advance)):
            picture = pictures[drawing.number]
            picture.png = drawing.png
            picture.width = drawing.width
            png_file, pdf_file = picture.files
            FIGURE.write(png_file, drawing.png)
            FIGURE.write(pdf_file, drawing.pdf)
            advance()


def _tasks(pictures: Sequence[Picture], fonts: Fonts, advance: Callable[[], None]) -> Iterator[object]:
    """A task per picture whose data is stored. The others are told why they are not drawn."""
    from imbal.results.run import NotStored  # workers import this module, and should not wait for pandas

    for number, picture in enumerate(pictures):
        try:
            data = picture.gather()
        except NotStored as reason:
            picture.why_not = str(reason)
            advance()
            continue
        yield delayed(_draw)(number, picture.draw, data, signature(picture.files[0]), fonts)


def _draw(number: int, draw: Callable[[Any], Figure], data: object, maker: str, fonts: Fonts) -> Drawing:
    png = io.BytesIO()
    pdf = io.BytesIO()
    with house_style(fonts):
        figure = draw(data)
        figure.savefig(png, format="png", dpi=DPI, metadata={"Software": maker}, pil_kwargs={"compress_level": 3})
        figure.set_layout_engine(None)  # keep the layout that the PNG has
        figure.savefig(pdf, format="pdf", metadata={"Creator": maker})
    width = round(CSS_PIXELS_PER_INCH * figure.get_figwidth())
    return Drawing(number, png.getvalue(), pdf.getvalue(), width)


@contextmanager
def _in_this_process() -> Iterator[Parallel]:
    gc.freeze()  # figures are full of cycles, and each collection would also walk all libraries and results
    try:
        yield Parallel(n_jobs=1, return_as="generator")
    finally:
        gc.unfreeze()


@contextmanager
def _in_processes(count: int) -> Iterator[Parallel]:
    """A joblib pool, whose workers end with the block."""
    parallel = Parallel(
        n_jobs=count,
        return_as="generator_unordered",
        batch_size=1,
        max_nbytes=None,  # no temporary files
        initializer=_set_up_worker,
        initargs=(os.getpid(),),
    )
    try:
        # With a safe path, a user's `random.py` in the working folder cannot stand in for Python's.
        with processes.environment({"PYTHONSAFEPATH": "1"}), parallel:
            with _ctrl_c_ignored():
                started = parallel([delayed(os.getpid)()])  # the first task starts the workers
            list(started)
            yield parallel
    finally:
        get_reusable_executor(reuse=True).shutdown(kill_workers=True)  # joblib would keep them for five minutes


@contextmanager
def _ctrl_c_ignored() -> Iterator[None]:
    """A process that is started in the block ignores Ctrl-C for good, so that only its parent answers it."""
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)


def _set_up_worker(parent: int) -> None:
    gc.freeze()
    gc.set_threshold(processes.ALLOCATIONS_PER_COLLECTION)
    threading.Thread(target=_end_with, args=(parent,), daemon=True).start()


def _end_with(parent: int) -> None:
    """End this worker if its parent is killed, which gives it another parent."""
    while os.getppid() == parent:
        time.sleep(SECONDS_BETWEEN_LOOKS)
    os._exit(1)

"""Calls into other people's code, and what is said when it raises."""

import random
import sysconfig
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from imbal.foreign.interfaces import is_from
from imbal.matrices import Matrix
from imbal.notes import one_line

_OWN_FOLDER = Path(__file__).parents[1]
_STANDARD_LIBRARY = Path(sysconfig.get_path("stdlib"))
_generators = threading.RLock()


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """For classes that draw from the global generators. The caller's own streams go on as if untouched."""
    with _generators:
        pythons, numpys = random.getstate(), np.random.get_state()
        random.seed(seed)
        np.random.seed(seed)
        try:
            yield
        finally:
            random.setstate(pythons)
            np.random.set_state(numpys)


def lend(X: Matrix, borrower: object) -> Matrix:
    """Methods share a fold's matrix, so code that might write to it gets a copy."""
    steps = hasattr(borrower, "steps")  # a pipeline hands it on to anyone
    careful = is_from(borrower, "sklearn", "imblearn") and getattr(borrower, "copy_X", True) and not steps
    return X if careful else X.copy()


def is_installed(file: Path) -> bool:
    """Whether the file is Python's own, or lies where packages are installed."""
    return file.is_relative_to(_STANDARD_LIBRARY) or not {"site-packages", "dist-packages"}.isdisjoint(file.parts)


def what_failed(error: BaseException) -> str:
    """The error in one line, with the last place in the user's own files that it passed."""
    said = one_line(f"{type(error).__name__}: {error}")
    for frame in reversed(_frames(error)):
        file = Path(frame.filename)
        if file.suffix == ".py" and file.is_absolute() and not (is_installed(file) or file.is_relative_to(_OWN_FOLDER)):
            return f"{said} ({one_line(file.name)}, line {frame.lineno})"
    return said


def whole_traceback(error: BaseException) -> str:
    told = traceback.TracebackException.from_exception(error)
    told.stack = traceback.StackSummary.from_list(_frames(error))
    return "".join(told.format())


def _frames(error: BaseException) -> list[traceback.FrameSummary]:
    """Code that was pickled whole has lost its file's name, which its module still knows."""
    frames = []
    for frame, line in traceback.walk_tb(error.__traceback__):
        file = frame.f_code.co_filename
        known = frame.f_globals.get("__file__") if file == "<dynamic-code>" else None
        frames.append(traceback.FrameSummary(known or file, line, frame.f_code.co_name))
    return frames

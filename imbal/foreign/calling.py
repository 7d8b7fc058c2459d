"""Calls into other people's code, and what is said when it raises."""

import random
import sysconfig
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from imbal.arrays.matrices import Matrix
from imbal.foreign.interfaces import is_from
from imbal.messages.notes import one_line

_OWN_FOLDER = Path(__file__).parents[1]
_STANDARD_LIBRARY = Path(sysconfig.get_path("stdlib"))
_generators = threading.RLock()


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """Seed the global generators, for classes that draw from them. The caller's streams go on as if untouched."""
    with _generators:
        python_state = random.getstate()
        numpy_state = np.random.get_state()
        random.seed(seed)
        np.random.seed(seed)
        try:
            yield
        finally:
            random.setstate(python_state)
            np.random.set_state(numpy_state)


def copy_unless_safe(X: Matrix, estimator: object) -> Matrix:
    """Give the matrix, or a copy to code that might write to it, since methods share a fold's."""
    leaves_input_alone = is_from(estimator, "sklearn", "imblearn") and getattr(estimator, "copy_X", True)
    is_pipeline = hasattr(estimator, "steps")  # it hands the matrix on to anyone
    return X if leaves_input_alone and not is_pipeline else X.copy()


def is_installed(file: Path) -> bool:
    """Tell whether the file is Python's own, or lies where packages are installed."""
    return file.is_relative_to(_STANDARD_LIBRARY) or not {"site-packages", "dist-packages"}.isdisjoint(file.parts)


def what_failed(error: BaseException) -> str:
    """Word the error in one line, with the last place in the user's own files that it passed."""
    message = one_line(f"{type(error).__name__}: {error}")
    for frame in reversed(_frames(error)):
        file = Path(frame.filename)
        if file.suffix == ".py" and file.is_absolute() and not (is_installed(file) or file.is_relative_to(_OWN_FOLDER)):
            return f"{message} ({one_line(file.name)}, line {frame.lineno})"
    return message


def whole_traceback(error: BaseException) -> str:
    exception = traceback.TracebackException.from_exception(error)
    exception.stack = traceback.StackSummary.from_list(_frames(error))
    return "".join(exception.format())


def _frames(error: BaseException) -> list[traceback.FrameSummary]:
    """List the error's frames. Code that was pickled whole has lost its file's name, but its module knows it."""
    frames = []
    for frame, line in traceback.walk_tb(error.__traceback__):
        file = frame.f_code.co_filename
        known = frame.f_globals.get("__file__") if file == "<dynamic-code>" else None
        frames.append(traceback.FrameSummary(known or file, line, frame.f_code.co_name))
    return frames

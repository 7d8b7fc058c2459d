"""Compile kernels, and keep them in numba's cache."""

import hashlib
import logging
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from pickle import UnpicklingError
from typing import Any

import numba
import numpy as np
from numba.core import event
from numba.extending import overload

from imbal.messages.progress import working
from imbal.trees.nodes import NODE

log = logging.getLogger(__name__)

SIBLING_IMPORT = re.compile(rb"^from imbal\.trees\.(\w+) import", re.MULTILINE)

_KERNEL: dict[str, Any] = {"nogil": True, "error_model": "numpy"}
# For the functions that kernels call. They are never called from Python, so they need no wrappers.
_HELPER: dict[str, Any] = {"error_model": "numpy", "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
helper: Any = numba.njit(**_HELPER)
# For those that allocate nothing. Counting references to their arrays would double a tree's time.
_INNER = _HELPER | {"_nrt": False, "forceinline": True}
inner: Any = numba.njit(**_INNER)
# For a tight loop of such a function. Inside a large one, it would find no registers left.
apart: Any = numba.njit(**_INNER | {"forceinline": False})
# For the outer layers. Compiled on its own, each would optimise all the code below it once more.
pasted: Any = numba.njit(**_HELPER, inline="always")
# Indices are unsigned in the inner loops, which spares numba its check for negative ones.
index: Any = np.uint64
signed: Any = np.int64


def reads(dtype: Any, dimensions: int = 1) -> Any:
    """An array argument. Read-only in the signature, so that one compilation serves both kinds."""
    return numba.types.Array(dtype, dimensions, "C", readonly=True)


def writes(dtype: Any, dimensions: int = 1) -> Any:
    return numba.types.Array(dtype, dimensions, "C")


NODES = reads(numba.from_dtype(NODE))


def kernel(*arguments: Any) -> Callable[[Callable], Any]:
    """Compile a function for these argument types now, or load it from the disk cache."""

    def compile_now(function: Callable) -> Any:
        with working("Compiling the trees"):
            compiled = _through_cache(function, arguments) or _without_cache(function, arguments)
        compiled.disable_compile()
        return compiled

    return compile_now


def _through_cache(function: Callable, arguments: tuple) -> Any:
    """Load a kernel, or compile and save it. Give None if there is no cache to read."""
    try:
        # numba notices edits to a kernel's own file alone, but it names the cached files after the kernel.
        function.__qualname__ = f"{function.__name__}_{_digest(Path(function.__code__.co_filename))}"
        compiled = numba.njit(cache=True, **_KERNEL)(function)
    except (RuntimeError, OSError):  # numba found no folder that it may write to
        return None
    try:
        with event.install_listener("numba:compile", _Notice()):
            compiled.compile(arguments)
    except (OSError, EOFError, UnpicklingError):  # the folder is read-only or full, or a file in it was cut short
        _warn_of_no_cache()
    return compiled if compiled.signatures else None  # a kernel that could not be saved still works


@cache
def _digest(file: Path) -> str:
    """Hash a file of kernels together with those that it imports from this package."""
    source = file.read_bytes()
    imported = [_digest(file.with_stem(name.decode())) for name in SIBLING_IMPORT.findall(source)]
    return hashlib.sha256(source + "".join(imported).encode()).hexdigest()[:12]


def _without_cache(function: Callable, arguments: tuple) -> Any:
    _warn_of_no_cache()
    compiled = numba.njit(**_KERNEL)(function)
    compiled.compile(arguments)
    return compiled


def on_demand(*arguments: Any) -> Callable[[Callable], Callable[[], Any]]:
    """For kernels that share a file but not their users: the name becomes a function that returns the kernel."""
    return lambda function: cache(lambda: kernel(*arguments)(function))


def on_first_call(function: Callable) -> Callable:
    """A kernel for the types of its first arguments. For named tuples that one caller builds, always alike."""
    compiled = None

    def call(*arguments: Any) -> Any:
        nonlocal compiled
        compiled = compiled or kernel(*map(numba.typeof, arguments))(function)
        return compiled(*arguments)

    return call


def by_type(choices: dict[type, Any]) -> Any:
    """One of these inner functions, chosen while compiling by the named tuple that is its first argument."""

    def chosen(*arguments: Any) -> Any:
        return choices[type(arguments[0])](*arguments)

    @overload(chosen, jit_options=_INNER, strict=False)
    def choose(*arguments: Any) -> Callable:
        return choices[arguments[0].instance_class].py_func

    return chosen


class _Notice(event.Listener):
    def on_start(self, event: Any) -> None:
        _announce()

    def on_end(self, event: Any) -> None:
        pass


@cache
def _announce() -> None:
    log.info("Compiling the trees. This takes some seconds, once per install.")


@cache
def _warn_of_no_cache() -> None:
    log.warning("The compiled trees cannot be kept. To compile only once, set NUMBA_CACHE_DIR to a writable folder.")

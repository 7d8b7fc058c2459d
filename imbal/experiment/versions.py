"""The code and the libraries that a result depends on."""

import hashlib
import platform
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

from imbal import __version__

LIBRARIES = ("numpy", "scipy", "pandas", "scikit-learn", "imbalanced-learn", "numba", "rjieba")
PACKAGE = Path(__file__).parents[1]
# imbal imports its own modules in this one way, which a test checks. Parsing them all would slow every start.
OWN_IMPORT = re.compile(r"^ *from (imbal[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)


@cache
def library_versions() -> dict[str, str]:
    python = ".".join(platform.python_version_tuple()[:2])
    return {"python": python} | {name: version(name) for name in LIBRARIES}


def versions(packages: Iterable[str] = ()) -> dict[str, str]:
    """The versions of imbal, of its libraries, and of those among `packages` that are installed."""
    code = code_hash(frozenset(["imbal.experiment.training.fitting", "imbal.methods.catalogue"]))
    found = {"imbal": __version__, "imbal's code": code} | library_versions()
    for name in sorted(set(packages) - set(found)):
        with suppress(PackageNotFoundError):
            found[name] = version(name)
    return found


@cache
def code_hash(modules: frozenset[str]) -> str:
    """A hash of these modules of imbal, and of all that they import from it."""
    digest = hashlib.sha256()
    for file in sorted(files_behind(modules), key=Path.as_posix):
        digest.update(_source(file).encode())
    return digest.hexdigest()[:16]


def files_behind(modules: Iterable[str]) -> set[Path]:
    """The source files of these modules of imbal, and of all that they import from it."""
    files = set()
    waiting = [file for module in modules for file in _files_of(module)]
    while waiting:
        file = waiting.pop()
        if file not in files:
            files.add(file)
            waiting += _imported_by(file)
    return files


@cache
def _imported_by(file: Path) -> list[Path]:
    modules = []
    for module, names in OWN_IMPORT.findall(_source(file)):
        modules.append(module)
        modules += [f"{module}.{name}" for name in re.findall(r"\w+", names)]  # each name may be a module
    return [file for module in modules for file in _files_of(module)]


def _files_of(module: str) -> Iterator[Path]:
    """A module's source, if it is one.

    The trees load their kernels by name, so they count as a whole. The root holds only names and the version.
    """
    path = PACKAGE.joinpath(*module.split(".")[1:])
    if module.startswith("imbal.trees"):
        yield from (PACKAGE / "trees").glob("*.py")
    elif module != "imbal":
        yield from (file for file in (path.with_suffix(".py"), path / "__init__.py") if file.is_file())


@cache
def _source(file: Path) -> str:
    return file.read_text("utf-8")  # as text, so that line endings do not count

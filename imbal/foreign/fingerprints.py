"""Find and hash the code that a user's class or object depends on, so that an edit makes its cells run again."""

import ast
import hashlib
import importlib.util
import io
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from importlib import metadata
from importlib.machinery import PathFinder
from pathlib import Path
from types import FunctionType
from typing import Any, NamedTuple

import cloudpickle

from imbal.foreign.calling import is_installed

OWN = ("imbal", "__main__", *sys.stdlib_module_names)
RELIED_ON = ("numpy", "scipy", "pandas", "sklearn", "imblearn", "numba")  # their versions are in every key


class Code(NamedTuple):
    """The code that a config imports."""

    files: dict[str, Path]  # by module: those that belong to no installed distribution
    packages: dict[str, str]  # the version of each distribution that is imported

    def sources(self) -> dict[str, bytes]:
        """Each source file, by the path at which it could be imported."""
        sources = {}
        for module, file in self.files.items():
            if file.suffix == ".py":
                ending = "/__init__.py" if file.stem == "__init__" else ".py"
                sources[module.replace(".", "/") + ending] = file.read_bytes()
        return sources

    @property
    def digest(self) -> str:
        sources = sorted((name, short_hash(file.read_bytes())) for name, file in self.files.items())
        return short_hash(repr((sources, sorted(self.packages.items()))).encode())


def short_hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


def code_behind(modules: Iterable[str]) -> Code:
    """The code that these modules import, inside functions too, as far as installed distributions. Nothing is run."""
    code = Code({}, {})
    seen = set()
    waiting = list(modules)
    while waiting:
        name = waiting.pop()
        top = name.partition(".")[0]
        if name in seen or top in (*OWN, *RELIED_ON, ""):
            continue
        seen.add(name)
        waiting.append(name.rpartition(".")[0])  # importing a module runs its package too
        file = file_of(name)
        if file is None:
            continue
        if is_installed(file) and _distributions(top):
            code.packages.update(_distributions(top))
        else:
            code.files[name] = file
            waiting += _imported_by(name, file)
    return code


def file_of(name: str) -> Path | None:
    """The file of a module, or None if it has none. Nothing is imported."""
    origin = getattr(sys.modules[name], "__file__", None) if name in sys.modules else _origin_of(name)
    return Path(origin) if origin and Path(origin).is_file() else None


def _origin_of(name: str) -> str | None:
    """Search level by level, because importlib would import the packages above a module to find it."""
    top, *rest = name.split(".")
    try:
        spec = importlib.util.find_spec(top)
    except (ImportError, ValueError):
        return None
    for part in rest:
        if spec is None or not spec.submodule_search_locations:
            return None
        spec = PathFinder.find_spec(f"{spec.name}.{part}", list(spec.submodule_search_locations))
    return spec.origin if spec else None


@cache
def _distributions(package: str) -> dict[str, str]:
    """The version of each distribution that provides the package, by its name."""
    try:
        return {metadata.distribution(package).name: metadata.version(package)}
    except metadata.PackageNotFoundError:  # the search through all of them takes a while
        return {name: metadata.version(name) for name in metadata.packages_distributions().get(package, [])}


def _imported_by(name: str, file: Path) -> Iterator[str]:
    """The names that a module imports. Some may turn out to be no modules."""
    package = name if file.stem == "__init__" else name.rpartition(".")[0]
    with suppress(SyntaxError, ValueError, ImportError):  # compiled code, or code that could not be imported either
        for node in ast.walk(ast.parse(file.read_bytes())):
            match node:
                case ast.Import(aliases):
                    yield from (alias.name for alias in aliases)
                case ast.ImportFrom(module, aliases, level):
                    base = importlib.util.resolve_name("." * level + (module or ""), package)
                    yield from (f"{base}.{alias.name}" for alias in aliases)
                case ast.Call(function, [ast.Constant(str(imported)), *_]) if "import" in ast.unparse(function):
                    yield imported


def pickled_with_modules(thing: object) -> tuple[bytes, set[str]]:
    """An object as workers get it, and the modules of the classes and functions in it."""
    modules = set[str]()

    class Recorder(cloudpickle.Pickler):
        def reducer_override(self, part: Any) -> Any:
            if isinstance(part, type):
                modules.update(ancestor.__module__ for ancestor in part.__mro__)
            elif isinstance(part, FunctionType):
                modules.add(part.__module__ or "")
            return super().reducer_override(part)

    buffer = io.BytesIO()
    Recorder(buffer).dump(thing)
    return buffer.getvalue(), modules

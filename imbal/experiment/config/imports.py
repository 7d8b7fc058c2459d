"""Classes by import path, a user's own beside the config among them."""

import hashlib
import importlib
import sys
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType

from sklearn.base import BaseEstimator, ClassifierMixin, ClusterMixin, OutlierMixin, RegressorMixin

from imbal.errors import suggest

PINNED_PACKAGES = ("sklearn", "imblearn", "imbal")  # their versions are in every cell's key already


class Importer:
    def __init__(self, folder: Path) -> None:
        self._folder = folder.resolve()
        self._found: dict[str, tuple[ModuleType, str]] = {}

    def find(self, path: str, sampler: bool) -> tuple[type, str]:
        """The class and a fingerprint of its code. Raises ValueError for anything else, without calling it."""
        module_name, _, name = path.rpartition(".")
        if "__main__" in module_name.split(".")[1:]:
            raise ValueError(f"'{path}' is in a program, which importing would run. Name a class in a module.")
        if module_name not in self._found:
            self._found[module_name] = self._import(module_name)
        module, code = self._found[module_name]
        if not hasattr(module, name):
            raise ValueError(f"{module_name} has no '{name}'. {suggest(name, dir(module))}")
        found = getattr(module, name)
        if not (isinstance(found, type) and (hasattr(found, "fit_resample") if sampler else _classifies(found))):
            wanted = "sampler class, with fit_resample" if sampler else "classifier class, with fit and predict"
            raise ValueError(f"'{path}' is not a {wanted}, so it was not called.")
        return found, code + _code_of_ancestors(found)

    def _import(self, name: str) -> tuple[ModuleType, str]:
        """Modules beside the config are not left in sys.modules.

        So an edit is seen by the next run in this process, and cloudpickle sends their classes whole
        to workers and into model files, which then need no copy of the file.
        """
        before = set(sys.modules)
        try:
            with _first_on_path(self._folder):
                module = importlib.import_module(name)
        except Exception as error:  # a user's module can fail in any way
            mend = "Install its package, or put the file beside the config, or correct it."
            raise ValueError(f"could not import {name} ({type(error).__name__}: {error}). {mend}") from error
        finally:
            beside = sorted(new for new in set(sys.modules) - before if self._is_beside(new))
            local = [sys.modules.pop(new) for new in beside]
        return module, "".join(map(_file_hash, local))

    def _is_beside(self, name: str) -> bool:
        module, top = sys.modules[name], self._folder / name.partition(".")[0]
        places = [getattr(module, "__file__", None) or "", *getattr(module, "__path__", ())]
        own = any(Path(place) == top.with_suffix(".py") or Path(place).is_relative_to(top) for place in places)
        return own and top.name not in PINNED_PACKAGES


@contextmanager
def _first_on_path(folder: Path) -> Iterator[None]:
    # Bytecode is checked by size and whole seconds, so it could hide a quick, small edit.
    wrote_bytecode, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    sys.path.insert(0, str(folder))
    importlib.invalidate_caches()
    try:
        yield
    finally:
        sys.path.remove(str(folder))
        sys.dont_write_bytecode = wrote_bytecode


def _classifies(found: type) -> bool:
    if issubclass(found, RegressorMixin | ClusterMixin | OutlierMixin):
        return False
    if issubclass(found, BaseEstimator) and found.__module__.startswith("sklearn."):
        return issubclass(found, ClassifierMixin)
    return hasattr(found, "fit") and hasattr(found, "predict")


def _code_of_ancestors(found: type) -> str:
    """The versions and source files of the installed modules that define the class."""
    parts = []
    for ancestor in found.__mro__:
        package = ancestor.__module__.partition(".")[0]
        if package not in (*PINNED_PACKAGES, *sys.stdlib_module_names) and ancestor.__module__ in sys.modules:
            version = getattr(sys.modules.get(package), "__version__", "")
            parts.append(f"{version}{_file_hash(sys.modules[ancestor.__module__]) or uuid.uuid4()}")
    return "".join(parts)


def _file_hash(module: ModuleType) -> str:
    """Empty for code without a file, as in a notebook. Its cells are never taken from an earlier run."""
    file = Path(getattr(module, "__file__", None) or "")
    return hashlib.sha256(file.read_bytes()).hexdigest()[:16] if file.is_file() else ""

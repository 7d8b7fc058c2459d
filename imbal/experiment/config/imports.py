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

from imbal import _IMPORTED_AT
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
        return found, code + self._code_of_ancestors(found)

    def _import(self, name: str) -> tuple[ModuleType, str]:
        """Modules beside the config are read afresh, and are not left in sys.modules.

        So an edit is seen by the next run in this process, and cloudpickle sends their classes whole
        to workers and into model files, which then need no copy of the file.
        """
        stems = {path.stem for path in self._folder.iterdir()}
        stale = [old for old in list(sys.modules) if old.partition(".")[0] in stems and self._is_beside(old)]
        callers_own = {old: sys.modules.pop(old) for old in stale}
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
            sys.modules.update(callers_own)
        for fresh in local:
            if fresh.__name__ in callers_own:  # cloudpickle would send the name, and so the caller's older copy
                fresh.__name__ += "_afresh"
        return module, "".join(map(_file_hash, local))

    def _is_beside(self, name: str) -> bool:
        module, top = sys.modules[name], self._folder / name.partition(".")[0]
        places = [getattr(module, "__file__", None) or "", *getattr(module, "__path__", ())]
        own = any(Path(place) == top.with_suffix(".py") or Path(place).is_relative_to(top) for place in places)
        return own and top.name not in (*PINNED_PACKAGES, "__main__")

    def _code_of_ancestors(self, found: type) -> str:
        """The versions and source files of the installed modules that define the class."""
        parts = []
        for name in (ancestor.__module__ for ancestor in found.__mro__):
            package = name.partition(".")[0]
            foreign = package not in (*PINNED_PACKAGES, *sys.stdlib_module_names)
            if foreign and name in sys.modules and not self._is_beside(name):
                version = getattr(sys.modules.get(package), "__version__", "")
                parts.append(f"{version}{_loaded_code(sys.modules[name])}")
        return "".join(parts)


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


def _loaded_code(module: ModuleType) -> str:
    """New each time if there is no file, as in a notebook, or if the file may be newer than the code in memory."""
    file = _file_of(module)
    return _file_hash(module) if file.is_file() and file.stat().st_mtime < _IMPORTED_AT else str(uuid.uuid4())


def _file_hash(module: ModuleType) -> str:
    file = _file_of(module)
    return hashlib.sha256(file.read_bytes()).hexdigest()[:16] if file.is_file() else ""


def _file_of(module: ModuleType) -> Path:
    return Path(getattr(module, "__file__", None) or "")

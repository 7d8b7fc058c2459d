"""Classes and functions by import path, a user's own beside the config among them."""

import importlib
import sys
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType
from typing import Any

from imbal import _IMPORTED_AT
from imbal.errors import suggest
from imbal.foreign.calling import is_installed, what_failed
from imbal.foreign.fingerprints import OWN, RELIED_ON, Code, code_behind, file_of, pickled_with_modules, short_hash

# What importing a module has brought with it, which a second import in this process would not show.
_brought_by: dict[str, set[str]] = defaultdict(set)


class Importer:
    """Imports what one config names, and records all the code that this rests on."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()
        self.code = Code({}, {})  # of all that was asked for
        self._modules: dict[str, tuple[ModuleType, str]] = {}

    def find(self, path: str) -> tuple[Any, str]:
        """Give what is at the path, uncalled, and a fingerprint of its code. Raise a ValueError if nothing is."""
        module_name, _, name = path.rpartition(".")
        if "__main__" in module_name.split(".")[1:]:
            raise ValueError(f"'{path}' is in a program, which importing would run. Name a class in a module.")
        if module_name not in self._modules:
            self._modules[module_name] = self._import(module_name)
        module, digest = self._modules[module_name]
        if not hasattr(module, name):
            raise ValueError(f"{module_name} has no '{name}'. {suggest(name, dir(module))}")
        found = getattr(module, name)
        has_no_file = module_name == "__main__" or not getattr(module, "__file__", None)  # as in a notebook
        if has_no_file:
            return found, self.fingerprint(found)
        return found, digest + _installed_source(found)

    def function(self, path: str) -> Callable[..., Any]:
        found, _ = self.find(path)
        if isinstance(found, type) or not callable(found):
            raise ValueError(f"'{path}' is not a function, so it was not called.")
        return found

    def fingerprint(self, thing: object) -> str:
        """Hash an object that a Python caller has made: its state, and the code of all that is in it."""
        try:
            pickled, modules = pickled_with_modules(thing)
        except Exception as error:  # an object can refuse in any way
            raise ValueError(f"it cannot be pickled, so no worker can get it ({what_failed(error)}).") from error
        return short_hash(pickled) + self._recorded(code_behind(modules))

    def _recorded(self, code: Code) -> str:
        self.code.files.update(code.files)
        self.code.packages.update(code.packages)
        return code.digest

    def _import(self, name: str) -> tuple[ModuleType, str]:
        """Import a module. Those beside the config are read afresh, as are the user's others if one was edited."""
        stems = {path.stem for path in self.folder.iterdir()}
        beside = [old for old in list(sys.modules) if old.partition(".")[0] in stems and self._is_beside(old)]
        module, code = self._import_afresh(name, beside)
        elsewhere = [file for local, file in code.files.items() if local in sys.modules and local not in beside]
        if any(file.stat().st_mtime >= _IMPORTED_AT for file in elsewhere):
            module, code = self._import_afresh(name, {*beside, *code.files})
        return module, self._recorded(code)

    def _import_afresh(self, name: str, afresh: Collection[str]) -> tuple[ModuleType, Code]:
        """Import a module, and leave nothing that was read afresh in sys.modules.

        So an edit is seen by the next run in this process, and cloudpickle sends its classes whole
        to workers and into model files, which then need no copy of the file.
        """
        callers_own = {old: sys.modules.pop(old) for old in afresh if old in sys.modules}
        before = set(sys.modules)
        try:
            with _first_on_path(self.folder):
                module = importlib.import_module(name)
                _brought_by[name] |= {new for new in set(sys.modules) - before if _is_users_own(new)}
                return module, code_behind([name, *_brought_by[name]])
        except (Exception, SystemExit) as error:  # a user's module can fail in any way
            mend = "Install its package, or put the file beside the config, or correct it."
            raise ValueError(f"could not import {name} ({what_failed(error)}). {mend}") from error
        finally:
            for new in [new for new in set(sys.modules) - before if new in afresh or self._is_beside(new)]:
                fresh = sys.modules.pop(new)
                if new in callers_own:  # cloudpickle would send the name, and so the caller's older copy
                    fresh.__name__ += "_afresh"
            sys.modules.update(callers_own)

    def _is_beside(self, name: str) -> bool:
        module = sys.modules[name]
        top = self.folder / name.partition(".")[0]
        places = [getattr(module, "__file__", None) or ""]
        if not places[0] and isinstance(module, ModuleType):
            places += list(vars(module).get("__path__", ()))
        is_there = any(Path(place) == top.with_suffix(".py") or Path(place).is_relative_to(top) for place in places)
        return is_there and top.name not in ("imbal", "__main__", *RELIED_ON)


def _is_users_own(name: str) -> bool:
    file = file_of(name)
    return file is not None and not is_installed(file)


def _installed_source(found: object) -> str:
    """Hash the files that define a class, which someone may have edited where they are installed."""
    modules = [ancestor.__module__ for ancestor in getattr(found, "__mro__", ())]
    files = [file_of(name) for name in modules if name in sys.modules and name.split(".")[0] not in (*OWN, *RELIED_ON)]
    return "".join(short_hash(file.read_bytes()) for file in files if file and is_installed(file))


@contextmanager
def _first_on_path(folder: Path) -> Iterator[None]:
    # Bytecode is checked by size and whole seconds, so it could hide a quick, small edit.
    old_setting = sys.dont_write_bytecode
    sys.dont_write_bytecode = True
    sys.path.insert(0, str(folder))
    importlib.invalidate_caches()
    try:
        yield
    finally:
        sys.path.remove(str(folder))
        sys.dont_write_bytecode = old_setting

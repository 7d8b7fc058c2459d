"""The code and the libraries that a cell's result depends on."""

import hashlib
import platform
from functools import cache
from importlib.metadata import version
from pathlib import Path

from imbal import __version__

LIBRARIES = ("numpy", "scipy", "pandas", "scikit-learn", "imbalanced-learn", "numba", "rjieba")
COMPUTING_CODE = ("trees/*.py", "features/*.py", "methods/**/*.py", "metrics.py", "experiment/cell.py")
BUILDING_CODE = ("experiment/config/parts.py", "experiment/config/variants.py")


@cache
def versions() -> dict[str, str]:
    package, code = Path(__file__).parent.parent, hashlib.sha256()
    for pattern in (*COMPUTING_CODE, *BUILDING_CODE):
        for file in sorted(package.glob(pattern), key=Path.as_posix):
            code.update(file.read_text("utf-8").encode())  # as text, so that line endings do not count
    own = {"imbal": __version__, "imbal's code": code.hexdigest()[:16]}
    python = ".".join(platform.python_version_tuple()[:2])
    return own | {"python": python} | {name: version(name) for name in LIBRARIES}

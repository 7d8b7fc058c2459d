"""imbal: an experiment runner for class-imbalanced classification.

The names in `__all__` are the whole public interface. The subpackages may change in any release.
"""

import time
from importlib import import_module
from typing import Any

__version__ = "0.4.0"
_IMPORTED_AT = time.time()  # a source file that is newer may differ from the code in memory

# Imported on first use, so that `imbal --help` does not wait for scikit-learn. __init__.pyi lists them too.
_HOMES = {
    **dict.fromkeys(["run", "compare", "fit", "load"], "imbal.api"),
    "Results": "imbal.api.results",
    **dict.fromkeys(["dataset", "SplitDataset"], "imbal.api.rows_and_splits"),
    "describe": "imbal.api.describing",
    "resample": "imbal.api.resampling",
    "Description": "imbal.tables.description",
    "Model": "imbal.models.model",
    "Evaluation": "imbal.models.monitoring.evaluation",
    **dict.fromkeys(["InputError", "GoalNotKept"], "imbal.errors"),
    **dict.fromkeys(
        ["RUSOnce", "RUSMultiple", "RUSReplacement", "ARIRF", "MixedEnsemble", "ATTB", "MatchingClustering"],
        "imbal.estimators.of_papers",
    ),
    "Blend": "imbal.models.blend_estimator",
    "AdjustmentWarning": "imbal.messages.notes",
}
__all__ = list(_HOMES)

# Python binds a subpackage's name here when it is first imported, and `compare` is to be the function.
import_module("imbal.compare")
del globals()["compare"]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'imbal' has no attribute '{name}'")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]

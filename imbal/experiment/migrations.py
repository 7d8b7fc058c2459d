"""Unpickling a model whose classes have moved since it was saved."""

import io
import pickle
from typing import Any

# From a module's name in old model files to its name now.
MOVED_MODULES = {
    "_loss": "sklearn._loss._loss",  # scikit-learn 1.6 pickled gradient boosting's loss under a bare name
}


class _Unpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        return super().find_class(MOVED_MODULES.get(module, module), name)


def unpickled(content: bytes) -> Any:
    return _Unpickler(io.BytesIO(content)).load()

"""Plain data to JSON and arrays, and back. Nothing but the kinds named here can come out of a file."""

import io
import pickle
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from dataclasses import fields, is_dataclass
from pathlib import Path
from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin

import cloudpickle
import numpy as np
from scipy import sparse

from imbal.datasets.drift import profile
from imbal.datasets.schema import ColumnSchema, Notation, Schema
from imbal.deciding import calibration
from imbal.deciding.decision import DecisionRule
from imbal.deciding.score_histogram import ScoreHistogram
from imbal.features import SparseEncoder, category_levels, category_pairs, cycles, free_text, target_encoding
from imbal.features.cross_fitting import Regression
from imbal.features.tabular import TableEncoder
from imbal.features.text import TextEncoder
from imbal.foreign.interfaces import is_from
from imbal.models.fitted_model import FittedModel
from imbal.models.monitoring.sketch import CountSketch
from imbal.predictors import combination, forests, instance_based, linear, untrained, wrappers
from imbal.predictors.foreign import Pickled
from imbal.trees.symmetric import SymmetricTrees
from imbal.trees.trees import NODE, Trees

# The names and the classes' fields are the format. A class may be renamed or moved; they may not.
KINDS: dict[str, type] = {
    "model": FittedModel,
    "schema": Schema,
    "column": ColumnSchema,
    "notation": Notation,
    "table encoder": TableEncoder,
    "text encoder": TextEncoder,
    "sparse encoder": SparseEncoder,
    "levels": category_levels.Levels,
    "code number": category_levels.CodeNumber,
    "class shares": target_encoding.TargetEncoder,
    "joint score": category_pairs.JointScore,
    "pair of levels": category_pairs.Pair,
    "cycle": cycles.Cycle,
    "time between": cycles.TimeBetween,
    "text score": free_text.TextScore,
    "vocabulary": free_text.Vocabulary,
    "regression": Regression,
    "profile": profile.Profile,
    "numbers": profile.Numbers,
    "categories": profile.Categories,
    "score bands": ScoreHistogram,
    "sketch": CountSketch,
    "trees": Trees,
    "symmetric trees": SymmetricTrees,
    "forest": forests.Forest,
    "boosted trees": forests.BoostedTrees,
    "linear": linear.Linear,
    "gaussian bayes": linear.GaussianBayes,
    "kernel": instance_based.Kernel,
    "neighbours": instance_based.Neighbours,
    "always": untrained.ConstantScores,
    "mean vote": untrained.MeanVote,
    "combination": combination.Combination,
    "committee": combination.MedianEnsemble,
    "stack": combination.Stack,
    "axes": wrappers.Axes,
    "projection": wrappers.Projection,
    "feature subset": wrappers.FeatureSubset,
    "filled": wrappers.Densified,
    "widened": wrappers.PaddedClasses,
    "ruled": wrappers.WithDecisionRule,
    "rule": DecisionRule,
    "sigmoid": calibration.Sigmoid,
    "isotonic": calibration.Isotonic,
    "temperature scaling": calibration.TemperatureScaling,
}
NAMES = {kind: name for name, kind in KINDS.items()}


class Writer:
    """Turns parts into what JSON can hold. Their arrays and pickles go to `members`, and are named in their place."""

    def __init__(self) -> None:
        self.members: dict[str, bytes] = {}

    def encoded(self, value: Any) -> Any:
        if type(value) in NAMES:
            inner = {field.name: self.encoded(getattr(value, field.name)) for field in fields(value)}
            return {"is": NAMES[type(value)]} | inner
        match value:
            case np.ndarray():
                buffer = io.BytesIO()
                np.save(buffer, value, allow_pickle=False)
                return {"is": "array", "file": self._added("npy", buffer.getvalue()), "shape": list(value.shape)}
            case sparse.csr_matrix():
                arrays = [value.data, value.indices, value.indptr]
                return {"is": "sparse", "arrays": self.encoded(arrays), "shape": self.encoded(list(value.shape))}
            case Pickled():
                return self._pickled(value)
            case range():
                return {"is": "range", "ends": self.encoded([value.start, value.stop])}
            case tuple():
                return {"is": "tuple", "items": self.encoded(list(value))}
            case dict():
                return {"is": "mapping", "items": {key: self.encoded(item) for key, item in value.items()}}
            case list():
                return [self.encoded(item) for item in value]
            case np.generic():
                return value.item()
        return value

    def _added(self, ending: str, content: bytes) -> str:
        name = f"parts/{len(self.members)}.{ending}"
        self.members[name] = content
        return name

    def _pickled(self, part: Pickled) -> dict[str, Any]:
        buffer = io.BytesIO()
        pickler = _Pickler(buffer)
        pickler.dump(part.estimator)
        inside = self.encoded(pickler.left_out)
        name = self._added("pickle", buffer.getvalue())
        return {"is": "pickled", "file": name, "classes": part.n_classes, "seed": part.seed, "inside": inside}


class _Pickler(cloudpickle.Pickler):
    """Pickles someone else's estimator, with references in place of what must not be in a pickle.

    imbal's own parts stay plain data, so that no pickle names a class of imbal's. The path of a user's module,
    which a class that is stored whole would carry, is cut down to its name.
    """

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.left_out: list[Any] = []

    def persistent_id(self, thing: Any) -> int | str | None:
        if type(thing) is str and thing.endswith(".py") and Path(thing).is_absolute():
            return self._reference_to(Path(thing).name)
        if not is_from(thing, "imbal"):
            return None
        if isinstance(thing, type):
            return thing.__name__ if thing.__name__ in _estimator_classes() else None
        if not is_dataclass(thing):
            return None
        is_recipe = hasattr(thing, "kernels")  # which has done its work
        return self._reference_to(None if is_recipe else thing)

    def _reference_to(self, thing: Any) -> int:
        self.left_out.append(thing)
        return len(self.left_out) - 1


class Reader:
    """Turns what a `Writer` wrote back into parts, and raises one of Python's usual errors at anything else."""

    def __init__(self, take: Callable[[str], bytes], gate: Callable[[], AbstractContextManager[None]]) -> None:
        self._take = take  # gives a member's bytes
        self._gate = gate  # is entered for each pickle, and may refuse

    def decoded(self, node: Any) -> Any:
        match node:
            case {"is": "array", "file": name, "shape": shape}:
                return _array(self._take(name), name, shape)
            case {"is": "sparse", "arrays": [data, indices, indptr], "shape": [rows, columns]}:
                return _sparse(self.decoded(data), self.decoded(indices), self.decoded(indptr), (rows, columns))
            case {"is": "pickled", "file": str(name), "classes": int(classes), "seed": int(seed), "inside": inside}:
                found = dict(enumerate(self.decoded(inside))) | _estimator_classes()
                with self._gate():
                    return Pickled(Unpickler(self._take(name), found).load(), classes, seed)
            case {"is": "range", "ends": [start, stop]}:
                return range(start, stop)
            case {"is": "tuple", "items": list(items)}:
                return tuple(self.decoded(items))
            case {"is": "mapping", "items": dict(items)}:
                return {key: self.decoded(item) for key, item in items.items()}
            case dict():
                return self._made(node)
            case list():
                return [self.decoded(item) for item in node]
        return node

    def _made(self, node: dict[str, Any]) -> Any:
        if node.get("is") not in KINDS:
            raise ValueError(f"it has a part of the unknown kind {node.get('is')!r}")
        kind = KINDS[node["is"]]
        values = {key: self.decoded(item) for key, item in node.items() if key != "is"}
        for field in fields(kind):
            if field.name in values and not _is_a(values[field.name], field.type):
                raise ValueError(f"the {field.name} of a part of the kind '{node['is']}' is of the wrong type")
        made = kind(**values)
        if hasattr(made, "check"):
            made.check()
        return made


class Unpickler(pickle.Unpickler):
    """Loads a pickle, and puts back the parts that it only refers to."""

    def __init__(self, content: bytes, own_parts: Mapping[object, object] | None = None) -> None:
        super().__init__(io.BytesIO(content))
        self._own_parts = own_parts or {}

    def persistent_load(self, name: object) -> object:
        return self._own_parts[name]

    def find_class(self, module: str, name: str) -> Any:
        # scikit-learn 1.6 pickled gradient boosting's loss under a bare name.
        return super().find_class("sklearn._loss._loss" if module == "_loss" else module, name)


def _estimator_classes() -> dict[Any, Any]:
    from imbal.estimators import adapters
    from imbal.estimators import of_papers as papers
    from imbal.models import blend_estimator as blend

    names = vars(adapters) | vars(blend) | vars(papers)
    return {name: found for name, found in names.items() if hasattr(found, "get_params")}


def _array(content: bytes, name: str, shape: list[int]) -> np.ndarray:
    array = np.lib.format.read_array(io.BytesIO(content), allow_pickle=False)
    if list(array.shape) != shape:
        raise ValueError(f"{name} has the shape {list(array.shape)}, not {shape}")
    if array.dtype == NODE:
        return array.view(NODE)  # the file does not say that it is aligned, which the kernels ask
    if not (array.dtype.kind in "biuf" and np.isfinite(array).all()):
        raise ValueError(f"{name} holds something else than finite numbers")
    return array


def _sparse(data: np.ndarray, indices: np.ndarray, indptr: np.ndarray, shape: tuple[int, int]) -> sparse.csr_matrix:
    """Check the arrays and make a matrix of them. SciPy's routines do not check their bounds."""
    are_integers = indices.dtype.kind == "i" and indptr.dtype.kind == "i"
    if not are_integers or (np.diff(indptr) < 0).any() or indptr[-1] != len(data):
        raise ValueError("the rows of a sparse matrix are out of order")
    if len(indices) and not 0 <= indices.min() <= indices.max() < shape[1]:
        raise ValueError("an index of a sparse matrix is out of range")
    return sparse.csr_matrix((data, indices, indptr), shape)


def _is_a(value: Any, annotation: Any) -> bool:
    """Whether the value is of the annotated type. A float must be finite."""
    origin = get_origin(annotation)
    arguments = get_args(annotation)
    if origin in (UnionType, Union):
        return any(_is_a(value, option) for option in arguments)
    if origin is Literal:
        return isinstance(value, str) and value in arguments
    if origin is dict:
        return type(value) is dict and all(_is_a(item, arguments[1]) for item in value.values())
    if origin in (list, tuple):
        return type(value) is origin and all(_is_a(item, arguments[0]) for item in value)
    if annotation is float:
        return type(value) in (int, float) and abs(value) < float("inf")
    return annotation in type(value).__mro__

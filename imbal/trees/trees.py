"""Fitted trees as plain arrays."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from imbal.trees.few_rows import few_totals, is_quicker_than_loading
from imbal.trees.nodes import NODE


@dataclass(frozen=True, eq=False)
class Trees:
    """Any number of trees, end to end. A value up to a node's threshold goes left.

    `values` is nodes × outputs. A classifier of two classes has one output, the share of class 1.
    """

    nodes: np.ndarray
    values: np.ndarray
    roots: np.ndarray
    n_features: int

    @classmethod
    def joined(cls, parts: Sequence["Trees"]) -> "Trees":
        starts = np.cumsum([0, *(len(part.nodes) for part in parts[:-1])])
        roots = np.concatenate([part.roots for part in parts]) + starts.repeat([len(part.roots) for part in parts])
        # As bytes, since NumPy would compare the fields of every part's dtype.
        nodes = np.frombuffer(bytearray().join([part.nodes.tobytes() for part in parts]), NODE)
        return cls(nodes, np.concatenate([part.values for part in parts]), roots, parts[0].n_features)

    def __len__(self) -> int:
        return len(self.roots)

    def totals(self, X: Any) -> np.ndarray:
        """Rows × outputs: the sum, in the trees' order, of the leaves that each row falls into."""
        if X.shape[1] != self.n_features:  # the kernels do not check their bounds
            raise ValueError(f"The trees were grown on {self.n_features} features, not {X.shape[1]}.")
        arrays = np.ascontiguousarray(self.nodes), as_floats(self.values), np.ascontiguousarray(self.roots)
        if sparse.issparse(X):
            from imbal.trees.scoring_sparse import sparse_totals

            X = X.tocsr()
            structure = X.indices.astype(np.int64), X.indptr.astype(np.int64)
            return sparse_totals(*arrays, as_floats(X.data), *structure, self.n_features)
        if is_quicker_than_loading(len(X), len(self.roots), "imbal.trees.scoring_dense"):
            return few_totals(*arrays, as_floats(X))
        from imbal.trees.scoring_dense import dense_totals

        return dense_totals(*arrays, as_floats(X))

    def as_trees(self) -> "Trees":
        return self

    def importances(self) -> np.ndarray:
        """Each feature's share of the fall in impurity, over all the trees."""
        falls = np.bincount(self.nodes["feature"], self.nodes["decrease"], self.n_features)
        return falls / (falls.sum() or 1)

    def check(self) -> None:
        """Raise ValueError unless the kernels can walk these arrays safely, as those from a file may not be."""
        require(is_array(self.nodes, NODE, 1), "their nodes are of the wrong type")
        require(is_array(self.values, np.float64, 2), "their values are of the wrong type")
        require(is_array(self.roots, np.int64, 1), "their roots are of the wrong type")
        require(isinstance(self.n_features, int | np.integer), "their number of features is not a whole number")
        require(0 < self.n_features < 2**32, "their number of features is out of range")
        require(len(self.values) == len(self.nodes) and self.values.size > 0, "their values do not match their nodes")
        numbers = self.values, self.nodes["threshold"], self.nodes["decrease"]
        require(all(np.isfinite(array).all() for array in numbers), "they hold a number that is not finite")
        require((self.nodes["feature"] < self.n_features).all(), "a feature is out of range")
        self._check_links()

    def _check_links(self) -> None:
        """Children come after their parent and within its tree, so every walk ends at a leaf."""
        inside = (self.roots >= 0) & (self.roots < len(self.nodes))
        require(len(self.roots) > 0 and self.roots[0] == 0 and inside.all(), "a root is out of range")
        sizes = np.diff(self.roots, append=len(self.nodes))
        require((sizes > 0).all(), "their roots are out of order")
        places = np.arange(len(self.nodes)) - self.roots.repeat(sizes)
        left = self.nodes["left"].astype(np.int64)
        sound = (left == 0) | ((left > places) & (left + 1 < sizes.repeat(sizes)))
        require(sound.all(), "a child is out of place")


def from_children(
    left: np.ndarray,
    right: np.ndarray,
    feature: np.ndarray,
    threshold: np.ndarray,
    decrease: np.ndarray,
    values: np.ndarray,
    n_features: int,
) -> Trees:
    """One tree from arrays like scikit-learn's: the root is first, parents precede children, and -1 marks a leaf."""
    splits = np.flatnonzero(left >= 0)
    order = np.concatenate([[0], np.column_stack([left[splits], right[splits]]).ravel()])
    nodes = np.zeros(len(left), NODE)
    for field, given in (("feature", feature), ("threshold", threshold), ("decrease", decrease)):
        nodes[field][splits] = given[splits]
    nodes["left"][splits] = 1 + 2 * np.arange(len(splits))
    return Trees(nodes[order], as_floats(values[order]), np.zeros(1, np.int64), int(n_features))


def as_floats(values: np.ndarray) -> np.ndarray:
    return np.ascontiguousarray(values, dtype=np.float64)


def is_array(array: object, dtype: Any, dimensions: int) -> bool:
    return isinstance(array, np.ndarray) and array.dtype == dtype and array.ndim == dimensions


def require(holds: bool | np.bool_, fault: str) -> None:
    if not holds:
        raise ValueError(f"The trees are damaged: {fault}.")

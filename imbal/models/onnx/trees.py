"""imbal's trees as ONNX's TreeEnsemble."""

import numpy as np

from imbal.models.onnx.features import Features
from imbal.models.onnx.graph import Tensor, hstack
from imbal.trees.trees import Trees

BRANCH_LEQ = 0


def tree_totals(trees: Trees, X: Features) -> Tensor:
    """Give rows × outputs, as `trees.totals` does. In ONNX a leaf has one value, so each output has its own trees."""
    splits = trees.nodes[trees.nodes["left"] > 0]
    X.probe_at(splits["feature"], splits["threshold"])
    return hstack([_ensemble(trees, values, X.values) for values in trees.values.T])


def _ensemble(trees: Trees, values: np.ndarray, X: Tensor) -> Tensor:
    sizes = np.diff(trees.roots, append=len(values))
    left = trees.nodes["left"] + trees.roots.repeat(sizes)
    is_leaf, values = _pruned(trees.nodes["left"] == 0, left, trees.roots, values)

    # Every root is a node to ONNX, so one that is a leaf becomes a split whose two branches lead to that leaf.
    nodes = np.sort(np.concatenate([trees.roots[is_leaf[trees.roots]], *_splits_by_depth(is_leaf, left, trees.roots)]))
    children = np.where(is_leaf[nodes], nodes, [left[nodes], left[nodes] + 1])
    leaves = np.unique(children[is_leaf[children]])
    places = np.where(is_leaf[children], leaves.searchsorted(children), nodes.searchsorted(children))
    roots = nodes.searchsorted(trees.roots)

    # ONNX Runtime 1.22 misreads a root whose branches have the same number, be it of a node and of a leaf.
    # So such a root gets a copy of its leaf, with a number beyond all others.
    alike = roots[places[0, roots] == places[1, roots]]
    branches = is_leaf[children[:, alike]].argmax(axis=0)
    places[branches, alike] = len(leaves) + np.arange(len(alike))
    leaves = np.append(leaves, children[branches, alike])
    return X.apply(
        "TreeEnsemble",
        n_targets=1,
        tree_roots=roots.tolist(),
        nodes_featureids=trees.nodes["feature"][nodes].tolist(),
        nodes_modes=np.full(len(nodes), BRANCH_LEQ, np.uint8),
        nodes_splits=trees.nodes["threshold"][nodes],
        nodes_truenodeids=places[0].tolist(),
        nodes_falsenodeids=places[1].tolist(),
        nodes_trueleafs=is_leaf[children[0]].astype(int).tolist(),
        nodes_falseleafs=is_leaf[children[1]].astype(int).tolist(),
        leaf_targetids=[0] * len(leaves),
        leaf_weights=values[leaves],
    )


def _pruned(
    is_leaf: np.ndarray, left: np.ndarray, roots: np.ndarray, values: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Make a leaf of each subtree whose leaves are equal. To one of many classes, most of a tree is all 0."""
    is_leaf = is_leaf.copy()
    values = values.copy()
    for splits in reversed(_splits_by_depth(is_leaf, left, roots)):
        first = left[splits]
        is_leaf[splits] = is_leaf[first] & is_leaf[first + 1] & (values[first] == values[first + 1])
        values[splits] = values[first]
    return is_leaf, values


def _splits_by_depth(is_leaf: np.ndarray, left: np.ndarray, roots: np.ndarray) -> list[np.ndarray]:
    found = []
    reached = roots
    while len(splits := reached[~is_leaf[reached]]):
        found.append(splits)
        reached = np.unique([left[splits], left[splits] + 1])
    return found

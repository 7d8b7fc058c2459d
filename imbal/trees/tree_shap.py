"""The Shapley values of a sum of trees, where each player that is absent varies by itself as in some background rows.

A Shapley value is an integral over the chance t that each other player is present (Owen, 1972). At one t, a pass down
a tree weighs its nodes, and a pass back up gives all players their parts (Yu and others, 2022, "Linear TreeShap").
A branch of little weight counts with its mean, so that deep trees take little longer than shallow ones.
"""

import numpy as np
from numba import boolean, float64, int64
from scipy.special import roots_sh_legendre

from imbal.trees.compiling import NODES, index, inner, kernel, pasted, reads, writes
from imbal.trees.trees import Trees, as_floats

POINTS = 2  # of Gauss's quadrature, which is then exact for up to four players on the way to a leaf
CHANCES, CHANCE_WEIGHTS = roots_sh_legendre(POINTS)
# The least weight of a branch that is followed. The errors of many trees average out, and their time adds up.
LEAST_WEIGHT_OF_ONE = 0.015  # of a single tree. It grows with the root of their number
LEAST_WEIGHT_OF_MANY = 0.15  # benchmarks/reasons.py measures the time and the error
# What a row's values of a player say of a node: that they left its way earlier, leave it here, or lead to it.
CASES = 3


class TreeShap:
    def __init__(self, trees: Trees, players: np.ndarray, background: np.ndarray) -> None:
        """`players` has the number of each feature's player."""
        if not len(players) == background.shape[1] == trees.n_features:  # the kernels do not check their bounds
            raise ValueError(f"The trees were grown on {trees.n_features} features, not {len(players)}.")
        self._nodes = np.ascontiguousarray(trees.nodes)
        self._bounds = np.append(trees.roots, len(trees.nodes))
        lefts = (trees.nodes["left"] + trees.roots.repeat(np.diff(self._bounds)))[trees.nodes["left"] > 0]
        if np.bincount(np.append(lefts, lefts + 1)).max(initial=0) > 1:  # a row could then visit more than all nodes
            raise ValueError("The trees are damaged: a node has two parents.")
        self._players = players.astype(np.int64)
        self._means = np.array(trees.values, float, order="C")
        self._earlier = np.zeros(len(trees.nodes), np.int64)
        self._shares = np.ones(len(trees.nodes))
        self._largest_tree = np.diff(self._bounds).max()
        leads_to = np.ones((self._largest_tree, len(background)), bool)
        parents = np.zeros(self._largest_tree, np.int64)
        _weigh_nodes(*self._arrays, as_floats(background.T), leads_to, parents)

    @property
    def mean(self) -> np.ndarray:
        """Of each output, over all combinations of the players' values in the background."""
        return self._means[self._bounds[:-1]].sum(axis=0)

    @property
    def _arrays(self) -> tuple[np.ndarray, ...]:
        return self._nodes, self._bounds, self._players, self._earlier, self._shares, self._means

    def totals_and_effects(self, X: np.ndarray, players: int) -> tuple[np.ndarray, np.ndarray]:
        """Give the trees' totals, rows × outputs, and the effects on them, players × rows × outputs."""
        if X.shape[1] != len(self._players) or players <= self._players.max():
            raise ValueError(f"The trees were grown on {len(self._players)} features, not {X.shape[1]}.")
        outputs = self._means.shape[1]
        totals = np.zeros((len(X), outputs))
        effects = np.zeros((len(X), outputs, players))
        least = min(LEAST_WEIGHT_OF_ONE * np.sqrt(len(self._bounds) - 1), LEAST_WEIGHT_OF_MANY)
        size = self._largest_tree + 1
        scratch = np.empty((2, size, CASES, POINTS)), np.zeros((2, size, POINTS)), np.zeros((6, size), np.int64)
        _add_effects(*self._arrays, as_floats(X), least, *scratch, totals, effects)

        # On a way with more players, the quadrature misses a little.
        missing = totals - self.mean - effects.sum(axis=2)
        sizes = np.abs(effects)
        effects += sizes * (missing / np.maximum(sizes.sum(axis=2), np.finfo(float).eps))[:, :, None]
        return totals, effects.transpose(2, 0, 1)


@kernel(
    NODES,
    reads(int64),
    reads(int64),
    writes(int64),
    writes(float64),
    writes(float64, 2),
    reads(float64, 2),
    writes(boolean, 2),
    writes(int64),
)
def _weigh_nodes(
    all_nodes: np.ndarray,
    bounds: np.ndarray,
    players: np.ndarray,
    all_earlier: np.ndarray,
    all_shares: np.ndarray,
    all_means: np.ndarray,
    background: np.ndarray,
    leads_to: np.ndarray,
    parents: np.ndarray,
) -> None:
    """Fill in three facts of each node.

    `earlier` is, of a split, the last node on its way that a split of the same player led to, or else the root.
    `shares` is the share of the background that passes all splits of that node's player on the way to it.
    `means` is the mean of the leaves below it.
    """
    rows = background.shape[1]
    for tree in range(len(bounds) - 1):
        own = slice(bounds[tree], bounds[tree + 1])
        nodes, earlier, shares, means = all_nodes[own], all_earlier[own], all_shares[own], all_means[own]
        parents[: len(nodes)] = 0
        for at in range(len(nodes)):
            node = nodes[at]
            if not node.left:
                continue
            last = at
            while last and players[nodes[parents[last]].feature] != players[node.feature]:
                last = parents[last]
            earlier[at] = last
            lefts = rights = 0
            for row in range(index(rows)):
                goes_right = background[node.feature, row] > node.threshold
                leads_to[node.left, row] = is_left = leads_to[last, row] & (not goes_right)
                leads_to[node.left + 1, row] = is_right = leads_to[last, row] & goes_right
                lefts += is_left
                rights += is_right
            parents[node.left] = parents[node.left + 1] = at
            shares[node.left] = lefts / rows
            shares[node.left + 1] = rights / rows
        for at in range(len(nodes) - 1, -1, -1):
            left = nodes[at].left
            both = shares[left] + shares[left + 1] if left else 0.0
            for output in range(means.shape[1] if left else 0):
                to_left = shares[left] / both if both else 0.5
                means[at, output] = to_left * means[left, output] + (1 - to_left) * means[left + 1, output]


@pasted
def _fill_tables(nodes: np.ndarray, earlier: np.ndarray, shares: np.ndarray, tables: np.ndarray) -> None:
    """For each node, case and chance: the factor on its parent's weight, and its player's part of what lies below."""
    for at in range(len(nodes)):
        for child in range(nodes[at].left, nodes[at].left + 2 if nodes[at].left else 0):
            for case in range(CASES):
                for point in range(POINTS):
                    before, part_before = _weight_and_part(shares[earlier[at]], case > 0, CHANCES[point])
                    weight, part = _weight_and_part(shares[child], case > 1, CHANCES[point])
                    tables[0, child, case, point] = weight / before if before else 0.0
                    tables[1, child, case, point] = CHANCE_WEIGHTS[point] * (part - part_before)


@pasted
def _weight_and_part(share: float, passes: bool, chance: float) -> tuple[float, float]:
    """Give the chance that a player's splits are passed, and how much of it the player's presence makes."""
    weight = (1 - chance) * share + chance * passes
    return weight, (passes - share) / weight if weight else 0.0


@inner
def _walk_down(
    nodes: np.ndarray,
    earlier: np.ndarray,
    x: np.ndarray,
    least: float,
    factors: np.ndarray,
    weights: np.ndarray,
    visits: np.ndarray,
) -> tuple[int, int]:
    """List and weigh the nodes that count for a row, each after its parent. Give their number, and the row's leaf."""
    node_of, parent_of, case_of, is_end = visits[0], visits[1], visits[2], visits[3]
    splits, passes = visits[4], visits[5]
    node_of[0] = splits[0] = 0
    passes[0] = 1
    for point in range(POINTS):
        weights[0, point] = 1.0
    own = index(0)  # how far down the row's own way is
    count = index(1)
    turn = index(0)
    waiting = index(nodes[0].left > 0)
    while turn < waiting:
        parent = index(splits[turn])
        turn += index(1)
        at = index(node_of[parent])
        node = nodes[at]
        taken = index(node.left) + index(x[node.feature] > node.threshold)
        own = taken if at == own else own
        has_passed = index(passes[index(earlier[at])])
        for side in range(2):
            child = index(node.left) + index(side)
            passes[child] = has_passed & index(child == taken)
            case = has_passed + (has_passed & index(child == taken))
            weight = 0.0
            for point in range(POINTS):
                weights[count, point] = weights[parent, point] * factors[child, case, point]
                weight += CHANCE_WEIGHTS[point] * weights[count, point]
            goes_on = (nodes[child].left > 0) & ((weight > least) | (child == own))
            node_of[count] = child
            parent_of[count] = parent
            case_of[count] = case
            is_end[count] = not goes_on
            splits[waiting] = count
            waiting += index(goes_on)  # without a branch, which could not be foreseen
            count += index(1)
    return count, own


@inner
def _add_tree(
    nodes: np.ndarray,
    players: np.ndarray,
    earlier: np.ndarray,
    means: np.ndarray,
    X: np.ndarray,
    least: float,
    tables: np.ndarray,
    sums: np.ndarray,
    visits: np.ndarray,
    totals: np.ndarray,
    effects: np.ndarray,
) -> None:
    """Walk each row down, and back up with the weighted sum of the ends below each node."""
    factors, parts = tables[0], tables[1]
    weights, below = sums[0], sums[1]
    node_of, parent_of, case_of, is_end = visits[0], visits[1], visits[2], visits[3]
    for row in range(index(len(X))):
        count, leaf = _walk_down(nodes, earlier, X[row], least, factors, weights, visits)
        for output in range(index(means.shape[1])):
            totals[row, output] += means[leaf, output]
            for pair in range(count // index(2)):
                first = count - index(2) * (pair + index(1))
                parent = index(parent_of[first])
                effect = 0.0
                for point in range(POINTS):
                    both = 0.0
                    for side in range(2):
                        visit = first + index(side)
                        at = index(node_of[visit])
                        total = means[at, output] * weights[visit, point] if is_end[visit] else below[visit, point]
                        both += total
                        effect += total * parts[at, index(case_of[visit]), point]
                    below[parent, point] = both
                effects[row, output, index(players[nodes[index(node_of[parent])].feature])] += effect


@kernel(
    NODES,
    reads(int64),
    reads(int64),
    reads(int64),
    reads(float64),
    reads(float64, 2),
    reads(float64, 2),
    float64,
    writes(float64, 4),
    writes(float64, 3),
    writes(int64, 2),
    writes(float64, 2),
    writes(float64, 3),
)
def _add_effects(
    all_nodes: np.ndarray,
    bounds: np.ndarray,
    players: np.ndarray,
    all_earlier: np.ndarray,
    all_shares: np.ndarray,
    all_means: np.ndarray,
    X: np.ndarray,
    least: float,
    tables: np.ndarray,
    sums: np.ndarray,
    visits: np.ndarray,
    totals: np.ndarray,
    effects: np.ndarray,
) -> None:
    for tree in range(len(bounds) - 1):
        own = slice(bounds[tree], bounds[tree + 1])
        nodes, earlier = all_nodes[own], all_earlier[own]
        _fill_tables(nodes, earlier, all_shares[own], tables)
        _add_tree(nodes, players, earlier, all_means[own], X, least, tables, sums, visits, totals, effects)

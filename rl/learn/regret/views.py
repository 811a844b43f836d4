"""The views that one iteration meets, with their regrets and the policy that follows from those."""

import math
from itertools import repeat

import numpy as np

from envs.arrays import Array
from rl.algorithm.regret import faded_prior, regret_matching, shares
from rl.learn.regret.known_states import KnownStates
from rl.learn.regret.table import Table
from rl.search.cache import Evaluator

_UNMET = -1


def _row_type(width: int) -> np.dtype:
    """`width` is the most legal moves."""
    one_each = [
        ("key", "u8"),
        ("node", "i4"),  # one of the states that have this view
        ("visits", "f4"),  # as in `Table`
        ("network_value", "f4"),
        ("tried", "f4"),  # how often its moves were tried, in this iteration
        ("value_sum", "f4"),  # of what it was worth those times
        ("faced", "f4"),  # how often another seat's games came through it, in this iteration
    ]
    for_each_move = [(name, "f4", (width,)) for name in ("regrets", "played", "network_policy", "policy")]
    return np.dtype([*one_each, *for_each_move], align=True)


class Views:
    """A view starts from its row in `table`, if it has one, and from the network's policy. `caution` is in results."""

    def __init__(self, known: KnownStates, evaluate: Evaluator, table: Table, caution: float) -> None:
        self.known = known
        self.evaluate = evaluate
        self.table = table
        self.caution = caution
        self.width = table.width
        self.rows = np.zeros(0, _row_type(self.width))
        self._row_of: dict[int, int] = {}
        self._squared_regrets = 0.0
        self._moves_tried = 0

    def __len__(self) -> int:
        return len(self._row_of)

    def find(self, nodes: Array) -> Array:
        """The row of the mover's view in each of `nodes`. The network is asked about the new ones, in one batch."""
        keys = self.known.nodes["view"][nodes]
        rows = np.fromiter(map(self._row_of.get, keys.tolist(), repeat(_UNMET)), np.int64, len(keys))
        unmet = rows == _UNMET
        if unmet.any():
            new_keys, first, which = np.unique(keys[unmet], return_index=True, return_inverse=True)
            rows[unmet] = self._add(new_keys, nodes[unmet][first])[which]
        return rows

    def legal(self, rows: Array) -> Array:
        """`[B, width]` bool: the columns that stand for a move."""
        counts = self.known.nodes["count"][self.rows["node"][rows]]
        return np.arange(self.width) < counts[:, None]

    def add_played(self, rows: Array) -> None:
        """Add each row's policy to its average. Drawing a seat's moves weighs its views as the average needs."""
        distinct, times = np.unique(rows, return_counts=True)
        self.rows["faced"][distinct] += times
        self.rows["played"][distinct] += times[:, None] * self.rows["policy"][distinct]

    def add_regrets(self, rows: Array, regrets: Array, values: Array) -> None:
        """`regrets` `[B, width]` and `values` `[B]` are what one visit to each row found. The policy follows them."""
        distinct, which, times = np.unique(rows, return_inverse=True, return_counts=True)
        for place in range(self.width):
            self.rows["regrets"][distinct, place] += np.bincount(which, regrets[:, place])
        self.rows["value_sum"][distinct] += np.bincount(which, values)
        self.rows["tried"][distinct] += times
        self.rows["visits"][distinct] += times
        self._match_regrets(distinct)
        self._squared_regrets += float(np.square(regrets).sum())
        self._moves_tried += int(self.legal(distinct).sum(axis=1) @ times)

    def spread(self) -> float:
        """The root mean square of the regrets that were added, or 0 if there were none."""
        return math.sqrt(self._squared_regrets / max(self._moves_tried, 1))

    def average_policy(self, rows: Array) -> Array:
        """The newest policy counts as played once. For a view that has been met only once, it is all there is."""
        return shares(self.rows["played"][rows] + self.rows["policy"][rows])

    def worth_keeping(self) -> Table:
        """Those that come back. A game with too many views to list would otherwise fill the table for nothing."""
        rows = self.rows[: len(self)]
        met = rows["tried"] + rows["faced"]
        is_kept_already, _ = self.table.find(rows["key"])
        everything = Table(rows["key"], rows["visits"], rows["regrets"], rows["played"])
        return everything.take(np.flatnonzero(is_kept_already | (met > 1)))

    def _add(self, keys: Array, nodes: Array) -> Array:
        rows = np.arange(len(self), len(self) + len(keys))
        self._make_room(len(self) + len(keys), int(self.known.nodes["count"][nodes].max()))
        self._row_of.update(zip(keys.tolist(), rows.tolist(), strict=True))
        self.rows["key"][rows] = keys
        self.rows["node"][rows] = nodes

        logits, values = self.evaluate(self.known.states[nodes])
        moves = self.known.moves(nodes, self.width)
        logits = np.where(moves >= 0, np.take_along_axis(logits, moves, axis=1), -np.inf)
        self.rows["network_policy"][rows] = shares(np.exp(logits - logits.max(axis=1, keepdims=True)))
        self.rows["network_value"][rows] = values

        found, kept = self.table.find(keys)
        self.rows["visits"][rows[found]] = self.table.visits[kept]
        self.rows["regrets"][rows[found], : self.table.width] = self.table.regrets[kept]
        self.rows["played"][rows[found], : self.table.width] = self.table.played[kept]
        self._match_regrets(rows)
        return rows

    def _match_regrets(self, rows: Array) -> None:
        prior = faded_prior(self.rows["network_policy"][rows], self.legal(rows), self.rows["visits"][rows])
        self.rows["policy"][rows] = regret_matching(self.rows["regrets"][rows], prior, self.caution)

    def _make_room(self, count: int, width: int) -> None:
        if count <= len(self.rows) and width <= self.width:
            return
        self.width = max(width, self.width)
        old = self.rows
        self.rows = np.zeros(2 * count, _row_type(self.width))
        for name in old.dtype.names or ():
            used = old[name][: len(self)]
            self.rows[name][tuple(map(slice, used.shape))] = used

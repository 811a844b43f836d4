"""The search where each player has a result of their own, compiled. rl/algorithm/several.py explains it.

A node's and an edge's own numbers are the mover's, as with two sides, so every selection rule serves as it is. The
records of nodes and positions are longer here, and also hold the numbers of every seat.
"""

from typing import Any, NamedTuple

import numpy as np

from envs.arrays import Array
from envs.game import Game
from envs.jit import inner
from rl.search.cache import LOST, POSITION, UNPROVEN, WON, Cache, Evaluator
from rl.search.chance import NEARLY_WON, least_weight_of
from rl.search.methods import inner_method
from rl.search.root import Result
from rl.search.tree import NODE, WINS_AT_ONCE, Forest, minimax
from rl.search.tree_store import TreeStore
from rl.settings.games import SearchSettings

MOST_SEATS = 6


def _with_fields(record: np.dtype, *names: str) -> np.dtype:
    """A record that also has a number for each seat under each of `names`."""
    own = [(name, record[name]) for name in record.names or ()]
    return np.dtype(own + [(name, "f4", (MOST_SEATS,)) for name in names], align=True)


SEAT_POSITION = _with_fields(POSITION, "values")
"""`values` are the network's, or the results of a finished game."""

SEAT_NODE = _with_fields(NODE, "values", "proofs")
"""These are written at a node's first visit. Until then its position's stand for them."""


def by_seat(values: Array, movers: Array) -> Array:
    """`[B, players]` counted from each of `movers`, put in the order of the seats."""
    return from_the_mover(values, -movers)


def from_the_mover(values: Array, movers: Array) -> Array:
    """`[B, players]` in the order of the seats, counted from each of `movers`."""
    players = values.shape[1]
    seats = (movers[:, None] + np.arange(players)) % players
    return np.take_along_axis(values, seats, axis=1)


class SeatCache(Cache):
    record = SEAT_POSITION

    def _add(self, states: Array) -> None:
        positions = self.positions[self.size : self.size + len(states)]
        positions["values"] = 0
        super()._add(states)
        over = np.flatnonzero(positions["proof"] != UNPROVEN)
        if len(over):
            results = self.game.results(states.take(over, axis=0))
            positions["values"][over, : results.shape[1]] = results
            positions["proof"][over] = positions["values"][over, positions["to_play"][over]]

    def _store(self, positions: Array, rows: Array, logits: Array, values: Array) -> None:
        values = np.where(np.abs(values) <= 1, values, np.float32(0))  # never NaN
        positions["values"][rows, : values.shape[1]] = by_seat(values, positions["to_play"][rows])
        super()._store(positions, rows, logits, np.ascontiguousarray(values[:, 0]))


class EachSeat(NamedTuple):
    """The search's part for a game with a result for each seat. `parts.TwoSides` says what each method is for."""

    players: int

    def stores(self, game: Game, evaluate: Evaluator, settings: SearchSettings, shared: bool) -> TreeStore:
        return TreeStore(SeatCache(game, evaluate, settings.lookahead), shared, settings.proofs, SEAT_NODE)

    def root_values(self, trees: TreeStore, rows: Array) -> Array:
        return self._values_at(trees, rows["root"])

    def completed(self, trees: TreeStore, rows: Array, result: Result, first_values: Array) -> Result:
        """The other seats' values are those after the policy's favourite move.

        Where the mover has a tie, that is the one that the network alone will make, and the others learn to expect it.
        """
        roots = trees.nodes[rows["root"]]
        favourites = result.policy.argmax(axis=1)
        children = trees.edges["node"][roots["first"] + favourites]
        values = self._values_at(trees, np.where(children >= 0, children, rows["root"]))
        wins = np.flatnonzero(children == WINS_AT_ONCE)  # such a move has no node
        if len(wins):
            game = trees.cache.game
            actions = result.actions[wins, favourites[wins]].astype(np.int64)
            values[wins] = game.results(game.step(trees.cache.states[roots["position"][wins]], actions))
        values[np.arange(len(rows)), roots["to_play"]] = result.value
        return result._replace(seat_values=values, first_seat_values=first_values)

    def _values_at(self, trees: TreeStore, rows: Array) -> Array:
        nodes = trees.nodes[rows]
        first_values = trees.cache.positions["values"][nodes["position"]]
        return np.where(nodes["visits"][:, None] > 0, nodes["values"], first_values)[:, : self.players]

    @inner_method
    def back_up(self, forest: Forest, node: Any, edge: Any, chance: Any) -> None:
        child = forest.nodes[edge.node]
        edges = forest.edges[node.first : node.first + node.count]
        node.visits += 1
        edge.visits += 1
        edge.q = _value_for(forest, child, node.to_play)
        if forest.header[0].proofs:
            edge.proof = _proof_for(forest, child, node.to_play)
        if edge.proof != UNPROVEN:
            node.proof = WON if edge.proof == WON and not node.chance else minimax(node, forest.edges)

        _average(forest, node, edges, self.players)
        if node.proof != UNPROVEN:
            _prove(forest, node, edges, self.players)
        node.total = node.values[node.to_play]
        node.weight = 1


@inner
def _value_for(forest: Forest, node: Any, seat: int) -> float:
    return node.values[seat] if node.visits else forest.positions[node.position].values[seat]


@inner
def _proof_for(forest: Forest, node: Any, seat: int) -> float:
    """A node that is proven with no visits is the end of a game."""
    if node.proof == UNPROVEN:
        return node.proof
    return node.proofs[seat] if node.visits else forest.positions[node.position].values[seat]


@inner
def _weight_of(node: Any, edge: Any, least_weight: float) -> float:
    """How much a visited move or event counts in its node's values."""
    if node.chance:
        return max(np.float64(edge.prior), least_weight)
    if node.proof != UNPROVEN:
        return 1.0 if edge.proof == node.proof else 0.0
    return 0.0 if edge.proof == LOST else np.float64(edge.visits)


@inner(forceinline=False)
def _average(forest: Forest, node: Any, edges: Array, players: int) -> None:
    """Each seat's value is a mean over the node's children. The network counts as one visit, while a choice is open."""
    least_weight = least_weight_of(edges) if node.chance and node.visits < node.count else 0.0
    network_weight = 0.0 if node.chance or node.proof != UNPROVEN else 1.0
    for seat in range(players):
        mass = network_weight
        total = network_weight * forest.positions[node.position].values[seat]
        for i in range(len(edges)):
            if edges[i].visits:
                weight = _weight_of(node, edges[i], least_weight)
                mass += weight
                total += weight * _value_for(forest, forest.nodes[edges[i].node], seat)
        node.values[seat] = total / mass


@inner(forceinline=False)
def _prove(forest: Forest, node: Any, edges: Array, players: int) -> None:
    """The mover's result is certain. Another seat's is too, if nothing that the mover may do could change it."""
    for seat in range(players):
        lowest = np.inf
        highest = -np.inf
        certain = True
        for i in range(len(edges)):
            if edges[i].proof == UNPROVEN:  # it may be just as good for the mover
                certain = False
            elif node.chance or edges[i].proof == node.proof:
                proof = _proof_for(forest, forest.nodes[edges[i].node], seat)
                certain &= proof != UNPROVEN
                lowest = min(lowest, proof)
                highest = max(highest, proof)
        if certain and lowest == highest:
            node.values[seat] = node.proofs[seat] = lowest
        elif certain and node.chance:  # rounding must not turn a likely win into a certain one
            node.proofs[seat] = min(max(node.values[seat], -NEARLY_WON), NEARLY_WON)
        else:
            node.proofs[seat] = UNPROVEN
    if node.chance:
        node.proof = node.proofs[node.to_play]
    node.values[node.to_play] = node.proofs[node.to_play] = node.proof

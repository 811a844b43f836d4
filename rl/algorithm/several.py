"""The search where each player has a result of their own (Petosa and Balch, 2019).

With two sides, what one player gains the other loses, so a node needs one number. Here a node has a value for every
seat, and backs them all up. Moves are selected as before, by the value for whoever is to move.

Proofs need more care. A player who has two equally good moves may take either, and for the others that can be the
difference between a win and a loss. So each seat has a proof of its own, and such a choice leaves theirs open.
"""

from dataclasses import dataclass, field

import numpy as np

from envs.arrays import CHANCE, Array
from rl.algorithm.search import Search
from rl.algorithm.targets import softmax
from rl.algorithm.tree import LOST, WON, Move, Node


@dataclass(eq=False)
class SeatNode(Node):
    """Its `value` and `proof`, and those of its moves, are for its own `player`. Lists are in the order of seats."""

    seat_values: list[float] = field(default_factory=list)
    network_values: list[float] = field(default_factory=list)
    seat_proofs: dict[int, float] = field(default_factory=dict)
    """For the seats whose result is certain."""

    @property
    def value(self) -> float:
        return self.seat_values[self.player]

    def back_up(self, move: Move, child: "SeatNode") -> None:  # type: ignore[override]
        """N += 1, and Q = the child's value for this node's player."""
        move.visits += 1
        move.value = child.seat_values[self.player]
        self._average()

    def prove(self, move: Move, child: "SeatNode") -> None:  # type: ignore[override]
        """A winning move proves the mover's result, and so do proofs for all the moves."""
        move.proof = child.seat_proofs.get(self.player)
        proofs = [each.proof for each in self.moves if each.proof is not None]
        all_proven = len(proofs) == len(self.moves)
        if self.chance:
            self.proof = self.value if all_proven else None
        elif all_proven or move.proof == WON:
            self.proof = max(proofs)
        self._average()
        if all_proven:  # or else a move that is still open may be just as good for the mover
            self._prove_every_seat()
        if self.proof is not None:
            self.seat_proofs[self.player] = self.proof

    def _prove_every_seat(self) -> None:
        """A seat's result is certain if it is so after every event, or is the same after each of the best moves."""
        possible = [_child_of(move) for move in self.moves if self.chance or move.proof == self.proof]
        for seat, value in enumerate(self.seat_values):
            results = {child.seat_proofs.get(seat) for child in possible}
            if None not in results and (self.chance or len(results) == 1):
                self.seat_proofs[seat] = value

    def _average(self) -> None:
        """Each seat's value is a mean over the children. The network counts as one visit, while a choice is open."""
        visited = [move for move in self.moves if move.visits]
        values = [_child_of(move).seat_values for move in visited]
        weights = [self._weight_of(move) for move in visited]
        if not self.chance and self.proof is None:
            values.append(self.network_values)
            weights.append(1)
        self.seat_values = np.average(values, axis=0, weights=weights).tolist()

    def _weight_of(self, move: Move) -> float:
        if self.chance:
            return move.prior
        if self.proof is not None:  # ties are split evenly
            return 1 if move.proof == self.proof else 0
        return 0 if move.proof == LOST else move.visits


def _child_of(move: Move) -> SeatNode:
    assert isinstance(move.child, SeatNode)
    return move.child


class SearchForEachSeat(Search):
    """Its network gives values `[B, players]`, counted from the player to move."""

    def expand(self, state: Array) -> SeatNode:
        node = SeatNode(state, player=int(self.game.to_play(state)[0]))
        self.nodes[self._key(state)] = node
        if self.game.is_over(state)[0]:
            node.seat_values = self.game.results(state)[0].astype(float).tolist()
            node.seat_proofs = dict(enumerate(node.seat_values))
            node.proof = node.value
        elif self.game.movers(state)[0] == CHANCE:
            self._follow_every_event(node)
        else:
            self._ask_for_each_seat(node)
        return node

    def _ask_for_each_seat(self, node: SeatNode) -> None:
        logits, values = self.evaluate(node.state)
        actions = np.flatnonzero(self.game.legal(node.state)[0]).tolist()
        priors = softmax(logits[0, actions].tolist())
        node.moves = [Move(action, prior) for action, prior in zip(actions, priors, strict=True)]
        node.network_values = np.roll(values[0], node.player).tolist()
        node.seat_values = node.network_values
        node.network_value = node.value

"""A search tree, with an object for each node and each move.

Values run from -1 to 1, and are for the player to move at the node that holds them. A *proof* is a value that is exact,
because the search has followed every line that matters to the end of the game.
"""

from dataclasses import dataclass, field

from envs.arrays import Array

WON = 1
LOST = -1


@dataclass
class Move:
    """An edge of the tree. Where chance moves, `action` is an event and `prior` is its probability."""

    action: int
    prior: float
    """P: the network's probability for this move."""
    visits: int = 0
    """N: how many simulations have taken it."""
    value: float | None = None
    """Q: what it is worth to the player who makes it. None until it is visited."""
    proof: float | None = None
    child: "Node | None" = None
    """Where it leads, once a simulation has gone there."""
    forced: tuple[int, ...] = ()
    """Any moves on the way to `child` that a search passed over, because they left no choice."""


@dataclass(eq=False)
class Node:
    """A position. All the lines of play that reach it share one node."""

    state: Array
    """A batch of one."""
    player: int
    """Whose turn it is."""
    moves: list[Move] = field(default_factory=list)
    chance: bool = False
    """Whether chance moves here."""
    network_value: float | None = None
    """None where chance moves or the game is over."""
    proof: float | None = None
    seat_values: list[float] | None = None
    """Only a game with a result for each seat needs these: see several.py."""

    @property
    def visits(self) -> int:
        return sum(move.visits for move in self.moves)

    @property
    def value(self) -> float:
        """V = (the network's value + sum of N Q) / (1 + sum of N), over the moves that are not proven lost.

        Where chance moves, V = sum of P Q.
        """
        if self.proof is not None:
            return self.proof
        if self.chance:
            return sum(move.prior * (move.value or 0.0) for move in self.moves)
        total = self.network_value or 0.0
        weight = 1
        for move in self.moves:
            if move.value is not None and move.proof != LOST:
                total += move.visits * move.value
                weight += move.visits
        return total / weight

    def back_up(self, move: Move, child: "Node") -> None:
        """N += 1, and Q = V(child).

        The papers keep Q as a running mean of the values that came back. In a tree that is the same number. Where
        lines of play meet, this one also profits from the visits that reached the child by other moves.
        """
        move.visits += 1
        move.value = self._for_the_mover(child, child.value)

    def prove(self, move: Move, child: "Node") -> None:
        """Carry a proof up from the child. One winning move proves a node, and so do proofs for all its moves."""
        if child.proof is None:
            return
        move.proof = self._for_the_mover(child, child.proof)
        proofs = [each.proof for each in self.moves if each.proof is not None]
        all_proven = len(proofs) == len(self.moves)
        if self.chance:
            self.proof = self.value if all_proven else None
        elif all_proven or move.proof == WON:
            self.proof = max(proofs)

    def _for_the_mover(self, child: "Node", value: float) -> float:
        """A player may move twice in a row, so the sign follows who moves, and not the depth."""
        return value if child.player == self.player else -value

"""A selection rule gives each of a node's moves a score, and a simulation takes the move with the highest."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol, TypeAlias

from envs.arrays import Array


class AnyMove(Protocol):
    """What may be read of a `tree.Move`. The compiled search shows its moves in this form too."""

    @property
    def action(self) -> int: ...
    @property
    def prior(self) -> float: ...
    @property
    def visits(self) -> int: ...
    @property
    def value(self) -> float | None: ...
    @property
    def proof(self) -> float | None: ...
    @property
    def child(self) -> "AnyNode | None": ...
    @property
    def forced(self) -> tuple[int, ...]: ...


class AnyNode(Protocol):
    """The same for a `tree.Node`."""

    @property
    def state(self) -> Array: ...
    @property
    def moves(self) -> Sequence[AnyMove]: ...
    @property
    def chance(self) -> bool: ...
    @property
    def visits(self) -> int: ...
    @property
    def value(self) -> float: ...
    @property
    def seat_values(self) -> Sequence[float] | None: ...
    @property
    def network_value(self) -> float | None: ...
    @property
    def proof(self) -> float | None: ...


Terms: TypeAlias = dict[str, float | None]
"""A move's terms by name. The last is its `score`, which is None for a move that cannot be chosen."""


class Scores(NamedTuple):
    """What a rule makes of a node."""

    formula: str
    """In words, for a person who follows the search."""
    terms: list[Terms]
    """For each of the node's moves."""

    @property
    def best(self) -> int:
        """The place of the move with the highest score. Of equals, it is the first."""
        scores = {place: terms["score"] for place, terms in enumerate(self.terms) if terms["score"] is not None}
        return max(scores, key=lambda place: scores[place])


class Rule(Protocol):
    def __call__(self, node: AnyNode, at_root: bool) -> Scores: ...


def priors_of(node: AnyNode, uniform_share: float) -> list[float]:
    """The moves' priors, with a share of them spread evenly, so that a move which the network dismisses gets a try."""
    return [(1 - uniform_share) * move.prior + uniform_share / len(node.moves) for move in node.moves]


def completed_values(node: AnyNode, unvisited: float) -> list[float]:
    """Each move's Q, with a guess for those that have none yet."""
    return [move.value if move.visits and move.value is not None else unvisited for move in node.moves]

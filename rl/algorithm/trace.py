"""One simulation, told step by step. It is read off two trees: the one before it, and the one after.

Those may come from the plain search or from the compiled one, so the same rules that drive one explain the other.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from envs.arrays import Array
from rl.algorithm.chance import score_events
from rl.algorithm.selection import AnyMove, AnyNode, Rule, Terms


@dataclass(frozen=True)
class Choice:
    """What a simulation did at one node. Q is for the player to move there."""

    state: Array
    formula: str
    terms: dict[int, Terms]
    """By action, as they stood before this simulation."""
    action: int
    forced: tuple[int, ...]
    """As in `Move`."""
    value_after: float
    """The chosen move's Q, once the result has been backed up."""


@dataclass(frozen=True)
class Simulation:
    choices: tuple[Choice, ...]
    """From the root down."""
    leaf: Array
    """The state in which it ended. If chance moves there, it went on to the events, and `value` is their mean."""
    value: float
    """What it backed up, for the player to move at the `leaf`."""
    proven: bool
    """Whether that is an exact result, and not the network's guess."""
    seat_values: Sequence[float] | None = None
    """What it backed up for each seat, where each has a result of its own."""


def explain(rule: Rule, root: AnyNode, earlier: Callable[[AnyNode], AnyNode | None]) -> Simulation | None:
    """The last simulation of the tree at `root`, or None if there was none.

    `earlier` gives a node as it was before that simulation, or None if it was not in the tree.
    """
    choices: list[Choice] = []
    node = root
    before = earlier(node)
    while before is not None and node.visits > before.visits:
        scores = score_events(before) if before.chance else rule(before, at_root=not choices)
        terms = {move.action: own for move, own in zip(before.moves, scores.terms, strict=True)}
        move = _move_taken(before, node)
        assert move.child is not None and move.value is not None
        choices.append(Choice(node.state, scores.formula, terms, move.action, move.forced, move.value))
        node = move.child
        before = earlier(node)
    if not choices:
        return None
    return Simulation(tuple(choices), node.state, node.value, node.proof is not None, node.seat_values)


def _move_taken(before: AnyNode, after: AnyNode) -> AnyMove:
    return next(new for old, new in zip(before.moves, after.moves, strict=True) if new.visits > old.visits)

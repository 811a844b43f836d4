"""What could be set up in time to judge a run exactly."""

from typing import TYPE_CHECKING, NamedTuple

from rl.judge.judge import Judge

if TYPE_CHECKING:
    from rl.exact.solver import Solver


class Exactly(NamedTuple):
    judge: Judge = Judge()
    solver: "Solver | None" = None
    is_enough: bool = False
    """Whether it says so much that no ladder is needed."""
    has_table: bool = False
    """Whether every position is listed, so that no solver is needed."""

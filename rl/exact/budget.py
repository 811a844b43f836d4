"""Bounding a search by work done, so that giving up does not depend on the clock."""

import math
from collections.abc import Callable


class OutOfBudget(Exception):
    """The search was abandoned."""


class Budget:
    """Counts nodes of the compiled solver, of which a core does some millions a second.

    Slower searches charge several for each of theirs, so a budget means roughly the same wait in any game.
    """

    def __init__(self, nodes: int | None = None, report: Callable[[int], None] | None = None) -> None:
        self.left = math.inf if nodes is None else nodes
        self._report = report

    def spend(self, nodes: int) -> None:
        self.left -= nodes
        if self._report is not None:
            self._report(nodes)
        if self.left < 0:
            raise OutOfBudget

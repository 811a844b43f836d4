"""Minimax's verdict on each move, as far as a bounded effort reaches."""

from typing import TypeAlias

import numpy as np

from envs.game import Array
from rl.exact import Solver, book

Verdicts: TypeAlias = dict[int, int | None]
"""For each legal action: 1, 0 or -1 for the player who makes it, or None where minimax gave up."""

EFFORTS = (200_000, 2_000_000, 10_000_000)
"""Budgets in nodes: a glance, a moment, and a second or two. The solver remembers, so each builds on the last."""


def move_verdicts(solver: Solver, state: Array, nodes: int) -> Verdicts:
    """Each move has its own share of `nodes`, so one that is hard to solve does not hide those that are easy."""
    game = solver.game
    actions = np.flatnonzero(game.legal(state)[0])
    children = game.step(state.repeat(len(actions), axis=0), actions)
    values = np.full(len(actions), np.nan)
    for budget in (nodes // 4, nodes - nodes // 4):
        if len(unknown := np.flatnonzero(np.isnan(values))):
            values[unknown] = solver.values(children[unknown], budget // len(unknown))
    values[game.to_play(children) != game.to_play(state)] *= -1
    return {int(a): None if np.isnan(value) else int(value) for a, value in zip(actions, values, strict=True)}


def advice(solver: Solver, state: Array, verdicts: Verdicts) -> str | None:
    """Why some verdicts are unknown, if that is something a person can put right: the opening book is missing."""
    lacks_book = None in verdicts.values() and solver.game.name == book.GAME and solver.warning(state) == book.ADVICE
    return book.ADVICE if lacks_book else None


def mistakes(verdicts: Verdicts) -> set[int]:
    """The moves that are known to be worse than another."""
    known = {action: verdict for action, verdict in verdicts.items() if verdict is not None}
    best = max(known.values(), default=0)
    return {action for action, verdict in known.items() if verdict < best}


def position_verdict(verdicts: Verdicts) -> int | None:
    """The position's own value, if the moves that are known settle it."""
    known = [verdict for verdict in verdicts.values() if verdict is not None]
    return max(known) if 1 in known or len(known) == len(verdicts) else None

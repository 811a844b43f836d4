"""A `Game` as the page's `Rules`. A state is a batch of one."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from envs.arrays import Array
from envs.errors import UserError
from envs.limits import describe_limit, limit_reached
from envs.notation import Notation
from rl.web.boards import PageBoard
from rl.web.rules import states_after_each

KEPT_LABELS = 50_000
"""Each answer names every move so far, and naming one may mean naming all that were possible beside it."""


class GameRules:
    def __init__(self, notation: Notation, board: PageBoard) -> None:
        self.notation = notation
        self.game = notation.game
        self.num_players = self.game.num_players
        self._board = board
        self._labels: dict[tuple[int, ...], list[str]] = {}

    def initial(self) -> Array:
        return self.game.initial(1)

    def step(self, state: Array, move: int) -> Array:
        return self.game.step(state, np.array([move], np.int64))

    def to_play(self, state: Array) -> int:
        return int(self.game.to_play(state)[0])

    def chances(self, state: Array) -> dict[int, float]:
        _, events, probabilities = self.game.chances(state)
        return dict(zip(events.tolist(), probabilities.tolist(), strict=True))

    def legal(self, state: Array) -> list[int]:
        return np.flatnonzero(self.game.legal(state)[0]).tolist()

    def outcome(self, state: Array) -> float | list[float] | None:
        if not self.game.is_over(state)[0]:
            return None
        scale = self.game.scale
        results = [_plain(scale.in_units(result)) for result in self.game.results(state)[0].tolist()]
        return results if scale.several else results[0]

    def labels(self, state: Array, moves: Sequence[int]) -> list[str]:
        key = (int(self.game.keys(state)[0]), *moves)
        labels = self._labels.get(key) or self.notation.labels(state, moves)
        if len(self._labels) >= KEPT_LABELS:
            self._labels.clear()
        self._labels[key] = labels
        return labels

    def limit(self, state: Array, moves_played: int) -> dict[str, str]:
        limit = limit_reached(self.game, state, moves_played)
        return {"limit": limit, "limit_text": describe_limit(limit, self.game.max_moves)} if limit else {}

    def picture(self, state: Array, before: Array, seat: int, actions: Iterable[int]) -> dict[str, Any]:
        return self._board.marks(state, before, seat, actions)

    def view(self, state: Array, seat: int) -> list[tuple[str, str]]:
        return self.game.view_parts(state[0], seat)

    def turn_after(self, moves: Sequence[int]) -> Array:
        """The state after `moves`, which count from 1. A player has to be the one to move there."""
        state = states_after_each(self, moves)[-1]
        if self.game.is_over(state)[0]:
            raise UserError("the game is already over")
        if self.chances(state):
            raise UserError("chance moves next, so add one of its events to the moves")
        return state


def _plain(score: float) -> float:
    """With none of the rounding that scaling adds."""
    score = round(score, 9)
    return int(score) if score.is_integer() else score

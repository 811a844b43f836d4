"""A match between two players, with all its games in one batch."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from envs.game import ONGOING, Array, Game
from rl.judge.players import Player


@dataclass(frozen=True)
class Match:
    sides: Array
    """`[N]`: 0 where the player under test is the game's player 0."""
    results: Array
    """`[N]`: 1, 0 or -1 for the player under test."""
    moves: Array
    """`[N, longest]`, padded with -1."""

    @property
    def points(self) -> float:
        return float((self.results + 1).sum() / 2)

    def summary(self) -> dict[str, Any]:
        return {
            **_tally(self.results),
            "first": _tally(self.results[self.sides == 0]),
            "second": _tally(self.results[self.sides == 1]),
            "distinct_games": len(
                {(side, moves.tobytes()) for side, moves in zip(self.sides, self.moves, strict=True)}
            ),
        }


def play_match(
    game: Game,
    player: Player,
    opponent: Player,
    games: int,
    random: np.random.Generator,
    on_progress: Callable[[float], None] = lambda share: None,
    openings: Array | None = None,
) -> Match:
    """`player` is player 0 in the even-numbered games. Each of `openings` in turn begins a pair of games."""
    sides, results, plies = np.arange(games) % 2, np.zeros(games, np.int8), list[Array]()
    states, rows = game.initial(games), np.arange(games)
    while len(rows):
        actions = np.full(len(rows), -1, np.int64)
        if openings is not None and len(plies) < openings.shape[1]:
            actions[:] = openings[rows // 2 % len(openings), len(plies)]
        free, own_turn = actions < 0, game.to_play(states) == sides[rows]
        for mover, turn in ((player, free & own_turn), (opponent, free & ~own_turn)):
            if turn.any():
                actions[turn] = mover(states[turn], random)
        plies.append(np.full(games, -1, np.int16))
        plies[-1][rows] = actions
        states = game.step(states, actions)
        outcomes = game.outcome(states)
        results[rows] = outcomes * (1 - 2 * sides[rows])
        states, rows = states[outcomes == ONGOING], rows[outcomes == ONGOING]
        on_progress(max(1 - len(rows) / games, len(plies) / game.max_moves))
    return Match(sides, results, np.stack(plies, axis=1))


def _tally(results: Array) -> dict[str, int]:
    return {name: int((results == result).sum()) for name, result in (("wins", 1), ("draws", 0), ("losses", -1))}

"""The first moves of a balance report: how the games that began with each ended, and what it is worth."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from envs.arrays import Array
from envs.batches import play_moves
from envs.chance import at_chance
from envs.game import Game, for_mover, replay
from envs.notation import Notation
from rl.exact.solver import Solver
from rl.judge.match import Match
from rl.players.adjustable_player import AdjustablePlayer
from rl.players.past_chance import expected_values

MOST_OPENINGS = 256
"""First moves that nobody played are listed too, unless there are more than this."""

WINNERS = {"first": 1, "draw": 0, "second": -1}
"""With the verdict that each means for the first player."""

Line = tuple[int, ...]


@dataclass(frozen=True)
class FirstMoves:
    """For two opposed players, or one, with all in sight."""

    solver: Solver
    notation: Notation
    exact_type: type[int] | type[float]
    """That of an exact value in the report."""

    @property
    def game(self) -> Game:
        return self.solver.game

    def known(self) -> dict[str, Any]:
        """The game's exact value, if it can be had."""
        return {"game_value": self._exact(self.game.initial(1))[0]} if self.solver.within_reach else {}

    def openings(self, player: AdjustablePlayer, match: Match) -> list[dict[str, Any]]:
        """Each first move, with the rolls before it: how the games that began so ended, and what it is worth."""
        played = _first_moves(self.game, match)
        lines = _lines_to_list(self.game, played)
        if not lines:
            return []
        rows = [self._opening(line, np.array([each == line for each in played]), match) for line in lines]
        after = np.concatenate([replay(self.game, line) for line in lines])
        columns = {"value": self.game.scale.in_units(expected_values(self.game, player, after)).tolist()}
        if self.solver.within_reach:
            columns["game_value"] = self._exact(after)
        for name, values in columns.items():
            for row, value in zip(rows, values, strict=True):
                row[name] = value
        return rows

    def _opening(self, line: Line, began_so: Array, match: Match) -> dict[str, Any]:
        *rolls, move = line
        verdicts = match.verdicts()[began_so & match.finished]
        return {
            "position": self.notation.by_number(rolls),
            "move": move + 1,
            "name": self.notation.names_or_numbers(replay(self.game, rolls), [move])[0],
            "shown": self.notation.by_name(rolls),
            "games": int(began_so.sum()),
            **{winner: int((verdicts == verdict).sum()) for winner, verdict in WINNERS.items()},
        }

    def _exact(self, states: Array) -> list[float]:
        """For the first player, in the game's units."""
        values = for_mover(self.game, states, self.solver.values(states))
        return [self.exact_type(value) for value in self.game.scale.in_units(values)]


def _lines_to_list(game: Game, played: list[Line]) -> list[Line]:
    candidates = set(played) - {()}
    legal = np.flatnonzero(game.legal(game.initial(1))[0]).tolist()
    if len(legal) <= MOST_OPENINGS:
        candidates |= {(action,) for action in legal}
    commonest = sorted(candidates, key=played.count, reverse=True)[:MOST_OPENINGS]
    return sorted(commonest)


def _first_moves(game: Game, match: Match) -> list[Line]:
    """Each game up to and including a player's first move, or nothing if chance alone played it."""
    lengths = np.zeros(len(match.moves), np.int64)
    rows = np.arange(len(match.moves))
    for ply in range(match.moves.shape[1]):
        rows = rows[match.moves[rows, ply] >= 0]
        if not len(rows):
            break
        rolling = at_chance(game, play_moves(game, match.moves[rows, :ply]))
        lengths[rows[~rolling]] = ply + 1
        rows = rows[rolling]
    return [tuple(moves[:length].tolist()) for moves, length in zip(match.moves, lengths, strict=True)]

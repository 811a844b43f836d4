"""Judging a player on every position of a small game. Sampled games miss holes, and this cannot."""

from dataclasses import dataclass

import numpy as np

from envs.game import Array, for_mover
from rl.exact import PositionTable
from rl.judge.players import Player


@dataclass(frozen=True)
class Defeat:
    """A game in which the player, on `side`, gets `result`, which is less than the game's value."""

    side: int
    moves: list[int]
    result: int


class Examiner:
    """A player is given as `moves`, its action in each of `states`."""

    def __init__(self, table: PositionTable) -> None:
        self.table = table
        self.rows = np.flatnonzero(table.ongoing)
        self.states, self.values = table.states[self.rows], table.values[self.rows]
        self._players = table.game.to_play(table.states)
        self._first_values = for_mover(table.game, table.states, table.values)
        children = table.children[self.rows]
        self.optimal = (children >= 0) & (self._first_values[children] == self._first_values[self.rows, None])
        """`[positions, actions]`: the moves that keep the value."""
        self._places = np.cumsum(table.ongoing) - 1

    def optimal_share(self, moves: Array) -> float:
        return float(self.optimal[np.arange(len(moves)), moves].mean())

    def places(self, states: Array) -> Array:
        """Where unfinished `states` are in `self.states`."""
        return self._places[self.table.index(states)]

    def optimal_moves(self, states: Array) -> Array:
        """`[B, actions]` for unfinished `states`."""
        return self.optimal[self.places(states)]

    def as_player(self, moves: Array) -> Player:
        return lambda states, random: moves[self.places(states)]

    def find_defeat(self, moves: Array) -> Defeat | None:
        """Walk every reply to the player, on both sides. None means that it is unbeatable."""
        defeats = [defeat for side in (0, 1) if (defeat := self._defeat(moves, side))]
        return min(defeats, key=lambda defeat: len(defeat.moves), default=None)

    def _defeat(self, moves: Array, side: int) -> Defeat | None:
        table, values = self.table, self._first_values * (1 - 2 * side)
        came_from = np.full((len(values), 2), -1)
        frontier = np.zeros(1, np.int64)
        while len(frontier):
            lost = frontier[~table.ongoing[frontier] & (values[frontier] < values[0])]
            if len(lost):
                line, row = [], lost[0]
                while row != 0:
                    row, action = came_from[row]
                    line.append(int(action))
                return Defeat(side, line[::-1], int(values[lost[0]]))
            frontier = frontier[table.ongoing[frontier]]
            own = np.arange(table.children.shape[1]) == moves[self._places[frontier], None]
            parents, actions = np.nonzero(
                (table.children[frontier] >= 0) & (own | (self._players[frontier, None] != side))
            )
            reached, first = np.unique(table.children[frontier[parents], actions], return_index=True)
            new = came_from[reached, 0] < 0
            came_from[reached[new]] = np.stack([frontier[parents], actions], axis=1)[first[new]]
            frontier = reached[new]
        return None

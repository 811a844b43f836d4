"""Where self-play's games begin. Good play never meets most positions, so games start off the beaten track."""

from typing import Any

import numpy as np

from envs.arrays import ONGOING, Array
from envs.batches import random_actions
from envs.chance import roll
from envs.game import Game
from envs.random_moves import random_moves
from rl.settings.games import SelfPlaySettings

SHORT_OPENING = 2


class Starts:
    """Random openings. archive.py adds positions that the network misjudged."""

    def __init__(self, game: Game, settings: SelfPlaySettings, lookahead: bool, random: np.random.Generator) -> None:
        self.game = game
        self.settings = settings
        self.lookahead = lookahead
        self.random = random
        self.longest_opening = min(settings.random_opening, game.max_moves)
        self.width = self.longest_opening
        """The most moves that lead to a start."""
        self.discard()

    def discard(self) -> None:
        """Drop the starts made in advance, so that a checkpoint need not hold them."""
        self._states = self.game.initial(0)
        self._moves = np.empty((0, self.width), np.int16)

    def take(self, count: int, expected: int) -> tuple[Array, Array]:
        """`count` states with a player to move, and the moves that lead to them `[count, n]`, padded with -1.

        Making starts costs little more for many than for one, so `expected` are made at a time.
        """
        while count > len(self._states):  # a roll can end a game, so with chance one batch may be too few
            expected = max(count, expected)
            self._states, self._moves = self._rolled(*self._make(expected))
            expected *= 2
        taken = self._states[:count], self._moves[:count]
        self._states = self._states[count:]
        self._moves = self._moves[count:]
        return taken

    def offer(self, moves: Array, lengths: Array, errors: Array) -> None:
        """Take note of how far the network misjudged the positions after these moves."""

    def state(self) -> dict[str, Any]:
        return {}

    def restore(self, state: dict[str, Any]) -> None:
        """Openings need nothing but the random stream."""

    def _recall(self, luck: Array, states: Array, moves: Array) -> Array:
        """Fill some rows with positions from earlier games, as their `luck` decides. Returns which."""
        return np.zeros(len(luck), bool)

    def _make(self, count: int) -> tuple[Array, Array]:
        states = self.game.initial(count)
        moves = np.full((count, self.width), -1, np.int16)
        recalled = self._recall(self.random.random(count), states, moves)
        lengths = np.where(recalled, 0, self.random.integers(self.longest_opening + 1, size=count))
        if self.settings.short_openings:
            lengths[self.random.random(count) < self.settings.short_openings] %= SHORT_OPENING + 1
        self._play_openings(lengths, states, moves)
        return states, moves

    def _play_openings(self, lengths: Array, states: Array, moves: Array) -> None:
        """Write random openings of these `lengths`. One ends early, at the position before any that is decided."""
        rows = np.arange(len(lengths))
        current = self.game.initial(len(rows))
        options, _ = self._look_at(current)
        for ply in range(self.longest_opening):
            going = np.flatnonzero(lengths[rows] > ply)
            if not len(going):
                break
            current = current.take(going, axis=0)
            if self.lookahead:
                actions = random_actions(options.take(going, axis=0), self.random)
            else:
                actions = random_moves(self.game, current, self.random)
            current = self.game.step(current, actions)
            options, undecided = self._look_at(current)
            kept = np.flatnonzero(undecided)
            rows = rows[going[kept]]
            current = current.take(kept, axis=0)
            options = options.take(kept, axis=0)
            states[rows] = current
            moves[rows, ply] = actions[kept]

    def _look_at(self, states: Array) -> tuple[Array, Array]:
        """The look-ahead's moves, if it is used, and whether each position is undecided."""
        ongoing = ~self.game.is_over(states)
        if not self.lookahead:
            return np.empty((len(states), 0), bool), ongoing
        moves, verdicts = self.game.lookahead(states)
        return moves, ongoing & (verdicts == ONGOING)

    def _rolled(self, states: Array, moves: Array) -> tuple[Array, Array]:
        """The same starts once chance has moved, less those that it ends."""
        states, events = roll(self.game, states, self.random)
        if not events.size:
            return states, moves
        from rl.learn.rolled_starts import with_events

        return with_events(self.game, states, moves, events)

"""What kind of game it is. Whoever puts a job together reads this once, and hands down the parts that fit."""

from typing import Any, Literal, NamedTuple

import numpy as np

from envs.arrays import Array
from envs.board import Board, Grid, InARow


class Symmetry(NamedTuple):
    """The image of a position has `flat_observation[observation]` and `policy[actions]`."""

    observation: Array
    actions: Array


class Scale(NamedTuple):
    """What results, which run from -1 to 1, stand for. By default they are a loss, a draw and a win."""

    score_range: tuple[float, float] | None = None
    """The lowest and the highest score of player 0."""
    endless: int = 0
    """Player 0's result when play never ends, or reaches a class's `max_moves`. In a solitaire it is the worst."""
    several: bool = False
    """Whether each player has a result of their own, in that same range. If not, player 1's is minus player 0's."""

    def in_units(self, results: Any, players: Any = 0) -> Any:
        """The results of `players` in the game's own units."""
        low, high = self.score_range or (-1, 1)
        sign = 1 if self.several else 1 - 2 * players
        return results * (high - low) / 2 + sign * (high + low) / 2


class Survey(NamedTuple):
    """What a walk over the positions of a user's or OpenSpiel's game showed. Built-in games need none."""

    positions: int | None = None
    """None where there are too many to list."""
    always_ends: bool = False
    """Whether it is proven that no position repeats and no game outlasts `max_moves`."""
    levels: Array = np.empty((0, 2))
    """`[K, 2]`: each place in the flat observation that is not always 0 or 1, with each value that it takes."""
    results: frozenset[float] = frozenset()
    """The outcomes that some game ends with."""
    longest: int = 0
    """The moves of the longest game or, where positions repeat, of the shortest way to the furthest position."""


class Facts(NamedTuple):
    players: int = 2
    chance: bool = False
    scores: bool = False
    """Whether a game ends with a score, rather than with a win, a draw or a loss."""
    several: bool = False
    """Whether each player has a result of their own. It is so from three players up, and may be with two."""
    hidden: bool = False
    """Whether a player sees only a view of the state. The search would then cheat, and is not used."""

    origin: Literal["built-in", "class", "openspiel", "pettingzoo"] = "built-in"
    family: Literal["mnk", "connect4", "othello", "hex", ""] = ""
    """Which built-in game it is, at any size."""
    user: Any = None
    """The instance of the user's class."""
    in_python: bool = False
    """Whether Python answers one state at a time. That is slow and holds the GIL, so threads gain nothing."""
    slowness: int = 1
    """1 for quick rules, then 4, 16 and so on. Whatever plays slow rules before training plays that much less."""
    survey: Survey = Survey()

    counted: bool = False
    """Whether the number of moves played is part of a state. The search needs that wherever positions may repeat."""
    unlimited: bool = False
    """Whether the rules set no limit on moves. `max_moves` is then only where Nought stops playing a game."""
    lookahead: bool = False
    """Whether `Game.lookahead` is cheap, and also sees the moves that lose at once."""
    colour_swap: Symmetry | None = None
    """From a position of the second player's to one of equal worth for the first. It is its own inverse."""

    grid: Grid | None = None
    board: Board | None = None
    in_a_row: InARow | None = None
    shown_grid: Grid | None = None
    """The grid of a user's class, if the observation begins with its planes."""
    planes_shape: tuple[int, ...] = ()
    """Of the board with which the observation begins, or else of the whole observation."""
    shows_legal: bool = False
    """Whether the legal moves are added to the observation, as they are where OpenSpiel's tensor hides them."""

    @property
    def classic(self) -> bool:
        """Two opposed players, no chance, nothing hidden, and a win, a draw or a loss."""
        return self.players == 2 and not (self.chance or self.scores or self.several or self.hidden)

    @property
    def adapted(self) -> bool:
        """Whether the rules are someone else's."""
        return self.origin != "built-in"

    @property
    def small(self) -> bool:
        """Whether the survey listed every position."""
        return self.survey.positions is not None

    @property
    def ends_by_count(self) -> bool:
        """Whether the class's `max_moves` may end a game, so that a position's value depends on the moves played."""
        return self.counted and not self.unlimited

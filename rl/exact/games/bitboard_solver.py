"""The compiled solvers of Connect Four and small m,n,k games, which bisect the score with `bitboard_search`.

Scores here follow the published convention: see `InARowScoring`.
"""

from abc import abstractmethod
from functools import cached_property
from typing import Any

import numpy as np

from envs.arrays import Array
from envs.games.connect4 import ConnectFour
from envs.games.mnk import MNK
from rl.exact.budget import Budget
from rl.exact.games import bitboard_search, book, connect4, mnk, transpositions
from rl.exact.games.bitboard_search import NODES, PAUSED
from rl.exact.minimax_solver import INEXACT_OPPONENTS
from rl.exact.scoring import InARowScoring
from rl.exact.search_solver import SearchSolver

_SLICE = 200_000
"""Nodes between two returns to Python."""

_NO_BOOK = (np.empty(0, np.int32), np.empty(0, np.int8))


class BitboardSolver(SearchSolver):
    node_cost = 1
    """What a node counts for in a `Budget`."""
    _knowledge: tuple[Any, Any, Array]
    """The kernel's `geometry`, `lines` and `weights`."""

    def __init__(self, game: ConnectFour | MNK) -> None:
        super().__init__(game, InARowScoring(game, game.cells, game.gravity))

    @abstractmethod
    def _bitboards(self, words: Array) -> tuple[np.uint64, np.uint64, np.uint64]:
        """Of one state: the mover's stones, all stones, and the cells where the other player threatens to win."""

    def _book_for(self, stones: int) -> tuple[Array, Array]:
        return _NO_BOOK

    @cached_property
    def _transpositions(self) -> Array:
        return transpositions.new_table()

    def search(self, state: Array, sign_only: bool, budget: Budget) -> int:
        cells = self.game.max_moves
        _, verdicts = self.game.lookahead(state)
        if verdicts[0] == 1:  # the kernel plays no move that allows a win at once, so it never looks for one
            return cells
        root = self._bitboards(state[0])
        stones = int(root[1]).bit_count()
        boards = np.empty((cells + 1, 3), np.uint64)
        counts = np.empty((cells + 1, 5), np.int64)
        moves = np.empty((cells + 1, self.game.num_actions, 3), np.uint64)
        boards[stones] = root

        low = -1 if sign_only else -((cells - stones) // 2)
        high = 1 if sign_only else (cells - 1 - stones) // 2
        while low < high:
            target = _next_target(low, high)
            score = self._test((boards, counts, moves), stones, target, budget)
            if score >= target:
                low = score
            else:
                high = score
        return _score_to_worth(low, stones, cells)

    def _test(self, stack: tuple[Array, ...], stones: int, target: int, budget: Budget) -> int:
        """A lower bound of at least `target` on the root's score, or else an upper bound below it."""
        cursor = np.array([stones, 0])
        known = (*self._knowledge, *self._book_for(stones), self._transpositions)
        score = PAUSED
        while score == PAUSED:
            before = int(cursor[NODES])
            pause = before + int(min(_SLICE, budget.left // self.node_cost + 1))
            score = bitboard_search.search(*known, *stack, cursor, stones, target, pause)
            budget.spend((int(cursor[NODES]) - before) * self.node_cost)
        return score


class ConnectFourSolver(BitboardSolver):
    def __init__(self, game: ConnectFour, use_book: bool = True) -> None:
        super().__init__(game)
        self._geometry = connect4.geometry_of(game)
        self._knowledge = (self._geometry, None, connect4.cell_weights(game))
        self._is_small = connect4.within_reach(game)
        self._has_book = game.name == book.GAME and use_book and book.installed()
        self._lacks_book = game.name == book.GAME and not self._has_book

    def _bitboards(self, words: Array) -> tuple[np.uint64, np.uint64, np.uint64]:
        mover, stones = words[:2]
        return mover, stones, connect4.threats_of(self._geometry, mover ^ stones, stones)

    def _book_for(self, stones: int) -> tuple[Array, Array]:
        return book.load() if self._has_book and stones <= book.STONES else _NO_BOOK

    def _reaches_the_start(self) -> bool:
        return self._has_book or self._is_small

    def _out_of_reach(self) -> str:
        return f"{book.ADVICE}\nOr play against {INEXACT_OPPONENTS}." if self._lacks_book else super()._out_of_reach()

    def warning(self, states: Array) -> str | None:
        return self.remedy(states) if self._lacks_book else super().warning(states)

    def remedy(self, states: Array) -> str | None:
        stones = np.count_nonzero(self.game.observe(states), axis=(1, 2, 3))
        return book.ADVICE if self._lacks_book and (stones < book.STONES).any() else None


class MNKSolver(BitboardSolver):
    node_cost = 3
    most_cells = mnk.MAX_CELLS

    def __init__(self, game: MNK) -> None:
        super().__init__(game)
        self._knowledge = (None, mnk.lines_of(game), np.zeros(64, np.int64))

    def _bitboards(self, words: Array) -> tuple[np.uint64, np.uint64, np.uint64]:
        mover, other, _, threats = words[:4]
        return mover, mover | other, threats

    def _reaches_the_start(self) -> bool:
        return self.game.max_moves <= mnk.CELLS_WITHIN_REACH or super()._reaches_the_start()


def _next_target(low: int, high: int) -> int:
    """Bisect, but lean away from 0: a quick win is cheap to rule out, and what that stores speeds the later tests."""
    middle = (low + high) // 2
    middle = min(middle, -(-low // 2)) if middle <= 0 else max(middle, high // 2)
    return min(middle + 1, high)


def _score_to_worth(score: int, stones: int, cells: int) -> int:
    """The inverse of `InARowScoring.to_scores`. The mover wins at an odd distance, and loses at an even one."""
    if score > 0:
        own_moves_left = (cells + 1 - stones) // 2
        distance = 2 * (own_moves_left - score) + 1
        return cells + 1 - distance
    if score < 0:
        other_moves_left = (cells - stones) // 2
        distance = 2 * (other_moves_left + score) + 2
        return -(cells + 1 - distance)
    return 0

"""Minimax with alpha-beta pruning and a transposition table, for any game that is won, drawn or lost."""

from collections.abc import Generator
from contextlib import suppress
from itertools import count
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from envs.arrays import ONGOING, Array
from envs.errors import UserError
from envs.game import Game
from rl.exact.budget import Budget, OutOfBudget, nodes_per_move
from rl.exact.listing import Tally, TooLarge, list_positions
from rl.exact.retrograde import solve_backwards
from rl.exact.search_solver import SearchSolver
from rl.exact.table import BATCH, DEFAULT_LIMIT, PositionTable, scoring_for

MAX_REMEMBERED = 500_000
"""The transposition table is emptied at this many positions, about 100 MB."""

MOST_DEPTH = 100_000
"""A line that is longer than this is taken to have no end."""

_GLANCE_DEPTHS = (3, 5, 7)
_GLANCE_BUDGET = 500_000
_NODES_PER_VISIT = 200

# A search yields the searches of its children and is sent their results, so a game may be longer than Python's stack.
_Search: TypeAlias = Generator[Any, int, int]


class _Endless(Exception):
    """A search to the end has met a line that has none."""


class _Appraisals(NamedTuple):
    """What is known of a batch of states before any search."""

    states: Array
    keys: list[int]
    players: list[int]
    worth: list[int | None]
    """None where it takes a search."""
    moves: Array
    """`[B, A]` bool: those to search."""


class AlphaBetaSolver(SearchSolver):
    is_general = True
    patience = 15_000_000
    """A budget of a few seconds."""

    def __init__(self, game: Game) -> None:
        facts = game.facts
        if not facts.classic:
            raise UserError(f"alpha-beta needs two players, no chance and no scores, so it cannot play {game.name}")
        super().__init__(game, scoring_for(game, facts))
        # With no limit, the count of moves decides nothing, and would only hide that a position has come back.
        self._as_searched = game.without_count if facts.unlimited else lambda states: (game, states)
        self._rules, _ = self._as_searched(game.initial(0))
        self._look_ahead = self._rules.lookahead if facts.lookahead else self._legal_moves
        self._sight = 2 if facts.lookahead else 0
        """How many moves ahead `_look_ahead` sees."""
        self._nodes_per_child = 200 if facts.in_python else 10
        self._nodes_per_listed_move = nodes_per_move(facts.in_python)
        self._win = self.scoring.horizon
        self._bounds: dict[tuple[int, int | None], tuple[int, int]] = {}

    def full_table(self) -> PositionTable | None:
        """None: it is the solver of games that cannot be listed."""
        return None

    def default_budget(self, states: Array) -> int | None:
        return None if self.within_reach else self.patience

    def search(self, state: Array, sign_only: bool, budget: Budget) -> int:
        worth = self._glance(state, budget)
        if worth:
            return worth
        with suppress(_Endless):
            return self.search_to_depth(state, None, budget, sign_only)
        return self._worth_with_endless_lines(state, budget)

    def search_to_depth(self, state: Array, depth: int | None, budget: Budget, sign_only: bool = False) -> int:
        """The worth of a batch of one unfinished state, looking `depth` moves ahead, or with None to the end.

        A game that is unfinished at that depth counts as a draw.
        """
        root = self._appraise(self._as_searched(state)[1], depth)
        if root.worth[0] is not None:
            return root.worth[0]
        window = 1 if sign_only else self._win
        line = {(root.keys[0], depth): self._visit(root, 0, depth, -window, window, budget)}
        result: Any = None
        while line:
            deepest = next(reversed(line.values()))
            try:
                place, child = deepest.send(result)
            except StopIteration as finished:
                line.popitem()
                result = finished.value
                continue
            if place in line or len(line) > MOST_DEPTH:
                raise _Endless
            line[place] = child
            result = None
        return result

    def _glance(self, state: Array, budget: Budget) -> int:
        """The worth of a short win or loss, or else 0.

        Searching depth first could wander for ever in a large game while a short win waits one move to the side.
        """
        glance = Budget(_GLANCE_BUDGET, part_of=budget)
        try:
            for depth in _GLANCE_DEPTHS:
                if worth := self.search_to_depth(state, depth, glance):
                    return worth
        except OutOfBudget:
            if budget.left < 0:
                raise
        return 0

    def _worth_with_endless_lines(self, state: Array, budget: Budget) -> int:
        """Only a list of all that the state leads to can prove a draw. Deeper and deeper searches can prove a win."""
        with suppress(TooLarge):
            tally = Tally(budget, self._nodes_per_listed_move, DEFAULT_LIMIT)
            listing = list_positions(self.game, state, tally, np.inf, BATCH)
            return int(solve_backwards(listing.graph, self._win)[0])
        deeper_and_deeper = (self.search_to_depth(state, depth, budget) for depth in count(_GLANCE_DEPTHS[0]))
        return next(worth for worth in deeper_and_deeper if worth)

    def _legal_moves(self, states: Array) -> tuple[Array, Array]:
        """In place of `Game.lookahead`, where that is not cheap."""
        return self._rules.legal(states), np.full(len(states), ONGOING)

    def _appraise(self, states: Array, depth: int | None) -> _Appraisals:
        win = self._win
        players = self._rules.to_play(states).tolist()
        outcomes = self._rules.outcome(states).tolist()
        moves, verdicts = self._look_ahead(states)
        moves_left = win if depth is None else depth
        unsettled = 0 if depth is not None and depth <= self._sight else None
        worth: list[int | None] = []
        for player, outcome, verdict in zip(players, outcomes, verdicts.tolist(), strict=True):
            if outcome != ONGOING:
                worth.append((win + 1) * (-outcome if player else outcome))
            elif verdict == 1 and moves_left >= 1:
                worth.append(win)
            elif verdict == -1 and moves_left >= 2:
                worth.append(1 - win)
            else:
                worth.append(unsettled)
        return _Appraisals(states, self._rules.keys(states).tolist(), players, worth, moves)

    def _visit(self, batch: _Appraisals, row: int, depth: int | None, alpha: int, beta: int, budget: Budget) -> _Search:
        """Search one `row`. A result at or below `alpha` is an upper bound, and one at or above `beta` a lower one."""
        place = (batch.keys[row], depth)
        low, high = self._bounds.get(place, (-self._win, self._win))
        if low >= beta or low == high:
            return low
        if high <= alpha:
            return high

        actions = np.flatnonzero(batch.moves[row])
        budget.spend(_NODES_PER_VISIT + len(actions) * self._nodes_per_child)
        deeper = None if depth is None else depth - 1
        reached = self._rules.step(batch.states[row : row + 1].repeat(len(actions), axis=0), actions)
        children = self._appraise(reached, deeper)
        settled_first = sorted(range(len(actions)), key=lambda child: children.worth[child] is None)

        best = -self._win
        for child in settled_first:
            same_player = children.players[child] == batch.players[row]
            worth = children.worth[child]
            if worth is None:
                floor = _a_move_later(max(alpha, best))
                ceiling = _a_move_later(beta)
                window = (floor, ceiling) if same_player else (-ceiling, -floor)
                worth = yield (children.keys[child], deeper), self._visit(children, child, deeper, *window, budget)
            worth = _a_move_earlier(worth)
            best = max(best, worth if same_player else -worth)
            if best >= min(beta, high):
                break

        if len(self._bounds) >= MAX_REMEMBERED:
            self._bounds.clear()
        self._bounds[place] = (best if best > alpha else low, best if best < beta else high)
        return best


def _a_move_earlier(worth: int) -> int:
    """A result that is one move further away is worth one less, but never becomes a draw."""
    if worth > 1:
        return worth - 1
    return worth + 1 if worth < -1 else worth


def _a_move_later(bound: int) -> int:
    if bound > 0:
        return bound + 1
    return bound - 1 if bound < 0 else 0


def depth_limited_scores(game: Game, states: Array, depth: int) -> Array:
    """`[B, A]` float: each move's score for the mover, NaN where it is illegal, looking `depth` moves ahead.

    The move itself is the first of them. This is not exact: 0 means only that neither side can force a win in time.
    """
    if depth < 1:
        raise ValueError(f"depth must be at least 1, not {depth}")
    solver = AlphaBetaSolver(game)
    scoring = solver.scoring
    worth = np.full((len(states), game.num_actions), np.nan)
    for row in range(len(states)):
        state = states[row : row + 1]
        actions = np.flatnonzero(game.legal(state))
        children = game.step(state.repeat(len(actions), axis=0), actions)
        after = scoring.final_worth(children)
        for child in np.flatnonzero(~game.is_over(children)):
            after[child] = solver.search_to_depth(children[child : child + 1], depth - 1, Budget())
        worth[row, actions] = scoring.a_move_earlier(after, game.to_play(children) == game.to_play(state))
    return scoring.to_scores(states, worth)

"""Finding positions of a user's class that differ, and yet show the network the same."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from functools import cached_property
from hashlib import blake2b
from random import Random
from typing import Any, NamedTuple

import numpy as np

from envs.adapters.plain.class_rules import UserRules
from envs.adapters.rules import MAX_ACTIONS, BrokenRule, Odds, Outcome, draw_event
from envs.arrays import ONGOING
from envs.game import Game
from envs.walk import PositionGraph

_SAMPLE = 2400
"""How many positions each of the two ways to sample a large game may look at."""
_ROOTS = 3
_FOLLOWED = 4
"""In a large game, lines meet only if they keep to the same few moves, so only this many of a position's are tried."""
_MOVES_KEPT = 12
"""How far a game is followed after one of its moves has been changed."""
_NUMBERS_AT_ONCE = 2**22


class Position:
    """A state, the moves that led to it, and what the rules say about it. Each is worked out when first needed."""

    def __init__(self, rules: UserRules, with_board: bool, parent: "Position | None" = None, move: int = 0) -> None:
        self.rules = rules
        self.with_board = with_board
        self.parent = parent
        self.move = move
        self.depth: int = 0 if parent is None else parent.depth + 1
        self._state: Any = None if parent else rules.initial()

    def after(self, move: int) -> "Position":
        return Position(self.rules, self.with_board, self, move)

    def line(self) -> list[int]:
        moves = []
        position = self
        while position.parent is not None:
            moves.append(position.move)
            position = position.parent
        return moves[::-1]

    @property
    def state(self) -> Any:
        unknown = []  # a loop, because a line may be longer than Python's stack
        position = self
        while position._state is None and position.parent is not None:
            unknown.append(position)
            position = position.parent
        for child in reversed(unknown):
            child._state = position._ask("step", child.move)
            position = child
        return self._state

    @cached_property
    def identity(self) -> bytes:
        return self._ask("identity")

    @cached_property
    def outcome(self) -> Outcome:
        return self._ask("outcome")

    @cached_property
    def odds(self) -> Odds:
        return self._ask("chances") if self.outcome == ONGOING else ()

    @cached_property
    def legal(self) -> list[int]:
        """Empty where chance moves, and after the end."""
        return sorted(set(self._ask("legal"))) if self.outcome == ONGOING and not self.odds else []

    @cached_property
    def player(self) -> int | None:
        return self._ask("to_play") if self.legal else None

    @cached_property
    def view(self) -> bytes:
        """A hash of what the network is given, where a player moves."""
        seen = self._ask("observe")
        if self.with_board and self.rules.layout and self.rules.observes:
            seen += self._ask("board_rows")
        return _view(seen, self.player)

    @property
    def moves(self) -> list[int]:
        """The legal actions, or the events."""
        return self.legal or [event for event, _ in self.odds]

    def random_move(self, random: Random) -> int:
        return draw_event(self.odds, random) if self.odds else random.choice(self.legal)

    def _ask(self, method: str, *more: int) -> Any:
        try:
            return getattr(self.rules, method)(self.state, *more)
        except BrokenRule as error:
            raise error.after(self.line()) from error.__cause__


Pair = tuple[Position, Position]


class Lookalikes(NamedTuple):
    pairs: list[Pair]
    """Those that are equally far from the start come first."""
    states_count_moves: bool
    """Whether no state was met after two different numbers of moves, as when a class keeps a count of its own."""


def every_lookalike(game: Game, graph: PositionGraph, start: Position) -> Lookalikes:
    """Among all the positions of a small game."""
    parents, moves, children = graph.moves
    positions = [start]
    reached, first_moves = np.unique(children, return_index=True)
    for move in first_moves[reached > 0].tolist():  # the walk numbers a position after the one that it came from
        positions.append(positions[parents[move]].after(int(moves[move])))

    views: list[tuple[bytes, Position]] = []
    deciding = np.unique(parents[graph.probabilities == 0])
    parts = len(deciding) * int(np.prod(game.observation_shape)) // _NUMBERS_AT_ONCE + 1
    for rows in np.array_split(deciding, parts):
        states = graph.states[rows]
        for row, seen, player in zip(rows.tolist(), game.observe(states), game.to_play(states).tolist(), strict=True):
            views.append((_view(seen.tobytes(), player), positions[row]))

    goes_on = game.outcome(graph.states)[children] == ONGOING
    one_move_deeper = graph.depths[children] == graph.depths[parents] + 1
    return Lookalikes(_paired(views), bool(one_move_deeper[goes_on].all()))


def some_lookalikes(start: Position, slowness: int) -> Lookalikes:
    """Among a seeded sample of a large game's positions."""
    random = Random(0)
    size = _SAMPLE // slowness
    games = [_random_game(start, size // _ROOTS, random) for _ in range(_ROOTS)]
    sample = [position for game in games for position in game]
    for number, game in enumerate(games):
        sample += _neighbours(game[len(game) * number // (_ROOTS + 1)], size // _ROOTS, random)
    sample += _variations(games, size, random)

    deciding = [position for position in sample if position.legal]
    distinct = {position.identity: position for position in reversed(deciding)}
    counted = all(position.depth == distinct[position.identity].depth for position in deciding)
    return Lookalikes(_paired((position.view, position) for position in distinct.values()), counted)


def _view(seen: bytes, player: int | None) -> bytes:
    return blake2b(seen + str(player).encode(), digest_size=16).digest()


def _paired(views: Iterable[tuple[bytes, Position]]) -> list[Pair]:
    """Enough pairs to link all the positions that have one view."""
    groups = defaultdict[Hashable, dict[int, Position]](dict)
    level_pairs = []
    for view, position in views:
        first = groups[view].setdefault(position.depth, position)
        if first is not position:
            level_pairs.append((first, position))
    level_pairs.sort(key=lambda pair: pair[0].depth)
    other_pairs = []
    for by_depth in groups.values():
        earliest, *later = (by_depth[depth] for depth in sorted(by_depth))
        other_pairs += [(earliest, position) for position in later]
    return level_pairs + other_pairs


def _random_game(start: Position, longest: int, random: Random) -> list[Position]:
    game = [start]
    while game[-1].moves and len(game) <= min(max(longest, 2), start.rules.max_moves - 1):
        game.append(game[-1].after(game[-1].random_move(random)))
    return game


def _neighbours(root: Position, most: int, random: Random) -> Iterator[Position]:
    """The same few moves in every order, which shows what a board leaves out of its past."""
    liking = [random.random() for _ in range(MAX_ACTIONS)]
    met = {root.identity}
    waiting = [root]
    for position in waiting:  # it grows
        if position.depth + 1 >= root.rules.max_moves:
            return
        for move in sorted(position.moves, key=liking.__getitem__)[:_FOLLOWED]:
            if most <= 0:
                return
            most -= 1
            child = position.after(move)
            if child.identity not in met:
                met.add(child.identity)
                waiting.append(child)
                yield child


def _variations(games: list[list[Position]], most: int, random: Random) -> Iterator[Position]:
    """The same games with one move changed, which shows a card or a move that the other player does not see."""
    while most > 0:
        most -= 1
        game = random.choice(games)
        if len(game) < 2:
            continue
        changed = int((len(game) - 1) * random.random() ** 2)  # secrets are mostly made early
        position = game[changed].after(game[changed].random_move(random))
        if position.move == game[changed + 1].move:
            continue
        yield position
        decisions = 0
        for original in game[changed + 2 :]:
            decisions += bool(position.legal)
            if original.move not in position.moves or decisions > _MOVES_KEPT:
                break
            position = position.after(original.move)
            most -= 1
            yield position

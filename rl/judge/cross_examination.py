"""Whether a function's move depends on the position alone. What is proven of its answers holds only if it does.

- Chance shows in the generators, which move on however seldom the number that was drawn changes the move.
- The order of the moves can matter only if it reads `turn.moves`. Then it is asked in every game that it could play.
- Anything else, such as a memory or a clock, shows as two answers in one position: in its match, or when asked again.

The last is a test and no proof: nothing can rule out a function that changes its mind on the millionth call.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from time import perf_counter
from typing import Any

import numpy as np

from envs.arrays import Array
from envs.chance import branches
from envs.notation import notation_for
from envs.progress import part
from rl.judge.generators import Generators
from rl.judge.judge import Judge
from rl.judge.lines import Lines
from rl.players.function_player import FunctionPlayer, Line, NoMoves
from rl.players.player import Decision, Player

BATCH = 256

MOST_REPEATS = 8
REPEAT_SECONDS = 3
"""Every position is asked about again at least once, and more often while that has taken less time than this."""

MOST_LINES = 500_000
"""For a function that reads `turn.moves`: the moves of all the games that it could play from one seat."""

MOST_SECONDS = 600
PACE_SECONDS = 20
"""Once the function has been asked for this long, its pace says whether it would need more than `MOST_SECONDS`."""


class Unproven(Exception):
    """Nothing exact can be said of the function. The message says why, and follows "it"."""


class Pace:
    """The time that one round of questions has taken so far."""

    def __init__(self) -> None:
        self._seconds = 0.0
        self._positions = 0

    @contextmanager
    def timing(self, positions: int) -> Iterator[None]:
        began = perf_counter()
        yield
        self._seconds += perf_counter() - began
        self._positions += positions

    def check(self, left: int) -> None:
        """Give up if the positions that are `left` would take too long."""
        if self._seconds > PACE_SECONDS and self._seconds * (1 + left / self._positions) > MOST_SECONDS:
            raise Unproven(f"would take over {MOST_SECONDS // 60} minutes to move in every position")


class Witness(Player):
    """A function whose answers are all kept, and compared with each other. It plays its match first."""

    follows_games = True
    repeatable = True
    sees_count = False

    def __init__(self, function: FunctionPlayer, lines: Lines, seed: int) -> None:
        self.function = function
        self.game = function.game
        self.lines = lines
        self.asked: list[Array] = []
        """The states of each call of `decide`."""
        self._answers: dict[int, int] = {}
        self._contradiction = ""
        self._random = np.random.default_rng([seed, 2])
        """Its `turn.random`, from which no opponent draws."""
        self._unused = self._random.bit_generator.state
        self._generators: Generators | None = None
        self._pace = Pace()

    def reply(self, state: Array, moves: list[int], random: np.random.Generator) -> int:
        """In a match it may do as it likes. The opponent draws numbers too, so the generators are not watched."""
        return int(self._ask(state, [tuple(moves)])[0])

    def decide(self, states: Array, random: np.random.Generator) -> Decision:
        self.asked.append(states)
        return Decision(self.answers(states, random, self._pace))

    def answers(self, states: Array, random: np.random.Generator, pace: Pace) -> Array:
        """It is asked in a random order, so that the first few positions show its pace."""
        order = random.permutation(len(states))
        moves = np.empty(len(states), np.int64)
        for done in range(0, len(states), BATCH):
            pace.check(left=len(states) - done)
            rows = order[done : done + BATCH]
            with part(done / len(states)), pace.timing(len(rows)):
                moves[rows] = self.testify(states[rows], self.lines.to(states[rows]))
        return moves

    def testify(self, states: Array, lines: Sequence[Line | None]) -> Array:
        """Its moves, or `Unproven` as soon as they are seen to vary."""
        self._check_so_far()
        self._generators = self._generators or Generators()
        before = self._generators.states()
        try:
            moves = self._ask(states, lines)
        except NoMoves:
            raise Unproven("reads turn.moves, and this game is judged by its positions alone") from None
        after = self._generators.states()
        self._check_so_far()
        for name in before:
            if before[name] != after[name]:
                raise Unproven(f"draws from {name}, so its move may vary")
        return moves

    def _check_so_far(self) -> None:
        if self._random.bit_generator.state != self._unused:
            raise Unproven("draws from turn.random, so its move may vary")
        if self._contradiction:
            raise Unproven(self._contradiction)

    def _ask(self, states: Array, lines: Sequence[Line | None]) -> Array:
        moves = self.function.ask(states, lines, self._random)
        rules, positions = self.game.without_count(states)
        for row, (key, move) in enumerate(zip(rules.keys(positions).tolist(), moves.tolist(), strict=True)):
            earlier = self._answers.setdefault(key, move)
            if earlier != move and not self._contradiction:
                self._contradiction = self._in_words(states[row : row + 1], lines[row], [earlier, move])
        return moves

    def _in_words(self, state: Array, line: Line | None, moves: list[int]) -> str:
        notation = notation_for(self.game)
        one, other = notation.names_or_numbers(state, moves)
        where = "one position"
        if line is not None:
            where = f"the position {notation.by_name(line)}" if line else "the first position"
        return f"has played both {one} and {other} in {where}, so its move varies"


def cross_examine(witness: Witness, judge: Judge, seed: int, count_matters: bool) -> dict[str, Any]:
    """What the exact `judge` finds, or `Unproven`. `count_matters` in a game that `max_moves` may end."""
    random = np.random.default_rng(seed)
    with part(0, 0.4):
        figures = judge.report(witness, random).figures
    with part(0.4, 0.8):
        _ask_again(witness, random)
    function = witness.function
    # Nought's own players read the state, which has the count of moves in it.
    knows_count = function.has_read("state") or function.has_read("whole_state")
    if function.has_read("moves") or (count_matters and knows_count):
        with part(0.8):
            for seat in range(witness.game.num_players):
                _ask_in_every_game(witness, seat)
    return figures


def _ask_again(witness: Witness, random: np.random.Generator) -> None:
    """About every position, each time in a new order and after other lines."""
    states = np.concatenate([witness.game.initial(0), *witness.asked])
    began = perf_counter()
    for repeat in range(MOST_REPEATS):
        witness.lines.shuffle(random)
        with part(repeat / MOST_REPEATS, (repeat + 1) / MOST_REPEATS):
            witness.answers(states, random, Pace())
        if perf_counter() - began > REPEAT_SECONDS:
            return


def _ask_in_every_game(witness: Witness, seat: int) -> None:
    """Follow its own move at its turns, and every move elsewhere. Two lines to one position stay apart."""
    game = witness.game
    states = game.initial(1)
    lines = np.empty((1, 0), np.int16)
    followed = 0
    while len(states):
        rows, moves, _ = branches(game, states)
        own_move = np.full(len(states), -1, np.int64)
        own_turns = np.flatnonzero(game.movers(states) == seat)
        for done in range(0, len(own_turns), BATCH):
            some = own_turns[done : done + BATCH]
            own_move[some] = witness.testify(states[some], list(map(tuple, lines[some].tolist())))
        is_played = (own_move[rows] < 0) | (own_move[rows] == moves)
        rows = rows[is_played]
        moves = moves[is_played]
        followed += len(rows)
        if followed > MOST_LINES or game.cut_off(states).any():
            raise Unproven("reads the moves so far, and they can come in too many orders to try them all")
        states = game.step(states[rows], moves)
        lines = np.column_stack([lines[rows], moves.astype(np.int16)])
        going = ~game.is_over(states)
        states = states[going]
        lines = lines[going]

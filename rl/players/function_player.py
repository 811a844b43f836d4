"""A user's function as a player."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np

from envs.arrays import Array
from envs.errors import UserError
from envs.game import Game
from envs.notation import notation_for
from envs.progress import part, report
from envs.user_code import describe_failure, load_function
from envs.versus import Turn
from rl.players.player import Decision, Player
from rl.players.rule_of_thumb import NotAMove, RuleOfThumb, arguments_needed

Line: TypeAlias = tuple[int, ...]
"""The moves from the start to a position, chance's among them."""

LinesTo: TypeAlias = Callable[[Array], Sequence[Line | None]]
"""From states to a line for each, or None where only the board is known."""


class NoMoves(UserError):
    """The function has asked for the moves that led to a position, and they are not known."""


@dataclass(frozen=True)
class WatchedTurn(Turn):
    """It notes what the function looks at. One that never looks at `moves` cannot depend on their order."""

    looked_at: set[str] = field(default_factory=set, repr=False, compare=False)

    def __getattribute__(self, name: str) -> Any:
        fields = super().__getattribute__("__dict__")
        if "looked_at" in fields:  # not while a copy is being made
            fields["looked_at"].add(name)
        value = super().__getattribute__(name)
        if name == "moves" and value is None:
            raise NoMoves("it reads turn.moves, and this position is given as a board, with no moves")
        return value


class FunctionPlayer(Player):
    """The function is from a `Turn` to an action, as for `envs:Versus-v0`, or it is a `RuleOfThumb`."""

    def __init__(self, game: Game, given: Any, role: str = "the function") -> None:
        """`given` is the function, or `FILE.py:function`."""
        facts = game.facts
        self.game = game
        self.name = given if isinstance(given, str) else function_name(given)
        self._given = load_function(given) if isinstance(given, str) else given
        self._who = f"{role} {self.name}"
        self._looked_at: set[str] = set()
        self._own_moves = OwnMoves(game) if facts.hidden else None
        self._function = self._given
        self.follows_games = arguments_needed(self._given) <= 1
        if self.follows_games:
            return
        if facts.origin != "class":
            raise UserError(f"{self._who} should take one argument, the turn. (game, state) is for a class of your own")
        self._function = RuleOfThumb(self._given, facts.user)

    def has_read(self, name: str) -> bool:
        """Whether the function has looked at this field of any turn. Copying a turn reads them all."""
        return name in self._looked_at or "__dict__" in self._looked_at

    def decide(self, states: Array, random: np.random.Generator) -> Decision:
        """For a function that needs no moves."""
        return Decision(self.ask(states, [None] * len(states), random))

    def reply(self, state: Array, moves: list[int], random: np.random.Generator) -> int:
        return int(self.ask(state, [tuple(moves)], random)[0])

    def ask(self, states: Array, lines: Sequence[Line | None], random: np.random.Generator) -> Array:
        """`[B]` int64: its action in each of `states`, to which `lines` have led."""
        with part():  # a function may use Nought's search, whose shares say nothing of ours
            return self._ask_each(states, lines, random)

    def _ask_each(self, states: Array, lines: Sequence[Line | None], random: np.random.Generator) -> Array:
        observations = self.game.observe(states) if self.follows_games else np.empty((len(states), 0))
        legal = self.game.legal(states)
        movers = self.game.to_play(states).tolist()
        actions = np.empty(len(states), np.int64)
        for row, line in enumerate(lines):
            report()
            state = states[row : row + 1]
            turn = WatchedTurn(
                observation=observations[row].copy(),
                action_mask=legal[row].copy(),
                to_play=movers[row],
                moves=self._known(line, movers[row]),  # type: ignore[arg-type]  # the function never gets a None
                random=random,
                game=self.game,
                state=None if self._own_moves else state,
                view=self.game.own_view(states[row], movers[row]),
                whole_state=state,
                looked_at=self._looked_at,
            )
            actions[row] = self._action(turn, np.flatnonzero(legal[row]).tolist(), state, line)
        return actions

    def _known(self, line: Line | None, player: int) -> Line | None:
        """Where something is hidden, the deal and the others' moves are not for it to see."""
        return line if line is None or self._own_moves is None else self._own_moves.among(line, player)

    def _action(self, turn: Turn, legal: list[int], state: Array, line: Line | None) -> int:
        try:
            action = self._function(turn)
            chosen = _one_number(action)
        except MemoryError:
            raise
        except NoMoves as error:
            raise NoMoves(f"{self._who} cannot move: {error}\n{self._where(state, line)}") from None
        except NotAMove as error:
            raise UserError(f"{self._who} {error}\n{self._definition()}{self._where(state, line)}") from None
        except (Exception, SystemExit) as error:
            raise UserError(f"{self._who} {describe_failure(error)}\n{self._where(state, line)}") from error
        if chosen not in legal:
            after = "here" if line is None or self._own_moves else f"after the actions {list(line)}"
            raise UserError(
                f"{self._who} chose {action!r:.80}, which is illegal {after}. "
                f"The legal actions, counted from 0, are {legal!r:.200}.\n"
                f"{self._definition()}{self._where(state, line)}"
            )
        return int(chosen)

    def _definition(self) -> str:
        code = getattr(self._given, "__code__", None)
        return "" if code is None else f"  {code.co_filename}, line {code.co_firstlineno}, in {code.co_name}\n"

    def _where(self, state: Array, line: Line | None) -> str:
        notation = notation_for(self.game)
        if self._own_moves:
            seen = self.game.render_as(state[0], int(self.game.to_play(state)[0]))
            return f"It is given only its own view (turn.view, and no turn.state), which was:\n{seen}"
        moves = "" if line is None else f" {notation.by_name(line)} (turn.moves is {line})"
        return f"In the position{moves}:\n{notation.diagram(state)}"


class OwnMoves:
    """Picks one player's moves out of a game. It replays only what is new since it was last asked."""

    def __init__(self, game: Game) -> None:
        self._game = game
        self._line: Line = ()
        self._movers: list[int] = []
        self._state = game.initial(1)

    def among(self, line: Line, player: int) -> Line:
        if line[: len(self._line)] != self._line:  # it is another game
            self._movers = []
            self._state = self._game.initial(1)
        for move in line[len(self._movers) :]:
            self._movers.append(int(self._game.movers(self._state)[0]))
            self._state = self._game.step(self._state, np.array([move], np.int64))
        self._line = line
        return tuple(move for move, mover in zip(line, self._movers, strict=True) if mover == player)


class FunctionInPositions(Player):
    """A function that is asked about positions outside any game. `lines_to` gives the moves that it is told of."""

    sees_count = False

    def __init__(self, function: FunctionPlayer, lines_to: LinesTo) -> None:
        self.function = function
        self.lines_to = lines_to

    def decide(self, states: Array, random: np.random.Generator) -> Decision:
        return Decision(self.function.ask(states, self.lines_to(states), random))


def function_name(function: Callable[[Turn], Any]) -> str:
    function = getattr(function, "func", function)  # a `functools.partial` has no name of its own
    return getattr(function, "__name__", type(function).__name__)


def _one_number(action: Any) -> Any:
    """An array or a tensor of one number stands for that number. None if it is no such thing."""
    if isinstance(action, tuple) and len(action) > 1:  # such as an action and a state, which make no array
        return None
    array = np.asarray(action)
    return array.item() if array.size == 1 else None

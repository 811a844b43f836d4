"""`Game`: the rules of a game, as pure functions over a batch of states."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from envs.arrays import CHANCE, ONGOING, Array
from envs.errors import UserError
from envs.facts import Facts, Scale, Symmetry


class Chances(NamedTuple):
    """What chance may do in a batch of states: an entry for each event, in the order of rows and then of events."""

    rows: Array
    events: Array
    """int64, from 0 to 32,766. They need not be below `num_actions`."""
    probabilities: Array
    """float64, above 0. Those of a row add up to 1."""


_NO_CHANCES = Chances(np.empty(0, np.int64), np.empty(0, np.int64), np.empty(0))


class Game(ABC):
    """A game writes the abstract methods. The others have a default, so that no caller has to ask before it calls.

    States are the rows of one array: `[B, words]` uint64 for the built-in games, `[B]` objects for a user's class.
    No method changes its arguments. Actions count from 0 here, and from 1 wherever a person sees them. Arrays that
    are passed in are C-contiguous, and actions are int64.
    """

    name: str
    """What `--game` calls it, in one canonical spelling."""
    num_players: int = 2
    num_actions: int
    max_legal: int
    """No position has more legal actions than this."""
    max_moves: int
    """No game is played for longer than this, counting chance events. `envs.limits` says when it is a rule."""
    observation_shape: tuple[int, ...]
    symmetries: Sequence[Symmetry]
    """Every symmetry of the rules, the identity first. One need not map the start to itself."""
    scale: Scale = Scale()

    @property
    def facts(self) -> Facts:
        return Facts(players=self.num_players, planes_shape=self.observation_shape)

    # The rules.

    @abstractmethod
    def initial(self, count: int) -> Array:
        """`count` copies of the starting state."""

    @abstractmethod
    def legal(self, states: Array) -> Array:
        """`[B, num_actions]` bool, all false where chance moves and once the game is over."""

    @abstractmethod
    def step(self, states: Array, actions: Array) -> Array:
        """The states after one legal action each or, where chance moves, one event."""

    @abstractmethod
    def to_play(self, states: Array) -> Array:
        """`[B]` int8: whose turn it is, also where chance moves. A player may move twice in a row."""

    @abstractmethod
    def outcome(self, states: Array) -> Array:
        """`[B]`: player 0's result, or `ONGOING`. It is int8 1, 0 or -1, or with scores float64 from -1 to 1.

        This one number is for what has two sides by nature: the search, the value targets and minimax.
        Everything else, and all of those where `Facts.several` is true, asks `is_over` and `results`.
        """

    @abstractmethod
    def observe(self, states: Array) -> Array:
        """`[B, *observation_shape]` as the mover sees it: uint8 or float32, always the same. Never asked at chance."""

    @abstractmethod
    def keys(self, states: Array) -> Array:
        """`[B]` uint64, equal for equal states. Different states collide no more often than a 64-bit hash does."""

    @abstractmethod
    def rollouts(self, states: Array, random: np.random.Generator) -> Array:
        """`[B]`: the `outcome` of uniformly random play from each state. `rollouts.roll_out` is the plain way."""

    @abstractmethod
    def render(self, state: Any) -> str:
        """One state (one row of a batch) as text."""

    def chances(self, states: Array) -> Chances:
        """No entries for a state in which a player moves, or that is finished. A game is a list of moves and events."""
        return _NO_CHANCES

    def move_name(self, state: Any, action: int) -> str:
        """Such as `a2a3`, for one state (one row of a batch). Empty if the move or event has no name."""
        return ""

    # What follows from the rules.

    def is_over(self, states: Array) -> Array:
        """`[B]` bool."""
        return self.outcome(states) != ONGOING

    def results(self, states: Array) -> Array:
        """`[B, num_players]`: each player's result from -1 to 1, or 0 while the game goes on."""
        outcomes = self.outcome(states)
        first = np.where(outcomes == ONGOING, 0, outcomes)
        second = 0 - first  # unlike `-first`, never -0.0
        return np.column_stack([first, second][: self.num_players])

    def movers(self, states: Array) -> Array:
        """`[B]` int8: the player who moves next, or `CHANCE`."""
        movers = self.to_play(states).copy()
        movers[self.chances(states).rows] = CHANCE
        return movers

    def observe_as(self, states: Array, player: int) -> Array:
        """`observe`, for a player who need not be the mover. Rules that have only the mover's view give that."""
        return self.observe(states).copy()

    # What one seat knows. With `Facts.hidden`, a player is given nothing but these, `observe_as` and its legal moves.

    def view_keys(self, states: Array, players: Array) -> Array:
        """`[B]` uint64, equal for the states that each of `players`, `[B]`, cannot tell apart."""
        return self.keys(states)

    def own_view(self, state: Any, player: int) -> Any:
        """One state as someone else's rules know it or, with something hidden, that player's view. Otherwise None."""
        return None

    def render_as(self, state: Any, player: int) -> str:
        """`render`, with only what `player` may see."""
        return "\n".join(f"{label}: {text}" if label else text for label, text in self.view_parts(state, player))

    def view_parts(self, state: Any, player: int) -> list[tuple[str, str]]:
        """`render_as` as pairs of a label and a text, so that whoever shows two views can say what has changed."""
        return [("", self.render(state))]

    def drawing(self, state: Any, player: int) -> list[dict[str, Any]]:
        """What `player` sees of one state, as shapes. Empty for a game that is shown as a plain board or as text."""
        return []

    def move_cells(self, action: int) -> list[tuple[int, int]]:
        """The cells of a `drawing` that a person clicks in turn, each as its row and column."""
        return []

    # Looking one move ahead.

    def winning_moves(self, states: Array) -> Array:
        """`[B, num_actions]` bool: the moves that win at once, which with scores means getting the best there is."""
        wins = self.legal(states).copy()
        rows, actions = np.nonzero(wins)
        after = self.step(states[rows], np.ascontiguousarray(actions, np.int64))
        wins[rows, actions] = self.results(after)[np.arange(len(rows)), self.to_play(states)[rows]] == 1
        return wins

    def sensible_moves(self, states: Array) -> Array:
        """`[B, num_actions]` bool. With `Facts.lookahead`: none that loses at once, and none if the end is in sight."""
        return self.legal(states)

    def lookahead(self, states: Array) -> tuple[Array, Array]:
        """The moves worth considering, `[B, num_actions]` bool, and a verdict for the mover, `[B]` int8.

        Verdict 1: the moves are those that win at once. `ONGOING`: they are those that are not seen to lose at once.
        -1: every move loses at once, and the moves are the forced blocks, or else all legal ones.
        A finished game has no moves, and `ONGOING`.
        """
        wins = self.winning_moves(states)
        moves = np.where(wins.any(axis=1, keepdims=True), wins, self.legal(states))
        verdicts = np.where(wins.any(axis=1), 1, ONGOING).astype(np.int8)
        return moves, verdicts

    def step_past_forced(self, states: Array, actions: Array) -> Array:
        """`step`. With `Facts.lookahead`, also every forced move after it: the only one given, with no verdict."""
        return self.step(states, actions)

    # The count of moves, which is part of a state wherever positions may repeat.

    def moves_played(self, states: Array) -> Array:
        """`[B]` int64: each state's count, or 0 where there is none."""
        return np.zeros(len(states), np.int64)

    def with_moves_played(self, states: Array, counts: Array) -> Array:
        """The same positions with these counts. `states` may also be those of `without_count`."""
        return states

    def without_count(self, states: Array) -> tuple["Game", Array]:
        """The rules with no count and so no limit, and `states` as theirs. A position that comes back keeps its key."""
        return self, states

    def out_of_moves(self, states: Array) -> Array:
        """`[B]` bool: the games that ended only because they reached the class's `max_moves`."""
        return np.zeros(len(states), np.bool_)

    def cut_off(self, states: Array) -> Array:
        """`[B]` bool: the unfinished games that have reached the safety limit."""
        return np.zeros(len(states), np.bool_)

    # What only someone else's rules have a say in: a user's class, or OpenSpiel's.

    def showing_board(self, wanted: bool) -> "Game":
        """The game for a run whose `net.board` is `wanted`. It has the same states."""
        return self

    def showing_legal(self, wanted: bool) -> "Game":
        """The game for a run whose `net.legal` is `wanted`."""
        return self

    def encoding(self) -> str:
        """How Nought turns states into observations, for a run to store. Empty if the rules do that themselves."""
        return ""

    def with_encoding(self, stored: str) -> "Game":
        """The game for a run that has `stored` its `encoding`. It has the same states."""
        return self

    def for_self_play(self, large: bool) -> "Game":
        """The quickest form of the rules for self-play. Its keys may tell apart two ways to one position."""
        return self

    def state_of(self, state: Any) -> Array:
        """The batch of one for a state of the user's own kind."""
        raise UserError(f"state= is for a game of your own. For {self.name}, give the actions so far.")

    def rules_digest(self) -> dict[str, str]:
        """A short hash for each aspect of how the rules behave. Empty for rules that cannot be edited."""
        return {}

    def changed_rules(self, saved: Mapping[str, str]) -> list[str]:
        """The aspects in which the rules differ from a `saved` digest."""
        return []

    def refuse_hidden_information(self, with_board: bool = True) -> None:
        """Raise a `UserError` if the rules hide something that matters from a network that sees the board, or not."""
        return


def replay(game: Game, moves: Sequence[int]) -> Array:
    """The batch of one state that legal `moves` lead to."""
    state = game.initial(1)
    for move in moves:
        state = game.step(state, np.array([move], dtype=np.int64))
    return state


def for_mover(game: Game, states: Array, values: Array) -> Array:
    """Player 0's `values` as the player to move sees them, or the other way round. For what has two sides by nature."""
    return np.where(game.to_play(states) == 0, values, -values)

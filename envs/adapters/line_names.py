"""A line of moves by name, as `--position` takes it, for a message about rules that may be broken."""

from collections.abc import Sequence
from typing import Any

from envs.adapters.plain.node_game import TreeGame
from envs.adapters.rules import BrokenRule, Odds, Outcome, Rules
from envs.arrays import Array
from envs.errors import UserError
from envs.notation import notation_for
from envs.notation.moves import possible_moves, states_along


def named_line(rules: Rules, moves: Sequence[int]) -> str:
    """Empty if the moves have no names, or if the rules fail before the line is over."""
    try:
        forgiving: Any = _Forgiving(rules)
        game = TreeGame("", forgiving, [], counted=False)
        start = game.initial(1)
        return notation_for(game).line_names(start, moves) if _can_be_played(game, start, moves) else ""
    except UserError:
        return ""


def _can_be_played(game: TreeGame, start: Array, moves: Sequence[int]) -> bool:
    """The tree keeps what it finds, so rules that answer at random give the same line when it is named."""
    return all(move in possible_moves(game, state) for state, move in states_along(game, start, moves))


class _Forgiving:
    """The same rules, but they raise no `BrokenRule`, whose message would ask for a line's names all over again."""

    def __init__(self, rules: Rules) -> None:
        self._rules = rules

    def __getattr__(self, name: str) -> Any:
        return getattr(self._rules, name)

    def step(self, state: Any, action: int, by_chance: bool | None = None) -> Any:
        try:
            return self._rules.step(state, action, by_chance)
        except BrokenRule as error:
            raise UserError(str(error)) from None

    def describe(self, state: Any) -> tuple[int, Outcome, Sequence[int]]:
        try:
            return self._rules.describe(state)
        except BrokenRule:  # the state at fault ends the line, so it may as well end the game
            return 0, 0, ()

    def chances(self, state: Any) -> Odds:
        try:
            return self._rules.chances(state)
        except BrokenRule:
            return ()

    def move_name(self, state: Any, action: int) -> str:
        try:
            return self._rules.move_name(state, action)
        except BrokenRule:
            return ""

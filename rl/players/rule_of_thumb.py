"""A user's function that speaks the terms of their class: it is given a state or a view, and gives a move."""

import inspect
from collections.abc import Callable
from typing import Any

from envs.adapters.plain.members import brief, read_members
from envs.errors import UserError
from envs.versus import Turn

_POSITIONAL = (inspect.Parameter.POSITIONAL_ONLY, inspect.Parameter.POSITIONAL_OR_KEYWORD)


def arguments_needed(function: Callable[..., Any]) -> int:
    """One is a turn. Two are the game and its state, and a third is the legal moves."""
    try:
        parameters = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):  # it is written in C
        return 1
    return sum(each.kind in _POSITIONAL and each.default is each.empty for each in parameters)


class NotAMove(UserError):
    """Its message follows the function's name."""


class RuleOfThumb:
    """`function(game, state)` or `function(game, state, legal)`, as a function from a turn to an action.

    `game` is the `user`'s instance. Where something is hidden, the state that it is given is its own view.
    """

    def __init__(self, function: Callable[..., Any], user: Any) -> None:
        self._function = function
        self._user = user
        self._members = read_members(user)
        self._wants_legal = arguments_needed(function) > 2

    def __call__(self, turn: Turn) -> int:
        actions = turn.action_mask.nonzero()[0].tolist()
        legal = [self._members.move(action) for action in actions]
        more = [list(legal)] if self._wants_legal else []
        move = self._function(self._user, turn.view, *more)
        if move not in legal:
            raise NotAMove(f"chose {brief(move)}, which is illegal. The legal moves are {brief(legal)}.")
        return actions[legal.index(move)]

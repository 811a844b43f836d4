"""Reading what a user's class declares: its moves, its kind, and which optional methods it has."""

import enum
import inspect
import itertools
import math
import numbers
import re
import reprlib
from collections.abc import Collection, Hashable
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np

from envs.adapters.rules import MAX_ACTIONS, MAX_MOVES, MAX_PLAYERS, make_scale
from envs.errors import UserError
from envs.facts import Scale
from envs.user_code import users_code

DEFAULT_MAX_MOVES = 1000

REQUIRED = {
    "all_moves": "all_moves = [...]  # every move that can ever be legal; or num_actions = 9, for the moves 0 to 8",
    "initial": "def initial(self):  # the first state: any value, never changed in place",
    "to_play": "def to_play(self, state):  # the player to move, counted from 0",
    "legal": "def legal(self, state):  # a list of the legal moves",
    "step": "def step(self, state, move):  # a new state, after the move",
    "outcome": "def outcome(self, state):  # None until the end, then 1, 0 or -1 for player 0, or a list for all",
}
"""What a class must have, and the line of the template that supplies it."""

_ARGUMENTS = {
    "initial": (),
    "to_play": ("state",),
    "legal": ("state",),
    "step": ("state", "move"),
    "outcome": ("state",),
    "observe": ("state",),
    "board_rows": ("state",),
    "view": ("state", "player"),
    "chances": ("state",),
    "render": ("state",),
    "drawing": ("state", "player"),
    "move_name": ("state", "move"),
    "chance_name": ("state", "event"),
    "move_cells": ("move",),
}
"""Every method that a class may have, and what it is given."""

MOST_MARKS = 16

_RENAME = "If it is something of your own, give it another name."

_SHORT = reprlib.Repr()
_SHORT.maxtuple = _SHORT.maxlist = _SHORT.maxfrozenset = 20
_SHORT.maxstring = _SHORT.maxother = 100


def brief(value: Any) -> str:
    """On one line, which NumPy's own text for an array is not."""
    return re.sub(r"\n\s*", " ", _SHORT.repr(value))[:300]


class Members(NamedTuple):
    name: str
    form: Literal["plain", "batched", "compiled"]
    num_actions: int
    moves: tuple[Hashable, ...]
    """`all_moves`. Empty where the moves are their own numbers."""
    max_moves: int
    unlimited: bool
    """Whether the class has no `max_moves` of its own."""
    num_players: int
    has_chance: bool
    scale: Scale
    optional: frozenset[str]
    """The methods that it has, and `marks` if it has those."""
    perfect_information: bool
    """Whether it says that everyone sees the whole state, whatever the network's input leaves out."""

    def move(self, action: int) -> Any:
        """An action as the class knows it."""
        return self.moves[action] if self.moves else action


def read_members(user: Any) -> Members:
    """Raises a `UserError` for a member that is missing or malformed."""
    name = type(user).__name__
    with users_code(f"reading the attributes of {name}"):
        players = _size(f"{name}.num_players", member(user, "num_players", 2), MAX_PLAYERS)
        form = _form(user)
        methods = _methods(user, form)
        _require(user, methods, players)
        _check_view(user, methods, form)
        actions, moves = _moves(user)
        marks = {"marks"} if read_marks(user) else set()
        limit = member(user, "max_moves")
        return Members(
            name=name,
            form=form,
            num_actions=actions,
            moves=moves,
            max_moves=DEFAULT_MAX_MOVES if limit is None else _size(f"{name}.max_moves", limit, MAX_MOVES),
            unlimited=limit is None,
            num_players=players,
            has_chance="chances" in methods,
            scale=make_scale(players, _score_range(name, member(user, "score_range"))),
            optional=frozenset(methods | marks),
            perfect_information=_flag(user, "perfect_information"),
        )


def member(user: Any, name: str, default: Any = None) -> Any:
    """Like `getattr`, which would take a property that raises an `AttributeError` for one that is not there."""
    if isinstance(inspect.getattr_static(user, name, None), property | cached_property):
        return getattr(user, name)
    return getattr(user, name, default)


def read_marks(user: Any) -> tuple[str, ...]:
    """The class's `marks`: one text, or one for each layer of its board. Empty if it has none."""
    marks = member(user, "marks")
    if marks is None:
        return ()
    if isinstance(marks, list | tuple) and all(isinstance(mark, str) and len(mark) == 1 for mark in marks):
        marks = "".join(marks)
    layers = tuple(marks) if isinstance(marks, list | tuple) else (marks,)
    if not all(isinstance(text, str) and 2 <= len(text) <= MOST_MARKS and text.isprintable() for text in layers):
        raise UserError(
            f'{type(user).__name__}.marks needs a character for each of 2 to {MOST_MARKS} marks, as in ".XO", '
            f"not {brief(marks)}. A board with layers may have such a text for each. {_RENAME}"
        )
    return layers


def _flag(user: Any, name: str) -> bool:
    value = member(user, name, False)
    if not isinstance(value, bool | np.bool_):
        raise UserError(f"{type(user).__name__}.{name} should be True or False, not {brief(value)}. {_RENAME}")
    return bool(value)


def _form(user: Any) -> Literal["plain", "batched", "compiled"]:
    batched = _flag(user, "batched")
    compiled = _flag(user, "compiled")
    if batched and compiled:
        raise UserError(
            f"{type(user).__name__} has both batched = True and compiled = True. Keep the first if its methods take "
            "an array of states, and the second if they take one state."
        )
    if batched:
        return "batched"
    return "compiled" if compiled else "plain"


def _methods(user: Any, form: str) -> set[str]:
    """Those that the class has. Setting one to None takes it away, as a subclass may want to."""
    found = set()
    for name, arguments in _ARGUMENTS.items():
        method = member(user, name)
        if method is None:
            continue
        if name == "initial" and form == "batched":
            arguments = ("count",)
        label = f"{type(user).__name__}.{name}"
        wanted = f"def {name}({', '.join(['self', *arguments])})"
        if not callable(method):
            raise UserError(f"{label} should be a method, {wanted}, not {brief(method)}. {_RENAME}")
        if not _takes(method, len(arguments)):
            if name == "observe" and _takes(method, 2):
                raise UserError(
                    f"{label} takes a player as well as the state. If it gives all that this player knows, call it "
                    f"view. Otherwise it should be {wanted}, for the player to move."
                )
            raise UserError(f"{label} has the wrong arguments; it should be {wanted}. {_RENAME}")
        found.add(name)
    return found


def _require(user: Any, methods: Collection[str], players: int) -> None:
    """Refuse a class that lacks members, with a template of them."""
    present = set(methods)
    if member(user, "num_actions") is not None or member(user, "all_moves") is not None:
        present.add("all_moves")
    if players == 1:
        present.add("to_play")
    missing = [name for name in REQUIRED if name not in present]
    if missing:
        lacks = ["num_actions or all_moves" if name == "all_moves" else f"method {name}" for name in missing]
        lines = [f"    {REQUIRED[name]}" + ("" if name == "all_moves" else "\n        ...") for name in missing]
        raise UserError(
            f"{type(user).__name__} has no {', and no '.join(lacks)}. Paste this into the class, and fill it in:\n\n"
            + "\n\n".join(lines)
        )


def _takes(method: Any, count: int) -> bool:
    """Whether it can be called with so many arguments, as far as its signature tells."""
    try:
        signature = inspect.signature(method, follow_wrapped=False)
    except (TypeError, ValueError):  # written in C, so only calling it will show
        return True
    try:
        signature.bind(*range(count))
    except TypeError:
        return False
    return True


def _check_view(user: Any, methods: Collection[str], form: str) -> None:
    name = type(user).__name__
    if "view" not in methods:
        return
    if _flag(user, "perfect_information"):
        raise UserError(
            f"{name} has both view, which hides part of the state from a player, and perfect_information = True, "
            "which says that nothing is hidden. Keep only one of them."
        )
    if form != "plain":
        raise UserError(f"{name} has view, which only a plain class may have. Take out {form} = True.")


def _moves(user: Any) -> tuple[int, tuple[Hashable, ...]]:
    """How many there are, and `all_moves` if the class lists them."""
    name = type(user).__name__
    listed = member(user, "all_moves")
    moves = () if listed is None else _listed_moves(name, listed)
    count = _size(f"{name}.num_actions", member(user, "num_actions", len(moves)), MAX_ACTIONS)
    if moves and count != len(moves):
        raise UserError(f"{name}.num_actions is {count:,}, but all_moves lists {len(moves):,}. Keep only one of them.")
    return count, moves


def _size(label: str, value: Any, most: int) -> int:
    if isinstance(value, bool) or not isinstance(value, int | np.integer) or not 1 <= value <= most:
        raise UserError(f"{label} should be a whole number from 1 to {most:,}, not {brief(value)}")
    return int(value)


def _listed_moves(name: str, listed: Any) -> tuple[Hashable, ...]:
    label = f"{name}.all_moves"
    if callable(listed) and not isinstance(listed, enum.EnumType):
        listed = listed()
    if isinstance(listed, set | frozenset) or not hasattr(listed, "__iter__"):
        raise UserError(f"{label} should be a list, since a move's number is its place in it, not {brief(listed)}")
    if isinstance(listed, np.ndarray):
        listed = [tuple(move) if listed.ndim > 1 else move for move in listed.tolist()]
    moves = tuple(itertools.islice(listed, MAX_ACTIONS + 1))
    if not 1 <= len(moves) <= MAX_ACTIONS:
        advice = " Split a long move into steps, which one player makes in a row." if moves else ""
        raise UserError(f"{label} should have from 1 to {MAX_ACTIONS:,} moves.{advice}")
    seen = set[Hashable]()
    for move in moves:
        try:
            if move in seen:
                raise UserError(f"{label} lists {brief(move)} twice")
            seen.add(move)
        except TypeError:
            raise UserError(f"{label} has {brief(move)}, which is not hashable. Use tuples for lists.") from None
    return moves


def _score_range(name: str, given: Any) -> tuple[float, float] | None:
    if given is None:
        return None
    ends = list(given) if isinstance(given, tuple | list | np.ndarray) else []
    if not (len(ends) == 2 and all(isinstance(end, numbers.Real) for end in ends)):
        raise UserError(f"{name}.score_range should be a pair of numbers, (low, high), not {brief(given)}")
    if not -math.inf < ends[0] < ends[1] < math.inf:
        raise UserError(f"{name}.score_range should be finite, with the lower score first, not {brief(given)}")
    return float(ends[0]), float(ends[1])

"""A list of moves as text: numbers counted from 1 (`152`, `1,5,2`), cells (`f5d6`) or a game's own names."""

import re

import numpy as np

from envs.errors import UserError
from envs.game import ONGOING, Array, Board, Game, kind_of
from envs.notation.labels import CELL, action_named, move_names, named_cell, possible_moves, why_illegal

_MOST_EVENTS = 32_767
_GAP = re.compile(r" ?, ?| |")
_WHOLE_NUMBER = re.compile(r"(?<![^ ,])[0-9]+(?![^ ,])")
_CELL_OR_PASS = re.compile(rf"({CELL})(?![0-9])|(pass|pa|ps|--)|{_WHOLE_NUMBER.pattern}", re.IGNORECASE | re.ASCII)


def numbered_moves(game: Game, text: str) -> list[int]:
    """The actions in a text of digits and commas, not yet checked against the rules."""
    if re.fullmatch(r"[0-9]+( [0-9]+)+", text):
        raise UserError(f"separate moves with commas, as in {quoted(text.replace(' ', ','))}")
    parts = [part.strip() for part in text.split(",")] if "," in text or not _one_digit_each(game) else list(text)
    if not all(part.isascii() and part.isdigit() for part in parts):
        raise not_moves(game)
    return [_numbered(game, part, ", and commas separate them" * (len(parts) == 1)) for part in parts]


def _one_digit_each(game: Game) -> bool:
    """Whether digits with no comma are a move each, so that `12` cannot be the first move of a game."""
    return game.num_actions <= 9 and not (kind_of(game).chance and max(possible_moves(game, game.initial(1))) >= 9)


def _numbered(game: Game, digits: str, advice: str = "") -> int:
    if kind_of(game).chance:  # which numbers there are depends on who moves, and playing them will show
        if len(digits) > 9 or not 1 <= int(digits) <= _MOST_EVENTS:
            raise UserError(f"there is no move or chance event {digits[:20]}: both are counted from 1")
        return int(digits) - 1
    if len(digits) > 9 or not 1 <= int(digits) <= game.num_actions:
        advice *= len(digits) > 1
        raise UserError(
            f"there is no move {digits[:20]}: moves in {game.name} run from 1 to {game.num_actions}{advice}"
        )
    return int(digits) - 1


def cell_moves(game: Game, board: Board, text: str) -> tuple[list[int], list[int]]:
    """The actions in a list of cells, not yet checked against the rules, and how many come before each typed pass."""
    moves, passes, start = list[int](), list[int](), 0
    while start < len(text):
        if not (word := _CELL_OR_PASS.match(text, start)):
            raise not_moves(game)
        if word[2]:
            passes.append(len(moves))
        else:
            moves.append(named_cell(board, word[1]) if word[1] else _numbered(game, word[0]))
        start = _after_gap(text, word.end())
    return moves, passes


def named_moves(game: Game, text: str) -> tuple[list[int], Array]:
    """The legal actions in a list of names, and the state after them. A name depends on the state, so they are played.

    A name may hold spaces and commas, so the text is not split first: each move is the longest name that comes next.
    """
    moves, state, start = list[int](), game.initial(1), 0
    while start < len(text):
        legal = possible_moves(game, state)
        if number := _WHOLE_NUMBER.match(text, start):
            action, end = _numbered(game, number[0]), number.end()
            if action not in legal:
                raise UserError(illegal_move(game, state, len(moves), action))
        elif not legal:
            raise UserError(illegal_move(game, state, len(moves), 0))
        else:
            action, end = _next_name(game, move_names(game, state, legal), text, start, len(moves))
        moves.append(action)
        state, start = game.step(state, np.array([action], np.int64)), _after_gap(text, end)
    return moves, state


def _next_name(game: Game, names: dict[int, str], text: str, start: int, ply: int) -> tuple[int, int]:
    """The action whose name stands at `start`, and where that name ends."""
    if not names:
        raise not_moves(game)
    fitting = {
        action: name for action, name in names.items() if text[start : start + len(name)].lower() == name.lower()
    }
    if not fitting:
        some = ", ".join(list(names.values())[:8]) + (", ..." if len(names) > 8 else "")
        raise UserError(f"move number {ply + 1}: {quoted(text[start:])} does not start with a legal move ({some})")
    end = start + max(map(len, fitting.values()))
    return action_named(fitting, text[start:end]), end


def _after_gap(text: str, start: int) -> int:
    gap = _GAP.match(text, start)
    assert gap is not None
    return gap.end()


def not_moves(game: Game) -> UserError:
    """The error for text that is no position, with the forms that `game` takes."""
    cells = " or a1,b2" if isinstance(game, Board) and not game.gravity else ""
    board = ", or a board with / between rows" if isinstance(game, Board) else ""
    return UserError(f"expected moves from 1 to {game.num_actions}, such as 1,2{cells}, or - for the start{board}")


def illegal_move(game: Game, state: Array, ply: int, action: int) -> str:
    """Why `action` cannot follow the `ply` moves that led to `state`."""
    if (outcome := game.outcome(state)[0]) != ONGOING:
        return f"the game is already over after {ply} moves: {result_text(game, outcome)}"
    return f"move number {ply + 1} is illegal: {why_illegal(game, state, action)}"


def result_text(game: Game, outcome: float) -> str:
    """Such as `X has won`."""
    if (kind := kind_of(game)).score_range:
        whose = "the score" if kind.players == 1 else "the first player's score"
        return f"{whose} is {round(kind.in_units(float(outcome)), 9):zg}"
    if kind.players == 1:
        return "it is solved" if outcome > 0 else "it is not solved"
    names = ("X", "O") if isinstance(game, Board) else ("the first player", "the second player")
    return "it is a draw" if outcome == 0 else f"{names[int(outcome < 0)]} has won"


def quoted(text: str) -> str:
    """A user's text for a message, cut short if it is long."""
    return repr(text if len(text) <= 70 else text[:67] + "...")

"""Moves as the engine protocols write them. Nought's engine and its matches against other engines share these."""

import re

import numpy as np

from envs.errors import UserError
from envs.game import Array, Game, InARow, kind_of
from envs.notation.labels import move_names, read_move

COLOURS = ("black", "white")
"""GTP's names for player 0 and player 1."""


def require_gtp(game: Game) -> None:
    if kind_of(game).chance or kind_of(game).players != 2:
        raise UserError(f"GTP is for games of two players with no chance, and {game.name} is not one")


def gtp_word(game: Game, state: Array, action: int) -> str:
    """A legal move's name or, where GTP could not carry that or it would be taken for another move, its number."""
    names = move_names(game, state, np.flatnonzero(game.legal(state)[0]).tolist())
    name = names.get(action, "")
    usable = name and not name.isdigit() and "#" not in name and list(names.values()).count(name) == 1
    return name if usable else str(action + 1)


def gtp_action(game: Game, state: Array, word: str) -> int | None:
    """The legal action that `word` stands for, if any."""
    try:
        return read_move(game, state, word)
    except UserError:
        return None


def gomocup_board(game: Game) -> InARow:
    """The game, if the Gomocup protocol can carry it."""
    if not isinstance(game, InARow) or game.gravity:
        raise UserError(f"the Gomocup protocol is for m,n,k games, such as mnk:15,15,5, and not for {game.name}")
    return game


def gomocup_word(board: InARow, cell: int) -> str:
    """`X,Y`: the column and the row, counted from 0."""
    return f"{cell % board.columns},{cell // board.columns}"


def gomocup_cell(board: InARow, word: str) -> int | None:
    """The inverse of `gomocup_word`, or None for text that is no cell of the board."""
    pair = re.fullmatch(r"\s*([0-9]{1,4})\s*,\s*([0-9]{1,4})\s*", word)
    if pair is None or int(pair[1]) >= board.columns or int(pair[2]) >= board.rows:
        return None
    return int(pair[2]) * board.columns + int(pair[1])

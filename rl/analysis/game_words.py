"""What to say of a recorded game: who played it, and how it ended. A file's own text is made safe to print here."""

import numpy as np

from envs.notation import Notation
from envs.records import Record
from envs.text import one_line

_REASONS = {"resignation": "by resignation", "time": "on time", "forfeit": "by forfeit", "stated": "as the file says"}
_LONGEST_NAME = 60


def seat_names(notation: Notation) -> list[str]:
    """Records of games with discs speak of Black and White."""
    names = notation.seats.pictured if notation.board else notation.seats.names
    return list(names[: notation.game.num_players])


def player_names(notation: Notation, record: Record) -> list[str]:
    """Such as `Ann (Black)`, or only `Black`."""
    names = zip(seat_names(notation), record.names, strict=False)
    return [f"{one_line(name[:_LONGEST_NAME])} ({seat})" if name else seat for seat, name in names]


def source_text(record: Record) -> str:
    return one_line(f"{record.path}, line {record.line}")


def result_text(notation: Notation, record: Record) -> str:
    """Such as `White wins 50 to 14`."""
    if record.results is None:
        return "unfinished"
    results = np.array(record.results)
    if record.ending != "rules":
        return f"{_winner(notation, results)}, {_REASONS[record.ending]}"
    board = notation.board
    if board is None:
        return notation.ending_text(record.end)
    if not board.look.counted:
        return _winner(notation, results)
    fewer, more = sorted(int((board.cells(record.end) == mark).sum()) for mark in (1, 2))
    return f"{_winner(notation, results)} {more} to {fewer}" if results.any() else f"a draw, {more} each"


def _winner(notation: Notation, results: np.ndarray) -> str:
    if notation.game.scale.several:
        return notation.results.ending(results)
    return f"{seat_names(notation)[results.argmax()]} wins" if results.any() else "a draw"

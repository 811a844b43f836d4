"""Holding the rules to games that were recorded at export. A page's Python is another version, and has 32 bits."""

from collections.abc import Callable, Sequence
from math import isclose
from typing import Any

from envs.errors import UserError
from rl.exporters.inside.positions import Position

_CLOSE = 1e-5
"""The recorded numbers are float32, and were written with 7 digits."""

_MOST_MOVES_SHOWN = 60


def check_game(start: Position, game: Any, observe: Callable[[Position], list[float]]) -> None:
    """`game` is one of `record_games`. Raises a `UserError` at the first position that is not as recorded."""
    position = start
    for ply, recorded in enumerate(game["positions"]):
        if ply > 0:
            position = position.after(game["moves"][ply - 1])
        answers = _answers(position, observe)
        for name, wanted in recorded.items():
            if not _agree(answers.get(name), wanted):
                raise _differs(name, game["moves"][:ply])


def _answers(position: Position, observe: Callable[[Position], list[float]]) -> dict[str, Any]:
    if position.outcome is not None:
        return {"outcome": position.outcome}
    if position.chances:
        return {"events": list(position.chances), "probabilities": list(position.chances.values())}
    return {"to_play": position.to_play, "legal": position.legal, "observation": observe(position)}


def _agree(got: Any, wanted: Any) -> bool:
    if got == wanted:
        return True
    if isinstance(got, list) and isinstance(wanted, list):
        return len(got) == len(wanted) and all(map(_agree, got, wanted))
    are_numbers = isinstance(got, int | float) and isinstance(wanted, int | float)
    return are_numbers and isclose(got, wanted, rel_tol=_CLOSE, abs_tol=_CLOSE)


def _differs(name: str, moves: Sequence[int]) -> UserError:
    numbers = ",".join(str(move + 1) for move in moves[:_MOST_MOVES_SHOWN])
    more = " and more" if len(moves) > _MOST_MOVES_SHOWN else ""
    where = f"after the moves {numbers}{more}" if moves else "at the start"
    return UserError(
        f"the rules answer otherwise in the page than in Nought: they differ in `{name}` {where}. They must not "
        "depend on hash(), the order of a set, other files, Python's version or the machine."
    )

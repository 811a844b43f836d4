"""A review as JSON, for `rl.analyze` and the page. Moves and events count from 1. Values are in the game's units."""

from collections.abc import Sequence
from typing import Any

from envs.chance import at_chance
from envs.notation import Notation
from envs.notation.moves import states_along
from envs.records import Record
from rl.analysis.review import ReviewedMove, Turn
from rl.analysis.thoughts import in_units


def game_json(notation: Notation, record: Record, reviewed: Sequence[ReviewedMove]) -> dict[str, Any]:
    return {
        "file": str(record.path),
        "line": record.line,
        "players": list(record.names[: notation.game.num_players]),
        "outcome": _outcome(notation, record),
        "ending": record.ending,
        "result": record.result,
        "moves": moves_json(notation, reviewed),
        "chances": _chances_json(notation, record),
    }


def moves_json(notation: Notation, reviewed: Sequence[ReviewedMove]) -> list[dict[str, Any]]:
    return [_move_json(notation, move) for move in reviewed]


def _move_json(notation: Notation, move: ReviewedMove) -> dict[str, Any]:
    turn = move.turn
    better = move.better
    return {
        "number": turn.ply + 1,
        "player": turn.player,
        **_option_json(notation, turn, turn.action, move.value, move.probability),
        "exact": move.exact,
        "mistake": move.mistake,
        "better": None if better is None else _option_json(notation, turn, *better),
    }


def _option_json(
    notation: Notation, turn: Turn, action: int, value: float, probability: float | None
) -> dict[str, Any]:
    name = notation.names_or_numbers(turn.state, [action])[0]
    option = {"move": action + 1, "name": name, "value": in_units(notation.game, turn.state, value)}
    return option if probability is None else option | {"probability": probability}


def _chances_json(notation: Notation, record: Record) -> list[dict[str, Any]]:
    game = notation.game
    return [
        {"number": number, "event": event + 1, "name": notation.names_or_numbers(state, [event])[0]}
        for number, (state, event) in enumerate(states_along(game, record.start, record.moves), start=1)
        if at_chance(game, state)[0]
    ]


def _outcome(notation: Notation, record: Record) -> float | list[float] | None:
    """As a class gives it: the first player's result or score, or with several players a list of them all."""
    if record.results is None:
        return None
    scale = notation.game.scale
    scores = [_tidy(scale.in_units(result, player)) for player, result in enumerate(record.results)]
    return scores if scale.several else scores[0]


def _tidy(score: float) -> float:
    """Without the rounding that scaling adds."""
    rounded = round(float(score), 9)
    return int(rounded) if rounded.is_integer() else rounded

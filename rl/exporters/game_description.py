"""What each kind of exported file says about its game."""

import json
from typing import Any, NamedTuple

from envs.facts import Facts
from envs.game import Game


class GameDescription(NamedTuple):
    for_script: dict[str, Any]
    """The `facts` of player/game.js."""
    built_in_rules: dict[str, Any] | None
    """What player/built_in.js makes the rules from. None for a game whose rules it does not have."""
    for_onnx: dict[str, Any]
    """Entries of the file's metadata."""
    origin: str
    """Whose rules they are, which decides how a page runs them."""


def describe_game(game: Game) -> GameDescription:
    facts = game.facts
    return GameDescription(_for_script(game, facts), _built_in_rules(facts), _for_onnx(game, facts), facts.origin)


def _for_script(game: Game, facts: Facts) -> dict[str, Any]:
    description = {
        "name": game.name,
        "num_actions": game.num_actions,
        "players": facts.players,
        "chance": facts.chance,
        "several": facts.several,
        "hidden": facts.hidden,
        "score_range": game.scale.score_range,
        "counted": facts.counted,
        "unlimited": facts.unlimited,
        "max_moves": game.max_moves,
        "out_of_moves": game.scale.endless,
    }
    grid = facts.shown_grid
    if game.encoding():
        return description | {"planes": 0, "observes": False, "encoding": json.loads(game.encoding())}
    if grid is None:
        return description | {"planes": 0, "observes": True}
    board = {
        "planes": len(grid.marks) - 1,
        "rows": grid.rows,
        "columns": grid.columns,
        "layers": [len(marks) for marks in grid.layers or [grid.marks]],
        "has_gaps": grid.missing is not None,
    }
    has_own_numbers = len(game.observation_shape) == 1  # which follow the planes, and make the observation flat
    return description | board | {"observes": has_own_numbers}


def _built_in_rules(facts: Facts) -> dict[str, Any] | None:
    board = facts.board
    if board is None or facts.adapted:
        return None
    size = {"rows": board.rows, "columns": board.columns}
    if facts.in_a_row:
        return {"family": "in_a_row", **size, "gravity": board.gravity, "lines": facts.in_a_row.lines.tolist()}
    return {"family": facts.family, **size}


def _for_onnx(game: Game, facts: Facts) -> dict[str, Any]:
    metadata: dict[str, Any] = {}
    if facts.players != 2 or facts.several:
        metadata["players"] = facts.players
    if facts.hidden:
        metadata["hidden"] = 1
    if game.encoding():
        metadata["encoding"] = game.encoding()
    if game.scale.score_range:
        metadata["score_low"], metadata["score_high"] = game.scale.score_range
    if facts.board and facts.in_a_row:
        metadata["k"] = facts.in_a_row.k
        metadata["gravity"] = int(facts.board.gravity)
    return metadata

"""What an exported player is told about its run: the game, the search, the levels and the network."""

from typing import Any

from envs.errors import UserError
from rl.exporters.game_description import describe_game
from rl.exporters.recorded_games import record_games
from rl.exporters.weights import network_json
from rl.players.levels import AS_GOOD, BEST_LEVEL, CARELESS, LEVELS, UNTRIED_LOSS
from rl.runs.model import Model


def player_json(model: Model, level: int | None, holds_rules: bool = False) -> dict[str, Any]:
    """The `MODEL` of player/player.js. A file that `holds_rules` in Python needs no games to check a port by."""
    if model.config.search.code is not None:
        raise UserError(
            f"{model.path} searches with the score in {model.config.method.partition(':')[0]}, which a page or a "
            "JavaScript module cannot hold. An .onnx file, which holds the network alone, can be written."
        )
    network = network_json(model, roomy=holds_rules)  # first, since it may refuse
    game = describe_game(model.game)
    judge = model.config.judge
    if holds_rules:  # which give the whole observation
        game.for_script.update(planes=0, observes=True, encoding=None)
    return {
        "game": game.for_script,
        "board": game.built_in_rules,
        "search": model.config.search.model_dump() | {"uniform_share": judge.uniform_share, "caution": judge.caution},
        "sims": model.simulations(None),
        "level": level or BEST_LEVEL,
        "best_level": BEST_LEVEL,
        "levels": {number: _manner(number) for number in LEVELS},
        "games": [] if game.built_in_rules or holds_rules else record_games(model)["games"],
        "network": network,
    }


def _manner(level: int) -> dict[str, float]:
    return LEVELS[level]._asdict() | {"careless": CARELESS[level], "as_good": AS_GOOD, "untried_loss": UNTRIED_LOSS}

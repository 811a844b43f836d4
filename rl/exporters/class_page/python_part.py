"""Putting a page's Python together: the files, what they are told about the class, and the games that check them."""

from typing import Any, NamedTuple, get_args

from envs.errors import UserError
from envs.limits import Limit, describe_limit
from rl.exporters.class_page.origin import Origin, origin_of
from rl.exporters.class_page.own_files import own_files
from rl.exporters.class_page.rehearsal import rehearse
from rl.exporters.class_page.rule_files import RuleFiles
from rl.exporters.inside.description import Description
from rl.exporters.recorded_games import record_games
from rl.runs.model import Model

LINES_FOR_A_MOVE = 1_500_000
"""Of Python. A browser runs so many in about half a second."""

LINES_FOR_THE_CHECK = 1_500_000
MOST_CHECKED = 400
"""Positions that a page checks as it loads."""

_GAMES = 16
_ENTRIES = ("rl.exporters.inside.start", "rl.exporters.inside.calls")


class PythonPart(NamedTuple):
    json: dict[str, Any]
    """The `PYTHON` of page/class_worker.js."""
    files: list[str]
    """The user's."""
    simulations: int
    """The most that the rules leave time for."""


def python_part(model: Model, spec: Any) -> PythonPart:
    """`spec` is the game as the user gave it. It refuses rules that a page cannot run."""
    game: Any = model.game
    origin = origin_of(spec, game.rules.instance)
    files = _rule_files(origin)
    form = game.rules.members.form
    if form != "plain":
        raise UserError(f"{game.name} has {form} = True, so it needs numpy, which a page lacks. Export a plain class")

    description = describe_class(game, origin)
    games = record_games(model, most_games=max(2, _GAMES // game.slowness))["games"]
    lines = rehearse(own_files(*_ENTRIES, "rl.exporters.inside.rehearse"), files, description, games)
    json = {
        "own": own_files(*_ENTRIES),
        "users": files.sources,
        "description": description._asdict(),
        "games": _first_positions(games, min(MOST_CHECKED, int(LINES_FOR_THE_CHECK / lines))),
    }
    positions_each = model.config.search.chance_events if game.rules.has_chance else 1
    return PythonPart(json, list(files.sources), max(1, int(LINES_FOR_A_MOVE / (lines * positions_each))))


def _rule_files(origin: Origin) -> RuleFiles:
    files = RuleFiles(origin.path.parent)
    if not origin.module:
        files.add_file(origin.path)
    elif not files.add_module(origin.module):
        raise UserError(f"{origin.name} is from the installed package {origin.module}, which a page lacks")
    return files


def describe_class(game: Any, origin: Origin) -> Description:
    layout = game.rules.drawn_layout
    return Description(
        file="" if origin.module else origin.path.name,
        module=origin.module,
        name=origin.name,
        arguments=origin.arguments,
        whole=game.rules.whole,
        several=game.scale.several,
        max_moves=game.max_moves,
        limit_texts={limit: describe_limit(limit, game.max_moves) for limit in get_args(Limit)},
        layout=layout and layout._asdict(),
        shows_board=game.shows_board,
        encoding=game.encoding(),
    )


def _first_positions(games: list[Any], count: int) -> list[Any]:
    """The first games, of which the last may be cut short. There are always a few positions."""
    kept = []
    left = max(count, 4)
    for game in games:
        if left > 0:
            kept.append({"moves": game["moves"][:left], "positions": game["positions"][:left]})
        left -= len(game["positions"])
    return kept

"""From what follows `openspiel:` to a `Game`, or to the reasons why Nought cannot use it."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from envs.adapters.openspiel.game import adapt
from envs.adapters.openspiel.hidden_rules import HiddenOpenSpielRules
from envs.adapters.openspiel.quoridor import QuoridorRules
from envs.adapters.openspiel.rules import OpenSpielRules
from envs.adapters.rules import MAX_PLAYERS
from envs.errors import UserError
from envs.extras import require
from envs.game import Game
from envs.spelling import nearest


def openspiel_game(spec: str, known_large: bool = False) -> Game:
    """`spec` is OpenSpiel's own, such as `breakthrough(rows=6,columns=6)`."""
    name, game = _load(spec)
    return adapt(name, _rules_of(game), known_large)


def _rules_of(game: Any) -> OpenSpielRules:
    kind = game.get_type()
    if kind.dynamics.name == "SIMULTANEOUS":  # each move is then made in turn, and left out of the others' views
        return HiddenOpenSpielRules(require("pyspiel", "games").convert_to_turn_based(game))
    if _hides_something(kind):
        return HiddenOpenSpielRules(game)
    if kind.short_name == "quoridor" and game.num_players() > 2:
        return QuoridorRules(game)
    return OpenSpielRules(game)


def _hides_something(kind: Any) -> bool:
    return kind.information.name != "PERFECT_INFORMATION" or kind.dynamics.name == "SIMULTANEOUS"


def _load(spec: str) -> tuple[str, Any]:
    """The game's canonical name and OpenSpiel's object."""
    pyspiel = require("pyspiel", "games")
    short, bracket, rest = spec.strip().partition("(")
    short = short.strip().lower()
    types = {kind.short_name: kind for kind in pyspiel.registered_games()}
    if short not in types:
        fitting = [name for name, kind in types.items() if kind.default_loadable and not _lacks(pyspiel, kind)]
        close = nearest(short, types)
        hint = f" Did you mean openspiel:{close}?" if close else ""
        raise UserError(f"OpenSpiel has no game {short[:80]!r}.{hint} These fit: {', '.join(sorted(fitting))}")
    try:
        with _quietly():
            parameters = pyspiel.game_parameters_from_string(short + bracket + "".join(rest.split()))
            game = pyspiel.load_game(short, {key: value for key, value in parameters.items() if key != "name"})
            game.new_initial_state()
    except (pyspiel.SpielError, ValueError, IndexError, TypeError) as error:
        lacks = _lacks(pyspiel, types[short])
        if not lacks:
            cause = " ".join(str(error).split())[:400]
            raise UserError(f"OpenSpiel cannot load {spec[:200]!r}: {cause}") from None
    else:
        lacks = _lacks(pyspiel, game.get_type(), game.num_players())
    if lacks:
        raise UserError(f"openspiel:{short} cannot be used, because {', and '.join(lacks)}")
    used = game.get_parameters()
    if short == "hex" and used.get("swap") and used["num_rows"] != used["num_cols"]:
        raise UserError("openspiel:hex with swap=True needs a square board: on any other, the swap crashes OpenSpiel")
    defaults = types[short].parameter_specification
    changed = {key: value for key, value in parameters.items() if value != defaults.get(key)}
    return f"openspiel:{pyspiel.game_parameters_to_string(changed).removesuffix('()')}", game


def _lacks(pyspiel: Any, kind: Any, players: int | None = None) -> list[str]:
    types = pyspiel.GameType
    players = players or kind.min_num_players
    hidden = _hides_something(kind)
    has_tensor = kind.provides_observation_tensor or (hidden and kind.provides_information_state_tensor)
    has_views = not hidden or kind.provides_information_state_string
    needs = {
        f"it is for {players} players, and the limit is {MAX_PLAYERS}": players <= MAX_PLAYERS,
        "it is a mean-field game, whose players are a whole crowd": kind.dynamics != types.Dynamics.MEAN_FIELD,
        "it has hidden or simultaneous moves, and no information state to say what each player knows": has_views,
        "it does not say how likely its chance events are": kind.chance_mode != types.ChanceMode.SAMPLED_STOCHASTIC,
        "it has no observation tensor": has_tensor,
    }
    return [lack for lack, met in needs.items() if not met]


@contextmanager
def _quietly() -> Iterator[None]:
    """OpenSpiel writes each error to the process's standard error, as well as raising it."""
    sys.stderr.flush()
    saved = os.dup(2)
    try:
        with open(os.devnull, "wb") as nowhere:
            os.dup2(nowhere.fileno(), 2)
        yield
    finally:
        os.dup2(saved, 2)
        os.close(saved)

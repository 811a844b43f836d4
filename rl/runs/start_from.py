"""`--from RUN`: a new run that begins with another one's network and weights, on its game or a variant of it."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from envs.code_names import names_code
from envs.code_spelling import file_and_class
from envs.encoding.fit import lack_of_room
from envs.errors import UserError
from envs.game import Game
from rl.console.messages import command_line, say
from rl.nets.growing import SIZES, has_grown
from rl.nets.network import Network
from rl.runs.model import load_model
from rl.runs.stored_network import grown_network
from rl.settings.base import build, flatten
from rl.settings.games import Config
from rl.settings.mistakes import naming
from rl.store import folders


class _Source(NamedTuple):
    path: Path
    config: Config
    weights: dict[str, Any]


def with_inherited(start: Any, written: Mapping[str, Any], overrides: Mapping[str, Any]) -> dict[str, Any]:
    """`written` and what the weights of `start` depend on. Its network replaces a file's; its game does not."""
    if not isinstance(start, str):
        raise UserError(f'setting start_from = {start!r:.80}: should be text, such as "pretrained:connect4"')
    settings = flatten(_open(start).config.model_dump())
    network = {key: value for key, value in settings.items() if key.startswith("net.")}
    for key, value in network.items():
        may_grow = key.removeprefix("net.") in SIZES
        if overrides.get(key, value) != value and not names_code(value) and not may_grow:
            raise UserError(f"a run that starts from {start} keeps its network, in which {key} is {value!r:.80}")
    return {"game": settings["game"], "search.lookahead": settings["search.lookahead"], **written, **network}


def starting_network(game: Game, config: Config, net: Any) -> Network:
    """A network with the weights of `config.start_from`."""
    source = _open(config.start_from)
    has_grown(source.config.net, config.net)  # to refuse a smaller one, before the game is blamed
    if _is_a_variant(source.config.game, game.name):
        _refuse_a_misfit(source, game)
        network = _variants_network(source, game, config, net)
    else:
        start = load_model(config.start_from, game, net)
        _refuse_a_misfit(source, game)
        network = grown_network(start.network.state_dict(), start.config.net, game, config, net, start.path)
    say(f"Starting from {source.path}")
    return network


def _open(start: str) -> _Source:
    run = folders.find_run(start, "game", command_line("rl.train"))
    path, content = folders.open_latest(run, "game")
    with naming(path):
        return _Source(path, build(Config, flatten(content["settings"])), content["weights"])


def _is_a_variant(old: str, new: str) -> bool:
    """Whether two games are one class, or one of OpenSpiel's, with other arguments."""
    if names_code(old) and names_code(new):
        old = file_and_class(old)[1]
        new = file_and_class(new)[1]
    return old != new and old.partition("(")[0] == new.partition("(")[0]


def _refuse_a_misfit(source: _Source, game: Game) -> None:
    """An encoding takes any state, but what it has no place for could hardly be learned."""
    stored = source.config.net.encoding
    if stored and game.encoding() and (lack := lack_of_room(stored, game.with_encoding("").encoding())):
        raise _misfit(source, game, lack)


def _variants_network(source: _Source, game: Game, config: Config, net: Any) -> Network:
    try:
        return grown_network(source.weights, source.config.net, game, config, net, source.path)
    except UserError as error:
        sizes = (
            f"that has {game.num_players} players, {game.num_actions:,} moves and an observation of shape "
            f"{game.observation_shape}, and a variant must have the same as the original ({error})"
        )
        raise _misfit(source, game, sizes) from None


def _misfit(source: _Source, game: Game, cause: str) -> UserError:
    return UserError(
        f"the network in {source.path}, which is for {source.config.game}, does not fit {game.name}: {cause}. "
        "Leave out --from, to train from nothing."
    )

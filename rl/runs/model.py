"""Opening what a run has learned, as a `Model`."""

import inspect
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from envs.code_names import names_code
from envs.code_spelling import NO_FILE, code_name, file_and_class, missing_code
from envs.errors import UserError
from envs.game import Game
from envs.registry import game_name, is_game, make_game
from rl.console.messages import command_line, say
from rl.console.progress import waiting
from rl.nets.build import build_network
from rl.nets.evaluator import make_evaluator
from rl.nets.network import Network, ScaledRows
from rl.nets.sparse.sums import in_16_bits
from rl.players.either_colour import for_either_colour
from rl.players.mixture import Mixture
from rl.players.search_player import SearchPlayer, network_player
from rl.runs.edited_rules import rules_change
from rl.runs.stored_network import KIND, net_settings, network_with
from rl.settings.base import build, flatten
from rl.settings.games import Config
from rl.store import folders
from rl.store.layout import CHECKPOINTS
from rl.store.reading import read_checkpoint


@dataclass(frozen=True)
class Model:
    """One checkpoint's network, with the game and the settings that it was trained on."""

    path: Path
    iteration: int
    config: Config
    game: Game
    network: Network
    net: str | type | None = None
    """The class of a custom network, as the user gave it."""
    method: str | Path | None = None
    """The file of the run's method, as the user gave it."""

    def simulations(self, asked: int | None) -> int:
        return self.config.judge.simulations if asked is None else asked

    def player(self, simulations: int | None = None) -> SearchPlayer | Mixture:
        """On the CPU whatever it was trained on, so that a checkpoint plays alike everywhere."""
        simulations = self.simulations(simulations)
        table = self._quicker_table if simulations else None  # the network alone gives its exact outputs
        evaluate = for_either_colour(self.game, make_evaluator(self.game, self.network, table=table))
        return network_player(self.game, evaluate, self.config.search, self.config.judge, simulations)

    @cached_property
    def _quicker_table(self) -> ScaledRows | None:
        return in_16_bits(self.network.sparse_table())

    def at_checkpoint(self, path: Path) -> "Model":
        """The same run at another of its checkpoints."""
        content = read_checkpoint(path, KIND)
        config = self.config.model_copy(update={"net": net_settings(content)})
        network = network_with(content["weights"], self.game, config, self.net, path)
        return replace(self, path=path, iteration=content["iteration"], config=config, network=network)

    def untrained(self) -> "Model":
        """The same network with random weights."""
        network = build_network(self.game, self.config.net, self.config.seed, self.net, self.network.state_dict())
        return replace(self, iteration=0, network=network)


def find_model(
    run: str | Path | None, game: Any, net: str | type | None = None, method: str | Path | None = None
) -> Path:
    """The folder or file that `RUN` names or, left out, the newest run (of whichever of the others are given)."""
    name = None if game is None else game_name(game)
    wanted = {"game": name, "net.kind": code_name(net) if names_code(net) else net}
    how = command_line("rl.train", *_training_flags(game, net, method))

    def fits(settings: Mapping[str, Any]) -> bool:
        if method is not None and str(settings.get("method")).partition(":")[0] != Path(method).name:
            return False
        return all(name in (None, settings.get(key)) for key, name in wanted.items())

    return folders.find_run(run, KIND, how, fits)


def _training_flags(game: Any, net: str | type | None, method: str | Path | None) -> list[str]:
    """As the user gave them, since a name in a run's settings has no folder."""
    flags = []
    if game is not None:
        flags += ["--game", _with_its_path(game) if names_code(game) and not is_game(game) else game_name(game)]
    if net is not None:
        flags += ["--net", _with_its_path(net)]
    if method is not None:
        flags += ["--method", str(method)]
    return flags


def _with_its_path(spec: Any) -> str:
    if isinstance(spec, str):
        return spec
    cls = spec if isinstance(spec, type) else type(spec)
    file = getattr(inspect.getmodule(cls), "__file__", None) or NO_FILE
    return f"{file}:{cls.__name__}"


def load_model(
    run: str | Path | None = None, game: Any = None, net: str | type | None = None, method: str | Path | None = None
) -> Model:
    """A checkpoint file, or a run's newest whole checkpoint. If `game` is given, it has to be for that game.

    The only code that runs is `game`, `net` and `method`, never what the run names. `net` is passed over where the run
    has a built-in network, so that such a run can meet one that has not.
    """
    with waiting("Opening the run"):
        path, content = folders.open_latest(find_model(run, game, net, method), KIND)
        return _restore(path, content, game, net, method)


def _restore(
    path: Path, content: dict[str, Any], game: Any, net: str | type | None, method: str | Path | None
) -> Model:
    config = _settings_of(path, content)
    _check_given(path, config, game, net)
    if config.method or method is not None:
        from rl.method.runs import for_playing

        config = for_playing(config, method, path)
    game = make_game(config.game if game is None else game, config.survey)
    game = game.showing_legal(config.net.legal).showing_board(config.net.board).with_encoding(config.net.encoding)
    if change := rules_change(content, game):
        run = path.parent.parent if path.parent.name == CHECKPOINTS else path
        _warn_once(f"{change} since {run} was trained, so its network learned another game than this one")
    network = network_with(content["weights"], game, config, net, path)
    return Model(path, content["iteration"], config, game, network, net, method)


def _settings_of(path: Path, content: dict[str, Any]) -> Config:
    try:
        return build(Config, flatten(content["settings"]))
    except UserError as error:
        raise UserError(
            f"{path} has settings that this Nought cannot read, and may be from a newer one: {error}"
        ) from None


def _check_given(path: Path, config: Config, game: Any, net: str | type | None) -> None:
    """The user must name any code that the run needs, and it must be the same."""
    for flag, name, given in (("--game", config.game, game), ("--net", config.net.kind, net)):
        if given is None and names_code(name):
            raise missing_code(flag, name, path)
    if game is not None:
        _check_same(path, "game", config.game, game_name(game))
    if config.net.custom:
        _check_same(path, "network", config.net.kind, code_name(net))
    elif net not in (None, config.net.kind):
        _warn_once(f"--net does not apply to a run with the built-in {config.net.kind} network")


def _check_same(path: Path, what: str, saved: str, given: str) -> None:
    """A class may have moved to a file of another name, or out of a notebook."""
    if saved == given:
        return
    another = UserError(f"{path} is for another {what}: {saved}, not {given}")
    if not (names_code(saved) and names_code(given)):
        raise another
    old_file, old_class = file_and_class(saved)
    new_file, new_class = file_and_class(given)
    if old_class != new_class:
        raise another
    if NO_FILE not in (old_file, new_file):
        _warn_once(f"the run was trained with {saved}; taking {given} for the same {what}")


@cache
def _warn_once(message: str) -> None:
    say(f"warning: {message}")

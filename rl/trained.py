"""Opening what a run has learned."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from torch import nn

from envs.errors import UserError
from envs.game import Game
from envs.registry import make_game
from rl.cli import command_line
from rl.config import Config
from rl.judge.players import SearchPlayer, network_player
from rl.nets.build import build_network
from rl.nets.evaluator import make_evaluator
from rl.settings import build, flatten
from rl.store import folders

KIND = "game"


@dataclass(frozen=True)
class Trained:
    path: Path
    iteration: int
    config: Config
    game: Game
    network: nn.Module

    def simulations(self, asked: int | None) -> int:
        return self.config.judge.simulations if asked is None else asked

    def player(self, simulations: int | None = None) -> SearchPlayer:
        """In fp32 on the CPU, so that a checkpoint plays alike everywhere."""
        evaluate, config = make_evaluator(self.game, self.network), self.config
        return network_player(self.game, evaluate, config.search, config.judge, self.simulations(simulations))

    def untrained(self) -> "Trained":
        """The same run, as it began."""
        return replace(self, iteration=0, network=build_network(self.game, self.config.net, self.config.seed))


def find_trained(run: str | Path | None, game: Game | None) -> Path:
    """The folder or file that `RUN` names or, left out, the newest run (of `game`, if given)."""
    how = command_line("rl.train", *(() if game is None else ("--game", game.name)))
    return folders.find_run(run, KIND, how, lambda settings: game is None or settings.get("game") == game.name)


def load_trained(run: str | Path | None = None, game: Game | str | None = None) -> Trained:
    """A checkpoint file, or a run's newest whole checkpoint. If `game` is given, it has to be for that game."""
    game = make_game(game) if isinstance(game, str) else game
    return _restore(*folders.open_latest(find_trained(run, game), KIND), game)


def _restore(path: Path, content: dict[str, Any], game: Game | None) -> Trained:
    try:
        config = build(Config, flatten(content["settings"]))
    except UserError as error:
        raise UserError(
            f"{path} has settings that this Nought cannot read, and may be from a newer one: {error}"
        ) from None
    if game is not None and game.name != config.game:
        raise UserError(f"{path} is for another game: {config.game}, not {game.name}")
    game = game or make_game(config.game)
    network = build_network(game, config.net, config.seed)
    load_weights(network, content["weights"], path)
    return Trained(path, content["iteration"], config, game, network)


def load_weights(network: nn.Module, weights: dict[str, Any], source: Path) -> None:
    try:
        network.load_state_dict(weights)
    except (RuntimeError, TypeError) as error:
        cause = str(error).strip().splitlines()[-1].strip()
        raise UserError(f"the weights in {source} do not fit the network: {cause}") from None

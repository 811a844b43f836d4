"""What a training command asks for, and the settings and the folder that follow from it."""

from collections.abc import Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from envs.game import Game
from rl.learn.cluster import Cluster
from rl.nets.hardware import usable_cores
from rl.runs.presets import resolve
from rl.settings.games import Config
from rl.store.claim import CHANGEABLE, open_run
from rl.store.layout import CONFIG_FILE, GAME_RUN, run_name
from rl.store.run import RunFolder

_CHANGEABLE = (*CHANGEABLE, "threads", "device", "precision", "judge")
_GROWING = ("net.width", "net.head", "net.depth", "selfplay.simulations")


@dataclass(frozen=True)
class Request:
    source: str | None
    """A preset or a file."""
    overrides: Mapping[str, Any]
    run_dir: str | Path | None
    resume: bool

    def settings(self, cluster: Cluster) -> tuple[Game, Config]:
        """The same on every rank. Threads shape the weights, so the run records how many "all cores" meant."""
        folder = Path(self.run_dir).expanduser() if self.run_dir and self.resume else None
        saved = {}
        if folder and cluster.rank == 0:
            from rl.store.folders import saved_settings

            saved = saved_settings(folder)
        saved = cluster.broadcast(saved)
        cores = max(1, usable_cores() // cluster.local_size)
        game, config = resolve(self.source, self.overrides, saved, folder and folder / CONFIG_FILE, cores)
        if not saved:
            game.refuse_hidden_information(config.net.board)
        config = cluster.broadcast(config.model_copy(update={"threads": config.threads or cores}))
        if config.method or saved.get("method"):
            from rl.method.runs import for_training

            config = for_training(config, self.overrides.get("method"), saved.get("method"), cluster)
        return game, config

    def claim(self, game: Game, config: Config, cluster: Cluster) -> AbstractContextManager[RunFolder | None]:
        """Rank 0's folder, and None on the others."""
        vet = partial(_vet, game, config, cluster)
        name = self._name(game, config)
        opening = open_run(GAME_RUN, config, name, self.run_dir, self.resume, _CHANGEABLE, vet, _GROWING)
        if cluster.size == 1:
            return opening
        from rl.runs.other_ranks import opened_by_rank_0

        return opened_by_rank_0(opening, cluster)

    def _name(self, game: Game, config: Config) -> str:
        preset = game.name if self.source is None else Path(self.source).stem
        subject = game.name if preset == game.name else f"{game.name}_{preset}"
        shown = {key: value for key, value in self.overrides.items() if key != "game"}
        if "net.kind" in shown:
            shown["net.kind"] = config.net.kind
        if "method" in shown:
            shown["method"] = config.method.partition(":")[0]
        return run_name(subject, shown, config.seed)


def _vet(game: Game, config: Config, cluster: Cluster, run: RunFolder) -> None:
    if run.resumed is not None:
        from rl.runs.resuming import refuse_a_misfit

        refuse_a_misfit(game, config.net, cluster, run)

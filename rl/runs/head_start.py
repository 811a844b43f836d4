"""Runs that do not simply begin from nothing: they resume, have `--from` or `--from-games`, or span several ranks."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple, cast

from envs.game import Game
from rl.console.messages import say
from rl.learn.cluster import Cluster
from rl.learn.imitation import ImitatingTrainer, first_state
from rl.learn.samples import Samples
from rl.learn.trainer import Trainer
from rl.nets.growing import has_grown
from rl.nets.network import Network
from rl.runs.request import Request
from rl.runs.stored_network import grown_network, net_settings
from rl.settings.games import Config
from rl.store.checkpoint import as_arrays
from rl.store.layout import STATE, checkpoints
from rl.store.run import RunFolder


class _Sources(NamedTuple):
    network: Network | None = None
    """That of `--from`."""
    samples: Samples | None = None
    """Those of `--from-games`."""


class HeadStart:
    """Make it before the run's folder, so that a source that is refused leaves no folder behind."""

    def __init__(self, game: Game, config: Config, net: Any, cluster: Cluster, request: Request) -> None:
        self.game = game
        self.config = config
        self.net = net
        self.cluster = cluster
        self._sources = None if _expects_a_state(request) else self._read_sources()

    def trainer(self, make: Callable[..., Trainer], network: Network, run: RunFolder | None) -> Trainer:
        """This rank's trainer. `network` is untrained, and `make` is `make_trainer` with the rest filled in."""
        cluster = self.cluster
        resumed = run.resumed if run else None
        sources = _Sources() if resumed else self._sources or self._read_sources()
        self._sources = None  # they may be large

        weights = cluster.broadcast(resumed["weights"] if resumed else (sources.network or network).state_dict())
        was = cluster.broadcast(net_settings(resumed) if resumed else self.config.net)
        network = grown_network(weights, was, self.game, self.config, self.net, run.folder if run else Path())
        # The states are taken out of the checkpoint, or a second copy of the replay would stay in memory.
        state = cluster.scatter(as_arrays(resumed["state"].pop("ranks")) if resumed else [None] * cluster.size)
        if state is not None and has_grown(was, self.config.net):
            state["optimiser"] = None  # its moments are of the smaller network
        trainer = make(network, state=state)
        if not self.config.from_games:
            return trainer

        if state is not None:
            imitation = state["imitation"]
        else:
            samples = cluster.broadcast(sources.samples)
            assert samples is not None
            imitation = first_state(samples, self.config.learn, cluster)
        return cast(Trainer, ImitatingTrainer(trainer, self.game, imitation))

    def _read_sources(self) -> _Sources:
        """Only rank 0 reads them."""
        sources = _Sources()
        if self.config.start_from and self.cluster.rank == 0:
            from rl.runs.start_from import starting_network

            sources = sources._replace(network=starting_network(self.game, self.config, self.net))
        if self.config.from_games and self.cluster.rank == 0:
            from rl.runs.from_games import read_samples

            samples, description = read_samples(self.game, self.config)
            say(description)
            sources = sources._replace(samples=samples)
        return sources


def _expects_a_state(request: Request) -> bool:
    """A state holds all that its run needs, so the files that the run began with may be gone."""
    if not request.resume:
        return False
    return request.run_dir is None or bool(checkpoints(Path(request.run_dir).expanduser(), STATE))

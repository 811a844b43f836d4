"""Setting up a run on a game, alone or as one rank of several, and handing it to the loop."""

import os
from collections.abc import Mapping
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from envs.errors import UserError
from envs.game import Game
from rl.console.interrupts import StopRequest, stop_requests
from rl.console.messages import say
from rl.console.progress import progress_bar
from rl.exact import exact_solver
from rl.judge.monitor import Monitor
from rl.learn.cluster import Cluster, join_cluster
from rl.learn.trainer import Trainer, check_sizes, warm_up
from rl.nets.build import build_network
from rl.nets.hardware import choose_hardware, torch_threads, usable_cores
from rl.runs.agent import KIND, load_agent, load_weights
from rl.runs.game_job import GameJob, follow
from rl.runs.loop import train_job
from rl.runs.presets import resolve
from rl.settings.games import Config
from rl.store import folders
from rl.store.checkpoint import as_arrays
from rl.store.run import CHANGEABLE, RunFolder, open_run

_CHANGEABLE = (*CHANGEABLE, "threads", "device", "precision", "judge")


@dataclass(frozen=True)
class Outcome:
    folder: Path
    game: Game
    summary: str
    """What was done and how good the result is, for a person. Empty if nothing was."""
    stop: StopRequest
    """True if a signal ended the run early."""

    @property
    def opponent(self) -> str:
        """The best judge of the result that answers in good time."""
        return "minimax" if exact_solver(self.game).within_reach else "mcts:1000"


def train(
    source: str | None, overrides: Mapping[str, Any], run_dir: str | Path | None = None, resume: bool = False
) -> Outcome | None:
    """Train from a preset or file and flat `overrides`. Only rank 0 gets an outcome."""
    resume = resume or os.environ.get("TORCHELASTIC_RESTART_COUNT", "0") != "0"
    with ExitStack() as stack:
        cluster = stack.enter_context(join_cluster())
        saved = folders.saved_settings(Path(run_dir).expanduser()) if run_dir and resume and cluster.rank == 0 else {}
        game, config = resolve(source, overrides, cluster.broadcast(saved))
        config = cluster.broadcast(_for_this_machine(config, cluster))
        check_sizes(game, config)
        hardware = choose_hardware(config.device, config.precision, cluster.local_rank)
        stack.enter_context(torch_threads(config.threads if config.net.custom else 1))
        network = build_network(game, config.net, config.seed, overrides.get("net.kind"))
        if config.start_from and cluster.rank == 0 and not _has_state(run_dir, resume):
            start = load_agent(config.start_from, game, overrides.get("net.kind"))
            load_weights(network, start.network.state_dict(), start.path)
            say(f"Starting from {start.path}")
        stop = stack.enter_context(stop_requests())
        run = _claim(stack, cluster, config, _name(game, source, overrides, config), run_dir, resume)
        if cluster.broadcast(run is not None and run.finished):
            return None if run is None else Outcome(run.folder, game, "", stop)

        warm_up(game, config, hardware)
        resumed = run.resumed if run else None
        weights = cluster.broadcast(resumed["weights"] if resumed else network.state_dict())
        load_weights(network, weights, run.folder if run else Path())
        state = cluster.scatter(as_arrays(resumed["state"].pop("ranks")) if resumed else [None] * cluster.size)
        trainer = stack.enter_context(closing(Trainer(game, network, config, hardware, cluster, state)))
        del state  # a second copy of the replay
        if run is None:
            follow(trainer, stop.check)
            return None

        judged = resumed and resumed["state"].pop("judge", None)
        job = GameJob(trainer, Monitor(game, network, hardware, config, judged) if config.judge.every else None, run)
        run.begin()
        with progress_bar(f"Training {game.name}") as show:
            stop = train_job(job, run, stop, show)
        cluster.broadcast("finish")
        return Outcome(run.folder, game, job.summary(finished=not stop), stop)


def _has_state(run_dir: str | Path | None, resume: bool) -> bool:
    """A run that can be resumed no longer needs the one that it started from."""
    return bool(resume and run_dir and folders.checkpoints(Path(run_dir).expanduser(), folders.STATE))


def _claim(
    stack: ExitStack, cluster: Cluster, config: Config, name: str, run_dir: str | Path | None, resume: bool
) -> RunFolder | None:
    """Rank 0's run. If it is refused, every rank says why."""
    run, refusal = None, ""
    if cluster.rank == 0:
        try:
            run = stack.enter_context(open_run(KIND, config, name, run_dir, resume, _CHANGEABLE))
            if run.resumed and not run.finished and (ranks := len(run.resumed["state"]["ranks"])) != cluster.size:
                refusal = f"cannot resume {run.folder}: its number of ranks was {ranks} and is now {cluster.size}"
        except UserError as error:
            refusal = str(error)
    if refusal := cluster.broadcast(refusal):
        raise UserError(refusal)
    return run


def _for_this_machine(config: Config, cluster: Cluster) -> Config:
    """Replace each `auto` by what it means here, so that the run records it."""
    # Not every module survives bf16, so the user's own gets it only on request.
    precision = "fp32" if config.net.custom and config.precision == "auto" else config.precision
    hardware = choose_hardware(config.device, precision, cluster.local_rank)
    threads = config.threads or max(1, usable_cores() // cluster.local_size)
    device = hardware.device.partition(":")[0] if config.device == "auto" else config.device
    return config.model_copy(update={"threads": threads, "device": device, "precision": hardware.precision})


def _name(game: Game, source: str | None, overrides: Mapping[str, Any], config: Config) -> str:
    preset = game.name if source is None else Path(source).stem
    subject = game.name if preset == game.name else f"{game.name}_{preset}"
    shown = {key: config.net.kind if key == "net.kind" else value for key, value in overrides.items() if key != "game"}
    return folders.run_name(subject, shown, config.seed)

"""`python -m rl.nav train`."""

import argparse
import time
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from envs.extras import require
from envs.maps.files import TOWN, load_map, pack_map, unpack_map
from envs.maps.graph import Map
from envs.maps.points import point_text
from rl.console.interrupts import StopRequest, stop_requests
from rl.console.messages import command_line, say
from rl.console.progress import progress_bar
from rl.nav.features import FeaturesTrainer
from rl.nav.model import KIND
from rl.nav.settings import NavSettings
from rl.nav.walks import WalksTrainer
from rl.settings.base import build, merge, parse_overrides
from rl.store import folders
from rl.store.checkpoint import as_arrays
from rl.store.run import RunFolder, open_run

Scalars = dict[str, float]
Trainer = WalksTrainer | FeaturesTrainer
TRAINERS: dict[str, type[Trainer]] = {"walks": WalksTrainer, "features": FeaturesTrainer}


def main(args: argparse.Namespace) -> int:
    settings, name, saved = _settings(args)
    if settings.model == "features":
        require("sklearn", "nav")
    # A bad map is refused before a folder is made. A run that is resumed has its own copy.
    world = None if saved else _load(settings)
    with open_run(KIND, settings, name, args.run_dir, args.resume) as run:
        world = unpack_map(as_arrays(run.resumed["weights"]["map"])) if run.resumed else world or _load(settings)
        stop = StopRequest() if run.finished else _train(run, settings, world)
    if stop:
        say(f"Stopped and saved. Continue with: {command_line('rl.nav', 'train', '--resume', '--run-dir', run.folder)}")
        return stop.exit_status
    start, goal = _far_apart(world)
    route = command_line("rl.nav", "route", run.folder, "--from", start, "--to", goal, "--png", "route.png")
    print(f"\nCompare it with the baselines:\n  {command_line('rl.nav', 'eval', run.folder)}\nDraw a route:\n  {route}")
    return 0


def _settings(args: argparse.Namespace) -> tuple[NavSettings, str, dict[str, Any]]:
    """The settings, a name for the run, and what a run that is being resumed had saved."""
    folder = Path(args.run_dir).expanduser() if args.resume and args.run_dir else None
    saved = folders.saved_settings(folder) if folder and folders.run_kind(folder) == KIND else {}
    flags = {key: value for key in ("map", "model", "seed", "minutes") if (value := getattr(args, key)) is not None}
    given = merge(parse_overrides(args.set), flags)
    if isinstance(given.get("map"), str) and given["map"] != TOWN:
        given["map"] = str(Path(given["map"]).expanduser().absolute())
    settings = build(NavSettings, merge(saved, given))
    overrides = {key: value for key, value in given.items() if key not in ("map", "model")}
    if not settings.minutes:
        overrides.pop("minutes", None)
    subject = f"nav-{Path(settings.map).name.split('.')[0]}-{settings.model}"
    return settings, folders.run_name(subject, overrides, settings.seed), saved


def _load(settings: NavSettings) -> Map:
    return load_map(settings.map, settings.streets.speed, settings.streets.light_wait)


def _train(run: RunFolder, settings: NavSettings, world: Map) -> StopRequest:
    """Preparing the data counts against `--minutes` once: a resumed run prepares the same again, off the clock."""
    resumed = as_arrays(run.resumed)
    run.metrics.sync()  # writes the settings now, so that a run stopped while preparing can be resumed by name
    clock, cpu = time.monotonic(), time.process_time()
    with progress_bar("Preparing") as show:
        trainer = TRAINERS[settings.model](world, settings, resumed and resumed["state"], show)
    iteration, seconds = -1, 0.0
    if resumed:
        iteration, seconds = resumed["iteration"], resumed["seconds"]
        clock, cpu = time.monotonic() - seconds, time.process_time() - resumed["state"]["cpu_seconds"]

    finished = False
    with stop_requests() as stop, progress_bar("Training") as show:
        while not finished:
            scalars: Scalars = {}
            if iteration >= 0:
                random = np.random.default_rng([settings.seed, iteration + 1])
                scalars = trainer.iterate(random, settings.progress(iteration, seconds))
            iteration, seconds = iteration + 1, time.monotonic() - clock
            finished, stopped = iteration > 0 and settings.progress(iteration, seconds) >= 1, bool(stop)
            counters = {"seconds": seconds, "cpu_seconds": time.process_time() - cpu}
            report = _record(run, trainer, iteration, scalars, counters, finished, stopped)
            if stopped and not finished:
                return stop
            status = "  ".join(f"{tag} {value:.4g}" for tag, value in list(scalars.items())[:2])
            show(settings.progress(iteration, seconds), status)
    print(f"Trained {settings.model} on {world.name} in {time.monotonic() - clock:.0f} s.\n{report}")
    return StopRequest()


def _record(
    run: RunFolder, trainer: Trainer, iteration: int, scalars: Scalars, counters: Scalars, finished: bool, stopped: bool
) -> str:
    """Write an iteration's curves and checkpoints. A finished run also gets its report, which is returned."""
    model, report = cache(lambda: trainer.weights(finished)), ""
    if finished or iteration % run.settings.checkpoints.snapshot_every == 0:
        scalars = scalars | model()[1]
    run.metrics.record(iteration, scalars, counters)
    if finished:  # before the last save, so that a finished run always has its tables
        report = trainer.report(run.folder, scalars)
        run.metrics.text(iteration, "report", report)
    run.save(
        iteration,
        counters["seconds"],
        weights=lambda: {"map": pack_map(trainer.world), **model()[0]},
        state=lambda: trainer.state() | counters,
        last=finished or stopped,
    )
    return report


def _far_apart(world: Map) -> tuple[str, str]:
    """Two points with a path between them, for a first route."""
    places = np.flatnonzero(world.parts == np.bincount(world.parts).argmax())
    places = places[np.argsort(world.xy[places].sum(axis=1), kind="stable")]
    return point_text(world, places[len(places) // 20]), point_text(world, places[-1 - len(places) // 20])

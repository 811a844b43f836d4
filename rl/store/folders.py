"""Finding the run and the checkpoint that a command means."""

import json
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from envs.errors import UserError
from rl.console.messages import say
from rl.settings.files import read_toml
from rl.settings.mistakes import naming
from rl.store.layout import CHECKPOINTS, CONFIG_FILE, RUNS, SNAPSHOT, STATE, VERSIONS_FILE, checkpoints
from rl.store.pretrained import find_pretrained, is_pretrained, shipped


def run_kind(folder: Path) -> str | None:
    """What the folder is a run of ("game" or "nav"), if it is a run."""
    try:
        return json.loads((folder / VERSIONS_FILE).read_bytes())["kind"]
    except (OSError, ValueError, KeyError, TypeError):
        return None


def saved_settings(folder: Path) -> dict[str, Any]:
    """The run's flat settings, or none if it has not got as far as writing them."""
    return read_toml(folder / CONFIG_FILE) if run_kind(folder) and (folder / CONFIG_FILE).exists() else {}


def list_runs(kind: str, fits: Callable[[dict[str, Any]], bool] = lambda settings: True) -> list[Path]:
    """The runs under `runs/` whose flat settings fit, the most recently trained first."""
    found = []
    for marker in RUNS.rglob(VERSIONS_FILE):
        folder = marker.parent
        try:
            if run_kind(folder) != kind:
                continue
            settings = saved_settings(folder)
            with naming(folder / CONFIG_FILE):
                fitting = fits(settings)
            if fitting:
                times = [path.stat().st_mtime_ns for path in (marker, *(folder / CHECKPOINTS).glob("*.pt"))]
                found.append((max(times), folder))
        except (UserError, OSError) as error:
            say(f"warning: passing over {folder}: {error}")
    return [folder for _, folder in sorted(found, reverse=True)]


def find_run(
    run: str | Path | None, kind: str, how_to_train: str, fits: Callable[[dict[str, Any]], bool] = lambda settings: True
) -> Path:
    """The folder or file that `RUN` names. Left out, it is the newest fitting run, which is announced."""
    if run is None:
        return _newest_run(kind, how_to_train, fits)
    if is_pretrained(run):
        return find_pretrained(run)
    for path in (Path(run).expanduser(), RUNS / run):
        if path.exists():
            return path.parent if path.name == CHECKPOINTS and run_kind(path.parent) else path
    raise UserError(f"there is no run or checkpoint at {run}. Train one with: {how_to_train}")


def _newest_run(kind: str, how_to_train: str, fits: Callable[[dict[str, Any]], bool]) -> Path:
    for folder in list_runs(kind, fits):
        if checkpoints(folder, SNAPSHOT):
            say(f"Using {folder}")
            return folder
    lines = [f"there is no fitting run under {RUNS}/. Train one with: {how_to_train}"]
    for name, folder in shipped().items():
        if run_kind(folder) == kind and fits(saved_settings(folder)):
            lines.append(f"Or use one that comes with Nought, by adding: {name}")
    raise UserError("\n".join(lines))


def open_latest(run: Path, kind: str) -> tuple[Path, dict[str, Any]]:
    """A checkpoint file itself, or a run folder's newest whole checkpoint."""
    from rl.store.reading import read_checkpoint  # here, so that finding runs does not import torch

    if not run.is_dir():
        return run, read_checkpoint(run, kind)
    found = [*checkpoints(run, STATE).items(), *checkpoints(run, SNAPSHOT).items()]
    if not found:
        raise UserError(f"{run} holds no checkpoint" if run_kind(run) else f"{run} is not a run folder")
    found.sort(key=lambda entry: entry[0])  # of two at one iteration the snapshot stays last, as it is quicker to open
    return first_whole((path for _, path in reversed(found)), kind)


def first_whole(paths: Iterable[Path], kind: str) -> tuple[Path, dict[str, Any]]:
    """Open the first of `paths` that is not damaged, with a warning for each one that is."""
    from rl.store.reading import DamagedCheckpoint, read_checkpoint

    damaged: list[str] = []
    for path in paths:
        try:
            content = read_checkpoint(path, kind)
        except DamagedCheckpoint as error:
            damaged.append(str(error))
            continue
        for message in damaged:
            say(f"warning: {message}. Falling back to {path.name}.")
        return path, content
    raise UserError(f"{damaged[0]}, and there is no whole checkpoint to fall back to")

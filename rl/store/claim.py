"""Claiming a folder to train in, so that no two trainers share one and no run is overwritten."""

import itertools
import json
import platform
from collections.abc import Callable, Collection, Iterator
from contextlib import closing, contextmanager, suppress
from importlib import metadata
from pathlib import Path

import filelock

from envs.errors import UserError
from rl.console.messages import say
from rl.settings.base import RunSettings
from rl.store.atomic import write_text
from rl.store.layout import LOCK_FILE, RUNS, VERSIONS_FILE
from rl.store.run import RunFolder

CHANGEABLE = ("iterations", "minutes", "checkpoints")
"""Settings, or tables of them, that may differ when a run is resumed."""


@contextmanager
def open_run(
    kind: str,
    settings: RunSettings,
    name: str,
    run_dir: str | Path | None = None,
    resume: bool = False,
    changeable: Collection[str] = CHANGEABLE,
    vet: Callable[[RunFolder], None] = lambda run: None,
    growing: Collection[str] = (),
) -> Iterator[RunFolder]:
    """Claim a folder for training, and hold its lock until the block ends.

    `vet` may refuse the run by raising, before it is announced. `growing` is as in `ExistingRun`.
    To let `--resume --run-dir DIR` stand alone, build `settings` on top of `folders.saved_settings(DIR)`.
    """
    folder = None if resume or run_dir is None else _made_afresh(run_dir)
    existing = None
    if resume or (run_dir is not None and folder is None):
        from rl.store.resuming import ExistingRun

        existing = ExistingRun(kind, settings, changeable, growing)
    try:
        folder = existing.find(run_dir) if existing else folder or new_folder(name)
        lock = _lock(folder)
    except OSError as error:
        raise UserError(f"cannot use {error.filename or run_dir} as a run folder: {error.strerror}") from None
    try:
        resumed = existing.state_in(folder, resume) if existing else None
        if resumed is None:
            write_text(folder / VERSIONS_FILE, json.dumps({"kind": kind, **_versions()}, indent=2) + "\n")
        with closing(RunFolder(folder, kind, settings, resumed)) as run:
            vet(run)
            say(existing.announcement(run) if existing and resumed else f"Training in {folder}")
            yield run
    finally:
        lock.release()


def _made_afresh(run_dir: str | Path) -> Path | None:
    """None if there is anything to look into first: a folder that exists, a name such as `pretrained:`, or a fault."""
    folder = Path(run_dir).expanduser()
    if ":" not in folder.name:
        with suppress(OSError):
            folder.mkdir(parents=True)
            return folder
    return None


def new_folder(name: str) -> Path:
    """`mkdir` fails if the folder exists, so runs that start together cannot get the same one."""
    RUNS.mkdir(exist_ok=True)
    for number in itertools.count(1):
        folder = RUNS / (name if number == 1 else f"{name}-{number}")
        with suppress(FileExistsError):
            folder.mkdir()
            break
    return folder


def _lock(folder: Path) -> filelock.BaseFileLock:
    """The system lets go of this lock when the process dies. A file system without locks keeps a marker instead."""
    lock = filelock.FileLock(folder / LOCK_FILE)
    try:
        lock.acquire(timeout=0)
    except filelock.Timeout:
        raise UserError(
            f"another trainer is using {folder}. If none is running, delete the leftover lock {folder / LOCK_FILE}"
        ) from None
    return lock


def _versions() -> dict[str, str]:
    versions = {"python": platform.python_version(), "system": f"{platform.system()} {platform.machine()}"}
    for package in ("nought-rl", "torch", "numpy", "numba", "gymnasium"):
        try:
            versions[package] = metadata.version(package)
        except metadata.PackageNotFoundError:  # run from a clone that was never installed
            versions[package] = "unknown"
    return versions

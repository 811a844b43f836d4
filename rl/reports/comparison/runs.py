"""Finding the runs to compare, and reading their settings and curves."""

import glob
import json
import math
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from envs.errors import UserError
from envs.spelling import suggest
from envs.text import read_text
from rl.console.messages import say
from rl.settings.base import RunSettings, build, flatten
from rl.settings.files import read_toml
from rl.settings.games import Config
from rl.store.layout import CONFIG_FILE, METRICS_FILE, RUNS
from rl.store.pretrained import find_pretrained, is_pretrained

MAX_RUNS = 10_000
MAX_METRICS_BYTES = 2**30

COUNTERS = ("iteration", "games", "simulations", "seconds", "cpu_seconds")
RESULTS = (
    "minimax/optimal_share",
    "minimax/given_away",
    "exploitability/mean",
    "ladder/elo",
    "minimax/mistake_rate",
    "solitaire/mean_score",
    "solitaire/solve_rate",
    "random/mean_score",
    "random/win_share",
    "random/mean_result",
    "search/expansions_share",
    "error/held_out",
    "loss/total",
    "random/win_rate",
)
"""What a run's result is, if the user does not say: the first of these that the runs recorded."""

Row = dict[str, float]

# Most of a line's numbers are never looked at, and converting them would be most of the work. NaN becomes None.
_DECODER = json.JSONDecoder(parse_float=str.encode, parse_int=str.encode, parse_constant=lambda name: None)


@dataclass(frozen=True)
class RunHistory:
    folder: Path
    seed: int
    settings: dict[str, Any]
    """Flat, and without the seed."""
    last: Row
    """The last line of `metrics.jsonl`."""
    progress: float
    """The share of its budget that it has spent."""

    @property
    def finished(self) -> bool:
        return self.progress >= 1

    def rows(self, metric: str) -> list[Row]:
        """The lines that record `metric`, oldest first, with it and the counters alone."""
        quoted = json.dumps(metric)
        rows = (_parse(line, (metric, *COUNTERS)) for line in _lines(self.folder) if quoted in line)
        return [row for row in rows if metric in row]


def read_runs(names: Iterable[str]) -> list[RunHistory]:
    """A name is a run folder, a folder with runs below it, or a pattern. A run that cannot be read is passed over."""
    folders = {folder.resolve(): folder for name in names for folder in _folders(name)}
    if len(folders) > MAX_RUNS:
        raise UserError(f"these are {len(folders):,} runs, and the limit is {MAX_RUNS:,}")
    runs = []
    for folder in folders.values():
        try:
            runs.append(_read_run(folder))
        except UserError as error:
            say(f"warning: passing over {folder}: {error}")
    if not runs:
        raise UserError(f"there is no run to compare. A run is a folder with {CONFIG_FILE} and {METRICS_FILE}.")
    if any("player" in run.settings for run in runs):
        runs = [replace(run, settings={"player": "nought"} | run.settings) for run in runs]
    return runs


def choose_metric(runs: Sequence[RunHistory], asked: str | None) -> str:
    """`asked` may leave out the part before the slash, where that leaves no doubt."""
    for metric in RESULTS if asked is None else [asked]:
        if any(metric in run.last or run.rows(metric) for run in runs):
            return metric
    known = sorted({metric for run in runs for line in _lines(run.folder) for metric in _parse(line)})
    fitting = [name for name in known if asked == name.rpartition("/")[2]]
    if len(fitting) == 1:
        return fitting[0]
    cause = "choose a --metric." if asked is None else f"no run has the metric {asked[:80]!r}.{suggest(asked, known)}"
    raise UserError(f"{cause} These runs have: {', '.join(known)}")


def _folders(name: str) -> Iterator[Path]:
    if is_pretrained(name):
        yield find_pretrained(name)
        return
    # PowerShell and cmd hand patterns over as they were typed.
    paths = [path for path in (Path(name).expanduser(), RUNS / name) if name and os.path.exists(path)][:1]
    paths = paths or [Path(match) for match in sorted(glob.glob(os.path.expanduser(name)))]
    if not paths:
        raise UserError(f"there is no run at {name}")
    for path in paths:
        own = next((folder for folder in (path, *path.parents[:2]) if (folder / METRICS_FILE).is_file()), None)
        if below := sorted(file.parent for file in path.rglob(METRICS_FILE)):
            yield from below
        elif own is not None:  # one of its checkpoints, say
            yield own
        else:
            say(f"warning: passing over {path}: it is not a run, and holds none")


def _read_run(folder: Path) -> RunHistory:
    settings = read_toml(folder / CONFIG_FILE)
    if "player" in settings:  # from `api.track`
        return _read_tracked_run(folder, settings)
    budget = build(RunSettings, {key: settings[key] for key in ("seed", "iterations", "minutes") if key in settings})
    if "game" in settings:
        with suppress(UserError):  # a run from before a setting existed means its default
            settings = flatten(build(Config, settings).model_dump())
    settings.pop("seed", None)
    settings.pop("net.encoding", None)  # it follows from the game, and would fill the page
    last = _last_row(folder)
    progress = budget.progress(int(last["iteration"]), last.get("seconds", 0))
    return RunHistory(folder, budget.seed, settings, last, progress)


def _read_tracked_run(folder: Path, settings: dict[str, Any]) -> RunHistory:
    """Someone else's loop has settings of its own, and no budget: it has come to its end, or it has not."""
    seed = build(RunSettings, {"seed": settings.pop("seed", 0)}).seed
    progress = 1.0 if settings.pop("finished", False) else 0.0
    return RunHistory(folder, seed, settings, _last_row(folder), progress)


def _last_row(folder: Path) -> Row:
    lines = _lines(folder)
    for number, line in reversed(list(enumerate(lines, start=1))):
        if row := _parse(line):
            return row
        if number < len(lines) and line.strip():  # one with no line end may be being written
            say(f"warning: passing over line {number} of {folder / METRICS_FILE}: it is damaged")
    raise UserError(f"its {METRICS_FILE} holds no iteration")


def _lines(folder: Path) -> list[str]:
    return read_text(folder / METRICS_FILE, MAX_METRICS_BYTES).split("\n")


def _parse(line: str, keys: Iterable[str] | None = None) -> Row:
    """A line's finite numbers, or just `keys`. None of a line that is cut short, as a killed run's last may be."""
    try:
        fields = _DECODER.decode(line)
        row = {key: float(fields[key]) for key in keys or fields if isinstance(fields.get(key), bytes)}
    except (ValueError, AttributeError, TypeError, RecursionError):
        return {}
    return row if "iteration" in row and math.isfinite(sum(row.values())) else {}

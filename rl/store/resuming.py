"""What `--run-dir` and `--resume` ask for: a folder that may hold a run already, and the state to go on from."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from envs.errors import UserError
from rl.settings.base import RunSettings, build, flatten
from rl.settings.mistakes import naming, warn_of_retired
from rl.store import layout
from rl.store.folders import first_whole, list_runs, run_kind
from rl.store.layout import RUNS, SNAPSHOT, STATE, checkpoints
from rl.store.pretrained import is_pretrained
from rl.store.run import RunFolder


@dataclass(frozen=True)
class ExistingRun:
    """A run of this `kind`, whose settings are these in all but what is `changeable`."""

    kind: str
    settings: RunSettings
    changeable: Collection[str]
    growing: Collection[str]
    """These may change too. But they tell runs apart, so a run with other values has to be named."""

    def find(self, run_dir: str | Path | None) -> Path:
        """The folder that is named, which is made if need be, or else the newest that fits."""
        if run_dir is None:
            return self._newest_fitting()
        if is_pretrained(run_dir):
            raise UserError(f"{run_dir} is not a folder to train in. To start a new run from it, use --from {run_dir}")
        folder = Path(run_dir).expanduser()
        folder.mkdir(parents=True, exist_ok=True)
        return folder

    def state_in(self, folder: Path, resume: bool) -> dict[str, Any] | None:
        """The state to resume from, if any. Refuses a folder in which training would destroy something."""
        used = [name for name in self._file_names() if (folder / name).exists()]
        if not used:
            return None
        has_state = bool(checkpoints(folder, STATE))
        if not has_state and run_kind(folder) != self.kind:
            raise UserError(
                f"{folder} already holds {used[0]}, and is not a run of this kind. Choose another --run-dir."
            )
        if not resume:
            raise UserError(f"{folder} already holds a run. Add --resume to continue it, or choose another --run-dir.")
        if has_state:
            return self._fitting_state(folder)
        if checkpoints(folder, SNAPSHOT):
            raise UserError(f"{folder} has snapshots but no state file to resume from. Choose another --run-dir.")
        return None

    def announcement(self, run: RunFolder) -> str:
        """For a run that has a state."""
        assert run.resumed is not None
        if run.finished:
            return f"{run.folder} is already finished. A larger budget (--minutes, --set iterations=N) extends it."
        changes = self._changes(flatten(run.resumed["settings"])).values()
        return "; ".join([f"Resuming {run.folder} from iteration {run.resumed['iteration']}", *changes])

    def _file_names(self) -> list[str]:
        names = [layout.VERSIONS_FILE, layout.CONFIG_FILE, layout.METRICS_FILE, layout.CHECKPOINTS]
        if self.kind == "nav":
            names += [layout.TABLE_FILE, layout.IMPORTANCE_FILE]
        return names

    def _fitting_state(self, folder: Path) -> dict[str, Any]:
        path, resumed = self._newest_state(folder)
        if not isinstance(resumed.get("state"), dict):
            raise UserError(f"{path} holds no state to resume from")
        saved = flatten(resumed["settings"])
        with naming(path):
            changes = [change for key, change in self._changes(saved).items() if key not in self.growing]
        if changes:
            raise UserError(f"cannot resume {folder}, because these settings cannot change: {'; '.join(changes)}")
        if not self.settings.is_spent(resumed):
            warn_of_retired(self.settings.retired, saved)
        return resumed

    def _newest_state(self, folder: Path) -> tuple[Path, dict[str, Any]]:
        return first_whole(reversed(checkpoints(folder, STATE).values()), self.kind)

    def _newest_fitting(self) -> Path:
        """The newest unfinished run with these settings or, so that the same command works twice, the newest of all."""
        fitting = list_runs(self.kind, lambda saved: not self._changes(saved))
        if not fitting:
            raise UserError(
                f"there is no run under {RUNS}/ with these settings and this seed. "
                "Name one with --run-dir, or leave out --resume to start a new one."
            )
        return next((folder for folder in fitting if not self._is_finished(folder)), fitting[0])

    def _is_finished(self, folder: Path) -> bool:
        if not checkpoints(folder, STATE):
            return False
        _, state = self._newest_state(folder)
        return self.settings.is_spent(state)

    def _changes(self, saved: Mapping[str, Any]) -> dict[str, str]:
        old = flatten(build(type(self.settings), saved).model_dump())
        new = flatten(self.settings.model_dump())
        fixed = [key for key in new if key not in self.changeable and key.partition(".")[0] not in self.changeable]
        return {key: f"{key} was {old[key]!r} and is now {new[key]!r}" for key in fixed if old[key] != new[key]}

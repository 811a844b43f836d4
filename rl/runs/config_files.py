"""Settings that come from files: a preset or a .toml file, a run that is resumed, and what a run starts from."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from envs.code_names import names_code
from envs.code_spelling import missing_code
from envs.errors import UserError
from envs.game import Game
from envs.spelling import suggest
from rl.settings import PRESETS
from rl.settings.base import merge
from rl.settings.files import read_toml
from rl.settings.games import Config
from rl.settings.mistakes import naming, warn_of_retired


def settings_from_files(
    source: str | None, overrides: Mapping[str, Any], saved: Mapping[str, Any], saved_in: Path | None
) -> tuple[dict[str, Any], dict[str, Any]]:
    """The settings that go between `saved` and `overrides`, and the file that each setting of the run is from."""
    path, written = (None, {}) if source is None else _read_config(source, saved)
    files = dict.fromkeys(saved, saved_in) | dict.fromkeys(written, path) | dict.fromkeys(overrides)
    asked = merge(written, overrides)
    warn_of_retired(Config.retired, asked)
    origin = None
    if asked.get("start_from") and not saved:
        from rl.runs.start_from import with_inherited

        origin = asked["start_from"]
        with naming(files["start_from"]):
            written = with_inherited(origin, written, overrides)
    elif asked.get("from_games") and "game" not in asked and not saved:
        from envs.records.jsonl import first_game

        origin = asked["from_games"]
        if name := first_game(Path(str(origin)).expanduser()):
            written["game"] = name

    asked = merge(saved, written)
    for key, flag in (("game", "--game"), ("net.kind", "--net")):
        if key not in overrides and isinstance(asked.get(key), str) and names_code(asked[key]):
            raise missing_code(flag, asked[key], origin or files[key] or "the run")
    return written, files


def without_own_preset(source: str, game: Game, written: dict[str, Any], has_start: bool) -> dict[str, Any]:
    """Naming the game's own preset is naming none: a new run gets it as fitted, and a stored one keeps its settings.

    If the run `has_start` from another, `written` also holds what it inherits.
    """
    from rl.runs.fitting import preset_for

    if source.lower() != preset_for(game):
        return written
    return {key: value for key, value in written.items() if has_start and key.startswith(("net.", "search.lookahead"))}


def find_config(source: str) -> Path:
    """The file that `PRESET | FILE.toml` names."""
    names = sorted(path.stem for path in PRESETS.glob("*.toml"))
    if source.lower() in names:
        return PRESETS / f"{source.lower()}.toml"
    path = Path(source).expanduser()
    if path.is_dir():
        raise UserError(f"{source} is a folder. To continue a run, use --resume --run-dir; settings are a .toml file.")
    if path.exists() or path.suffix.lower() == ".toml":
        return path
    close = "" if ":" in source else suggest(source, names)
    hint = close or f" For a game, use --game {source[:80]}."
    raise UserError(f"unknown preset {source[:80]!r}.{hint} The presets are: {', '.join(names)}")


def _read_config(source: str, saved: Mapping[str, Any]) -> tuple[Path, dict[str, Any]]:
    """The file and its flat settings. `saved` are those of the run that is being resumed, if any.

    A network that came with `--from` stays whatever the file says, and a preset leaves a run's budget alone.
    """
    path = find_config(source)
    written = read_toml(path)
    if saved.get("start_from"):
        written = {key: value for key, value in written.items() if not key.startswith("net.")}
    if saved and path.parent == PRESETS:
        written = {key: value for key, value in written.items() if key not in ("iterations", "minutes")}
    return path, written

"""A run's settings, in layers: the game's preset, then a named preset or a file, then `--set` and the flags."""

from collections.abc import Mapping
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any

from envs.code_names import names_code
from envs.errors import UserError
from envs.game import Game
from envs.registry import make_game
from rl.settings.base import build, merge, read_preset
from rl.settings.games import Config


def resolve(
    source: str | None,
    overrides: Mapping[str, Any],
    saved: Mapping[str, Any],
    saved_in: Path | None = None,
    cores: int = 1,
) -> tuple[Game, Config]:
    """`saved` is the settings of a run being resumed, if any, from the file `saved_in`. They replace the game's preset.

    Only `overrides` can bring the user's code, as `game` or `net.kind`. `cores` is what `threads = 0` stands for.
    """
    written: dict[str, Any] = {}
    files: dict[str, Any] = {}
    blaming_its_file: AbstractContextManager[None] = nullcontext()
    if source is not None or saved or overrides.keys() & {"start_from", "from_games", *Config.retired}:
        from rl.runs.config_files import settings_from_files
        from rl.settings.mistakes import naming

        written, files = settings_from_files(source, overrides, saved, saved_in)
        blaming_its_file = naming(files.get("game"))
    asked = merge(saved, written, overrides)
    with blaming_its_file:
        game = _game(asked, saved)

    if saved:
        base = saved
        found = {"game": game.name, "survey": saved.get("survey", "")}
    else:
        kind = asked.get("net.kind")
        game = game.showing_board(kind != "resnet" and not names_code(kind))  # those are made for what `observe` gives
        base = _preset(game, asked, cores)
        found = {"game": game.name, "survey": _survey(game)}
    if source is not None:
        from rl.runs.config_files import without_own_preset

        written = without_own_preset(source, game, written, bool(asked.get("start_from")))
    if names_code(overrides.get("net.kind")):
        from envs.code_spelling import code_name

        found["net.kind"] = code_name(overrides["net.kind"])
    config = build(Config, merge(base, written, overrides, found, {"net.encoding": game.encoding()}), files)
    return game.showing_board(config.net.board), config


def _game(asked: Mapping[str, Any], saved: Mapping[str, Any]) -> Game:
    spec = asked.get("game", "tictactoe")
    if not (isinstance(spec, str) or names_code(spec)):
        raise UserError(f'setting game = {spec!r:.80}: should be text, such as "connect4"')
    game = make_game(spec, str(saved.get("survey", "")))
    is_new_run = not saved
    if saved or asked.get("start_from"):  # their weights need the encoding that they were trained with
        game = game.with_encoding(str(asked.get("net.encoding", "")))
    return game.showing_legal(bool(asked.get("net.legal", is_new_run)))


def _preset(game: Game, asked: Mapping[str, Any], cores: int) -> dict[str, Any]:
    """Tic-tac-toe's was written for it. That of any other game is chosen, and fitted to it, by rules."""
    if game.name == "tictactoe":
        return read_preset("tictactoe")
    from rl.runs.fitting import fitted_as_asked

    return fitted_as_asked(game, asked, cores)


def _survey(game: Game) -> str:
    facts = game.facts
    if not facts.adapted:
        return ""
    return "small" if facts.small else "large"

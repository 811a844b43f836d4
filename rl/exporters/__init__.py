"""A trained player as a file that needs no Python: a JavaScript module, a page, or an ONNX model. Or its games.

The scripts in `player/` and `page/` are ordinary modules, which `scripts.py` joins. The page of a user's class also
runs Python: `inside/` is that Python, and `class_page/` puts it together with the user's files.
"""

import json
from pathlib import Path
from typing import NamedTuple

from envs.errors import UserError
from rl.console.messages import say
from rl.console.progress import waiting
from rl.exporters.games_file import default_games, write_games
from rl.exporters.onnx_file import write_onnx
from rl.exporters.pages import Page, PageOptions, make_page
from rl.exporters.recorded_games import record_games
from rl.exporters.scripts import module_text
from rl.runs.model import Model
from rl.store.atomic import replacing
from rl.store.outputs import GAMES, PAGE


class GameOptions(NamedTuple):
    """For a .jsonl file. None where the user has not said."""

    games: int | None = None
    simulations: int | None = None
    seed: int | None = None


class Written(NamedTuple):
    page: Page | None = None
    difference: float | None = None
    """For an ONNX file, the largest from torch."""


_UNSAID = GameOptions()
_NO_PAGE_OPTIONS = PageOptions()


def export_model(
    model: Model,
    path: Path,
    recorded: Path | None = None,
    level: int | None = None,
    options: GameOptions = _UNSAID,
    page_options: PageOptions = _NO_PAGE_OPTIONS,
) -> Written:
    """Write the kind of file that `path` ends in, and any `recorded` games. `level` becomes the player's default."""
    written = Written()
    ending = path.suffix.lower()
    if ending != GAMES and options != _UNSAID:
        raise UserError("a number of games, simulations and a seed are for a .jsonl file")
    if ending not in PAGE and page_options.runtime is not None:
        raise UserError("a runtime is for a .html file")
    if ending in PAGE:
        with waiting("Exporting"):
            page = make_page(model, level, page_options)
            _write(path, page.text)
        written = Written(page=page)
    elif ending == ".mjs":
        with waiting("Exporting"):
            _write(path, module_text(model, level))
    elif level is not None:
        raise UserError(
            "a level is for a .mjs or .html file. An ONNX file holds only the network, and a .jsonl file games"
        )
    elif ending == GAMES:
        write_games(model, path, options.games or default_games(model), options.simulations, options.seed or 0)
    else:
        written = Written(difference=write_onnx(model, path))
        if model.config.search.lookahead:
            say(
                "note: this network was trained with a look-ahead, which is not in the file. "
                "Take a win at once, and rule out the moves that lose at once, before using its logits."
            )
    if recorded is not None:
        with waiting("Recording games"):
            games = record_games(model, with_outputs=True)
            _write(recorded, json.dumps(games, separators=(",", ":")) + "\n")
    return written


def _write(path: Path, text: str) -> None:
    with replacing(path) as file:
        file.write(text.encode())

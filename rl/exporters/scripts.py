"""Joining the JavaScript modules into one file that imports nothing."""

import base64
import html
import json
import re
from pathlib import Path
from string import Template
from typing import Any

from envs.errors import UserError
from envs.notation import notation_for
from rl.exporters.player_json import player_json
from rl.runs.model import Model
from rl.web.boards import board_for

_HERE = Path(__file__).resolve().parent
_STATIC = _HERE.parent / "web" / "static"
_IMPORT = re.compile(r'^import \{[^}]*\} from "([^"]+)";\n', re.MULTILINE)
_EXPORT = re.compile(r"^export ", re.MULTILINE)


def module_text(model: Model, level: int | None) -> str:
    """player.mjs"""
    return join(_HERE / "player" / "player.js", {"MODEL": player_json(model, level)})


def page_text(model: Model, level: int | None) -> str:
    """player.html"""
    game = model.game
    player = player_json(model, level)
    board = board_for(game).about()
    if player["board"] is None or board is None:
        raise UserError(
            f"a page needs the rules in JavaScript, and has only those of the built-in games, not of {game.name}. "
            "Export a module with --out player.mjs, and give it your rules as docs/shipping.md shows"
        )
    notation = notation_for(game)
    about = {
        "board": board,
        "rules": player["board"],
        "labels": notation.labels(game.initial(1), range(game.num_actions)),
        "names": notation.seats.pictured,
        "players": game.num_players,
        "actions": game.num_actions,
        "side": "first",
        "level": player["level"],
        "levels": player["best_level"],
    }
    icon = base64.b64encode((_STATIC / "icon.svg").read_bytes()).decode()
    return Template(_read(_HERE / "page" / "page.html")).substitute(
        title=html.escape(board["title"] or game.name),
        goal=html.escape(board["goal"]),
        icon=f"data:image/svg+xml;base64,{icon}",
        style="\n".join(_read(_STATIC / name) for name in ("page.css", "table.css", "boards.css")),
        table=_read(_STATIC / "index.html").partition("<!-- table -->")[2].partition("<!-- /table -->")[0],
        worker=join(_HERE / "page" / "worker.js", {"MODEL": player}),
        script=join(_HERE / "page" / "alone.js", {"ABOUT": about}),
    )


def join(entry: Path, constants: dict[str, Any]) -> str:
    """`entry`, after everything that it imports. They share one scope, so no two may define the same name.

    A constant such as `MODEL` stands in for the module model.js. Only `entry` keeps its exports.
    """
    parts: dict[Path, str] = {}

    def add(path: Path) -> None:
        name = path.stem.upper()
        if name in constants:
            parts[path] = _constant(name, constants[name])
        elif path not in parts:
            text = _read(path)
            for imported in _IMPORT.findall(text):
                add((path.parent / imported).resolve())
            code = _IMPORT.sub("", text)
            if path != entry:
                code = _EXPORT.sub("", code)
            parts[path] = f"// ----- {path.name} -----\n\n{code}"

    add(entry)
    return "// Written by Nought's rl.export. Nought is under the MIT licence.\n\n" + "\n".join(parts.values())


def _constant(name: str, value: Any) -> str:
    data = json.dumps(value, separators=(",", ":"))
    data = data.replace("<", "\\u003c")  # or it could end the script element that this may be put in
    return f"const {name} = {data};\n"


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8")

"""Joining the JavaScript modules into one file that imports nothing."""

import json
import re
from pathlib import Path
from typing import Any

from rl.exporters.player_json import player_json
from rl.runs.model import Model

_HERE = Path(__file__).resolve().parent
_IMPORT = re.compile(r'^import \{[^}]*\} from "([^"]+)";\n', re.MULTILINE)
_EXPORT = re.compile(r"^export ", re.MULTILINE)


def module_text(model: Model, level: int | None) -> str:
    """player.mjs"""
    return join(_HERE / "player" / "player.js", {"MODEL": player_json(model, level)})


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

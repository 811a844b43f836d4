"""A player as one HTML file: for a built-in game, or for a user's class, whose rules it runs in Pyodide."""

import base64
import hashlib
import html
from pathlib import Path
from string import Template
from typing import Any, NamedTuple

from envs.code_spelling import split_spec
from envs.errors import UserError
from envs.notation import notation_for
from envs.records import jsonl
from rl.exporters.class_page.python_part import python_part
from rl.exporters.class_page.runtime import ADDRESS, runtime_json
from rl.exporters.game_description import describe_game
from rl.exporters.player_json import player_json
from rl.exporters.scripts import join
from rl.runs.model import Model
from rl.web.served import table_for

_PAGE = Path(__file__).resolve().parent / "page"
_STATIC = _PAGE.parents[1] / "web" / "static"
_STYLES = ("page.css", "table.css", "boards.css", "drawn.css")

_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; worker-src blob:; script-src 'unsafe-inline'"
_FOR_PYODIDE = " 'wasm-unsafe-eval' blob:"


class PageOptions(NamedTuple):
    game: Any = None
    """As the user gave it."""
    runtime: str | Path | None = None
    """The folder of npm's pyodide, for the page to hold."""


class Page(NamedTuple):
    text: str
    rule_files: list[str]
    """The user's files that it holds."""
    simulations: int
    """For a move at the best level."""


def make_page(model: Model, level: int | None, options: PageOptions) -> Page:
    origin = describe_game(model.game).origin
    if origin == "class":
        return _class_page(model, level, options)
    if origin != "built-in":
        raise UserError(
            f"a page plays a built-in game or a plain Python class, and {model.game.name} needs {origin}, which a page "
            "lacks. Export a module with --out player.mjs, and give it your rules as docs/shipping.md shows"
        )
    if options.runtime is not None:
        raise UserError(f"--runtime is for a game of your own. The page of {model.game.name} needs no Python")
    return _built_in_page(model, level)


def _built_in_page(model: Model, level: int | None) -> Page:
    game = model.game
    player = player_json(model, level)
    worker = join(_PAGE / "built_in_worker.js", {"MODEL": player})
    about = _about(model, player, worker)
    about["rules"] = player["board"]
    about["labels"] = notation_for(game).labels(game.initial(1), range(game.num_actions))
    script = join(_PAGE / "built_in_page.js", {"ABOUT": about})
    text = _html(about["board"]["title"] or game.name, about["board"]["goal"], _POLICY, worker, script)
    return Page(text, [], player["sims"])


def _class_page(model: Model, level: int | None, options: PageOptions) -> Page:
    runtime = runtime_json(options.runtime)
    player = player_json(model, level, holds_rules=True)
    python = python_part(model, options.game)
    player["sims"] = min(player["sims"], python.simulations)
    worker = join(_PAGE / "class_worker.js", {"MODEL": player, "PYTHON": python.json})
    script = join(_PAGE / "class_page.js", {"ABOUT": _about(model, player, worker), "PYODIDE": runtime})
    policy = _POLICY + _FOR_PYODIDE
    if options.runtime is None:
        policy += f"; connect-src {ADDRESS}"
    name = model.game.name
    title = split_spec(name)[1]
    text = _html(title, name.partition(f":{title}")[2], policy, worker, script)
    return Page(text, python.files, player["sims"])


def _about(model: Model, player: dict[str, Any], worker: str) -> dict[str, Any]:
    """As much of the served page's `about` as its table reads, and what a saved record begins with."""
    game = model.game
    record = {"format": "nought-games", "version": jsonl.VERSION, "game": game.name}
    return {
        **table_for(game).about,
        "side": "first",
        "level": player["level"],
        "levels": player["best_level"],
        "identity": f"nought-{hashlib.sha256(worker.encode()).hexdigest()[:16]}",
        "record": record | {"rules": jsonl.rules_of_play(game.rules_digest())},
    }


def _html(title: str, subject: str, policy: str, worker: str, script: str) -> str:
    icon = base64.b64encode((_STATIC / "icon.svg").read_bytes()).decode()
    return Template(_read(_PAGE / "page.html")).substitute(
        title=html.escape(title),
        subject=html.escape(subject),
        policy=policy,
        icon=f"data:image/svg+xml;base64,{icon}",
        style="\n".join(_read(_STATIC / name) for name in _STYLES),
        table=_read(_STATIC / "index.html").partition("<!-- table -->")[2].partition("<!-- /table -->")[0],
        worker=worker,
        script=script,
    )


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8")

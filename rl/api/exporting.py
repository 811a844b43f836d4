"""Exporting a run from a Python program."""

from pathlib import Path
from typing import Any

from rl.api.checks import check_range
from rl.players.levels import BEST_LEVEL
from rl.settings.limits import MAX_EXPORTED_GAMES, MAX_SEED, MAX_SIMULATIONS
from rl.store.outputs import EXPORTED, JSON, Outputs


def export(
    run: str | Path | None,
    out: str | Path,
    *,
    game: Any = None,
    net: str | type | None = None,
    method: str | Path | None = None,
    level: int | None = None,
    recorded: str | Path | None = None,
    games: int | None = None,
    sims: int | None = None,
    seed: int | None = None,
    runtime: str | Path | None = None,
) -> Path:
    """Write a module (.mjs), a page (.html), a network (.onnx) or games (.jsonl), as `python -m rl.export` does."""
    check_range("level", level, 1, BEST_LEVEL)
    check_range("games", games, 1, MAX_EXPORTED_GAMES)
    check_range("sims", sims, 1, MAX_SIMULATIONS)
    check_range("seed", seed, 0, MAX_SEED)
    outputs = Outputs(run, game, net, method)
    path = outputs.add(out, EXPORTED)
    recorded = outputs.add(recorded, JSON)
    from rl.exporters import GameOptions, PageOptions, export_model
    from rl.runs.model import load_model

    with outputs.loading():
        model = load_model(run, game, net, method)
    export_model(model, path, recorded, level, GameOptions(games, sims, seed), PageOptions(game, runtime))
    return path

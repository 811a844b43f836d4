"""A model's self-play games as games.jsonl. envs/records/jsonl.py has the format, and reads it."""

from pathlib import Path
from typing import Any

import numpy as np

from envs.errors import UserError
from envs.progress import part
from envs.records import jsonl
from rl.console.messages import say
from rl.console.progress import progress_bar
from rl.exporters.mixed_games import MixedGames
from rl.learn.whole_games import WholeGame, WholeGames
from rl.nets.hardware import torch_threads
from rl.runs.model import Model
from rl.search.searcher import KEPT_BYTES, bytes_per_simulation, check_size
from rl.store.atomic import replacing

MOST_AT_ONCE = 1024


def default_games(model: Model) -> int:
    """From 100 to 10,000. Fewer where the rules are slow, so that the run plays few at once, or the policies long."""
    quick = 4 * model.config.selfplay.games
    small = 100_000 // model.game.max_legal
    return max(100, min(10_000, quick, small))


def write_games(model: Model, path: Path, count: int, simulations: int | None, seed: int) -> None:
    """With no `simulations`, the search is as in the run's self-play."""
    game = model.game
    size = 0
    with torch_threads(1), progress_bar("Playing"), replacing(path) as file:
        rules = jsonl.rules_of_play(game.rules_digest())
        self_play, at_once = _self_play(model, simulations, np.random.default_rng(seed))
        for first in range(0, count, at_once):
            with part(first / count, status=f"{first:,} of {count:,} games"):
                for played in self_play.play(min(at_once, count - first)):
                    size += file.write(_line(game.name, rules, played).encode() + b"\n")
    if size > jsonl.MAX_BYTES:
        say(f"note: Nought reads at most {jsonl.MAX_BYTES // 2**20} MiB of games. Split the file between its lines.")


def _self_play(
    model: Model, simulations: int | None, random: np.random.Generator
) -> tuple[WholeGames | MixedGames, int]:
    """What plays the games, and how many at once."""
    player: Any = model.player()
    if player.mixed:
        if simulations is not None:
            raise UserError("a game with something hidden is played with no search, so it takes no simulations")
        return MixedGames(player, random), MOST_AT_ONCE
    settings = model.config.selfplay
    if simulations is not None:
        settings = settings.model_copy(update={"simulations": simulations})
    check_size(model.game, 1, settings.simulations)
    fitting = KEPT_BYTES // (bytes_per_simulation(model.game) * (settings.simulations + 1))
    return WholeGames(player.searcher, settings, random), max(1, min(fitting, settings.games, MOST_AT_ONCE))


def _line(name: str, rules: dict[str, str], played: WholeGame) -> str:
    line = jsonl.GameLine(
        format="nought-games",
        version=jsonl.VERSION,
        game=name,
        rules=rules,
        moves=played.moves,
        players=played.players,
        opening=played.opening,
        results=played.results,
        policies=played.policies,
        values=played.values,
    )
    return line.model_dump_json()

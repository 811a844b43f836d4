"""What to say when a run ends: where its time went, what would help most, and which match to play next."""

import time
from collections.abc import Mapping
from typing import cast

import numpy as np

from envs.chance import random_moves
from envs.game import ONGOING, Game, HasRollouts, in_python, kind_of
from rl.nets.hardware import usable_cores
from rl.settings.games import Config

PHASES = ("rules", "network", "search", "learning")

MATCH_SECONDS = 60
_MATCHES = ((1000, 200), (200, 100), (200, 40), (50, 40), (20, 20))
"""Rollouts a move and games, from the most telling match to the cheapest."""

_SEARCHES = ((200, 200), (50, 200), (20, 100), (12, 40), (0, 100))
"""The same for a game with chance, scores or one player: simulations a move, and games."""


def time_spent(seconds: Mapping[str, float]) -> str:
    total = sum(seconds[phase] for phase in PHASES)
    return "Time: " + ", ".join(f"{phase} {seconds[phase] / total:.0%}" for phase in PHASES) + "."


def best_change(game: Game, config: Config, seconds: Mapping[str, float], minutes: float) -> str:
    """The one change that would help most, in a sentence."""
    largest = max(PHASES, key=seconds.__getitem__)
    if largest == "rules" and in_python(game) and not game.name.startswith("openspiel:"):
        change = "make the rules faster. With compiled = True they usually are many times over"
    elif config.threads < usable_cores() and config.minutes:
        change = f"use every core, with --threads {usable_cores()}"
    elif largest in ("network", "learning") and config.net.width > 256 and not config.net.custom:
        change = f"use a smaller network, with --set net.width={config.net.width // 2}"
    else:
        change = f"train for longer, with --minutes {max(1, round(4 * minutes))}"
    return f"To get further, {change}."


def match_flags(game: Game, config: Config, opponent: str, simulations_a_second: float, solved: int = 0) -> list[str]:
    """The flags of `rl.eval` for a match of about a minute. `opponent` is the best judge of the game.

    An exact score also searches the `solved` positions.
    """
    if simulations_a_second and not kind_of(game).classic:
        return ["--vs", opponent, *_search_flags(game, config, simulations_a_second, solved)]
    if not (opponent.startswith("mcts") and simulations_a_second and isinstance(game, HasRollouts)):
        return ["--vs", opponent]
    rollout, moves = _random_game(game)
    sims = config.judge.simulations
    for rollouts, games in _MATCHES:
        sims = min(sims, max(rollouts, 20))
        # Three players meet it, of which two search, and a rollout from the middle is half a game.
        if games * moves / 2 * (3 * rollouts * (rollout / 2 + 2e-6) + 2 * sims / simulations_a_second) < MATCH_SECONDS:
            break
    else:
        return ["--vs", "random", "--games", "20", "--sims", str(sims)]
    fewer = ["--sims", str(sims)] * (sims < config.judge.simulations)
    return ["--vs", f"mcts:{rollouts}", *["--games", str(games)] * (games != 200), *fewer]


def _search_flags(game: Game, config: Config, simulations_a_second: float, solved: int) -> list[str]:
    """Here the cost is in the two players that search. Outside training a simulation may follow more events."""
    events, turns = (
        config.search.chance_events,
        _random_length(game) / (1 + kind_of(game).chance) / kind_of(game).players,
    )
    seconds = events / (config.selfplay.chance_events or events) / simulations_a_second
    affordable = (pair for pair in _SEARCHES if 2 * pair[0] * (pair[1] * turns + solved) * seconds < MATCH_SECONDS)
    sims, games = next(affordable)
    return ["--games", str(games)] * (games != 200) + ["--sims", str(sims)] * (sims < config.judge.simulations)


def _random_length(game: Game) -> int:
    """The moves and events of one random game."""
    random, state, moves = np.random.default_rng(0), game.initial(1), 0
    while game.outcome(state)[0] == ONGOING:
        state, moves = game.step(state, random_moves(game, state, random)), moves + 1
    return moves


def _random_game(game: Game) -> tuple[float, float]:
    """The seconds that a rollout from the start takes, and about how many moves a game has."""
    random = np.random.default_rng(0)
    starts, rollouts = game.initial(2 if in_python(game) else 64), cast(HasRollouts, game).rollouts
    if not in_python(game):
        rollouts(starts[:1], random)  # it may have to be compiled
    began = time.perf_counter()
    rollouts(starts, random)
    return (time.perf_counter() - began) / len(starts), _random_length(game)

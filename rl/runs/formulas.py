"""The settings that are worked out from a game's measurements. configs/fitting/rules.toml says when each is used."""

import math
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from envs.game import Game
from rl.nets.build_state import MOST_SLOTS, usually_selected
from rl.nets.positions import one_observation, usual_choice
from rl.nets.sparse.marks import read_marks
from rl.settings.base import build
from rl.settings.games import Config

OPENING_SHARE = 0.65
"""Of a random game's length: how deep a board game's random openings go."""
POSITIONS_A_MOVE = 12
"""What self-play looks at for each move, in a large game with chance."""
LONGEST_STEP = 0.06
"""Of a sum of the `state` network's rows, if they all move one way."""
FEWEST_GAMES = 32
GAMES_FOR_A_THREAD = 512
"""A round of the search holds the GIL for as long whatever its size. With so many, that is a small part of it."""
MOST_SCALING = 16
REPLAY_BYTES = 2**30
"""The most observations that a preset keeps."""
USUAL_REPLAY = 1_000_000
LONG_REPLAY_BYTES = 3 * 2**29
"""A long run keeps more samples than the usual only as far as they fit in this, with their policies."""
ITERATION_BYTES = 2**26
"""The most that it makes in one iteration, or draws in one batch."""


class Case(NamedTuple):
    game: Game
    slowness: int
    threads: int
    config: Config
    """The preset, with the changes so far."""


def deep_openings(case: Case) -> dict[str, int]:
    marks = read_marks(case.game)
    assert marks is not None
    return {"selfplay.random_opening": round(OPENING_SHARE * marks.mean_length)}


def each_move_once(case: Case) -> dict[str, int]:
    """A simulation for each move, and as many events as that leaves room for."""
    moves = min(max(usual_choice(case.game), 2), POSITIONS_A_MOVE)
    return {"selfplay.simulations": moves, "selfplay.chance_events": POSITIONS_A_MOVE // moves}


def fewer_games_for_slow_rules(case: Case) -> dict[str, int]:
    return {"selfplay.games": max(FEWEST_GAMES, case.config.selfplay.games // case.slowness)}


def work_for_every_thread(case: Case) -> dict[str, int]:
    """Enough games for every thread, and a batch that grows with them, so that a sample is learned from as often."""
    games = case.config.selfplay.games
    factor = min(math.ceil(case.threads * GAMES_FOR_A_THREAD / games), MOST_SCALING)
    return {"selfplay.games": games * factor, "learn.batch": case.config.learn.batch * factor}


def samples_that_fit_in_memory(case: Case) -> dict[str, int]:
    config = case.config
    size = one_observation(case.game).nbytes
    at_once = ITERATION_BYTES // size
    most_games = max(1, at_once // config.selfplay.moves)
    with_policy = size + 6 * min(case.game.max_legal, 256)
    most_kept = max(USUAL_REPLAY, LONG_REPLAY_BYTES // with_policy)
    return {
        "learn.replay_size": min(config.learn.replay_size, REPLAY_BYTES // size, most_kept),
        "learn.batch": min(config.learn.batch, at_once),
        "selfplay.games": min(config.selfplay.games, most_games),
    }


def steady_sums(case: Case) -> dict[str, float]:
    """Each row of the table takes steps of its own, so a sum of hundreds would take huge ones, and grow without end."""
    config = case.config
    if config.net.kind != "state" or math.prod(case.game.observation_shape) > MOST_SLOTS:
        return {}
    step_of_a_sum = config.learn.rate * usually_selected(case.game, config.net)
    return {"learn.table_rate_factor": min(config.learn.table_rate_factor, round(LONGEST_STEP / step_of_a_sum, 4))}


_FORMULAS: list[Callable[[Case], Mapping[str, float]]] = [
    deep_openings,
    each_move_once,
    fewer_games_for_slow_rules,
    steady_sums,
    work_for_every_thread,
    samples_that_fit_in_memory,
]
FORMULAS = {formula.__name__: formula for formula in _FORMULAS}


def work_out(name: str, game: Game, slowness: int, threads: int, settings: Mapping[str, Any]) -> Mapping[str, float]:
    """The flat settings that the formula of this `name` gives."""
    return FORMULAS[name](Case(game, slowness, threads, build(Config, settings)))

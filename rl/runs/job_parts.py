"""The parts of a training job that depend on the kind of game, all chosen here."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from envs.arrays import Array
from envs.facts import Facts
from envs.game import Game
from rl.judge.against_untrained import FEWEST_PAIRS, GAMES, ControlMatch
from rl.judge.exactly import Exactly
from rl.judge.monitor import Monitor
from rl.judge.policy_picture import draw_numbered
from rl.judge.schedule import Schedule
from rl.players.network_in_training import NetworkInTraining
from rl.runs.judging import set_up_exactly, training_judge
from rl.settings.games import Config


class JobParts(NamedTuple):
    monitor: Monitor | None
    """None if the settings switch judging off."""
    exactly: Exactly
    control: ControlMatch
    draw_policy: Callable[[Array, Array], Array]
    """From a batch of one state, and the policy there, to a picture."""
    per_game: dict[str, str]
    """For `training_points`."""
    could_compile: bool
    searches: bool
    """If not, its "simulations" are sampled moves, and its "search" is the sampling."""


def choose_parts(game: Game, config: Config, network: NetworkInTraining, proofs: bool = True) -> JobParts:
    """Without `proofs`, nothing is worked out exactly."""
    facts = game.facts
    exactly = set_up_exactly(game, facts, config) if proofs and config.judge.every else Exactly()
    judge = training_judge(game, facts, config, exactly, network)
    return JobParts(
        monitor=Monitor(judge, Schedule(config, config.judge.every)) if config.judge.every else None,
        exactly=exactly,
        control=control_match(game, facts),
        draw_policy=policy_drawer(game, facts),
        per_game=_per_game(facts),
        could_compile=facts.in_python and facts.origin == "class" and not facts.hidden,
        searches=not facts.hidden,
    )


def control_match(game: Game, facts: Facts) -> ControlMatch:
    pairs = max(FEWEST_PAIRS, 16 // facts.slowness) if facts.in_python else GAMES // 2
    openings = GAMES // 2 // facts.slowness + pairs
    if facts.classic:
        return ControlMatch(game, pairs, openings, has_dice=False)
    from rl.judge.other_controls import control_for

    return control_for(facts)(game, pairs, openings, has_dice=facts.chance or facts.hidden)


def policy_drawer(game: Game, facts: Facts) -> Callable[[Array, Array], Array]:
    if facts.board and facts.board.look.marks == "letters":
        return partial(draw_numbered, facts.board.columns)
    from rl.judge.policy_on_board import drawer_for

    return drawer_for(game, facts)


def _per_game(facts: Facts) -> dict[str, str]:
    curves = {}
    if facts.players > 1:
        seats = ("first", "second", "third", "fourth", "fifth", "sixth")[: facts.players]
        curves = {f"{seat}_player_wins": seat for seat in seats} | {"draws": "draws"}
    curves["moves"] = "length"
    if facts.ends_by_count:
        curves["out_of_moves"] = "out_of_moves"
    if facts.unlimited:
        curves["unfinished"] = "unfinished"
    return curves

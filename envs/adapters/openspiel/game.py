"""`OpenSpielRules` as a `Game`."""

import math
from typing import Any

import numpy as np

from envs.adapters.checks.random_games import random_games
from envs.adapters.checks.views import check_views
from envs.adapters.measure.safety_limit import safety_limit
from envs.adapters.measure.survey import looks_large, survey
from envs.adapters.openspiel.history_game import HistoryGame
from envs.adapters.openspiel.rules import OpenSpielRules
from envs.adapters.plain.remembered_game import RememberedGame
from envs.adapters.rules import (
    MAX_ACTIONS,
    MAX_OBSERVATION,
    identity_symmetry,
)
from envs.arrays import ONGOING, Array
from envs.errors import UserError
from envs.facts import Facts
from envs.game import Game

_LARGE_GAME_MEMORY = 16 * 2**20
"""Old positions of a large game seldom come back, and C++ answers sooner than a table that outgrows the CPU's cache."""


class OpenSpielGame(RememberedGame):
    """Unlike a user's class, OpenSpiel can show a position to either player."""

    rules: OpenSpielRules
    origin = "openspiel"

    @property
    def facts(self) -> Facts:
        return super().facts._replace(planes_shape=self.rules.board_shape, shows_legal=self.rules.shows_legal)

    def state_of(self, state: Any) -> Array:
        return Game.state_of(self, state)

    def showing_legal(self, wanted: bool) -> Game:
        if wanted or not self.rules.shows_legal:
            return self
        return adapt(self.name, type(self.rules)(self.rules.game, with_legal=False), self.survey.positions is None)

    def observe_as(self, states: Array, player: int) -> Array:
        seen = bytearray().join(self.rules.observe_as(node.state, player) for node in states)
        return np.frombuffer(seen, np.float32).reshape(len(states), *self.observation_shape)


def adapt(name: str, rules: OpenSpielRules, known_large: bool) -> Game:
    for what, size, most in (
        ("actions", rules.num_actions, MAX_ACTIONS),
        ("numbers in an observation", math.prod(rules.observation_shape), MAX_OBSERVATION),
    ):
        if size > most:
            raise UserError(f"{name} has {size:,} {what}; the limit is {most:,}")
    if rules.hidden:
        return _hidden_game(name, rules, known_large)
    adapted = OpenSpielGame(name, rules, [identity_symmetry(rules)], counted=rules.cycles or not rules.history_free)
    if adapted.outcome(adapted.initial(1))[0] != ONGOING:
        raise UserError(f"{name} is over before the first move")
    if rules.history_free and not known_large and not looks_large(history for _, history in random_games(rules)):
        adapted.survey = survey(adapted.uncounted)
    if rules.unlimited and rules.has_chance:  # dice can draw a game out far beyond its stated length
        adapted.max_moves = max(rules.max_moves, safety_limit(rules, slowness=1))
    if adapted.survey.positions is None:
        adapted.memory = _LARGE_GAME_MEMORY
    return adapted


def _hidden_game(name: str, rules: OpenSpielRules, known_large: bool) -> Game:
    game = HistoryGame(name, rules, [identity_symmetry(rules)], counted=True)
    if not known_large and not looks_large(history for _, history in random_games(rules)):
        game.survey = survey(game)
    check_views(game)
    return game

"""`AecRules` as a surveyed `Game`, and the refusal of an environment that hides something."""

import itertools
from functools import cached_property
from random import Random
from typing import Any

import numpy as np

from envs.adapters.aec.rules import AecRules
from envs.adapters.checks.hidden_information import find_evidence
from envs.adapters.checks.random_games import random_games
from envs.adapters.measure.slowness import measure_slowness
from envs.adapters.measure.survey import looks_large, survey, with_limit
from envs.adapters.plain.remembered_game import RememberedGame
from envs.adapters.rules import NO_HIDDEN_INFORMATION, identity_symmetry, place_of
from envs.arrays import Array
from envs.errors import UserError
from envs.facts import Survey
from envs.game import Game

_ROUNDS = 8
"""Of random games, at most, that are played to tell whether the game is large."""

_USUAL_SLOWNESS = 4
"""Copies make even a simple environment several times as slow as a class. Such a one is still surveyed in full."""

_MIDDLE_GAME = 40
_LARGE_CONTENT = 15_000
"""Bytes."""


class AecGame(RememberedGame):
    """An environment can show a position to either player."""

    rules: AecRules
    origin = "pettingzoo"

    @property
    def own_planes_shape(self) -> tuple[int, ...]:
        return self.rules.board_shape

    def state_of(self, state: Any) -> Array:
        return Game.state_of(self, state)

    def own_view(self, state: Any, player: int) -> None:
        """A position is Nought's record of an environment, and nothing that a user would know."""

    def observe_as(self, states: Array, player: int) -> Array:
        seen = bytearray().join(self.rules.observe_as(node.state, player) for node in states)
        own = np.frombuffer(seen, np.float32).reshape(len(states), *self.rules.observation_shape)
        return self.with_board(states, own)

    @cached_property
    def uncounted(self) -> "AecGame":
        if not self.counted:
            return self
        game = AecGame(self.name, self.rules, self.listed_symmetries, counted=False)
        game.take_measures(self)
        return game


def adapt(rules: AecRules, surveyed: str, may_hide: bool) -> Game:
    """`surveyed` is as `make_game` has it."""
    game = AecGame(rules.name, rules, [identity_symmetry(rules)], counted=True)
    game.slowness = max(measure_slowness(rules), _slowness_of_reading(rules))
    game.check_for_hidden = refuse_hidden_information if may_hide else None
    is_usual = game.slowness <= _USUAL_SLOWNESS
    is_large = surveyed == "large" or (surveyed != "small" and _looks_large(rules, game.slowness, is_usual))
    found = Survey() if is_large else survey(game.uncounted, patient=is_usual or surveyed == "small")
    if found.positions is None:  # answers cannot be remembered, so every move of the search pays in full
        game.slowness = max(game.slowness, _USUAL_SLOWNESS)
    return with_limit(game, found)


def _slowness_of_reading(rules: AecRules) -> int:
    """Telling two positions apart takes as long as they are large, and one with its history grows all game long."""
    state = rules.initial()
    random = Random(0)
    while state.turn.legal and len(state.moves) < _MIDDLE_GAME:
        state = rules.step(state, random.choice(state.turn.legal))
    return 4 * _USUAL_SLOWNESS if len(rules.identity(state)) > _LARGE_CONTENT else 1


def _looks_large(rules: AecRules, slowness: int, is_usual: bool) -> bool:
    rounds = (random_games(rules, max(slowness, _USUAL_SLOWNESS), seed) for seed in range(_ROUNDS if is_usual else 1))
    return looks_large(game.identities for game in itertools.chain.from_iterable(rounds))


def refuse_hidden_information(game: Any, with_board: bool = True) -> None:
    evidence = find_evidence(game, with_board)
    if evidence is None:
        return
    one, other = (place_of(position.line(), game.rules) for position in evidence.lookalikes)
    raise UserError(
        f"{game.name} hides something that matters, or its agents move simultaneously: the agent to move observes the "
        f"same {one} as {other}, yet the games go on differently.\n{NO_HIDDEN_INFORMATION}.\n"
        "If every agent may see the whole game, show what is missing in observe(), or add "
        '"perfect_information": True to the metadata.'
    )

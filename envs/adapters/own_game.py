"""From the user's `FILE.py:Class`, class or instance to a checked `Game`."""

from collections.abc import Callable
from functools import partial
from typing import Any

from envs.adapters.batched import BatchedGame, OneAtATime, check_batches
from envs.adapters.checks import check_rules, checked_symmetries
from envs.adapters.code import code_name, load_class, users_code
from envs.adapters.remembered import RememberedGame
from envs.adapters.survey import looks_large, survey
from envs.adapters.user_class import UserRules
from envs.game import Game, Survey


def own_game(spec: Any) -> Game:
    user = load_class(spec) if isinstance(spec, str) else spec
    if isinstance(user, type):
        with users_code(f"{user.__name__}(), which Nought calls with no arguments,"):
            user = user()
    batched = getattr(user, "batched", False) is True
    rules = UserRules(OneAtATime(user) if batched else user, type(user).__name__)
    lines, histories = zip(*check_rules(rules), strict=True)
    symmetries = checked_symmetries(user, rules, lines)
    make: Callable[..., Any] = partial(RememberedGame, code_name(spec), rules, symmetries)
    if batched:
        make = partial(BatchedGame, code_name(spec), user, symmetries)
        check_batches(make(counted=True), RememberedGame("", rules, symmetries, counted=True), lines)
    # Counting moves is always right, but splits a position that two lines of different lengths reach.
    game = make(counted=False)
    found = Survey() if looks_large(histories) else survey(game)
    game = game if found.always_ends else make(counted=True)
    game.survey = found
    return game

"""From the user's `FILE.py:Class`, class or instance to a checked `Game`."""

import warnings
from collections.abc import Sequence
from typing import Any

from envs.adapters.batched import BatchedGame, OneAtATime, check_batches
from envs.adapters.checks import check_rules
from envs.adapters.code import code_name, load_class, users_code
from envs.adapters.constants import Constants
from envs.adapters.remembered import RememberedGame
from envs.adapters.rules import NotTheSame, RulesWarning
from envs.adapters.sameness import Sameness
from envs.adapters.survey import looks_large, survey
from envs.adapters.symmetries import checked_symmetries
from envs.adapters.user_class import UserRules
from envs.game import Game, Survey, replay

_ENOUGH_WINS = 10
"""In a large game, so many random games must be won by one player, and none by the other, to raise a doubt."""


def own_game(spec: Any) -> Game:
    user = load_class(spec) if isinstance(spec, str) else spec
    if isinstance(user, type):
        with users_code(f"{user.__name__}(), which Nought calls with no arguments,"):
            user = user()
    if getattr(user, "batched", False) is True:
        return _adapt(code_name(spec), user, UserRules(OneAtATime(user), type(user).__name__))
    try:
        return _adapt(code_name(spec), user, UserRules(user, constants=Constants(user)))
    except NotTheSame:  # something counts that the states' class says does not, or play has made new constants
        return _adapt(code_name(spec), user, UserRules(user, constants=Constants(user), whole=True))


def _adapt(name: str, user: Any, rules: UserRules) -> Game:
    lines, histories = zip(*check_rules(rules), strict=True)
    sameness = Sameness(rules, lines)
    sameness.check_lines()
    symmetries = checked_symmetries(user, rules, lines)
    game: RememberedGame | BatchedGame
    if isinstance(rules.user, OneAtATime):
        game = BatchedGame(name, rules, symmetries, counted=True)
        check_batches(game, RememberedGame("", rules, symmetries, counted=True), lines)
    else:
        game = RememberedGame(name, rules, symmetries, counted=True, confirm_same=sameness.confirm)
    found = Survey() if looks_large(histories) else survey(game.uncounted)
    # Counting moves is always right, but splits a position that two lines of different lengths reach.
    game = game.uncounted if found.always_ends else game
    game.survey = found
    _doubt_outcome(game, rules.name, lines)
    return game


def _doubt_outcome(game: RememberedGame | BatchedGame, name: str, lines: Sequence[Sequence[int]]) -> None:
    """Other libraries want the result for the player to move. Read as player 0's, it lets only one side win."""
    results = game.survey.results
    if game.survey.positions is None:
        wins = [result for line in lines if (result := int(game.outcome(replay(game, line))[0]))]
        results = frozenset(wins if len(wins) >= _ENOUGH_WINS else ())
    if len(results - {0}) == 1:
        message = (
            f"player {int(-1 in results)} wins every game of {name} that is not drawn. Is {name}.outcome the result "
            "for the player to move? It should be 1 when player 0 has won, and -1 when player 1 has."
        )
        warnings.warn(message, RulesWarning, stacklevel=1)

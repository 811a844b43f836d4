"""Warnings about rules that can be used, but are probably not what their author meant."""

import warnings
from collections.abc import Sequence
from typing import Any

from envs.adapters.adapted import AdaptedGame
from envs.adapters.checks.repeatable import USE_CHANCES
from envs.adapters.identity.constants import names_in
from envs.errors import RulesWarning
from envs.game import replay

_ENOUGH_WINS = 10
"""In a large game, so many random games must be won by one player, and none by the other, to raise a doubt."""

Line = Sequence[int]


def warn_of_likely_mistakes(game: AdaptedGame, user: Any, lines: Sequence[Line]) -> None:
    """`lines` are some random games."""
    name = type(user).__name__
    for doubt in (_one_sided(game, name, lines), _own_dice(user, name)):
        if doubt:
            warnings.warn(doubt, RulesWarning, stacklevel=1)


def _one_sided(game: AdaptedGame, name: str, lines: Sequence[Line]) -> str:
    """Other libraries want the result for the player to move. Read as player 0's, it lets only one side win."""
    if game.num_players == 1 or game.scale.score_range or game.scale.several:
        return ""
    results = game.survey.results
    if game.survey.positions is None:
        outcomes = [int(game.outcome(replay(game, line))[0]) for line in lines]
        wins = [outcome for outcome in outcomes if outcome in (1, -1)]
        results = frozenset(wins if len(wins) >= _ENOUGH_WINS else ())
    if len(results - {0}) != 1:
        return ""
    winner = 1 if -1 in results else 0
    return (
        f"player {winner} wins every game of {name} that is not drawn. Is {name}.outcome the result "
        "for the player to move? It should be 1 when player 0 has won, and -1 when player 1 has."
    )


def _own_dice(user: Any, name: str) -> str:
    """A generator that is seeded from the state gives the same answer twice, so no other check finds it."""
    code = getattr(user.step, "__code__", None)
    if code is None or {"random", "Random", "default_rng", "RandomState"}.isdisjoint(names_in(code)):
        return ""
    return (
        f"{name}.step uses random numbers. If they are seeded from the state, the search and minimax see every roll "
        f"before it happens, and their results are not those of a game of chance. {USE_CHANCES}"
    )

"""The moves that players never or always choose when they can. A designer may want to change or to drop those."""

from typing import Any

import numpy as np

from envs.arrays import Array
from envs.notation import Notation
from rl.judge.decisions import decisions_in
from rl.judge.match import Match

FEWEST_OFFERS = 20
"""Less than this says nothing of a move."""

FEWEST_BY_LUCK = 5
"""A move is shunned only if random play would have made it this often, and ten times as often as it was made."""

RARELY = 0.01
"""Players vary their moves a little, so "never" and "always" allow for this share of the offers."""


def move_habits(notation: Notation, match: Match) -> dict[str, list[dict[str, Any]]]:
    """A move is *offered* where it is legal and so is another."""
    game = notation.game
    offered = np.zeros(game.num_actions, np.int64)
    chosen = np.zeros(game.num_actions, np.int64)
    by_luck = np.zeros(game.num_actions)
    first_offered = {}
    for _, states, _, actions in decisions_in(game, match.moves):
        legal = game.legal(states)
        choices = legal.sum(axis=1)
        offers = legal & (choices > 1)[:, None]
        for action in np.flatnonzero(offers.any(axis=0) & (offered == 0)).tolist():
            first_offered[action] = states[[offers[:, action].argmax()]]
        offered += offers.sum(axis=0)
        chosen += np.bincount(actions[choices > 1], minlength=game.num_actions)
        by_luck += (1 / choices) @ offers

    def described(wanted: Array) -> list[dict[str, Any]]:
        commonest_first = sorted(np.flatnonzero(wanted).tolist(), key=lambda action: -offered[action])
        return [
            {
                "move": action + 1,
                "name": notation.names_or_numbers(first_offered[action], [action])[0],
                "offered": int(offered[action]),
                "chosen": int(chosen[action]),
            }
            for action in commonest_first
        ]

    is_common = offered >= FEWEST_OFFERS
    is_shunned = (chosen <= RARELY * offered) & (by_luck >= np.maximum(FEWEST_BY_LUCK, 10 * chosen))
    return {
        "never_chosen": described(is_common & is_shunned),
        "always_chosen": described(is_common & (chosen >= (1 - RARELY) * offered)),
    }

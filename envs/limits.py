"""The two limits on a game's length.

A class's `max_moves` is a rule: a game that reaches it has a result. Where a class sets none, `Game.max_moves` is
Nought's safety limit. The rules and the solvers know nothing of it. Whoever plays a game stops there, and the game is
then unfinished.
"""

from typing import Literal, TypeAlias

from envs.arrays import Array
from envs.game import Game

Limit: TypeAlias = Literal["max_moves", "safety"]


def limit_reached(game: Game, state: Array, moves_played: int) -> Limit | None:
    """The limit that ends the game in this batch of one, if either does. `moves_played` counts chance events."""
    if game.out_of_moves(state)[0]:
        return "max_moves"
    if moves_played >= game.max_moves and not game.is_over(state)[0]:  # any other game would be over by now
        return "safety"
    return None


def describe_limit(limit: Limit, max_moves: int) -> str:
    """Why a game stopped, as a sentence."""
    if limit == "max_moves":
        return f"The game reached its limit of {max_moves:,} moves (max_moves)."
    return f"The game is unfinished: Nought stopped it at its safety limit of {max_moves:,} moves."

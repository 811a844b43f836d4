"""A position as a chosen player sees it, who need not be the one to move."""

from typing import Any, Protocol, runtime_checkable

from envs.game import Array, Board, Game


@runtime_checkable
class HasViews(Protocol):
    """A game that can show a position to either player."""

    def observe_as(self, state: Any, player: int) -> Array:
        """`observation_shape` values: one state (one row of a batch) as `player` sees it."""


def view_of(game: Game, state: Array, player: int) -> Array:
    """A batch of one as `player` sees it. A user's class defines only the mover's view, so both players get that."""
    seen = game.observe(state)[0]
    if game.to_play(state)[0] == player:
        return seen.copy()
    if isinstance(game, HasViews):
        return game.observe_as(state[0], player)
    return (seen[::-1] if isinstance(game, Board) else seen).copy()

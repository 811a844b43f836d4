"""The render modes of the gymnasium environments."""

from typing import Any

from envs.errors import UserError
from envs.game import Game
from envs.gym_parts import RENDER_MODES


def checked_render_mode(mode: str | None) -> str | None:
    if mode is not None and mode not in RENDER_MODES:
        raise UserError(f"unknown render mode {mode!r}; choose {' or '.join(RENDER_MODES)}")
    return mode


def render_state(game: Game, state: Any, player: int, mode: str | None) -> Any:
    """What `player` sees of one state, as text (`ansi`) or as `[height, width, 3]` uint8 (`rgb_array`)."""
    if mode == "rgb_array":
        from envs.picture import draw_state

        return draw_state(game, state, player)
    return game.render_as(state, player) if mode == "ansi" else None

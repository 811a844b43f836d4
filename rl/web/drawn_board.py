"""The page's board for a game that is drawn as shapes."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any

import numpy as np

from envs.arrays import Array
from envs.game import Game
from envs.random_moves import random_moves
from envs.shapes import Shape, box_around, frame_of
from rl.web.drawings import drawings_json

_LONGEST_TRIAL = 200
_MOST_DRAWN = 40


class DrawnBoard:
    """With nothing `hidden`, a position comes with every seat's drawing, and the page shows the person's."""

    def __init__(self, game: Game, hidden: bool) -> None:
        self._game = game
        self._hidden = hidden

    def about(self) -> dict[str, Any]:
        return self._room | {"drawn": True, "own_clicks": True}

    def marks(self, state: Array, before: Array, seat: int, actions: Iterable[int]) -> dict[str, Any]:
        game = self._game
        seats = [seat] if self._hidden else range(game.num_players)
        now = [game.drawing(state[0], each) for each in seats]
        earlier = [game.drawing(before[0], each) for each in seats]
        cells = {action: game.move_cells(action) for action in actions}
        return {"text": game.render_as(state[0], seat)} | drawings_json(now, earlier, cells)

    @cached_property
    def _room(self) -> dict[str, Any]:
        """The frame and the number of buttons that a trial game needs, so that the page need not move during play."""
        states = list(self._trial_game())
        frames = []
        buttons = 0
        for state in [*states[:: len(states) // _MOST_DRAWN + 1], states[-1]]:
            shapes = self._game.drawing(state[0], int(self._game.to_play(state)[0]))
            frames.append(frame_of(shapes))
            buttons = max(buttons, self._buttons_needed(state, shapes))
        return {"frame": box_around(frames), "buttons": buttons}

    def _trial_game(self) -> Iterator[Array]:
        random = np.random.default_rng(0)
        state = self._game.initial(1)
        for _ in range(_LONGEST_TRIAL):
            yield state
            if self._game.is_over(state)[0]:
                return
            state = self._game.step(state, random_moves(self._game, state, random))

    def _buttons_needed(self, state: Array, shapes: list[Shape]) -> int:
        named = {shape["move"] for shape in shapes if "move" in shape}
        drawn_cells = {tuple(shape["cell"]) for shape in shapes if "cell" in shape}
        others = [action for action in np.flatnonzero(self._game.legal(state)[0]).tolist() if action not in named]
        return sum(not (cells and drawn_cells.issuperset(cells)) for cells in map(self._game.move_cells, others))

"""The opening policy, written on the shapes of a game's drawing."""

from collections import defaultdict

import numpy as np
from PIL import Image

from envs.arrays import Array
from envs.game import Game
from envs.shape_picture import draw_shapes
from envs.shapes import Box, Shape
from rl.judge.policy_picture import note_of


def drawing_with_policy(game: Game, state: Array, policy: Array) -> tuple[Image.Image, Array]:
    """A shape has the probability of the moves that it names or that end on it. Also gives that of all other moves."""
    shapes = game.drawing(state[0], int(game.to_play(state)[0]))
    shares: dict[Box, float] = defaultdict(float)
    unplaced = policy.copy()
    for action in np.flatnonzero(policy).tolist():
        if shape := _shape_of(game, shapes, action):
            shares[tuple(shape["box"])] += policy[action]
            unplaced[action] = 0
    return draw_shapes(shapes, [(box, *note_of(share)) for box, share in shares.items()]), unplaced


def _shape_of(game: Game, shapes: list[Shape], action: int) -> Shape | None:
    last_cell = game.move_cells(action)[-1:]
    named = [shape for shape in shapes if shape.get("move") == action]
    ended_on = [shape for shape in shapes if tuple(shape.get("cell", ())) in last_cell]
    return next(iter(named + ended_on), None)

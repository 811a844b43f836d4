"""The opening policy as a picture: a cell or a square per move, shaded and labelled by its probability."""

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from envs.game import Array, Board, Game, look_of
from envs.picture import Note, draw_discs

LEAST_WIDTH, LEAST_SQUARE, MOST_IN_A_ROW, MOST_SQUARES = 300, 44, 16, 256
PALE, DEEP = np.array([247, 251, 255]), np.array([8, 69, 148])


def draw_policy(game: Game, policy: Array) -> Array:
    """`[height, width, 3]` uint8. Where the moves are not a board's cells or columns, the likeliest are listed."""
    if isinstance(game, Board) and look_of(game).marks == "discs":
        start = game.initial(1)
        return draw_discs(
            game, start[0], {int(cell): _note(policy[cell]) for cell in np.flatnonzero(game.legal(start))}
        )
    if isinstance(game, Board):
        actions, columns = np.arange(game.num_actions), game.columns
    else:
        actions = np.sort(np.argsort(-policy, kind="stable")[: min(np.count_nonzero(policy), MOST_SQUARES)])
        columns = min(len(actions), MOST_IN_A_ROW)
    side = max(LEAST_SQUARE, LEAST_WIDTH // max(columns, 3))
    small, large = (ImageFont.load_default(side // share) for share in (5, 3))
    image = Image.new("RGB", (columns * side + 1, -(-len(actions) // columns) * side + 1), "white")
    pen = ImageDraw.Draw(image)
    for place, action in enumerate(actions):
        top, left = (side * n for n in divmod(place, columns))
        text, ink, paper = _note(policy[action])
        pen.rectangle((left, top, left + side, top + side), paper, "gray")
        pen.text((left + 3, top + 1), str(action + 1), ink, small)
        pen.text((left + side / 2, top + side / 2 + 3), text, ink, large, anchor="mm")
    return np.asarray(image)


def _note(probability: float) -> Note:
    shade = float(np.sqrt(probability))
    paper = tuple(int(channel) for channel in PALE + (DEEP - PALE) * shade)
    return Note(f"{probability:.0%}", "white" if shade > 0.6 else "black", paper)

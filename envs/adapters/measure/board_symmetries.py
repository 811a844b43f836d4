"""Finding the symmetries of a user's board: each way to turn or mirror it is tried on random games.

Only a symmetry that leaves the start as it is can be found so.
"""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from envs.arrays import Array
from envs.board import Grid
from envs.chance import at_chance, branches
from envs.facts import Symmetry
from envs.random_play import Ply, random_plies

_GAMES = 16
_MOST_MOVES = 800


class _Image(NamedTuple):
    """Some games, turned. Cell `i` of the image shows `cells[i]`, and its action `a` is `actions[a]`."""

    cells: Array
    actions: Array
    states: Array
    """Those in which a player moves, in the same order for every image."""


def find_symmetries(game: Any) -> list[Symmetry]:
    """For the observation of a `game` that `shows_board`, the identity first."""
    plies = _sample_games(game)
    images = []
    for cells in _turnings(game.grid):
        for actions in _action_orders(game, cells):
            if image := _play_beside(game, plies, cells, actions):
                images.append(image)
                break
    plane_starts = np.arange(len(game.grid.marks) - 1)[:, None] * len(images[0].cells)
    of_planes = [Symmetry((plane_starts + image.cells).ravel(), image.actions) for image in images]
    if not game.rules.observes:
        return of_planes
    symmetries = []
    for (planes, actions), own in zip(of_planes, _own_orders(game, images), strict=True):
        if len(own):
            symmetries.append(Symmetry(np.concatenate([planes, len(planes) + own]), actions))
    return symmetries


def _turnings(grid: Grid) -> list[Array]:
    cells = np.arange(grid.rows * grid.columns).reshape(grid.rows, grid.columns)
    turned = (np.rot90(board, turns) for board in (cells, cells.T) for turns in range(4))
    distinct = {board.tobytes(): board.ravel() for board in turned if board.shape == cells.shape}
    return list(distinct.values())


def _action_orders(game: Any, cells: Array) -> Iterator[Array]:
    """Guesses at what a turning does to the actions. A wrong one fails when it is played."""
    same = np.arange(game.num_actions)
    clicks = game.grid.move_cells
    if np.array_equal(cells, np.arange(len(cells))):
        yield same
    for as_key in (tuple, frozenset):  # the two cells of a wall, unlike from and to, have no order
        actions = {as_key(click): action for action, click in enumerate(clicks)}
        order = same.copy()
        for action, click in enumerate(clicks):
            if click:
                order[action] = actions.get(as_key(cells[list(click)].tolist()), -1)
        if any(clicks) and np.array_equal(np.sort(order), same):
            yield order
    for listed in game.listed_symmetries[1:]:
        yield listed.actions
    if len(cells) == len(same):
        yield cells
    yield same[::-1]


def _sample_games(game: Any) -> list[Ply]:
    starts = game.initial(max(1, _GAMES // game.slowness))
    moves_left = _MOST_MOVES // game.slowness
    plies = []
    for ply in random_plies(game, starts, np.random.default_rng(0)):
        plies.append(ply)
        moves_left -= len(ply.moves)
        if moves_left <= 0:
            break
    return plies


def _play_beside(game: Any, plies: list[Ply], cells: Array, actions: Array) -> _Image | None:
    """None as soon as the images of the games differ from the games. An event is taken to be its own image."""
    image_of = np.argsort(actions)
    images = game.initial(len(plies[0].states))
    deciding = []
    for ply in plies:
        if not _are_images(game, ply.states, images, cells, actions):
            return None
        by_player = ~at_chance(game, ply.states)
        deciding.append(images[by_player])
        moves = ply.moves.copy()
        moves[by_player] = image_of[moves[by_player]]
        images = game.step(images, moves)
        if not np.array_equal(game.is_over(images), game.is_over(ply.after)):
            return None
        if not np.array_equal(game.results(images), game.results(ply.after)):
            return None
        images = images[~game.is_over(images)]
    return _Image(cells, actions, np.concatenate(deciding))


def _are_images(game: Any, states: Array, images: Array, cells: Array, actions: Array) -> bool:
    boards = game.board_cells(states).reshape(len(states), len(cells), -1)  # the last axis is for layers
    turned_boards = game.board_cells(images).reshape(len(images), len(cells), -1)
    rolling = at_chance(game, states)
    return (
        np.array_equal(boards[:, cells], turned_boards)
        and np.array_equal(game.legal(states)[:, actions], game.legal(images))
        and np.array_equal(game.to_play(states)[~rolling], game.to_play(images)[~rolling])
        and all(map(np.array_equal, branches(game, states[rolling]), branches(game, images[rolling])))
    )


def _own_orders(game: Any, images: list[_Image]) -> Iterator[Array]:
    """For each image, the order that it gives the class's own numbers. Empty if it does more than reorder them.

    A number is known by its values in all the games. The games of every image count, so that a rare one is met.
    """
    size = math.prod(game.rules.observation_shape)
    seen = {image.cells.tobytes(): game.own_numbers(image.states).reshape(-1, size) for image in images}
    for turning in images:
        before = []
        after = []
        for image in images:
            turned = image.cells[turning.cells].tobytes()
            if turned in seen:
                before.append(seen[image.cells.tobytes()])
                after.append(seen[turned])
        yield _column_order(np.concatenate(before), np.concatenate(after))


def _column_order(before: Array, after: Array) -> Array:
    """For each column of `after`, an equal one of `before`. Empty if there is none."""
    places: dict[bytes, list[int]] = {}
    for place, values in enumerate(before.T):
        places.setdefault(values.tobytes(), []).append(place)
    order = []
    for values in after.T:
        equal = places.get(values.tobytes())
        if not equal:
            return np.empty(0, np.int64)
        order.append(equal.pop(0))
    return np.array(order, np.int64)

"""What the built-in games share: the status word that ends every state, hashing, and the geometry of a grid."""

import numpy as np

from envs.game import ONGOING, Array, Symmetry
from envs.jit import kernel

ZERO, ONE = np.uint64(0), np.uint64(1)

# A state's last word is its status: the player to move in byte 0, and the outcome, an int8, in byte 1.
PLAYING = np.uint64(ONGOING << 8)
DRAWN = np.uint64(0)
WON_BY_FIRST = np.uint64(0x01 << 8)
WON_BY_SECOND = np.uint64(0xFF << 8)


def initial_states(count: int, words: int) -> Array:
    """`[count, words]`: empty boards with player 0 to move."""
    states = np.zeros((count, words), np.uint64)
    states[:, -1] = PLAYING
    return states


def status_player(states: Array) -> Array:
    return states.view(np.int8)[:, -8].copy()


def status_outcome(states: Array) -> Array:
    return states.view(np.int8)[:, -7].copy()


@kernel
def next_status(status: np.uint64, won: bool, full: bool) -> np.uint64:
    """The status after a move that `won`, or that left the board `full`, or neither."""
    player = status & ONE
    win = WON_BY_SECOND if player else WON_BY_FIRST
    otherwise = DRAWN if full else PLAYING
    return (win if won else otherwise) | (player ^ ONE)


@kernel
def scramble(word: np.uint64) -> np.uint64:
    """SplitMix64's output function. It is one to one, and any of its bits can index a table."""
    word += np.uint64(0x9E3779B97F4A7C15)
    word = (word ^ (word >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    word = (word ^ (word >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return word ^ (word >> np.uint64(31))


def winning_lines(columns: int, rows: int, k: int) -> Array:
    """`[lines, k]`: every run of `k` cells across, down or along a diagonal."""
    lines = [
        [(row + i * down) * columns + column + i * right for i in range(k)]
        for down, right in ((0, 1), (1, 0), (1, 1), (1, -1))
        for row in range(rows - (k - 1) * down)
        for column in range(columns)
        if 0 <= column + (k - 1) * right < columns
    ]
    return np.array(lines, np.int64)


def grid_symmetry(cells: Array, actions: Array) -> Symmetry:
    """The symmetry that moves both players' stones as it moved `cells`, a grid of cell numbers."""
    flat = cells.ravel()
    return Symmetry(np.concatenate([flat, flat + flat.size]), np.ascontiguousarray(actions))


def cells_of(observations: Array, players: Array) -> Array:
    """`[B, rows, columns]` int8, 1 for X and 2 for O, from the mover's and the opponent's stones."""
    stones = observations.view(np.int8)
    mover = players[:, None, None] + 1
    return stones[:, 0] * mover + stones[:, 1] * (3 - mover)


def draw_grid(cells: Array) -> str:
    """One `[rows, columns]` board as text."""
    rule = "-" * (4 * cells.shape[1] + 1)
    rows = ("| " + " | ".join(" XO"[cell] for cell in row) + " |" for row in cells)
    return "\n".join([rule, *(f"{row}\n{rule}" for row in rows)])

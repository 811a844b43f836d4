"""Records that describe a game's board. Cells count row by row from the top left."""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple

from envs.arrays import Array

DEFAULT_MARKS = ".XO3456789ABCDEF"
"""For a user's board whose class has no `marks`."""


class Grid(NamedTuple):
    """A board of any marks, the same for every player."""

    rows: int
    columns: int
    marks: str
    """A character for each mark. Mark 0 is an empty cell."""
    cells: Callable[[Array], Array]
    """From states to their marks, `[B, rows, columns]`."""
    move_cells: tuple[tuple[int, ...], ...]
    """For each action, the cells that a person clicks in turn. Actions may share them, or have none."""
    layers: tuple[str, ...] = ()
    """The marks of each layer, if a class's board has layers or gaps. `cells` then shows what is on top."""
    stacks: Callable[[Array], Array] | None = None
    """With `layers`: from states to the marks in all of them, `[B, rows, columns, layers]`."""
    missing: int | None = None
    """The mark that `cells` gives where the board has no cell."""


class Look(NamedTuple):
    """How a `Board` is shown, in pictures and on the page."""

    title: str = ""
    """What people call the game, where that is not its name."""
    goal: str = ""
    """How it is won, in a few words."""
    marks: Literal["letters", "discs"] = "letters"
    """X and O on numbered cells, or black and white discs on cells with a letter and a number."""
    shape: Literal["squares", "hexagons"] = "squares"
    """Hexagons take discs. They make a rhombus whose top and bottom edges are X's, and whose sides are O's."""
    counted: bool = False
    """Whether each player's number of discs is worth showing."""
    passes: bool = False
    """Whether only some empty cells are legal, so that a player moves twice when the other has none."""


class Board(NamedTuple):
    """A grid on which two players put stones. The observation is the mover's stones, then the opponent's."""

    rows: int
    columns: int
    gravity: bool
    """Whether an action is a column that a stone drops down, rather than a cell."""
    look: Look
    cells: Callable[[Array], Array]
    """From states to `[B, rows, columns]` int8: 0 for empty, 1 for player 0 (X), 2 for player 1 (O)."""
    winning_stones: Callable[[Any], Array]
    """From one state to the cells of the chain that won it. Empty in a game that is not won by a chain."""
    set_up: Callable[[Array, int | None], Array] | None
    """From `[rows, columns]` marks and the mover to a batch of one state. None if only moves can reach a position.

    Given no mover, the game works it out. A mover who must pass hands the turn over. The game may be over.
    An impossible board is a `UserError`.
    """


class InARow(NamedTuple):
    """A `Board` game that is won by filling a line of `k` cells."""

    k: int
    lines: Array
    """`[lines, k]`: the cells of every winning line."""

"""What the players of a game are called."""

from typing import NamedTuple

from envs.facts import Facts
from envs.sides import SIDES

COLOURS = ("Black", "White")
"""The players on a board of discs."""

_LETTERS = ("X", "O")
_NUMBERS = ("1", "2", "3", "4", "5", "6")


class Seats(NamedTuple):
    """Each field is indexed by player."""

    names: tuple[str, ...]
    """In a terminal and in JSON: `X`, or `player 1`."""
    titles: tuple[str, ...]
    """At the start of a sentence: `Player X`, or `Player 1`."""
    pictured: tuple[str, ...]
    """Beside a picture, after the marks that it shows: `Black`, `X`, or `Player 1`."""
    sides: tuple[str, ...]
    """In the report of a match: `X`, or `first`."""
    phrases: tuple[str, ...]
    """Within a sentence: `the first player`, or in a solitaire `the player`."""

    def forced_pass(self, player: int) -> str:
        return f"{self.titles[player]} has no move, and passes."


def seats_for(facts: Facts) -> Seats:
    count = max(facts.players, 2)
    is_lettered = facts.grid.marks[1:3] == "XO" and count == 2 if facts.grid else facts.classic
    titles = tuple(f"Player {mark}" for mark in (_LETTERS if is_lettered else _NUMBERS[:count]))
    names = _LETTERS if is_lettered else tuple(title.lower() for title in titles)

    pictured: tuple[str, ...] = _LETTERS
    if facts.board and facts.board.look.marks == "discs":
        pictured = COLOURS
    elif not is_lettered and (facts.grid or facts.several or facts.hidden):
        pictured = titles

    sides = _LETTERS if facts.board else SIDES[: facts.players]
    phrases = tuple(f"the {ordinal} player" for ordinal in SIDES[:count])
    if facts.players == 1:
        phrases = ("the player",)
    return Seats(names, titles, pictured, sides, phrases)

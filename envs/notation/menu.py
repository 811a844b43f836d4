"""What the moves and the chance events of a user's class, or of an OpenSpiel game, are called in one position.

A move's *label* is its name, or its number if it has none. No two moves of a position have the same label, so whatever
is shown can be typed back. A label wins over a number. Zeros before a number, as in `03`, set it apart from a name.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property

import numpy as np

from envs.arrays import Array
from envs.chance import at_chance
from envs.errors import UserError
from envs.game import Game
from envs.notation.labels import labels_of, tidy_name
from envs.notation.move_numbers import NUMBERS, MoveNumbers
from envs.notation.moves import possible_moves
from envs.notation.typed import plain


class Menu:
    """The moves that are possible in a batch of one state, with their labels."""

    def __init__(self, game: Game, state: Array, numbers: MoveNumbers) -> None:
        self.game = game
        self.state = state
        self.numbers = numbers
        self._after: dict[int, Menu] = {}

    def after(self, move: int) -> "Menu":
        """The menu that a possible move leads to."""
        if move not in self._after:
            state = self.game.step(self.state, np.array([move], np.int64))
            self._after[move] = Menu(self.game, state, self.numbers)
        return self._after[move]

    def along(self, moves: Sequence[int]) -> Iterator[tuple["Menu", int]]:
        """Each move, with the menu that it is chosen from. The last move is not played, so it may be illegal."""
        menu = self
        for ply, move in enumerate(moves):
            if ply > 0:
                menu = menu.after(moves[ply - 1])
            yield menu, move

    @cached_property
    def names(self) -> dict[int, str]:
        """The rules' own name for each possible move. It may be empty, or that of another move too."""
        return {move: self._name(move) for move in possible_moves(self.game, self.state)}

    @cached_property
    def labels(self) -> dict[int, str]:
        return labels_of(self.names, self._is_start)

    def is_named(self, move: int) -> bool:
        """Whether the move is possible, and its label is anything but its plain number."""
        return bool(self.names.get(move)) or self.labels.get(move, "").startswith("0")

    @cached_property
    def typed_labels(self) -> dict[int, str]:
        """The labels as they are compared with typed text."""
        return {move: plain(label) for move, label in self.labels.items()}

    @cached_property
    def like_numbers(self) -> set[int]:
        """The moves whose names could be taken for the numbers of other moves, such as `3` or `3,1`."""
        return {move for move, name in self.names.items() if NUMBERS.fullmatch(name) and name != str(move + 1)}

    @cached_property
    def illegal_names(self) -> list[str]:
        """The names of the moves that a player cannot make here, as far as the rules will give them."""
        names = []
        for move in range(self.game.num_actions):
            if move not in self.names:
                with suppress(UserError, RuntimeError):  # rules need not be able to name an illegal move
                    names.append(self._name(move))
        return names

    @cached_property
    def is_chance(self) -> bool:
        return bool(at_chance(self.game, self.state)[0])

    def padded_number(self, move: int) -> str:
        """The move's number, after as many zeros as it takes to be no label."""
        number = f"0{move + 1}"
        while any(label.startswith(number) for label in self.labels.values()):
            number = "0" + number
        return number

    def listing(self, most: int = 8) -> str:
        """The first labels, for a message."""
        labels = list(self.labels.values())
        if len(labels) > most:
            labels = [*labels[:most], "..."]
        return ", ".join(labels)

    def _name(self, move: int) -> str:
        return tidy_name(self.game.move_name(self.state[0], move))

    def _is_start(self) -> bool:
        return bool(self.game.keys(self.state)[0] == self.game.keys(self.game.initial(1))[0])

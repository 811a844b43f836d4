"""Finding a game's encoding, from seeded random games."""

import json
from collections.abc import Iterator
from random import Random
from typing import Any, NamedTuple, Protocol

from envs.encoding.encoder import Encoder
from envs.encoding.layout import Seen, atoms_in, lay_out
from envs.encoding.seats import Clue
from envs.encoding.values import CannotEncode, freeze
from envs.progress import report

MOST_SLOTS = 8192

_GAMES = 200
_MOVES = 4000
_ATOMS = 300_000
"""No game is begun after so many moves and events, or once so many numbers and texts have been read."""
_LONGEST = 1000


class Playable(Protocol):
    """What finding an encoding needs of the rules."""

    name: str
    """`state` or `view`."""
    players: int

    def play(self, random: Random, most_moves: int) -> Iterator[tuple[Any, int | None]]:
        """Each state of a random game with its mover, who is None where chance moves and at the end."""

    def view(self, state: Any, seat: int) -> Any: ...

    def winner(self, state: Any) -> int | None:
        """The one player with the best result, if the game is over and there is one."""


class _Turn(NamedTuple):
    state: Any
    mover: int
    view: Any


def find_encoding(rules: Playable, slowness: int = 1) -> Encoder:
    """Slow rules play less, and so do those with large states."""
    random = Random(0)
    watcher = _Watcher(rules)
    most_moves = _MOVES // slowness
    moves = 0
    for _ in range(_GAMES):
        game = list(rules.play(random, min(_LONGEST, most_moves)))
        watcher.watch(game)
        moves += len(game)
        if moves >= most_moves or watcher.atoms >= _ATOMS:
            break
    layout = lay_out(Seen(list(watcher.views), watcher.clues), rules.players)
    return Encoder(json.dumps({"name": rules.name, "players": rules.players, "layout": layout}, separators=(",", ":")))


class _Watcher:
    """Gathers what the players saw."""

    def __init__(self, rules: Playable) -> None:
        self.rules = rules
        self.is_open = rules.name == "state"
        self.views: dict[Any, None] = {}
        self.clues: list[Clue] = []
        self.atoms = 0

    def watch(self, game: list[tuple[Any, int | None]]) -> None:
        previous = None
        for state, mover in game[:-1]:
            report()
            if mover is not None:
                turn = _Turn(state, mover, self._look(state, mover))
                if previous and self.rules.players > 1:
                    self._compare(previous, turn)
                previous = turn
            elif self.is_open:  # the search may ask for a value before the dice are rolled
                self._look(state, 0)
            if self.atoms >= 2 * _ATOMS:
                return
        end, _ = game[-1]
        if self.rules.players > 1 and (winner := self.rules.winner(end)) is not None:
            self.clues.append(Clue("won", winner, None, self._look(end, winner)))

    def _compare(self, before: _Turn, after: _Turn) -> None:
        sees_the_same = self.is_open or before.mover == after.mover
        later = after.view if sees_the_same else self._look(after.state, before.mover)
        earlier = before.view if sees_the_same else self._look(before.state, after.mover)
        self.clues.append(Clue("moved", before.mover, before.view, later))
        self.clues.append(Clue("moves next", after.mover, earlier, after.view))

    def _look(self, state: Any, seat: int) -> Any:
        view = freeze(self.rules.view(state, seat), self.rules.name)
        atoms = sum(1 for _ in atoms_in(view))
        if atoms > MOST_SLOTS:
            raise CannotEncode(f"it has {atoms:,} parts, and the limit is {MOST_SLOTS:,}")
        self.atoms += atoms
        self.views[view] = None
        return view

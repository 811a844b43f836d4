"""The network's part in a game at a terminal, and what the person is told, where something is hidden.

All that is printed follows from the person's own views and moves. The deal, the others' moves, and even how many they
made may be secrets, so those show only as far as the next view has them. A folded hand stays unseen after the end.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from envs.arrays import Array
from envs.notation import notation_for
from envs.text import printable
from rl.analysis.mix_review import MixReviewer
from rl.analysis.mixes import mix_at
from rl.players.player import Player
from rl.runs.model import Model
from rl.terminal.analysis import describe_mix
from rl.terminal.review import mistakes_text


class HiddenTable:
    """A `Table`. `opponent` plays in every seat but the `person`'s."""

    allows_undo = False

    def __init__(self, model: Model, opponent: Player, person: int) -> None:
        self.game = model.game
        self.person = person
        self._model = model
        self._opponent = opponent
        self._notation = notation_for(self.game)
        self._viewer = person if person < self.game.num_players else 0
        """Someone who watches a solitaire sees what its player does."""
        self._shown = ""

    def show(self, state: Array) -> None:
        """Only a view that has changed."""
        text = printable(self.game.render_as(state[0], self._viewer))
        if text != self._shown:
            print(f"\n{text}\n")
        self._shown = text

    def tell_event(self, state: Array, event: int) -> None:
        return

    def tell_passes(self, state: Array, moves: Sequence[int]) -> None:
        return

    def reply(self, state: Array, random: np.random.Generator) -> int:
        return int(self._opponent(state, random)[0])

    def hint(self, state: Array) -> None:
        mix = mix_at(self.game, self._model.player(0), state)
        print("Hint: the network would draw its move from this mix.\n")
        print(describe_mix(self._notation, state, mix), end="\n\n")

    def tell_mistakes(self, moves: Sequence[int]) -> None:
        reviewed = MixReviewer(self._model).review(self.game.initial(1), moves)
        own = [move for move in reviewed if move.turn.player == self.person]
        renumbered = [replace(move, turn=replace(move.turn, ply=ply)) for ply, move in enumerate(own)]
        if own:
            print(mistakes_text(self._notation, renumbered, {self.person: "You"}), end="\n\n")

    def tell_record(self, moves: Sequence[int]) -> None:
        return

    def tell_leaving(self, moves: Sequence[int]) -> None:
        print("Left the game.")

"""The network's part in a game at a terminal, and what the person is told, where everything is in sight."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from envs.arrays import Array
from envs.game import replay
from envs.notation import notation_for
from rl.analysis.explaining_player import ExplainingPlayer
from rl.analysis.review import Reviewer
from rl.analysis.thoughts import in_units
from rl.analysis.verdicts import NoSolver, solver_for
from rl.console.progress import progress_bar, waiting
from rl.drawings.values import signed
from rl.exact.solver import Solver
from rl.terminal.analysis import judge_and_describe
from rl.terminal.review import mistakes_text


class OpenTable:
    """A `Table`. The network plays at `level` in every seat but the `person`'s."""

    allows_undo = True

    def __init__(self, player: ExplainingPlayer, person: int, level: int | None = None) -> None:
        self.game = player.game
        self.person = person
        self._player = player
        self._level = level
        self._notation = notation_for(self.game)

    @cached_property
    def _solver(self) -> Solver | NoSolver:
        with waiting("Preparing minimax"):
            return solver_for(self.game)

    def show(self, state: Array) -> None:
        print(f"\n{self._notation.diagram(state)}\n")

    def tell_event(self, state: Array, event: int) -> None:
        print(f"Roll: {self._notation.label(state, event)}")

    def tell_passes(self, state: Array, moves: Sequence[int]) -> None:
        if not (moves and self._notation.has_passes):
            return
        game = self.game
        last_mover = game.to_play(replay(game, moves[:-1]))[0]
        seat = (last_mover + 1) % game.num_players
        while seat != game.to_play(state)[0]:
            print(self._notation.seats.forced_pass(seat))
            seat = (seat + 1) % game.num_players

    def reply(self, state: Array, random: np.random.Generator) -> int:
        with waiting("Thinking"):
            thought = self._player.reply(state, self._level, random)
        mover = self._notation.seats.titles[self.game.to_play(state)[0]]
        text = f"{mover} plays {self._notation.announced(state, thought.action)}"
        has_value = thought.proven or thought.simulations or thought.network_value is not None
        if has_value:
            value = in_units(self.game, state, thought.value)
            text += f", and {self._notation.results.opinion} {signed(value)}"
        print(text, flush=True)
        return thought.action

    def hint(self, state: Array) -> None:
        with waiting("Thinking"):
            thought = self._player.think(state)
        print(f"Hint: {self._notation.announced(state, thought.action)}\n", flush=True)
        print(judge_and_describe(self._solver, state, thought), end="\n\n")

    def tell_mistakes(self, moves: Sequence[int]) -> None:
        with progress_bar("Reviewing the game"):
            reviewed = Reviewer(self._player.model, self._solver).review(self.game.initial(1), moves)
        seats = range(self.game.num_players)
        makers = list(self._notation.seats.titles) if len(seats) > 2 else ["Network" for _ in seats]
        if self.person in seats:
            makers[self.person] = "You"
        print(mistakes_text(self._notation, reviewed, dict(enumerate(makers))), end="\n\n")

    def tell_record(self, moves: Sequence[int]) -> None:
        print(self._notation.game_record(self.game.initial(1), moves))

    def tell_leaving(self, moves: Sequence[int]) -> None:
        print(f"Left at position {self._notation.by_name(moves)}")

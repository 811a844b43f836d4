"""The review of a whole game: each move's value, and the mistakes. The command, the terminal and the page all use it.

A mistake is *proven* if the solver knows of a move with a better result. Where the solver cannot tell, a mistake is
*likely* if the search says that the move gave much away.
"""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np

from envs.arrays import Array
from envs.chance import at_chance
from envs.game import Game
from envs.notation.moves import states_along
from envs.progress import part, report
from rl.analysis.estimates import estimate_moves
from rl.analysis.likely_mistakes import FOR_CERTAIN_RESULTS, FOR_EXPECTED_RESULTS, likely_mistakes
from rl.analysis.verdicts import EFFORTS, NoSolver, known_verdicts, mistakes, position_verdict
from rl.exact.solver import Solver
from rl.players.search_player import SearchPlayer
from rl.players.strength import Strength
from rl.runs.exactness import allows_proofs
from rl.runs.model import Model


@dataclass(frozen=True)
class Turn:
    """A move that a player made."""

    ply: int
    """Its place in the game, from 0. Chance's events have places too."""
    state: Array
    """The batch of one in which it was made."""
    player: int
    action: int


class Better(NamedTuple):
    """The best move that was found in place of a mistake."""

    action: int
    value: float
    probability: float | None = None


@dataclass(frozen=True)
class ReviewedMove:
    """Values are from -1 to 1, for the player who made it."""

    turn: Turn
    value: float
    exact: bool
    """Whether the solver could tell if it is a mistake. The values are then the solver's, and else the search's."""
    mistake: Literal["proven", "likely"] | None = None
    better: Better | None = None
    probability: float | None = None
    """Where something is hidden: how often the network makes it. Values are then of the view before the move."""


def turns_of(game: Game, start: Array, moves: Sequence[int]) -> list[Turn]:
    """The players' moves among `moves`, which are legal from the batch of one `start`."""
    return [
        Turn(ply, state, int(game.to_play(state)[0]), action)
        for ply, (state, action) in enumerate(states_along(game, start, moves))
        if not at_chance(game, state)[0]
    ]


class Reviewer:
    """For one thread at a time."""

    def __init__(self, model: Model, solver: Solver | NoSolver, strength: Strength | None = None) -> None:
        """With no `strength`, it searches as the run is judged."""
        self.game = model.game
        self.solver = solver
        self._strength = strength or Strength(model.simulations(None))
        player = model.player(self._strength.simulations)
        assert isinstance(player, SearchPlayer), "a game with something hidden has a MixReviewer"
        self._player = player
        self._tolerance = FOR_CERTAIN_RESULTS if self.game.facts.classic else FOR_EXPECTED_RESULTS
        self._openings_solved: dict[int, bool] = {}
        """By key. Most games of a file begin alike, and finding that a start is out of reach takes seconds."""

    def review(self, start: Array, moves: Sequence[int]) -> list[ReviewedMove]:
        turns = turns_of(self.game, start, moves)
        if not turns:
            return []
        with part(0, 0.4):
            settled = [move for move in self._settled(turns) if move is not None]
        settled_plies = {move.turn.ply for move in settled}
        with part(0.4, 0.8):
            estimated = self._estimated([turn for turn in turns if turn.ply not in settled_plies])
        with part(0.8, 1):
            checked = [self._checked(move) for move in estimated]
        return sorted(settled + checked, key=lambda move: move.turn.ply)

    def caveat(self, start: Array) -> str | None:
        """What a reader should know of its reviews of games from `start`."""
        if not allows_proofs(self.game):
            return "This game hides something. Nothing is proven, and the search judges with all of it in sight."
        remedy = self.solver.remedy(start)
        return f"Some mistakes may go unproven. {remedy}" if remedy else None

    def _settled(self, turns: list[Turn]) -> list[ReviewedMove | None]:
        """What the solver makes of each turn. An attempt that fails takes longest, so there are few of those."""
        if self._reaches_the_opening(turns[0].state):
            return [self._solved(turn, EFFORTS[-1]) for turn in turns]
        # Positions get easier towards the end, so halving finds where they become easy.
        first_easy = bisect_left(turns, True, lo=1, key=lambda turn: self._is_solved(turn.state, EFFORTS[1]))
        solved = [self._solved(turn, EFFORTS[1]) if row >= first_easy else None for row, turn in enumerate(turns)]
        # Then it works harder on the rest, backwards, until it fails.
        for row in reversed(range(1, len(turns))):
            solved[row] = solved[row] or self._solved(turns[row], EFFORTS[-1])
            if solved[row] is None:
                break
        return solved

    def _reaches_the_opening(self, state: Array) -> bool:
        key = int(self.game.keys(state)[0])
        if key not in self._openings_solved:
            self._openings_solved[key] = self._is_solved(state, EFFORTS[-1])
        return self._openings_solved[key]

    def _is_solved(self, state: Array, nodes: int) -> bool:
        return None not in self.solver.verdicts(state, nodes).values()

    def _solved(self, turn: Turn, nodes: int) -> ReviewedMove | None:
        """None if the solver cannot tell whether the move is a mistake."""
        report()
        verdicts = self.solver.verdicts(turn.state, nodes)
        value = verdicts[turn.action]
        if value is None:
            return None
        if turn.action in mistakes(verdicts):
            known = known_verdicts(verdicts)
            best = max(known, key=lambda action: known[action])
            return ReviewedMove(turn, value, exact=True, mistake="proven", better=Better(best, known[best]))
        if position_verdict(verdicts) is None:
            return None
        return ReviewedMove(turn, value, exact=True)

    def _estimated(self, turns: list[Turn]) -> list[ReviewedMove]:
        if not turns:
            return []
        states = np.concatenate([turn.state for turn in turns])
        actions = np.array([turn.action for turn in turns], np.int64)
        players = np.array([turn.player for turn in turns])
        values, best_moves, best_values = estimate_moves(self._player, self._strength, states, actions)
        reviewed = [ReviewedMove(turn, value, exact=False) for turn, value in zip(turns, values.tolist(), strict=True)]
        for row in np.flatnonzero(likely_mistakes(players, values, best_values, self._tolerance)):
            better = Better(int(best_moves[row]), float(best_values[row]))
            reviewed[row] = replace(reviewed[row], mistake="likely", better=better)
        return reviewed

    def _checked(self, move: ReviewedMove) -> ReviewedMove:
        """A blunder may be easy to prove long before the rest of the game is."""
        if move.mistake is None:
            return move
        return self._solved(move.turn, EFFORTS[1]) or move

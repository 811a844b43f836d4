"""The page's questions for minimax: about one position, and the review of a whole game. Moves count from 1 here."""

import threading
from collections.abc import Sequence
from typing import Any

from envs.arrays import Array
from envs.game import Game
from envs.progress import watching
from rl.analysis.review import Reviewer
from rl.analysis.review_json import moves_json
from rl.analysis.thoughts import in_units_if_known
from rl.analysis.verdicts import EFFORTS, NoSolver, advice, mistakes, move_verdicts, position_verdict, solver_for
from rl.exact.solver import Solver
from rl.runs.model import Model
from rl.web.game_rules import GameRules
from rl.web.priority import SearchPriority
from rl.web.rules import states_after_each


class MinimaxAnswers:
    def __init__(self, model: Model, rules: GameRules, priority: SearchPriority) -> None:
        self._model = model
        self._rules = rules
        self._notation = rules.notation
        self._priority = priority
        self._solver: Solver | NoSolver | None = None
        self._making_solver = threading.Lock()

    def exact(self, moves: Sequence[int], effort: int) -> dict[str, Any]:
        """The verdicts after `moves`, as far as one of the `EFFORTS` reaches."""
        game = self._notation.game
        state = self._rules.turn_after(moves)
        solver = self._shared_solver()
        with watching(self._priority.give_way):
            verdicts = move_verdicts(solver, state, EFFORTS[effort])
        return {
            "player": int(game.to_play(state)[0]),
            "value": _verdict_json(game, state, position_verdict(verdicts)),
            "verdicts": {action + 1: _verdict_json(game, state, verdict) for action, verdict in verdicts.items()},
            "mistakes": sorted(action + 1 for action in mistakes(verdicts)),
            "advice": advice(solver, state, verdicts),
        }

    def review(self, moves: Sequence[int]) -> dict[str, Any]:
        """As `rl.analyze --review` gives it, whatever the level and the checkpoint that were played against."""
        start = states_after_each(self._rules, moves)[0]
        reviewer = Reviewer(self._model, self._shared_solver())
        with watching(self._priority.give_way):
            reviewed = reviewer.review(start, [move - 1 for move in moves])
        return {"moves": moves_json(self._notation, reviewed)}

    def _shared_solver(self) -> Solver | NoSolver:
        """Made by the first question, so that play need not wait for it."""
        with self._making_solver:
            if self._solver is None:
                self._solver = solver_for(self._notation.game)
            return self._solver


def _verdict_json(game: Game, state: Array, verdict: float | None) -> float | None:
    """A win, a draw or a loss stays a whole number."""
    return verdict if isinstance(verdict, int) else in_units_if_known(game, state, verdict)

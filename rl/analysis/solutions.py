"""Solving the positions that a user asks about, within the user's limit on work."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import copy_context
from typing import Any, NamedTuple

import numpy as np

from envs.arrays import CHANCE, Array
from envs.errors import UserError
from envs.game import Game
from envs.notation.positions import Position, must_pass, player_asked_about
from envs.progress import Progress, report, watching
from rl.console.messages import say
from rl.console.progress import progress_bar, waiting
from rl.exact.budget import Budget
from rl.exact.choice import exact_solver
from rl.exact.equilibrium_solver import EquilibriumSolver, Mix
from rl.exact.solver import Solver


class Task:
    """A solver and its limit for one position. Where the solver gives up, a task raises a `UserError` that says why."""

    def __init__(self, solver: Solver, max_nodes: int | None, listing_nodes: int) -> None:
        self.solver = solver
        self.max_nodes = max_nodes
        """The user's limit. Without one, each position gets the solver's default."""
        self._listing_nodes = listing_nodes
        """What trying to list the game took from `max_nodes`."""
        self._nodes_before = solver.nodes

    @property
    def nodes(self) -> int:
        """Those that the user's positions have taken."""
        return self.solver.nodes - self._nodes_before

    def budget(self, states: Array) -> int | None:
        return self.max_nodes - self._listing_nodes if self.max_nodes else self.solver.default_budget(states)

    def score(self, position: Position) -> float:
        return float(self.checked(self.solver.scores(position.state, self.budget(position.state))[0], position))

    def move_scores(self, position: Position) -> Array:
        return self.checked(self.solver.move_scores(position.state, self.budget(position.state))[0], position)

    def values_below(self, position: Position) -> Callable[[Array], float]:
        """From a batch of one that `position` leads to, to its value."""
        return lambda state: float(self.checked(self.solver.values(state, self.budget(state)), position)[0])

    def require_minimax_tree(self) -> None:
        if isinstance(self.solver, EquilibriumSolver):
            raise UserError(f"{self.solver.game.name} has no minimax tree to draw: {self.solver.why_no_minimax}")

    def checked(self, results: Array, position: Position) -> Array:
        """One position's results, unless the solver gave up on it."""
        if np.isnan(results).all():
            raise self.out_of_reach(position)
        return results

    def out_of_reach(self, position: Position) -> UserError:
        problem = f"solving position {position.text!r} of {self.solver.game.name} exactly is out of reach"
        obstacle = self.solver.obstacle(position.state)
        advice = self.solver.advice(position.state)
        nodes = self.max_nodes or self.budget(position.state)
        if obstacle:
            return UserError(f"{problem}: {obstacle}. {advice}.")
        if nodes is None:
            return UserError(f"{problem}. {advice}.")
        return UserError(f"{problem} within {nodes:,} nodes. {advice}, or raise --max-nodes.")


@contextmanager
def solving(game: Game, positions: list[Position], max_nodes: int | None, use_book: bool = True) -> Iterator[Task]:
    """A task for `positions`, with a progress bar. The user is warned where it may take long."""
    with waiting("Setting up the solver"):
        game.refuse_hidden_information()
        task = _set_up(game, positions, max_nodes, use_book)
    with progress_bar("Solving"):
        outside = copy_context()

        def show_nodes(progress: Progress) -> None:
            if not progress.status:
                outside.run(report, status=f"{task.nodes:,} nodes; Ctrl-C stops")

        with watching(show_nodes):
            yield task


def _set_up(game: Game, positions: list[Position], max_nodes: int | None, use_book: bool) -> Task:
    """Trying to list the game may take half of `max_nodes`."""
    half = max_nodes // 2 if max_nodes else None
    listing = Budget(half)
    solver = exact_solver(game, use_book=use_book, budget=listing)
    states = np.concatenate([position.state for position in positions])
    gives_up_soon = solver.is_general if max_nodes else solver.default_budget(states) is not None
    if use_book and not gives_up_soon:
        warning = solver.warning(states)
        if warning:
            say(warning)
    return Task(solver, max_nodes, listing_nodes=min(listing.spent, half or 0))


class Answer(NamedTuple):
    """`value` and `score` are for the player that the position names, even one who must pass."""

    value: float
    score: float
    best: list[int]
    """The actions that keep the value. There are none where chance moves next."""
    scores: dict[int, float]
    """The score that each legal action gets."""
    values: list[float]
    """Each player's."""
    probabilities: dict[int, float]
    """How often an equilibrium makes each legal action. Empty where minimax answers."""
    assurances: dict[str, Any]
    task: Task


def solve_position(game: Game, position: Position, max_nodes: int | None) -> Answer:
    with solving(game, [position], max_nodes) as task:
        if isinstance(task.solver, EquilibriumSolver):
            return _by_equilibrium(task, task.solver.mix(position.state, max_nodes), position)
        return _by_minimax(task, position)


def each_players_value(game: Game, position: Position, value: float) -> list[float]:
    """From the `value` of the player that `position` names, for one player or two opposed ones."""
    player = player_asked_about(game, position)
    return [value if seat == player else 0 - value for seat in range(game.num_players)]


def _by_minimax(task: Task, position: Position) -> Answer:
    solver = task.solver
    game = solver.game
    scores: dict[int, float] = {}
    best: list[int] = []
    if game.movers(position.state)[0] == CHANCE:
        score = task.score(position)
    else:
        move_scores = task.move_scores(position)
        for action in np.flatnonzero(~np.isnan(move_scores)).tolist():
            _, scores[action] = solver.value_and_score(float(move_scores[action]))
        score = max(scores.values())
        best = solver.best_moves(position.state, move_scores)
    value, score = solver.value_and_score(-score if must_pass(game, position) else score)
    return Answer(value, score, best, scores, each_players_value(game, position, value), {}, {}, task)


def _by_equilibrium(task: Task, mix: Mix, position: Position) -> Answer:
    game = task.solver.game
    values = mix.values.tolist()
    value = values[player_asked_about(game, position)]
    mover = game.movers(position.state)[0]
    if mover == CHANCE:
        return Answer(value, value, [], {}, values, {}, mix.assurances, task)
    scores = dict(zip(mix.moves, mix.move_values[:, mover].tolist(), strict=True))
    probabilities = dict(zip(mix.moves, mix.probabilities.tolist(), strict=True))
    return Answer(value, value, mix.played(), scores, values, probabilities, mix.assurances, task)

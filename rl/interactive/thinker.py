"""Searching one position at a time, and reading the result as a person would."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from envs.game import ONGOING, Array, Game
from rl.runs.agent import Agent
from rl.search.root import Result, winning_moves

LONGEST_LINE = 16

_ONE_GAME = np.zeros(1, np.int64)


@dataclass(frozen=True)
class Option:
    """One legal move. Its value is for the player who makes it."""

    action: int
    prior: float | None
    """None where the look-ahead dealt with the move, so the network was not asked."""
    visits: int
    value: float | None
    """None where the search has not tried it."""


@dataclass(frozen=True)
class Thought:
    """Values are for the player to move."""

    options: tuple[Option, ...]
    """Every legal move, in order."""
    action: int
    value: float
    network_value: float | None
    proven: bool
    simulations: int
    reused: int
    """Visits that the tree already held from earlier moves."""
    line: tuple[int, ...]
    """The play that the search expects, from `action` on. With no search, the network's choices for both sides."""


class Thinker:
    """Follows one game, for one thread at a time."""

    def __init__(self, agent: Agent, simulations: int) -> None:
        # `reuse_tree` is a choice about training. Here the tree is always kept: the expected line is read from it.
        search = agent.config.search.model_copy(update={"reuse_tree": True})
        player = replace(agent, config=agent.config.model_copy(update={"search": search})).player(simulations)
        self.game, self.iteration, self.simulations = agent.game, agent.iteration, simulations
        self._searcher, self._rule = player.searcher, player.rule
        self._last: tuple[tuple[int, ...], Thought] | None = None

    @property
    def nbytes(self) -> int:
        return self._searcher.nbytes

    def think(self, state: Array, moves: Sequence[int] | None = None) -> Thought:
        """Search a batch of one unfinished state, which `moves` led to.

        If they continue the last call's moves, its tree is kept. Anything else, such as an undo, starts afresh, so
        going back and forth does not pile up visits.
        """
        path = None if moves is None else tuple(moves)
        if self._last is None or path is None or path[: len(self._last[0])] != self._last[0]:
            self._searcher.clear()
        elif path == self._last[0]:
            return self._last[1]
        self._last = None  # a search that is cut short leaves a tree that must not be kept
        result = self._searcher.search(state, self._rule, games=_ONE_GAME)
        thought = Thought(
            options=options_of(self.game, state, result, 0),
            action=int(result.moves[0]),
            value=float(result.value[0]),
            network_value=_known(result.network_value[0]),
            proven=bool(result.proven[0]),
            simulations=result.simulations,
            reused=int(result.visits.sum()) - result.simulations,
            line=self._line(state, result),
        )
        self._last = None if path is None else (path, thought)
        return thought

    def _line(self, state: Array, result: Result) -> tuple[int, ...]:
        """Walk down the tree for as long as it has an opinion.

        Looking at a node costs one simulation, which grows the tree ahead of the walk. So that it does not chase that
        growth, `support` counts only the visits that can have been there before.
        """
        line, glance = [int(result.moves[0])], replace(self._rule, simulations=min(self.simulations, 1))
        support = int(result.visits[result.actions == line[0]][0])
        while len(line) < LONGEST_LINE:
            state = self.game.step(state, np.array(line[-1:], np.int64))
            if self.game.outcome(state)[0] != ONGOING:
                break
            result = self._searcher.search(state, glance, games=_ONE_GAME)
            if not self.simulations or result.proven[0] or result.actions.size == 1:
                line.append(int(result.moves[0]))
            elif (support := min(support - 1, int(result.visits.max()))) > 1:
                line.append(int(result.actions[0, result.visits.argmax()]))
            else:
                break
        return tuple(line)


def options_of(game: Game, state: Array, result: Result, row: int) -> tuple[Option, ...]:
    """Every legal move of `state`, a batch of one, which is that `row` of a search's `result`."""
    asked_network = not math.isnan(result.network_value[row])
    legal = np.flatnonzero(game.legal(state)[0]).tolist()
    columns = (array[row].tolist() for array in (result.actions, result.prior, result.visits, result.q))
    searched = {
        action: Option(action, prior if asked_network else None, visits, _known(q))
        for action, prior, visits, q in zip(*columns, strict=True)
        if action >= 0
    }
    # The look-ahead drops the moves that lose at once or, where it has found a win, all that do not win.
    dropped = None if len(searched) == len(legal) or winning_moves(game, state).any() else -1.0
    return tuple(searched.get(action, Option(action, None, 0, dropped)) for action in legal)


def _known(value: float) -> float | None:
    return None if math.isnan(value) else float(value) + 0.0

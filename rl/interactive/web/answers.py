"""What the page asks about a position: how it looks, what the search thinks, and what is true.

Each question carries the whole game, so an answer depends on no other tab. Moves count from 1 here, as people see them.
"""

import copy
import hashlib
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from envs.errors import UserError
from envs.game import ONGOING, Array, Board, Game, InARow, ShowsWin, look_of
from envs.layout import layout_of
from envs.notation.labels import line_text, move_label, move_word, written_in_cells
from envs.notation.positions import parse_moves
from rl.exact import Solver, exact_solver
from rl.interactive.thinker import Thinker
from rl.interactive.verdicts import EFFORTS, advice, mistakes, move_verdicts, position_verdict
from rl.interactive.web.inside import node_answer, simulation_answer
from rl.judge.levels import BEST_LEVEL
from rl.runs.agent import KIND, Agent, load_weights
from rl.search.nodes import Node
from rl.store import folders
from rl.store.checkpoint import read_checkpoint

MAX_SIMULATIONS = 10_000
"""What a request may ask for, unless the server itself was started with more."""

SEEDS = 10**15
"""How many there are. JavaScript holds larger numbers only roughly."""

KEPT_NETWORKS = 8
KEPT_TREES = 2
"""Those that were last looked into, so that opening one move after another needs no new search."""


class Answers:
    """Threads may share it. The settings that it is made with hold for a question that names none."""

    def __init__(
        self,
        agent: Agent,
        simulations: int,
        side: str,
        level: int | None = None,
        seconds: float | None = None,
        seed: int | None = None,
    ) -> None:
        self._level, self._seconds, self._seed = level or BEST_LEVEL, seconds, seed
        self._timed = lru_cache(1)(lambda checkpoint: Thinker(self._agent_at(checkpoint), simulations, seconds))
        """The one thinker on the clock, which keeps its tree from move to move."""
        self._on_the_clock = threading.Lock()
        self.game, self._agent, self._simulations, self._side = agent.game, agent, simulations, side
        self._max_simulations = max(MAX_SIMULATIONS, simulations)
        folder = agent.path.parent.parent
        self._folder = folder if agent.path.parent.name == folders.CHECKPOINTS and folders.run_kind(folder) else None
        self._checkpoint = lru_cache(KEPT_NETWORKS)(self._load_checkpoint)
        self._root = lru_cache(KEPT_TREES)(self._grow)
        served = ascii((self.game.name, str(agent.path.resolve()), agent.iteration))
        self.identity = hashlib.sha256(served.encode()).hexdigest()[:16]
        """The same after a restart with the same network. By it a page notices another server on its port."""
        self._searches = 0
        self._changed = threading.Condition()
        """Guards `_searches`."""
        self._solver: Solver | None = None
        self._making_solver = threading.Lock()

    def about(self) -> dict[str, Any]:
        game = self.game
        return {
            "game": game.name,
            "identity": self.identity,
            "run": (self._folder or self._agent.path).resolve().name,
            "board": _about_board(game) if isinstance(game, Board) else None,
            "actions": game.num_actions,
            "words": [move_word(game, move) for move in range(game.num_actions)] if written_in_cells(game) else None,
            "checkpoints": sorted({*self._snapshots(), self._agent.iteration}),
            "checkpoint": self._agent.iteration,
            "simulations": self._simulations,
            "max_simulations": self._max_simulations,
            "side": self._side,
            "level": self._level,
            "levels": BEST_LEVEL,
            "seconds": self._seconds,
            "seed": None if self._seed is None else self._seed % SEEDS,
            "efforts": len(EFFORTS),
        }

    def read(self, text: str) -> dict[str, Any]:
        """The moves in a link that gives them by name."""
        return {"moves": [action + 1 for action in parse_moves(self.game, text)]}

    def position(self, moves: Sequence[int]) -> dict[str, Any]:
        game, states = self.game, _states(self.game, moves)
        state, outcome = states[-1:], int(game.outcome(states[-1:])[0])
        legal = np.flatnonzero(game.legal(state)[0]).tolist()
        answer = {
            "players": game.to_play(states).tolist(),  # who made each move, and then who is to move
            "played": [move_label(game, states[ply : ply + 1], move - 1) for ply, move in enumerate(moves)],
            "legal": [action + 1 for action in legal],
            "labels": {action + 1: move_label(game, state, action) for action in legal},
            "outcome": None if outcome == ONGOING else outcome,
        }
        if not isinstance(game, Board):
            return answer | {"text": game.render(state[0])}
        boards = game.cells(states[-2:]).reshape(-1, game.rows * game.columns)
        before, cells = boards[0], boards[-1]
        last = np.flatnonzero((cells > 0) & (before == 0))  # a disc that was turned over is not the move
        return answer | {"cells": cells.tolist(), "last": last.tolist(), "won": _winning_stones(game, state).tolist()}

    def search(
        self,
        moves: Sequence[int],
        simulations: int | None,
        checkpoint: int | None,
        tab: str | None,
        level: int | None = None,
        seed: int | None = None,
    ) -> dict[str, Any]:
        """Only the clock keeps a tree between moves. `tab` and `reused` remain for the programs that use them."""
        state, level = _unfinished(self.game, moves), level or self._level
        random = _luck_after(moves, self._seed if seed is None else seed)
        with self._thinking(simulations, checkpoint) as thinker:
            if simulations is None and self._seconds is not None:
                with self._on_the_clock:
                    answer = asdict(self._timed(checkpoint).reply(state, level, random))
            else:
                answer = asdict(thinker.reply(state, level, random))
        for entry in (answer, *answer["options"]):
            entry["move"] = entry.pop("action") + 1
        return answer | {"line": line_text(self.game, state, answer["line"]), "reused": 0}

    def tree(
        self, moves: Sequence[int], simulations: int | None, checkpoint: int | None, path: Sequence[int]
    ) -> dict[str, Any]:
        """The node that `path` leads to, in the tree that `search` grows after `moves`."""
        root = self._root(tuple(moves), simulations, checkpoint)
        return node_answer(root, path, lambda line: self.position([*moves, *line]))

    def simulation(
        self, moves: Sequence[int], simulations: int | None, checkpoint: int | None, number: int
    ) -> dict[str, Any]:
        """What that simulation of `search` did, counted from 1."""
        state = _unfinished(self.game, moves)
        with self._thinking(simulations, checkpoint) as thinker:
            simulation = thinker.simulation(state, number)
        return simulation_answer(simulation, lambda line: self.position([*moves, *line]))

    def exact(self, moves: Sequence[int], effort: int) -> dict[str, Any]:
        state = _unfinished(self.game, moves)
        with self._making_solver:
            if self._solver is None:
                self._solver = exact_solver(self.game)
                self._solver.on_nodes = self._give_way
        verdicts = move_verdicts(self._solver, state, EFFORTS[effort])
        return {
            "value": position_verdict(verdicts),
            "verdicts": {action + 1: verdict for action, verdict in verdicts.items()},
            "mistakes": sorted(action + 1 for action in mistakes(verdicts)),
            "advice": advice(self._solver, state, verdicts),
        }

    def _grow(self, moves: Sequence[int], simulations: int | None, checkpoint: int | None) -> Node:
        state = _unfinished(self.game, moves)
        with self._thinking(simulations, checkpoint) as thinker:
            return thinker.think_with_tree(state)[1]

    def _give_way(self, _nodes: int) -> None:
        """Minimax rests during a search. In Python it would hold the GIL, which the search needs back very often."""
        with self._changed:
            self._changed.wait_for(lambda: not self._searches, timeout=0.25)

    @contextmanager
    def _thinking(self, simulations: int | None, checkpoint: int | None) -> Iterator[Thinker]:
        """A thinker for one request, during which minimax rests. None means the server's own setting."""
        simulations = self._simulations if simulations is None else simulations
        if simulations > self._max_simulations:
            raise UserError(f"simulations: the limit is {self._max_simulations:,}")
        agent = self._agent_at(checkpoint)
        with self._changed:
            self._searches += 1
        try:
            yield Thinker(agent, simulations)
        finally:
            with self._changed:
                self._searches -= 1
                self._changed.notify_all()

    def _agent_at(self, checkpoint: int | None) -> Agent:
        return self._agent if checkpoint in (None, self._agent.iteration) else self._checkpoint(checkpoint)

    def _snapshots(self) -> dict[int, Path]:
        """Listed anew each time: the run may still be training."""
        return folders.checkpoints(self._folder, folders.SNAPSHOT) if self._folder else {}

    def _load_checkpoint(self, iteration: int) -> Agent:
        if (path := self._snapshots().get(iteration)) is None:
            raise UserError(f"checkpoint: this run has none for iteration {iteration}")
        network = copy.deepcopy(self._agent.network)
        load_weights(network, read_checkpoint(path, KIND)["weights"], path)
        return replace(self._agent, path=path, iteration=iteration, network=network)


def _luck_after(moves: Sequence[int], seed: int | None) -> np.random.Generator:
    """With a seed it depends on the moves alone, so that asking again gives the same answer."""
    return np.random.default_rng(None if seed is None else [seed % SEEDS, len(moves), *moves])


def _about_board(game: Board) -> dict[str, Any]:
    look, k = look_of(game), game.k if isinstance(game, InARow) else None
    layout = layout_of(game)._asdict() if look.marks == "discs" else None
    size = {"columns": game.columns, "rows": game.rows, "k": k, "gravity": game.gravity}
    return size | look._asdict() | {"layout": layout}


def _winning_stones(game: Board, state: Array) -> Array:
    if isinstance(game, ShowsWin):
        return game.winning_stones(state[0])
    lines = game.lines if isinstance(game, InARow) else np.empty((0, 1), np.int64)
    owners = game.cells(state).ravel()[lines]
    return np.unique(lines[(owners > 0).all(axis=1) & (owners == owners[:, :1]).all(axis=1)])


def _states(game: Game, moves: Sequence[int]) -> Array:
    """`[len(moves) + 1]`: the start, and the state after each move."""
    states = [game.initial(1)]
    for number, move in enumerate(moves, start=1):
        if not (1 <= move <= game.num_actions and game.legal(states[-1])[0, move - 1]):
            over = game.outcome(states[-1])[0] != ONGOING
            cause = "the game is already over" if over else f"{_called(game, move)} cannot be played there"
            raise UserError(f"move number {number} is illegal: {cause}")
        states.append(game.step(states[-1], np.array([move - 1], np.int64)))
    return np.concatenate(states)


def _called(game: Game, move: int) -> str:
    return move_word(game, move - 1) if 1 <= move <= game.num_actions else str(move)


def _unfinished(game: Game, moves: Sequence[int]) -> Array:
    state = _states(game, moves)[-1:]
    if game.outcome(state)[0] != ONGOING:
        raise UserError("the game is already over")
    return state

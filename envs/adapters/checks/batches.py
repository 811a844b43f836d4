"""Checking that a batched or compiled class gives the answers that it gives for one state at a time."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from envs.adapters.rules import BrokenRule
from envs.arrays import Array
from envs.chance import at_chance


def check_batches(game: Any, alone: Any, lines: Sequence[Sequence[int]], ways: str) -> None:
    """The `lines` played as one batch have to give the answers that they give in `alone`, one state at a time.

    `ways` ends the sentence "gives one answer".
    """
    together = game.initial(len(lines))
    apart = alone.initial(len(lines))
    for ply in range(max(map(len, lines)) + 1):
        for method, ask in _questions(alone, apart).items():
            differences = np.argwhere(ask(game, together) != ask(alone, apart))
            if len(differences):
                problem = f"step or {method} of {game.name} gives one answer {ways}"
                raise BrokenRule(problem, game.rules).after(lines[differences[0, 0]][:ply])
        going = [row for row, line in enumerate(lines) if len(line) > ply]
        if not going:
            break
        lines = [lines[row] for row in going]
        actions = np.array([line[ply] for line in lines], np.int64)
        together = game.step(together[going], actions)
        apart = alone.step(apart[going], actions)


def _questions(game: Any, states: Array) -> dict[str, Callable[[Any, Array], Array]]:
    """What two forms of a game must agree on in these states, as functions that give a row for each."""
    deciding = game.legal(states).any(axis=1)
    shown = ~at_chance(game, states)

    def odds(asked: Any, states: Array) -> Array:
        rows, events, probabilities = asked.chances(states)
        return np.bincount(rows, probabilities * np.sqrt(events + 1), len(states)).astype(np.float32)

    def observe(asked: Any, states: Array) -> Array:
        seen = np.zeros((len(states), *game.observation_shape), np.float32)
        seen[shown] = asked.observe(states[shown])
        return seen

    questions: dict[str, Callable[[Any, Array], Array]] = {
        "outcome": lambda asked, states: np.column_stack([asked.outcome(states), asked.results(states)]),
        "chances": odds,
        "to_play": lambda asked, states: np.where(deciding, asked.to_play(states), 0),
        "legal": lambda asked, states: asked.legal(states),
    }
    if game.rules.observes:
        questions["observe"] = observe
    if game.rules.layout:
        questions["board_rows"] = lambda asked, states: asked.board_cells(states)
    return questions

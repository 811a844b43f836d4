"""A game with something hidden, as one seat is told it. Moves count from 1 here.

A sight follows from that seat's own views and moves, and at the end the outcome. It does not even say how many moves
the others have made, or who made them: what they and chance do shows only as a change in the view.
"""

from collections.abc import Sequence
from typing import Any

from envs.view_changes import changes
from rl.web.rules import Rules, labels_json, states_after_each


def sight_json(rules: Rules, moves: Sequence[int], seat: int, at: int | None = None) -> dict[str, Any]:
    """The whole game's `steps`, and the table as it is now or as it was after `at` of the seat's own moves."""
    states = states_after_each(rules, moves)
    own_plies = plies_of(rules, states, seat)
    at = len(own_plies) if at is None else min(at, len(own_plies))
    ply = [*own_plies, len(moves)][at]
    state = states[ply]
    limit = rules.limit(state, ply)
    legal = rules.legal(state) if rules.to_play(state) == seat and not limit else []
    sight = {
        "seat": seat,
        "steps": _steps(rules, states, moves, seat),
        "at": at,
        "legal": [action + 1 for action in legal],
        "labels": labels_json(rules, state, legal),
        "outcome": rules.outcome(state),
    }
    return sight | limit | rules.picture(state, state, seat, legal)


def plies_of(rules: Rules, states: Sequence[Any], seat: int) -> list[int]:
    """Where that seat has moved, in a game that went through `states`."""
    return [ply for ply, state in enumerate(states[:-1]) if rules.to_play(state) == seat and not rules.chances(state)]


def _steps(rules: Rules, states: Sequence[Any], moves: Sequence[int], seat: int) -> list[dict[str, Any]]:
    """One for each of the seat's own moves, and one for anything else that changed its view."""
    own_plies = plies_of(rules, states, seat)
    views = [rules.view(state, seat) for state in states]
    steps = []
    for ply, move in enumerate(moves):
        step: dict[str, Any] = {"changes": changes(views[ply], views[ply + 1])}
        if ply in own_plies:
            steps.append(step | {"move": move, "label": rules.labels(states[ply], [move - 1])[0]})
        elif step["changes"]:
            steps.append(step)
    return steps

"""The inside of a search as JSON: a node of its tree, and one simulation. Moves count from 1 here."""

import math
from collections.abc import Callable, Sequence
from typing import Any

from rl.analysis.explaining_player import favourite
from rl.search.trace import Simulation, Terms
from rl.search.tree_view import Move, Node
from rl.settings.games import Config

Describe = Callable[[Sequence[int]], dict[str, Any]]
"""Describes the position that some moves lead to from the search's root."""


def picking_text(config: Config) -> str:
    """How a search with these settings picks its move, where no proof decides."""
    if config.search.algorithm == "gumbel":
        return "the one that is left when sequential halving ends"
    if config.search.policy == "visits":
        return "the one with the most visits"
    return f"the one with the highest value − {config.judge.caution:g} / √visits, on the scale of −1 to +1"


def node_json(root: Node, chosen: int, path: Sequence[int], describe: Describe) -> dict[str, Any]:
    """What lies at the end of `path`. Its `node` is None where no simulation has gone.

    Its `move` is the action that was `chosen` at the root, and further down the one that the expected line takes.
    """
    node, steps = _descend(root, path)
    move = None
    if not steps:
        move = chosen + 1
    elif node and node.visits and not node.chance:
        move = favourite(node).action + 1
    return {
        "path": steps,
        "move": move,
        "position": describe([step["move"] for step in steps]),
        "node": None if node is None else _figures(node),
    }


def _descend(root: Node, path: Sequence[int]) -> tuple[Node | None, list[dict[str, Any]]]:
    """The search has no node where a move is forced, so a path that stops at one is led on to the next node."""
    node: Node | None = root
    forced: list[int] = []  # the moves that are still to come before `node`
    steps = []
    for move in path:
        is_forced = forced[:1] == [move]
        steps.append({"move": move, "forced": is_forced})
        if is_forced:
            del forced[0]
        elif node and not forced and (edge := _edge(node, move)):
            node = edge.child
            forced = [action + 1 for action in edge.forced]
        else:  # the path has left the tree
            node = None
            forced = []
    return node, steps + [{"move": move, "forced": True} for move in forced]


def _edge(node: Node, move: int) -> Move | None:
    return next((edge for edge in node.moves if edge.action == move - 1), None)


def _figures(node: Node) -> dict[str, Any]:
    asked_network = node.network_value is not None
    options = [
        {
            "move": move.action + 1,
            "prior": move.prior if asked_network or node.chance else None,
            "visits": move.visits,
            "value": move.value,
            "proof": move.proof,
        }
        for move in node.moves
    ]
    values = {"value": node.value, "network_value": node.network_value, "proof": node.proof}
    return values | {"visits": node.visits, "options": options}


def simulation_json(simulation: Simulation | None, describe: Describe) -> dict[str, Any]:
    """It has no `choices` and no `leaf` if the search stopped sooner."""
    if simulation is None:
        return {"choices": [], "leaf": None}
    path: list[int] = []
    choices = []
    for choice in simulation.choices:
        choices.append(
            {
                "position": describe(path),
                "formula": choice.formula,
                "options": [{"move": action + 1, "terms": _for_json(terms)} for action, terms in choice.terms.items()],
                "move": choice.action + 1,
                "forced": [action + 1 for action in choice.forced],
                "value_after": choice.value_after,
            }
        )
        path += [action + 1 for action in (choice.action, *choice.forced)]
    leaf = {"position": describe(path), "value": simulation.value, "proven": simulation.proven}
    return {"choices": choices, "leaf": leaf}


def _for_json(terms: Terms) -> dict[str, float | str | None]:
    return {name: _term_json(term) for name, term in terms.items()}


def _term_json(term: float | None) -> float | str | None:
    """JSON has no word for infinity: UCT's score for an untried move, or the logarithm of a prior of 0."""
    if term == math.inf:
        return "∞"
    return term if term is not None and math.isfinite(term) else None

"""A digest of how a game's rules behave, so that a run can tell when they have been edited.

Runs store it, and later releases must reproduce it. So never change how an aspect is worked out, the constants below
included: add an aspect under a new name. Nothing here may depend on source text, on how a state is written, on keys or
their order, on a library's random numbers, or on the platform.
"""

import math
from collections.abc import Mapping
from hashlib import blake2b
from typing import Any, cast

import numpy as np

from envs.game import ONGOING, Adapted, Array, Game
from envs.walk import PositionGraph, walk

_GAMES, _LONGEST = 16, 400
_NUMBERS_A_MOVE, _NUMBERS_IN_ALL = 2**15, 2**26
"""Limits on how much of the observations is read: at each move of the random games, and over every position."""
_ROUNDS = 8
_EVERYWHERE = " in every position"


def rules_digest(game: Game) -> dict[str, str]:
    """A short hash for each aspect of an `Adapted` game. One edit can change several.

    Each aspect comes from seeded random games. A small game also has it over every position, under a second name.
    """
    adapted = cast(Adapted, game)
    rules, start = adapted.uncounted, game.initial(1)
    digest = {
        "initial": _hash(
            _numbers(game.observe(start)), _whole(game.to_play(start)), _whole(*game.legal(start).nonzero())
        ),
        "max_moves": _hash(_whole(game.max_moves)),
        **_of_random_games(rules),
    }
    graph = None if adapted.survey.positions is None else walk(rules, lambda positions, moves: False)
    if graph is not None and graph.complete:
        digest |= {aspect + _EVERYWHERE: value for aspect, value in _of_every_position(rules, graph).items()}
    return digest


def changed_rules(saved: Mapping[str, str], game: Game) -> list[str]:
    """The aspects in which `game` differs from a `saved` digest. One that either side lacks is no difference."""
    changed = [aspect for aspect, value in rules_digest(game).items() if saved.get(aspect, value) != value]
    return list(dict.fromkeys(aspect.removesuffix(_EVERYWHERE) for aspect in changed))


def _of_random_games(game: Game) -> dict[str, str]:
    answers: dict[str, list[bytes]] = {
        "legal or step": [_whole(game.num_actions)],
        "outcome": [],
        "to_play": [],
        "observe": [_whole(game.observation_shape)],
    }
    states, games = game.initial(_GAMES), np.arange(_GAMES)
    watched = _NUMBERS_A_MOVE // math.prod(game.observation_shape) + 1
    for ply in range(min(game.max_moves, _LONGEST)):
        legal = game.legal(states)
        answers["legal or step"].append(_whole(*legal.nonzero()))
        answers["to_play"].append(_whole(game.to_play(states)))
        answers["observe"].append(_hash(_numbers(game.observe(states[:watched]))).encode())
        chances = _mix((games + _GAMES * ply + 1).astype(np.uint64)) % legal.sum(axis=1).astype(np.uint64)
        states = game.step(states, (legal.cumsum(axis=1) > chances.astype(np.int64)[:, None]).argmax(axis=1))
        outcomes = game.outcome(states)
        answers["outcome"].append(_whole(outcomes))
        states, games = states[outcomes == ONGOING], games[outcomes == ONGOING]
        if not len(states):
            break
    return {aspect: _hash(*parts) for aspect, parts in answers.items()}


def _of_every_position(game: Game, graph: PositionGraph) -> dict[str, str]:
    """What a finished position shows, and whose turn it is there, are no part of the rules."""
    outcomes, size = game.outcome(graph.states), math.prod(game.observation_shape)
    ongoing = outcomes == ONGOING
    answers = {"legal or step": ongoing, "outcome": outcomes + 1, "to_play": game.to_play(graph.states) * ongoing}
    if len(outcomes) * size <= _NUMBERS_IN_ALL:
        answers["observe"] = np.zeros(len(outcomes), np.uint64)
        for rows in np.array_split(np.flatnonzero(ongoing), len(outcomes) * size // 2**22 + 1):
            hashes = [int(_hash(_numbers(seen)), 16) for seen in game.observe(graph.states[rows])]
            answers["observe"][rows] = np.array(hashes, np.uint64)
    return {aspect: _hash_graph(graph, own.astype(np.uint64)) for aspect, own in answers.items()}


def _hash_graph(graph: PositionGraph, answers: Array) -> str:
    """Hash each position's answer together with those that its moves lead to, and take the set of the results.

    A set has no order, and is the same whether a position is listed once or under several states.
    """
    parents, actions, children = graph.moves
    labels, hashes = _mix(actions.astype(np.uint64) + np.uint64(1)), _mix(answers)
    for _ in range(_ROUNDS):
        below = np.zeros_like(hashes)
        np.add.at(below, parents, _mix(hashes[children] ^ labels))
        hashes = _mix(_mix(hashes) + below)
    return _hash(np.concatenate([hashes[:1], np.unique(hashes)]).astype("<u8").tobytes())


def _mix(words: Array) -> Array:
    """One step of SplitMix64."""
    words = words + np.uint64(0x9E3779B97F4A7C15)
    words = (words ^ (words >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    words = (words ^ (words >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return words ^ (words >> np.uint64(31))


def _whole(*numbers: Any) -> bytes:
    return np.array(numbers, "<i8").tobytes()


def _numbers(seen: Array) -> bytes:
    return (seen.astype(np.float32) + np.float32(0)).astype("<f4").tobytes()  # adding turns -0.0 into 0.0


def _hash(*parts: bytes) -> str:
    return blake2b(b"".join(len(part).to_bytes(8) + part for part in parts), digest_size=8).hexdigest()

"""A digest of how a game's rules behave, so that a run can tell when they have been edited.

Runs store it, and later releases must reproduce it. So never change how an aspect is worked out, the constants below
included: add an aspect under a new name. Nothing here may depend on source text, on how a state is written, on keys or
their order, on a library's random numbers, or on the platform.
"""

import math
from collections.abc import Mapping
from hashlib import blake2b
from typing import Any

import numpy as np

from envs.arrays import ONGOING, Array
from envs.chance import at_chance
from envs.chance_events import draw_events
from envs.game import Game
from envs.walk import PositionGraph, walk

_GAMES = 16
_LONGEST = 400
_NUMBERS_A_MOVE = 2**15
_NUMBERS_IN_ALL = 2**26
"""Limits on how much of the observations is read: at each move of the random games, and over every position."""
_ROUNDS = 8
_EVERYWHERE = " in every position"
_BRIEFLY = " in two short games"
_AS_A_RULE = " as a rule"
_EACH_RESULT = "outcome for each player"
_BRIEF_GAMES = 2
_BRIEF_LENGTH = 60


def rules_digest(game: Any, brief: bool | None = None) -> dict[str, str]:
    """A short hash for each aspect of an `AdaptedGame`. One edit can change several.

    Each aspect comes from seeded random games, which are `brief` for slow rules. A small game also has it over every
    position. Each of these has a name of its own.
    """
    if brief is None:
        brief = game.slowness > 1
    game = game.showing_board(False)
    rules = game.uncounted
    start = game.initial(1)
    digest = {
        "initial": _hash(
            _numbers(_seen(game, start)), _whole(_movers(game, start)), _whole(*game.legal(start).nonzero())
        ),
        "max_moves": _hash(_whole(game.rules.max_moves)),
        "max_moves" + _AS_A_RULE: _hash(_whole(game.unlimited)),
        "view" + _AS_A_RULE: _hash(_whole(game.rules.hidden)),
        _EACH_RESULT + _AS_A_RULE: _hash(_whole(game.scale.several)),
        "num_players or score_range": _hash(_whole(game.num_players), _numbers(np.array(game.scale.score_range or ()))),
    }
    if brief:
        played = _of_random_games(rules, _BRIEF_GAMES, min(game.rules.max_moves, _BRIEF_LENGTH))
        digest |= {aspect + _BRIEFLY: value for aspect, value in played.items()}
    else:
        digest |= _of_random_games(rules, _GAMES, min(game.rules.max_moves, _LONGEST))
    graph = None if game.survey.positions is None else walk(rules, lambda positions, moves: False)
    if graph is not None and graph.complete:
        digest |= {aspect + _EVERYWHERE: value for aspect, value in _of_every_position(rules, graph).items()}
    return digest


def changed_rules(saved: Mapping[str, str], game: Game) -> list[str]:
    """The aspects in which `game` differs from a `saved` digest. One that either side lacks is no difference."""
    now = rules_digest(game, brief=any(aspect.endswith(_BRIEFLY) for aspect in saved))
    changed = [aspect for aspect, value in now.items() if saved.get(aspect, value) != value]
    for suffix in (_EVERYWHERE, _BRIEFLY, _AS_A_RULE):
        changed = [aspect.removesuffix(suffix) for aspect in changed]
    return list(dict.fromkeys(changed))


def _of_random_games(game: Any, count: int, longest: int) -> dict[str, str]:
    """It has a loop and random numbers of its own, so that no change to `envs.random_play` can change a digest."""
    answers: dict[str, list[bytes]] = {
        "legal or step": [_whole(game.num_actions)],
        "outcome": [],
        "to_play": [],
        "chances": [],
        "observe": [_whole(game.observation_shape)],
    }
    if game.scale.several:
        answers[_EACH_RESULT] = []
    views = _ViewNumbers(game)
    states = game.initial(count)
    games = np.arange(count)
    watched = _NUMBERS_A_MOVE // math.prod(game.observation_shape) + 1
    for ply in range(longest):
        legal = game.legal(states)
        answers["legal or step"].append(_whole(*legal.nonzero()))
        answers["to_play"].append(_whole(_movers(game, states)))
        answers["observe"].append(_hash(_numbers(_seen(game, states[:watched]))).encode())
        answers["chances"] += [_numbers(part) for part in game.chances(states) if len(part)]
        luck = _mix((games + count * ply + 1).astype(np.uint64))
        skipped = luck % legal.sum(axis=1).clip(min=1).astype(np.uint64)
        actions = (legal.cumsum(axis=1) > skipped.astype(np.int64)[:, None]).argmax(axis=1)
        events = draw_events(game, states, (luck >> np.uint64(11)) / 2**53)
        states = game.step(states, np.where(events < 0, actions, events))
        outcomes = game.outcome(states)
        answers["outcome"].append(_whole(_results(outcomes)))
        if game.scale.several:
            answers[_EACH_RESULT].append(_whole(_results(game.results(states))))
        if game.rules.hidden:
            answers.setdefault("view", []).append(_whole(views.of(states)))
        states = states[outcomes == ONGOING]
        games = games[outcomes == ONGOING]
        if not len(states):
            break
    return {aspect: _hash(*parts) for aspect, parts in answers.items()}


def _of_every_position(game: Any, graph: PositionGraph) -> dict[str, str]:
    """What a finished position shows, and whose turn it is there, are no part of the rules."""
    outcomes = game.outcome(graph.states)
    size = math.prod(game.observation_shape)
    ongoing = outcomes == ONGOING
    answers = {
        "legal or step": ongoing,
        "outcome": _results(outcomes + 1),
        "to_play": np.where(ongoing, _movers(game, graph.states), 0),
    }
    rows, events, probabilities = game.chances(graph.states)
    answers["chances"] = np.bincount(rows, _results(probabilities) * (events + 1), len(outcomes))
    ongoing = ongoing & ~at_chance(game, graph.states)
    if len(outcomes) * size <= _NUMBERS_IN_ALL:
        answers["observe"] = np.zeros(len(outcomes), np.uint64)
        for rows in np.array_split(np.flatnonzero(ongoing), len(outcomes) * size // 2**22 + 1):
            hashes = [int(_hash(_numbers(seen)), 16) for seen in game.observe(graph.states[rows])]
            answers["observe"][rows] = np.array(hashes, np.uint64)
    if game.scale.several:
        answers[_EACH_RESULT] = _all_results(game, graph.states)
    if game.rules.hidden:
        answers["view"] = _shared_views(game, graph, ongoing)
    return {aspect: _hash_graph(graph, own.astype(np.uint64)) for aspect, own in answers.items()}


class _ViewNumbers:
    """Numbers views in the order in which they are met. That shows which are equal, and not how they are written."""

    def __init__(self, game: Game) -> None:
        self._game = game
        self._numbers: dict[int, int] = {}

    def of(self, states: Array) -> list[int]:
        """For each player in turn."""
        players = np.arange(self._game.num_players).repeat(len(states))
        keys = self._game.view_keys(np.tile(states, self._game.num_players), players)
        return [self._numbers.setdefault(key, len(self._numbers)) for key in keys.tolist()]


def _all_results(game: Game, states: Array) -> Array:
    """`[B]` uint64: a hash of every player's result."""
    hashes = np.zeros(len(states), np.uint64)
    for own in _results(game.results(states) + 1).T:
        hashes = _mix(hashes + own.astype(np.uint64))
    return hashes


def _shared_views(game: Game, graph: PositionGraph, deciding: Array) -> Array:
    """`[N]` uint64, the same wherever the mover's view is: the least hash of what may follow from those positions."""
    futures = _hash_positions(graph, _all_results(game, graph.states))
    states = graph.states[deciding]
    keys, which = np.unique(game.view_keys(states, game.to_play(states)), return_inverse=True)
    least = np.full(len(keys), np.iinfo(np.uint64).max, np.uint64)
    np.minimum.at(least, which, futures[deciding])
    shared = np.zeros(len(graph.states), np.uint64)
    shared[deciding] = least[which]
    return shared


def _seen(game: Game, states: Array) -> Array:
    return game.observe(states[~at_chance(game, states)])


def _movers(game: Game, states: Array) -> Array:
    return np.where(at_chance(game, states), 0, game.to_play(states))


def _results(values: Array) -> Array:
    """As whole numbers. A fraction keeps six places."""
    return np.rint(values * 1e6) if values.dtype.kind == "f" else values


def _hash_graph(graph: PositionGraph, answers: Array) -> str:
    """Hash each position's answer together with those that its moves lead to, and take the set of the results.

    A set has no order, and is the same whether a position is listed once or under several states.
    """
    hashes = _hash_positions(graph, answers)
    return _hash(np.concatenate([hashes[:1], np.unique(hashes)]).astype("<u8").tobytes())


def _hash_positions(graph: PositionGraph, answers: Array) -> Array:
    parents, actions, children = graph.moves
    labels = _mix(actions.astype(np.uint64) + np.uint64(1))
    hashes = _mix(answers)
    for _ in range(_ROUNDS):
        below = np.zeros_like(hashes)
        np.add.at(below, parents, _mix(hashes[children] ^ labels))
        hashes = _mix(_mix(hashes) + below)
    return hashes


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

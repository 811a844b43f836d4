"""What a walk over every position shows: how many there are, what they look like, and whether every game ends."""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from envs.adapters.adapted import AdaptedGame
from envs.adapters.measure.safety_limit import LEAST_LIMIT, safety_limit
from envs.arrays import Array
from envs.chance import at_chance
from envs.facts import Survey
from envs.game import Game
from envs.progress import report
from envs.walk import PositionGraph, walk

MOST_POSITIONS = 30_000
MOST_LEVELS = 4096
"""With more than this, `Survey.levels` is left empty."""
_MOST_STEPS = 1_000_000
_SLOW_STEPS = 16_000
_ENOUGH_MIDDLES = 600
_CHUNK = 4096
_SLOW_CHUNK = 64


def looks_large(histories: Iterable[Sequence[bytes]]) -> bool:
    """A birthday test on random games, which spares a large game the survey: no two meet in their middles."""
    middles: list[bytes] = []
    for history in histories:
        middles += set(history[len(history) // 3 : len(history) * 3 // 4])
        if len(set(middles)) < len(middles):
            return False
        if len(middles) > _ENOUGH_MIDDLES:
            return True
    return False


def survey(game: AdaptedGame, patient: bool = False) -> Survey:
    """Walk every position of a `game` that does not count its moves. Unless `patient`, give up soon on slow rules."""
    slowness = 1 if patient else game.slowness
    most_steps = _MOST_STEPS if slowness == 1 else _SLOW_STEPS // slowness

    def too_many(positions: int, moves: int) -> bool:
        report(status=f"surveying the game, {positions:,} positions so far")
        return positions > MOST_POSITIONS or moves > most_steps

    graph = walk(game, too_many, _CHUNK if slowness == 1 else _SLOW_CHUNK)
    if graph is None:
        return Survey()
    layers = _layers(graph)
    longest = int(graph.depths.max()) if layers is None else len(layers) - 1
    within_limit = game.unlimited or longest <= game.max_moves
    levels = _levels(game, graph.states)
    game.to_play(graph.states)  # a batched class's answers are checked only when they are asked for
    return Survey(
        positions=len(graph.states),
        always_ends=graph.complete and layers is not None and within_limit,
        levels=levels,
        results=_results(game, graph.states),
        longest=longest,
    )


def _results(game: Game, states: Array) -> frozenset[float]:
    """`Survey.results`. Where each player has their own, those of all."""
    ends = states[game.is_over(states)]
    results = game.results(ends) if game.scale.several else game.outcome(ends)
    return frozenset(results.ravel().tolist())


def with_limit(game: AdaptedGame, found: Survey) -> AdaptedGame:
    """The form to use of a `game` that counts its moves, given its survey. Rules with no limit get a safety limit."""
    if game.unlimited and found.always_ends:
        game.max_moves = max(found.longest, LEAST_LIMIT)
    elif game.unlimited:
        game.max_moves = safety_limit(game.rules, game.slowness, found.longest)
    game.uncounted.take_measures(game)
    # Counting moves is always right, but splits a position that two lines of different lengths reach.
    game = game.uncounted if found.always_ends else game
    game.survey = found
    return game


def _layers(graph: PositionGraph) -> list[Array] | None:
    """The rows, in layers such that every move leads to a later layer. None if positions repeat.

    Breadth-first order is no such thing: in Nim a position is reached both directly and through its siblings.
    """
    parents, _, children = graph.moves
    bounds = np.searchsorted(parents, np.arange(len(graph.states) + 1))
    waiting = np.bincount(children, minlength=len(graph.states))
    layers = []
    ready = np.flatnonzero(waiting == 0)
    while len(ready):
        layers.append(ready)
        below = np.concatenate([children[bounds[row] : bounds[row + 1]] for row in ready.tolist()])
        reached, times = np.unique(below, return_counts=True)
        waiting[reached] -= times
        ready = reached[waiting[reached] == 0]
    return None if waiting.any() else layers


def _levels(game: Game, states: Array) -> Array:
    """`Survey.levels`."""
    levels: set[tuple[int, float]] = set()
    for some in np.array_split(states, len(states) // _CHUNK + 1):
        levels |= _counts(game, some)
    levels |= {(place, value) for place, _ in levels for value in (0, 1)}
    return np.array(sorted(levels) if len(levels) <= MOST_LEVELS else []).reshape(-1, 2)


def _counts(game: Game, states: Array) -> set[tuple[int, float]]:
    """The places and values, other than 0 and 1, in the observations of `states`."""
    size = math.prod(game.observation_shape)
    if size > MOST_LEVELS:
        return set()
    states = states[~at_chance(game, states)]
    seen = game.observe(states).reshape(len(states), size)
    rows, places = np.nonzero((seen != 0) & (seen != 1))
    return set(zip(places.tolist(), seen[rows, places].tolist(), strict=True))

"""The agent: it wanders at random, and its records are all that the `walks` model learns from."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from envs.errors import UserError
from envs.game import Array
from envs.maps.graph import Graph, join
from rl.nav.astar import Pathfinder
from rl.nav.queries import reserved

WALK_LENGTH = 100
MAX_WALKERS = 8192
GOALS = 16
"""The goals that share one sample of places."""
SAMPLE = 16_384
HOPS = 3
"""How many steps from a sampled place its partner lies."""


class Records(NamedTuple):
    """Row `i` of each array is about place `seen[i]` of the map."""

    seen: Array
    xy: Array
    senses: Array
    graph: Graph
    """The steps taken between the rows, at the cost paid."""
    steps: int


class Lesson(NamedTuple):
    """The cheapest costs over the steps taken, between some goals and a sample of places, as rows of the records."""

    goals: Array
    """`[GOALS]`."""
    places: Array
    """`[sample, 2]`: a place, and a partner a few steps from it."""
    costs: Array
    """`[sample, 2, GOALS]` float32. NaN for a pair that is reserved for evaluation."""


def walkers_for(steps: int) -> int:
    return min(MAX_WALKERS, max(1, steps // (10 * WALK_LENGTH)))


def wander(env: Any, steps: int, random: np.random.Generator, show: Callable[[float], None]) -> Records:
    """Take about `steps` steps in a `Walk-v0` vector environment, turning back only at a dead end."""
    space, walkers = env.single_observation_space, env.num_envs
    places, actions = space["place"].n, env.single_action_space.n
    xy, senses = np.full((places, 2), np.nan), np.zeros((places, space["senses"].n), dtype=np.int8)
    known = np.zeros(places, dtype=bool)
    arrivals, costs = np.full(places * actions, -1, dtype=np.int32), np.zeros(places * actions)

    def note(observation: dict[str, Array]) -> Array:
        here = observation["place"]
        new = np.flatnonzero(~known[here])
        known[here[new]], xy[here[new]] = True, observation["position"][new]
        senses[here[new]] = observation["senses"][new]
        return here

    rounds = max(1, steps // walkers)
    for turn in range(rounds):
        if turn % WALK_LENGTH == 0:
            show(turn / rounds)
            observation, info = env.reset(seed=int(random.integers(2**63)))
            here = note(observation)
        exits, back = info["action_mask"] @ np.ones(actions, dtype=np.int32), info["back"]
        onward = (back >= 0) & (exits > 1)
        action = (random.random(walkers) * (exits - onward)).astype(np.int64)
        action += onward & (action >= back)
        observation, reward, _, _, info = env.step(action)
        taken, here = here * actions + action, note(observation)
        arrivals[taken], costs[taken] = here, -reward

    seen, rows = np.flatnonzero(known), (np.cumsum(known) - 1).astype(np.int32)
    taken = np.flatnonzero(arrivals >= 0)
    graph = join(len(seen), rows[taken // actions], rows[arrivals[taken]], costs[taken])
    if not len(graph.targets):
        raise UserError("the agent never got anywhere; raise walks.steps_per_place")
    return Records(seen, xy[seen], senses[seen], graph, rounds * walkers)


def stitch(records: Records, finder: Pathfinder, parts: Array, random: np.random.Generator) -> Lesson:
    """Join the walks into shortest paths, within one connected part of what was walked."""
    graph = records.graph
    members = np.flatnonzero(parts == parts[random.choice(np.flatnonzero(np.diff(graph.first)))])
    goals = random.choice(members, GOALS)
    places = partners = random.choice(members, min(SAMPLE, 4 * len(members)))
    for _ in range(HOPS):
        partners = graph.targets[random.integers(graph.first[partners], graph.first[partners + 1])]
    places = np.stack([places, partners], axis=1).astype(np.int32)
    costs = np.stack([finder.costs_from(goal)[places].astype(np.float32) for goal in goals], axis=-1)
    costs[reserved(records.seen[places, None], records.seen[goals])] = np.nan
    return Lesson(goals, places, costs)

"""Self-play's targets, by a method's `policy_target` and `value_target`. They run in Python."""

import random
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np

from envs.arrays import ONGOING, Array
from envs.progress import report
from rl.algorithm.targets import Turn
from rl.learn.samples import Samples
from rl.learn.value_targets import TDLambda
from rl.method.own_function import OwnFunction
from rl.search.root import Result
from rl.settings.games import SearchSettings

_ROUNDING = 1e-6
_GLOBAL_GENERATORS = threading.Lock()


class OwnTargets:
    """It has the methods of a `TDLambda`. Where the user has no function, the `usual` ones serve."""

    def __init__(
        self,
        policy_target: OwnFunction | None,
        value_target: OwnFunction | None,
        usual: TDLambda,
        search: SearchSettings,
        stream: np.random.Generator,
    ) -> None:
        self.policy_target = policy_target
        self.value_target = value_target
        self.usual = usual
        self.unvisited_penalty = search.unvisited_penalty
        self.stream = stream

    def policy(self, result: Result) -> Array:
        """The user is asked only about moves that no proof rules out, and only if the search chose among them."""
        if self.policy_target is None:
            return self.usual.policy(result)
        open_moves = (result.policy > 0) | (result.preference > -np.inf)
        visits = np.where(open_moves, result.visits, 0).astype(np.int64)
        columns = self._completed_q(result, visits), result.prior.astype(np.float64), visits
        is_trained = ~np.isnan(result.network_value)
        policy = result.policy.copy()
        with _seeded(self.stream):
            for row in np.flatnonzero(is_trained & visits.any(axis=1) & (open_moves.sum(axis=1) > 1)):
                report()
                moves = open_moves[row]
                policy[row, moves] = _policy(self.policy_target, [column[row, moves] for column in columns])
        return policy

    def notes(self, result: Result, over: Array, results: Array) -> Samples:
        if self.value_target is None:
            return self.usual.notes(result, over, results)
        return {"first_value": result.first_value, "over": over}

    def __call__(self, turns: Samples) -> Array:
        """The user is asked about whole games, so a turn waits until its game is over."""
        if self.value_target is None:
            return self.usual(turns)
        targets = np.full(len(turns["value"]), np.nan, np.float32)
        with _seeded(self.stream):
            for rows in _finished_games(turns):
                report()
                targets[rows] = _values(self.value_target, _as_turns(turns, rows), _outcome(turns, rows[-1]))
        return targets

    def _completed_q(self, result: Result, visits: Array) -> Array:
        """An unvisited move is taken to be worth a little less than the root, as in rl/search/puct.py."""
        total = result.network_value + np.nansum(visits * result.q, axis=1)
        root_value = np.where(result.proven, result.value, total / (1 + visits.sum(axis=1)))
        unvisited = np.maximum(root_value - self.unvisited_penalty, -1)
        return np.where(np.isnan(result.q), unvisited[:, None], result.q)


def _policy(own: OwnFunction, arguments: list[Array]) -> Array:
    weights = _numbers(own, arguments, "moves")
    total = weights.sum()
    if not (weights.min() >= 0 and 0 < total < np.inf):
        raise own.fault(f"should give finite weights, none negative and not all 0, and gave {weights}", arguments)
    return weights / total


def _values(own: OwnFunction, turns: list[Turn], outcome: float) -> Array:
    values = _numbers(own, [turns.copy(), outcome], "turns")
    if not np.abs(values).max() <= 1 + _ROUNDING:
        raise own.fault(f"should give values from -1 to 1, and gave {values}", [turns, outcome])
    return values


def _numbers(own: OwnFunction, arguments: Sequence[Any], things: str) -> Array:
    """What the function gives: a number for each of the `things` in its first argument."""
    count = len(arguments[0])
    given = own(*arguments)
    try:
        numbers = np.asarray(given, np.float64)
    except (TypeError, ValueError):
        numbers = np.empty(0)
    if numbers.shape != (count,):
        raise own.fault(f"should give a number for each of the {count} {things}, and gave {given!r:.200}", arguments)
    return numbers


def _finished_games(turns: Samples) -> Iterator[Array]:
    """The rows of each game that is over, first turn first."""
    order = np.argsort(turns["game"], kind="stable")
    games = turns["game"][order]
    start = 0
    for end in np.flatnonzero(turns["over"][order]).tolist():
        start = max(start, int(games.searchsorted(games[end])))  # past any turns of a game that goes on
        yield order[start : end + 1]
        start = end + 1


def _as_turns(turns: Samples, rows: Array) -> list[Turn]:
    columns = [turns[name][rows] for name in ("to_play", "value", "first_value", "cut")]
    forced = ~turns["trained"][rows]
    return list(map(Turn, *(column.tolist() for column in (*columns, forced))))


def _outcome(turns: Samples, last: int) -> float:
    """Player 0's. A game that was stopped early has the result that its last search expected."""
    if turns["outcome"][last] != ONGOING:
        return float(turns["outcome"][last])
    value = float(turns["value"][last])
    return value if turns["to_play"][last] == 0 else -value


@contextmanager
def _seeded(stream: np.random.Generator) -> Iterator[None]:
    """`random` and `np.random` follow the state of self-play's stream, so that a noisy target resumes exactly."""
    seed = stream.bit_generator.state["state"]["state"] % 2**32
    with _GLOBAL_GENERATORS:
        python_state = random.getstate()
        numpy_state = np.random.get_state()
        random.seed(seed)
        np.random.seed(seed)
        try:
            yield
        finally:
            random.setstate(python_state)
            np.random.set_state(numpy_state)

"""Checking what a class's `chances` gives."""

import math
import numbers
import operator
from array import array
from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property, lru_cache
from typing import Any

from envs.adapters.plain.members import brief
from envs.adapters.rules import MAX_ACTIONS, Odds

TOLERANCE = 1e-6
"""How far from 1 the probabilities may add up. They are then scaled, so that they add up to 1."""

NOT_PAIRS = "it should give a list of (event, probability), or None where a player moves"


class CheckedOdds(tuple[tuple[int, float], ...]):
    """`Odds` that were read here. The many states that roll the same dice share one."""

    @cached_property
    def packed(self) -> bytes:
        """Each event and then its probability, as float64."""
        return array("d", [number for pair in self for number in pair]).tobytes()


class OddsReader:
    """`read_odds`, but quick for a class that gives the same list again and again, as one with dice does."""

    def __init__(self) -> None:
        self._latest: dict[int, tuple[list[Any], Odds]] = {}
        """For each length: a copy of the latest list, which the class may change, and what it was read as."""

    def read(self, answer: Any) -> Odds:
        if type(answer) is not list:
            return read_odds(answer)
        pairs, odds = self._latest.get(len(answer), ([], ()))
        try:
            if answer == pairs:
                return odds
        except ValueError:  # its pairs are arrays, which have no one truth value
            pass
        odds = read_odds(answer)
        self._latest[len(answer)] = list(map(tuple, answer)), odds
        return odds


def read_odds(answer: Any) -> Odds:
    """Raises a `ValueError` that says what is wrong. An event that is listed twice has both probabilities."""
    if answer is None:
        return ()
    try:
        return _checked(tuple(map(tuple, answer.items() if isinstance(answer, Mapping) else answer)))
    except TypeError:
        raise ValueError(NOT_PAIRS) from None


@lru_cache(maxsize=4096)  # most games roll the same few dice
def _checked(pairs: tuple[tuple[Any, ...], ...]) -> Odds:
    shares = defaultdict[int, float](float)
    for pair in pairs:
        if len(pair) != 2 or not isinstance(pair[1], numbers.Real):
            raise ValueError(NOT_PAIRS)
        if not hasattr(pair[0], "__index__") or not 0 <= pair[0] < MAX_ACTIONS:
            raise ValueError(f"events are whole numbers from 0 to {MAX_ACTIONS - 1:,}, and {brief(pair[0])} is not")
        if not float(pair[1]) >= 0:
            raise ValueError(f"the probability {pair[1]} is {'negative' if pair[1] < 0 else 'not a number'}")
        shares[operator.index(pair[0])] += float(pair[1])
    total = math.fsum(shares.values())
    if pairs and abs(total - 1) > TOLERANCE:
        raise ValueError(f"the probabilities add up to {total:.7g}, and should add up to one")
    return CheckedOdds((event, share / total) for event, share in sorted(shares.items()) if share)

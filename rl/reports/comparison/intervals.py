"""Student's interval and Welch's test, for the few seeds that an experiment has."""

import math
from collections.abc import Sequence
from functools import cache
from statistics import mean, variance
from typing import NamedTuple

import numpy as np

RISK = 0.05
"""How often an interval may miss, and how often equal groups may be called different."""

_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(200)


def two_sided_p(t: float, degrees: float) -> float:
    """The chance that Student's t is further from 0 than `t`. SciPy has this too, but is not a dependency."""
    # With t = sqrt(degrees) * tan(angle), the density is cos(angle) ** (degrees - 1), up to a right angle.
    start = math.atan(abs(t) / math.sqrt(degrees))
    half = (math.pi / 2 - start) / 2
    area = half * float(_WEIGHTS @ np.cos(start + half * (_NODES + 1)) ** (degrees - 1))
    gamma_ratio = math.exp(math.lgamma((degrees + 1) / 2) - math.lgamma(degrees / 2))
    return min(1.0, 2 * area * gamma_ratio / math.sqrt(math.pi))


@cache
def standard_errors(seeds: int) -> float:
    """How many of them the interval for the mean of `seeds` values, two or more, reaches on each side."""
    low = 0.0
    high = 20.0
    for _ in range(40):
        middle = (low + high) / 2
        if two_sided_p(middle, seeds - 1) > RISK:
            low = middle
        else:
            high = middle
    return high


def half_width(values: Sequence[float]) -> float | None:
    """Of the 95% interval for the mean. One value has none."""
    return standard_errors(len(values)) * math.sqrt(variance(values) / len(values)) if len(values) > 1 else None


class Spread(NamedTuple):
    """Of a sample."""

    mean: float
    variance: float
    size: int


def difference_p(first: Sequence[float], second: Sequence[float]) -> float:
    """`welch_p`, for groups of two values or more."""
    return welch_p(*(Spread(mean(group), variance(group), len(group)) for group in (first, second)))


def welch_p(first: Spread, second: Spread) -> float:
    """How often two samples with one true mean would be this far apart. A single value shows nothing."""
    if first.mean == second.mean or min(first.size, second.size) < 2:
        return 1.0
    errors = [sample.variance / sample.size for sample in (first, second)]
    if not any(errors):  # Welch would be certain, so take the chance that shuffling the values sorts them this well
        return 2 / math.comb(first.size + second.size, first.size)
    share = errors[0] / sum(errors)
    degrees = 1 / (share**2 / (first.size - 1) + (1 - share) ** 2 / (second.size - 1))
    return two_sided_p((first.mean - second.mean) / math.sqrt(sum(errors)), degrees)

"""From the traits of each variant to a report, which says which differences are beyond chance.

With one run for each variant, a sample is a game, so chance means the dice and the players' own draws. With several
runs, a sample is a run's mean, so that it also means the luck of training.
"""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from envs.arrays import Array
from rl.judge.intervals import mean_interval
from rl.judge.traits import Trait
from rl.reports.comparison.intervals import RISK, Spread, standard_errors, welch_p

Runs = Sequence[Mapping[str, Trait]]
"""The traits of one variant, from each of its runs."""


class _Comparison(NamedTuple):
    figure: dict[str, Any]
    p: float


def compare_variants(variants: Sequence[Runs]) -> dict[str, Any]:
    """Each variant is compared with the first. A trait that some run of a variant lacks is None for it."""
    keys = dict.fromkeys(key for runs in variants for run in runs for key in run)
    rows = []
    comparisons = []
    for key in sorted(keys, key=lambda key: (not key.endswith("_share"), not key.startswith("seat"))):
        traits = [[run[key] for run in runs] if all(key in run for run in runs) else [] for runs in variants]
        if not any(traits):
            continue
        figures = [_figure(each) if each else None for each in traits]
        example = next(filter(None, traits))[0]
        rows.append({"key": key, "title": example.title, "is_share": example.is_share, "variants": figures})
        for each, figure in zip(traits[1:], figures[1:], strict=True):
            if figure is not None and traits[0]:
                comparisons.append(_Comparison(figure, welch_p(_spread(traits[0]), _spread(each))))
    for comparison, p in zip(comparisons, holm([comparison.p for comparison in comparisons]), strict=True):
        comparison.figure.update(p=p, differs=p < RISK)
    return {"traits": rows, "comparisons": len(comparisons)}


def holm(ps: Sequence[float]) -> list[float]:
    """Holm's correction. If each is held to `RISK`, that is the most for the chance of any false alarm among them."""
    corrected = [1.0] * len(ps)
    highest = 0.0
    for rank, place in enumerate(sorted(range(len(ps)), key=ps.__getitem__)):
        highest = max(highest, min(1.0, (len(ps) - rank) * ps[place]))
        corrected[place] = highest
    return corrected


def _figure(runs: Sequence[Trait]) -> dict[str, Any]:
    first = runs[0]
    spread = _spread_of([run.values for run in runs], [run.samples for run in runs])
    interval = None
    if first.is_share and (len(runs) == 1 or not spread.variance):
        _, *interval = mean_interval(first.values.astype(np.float64), 1, spread.size)
    elif spread.size > 1:
        margin = standard_errors(spread.size) * math.sqrt(spread.variance / spread.size)
        ends = np.array([spread.mean - margin, spread.mean + margin])
        interval = (ends.clip(0, 1) if first.is_share else ends).tolist()
    figure = {"mean": spread.mean, "interval": interval}
    if first.fair is not None:
        figure["fair_share"] = float(np.mean([np.mean(run.fair) for run in runs if run.fair is not None]))
    return figure


def _spread(runs: Sequence[Trait]) -> Spread:
    """Of what is compared."""
    leads = [run.values if run.fair is None else run.values - run.fair for run in runs]
    return _spread_of(leads, [run.samples for run in runs])


def _spread_of(runs: Sequence[Array], games: Sequence[float]) -> Spread:
    """`games` are how many independent ones each run has."""
    every_game = np.concatenate(runs).astype(np.float64)
    if len(runs) == 1 or not _variance(every_game):  # where nothing varies, training had no luck either
        return Spread(_rounded(every_game.mean()), _variance(every_game), max(1, int(sum(games))))
    means = np.array([run.mean() for run in runs])
    # A few runs may agree by accident, and cannot truly vary less than their games make them.
    least = np.mean([_variance(run) / count for run, count in zip(runs, games, strict=True)])
    return Spread(_rounded(means.mean()), max(_variance(means), float(least)), len(runs))


def _variance(values: Array) -> float:
    return _rounded(values.var(ddof=1)) if len(values) > 1 else 0.0


def _rounded(value: float) -> float:
    """An error in the last digits must not pass for a spread, or for a difference."""
    return round(float(value), 12)

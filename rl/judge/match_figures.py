"""What a report makes of the results of a match. They are those of its first player."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np

from envs.arrays import Array
from rl.judge.elo import rate_match
from rl.judge.intervals import mean_interval
from rl.judge.match import Match
from rl.judge.shares import fair_share, is_cooperative, is_opposed, win_shares

SEATS = ("first", "second", "third", "fourth", "fifth", "sixth")
"""What a report calls them."""

Figures: TypeAlias = Callable[[Match, int, float], dict[str, Any]]
"""A round of `round_length` games is one sample, and no more than `most_samples` of them narrow an interval."""


def summary_of(match: Match, player: int = 0) -> dict[str, Any]:
    """Wins, draws and losses, in all and by seat, and how games ended otherwise."""
    verdicts = match.verdicts(player)
    seats = match.seats[:, player]
    summary: dict[str, Any] = _tally(verdicts[match.finished])
    for seat, name in enumerate(SEATS[: max(2, match.seats.shape[1])]):
        summary[name] = _tally(verdicts[match.finished & (seats == seat)])
    summary["distinct_games"] = len(np.unique(np.column_stack([seats, match.moves]), axis=0))
    endings = {"resignations": match.resigned, "out_of_moves": match.out_of_moves, "unfinished": match.unfinished}
    return summary | {ending: len(games) for ending, games in endings.items() if games}


def _tally(verdicts: Array) -> dict[str, int]:
    return {name: int((verdicts == verdict).sum()) for name, verdict in (("wins", 1), ("draws", 0), ("losses", -1))}


def rating(match: Match, round_length: int, most_samples: float) -> dict[str, Any]:
    return rate_match(match.verdicts(), most_samples)


def mean_score(match: Match, round_length: int, most_samples: float) -> dict[str, Any]:
    """In the game's own units."""
    shares = np.array(mean_interval((match.results[:, 0] + 1) / 2, round_length, most_samples))
    mean, *interval = match.scale.in_units(2 * shares - 1, match.seats[:, 0].mean()).tolist()
    return {"mean_score": mean, "mean_score_interval": interval}


def shares(match: Match, round_length: int, most_samples: float) -> dict[str, Any]:
    """For any number of seats: the share of the wins and the mean result, in all and in each seat."""
    every_game = np.ones(len(match.results), np.bool_)
    figures = _share_and_mean(match, every_game, round_length, most_samples)
    figures |= {"fair_share": fair_share(match), "cooperative": is_cooperative(match)}
    in_seats = [match.seats[:, 0] == seat for seat in range(match.seats.shape[1])]
    figures["seats"] = [_share_and_mean(match, games, 1, most_samples) if games.any() else None for games in in_seats]
    return figures


def _share_and_mean(match: Match, games: Array, round_length: int, most_samples: float) -> dict[str, Any]:
    share, *interval = mean_interval(win_shares(match)[games, 0], round_length, most_samples)
    points = np.array(mean_interval((match.results[games, 0] + 1) / 2, round_length, most_samples))
    mean, *ends = match.scale.in_units(2 * points - 1, match.seats[games, 0].mean()).tolist()
    key = "mean_score" if match.scale.score_range else "mean_result"
    return {"share": share, "interval": interval, key: mean, f"{key}_interval": ends}


def rating_if_opposed(match: Match, round_length: int, most_samples: float) -> dict[str, Any]:
    """Elo is for two players of whom one loses what the other wins."""
    return rating(match, round_length, most_samples) if is_opposed(match) else {}


def solve_rate(match: Match, round_length: int, most_samples: float) -> dict[str, Any]:
    solved = match.verdicts() > 0
    rate, *interval = mean_interval(solved.astype(np.float64), round_length, most_samples)
    return {"solve_rate": rate, "solve_rate_interval": interval}

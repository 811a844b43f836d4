"""The traits of a game by which its variants are compared. Each is a number for every game that was played."""

from typing import NamedTuple

import numpy as np

from envs.arrays import Array
from envs.progress import part
from rl.judge.balance import Balance, strongest_player
from rl.judge.match import Match
from rl.judge.match_figures import SEATS
from rl.judge.shares import is_cooperative, win_shares
from rl.players.adjustable_player import AdjustablePlayer
from rl.players.mixture import Mixture
from rl.players.player import random_player
from rl.players.search_player import SearchPlayer
from rl.players.strength import Strength


class Trait(NamedTuple):
    title: str
    values: Array
    samples: float
    """How many independent games they amount to."""
    is_share: bool = True
    fair: Array | None = None
    """For a share of the wins: the fair share of each game. Variants are compared by the lead over it."""


def traits_of(
    scales: Balance, player: SearchPlayer | Mixture, strength: Strength, games: int, seed: int
) -> dict[str, Trait]:
    """By the keys that they have in a report."""
    [strongest] = strongest_player(AdjustablePlayer(player, strength)).values()
    with part(0, 0.6):
        alike = scales.played_alike(strongest, games, [seed, 0])
    samples = scales.samples_in(alike)
    traits = _of_seats(alike, samples)
    traits["length"] = Trait("length, in moves and rolls", (alike.moves >= 0).sum(axis=1), samples, is_share=False)
    with part(0.6, 0.7):
        lost = scales.leader_lost(player, alike)
    if len(lost):
        traits["early_leader_loses"] = Trait("the early leader loses", lost, min(samples, len(lost)))
    seats = scales.game.num_players
    if seats > 1 and not is_cooperative(alike):
        with part(0.7, 1):
            match = scales.among(random_player(scales.game), strongest, games, [seed, 1])
        rounds = win_shares(match).reshape(-1, seats, seats).mean(axis=1)
        samples_of_rounds = scales.samples_in(match) / seats
        traits["skill"] = Trait("wins among random players", rounds[:, 0], samples_of_rounds, fair=rounds.mean(axis=1))
    return traits


def _of_seats(match: Match, samples: float) -> dict[str, Trait]:
    wins = win_shares(match)
    seats = range(wins.shape[1])
    traits = {}
    if len(seats) > 1 and not is_cooperative(match):
        for seat in seats:
            title = f"the {SEATS[seat]} seat wins"
            traits[f"seat_{seat + 1}_share"] = Trait(title, wins[:, seat], samples, fair=wins.mean(axis=1))
    if match.scale.score_range:
        for seat in seats if match.scale.several else [0]:
            title = f"the {SEATS[seat]} seat's mean score"
            traits[f"seat_{seat + 1}_score"] = Trait(title, match.scores(seat), samples, is_share=False)
    if not match.scale.score_range or "seat_1_share" in traits:
        traits["no_winner"] = Trait("nobody wins", np.logical_not(wins.any(axis=1)), samples)
    return traits

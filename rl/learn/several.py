"""What self-play does differently where each player has a result of their own."""

import numpy as np

from envs.arrays import ONGOING, Array
from envs.vector_gym import GameVectorEnv
from rl.learn.samples import Samples
from rl.learn.value_targets import TDLambda
from rl.search.root import Result
from rl.search.several import from_the_mover

SEATS = ("first", "second", "third", "fourth", "fifth", "sixth")
"""The names of their wins in a `SelfPlayReport`."""

_EQUAL = 1e-6


class TargetsForEachSeat(TDLambda):
    """A seat's targets are the `usual` ones for a game in which it is player 0, and makes every move."""

    def __init__(self, usual: TDLambda) -> None:
        self.usual = usual

    def policy(self, result: Result) -> Array:
        """Of moves that are proven equal, only the favourite is taught.

        Which one a player makes can decide the game for the others, who can only answer a habit that stays the same.
        """
        among_the_best = np.where(result.q >= result.value[:, None] - _EQUAL, result.policy, -1)
        favourites = np.arange(result.policy.shape[1]) == among_the_best.argmax(axis=1, keepdims=True)
        policy = np.where(result.proven[:, None], favourites, result.policy)
        return self.usual.policy(result._replace(policy=policy))

    def notes(self, result: Result, over: Array, results: Array) -> Samples:
        assert result.seat_values is not None and result.first_seat_values is not None
        own = {"seat_values": result.seat_values, "first_seat_values": result.first_seat_values, "results": results}
        return self.usual.notes(result, over, results) | own

    def __call__(self, turns: Samples) -> Array:
        """`[n, players]`, counted from each turn's mover."""
        seats = range(turns["results"].shape[1])
        targets = np.column_stack([self.usual(_as_player_0(turns, seat)) for seat in seats])
        return from_the_mover(targets, turns["to_play"])


def _as_player_0(turns: Samples, seat: int) -> Samples:
    return turns | {
        "to_play": np.zeros_like(turns["to_play"]),
        "value": turns["seat_values"][:, seat].copy(),
        "first_value": turns["first_seat_values"][:, seat].copy(),
        "outcome": np.where(turns["outcome"] == ONGOING, ONGOING, turns["results"][:, seat].astype(np.float64)),
    }


def count_wins(env: GameVectorEnv, result: Result, to_play: Array, counted: Array) -> dict[str, float]:
    """As `selfplay.count_results`. Those with the highest result share a win, and if all do, it is a draw."""
    assert result.seat_values is not None
    goes_on = env.last_outcomes[:, None] == ONGOING
    results = np.where(goes_on, result.seat_values, env.last_results)[counted]
    highest = results == results.max(axis=1, keepdims=True)
    drawn = highest.all(axis=1)
    shares = highest / highest.sum(axis=1, keepdims=True)
    wins = shares[~drawn].sum(axis=0).tolist()
    return dict(zip(SEATS, wins, strict=False)) | {"draws": int(drawn.sum())}

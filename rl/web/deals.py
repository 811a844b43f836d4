"""The games with something hidden that the server keeps. The page has only an id for one."""

import secrets
from collections import OrderedDict
from dataclasses import dataclass, field

import numpy as np

from envs.errors import UserError

KEPT_DEALS = 1000


class Refusal(UserError):
    """Its message gives nothing away, so the page may be told it."""


@dataclass
class Deal:
    id: str
    side: str
    """Which seats people take, for the whole game. Otherwise one could look at each hand in turn."""
    seed: int
    """Secret: chance and the network draw by it."""
    moves: list[int] = field(default_factory=list)
    """Secret: everyone's and chance's, counted from 1."""
    undos: int = 0
    """How many moves people have taken back, after they saw what followed."""
    changes: int = 0
    """How often people have moved or undone. A request names it, so that one which is sent twice acts once."""

    def luck(self, moves: list[int]) -> np.random.Generator:
        """It depends on the moves alone, so that undoing and playing again draws nothing anew."""
        return np.random.default_rng([self.seed, len(moves), *moves])


class Deals:
    """Those that were used last. With a `seed`, the same deals come in the same order."""

    def __init__(self, seed: int | None) -> None:
        self._seeds = np.random.default_rng(seed)
        self._kept: OrderedDict[str, Deal] = OrderedDict()

    def new(self, side: str) -> Deal:
        deal = Deal(secrets.token_hex(16), side, int.from_bytes(self._seeds.bytes(16)))
        self._kept[deal.id] = deal
        if len(self._kept) > KEPT_DEALS:
            self._kept.popitem(last=False)
        return deal

    def find(self, deal_id: str) -> Deal:
        if deal_id not in self._kept:
            raise Refusal(f"that deal is gone. The server keeps its last {KEPT_DEALS:,}, and only until it stops")
        self._kept.move_to_end(deal_id)
        return self._kept[deal_id]

"""The observation that Nought makes for a class that gives none: its state or view, encoded from one seat."""

from collections.abc import Iterator
from functools import cached_property
from random import Random
from typing import Any

from envs.adapters.rules import BrokenRule, draw_event
from envs.arrays import ONGOING
from envs.encoding.encoder import Encoder
from envs.encoding.samples import MOST_SLOTS, find_encoding
from envs.encoding.values import CannotEncode
from envs.errors import UserError
from envs.progress import part

_ADVICE = (
    "Build it from numbers, text, enums, None, tuples, lists, sets, dicts, arrays and dataclasses, "
    "or give the class an observe method."
)


class StateEncoding:
    """`rules` are `UserRules`. Without a `stored` encoding, one is found when it is first needed."""

    def __init__(self, rules: Any, slowness: int, stored: str = "") -> None:
        self.rules = rules
        self.slowness = slowness
        self.stored = stored
        self.name = "view" if rules.hidden else "state"
        self.players: int = rules.num_players

    @cached_property
    def encoder(self) -> Encoder:
        encoder = self._read() if self.stored else self._find()
        if encoder.size > MOST_SLOTS:
            raise UserError(
                f"the {self.name} of {self.rules.name} takes {encoder.size:,} numbers to encode, and the limit is "
                f"{MOST_SLOTS:,}. Leave out what never changes, or give the class board_rows or observe."
            )
        self.stored = encoder.text
        return encoder

    def observe(self, state: Any, seat: int) -> bytes:
        try:
            return self.encoder.encode(self.rules.view(state, seat), seat)
        except CannotEncode as error:
            raise BrokenRule(self._refusal(error), self.rules) from None

    def _find(self) -> Encoder:
        try:
            with part(status=f"finding how to encode the {self.name}"):
                return find_encoding(self, self.slowness)
        except CannotEncode as error:
            raise UserError(self._refusal(error)) from None

    def _read(self) -> Encoder:
        try:
            encoder = Encoder(self.stored)
        except (ValueError, TypeError, LookupError, AttributeError, RecursionError, MemoryError):
            raise UserError("the run's net.encoding is damaged, or is from a newer Nought") from None
        if encoder.players != self.players:
            raise UserError(
                f"the run's network is for {encoder.players} players, and does not fit a game for {self.players}"
            )
        return encoder

    def _refusal(self, error: CannotEncode) -> str:
        return f"the {self.name} of {self.rules.name} cannot be encoded: {error}. {_ADVICE}"

    # The rules as `Playable`.

    def play(self, random: Random, most_moves: int) -> Iterator[tuple[Any, int | None]]:
        rules = self.rules
        line: list[int] = []
        try:
            state = rules.initial()
            while True:
                mover, outcome, legal = rules.describe(state)
                yield state, mover if legal else None
                if outcome != ONGOING or len(line) >= (
                    most_moves if rules.unlimited else min(most_moves, rules.max_moves)
                ):
                    return
                # The order of the legal moves may be that of a set, which differs between processes.
                line.append(random.choice(sorted(legal)) if legal else draw_event(rules.chances(state), random))
                state = rules.step(state, line[-1])
        except BrokenRule as error:
            raise error.after(line) from error.__cause__

    def view(self, state: Any, seat: int) -> Any:
        return self.rules.view(state, seat)

    def winner(self, state: Any) -> int | None:
        outcome = self.rules.outcome(state)
        if outcome == ONGOING:
            return None
        results = list(outcome) if self.rules.scale.several else [outcome, -outcome]
        return results.index(max(results)) if results.count(max(results)) == 1 else None

"""Checking what a class's `outcome` gives: one number for player 0, or a list with a number for each player."""

import numbers
from typing import Any

import numpy as np

from envs.adapters.plain.members import Members, brief
from envs.adapters.rules import Outcome, scaled


class NotAnOutcome(Exception):
    """Its text ends a sentence that begins with the call."""


class OutcomeReader:
    """A class for two may give either form. The first game that ends shows which, and every other has to agree."""

    def __init__(self, members: Members) -> None:
        self.scale = members.scale
        self._players = members.num_players
        self._first_answer = ""
        self._assumed = False

    @property
    def form_is_known(self) -> bool:
        return self._players != 2 or self.scale.several or bool(self._first_answer)

    def assume_one_number(self) -> None:
        """For when the game's kind must be chosen. It counts only if no game has ended yet."""
        self._assumed = not self.form_is_known

    def read(self, answer: Any) -> Outcome:
        """For a finished game."""
        is_list = isinstance(answer, list | tuple) or (isinstance(answer, np.ndarray) and answer.ndim == 1)
        outcome = self._each(answer) if is_list else self._one(answer)
        if self._assumed and isinstance(outcome, tuple):
            return self._as_one_number(answer, outcome)
        if self._players == 2:
            self._keep_to_one_form(answer, is_list)
        return outcome

    def _one(self, answer: Any) -> float:
        if self._players > 2:
            raise NotAnOutcome(f"gave {brief(answer)}; with {self._players} players it should give {self._a_list()}")
        if not self._in_range(answer):
            raise NotAnOutcome(
                f"gave {brief(answer)}, which is out of range; it should be None until the end, and then "
                + self._range("player 0")
            )
        return self._result(answer)

    def _each(self, answer: Any) -> Outcome:
        if len(answer) != self._players:
            raise NotAnOutcome(
                f"gave {brief(answer)}, which has the wrong length; num_players is {self._players}, so it should give "
                + self._a_list()
            )
        for player, number in enumerate(answer):
            if not self._in_range(number):
                raise NotAnOutcome(
                    f"gave {brief(answer)}, in which {brief(number)} is out of range; it should be "
                    + self._range(f"player {player}")
                )
        results = tuple(map(self._result, answer))
        return results[0] if self._players == 1 else results

    def _as_one_number(self, answer: Any, results: tuple[float, ...]) -> float:
        """The game has been taken for one of two opposed players, which does no harm for as long as it is one."""
        if answer[0] + answer[1] != 0 or results[0] + results[1] != 0:
            raise NotAnOutcome(
                f"gave {brief(answer)}, but no game ended while Nought tried the rules at random, so it took one "
                "player's gain to be the other's loss. Let outcome end a game that has gone on for long."
            )
        return results[0]

    def _keep_to_one_form(self, answer: Any, is_list: bool) -> None:
        if not self._first_answer:
            self._first_answer = brief(answer)
            self.scale = self.scale._replace(several=is_list)
        if is_list != self.scale.several:
            raise NotAnOutcome(
                f"gave {brief(answer)}, and {self._first_answer} at the end of another game; it should give a list "
                "at every end, or one number at every end"
            )

    def _in_range(self, number: Any) -> bool:
        if not isinstance(number, numbers.Real) or isinstance(number, bool):
            return False
        if self.scale.score_range is None:
            return number in (1, 0, -1)
        low, high = self.scale.score_range
        return low <= float(number) <= high

    def _result(self, number: Any) -> float:
        if self.scale.score_range is None:
            return int(number)
        return min(max(scaled(float(number), self.scale.score_range), -1.0), 1.0)

    def _range(self, whose: str) -> str:
        if self.scale.score_range is None:
            return f"1, 0 or -1 for {whose}. For a score, add score_range = (low, high)."
        low, high = self.scale.score_range
        return f"{whose}'s score, from {low:g} to {high:g} (score_range)"

    def _a_list(self) -> str:
        return f"None until the end, and then a list of {self._players}, with a number for each player"

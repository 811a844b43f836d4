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

    def assume_one_number(self) -> None:
        """For when the game's kind must be chosen. It counts only if no game has ended yet."""
        self._assumed = not (self._first_answer or self.scale.several)

    def read(self, answer: Any) -> Outcome:
        """For a finished game."""
        is_list = isinstance(answer, list | tuple) or (isinstance(answer, np.ndarray) and answer.ndim == 1)
        outcome = self._each(answer) if is_list else self._one(answer)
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

    def _keep_to_one_form(self, answer: Any, is_list: bool) -> None:
        if self._assumed and is_list:
            raise NotAnOutcome(
                f"gave the list {brief(answer)}, but no game ended while Nought tried the rules at random, so it took "
                "them to give one number. Give player 0's result alone, or let random games end sooner."
            )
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

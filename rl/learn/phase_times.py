"""Where self-play's time goes: to the rules, to the network, or to the search around them."""

import copy
from collections import defaultdict
from collections.abc import Callable
from time import perf_counter
from typing import Any

from envs.game import Game

_RULES = ("step", "legal", "outcome", "observe", "chances", "lookahead", "step_past_forced")


class Clock:
    """Adds up seconds by phase, for one thread. A phase inside another is taken off that one's count."""

    def __init__(self) -> None:
        self._seconds: defaultdict[str, float] = defaultdict(float)
        self._phase = ""

    def timed(self, phase: str, function: Callable[..., Any]) -> Callable[..., Any]:
        def call(*arguments: Any) -> Any:
            outer = self._phase
            self._phase = phase
            began = perf_counter()
            try:
                return function(*arguments)
            finally:
                spent = perf_counter() - began
                self._seconds[phase] += spent
                self._seconds[outer] -= spent
                self._phase = outer

        return call

    def timed_rules(self, game: Game) -> Game:
        """The same game, with its calls counted as `rules_seconds`."""
        timed = copy.copy(game)
        for method in _RULES:
            setattr(timed, method, self.timed("rules_seconds", getattr(game, method)))
        return timed

    def take(self) -> dict[str, float]:
        """The seconds of each phase since the last call."""
        seconds = self._seconds
        self._seconds = defaultdict(float)
        return {phase: spent for phase, spent in seconds.items() if phase}

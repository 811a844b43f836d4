"""Judging a player from time to time while it learns. What is found reaches the curves, and never the training."""

from time import perf_counter
from typing import Any

from rl.judge.judge import Judge, Judgement
from rl.judge.schedule import Schedule
from rl.judge.time_limit import allow
from rl.players.player import Player

_HEADLINES = ("minimax/optimal_share", "minimax/mistake_rate", "minimax/exact_score", "exploitability/mean")
"""These get a second name, because the HParams page opens with the first five curves in the alphabet."""


class Monitor:
    def __init__(self, judge: Judge, schedule: Schedule) -> None:
        self.judge = judge
        self.schedule = schedule
        self.margins: dict[str, float] = {}
        """For each curve: how far the truth may be from its newest point, at 95%."""
        self._latest: Judgement | None = None

    def is_due(self, iteration: int, seconds: float) -> bool:
        """Whether to judge a run that is `seconds` old."""
        if iteration == 0 or self.schedule.is_needed(iteration, seconds):
            return True
        is_wanted = iteration % self.schedule.every == 0 and self.judge.is_ready(iteration)
        return is_wanted and self.schedule.can_afford(seconds, self.judge.least_seconds)

    def measure(self, player: Player, iteration: int, seconds: float = 0) -> dict[str, float]:
        """Points for the curves, less those of matches that ran out of time."""
        began = perf_counter()
        is_last = self.schedule.progress(iteration, seconds) >= 1
        with allow(self.schedule.limit(seconds)) as allowance:
            judgement = Judgement(iteration, is_last, self.schedule.aim(iteration, seconds), allowance)
            self.judge.measure(player, judgement)
        self.schedule.note(iteration, seconds, allowance.spent, perf_counter() - began)
        self._latest = judgement
        points = judgement.points
        self.margins |= {tag: judgement.margins.get(tag, 0) for tag in points}
        points |= {f"headline/{tag.replace('/', '_')}": points[tag] for tag in _HEADLINES if tag in points}
        if iteration:
            points["speed/judging_seconds"] = self.schedule.spent
        return points

    def verdict(self) -> str | None:
        """`Judge.verdict` on the latest `measure`. None if it found nothing in time."""
        return None if self._latest is None else self.judge.verdict(self._latest)

    def state(self) -> dict[str, Any]:
        return {"seconds": [self.schedule.spent, self.schedule.last_cost], "ladder": self.judge.state()}

    def restore(self, state: dict[str, Any]) -> None:
        self.schedule.spent, self.schedule.last_cost = map(float, state["seconds"])
        if state["ladder"]:
            self.judge.restore(state["ladder"])

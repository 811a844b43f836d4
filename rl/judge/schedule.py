"""When a run is judged, and how much a judgement may cost."""

from rl.settings.games import Config

SHARE = 0.04
"""Of the run's time, for all the judgements."""

LEAST_SECONDS = 3
"""However short the run, this much is allowed for setting up, for the last judgement, and for all the others."""

LAST_SHARE = 0.01
"""Of the run's time, for the last judgement, which gives the verdict."""

LEAST_POINTS, STAGES = 10, 12
"""A curve has at least so many points, because the run is judged at the end of each of these equal stages."""


class Schedule:
    """A run is judged at each stage, and every `judge.every` iterations as far as that can be afforded."""

    def __init__(self, config: Config) -> None:
        self.config = config
        self.spent = self.last_cost = 0.0
        """Seconds: on all judgements since the run's clock started, and on the latest."""
        self._stage = 0

    def progress(self, iteration: int, seconds: float) -> float:
        return self.config.progress(iteration, seconds) if iteration else 0.0

    def is_needed(self, iteration: int, seconds: float) -> bool:
        """Whether the curves would be too short without this point."""
        if not self.config.minutes and self.config.iterations < LEAST_POINTS:
            return False
        progress = self.progress(iteration, seconds)
        few_iterations = iteration < (STAGES + 3) * progress  # they may differ in length, and share a stage
        return int(progress * STAGES) > self._stage or few_iterations

    def can_afford(self, seconds: float, least: float) -> bool:
        """Whether a run that is `seconds` old has time for a judgement now, and for another when it ends."""
        return self.spent + 2 * self.last_cost <= max(least, SHARE * seconds)

    def aim(self, iteration: int, seconds: float) -> float:
        """The seconds that this judgement should take."""
        progress = self.progress(iteration, seconds)
        length = 60 * self.config.minutes if self.config.minutes else seconds / max(progress, 1e-9)
        if progress >= 1:
            return max(LEAST_SECONDS, LAST_SHARE * length) / 2
        return max(LEAST_SECONDS, (SHARE - LAST_SHARE) * length) / STAGES

    def limit(self, seconds: float) -> float:
        """The seconds after which a judgement's matches are abandoned."""
        return max(LEAST_SECONDS, LAST_SHARE * max(seconds, 60 * self.config.minutes))

    def note(self, iteration: int, seconds: float, cost: float, with_compiling: float) -> None:
        self._stage, self.last_cost = int(self.progress(iteration, seconds) * STAGES), cost
        self.spent += with_compiling if iteration else 0  # the first comes before the run's clock starts

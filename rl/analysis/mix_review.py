"""The review of a game with something hidden. Each move is judged from its maker's view alone, and nothing is proven.

A bluff that fails was not thereby a mistake. So a move is a *likely* mistake only if the network hardly ever makes it.
"""

from collections.abc import Sequence

from envs.arrays import Array
from envs.progress import report
from rl.analysis.mixes import mix_at
from rl.analysis.review import Better, ReviewedMove, Turn, turns_of
from rl.runs.model import Model

HARDLY_EVER = 0.02
"""Of how often the network makes its likeliest move."""


class MixReviewer:
    def __init__(self, model: Model) -> None:
        self.game = model.game
        self._player = model.player(0)

    def review(self, start: Array, moves: Sequence[int]) -> list[ReviewedMove]:
        """Of every seat's moves. A person who played must be shown only their own."""
        return [self._reviewed(turn) for turn in turns_of(self.game, start, moves)]

    def caveat(self, start: Array) -> str | None:
        return None

    def _reviewed(self, turn: Turn) -> ReviewedMove:
        report()
        mix = mix_at(self.game, self._player, turn.state)
        played = mix.probabilities[turn.action]
        usual = mix.probabilities[mix.likeliest]
        if played >= HARDLY_EVER * usual:
            return ReviewedMove(turn, mix.value, exact=False, probability=played)
        better = Better(mix.likeliest, mix.value, usual)
        return ReviewedMove(turn, mix.value, exact=False, mistake="likely", better=better, probability=played)

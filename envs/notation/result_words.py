"""The words for how a game ended, and for what a position is worth.

`results` is one row of `Game.results`: each player's result, from -1 to 1.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from envs.arrays import Array
from envs.facts import Scale
from envs.notation.seats import Seats


class ResultWords(ABC):
    """The defaults are for a game that is won or lost."""

    opinion = "rates its chances"
    """What stands between a player and its value of a position."""

    def __init__(self, scale: Scale, seats: Seats) -> None:
        self._scale = scale
        self._seats = seats

    @abstractmethod
    def ending(self, results: Array) -> str:
        """Such as `X has won`."""

    def winner(self, results: Array) -> str:
        """Such as `X wins` or `a draw`."""
        if not results.any():
            return "a draw"
        return f"{self._seats.names[results.argmax()]} wins"

    def for_person(self, results: Array, person: int) -> str:
        """The ending, as it is told to a person who played against the network."""
        return f"{self.ending(results)}."

    def of_player(self, result: float, player: int) -> str:
        """What one player did, such as `won`."""
        if result == 0:
            return "drew"
        return "won" if result > 0 else "lost"

    def verdict(self, value: float, player: int, digits: int = 4) -> str:
        """A position's exact value for a player, from -1 to 1, in the game's own units."""
        return f"{self._scale.in_units(value, player):+z.{digits}f}"

    def expected(self, score: float) -> str:
        """An expected result that is already in the game's own units."""
        return f"{score:+z.6f}"

    def as_share(self, score: float, has_draws: bool) -> str:
        """What may follow `expected`: the same figure as a share of games won."""
        draws = ", with a draw as half" if has_draws else ""
        return f", which is {(score + 1) / 2:.4%} of games won{draws}"


class Solitaire(ResultWords):
    """A puzzle for one player, with no score."""

    def ending(self, results: Array) -> str:
        return "it is solved" if results[0] > 0 else "it is not solved"


class Wins(ResultWords):
    """One player wins, or it is a draw. `winners` has what each player is then called."""

    def __init__(self, scale: Scale, seats: Seats, winners: Sequence[str]) -> None:
        super().__init__(scale, seats)
        self._winners = winners

    def ending(self, results: Array) -> str:
        if not results.any():
            return "it is a draw"
        return f"{self._winners[int(results.argmax())]} has won"

    def for_person(self, results: Array, person: int) -> str:
        if not results.any():
            return self.winner(results)
        remark = "Well played!" if results[person] > 0 else "The network beat you."
        return f"{self.winner(results)}. {remark}"


class CertainWins(Wins):
    """With no chance, every position is itself a win, a draw or a loss."""

    def verdict(self, value: float, player: int, digits: int = 4) -> str:
        if value == 0:
            return "draw"
        return "win" if value > 0 else "loss"


class SharedWins(Wins):
    """Each of several players wins, draws or loses, so a win may be a team's, or everyone's."""

    def ending(self, results: Array) -> str:
        return self._sentence(results, self._winners)

    def winner(self, results: Array) -> str:
        return self._sentence(results, self._seats.names)

    def for_person(self, results: Array, person: int) -> str:
        remark = "Well played!" if results[person] > 0 else f"You {self.of_player(results[person], person)}."
        return f"{self.winner(results)}. {remark}"

    def _sentence(self, results: Array, names: Sequence[str]) -> str:
        winners = [name for name, result in zip(names, results, strict=True) if result > 0]
        losers = [name for name, result in zip(names, results, strict=True) if result < 0]
        if len(winners) == len(names):
            return "everyone has won"
        if len(losers) == len(names):
            return "everyone has lost"
        if winners:
            return f"{_who_has(winners)} won"
        if losers:
            return f"nobody has won, and {_who_has(losers)} lost"
        return "it is a draw"


class Scores(ResultWords):
    """The game ends with a score. A solitaire needs no more than this."""

    opinion = "expects"

    def ending(self, results: Array) -> str:
        return f"the score is {self._score(results[0], 0)}, {self._out_of()}"

    def of_player(self, result: float, player: int) -> str:
        return f"scored {self._score(result, player)}"

    def expected(self, score: float) -> str:
        return f"{score:z.6f}"

    def as_share(self, score: float, has_draws: bool) -> str:
        return ""

    @property
    def _range(self) -> tuple[float, float]:
        return self._scale.score_range or (-1, 1)

    def _points(self, result: float, player: int) -> float:
        return round(self._scale.in_units(float(result), player), 9)

    def _score(self, result: float, player: int) -> str:
        return f"{self._points(result, player):zg}"

    def _out_of(self) -> str:
        low, high = self._range
        return f"out of {high:g}" if low == 0 else f"on a scale from {low:g} to {high:g}"


class OpposedScores(Scores):
    """What one player scores, the other loses. A draw is 0 or, if the scores do not pass through 0, their middle."""

    def ending(self, results: Array) -> str:
        low, high = self._range
        score = self._points(results[0], 0)
        is_margin = low < 0 < high
        lead = score if is_margin else score - (low + high) / 2
        winner = self._seats.phrases[0 if lead > 0 else 1]
        verdict = f"{winner} has won" if lead else "it is a draw"
        if is_margin:
            most = high if lead > 0 else -low
            return f"{verdict} by {abs(score):g}, out of a possible {most:g}" if lead else verdict
        if low == 0:
            return f"{verdict}, {max(score, high - score):g} to {min(score, high - score):g}, out of {high:g}"
        return f"{verdict}: {self._seats.phrases[0]}'s score is {score:zg}, {self._out_of()}"


class OwnScores(Scores):
    """Each of several players has a score, and the highest wins."""

    def ending(self, results: Array) -> str:
        scores = [self._score(result, player) for player, result in enumerate(results)]
        if len(set(scores)) == 1:
            return f"everyone has scored {scores[0]}, {self._out_of()}"
        best = scores[results.argmax()]
        winners = [name for name, score in zip(self._seats.phrases, scores, strict=True) if score == best]
        return f"{_who_has(winners)} won: the scores are {_listed(scores)}, {self._out_of()}"

    def for_person(self, results: Array, person: int) -> str:
        return f"{self.ending(results)}. You {self.of_player(results[person], person)}."


def _listed(words: Sequence[str]) -> str:
    *others, last = words
    return f"{', '.join(others)} and {last}" if others else last


def _who_has(names: Sequence[str]) -> str:
    return f"{_listed(names)} {'has' if len(names) == 1 else 'have'}"

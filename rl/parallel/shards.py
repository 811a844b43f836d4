"""Self-play divided into shards: shares of the games, each with its own search, evaluator and random stream."""

from collections import Counter, deque
from collections.abc import Sequence
from typing import Any, Protocol

from rl.learn.games import Games
from rl.learn.samples import joined
from rl.learn.selfplay import Played
from rl.parallel.plan import Plan
from rl.threads import Workers


class Shard(Games, Protocol):
    """A `SelfPlay`, or a few of them in another process."""

    def advance(self) -> Played | None: ...


class Shards:
    """A trainer's `Games`, played by several threads."""

    def __init__(self, shards: Sequence[Shard], workers: Workers) -> None:
        self.shards = shards
        self.workers = workers

    @classmethod
    def on_own_threads(cls, plans: Sequence[Plan]) -> "Shards":
        return cls([plan.start() for plan in plans], Workers(len(plans)))

    def play(self) -> Played:
        turns = Turns(self.shards)
        threads = min(self.workers.threads, len(self.shards))
        self.workers.run([turns.take for _ in range(threads)])
        return turns.result()

    def state(self) -> list[dict[str, Any]]:
        return [entry for shard in self.shards for entry in shard.state()]

    def restore(self, state: list[dict[str, Any]]) -> None:
        entries = iter(state)
        for shard in self.shards:
            shard.restore([next(entries) for _ in shard.state()])

    def stop_sharing_the_cache(self) -> None:
        for shard in self.shards:
            shard.stop_sharing_the_cache()

    def close(self) -> None:
        for shard in self.shards:
            shard.close()


class Turns:
    """One iteration of all the shards. They take turns, a move each, so that every thread has work until the end.

    Which thread makes a move changes nothing.
    """

    def __init__(self, shards: Sequence[Shard]) -> None:
        self._waiting = deque(enumerate(shards))
        self._played: dict[int, Played] = {}

    def take(self) -> None:
        """Until no shard is waiting. Any number of threads may call this at once."""
        while True:
            try:
                number, shard = self._waiting.popleft()
            except IndexError:
                return
            played = shard.advance()
            if played is None:
                self._waiting.append((number, shard))
            else:
                self._played[number] = played

    def result(self) -> Played:
        """That of all the shards, in their order."""
        played = [self._played[number] for number in sorted(self._played)]
        samples = joined([samples for samples, _ in played])
        return samples, sum((counts for _, counts in played), Counter())

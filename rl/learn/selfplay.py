"""Self-play: many games at once, in each of which the search plays every seat."""

from collections import Counter
from typing import Any

import numpy as np

from envs.arrays import ONGOING, Array
from envs.batches import play_moves
from envs.game import Game
from envs.progress import report
from envs.vector_gym import GameVectorEnv
from rl.learn.exploration import choose_moves
from rl.learn.move_lists import MoveLists
from rl.learn.phase_times import Clock
from rl.learn.samples import Samples, joined
from rl.learn.starts import Starts
from rl.learn.value_targets import TDLambda, settle
from rl.search.cache import Evaluator
from rl.search.root import Result, RootRule
from rl.search.searcher import Searcher
from rl.settings.games import SearchSettings, SelfPlaySettings

Played = tuple[Samples, Counter[str]]
"""An iteration's new samples, and its counts, by the names in `SelfPlayReport`."""


class SelfPlay:
    """`games` games that go on from one iteration to the next. A game that ends is replaced at once."""

    def __init__(
        self,
        game: Game,
        evaluate: Evaluator,
        search: SearchSettings,
        settings: SelfPlaySettings,
        games: int,
        random: np.random.Generator,
        value_target: type[TDLambda] = TDLambda,
    ) -> None:
        self.settings = settings
        self.random = random
        self.targets = value_target(settings.td_lambda, games)
        if settings.code is not None:
            self.targets = settings.code(self.targets, search, random)
        self.count_results = count_results
        if game.scale.several:
            from rl.learn.several import TargetsForEachSeat, count_wins

            self.targets = TargetsForEachSeat(self.targets)
            self.count_results = count_wins
        self.clock = Clock()
        self.game = self.clock.timed_rules(game)
        search = search.model_copy(update={"chance_events": settings.chance_events or search.chance_events})
        self.searcher = Searcher(self.game, self.clock.timed("network_seconds", evaluate), search)
        self.rule = root_rule(settings)
        self.starts = _kind_of_starts(settings)(self.game, settings, search.lookahead, random)
        self.env = GameVectorEnv(self.game, games, random=random)
        self.rows = np.arange(games)
        self.so_far = MoveLists(games, game.max_moves)
        self.waiting: list[Samples] = []
        """Turns whose value targets depend on what is still to be played."""
        self._turns: list[Samples] = []
        """Those of this iteration, an entry for each round of moves."""
        self._counts = Counter[str]()
        self._restart(np.ones(games, bool), 0)

    def play(self) -> Played:
        """One iteration: `settings.moves` moves in every game."""
        played = None
        while played is None:
            played = self.advance()
        return played

    def advance(self) -> Played | None:
        """One move in every game. The iteration's last gives its result."""
        played = self.clock.timed("search_seconds", self._advance)()
        if played is not None:
            self._counts.update(self.clock.take())
        return played

    def state(self) -> list[dict[str, Any]]:
        """A list of one, since a checkpoint has an entry for each `SelfPlay` of its run."""
        own = {
            "moves": self.so_far.moves.copy(),
            "waiting": self.waiting,
            "starts": self.starts.state(),
            "random": self.random.bit_generator.state,
        }
        return [own]

    def restore(self, state: list[dict[str, Any]]) -> None:
        [own] = state
        self.so_far.restore(own["moves"])
        self.waiting = own["waiting"]
        self.env.reset(options={"states": play_moves(self.game, self.so_far.moves)})
        self.starts.restore(own["starts"])
        self.random.bit_generator.state = own["random"]

    def stop_sharing_the_cache(self) -> None:
        """Have each search evaluate its own positions, to measure what the cache gains."""
        sharing = self.searcher
        self.searcher = Searcher(sharing.game, sharing.cache.evaluate, sharing.settings, share_cache=False)

    def close(self) -> None:
        """It holds nothing but memory."""

    def _advance(self) -> Played | None:
        if not self._turns:
            self.searcher.clear()  # the weights have changed
            self.starts.discard()
            self._counts = Counter()
        report()
        self._turns.append(self._move())
        if len(self._turns) < self.settings.moves:
            return None
        turns = joined(self.waiting + self._turns)
        samples, waiting = settle(turns, self.targets(turns))
        self.waiting = [waiting]
        self._turns = []
        return samples, self._counts

    def _move(self) -> Samples:
        """Search, choose and play one move in every game. Returns those turns, as value_targets.py describes them."""
        states = self.env.states
        result = self._search(states)
        self.starts.offer(self.so_far.moves, self.so_far.lengths, result.value - result.network_value)
        actions, strayed, stopped = choose_moves(result, self.settings, self.random)

        _, _, ended, unfinished, _ = self.env.step(actions)
        self.so_far.append(actions, self.env.last_events)
        over = ended | stopped | unfinished
        if over.any():
            self._counts.update(self.count_results(self.env, result, self.game.to_play(states), over & ~unfinished))
            self._count_endings(over, unfinished)
            moves_left = self.settings.moves - len(self._turns)
            self._restart(over, int(over.sum()) * (moves_left * 5 // 4))
        return self._as_turns(states, result, actions, over, strayed | result.proven | stopped | unfinished)

    def _as_turns(self, states: Array, result: Result, actions: Array, over: Array, cut: Array) -> Samples:
        return self.targets.notes(result, over, self.env.last_results) | {
            "observation": self.game.observe(states).reshape(len(states), -1),
            "to_play": self.game.to_play(states),
            "actions": result.actions.astype(np.int16),
            "policy": result.policy,
            "value": result.value,
            "game": self.rows,
            "outcome": self.env.last_outcomes,
            "cut": cut,
            "trained": ~np.isnan(result.network_value),
        }

    def _search(self, states: Array) -> Result:
        if not self.settings.share_searches:
            return self._search_each(states, self.rows)
        _, first, which = np.unique(self.game.keys(states), return_index=True, return_inverse=True)
        return self._search_each(states.take(first, axis=0), first).take(which)

    def _search_each(self, states: Array, games: Array) -> Result:
        evaluations_before = self.searcher.cache.evaluations
        result = self.searcher.search(states, self.rule, games, self.random)
        self._counts["simulations"] += result.simulations
        self._counts["evaluations"] += self.searcher.cache.evaluations - evaluations_before
        return result._replace(policy=self.targets.policy(result))

    def _count_endings(self, over: Array, unfinished: Array) -> None:
        self._counts.update(
            games=int(over.sum()),
            unfinished=int(unfinished.sum()),
            out_of_moves=int(self.env.last_out_of_moves.sum()),
            length=int(self.so_far.lengths[over].sum()),
        )

    def _restart(self, over: Array, expected: int) -> None:
        """Replace the games that are `over`. About `expected` will have to be in the rest of this iteration."""
        rows = np.flatnonzero(over)
        states, moves = self.starts.take(len(rows), expected)
        self.env.reset(options={"reset_mask": over, "states": states})
        self.so_far.replace(rows, moves)
        self.searcher.forget(rows)


def count_results(env: GameVectorEnv, result: Result, to_play: Array, counted: Array) -> dict[str, float]:
    """How the games of the last step ended. One that was stopped early has the result that its search expected."""
    expected = np.where(to_play == 0, result.value, -result.value)
    outcomes = np.where(env.last_outcomes == ONGOING, expected, env.last_outcomes)
    scores = env.game.scale.in_units(outcomes[counted])
    return {"first": int((scores > 0).sum()), "draws": int((scores == 0).sum()), "second": int((scores < 0).sum())}


def _kind_of_starts(settings: SelfPlaySettings) -> type[Starts]:
    if not settings.archive_share:
        return Starts
    from rl.learn.archive import StartsWithArchive

    return StartsWithArchive


def root_rule(settings: SelfPlaySettings) -> RootRule:
    return RootRule(
        settings.simulations,
        settings.uniform_share,
        settings.caution,
        settings.dirichlet_share,
        settings.dirichlet_alpha,
        settings.gumbel_noise,
        skip_forced=True,
        root_wins=settings.root_wins,
    )

"""Self-play for the record. It searches and explores as training does, but plays each game from its start to its end.

Training skips a game's random opening, and stops once the result is clear. Here every move is searched.
"""

from dataclasses import dataclass, field, replace

import numpy as np

from envs.arrays import Array
from envs.chance import roll
from envs.chance_events import NO_EVENT
from rl.learn.chance_targets import TDLambdaWithoutLuck
from rl.learn.exploration import choose_moves
from rl.learn.samples import Samples
from rl.learn.selfplay import root_rule
from rl.learn.several import TargetsForEachSeat
from rl.learn.starts import SHORT_OPENING
from rl.learn.value_targets import TDLambda
from rl.search.root import Result
from rl.search.searcher import Searcher
from rl.settings.games import SelfPlaySettings

DECIMALS = 5


@dataclass
class WholeGame:
    """`players`, `policies` and `values` have an entry for each of `moves`, which is None where chance moves."""

    opening: int
    """How many turns are played at random, if the game lasts that long."""
    moves: list[int] = field(default_factory=list)
    players: list[int | None] = field(default_factory=list)
    policies: list[dict[int, float] | None] = field(default_factory=list)
    values: list[float | None] = field(default_factory=list)
    results: list[float] | None = None
    """None if it reached the safety limit."""

    def add(self, move: int, player: int | None = None, policy: dict[int, float] | None = None) -> None:
        self.moves.append(move)
        self.players.append(player)
        self.policies.append(policy)
        self.values.append(None)  # until the game is over


class WholeGames:
    def __init__(self, searcher: Searcher, settings: SelfPlaySettings, random: np.random.Generator) -> None:
        self.searcher = searcher
        self.game = searcher.game
        facts = self.game.facts
        self.value_target = TDLambdaWithoutLuck if facts.chance or (facts.several and facts.small) else TDLambda
        self.settings = settings
        self.opening_settings = settings.model_copy(update={"random_moves": 1.0})
        self.random = random
        self.rule = replace(root_rule(settings), root_wins=True)

    def play(self, count: int) -> list[WholeGame]:
        """`count` games, side by side."""
        self.searcher.clear()
        targets = self._targets(count)
        openings = self._opening_lengths(count)
        games = [WholeGame(length) for length in openings.tolist()]
        rows = np.arange(count)
        states, over = self._let_chance_move(games, rows, self.game.initial(count))
        turns: list[Samples] = []  # as rl/learn/value_targets.py describes them
        while not over.all():
            rows = rows[~over]
            states = states[~over]
            to_play = self.game.to_play(states)
            result = self.searcher.search(states, self.rule, rows, self.random)
            result = result._replace(policy=targets.policy(result))
            actions, strayed = self._choose(result, openings[rows] > len(turns))
            places = _add_moves([games[row] for row in rows], actions, to_play, result)
            states, over = self._let_chance_move(games, rows, self.game.step(states, actions))
            turn = {
                "game": rows,
                "place": places,
                "to_play": to_play,
                "value": result.value,
                "outcome": self.game.outcome(states),
                "cut": strayed | result.proven | self.game.cut_off(states),
                "trained": ~np.isnan(result.network_value),
            }
            turns.append(turn | targets.notes(result, over, self.game.results(states)))
        if turns:
            _add_values(games, {name: np.concatenate([turn[name] for turn in turns]) for name in turns[0]}, targets)
        return games

    def _targets(self, count: int) -> TDLambda:
        """Training's own, which a `--method` may replace."""
        usual = self.value_target(self.settings.td_lambda, count)
        own = self.settings.code
        targets = usual if own is None else own(usual, self.searcher.settings, self.random)
        return TargetsForEachSeat(targets) if self.game.scale.several else targets

    def _opening_lengths(self, count: int) -> Array:
        lengths = self.random.integers(self.settings.random_opening + 1, size=count)
        lengths[self.random.random(count) < self.settings.short_openings] %= SHORT_OPENING + 1
        return lengths

    def _choose(self, result: Result, in_opening: Array) -> tuple[Array, Array]:
        """The actions, and whether each strays from good play."""
        actions, strayed, _ = choose_moves(result, self.settings, self.random)
        random_actions, _, _ = choose_moves(result, self.opening_settings, self.random)
        return np.where(in_opening, random_actions, actions), in_opening | strayed

    def _let_chance_move(self, games: list[WholeGame], rows: Array, states: Array) -> tuple[Array, Array]:
        """The states at a player's turn or the end, and which games are over. Those get their results."""
        states, events = roll(self.game, states, self.random)
        for index, column in zip(*np.nonzero(events != NO_EVENT), strict=True):
            games[rows[index]].add(int(events[index, column]))
        ended = self.game.is_over(states)
        results = self.game.results(states).astype(np.float64)
        for index in np.flatnonzero(ended):
            games[rows[index]].results = results[index].tolist()
        return states, ended | self.game.cut_off(states)


def _add_moves(games: list[WholeGame], actions: Array, to_play: Array, result: Result) -> Array:
    """A move for each game. Gives its place in that game's `moves`."""
    considered = result.actions.tolist()
    shares = result.policy.astype(np.float64).round(DECIMALS).tolist()
    for row, game in enumerate(games):
        policy = {move: share for move, share in zip(considered[row], shares[row], strict=True) if share > 0}
        game.add(int(actions[row]), int(to_play[row]), policy)
    return np.array([len(game.moves) - 1 for game in games])


def _add_values(games: list[WholeGame], turns: Samples, targets: TDLambda) -> None:
    for_movers = targets(turns).reshape(len(turns["game"]), -1)[:, 0]
    values = for_movers.astype(np.float64).clip(-1, 1).round(DECIMALS)
    for row, place, value in zip(turns["game"].tolist(), turns["place"].tolist(), values.tolist(), strict=True):
        games[row].values[place] = value

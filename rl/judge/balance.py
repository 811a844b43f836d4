"""Whether a game is fair, and what else its designer asks: how it goes from its real start, with strong players."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from envs.arrays import Array
from envs.game import Game
from envs.notation import Notation
from envs.progress import part
from rl.judge.early_leader import EarlyValues, leader_lost
from rl.judge.first_moves import WINNERS, FirstMoves
from rl.judge.intervals import mean_interval
from rl.judge.match import Match, against, play_match
from rl.judge.match_figures import mean_score, shares, summary_of
from rl.judge.move_habits import move_habits
from rl.judge.shares import fair_share, is_cooperative, standing, win_shares
from rl.judge.skill import losses_avoided
from rl.players.adjustable_player import AdjustablePlayer
from rl.players.levels import BEST_LEVEL, LEVELS, careful_chances, drawn_moves
from rl.players.mixture import Mixture
from rl.players.player import BatchPlayer, Player, random_player
from rl.players.search_player import SearchPlayer
from rl.players.strength import Strength, strength_of

RANDOM = "random moves"
WEAKER_LEVELS = (1, 3)

SKILL_OPPONENTS = 2
"""The strongest player meets so many of the weakest."""


@dataclass(frozen=True)
class Balance:
    notation: Notation
    early_values: EarlyValues
    games_vary: bool
    """By chance or by mixtures. Otherwise a game that is played again is no new evidence."""
    first_moves: FirstMoves | None
    """None where a first move has no one value: with a result for each seat, or with something hidden."""

    @property
    def game(self) -> Game:
        return self.notation.game

    def weigh(
        self, player: SearchPlayer | Mixture, best: Strength, games: int, seed: int
    ) -> tuple[dict[str, Any], Match]:
        """The report, and the games of the strongest players, which its headline is from."""
        strongest = AdjustablePlayer(player, best)
        players = _weaker_players(self.game, player, best) | strongest_player(strongest)
        matches = {}
        with part(0, 0.7):
            for number, (name, each) in enumerate(players.items()):
                with part(number / len(players), (number + 1) / len(players), name):
                    matches[name] = self.played_alike(each, games, [seed, number])
        strengths = [{"strength": name, **self._figures(match)} for name, match in matches.items()]
        *_, match = matches.values()
        report = {"games": games} | strengths[-1] | {"strengths": strengths}
        report["cooperative"] = all(map(is_cooperative, matches.values()))
        with part(0.7, 0.95, "skill"):
            report["skill"] = self._skill(players, matches, seed)
        with part():
            report["openings"] = self.first_moves.openings(strongest, match) if self.first_moves else []
            report |= move_habits(self.notation, match)
            report["early_leader"] = self._early_leader(player, match)
        return report, match

    def known(self) -> dict[str, Any]:
        """The game's exact value, if it can be had."""
        return self.first_moves.known() if self.first_moves else {}

    def played_alike(self, player: Player, games: int, seed: list[int]) -> Match:
        players = against(self.game, player, player)
        return play_match(self.game, players, games, np.random.default_rng(seed), rotate=False)

    def among(self, weaker: Player, player: Player, games: int, seed: list[int]) -> Match:
        """The `player` takes each seat equally often."""
        seats = self.game.num_players
        players = against(self.game, player, weaker)
        return play_match(self.game, players, max(games // seats, 1) * seats, np.random.default_rng(seed))

    def samples_in(self, match: Match) -> int:
        return len(match.results) if self.games_vary else summary_of(match)["distinct_games"]

    def leader_lost(self, player: SearchPlayer | Mixture, match: Match) -> Array:
        """A bool for each game that had a clear early leader. Alone or among partners, nobody leads."""
        if self.game.num_players == 1 or is_cooperative(match):
            return np.empty(0, np.bool_)
        network = AdjustablePlayer(player, Strength(0))
        return leader_lost(match, self.early_values(self.game, network, match.moves))

    def _figures(self, match: Match) -> dict[str, Any]:
        summary = summary_of(match)
        samples = self.samples_in(match)
        figures = self._winners(match, samples)
        figures["first_points"] = _share((match.verdicts() + 1) / 2, samples)
        if self.game.scale.score_range:
            figures |= mean_score(match, 1, samples)
        figures["seats"] = [self._seat(match, seat, samples) for seat in range(self.game.num_players)]
        figures["fair_share"] = fair_share(match)
        lengths = (match.moves >= 0).sum(axis=1)
        figures["distinct_games"] = summary["distinct_games"]
        figures["mean_length"] = float(lengths.mean())
        figures["shortest"] = int(lengths.min())
        figures["longest"] = int(lengths.max())
        return figures | {ending: summary[ending] for ending in ("out_of_moves", "unfinished") if ending in summary}

    def _winners(self, match: Match, samples: int) -> dict[str, Any]:
        """How often the first seat wins, how often nobody does, and how often the second does."""
        if self.game.scale.several and self.game.num_players > 1:
            wins = win_shares(match)
            ended_so = {"first": wins[:, 0], "draw": match.finished & ~wins.any(axis=1), "second": wins[:, 1]}
        else:
            ended_so = {winner: match.finished & (match.verdicts() == verdict) for winner, verdict in WINNERS.items()}
        return {winner: _share(games, samples) for winner, games in ended_so.items()}

    def _seat(self, match: Match, seat: int, samples: int) -> dict[str, Any]:
        figures = _share(win_shares(match)[:, seat], samples)
        results = match.results.astype(np.float64)
        points = np.array(mean_interval((results[:, seat] + 1) / 2, 1, samples))
        mean, *interval = self.game.scale.in_units(2 * points - 1, seat).tolist()
        key = "mean_score" if self.game.scale.score_range else "mean_result"
        return figures | {key: mean, f"{key}_interval": interval, "standing": standing(match, seat, samples)}

    def _skill(self, players: dict[str, Player], alike: dict[str, Match], seed: int) -> dict[str, Any]:
        *weaker, strongest = players
        weaker = weaker[:SKILL_OPPONENTS]
        seats = self.game.num_players
        matches = {RANDOM: alike[strongest]}  # a solitaire has no opponents to meet
        rows = []
        for number, name in enumerate(weaker if seats > 1 else []):
            with part(number / len(weaker), (number + 1) / len(weaker)):
                games = len(alike[name].results)
                matches[name] = self.among(players[name], players[strongest], games, [seed, len(players) + number])
            rows.append({"opponents": name, **shares(matches[name], seats, self.samples_in(matches[name]) / seats)})
        # With scores, to lose a little on purpose may be the best play.
        avoided = None if self.game.scale.score_range else losses_avoided(matches[RANDOM], alike[RANDOM], seats)
        return {"losses_avoided": avoided, "against": rows}

    def _early_leader(self, player: SearchPlayer | Mixture, match: Match) -> dict[str, Any] | None:
        lost = self.leader_lost(player, match)
        if not len(lost):
            return None
        seats = range(self.game.num_players)
        any_seat_loses = float(np.mean([match.verdicts(seat) < 0 for seat in seats]))
        samples = min(len(lost), self.samples_in(match))
        return {"games": len(lost), "loses": _share(lost, samples), "any_seat_loses": any_seat_loses}


def _weaker_players(game: Game, player: SearchPlayer | Mixture, best: Strength) -> dict[str, Player]:
    players = {RANDOM: random_player(game)}
    for level in WEAKER_LEVELS:
        if level < (best.level or BEST_LEVEL):
            players[f"level {level}"] = AdjustablePlayer(player, strength_of(0, best.simulations, None, level))
    return players


def strongest_player(player: AdjustablePlayer) -> dict[str, Player]:
    """At its best it plays the search's move or one about as good. Otherwise there would be just one game."""
    if player.strength.level in LEVELS:
        return {f"level {player.strength.level}": player}
    if player.mixed:
        return {"the network": player}

    def varied(states: Array, random: np.random.Generator) -> Array:
        moves = []
        for result in player.search(states):
            luck = random.random(len(result.value))
            moves.append(drawn_moves(result, careful_chances(result), luck))
        return np.concatenate(moves)

    name = f"{player.simulations:,} simulations" if player.simulations else "network alone"
    return {name: BatchPlayer(varied)}


def _share(points: Array, samples: float) -> dict[str, Any]:
    mean, *interval = mean_interval(points.astype(np.float64), 1, samples)
    return {"share": mean, "interval": interval}

"""Whether a game is fair: how it ends from its real start, when all its seats are played alike."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from envs.arrays import Array
from envs.batches import play_moves
from envs.chance import at_chance
from envs.game import Game, for_mover, replay
from envs.notation import Notation
from envs.progress import part
from rl.exact.solver import Solver
from rl.judge.intervals import mean_interval
from rl.judge.match import Match, against, play_match
from rl.judge.match_figures import Figures, summary_of
from rl.players.adjustable_player import AdjustablePlayer
from rl.players.levels import BEST_LEVEL, LEVELS, careful_chances, drawn_moves
from rl.players.past_chance import expected_values
from rl.players.player import BatchPlayer, Player, random_player
from rl.players.search_player import SearchPlayer
from rl.players.strength import Strength, strength_of

WEAKER_LEVELS = (1, 3)

MOST_OPENINGS = 256
"""First moves that nobody played are listed too, unless there are more than this."""

WINNERS = {"first": 1, "draw": 0, "second": -1}
"""With the verdict that each means for the first player."""

Line = tuple[int, ...]


@dataclass(frozen=True)
class Balance:
    solver: Solver
    notation: Notation
    measures: list[Figures]
    """What is said of each match besides who won."""
    has_dice: bool
    exact_type: type[int] | type[float]
    """That of an exact value in the report."""

    @property
    def game(self) -> Game:
        return self.solver.game

    def weigh(self, player: SearchPlayer, best: Strength, games: int, seed: int) -> tuple[dict[str, Any], Match]:
        """The report, and the games of the strongest players, which its headline is from."""
        strongest = AdjustablePlayer(player, best)
        players = _weaker_players(self.game, player, best) | _strongest_player(strongest)
        strengths: list[dict[str, Any]] = []
        for number, (name, each) in enumerate(players.items()):
            random = np.random.default_rng([seed, number])
            with part(number / len(players), (number + 1) / len(players), name):
                match = play_match(self.game, against(self.game, each, each), games, random, rotate=False)
            strengths.append({"strength": name, **self._figures(match)})
        with part():
            openings = self._openings(strongest, match)
        return {"games": games} | strengths[-1] | {"strengths": strengths, "openings": openings}, match

    def known(self) -> dict[str, Any]:
        """The game's exact value, if it can be had."""
        return {"game_value": self._exact(self.game.initial(1))[0]} if self.solver.within_reach else {}

    def _figures(self, match: Match) -> dict[str, Any]:
        """Without dice a game that is played again is no new evidence, so the sample is the distinct games."""
        summary = summary_of(match)
        verdicts = match.verdicts()
        samples = len(verdicts) if self.has_dice else summary["distinct_games"]
        figures: dict[str, Any] = {}
        for winner, verdict in WINNERS.items():
            figures[winner] = _share(match.finished & (verdicts == verdict), samples)
        figures["first_points"] = _share((verdicts + 1) / 2, samples)
        for measure in self.measures:
            figures |= measure(match, 1, samples)
        lengths = (match.moves >= 0).sum(axis=1)
        figures["distinct_games"] = summary["distinct_games"]
        figures["mean_length"] = float(lengths.mean())
        figures["shortest"] = int(lengths.min())
        figures["longest"] = int(lengths.max())
        return figures | {ending: summary[ending] for ending in ("out_of_moves", "unfinished") if ending in summary}

    def _openings(self, player: AdjustablePlayer, match: Match) -> list[dict[str, Any]]:
        """Each first move, with the rolls before it: how the games that began so ended, and what it is worth."""
        played = _first_moves(self.game, match)
        lines = _lines_to_list(self.game, played)
        if not lines:
            return []
        rows = [self._opening(line, np.array([each == line for each in played]), match) for line in lines]
        after = np.concatenate([replay(self.game, line) for line in lines])
        columns = {"value": self.game.scale.in_units(expected_values(self.game, player, after)).tolist()}
        if self.solver.within_reach:
            columns["game_value"] = self._exact(after)
        for name, values in columns.items():
            for row, value in zip(rows, values, strict=True):
                row[name] = value
        return rows

    def _opening(self, line: Line, began_so: Array, match: Match) -> dict[str, Any]:
        *rolls, move = line
        verdicts = match.verdicts()[began_so & match.finished]
        return {
            "position": self.notation.by_number(rolls),
            "move": move + 1,
            "name": self.notation.names_or_numbers(replay(self.game, rolls), [move])[0],
            "shown": self.notation.by_name(rolls),
            "games": int(began_so.sum()),
            **{winner: int((verdicts == verdict).sum()) for winner, verdict in WINNERS.items()},
        }

    def _exact(self, states: Array) -> list[float]:
        """For the first player, in the game's units."""
        values = for_mover(self.game, states, self.solver.values(states))
        return [self.exact_type(value) for value in self.game.scale.in_units(values)]


def _weaker_players(game: Game, player: SearchPlayer, best: Strength) -> dict[str, Player]:
    players = {"random moves": random_player(game)}
    for level in WEAKER_LEVELS:
        if level < (best.level or BEST_LEVEL):
            players[f"level {level}"] = AdjustablePlayer(player, strength_of(0, best.simulations, None, level))
    return players


def _strongest_player(player: AdjustablePlayer) -> dict[str, Player]:
    """At its best it plays the search's move or one about as good. Otherwise there would be just one game."""
    if player.strength.level in LEVELS:
        return {f"level {player.strength.level}": player}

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


def _lines_to_list(game: Game, played: list[Line]) -> list[Line]:
    candidates = set(played) - {()}
    legal = np.flatnonzero(game.legal(game.initial(1))[0]).tolist()
    if len(legal) <= MOST_OPENINGS:
        candidates |= {(action,) for action in legal}
    commonest = sorted(candidates, key=played.count, reverse=True)[:MOST_OPENINGS]
    return sorted(commonest)


def _first_moves(game: Game, match: Match) -> list[Line]:
    """Each game up to and including a player's first move, or nothing if chance alone played it."""
    lengths = np.zeros(len(match.moves), np.int64)
    rows = np.arange(len(match.moves))
    for ply in range(match.moves.shape[1]):
        rows = rows[match.moves[rows, ply] >= 0]
        if not len(rows):
            break
        rolling = at_chance(game, play_moves(game, match.moves[rows, :ply]))
        lengths[rows[~rolling]] = ply + 1
        rows = rows[rolling]
    return [tuple(moves[:length].tolist()) for moves, length in zip(match.moves, lengths, strict=True)]

"""One player's match against an opponent, with the proof of how good it is where the game is small enough."""

from collections.abc import Callable
from typing import Any

import numpy as np

from envs.game import Array, Board, Game, counting, for_mover
from envs.notation.labels import move_word
from envs.notation.positions import format_moves
from rl.exact import Solver, enumerate_positions
from rl.exact.table import DEFAULT_LIMIT
from rl.judge.elo import rate_match
from rl.judge.exhaustive import Examiner
from rl.judge.match import Match, play_match
from rl.judge.openings import make_openings
from rl.judge.opponents import Opponent
from rl.judge.players import SearchPlayer, each_position_once


class Arena:
    """Every player that it judges gets the same openings, and an opponent that begins with the same seed."""

    def __init__(self, solver: Solver, opponent: Opponent, games: int, seed: int) -> None:
        self.game, self.opponent, self.games, self.seed = solver.game, opponent, games, seed
        table = solver.table if solver.table or solver.is_general else enumerate_positions(self.game)
        self.examiner = None if table is None else Examiner(table)
        self.openings = None
        if not opponent.from_start:
            # Openings that give nothing away, where that is known, so that a perfect player is never handed a loss.
            fair = None if self.examiner is None else self.examiner.optimal_moves
            self.openings = make_openings(self.game, -(-games // 2), np.random.default_rng([seed, 1]), fair)
        self.facts: dict[str, Any] = {
            "opponent": opponent.name,
            "opponent_description": opponent.description,
            "exact": opponent.exact,
            "sides": _sides(self.game),
            "games": games,
            "openings": 0 if self.openings is None else len(self.openings),
        }
        if self.examiner is not None:
            self.facts["unfinished_positions"] = len(self.examiner.states)
        if table is not None or opponent.exact:
            start = self.game.initial(1)
            value = table.values[:1] if table else solver.values(start)
            self.facts["game_value"] = int(for_mover(self.game, start, value)[0])

    def judge(self, searching: SearchPlayer, on_progress: Callable[[float], None]) -> tuple[dict[str, Any], Match]:
        """The player's part of a report, and its games."""
        player, proof = each_position_once(searching), dict[str, Any]()
        moves = None if self.examiner is None else _every_move(self.examiner, searching, on_progress)
        if self.examiner is not None and moves is not None:
            player, defeat = self.examiner.as_player(moves), self.examiner.find_defeat(moves)
            proof = {"optimal_share": self.examiner.optimal_share(moves), "unbeatable": defeat is None}
            if defeat is not None:
                side, line = ("first", "second")[defeat.side], format_moves(self.game, defeat.moves)
                proof["beaten_by"] = {"side": side, "moves": line, "result": defeat.result}
        is_run = self.opponent.alone is not None
        opponent = (None if searching.rule.simulations else self.opponent.alone) or self.opponent.play
        random = np.random.default_rng(self.seed)
        match = play_match(self.game, player, opponent, self.games, random, on_progress, self.openings)
        # Neither network uses chance, so an opening that comes round again gives the same two games.
        rating = rate_match(match.results, self.facts["openings"] if is_run else np.inf)
        return match.summary() | rating | proof, match


def _every_move(examiner: Examiner, player: SearchPlayer, on_progress: Callable[[float], None]) -> Array | None:
    """The player's `moves`, as the examiner wants them. None if that takes too many searches, so nothing is proven."""
    counter, states = counting(examiner.table.game), examiner.states
    if counter is None or not player.rule.simulations:  # a network never sees the count
        return _search_all(player, states, on_progress)
    # A search that goes no more than `deepest` moves ahead does the same whenever more moves than that are left.
    deepest, cache = 0, player.searcher.cache

    def note_depth(share: float) -> None:
        nonlocal deepest
        deepest = max(deepest, int(counter.moves_played(cache.states[: cache.size]).max()))
        on_progress(share)

    player.searcher.clear()
    early = _search_all(player, counter.with_moves_played(states, np.zeros(len(states), np.int64)), note_depth)
    moves = np.tile(early.astype(np.int16), (deepest + 1, 1))
    late = [examiner.occurring(left) for left in range(1, deepest + 1)]
    if sum(map(len, late)) > DEFAULT_LIMIT:
        return None
    for row, places in enumerate(late):
        if len(places):
            counts = np.full(len(places), examiner.table.game.max_moves - row - 1)
            moves[row, places] = player(counter.with_moves_played(states[places], counts))
            on_progress((row + 1) / deepest)
    return moves


def _search_all(player: SearchPlayer, states: Array, on_progress: Callable[[float], None]) -> Array:
    parts = []
    for result in player.search(states):
        parts.append(result.moves)
        on_progress(sum(map(len, parts)) / len(states))
    return np.concatenate(parts)


def games_as_text(game: Game, match: Match) -> str:
    """A positions file. A finished game is not a position, so each line's last move is in its comment."""
    lines = [f"# {game.name}: a game per line, up to its last move"]
    for side, result, padded in zip(match.sides, match.results, match.moves, strict=True):
        *moves, last = padded[padded >= 0].tolist()
        ending = ("drew", "won", "lost")[result]
        comment = f"last move {move_word(game, last)}; {ending} as {_sides(game)[side]}"
        lines.append(f"{format_moves(game, moves)}  # {comment}")
    return "\n".join(lines) + "\n"


def _sides(game: Game) -> list[str]:
    return ["X", "O"] if isinstance(game, Board) else ["first", "second"]

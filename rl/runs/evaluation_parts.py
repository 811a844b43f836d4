"""The parts of `rl.eval`'s jobs that depend on the kind of game, all chosen here."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from envs.arrays import Array
from envs.errors import UserError
from envs.facts import Facts
from envs.game import Game, for_mover
from envs.notation import notation_for
from rl.console.messages import say
from rl.console.progress import progress_bar
from rl.exact.budget import Budget
from rl.exact.solver import Solver
from rl.judge.arena import Arena
from rl.judge.balance import Balance
from rl.judge.early_leader import values_in_one_position, values_in_own_views
from rl.judge.exploitability import ExploitabilityJudge, exploitability_judge
from rl.judge.first_moves import FirstMoves
from rl.judge.judge import Judge
from rl.judge.lines import Lines, NoLines, lines_in_listing, lines_in_table
from rl.judge.match_figures import Figures, mean_score, rating, rating_if_opposed, shares, solve_rate
from rl.judge.openings import make_openings
from rl.judge.proof_report import ReportingProofJudge
from rl.players.opponent import Opponent
from rl.players.opponent_names import Named
from rl.runs.judging_without_proof import expectation_judge

LISTING_NODES = 12_000_000
"""What listing a game for its exploitability may cost by default: 300,000 moves of quick rules in Python."""


def parts_for(game: Game, max_nodes: int | None = None) -> "EvaluationParts":
    facts = game.facts
    kind = SeatsParts if facts.several or facts.hidden else EvaluationParts
    return kind(game, facts, max_nodes)


class Listed(NamedTuple):
    """What a cross-examination needs to know of a game that has every position listed."""

    lines: Lines
    count_matters: bool


class EvaluationParts:
    usual_opponent = "minimax"
    _unlike_classic = "chance, scores or one player"

    def __init__(self, game: Game, facts: Facts, max_nodes: int | None) -> None:
        self.game = game
        self._max_nodes = max_nodes
        self.notation = notation_for(game)
        self._facts = facts
        self.games_vary = facts.chance or facts.hidden
        """Whether a network alone plays other games each time."""
        self.has_search = not facts.hidden
        self.has_opponent = self._facts.players > 1

    def check(self, vs: Any, positions: Sequence[str | Path], opponent: Named, proofs: bool) -> None:
        """Refuse what makes no sense in this game. `proofs` is whether it allows them."""
        name = self.game.name
        if opponent.kind == "exploiter" and not self._facts.hidden:
            raise UserError(f"the exploiter is for games with something hidden, and in {name} all is in sight")
        if not self.has_opponent and vs not in (None, "minimax"):
            raise UserError(f"{name} is a solitaire, so it has no opponent: leave out --vs")
        if self._max_nodes is not None and not (positions or self._facts.several or self._facts.hidden):
            raise UserError("--max-nodes is for --positions, or for listing a game with several players or views")
        if positions and not self._facts.classic:
            raise UserError(
                f"--positions counts wins, draws and losses thrown away, and {name} has {self._unlike_classic}. "
                "Leave it out to get what the player gives away in all, or give the file to rl.analyze."
            )
        if not proofs:
            self._check_nothing_exact(opponent, positions)

    def check_strength(self, simulations: int | None, seconds: float | None) -> None:
        if not self.has_search and (simulations or seconds is not None):
            raise UserError(f"{self.game.name} hides something, so nobody searches: leave out --sims and --seconds")

    def _check_nothing_exact(self, opponent: Named, positions: Sequence[str | Path]) -> None:
        """For a game that hides something from the network."""
        needs_minimax = opponent == Named("minimax") and self.has_opponent
        try:
            if positions or needs_minimax:
                self.game.refuse_hidden_information()
        except UserError as error:
            raise UserError(f"{error}\n\nA match needs nothing exact. For one, use --vs random.") from None
        say(
            f"warning: {self.game.name} hides something from the network, so nothing here is exact. "
            "A player that searches sees what is hidden."
        )

    def solve(self, solver: Solver) -> None:
        """It would do this when first asked, but with no progress to show."""
        with progress_bar("Solving"):
            solver.whole_game()

    def _exact_judge(self, solver: Solver, opponent: Opponent) -> Judge:
        """One that finds nothing, if the game is too large."""
        if (expected := solver.whole_game()) is not None:
            return expectation_judge(expected, self._facts)
        if (table := solver.full_table()) is not None:
            return ReportingProofJudge(table)
        judge = Judge()
        if opponent.exact:
            start = self.game.initial(1)
            judge.known["game_value"] = int(for_mover(self.game, start, solver.values(start))[0])
        return judge

    def best_reply_judge(self) -> Judge:
        """One that finds nothing, if the game is too large or its views forget."""
        nodes = self._listing_nodes()
        with progress_bar("Listing the game"):
            judge = exploitability_judge(self.game, self._facts, Budget(nodes))
        if judge is None and not self._facts.hidden:
            say(f"The game is too large to list in {nodes:,} nodes, so nothing is exact. --max-nodes N tries longer.")
        return judge or Judge()

    def _listing_nodes(self) -> int | None:
        """Random games tell at once that a tree of views is too large. Where lines meet, only listing them can."""
        if self._max_nodes is None and not self._facts.hidden:
            return LISTING_NODES // self._facts.slowness
        return self._max_nodes

    def arena(self, solver: Solver | None, opponent: Opponent, games: int, seed: int) -> Arena:
        """With no `solver`, nothing in it is exact."""
        exact = Judge() if solver is None else self._exact_judge(solver, opponent)
        openings: Array | None = None
        if not (opponent.from_start or self.games_vary):
            # Openings that give nothing away, where that is known, so that a perfect player is never handed a loss.
            random = np.random.default_rng([seed, 1])
            openings = make_openings(self.game, math.ceil(games / self.game.num_players), random, exact.best_moves)
        return Arena(self.game, exact, self._measures(), opponent, games, seed, openings, self._facts.chance)

    def listed(self, solver: Solver, exact: Judge) -> Listed | None:
        """None if the game is too large."""
        if (expected := solver.whole_game()) is not None:
            return Listed(lines_in_listing(expected.listing), count_matters=expected.listing.positions is not None)
        if (table := solver.full_table()) is not None:
            return Listed(lines_in_table(table), table.counted)
        return None

    def _measures(self) -> list[Figures]:
        if not self.has_opponent:
            return [mean_score if self._facts.scores else solve_rate]
        return [rating, mean_score] if self._facts.scores else [rating]

    def balance(self, solver: Solver | None) -> Balance:
        """With no `solver`, it says nothing of first moves."""
        exact_type = int if self._facts.classic else float
        first_moves = None if solver is None else FirstMoves(solver, self.notation, exact_type)
        return Balance(self.notation, values_in_one_position, self.games_vary, first_moves)

    def setting(self, arena: Arena) -> dict[str, Any]:
        """What a report says of the match and of the game."""
        setting = {
            "opponent": arena.opponent.name,
            "opponent_description": arena.opponent.description,
            "exact": arena.opponent.exact,
            "sides": list(self.notation.seats.sides),
            "games": arena.games,
            "openings": 0 if arena.openings is None else len(arena.openings),
        }
        kind = {} if self._facts.classic else self.kind()
        return setting | kind | self.move_limit() | arena.exact.known

    def write_out_defeat(self, figures: dict[str, Any]) -> None:
        """Give the game that beats a player, if its `figures` have one, as people write games."""
        if defeat := figures.get("beaten_by"):
            moves = defeat["moves"]
            defeat["moves"] = self.notation.by_number(moves)
            defeat |= self.notation.line_fields(moves)

    def kind(self) -> dict[str, Any]:
        kind: dict[str, Any] = {"players": self._facts.players, "chance": self._facts.chance}
        if self.game.scale.score_range:
            kind["score_range"] = list(self.game.scale.score_range)
        return kind

    def move_limit(self) -> dict[str, int]:
        return {"move_limit": self.game.max_moves} if self._facts.adapted else {}


class SeatsParts(EvaluationParts):
    """For a game in which each seat has its own result or its own view. It has no minimax."""

    usual_opponent = "random"
    _unlike_classic = "no minimax, as each seat has its own result or view"

    def solve(self, solver: Solver) -> None:
        return

    def _exact_judge(self, solver: Solver, opponent: Opponent) -> Judge:
        return self.best_reply_judge()

    def listed(self, solver: Solver, exact: Judge) -> Listed | None:
        return Listed(NoLines(), self._facts.ends_by_count) if isinstance(exact, ExploitabilityJudge) else None

    def _measures(self) -> list[Figures]:
        if not self.has_opponent:
            return super()._measures()
        return [shares] if self._facts.scores else [shares, rating_if_opposed]

    def balance(self, solver: Solver | None) -> Balance:
        early_values = values_in_own_views if self._facts.hidden else values_in_one_position
        return Balance(self.notation, early_values, self.games_vary, first_moves=None)

    def kind(self) -> dict[str, Any]:
        return super().kind() | {"several": self._facts.several, "hidden": self._facts.hidden}

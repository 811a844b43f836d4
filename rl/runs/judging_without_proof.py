"""Setting up the judges of a game that has no table to prove things by.

`by_suite` and `by_expectation` give an exact judge, which finds nothing if the game is too hard for it, and whether
it makes a ladder needless.
"""

from envs.facts import Facts
from envs.game import Game
from envs.notation import notation_for
from envs.progress import watching
from rl.exact.choice import solver_with
from rl.exact.expected_table import ExpectedTable
from rl.exact.games import book
from rl.exact.solver import Solver
from rl.judge.exactly import Exactly
from rl.judge.expectation import BestScoreJudge, ExpectationJudge, SolveRateJudge
from rl.judge.exploitability import exploitability_judge, training_budget
from rl.judge.generated_suite import generate_suite
from rl.judge.judge import Judge
from rl.judge.ladder import Ladder, LadderJudge, Snapshots
from rl.judge.sampled import Sampling
from rl.judge.score_measures import MeanScore, SolveRate
from rl.judge.seats_judge import SeatsJudge, Shares
from rl.judge.solitaire import SolitaireJudge
from rl.judge.suite import SuiteJudge
from rl.judge.time_limit import Allowance, OutOfTime
from rl.settings.games import Config

EXPECTED_DECISIONS = 30_000
"""With chance, scores or one player, each minute of a run pays for exact curves over so many decisions in Python."""


def without_table(game: Game, facts: Facts, config: Config, allowance: Allowance) -> Exactly:
    """A suite. With chance, scores or one player an expectation, and with several or hidden cards a best reply."""
    if facts.several or facts.hidden:
        judge = exploitability_judge(game, facts, training_budget(facts, config.minutes))
        return Exactly(judge or Judge())
    solver = solver_with(None, game, facts, use_book=False)
    set_up = by_suite if facts.classic else by_expectation
    try:
        judge, is_enough = set_up(solver, facts, config, allowance)
    except OutOfTime:
        return Exactly(solver=solver)
    return Exactly(judge, solver, is_enough)


def by_suite(solver: Solver, facts: Facts, config: Config, allowance: Allowance) -> tuple[Judge, bool]:
    with watching(allowance.enforce):
        suite = generate_suite(solver, config.judge.positions)
    # Past the solver's reach, the positions that it can solve are endgames, which say little about a whole game.
    is_enough = (not solver.is_general and solver.within_reach) or solver.game.name == book.GAME
    return Judge() if suite is None else SuiteJudge(suite), is_enough


def by_expectation(solver: Solver, facts: Facts, config: Config, allowance: Allowance) -> tuple[Judge, bool]:
    """Only if the run can afford to be judged on the whole game."""
    table = None
    if facts.small:
        table = solver.whole_game()
    elif facts.slowness == 1:
        speed = 1 if facts.in_python else 4
        with watching(allowance.enforce):
            table = solver.whole_game(int(EXPECTED_DECISIONS * max(config.minutes, 1) * speed))
    if table is None:
        return Judge(), False
    return expectation_judge(table, facts, config.judge.positions), True


def by_games(game: Game, facts: Facts, sampling: Sampling, exact: Judge, snapshots: Snapshots | None) -> Judge:
    """For a game of which the `exact` judge says too little."""
    if facts.players == 1:
        measure = MeanScore() if facts.scores else SolveRate()
        return SolitaireJudge(game, sampling._replace(measures=[measure]), exact)
    if facts.several or facts.hidden:
        shares = Shares(notation_for(game).seats.sides, facts.scores)
        return SeatsJudge(game, sampling, exact, shares, snapshots, games_vary=facts.chance or facts.hidden)
    if facts.scores:
        sampling = sampling._replace(measures=[*sampling.measures, MeanScore()])
    ladder = Ladder(game, snapshots, greedy_is_zero=facts.lookahead, has_dice=facts.chance)
    return LadderJudge(game, sampling, exact, ladder)


def expectation_judge(table: ExpectedTable, facts: Facts, positions: int = 0) -> Judge:
    if facts.players > 1:
        return ExpectationJudge(table, positions)
    return BestScoreJudge(table, positions) if facts.scores else SolveRateJudge(table, positions)

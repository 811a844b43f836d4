"""Choosing the judges of a function that someone else's loop trains."""

from rl.judge.exactly import Exactly
from rl.judge.expectation import ExpectationJudge
from rl.judge.exploitability import ExploitabilityJudge
from rl.judge.judge import Judge
from rl.judge.lines import NoLines, lines_in_listing, lines_in_table
from rl.judge.monitor import Monitor
from rl.judge.proof import ProofJudge
from rl.judge.sampled import SampledJudge
from rl.judge.schedule import Schedule
from rl.judge.tracked import AgainstBestReply, InEveryPosition, InSuite
from rl.players.function_player import FunctionPlayer
from rl.runs.exactness import allows_proofs
from rl.runs.judging import sampling_for, set_up_exactly
from rl.runs.judging_without_proof import by_games
from rl.settings.games import Config

MATCH_SECONDS = 60
"""After this long, the matches of one judgement are abandoned."""


class OnDemand(Schedule):
    """The user's loop says when to judge, and its clock stands still meanwhile. So every judgement is a full one."""

    def progress(self, iteration: int, seconds: float) -> float:
        return 1.0

    def aim(self, iteration: int, seconds: float) -> float:
        return MATCH_SECONDS / 10

    def limit(self, seconds: float) -> float:
        return MATCH_SECONDS


def monitor_for(function: FunctionPlayer, seed: int) -> Monitor:
    """It has the judges that a run of the same game would have, with the default settings."""
    game = function.game
    facts = game.facts
    config = Config(seed=seed)
    exactly = set_up_exactly(game, facts, config) if allows_proofs(game) else Exactly()
    exact = _asking(function, exactly)
    sampling = sampling_for(facts, config)._replace(needs_trial=True)  # nothing is known of the function's pace
    judge: Judge
    if exactly.is_enough and facts.classic:
        judge = SampledJudge(game, sampling, exact)
    else:
        judge = by_games(game, facts, sampling, exact, snapshots=None)
    return Monitor(judge, OnDemand(config, every=1))


def _asking(function: FunctionPlayer, exactly: Exactly) -> Judge:
    judge = exactly.judge
    if isinstance(judge, ProofJudge):
        return InEveryPosition(judge, function, lines_in_table(judge.examiner.table))
    if isinstance(judge, ExpectationJudge):
        return AgainstBestReply(judge, function, lines_in_listing(judge.table.listing))
    if isinstance(judge, ExploitabilityJudge):
        return AgainstBestReply(judge, function, NoLines())
    return InSuite(judge, function)

"""Choosing how a game is judged. Each part is imported where it is chosen, so that a run loads only its own."""

from envs.facts import Facts
from envs.game import Game
from envs.progress import watching
from rl.exact.budget import Budget
from rl.exact.table import PositionTable, table_if_small
from rl.judge.exactly import Exactly
from rl.judge.judge import Judge
from rl.judge.measures import WinRates
from rl.judge.proof import ProofJudge
from rl.judge.sampled import SampledJudge, Sampling
from rl.judge.schedule import LAST_SHARE, LEAST_SECONDS, SHARE
from rl.judge.time_limit import Allowance, allow
from rl.players.network_in_training import NetworkInTraining
from rl.settings.games import Config

SETUP_SECONDS = 60
ADAPTED_SETUP_SECONDS = 10
"""Both are for setting up, where the budget is in iterations and so says nothing of the time."""

FEWEST_COMPILED_GAMES = 20
"""With compiled rules, a match of fewer games than this is hardly any quicker."""


def set_up_exactly(game: Game, facts: Facts, config: Config) -> Exactly:
    """A proof, if the game is small and has two sides."""
    with allow(_setup_seconds(facts, config.minutes)) as allowance:
        table = _table(game, facts, allowance) if facts.classic else None
        if table is not None:
            return Exactly(ProofJudge(table), is_enough=True, has_table=True)
        from rl.runs.judging_without_proof import without_table

        return without_table(game, facts, config, allowance)
    return Exactly()  # the time ran out


def training_judge(game: Game, facts: Facts, config: Config, exactly: Exactly, network: NetworkInTraining) -> Judge:
    """What is exact, and then as many games as it leaves a need for."""
    sampling = sampling_for(facts, config)
    if exactly.is_enough:
        return SampledJudge(game, sampling, exactly.judge) if facts.classic else exactly.judge
    from rl.players.network_snapshots import NetworkSnapshots
    from rl.runs.judging_without_proof import by_games

    return by_games(game, facts, sampling, exactly.judge, NetworkSnapshots(network))


def sampling_for(facts: Facts, config: Config) -> Sampling:
    fewest_games = 2 if facts.in_python or facts.slowness > 1 else FEWEST_COMPILED_GAMES
    return Sampling([WinRates()], config.seed, config.judge.games, fewest_games, facts.in_python)


def _setup_seconds(facts: Facts, minutes: float) -> float:
    """Training waits for the judge, so listing someone else's rules, which seldom ends well, gets little time."""
    if not minutes:
        return ADAPTED_SETUP_SECONDS if facts.adapted else SETUP_SECONDS
    share = LAST_SHARE if facts.adapted else SHARE
    return max(LEAST_SECONDS, share * 60 * minutes)


def _table(game: Game, facts: Facts, allowance: Allowance) -> PositionTable | None:
    """A game that was too large to survey may take minutes to list, so the allowance can end that."""
    if facts.small or not facts.adapted:
        return table_if_small(game, facts)
    with watching(allowance.enforce):
        return table_if_small(game, facts, budget=None if facts.slowness == 1 else Budget(0))

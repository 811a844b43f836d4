"""What to say when a run ends: where its time went, and whether it has anything left to gain."""

from collections.abc import Mapping

PHASES = ("rules", "network", "search", "learning")

NOTHING_GIVEN_AWAY = 5e-5
"""A share of the range of results that the verdict shows as 0.00%."""


def has_nothing_to_gain(judged: Mapping[str, float]) -> bool:
    """Whether an exact judge found no fault in the network. A run's last judgement is never of a sample."""
    given_away = judged.get("minimax/given_away", judged.get("exploitability/mean", 1))
    return judged.get("minimax/optimal_share") == 1 or given_away < NOTHING_GIVEN_AWAY


def time_spent(seconds: Mapping[str, float], searches: bool = True) -> str:
    total = sum(seconds[phase] for phase in PHASES)
    shares = ", ".join(f"{phase} {seconds[phase] / total:.0%}" for phase in PHASES)
    return f"Time: {shares if searches else shares.replace('search', 'sampling')}."

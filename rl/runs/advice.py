"""What to say when a run ends: where its time went, and what would help most."""

from collections.abc import Mapping

from rl.nets.hardware import usable_cores
from rl.settings.games import Config

PHASES = ("rules", "network", "search", "learning")

NOTHING_GIVEN_AWAY = 5e-5
"""A share of the range of results that the verdict shows as 0.00%."""


def has_nothing_to_gain(judged: Mapping[str, float]) -> bool:
    """Whether an exact judge found no fault in the network. A run's last judgement is never of a sample."""
    given_away = judged.get("minimax/given_away", judged.get("exploitability/mean", 1))
    return judged.get("minimax/optimal_share") == 1 or given_away < NOTHING_GIVEN_AWAY


def time_spent(seconds: Mapping[str, float]) -> str:
    total = sum(seconds[phase] for phase in PHASES)
    return "Time: " + ", ".join(f"{phase} {seconds[phase] / total:.0%}" for phase in PHASES) + "."


def best_change(config: Config, seconds: Mapping[str, float], minutes: float, could_compile: bool) -> str:
    """The one change that would help most, in a sentence. `could_compile` is said of the rules."""
    largest = max(PHASES, key=seconds.__getitem__)
    if largest == "rules" and could_compile:
        change = "make the rules faster. With compiled = True they usually are many times over"
    elif config.threads < usable_cores() and config.minutes:
        change = f"use every core, with --threads {usable_cores()}"
    elif largest in ("network", "learning") and config.net.width > 256 and not config.net.custom:
        change = f"use a smaller network, with --set net.width={config.net.width // 2}"
    else:
        change = f"train for longer, with --minutes {max(1, round(4 * minutes))}"
    return f"To get further, {change}."

"""What to change in a run that has more to learn."""

from collections.abc import Mapping

from rl.nets.hardware import usable_cores
from rl.runs.advice import PHASES
from rl.settings.games import Config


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

"""What to change in a run that has more to learn."""

from collections.abc import Mapping

from rl.nets.hardware import usable_cores
from rl.runs.advice import PHASES
from rl.settings.games import Config

LONG_RUN = 60
"""In minutes x threads. Such a run has time to fill a wide network, and its budget may have picked one."""


def best_change(config: Config, seconds: Mapping[str, float], minutes: float, could_compile: bool) -> str:
    """The one change that would help most, in a sentence. `could_compile` is said of the rules."""
    largest = max(PHASES, key=seconds.__getitem__)
    is_too_wide = config.net.width > 256 and not config.net.custom and minutes * config.threads < LONG_RUN
    if largest == "rules" and could_compile:
        change = "make the rules faster. With compiled = True they usually are many times over"
    elif config.threads < usable_cores() and config.minutes:
        change = f"use every core, with --threads {usable_cores()}"
    elif largest in ("network", "learning") and is_too_wide:
        change = f"use a smaller network, with --set net.width={config.net.width // 2}"
    else:
        change = f"train for longer, with --minutes {max(1, round(4 * minutes))}"
    return f"To get further, {change}."

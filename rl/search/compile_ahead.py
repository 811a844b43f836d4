"""Compiling the search in a second process, while the first loads torch and compiles the network's kernels.

The two share nothing but the cache on disk. If the second fails, the first compiles what is missing when it needs it.
"""

from functools import cache
from typing import Any

from envs.jit import awaits_compiling
from rl.search.parts import NoChance, TwoSides, simulation_kernel
from rl.search.puct import PuctChoice


@cache
def start() -> Any:
    """A `Compiler`: once, and only if the search is not in the cache."""
    if not awaits_compiling(simulation_kernel(PuctChoice.__name__, NoChance.__name__, TwoSides.__name__)):
        return None
    from rl.search.compiler import Compiler

    return Compiler()


def finish() -> None:
    """Wait for what `start` began."""
    if compiler := start():
        compiler.wait()

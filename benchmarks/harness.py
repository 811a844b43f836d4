"""Running commands for the benchmarks, and printing their figures. Linux only."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from typing import NamedTuple

PEER_PYTHON = Path(__file__).parents[1] / ".venv-bench" / "bin" / "python"


class Usage(NamedTuple):
    seconds: float
    megabytes: float
    output: str


def launch(*arguments, python=sys.executable, core=None, **environment):
    """`core` pins the process to that one of the cores that this one may use."""
    cores = sorted(os.sched_getaffinity(0))
    return subprocess.Popen(
        [python, *map(str, arguments)],
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        text=True,
        env=os.environ | environment,
        preexec_fn=None if core is None else lambda: os.sched_setaffinity(0, [cores[core]]),
    )


def measure(*arguments, **options):
    began = time.perf_counter()
    with launch(*arguments, **options) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"failed: {' '.join(map(str, process.args))}")
    return Usage(time.perf_counter() - began, usage.ru_maxrss * 1024 / 1e6, output)


def answer(*arguments, **options):
    return json.loads(measure(*arguments, **options).output)


def peer(name, *arguments):
    """A peer's JSON answer, on one core."""
    return answer("-I", Path(__file__).with_name(f"peer_{name}.py"), *arguments, python=PEER_PYTHON, core=0)


def spread(values, form=",.0f"):
    return f"{median(values):{form}} ({min(values):{form}} to {max(values):{form}})"


def figure(name, value):
    print(f"  {name}: {value:.3g}", flush=True)


def run_parts(parts):
    """Run the parts that the command line names, or all."""
    by_name = {part.__name__: part for part in parts}
    for name in sys.argv[1:] or by_name:
        if name not in by_name:
            sys.exit(f"the parts are: {', '.join(by_name)}")
        print(by_name[name].__doc__, flush=True)
        by_name[name]()

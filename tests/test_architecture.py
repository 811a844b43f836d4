"""What keeps the core short to read. The layers are in .importlinter."""

import graphlib
import re
import subprocess
import sys
from pathlib import Path

import grimp
import pytest

from tests.runs import ROOT

TRAIN_AND_LIST = """
import sys
from rl import train

train.main(["--run-dir", sys.argv[1]])
for name, module in list(sys.modules.items()):
    if name.partition(".")[0] in ("envs", "rl"):
        print("imported", module.__file__)
"""

QUESTION = re.compile(r"(?<!envs)\.facts\b|\b(isinstance|hasattr|getattr)\((\w+\.)*_?(game|board)\b")


@pytest.mark.slow
@pytest.mark.usefixtures("tictactoe_run")  # a machine's first run also imports what compiles the kernels
def test_training_tictactoe_imports_at_most_9000_lines(tmp_path):
    command = [sys.executable, "-c", TRAIN_AND_LIST, tmp_path / "run"]
    output = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True).stdout
    files = [Path(file) for file in re.findall(r"^imported (.*)$", output, re.MULTILINE)]
    assert ROOT / "rl" / "learn" / "trainer.py" in files
    assert sum(len(file.read_bytes().splitlines()) for file in files) <= 9000


def test_the_kind_of_game_is_asked_for_in_at_most_50_places():
    files = [*(ROOT / "envs").rglob("*.py"), *(ROOT / "rl").rglob("*.py")]
    assert 0 < sum(len(QUESTION.findall(file.read_text(encoding="utf-8"))) for file in files) <= 50


def test_no_files_import_each_other():
    graph = grimp.build_graph("envs", "rl", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    order = list(graphlib.TopologicalSorter(imports).static_order())
    assert order.index("envs.game") < order.index("rl.train")

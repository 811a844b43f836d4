"""What the page of a user's class holds, and what is refused. tests/rl/web/ plays on such pages."""

import json
import re
import sys

import pytest

from envs.errors import UserError
from rl.exporters import PageOptions, export_model
from rl.exporters.class_page import python_part
from rl.exporters.class_page.rule_files import RuleFiles
from tests.tabletop import Coins
from tests.untrained import untrained

pytestmark = pytest.mark.usefixtures("brief_checks", "forgotten_imports")

COUNT = """
class Count:
    num_actions = 2

    def initial(self):
        return 0

    def to_play(self, total):
        return total // 100 % 2

    def legal(self, total):
        return [0, 1]

    def step(self, total, move):
        return total + 101 + move

    def outcome(self, total):
        return 1 - 2 * (total % 2) if total % 100 >= goal() else None

    def observe(self, total):
        return [total % 100]
"""


@pytest.fixture
def forgotten_imports(monkeypatch):
    """The folders and modules of one test's rules are not there for the next."""
    monkeypatch.setattr(sys, "path", [*sys.path])
    yield
    for name in [name for name in sys.modules if name.startswith("own_")]:
        del sys.modules[name]


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder / next(iter(files))


def files_of(folder, files):
    found = RuleFiles(folder)
    found.add_file(write(folder, files))
    return set(found.sources)


def export(folder, files, runtime=None):
    spec = f"{write(folder, files)}:Count"
    model = untrained(spec, net_kind="mlp")
    return export_model(model, folder / "game.html", page_options=PageOptions(spec, runtime)).page


def test_all_that_the_rules_import_is_found_and_nothing_else(tmp_path):
    needed = {
        "game.py": "import own_top\ndef late():\n    from own_cards import deck, NAME\n    import own_bare.inner",
        "own_top.py": "import json, importlib\nimportlib.import_module('own_called')",
        "own_called.py": "try:\n    import numpy\nexcept ImportError:\n    pass",
        "own_cards/__init__.py": "NAME = 1",
        "own_cards/deck.py": "from . import suits\nif __name__ == '__main__':\n    import own_script, torch",
        "own_cards/suits.py": "from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    import numpy",
        "own_bare/inner.py": "",
    }
    others = dict.fromkeys(["own_script.py", "own_cards/unused.py", "secret.txt"], "")
    assert files_of(tmp_path, needed | others) == set(needed)


@pytest.mark.parametrize("module", ["numpy", "numba", "tkinter", "rl.api", "own_absent"])
def test_a_module_that_the_page_lacks_is_refused_by_name(tmp_path, module):
    with pytest.raises(UserError, match=rf"import {module} \(own_helper.py, line 2\), which a page lacks"):
        files_of(tmp_path, {"game.py": "import own_helper", "own_helper.py": f"def late():\n    import {module}"})


@pytest.mark.slow
def test_the_page_holds_the_rules_files_even_of_a_computed_import_and_no_path(tmp_path, monkeypatch):
    monkeypatch.setattr(python_part, "LINES_FOR_A_MOVE", 5000)
    files = {
        "count.py": f"def goal():\n    return __import__('own_' + 'goal').GOAL\n{COUNT}",
        "own_goal.py": "GOAL = 5  # the published rule",
        "own_notes.py": "# private",
    }
    page = export(tmp_path, files)
    assert page.rule_files == ["count.py", "own_goal.py"]
    assert "the published rule" in page.text and "# private" not in page.text
    assert str(tmp_path) not in page.text and sys.prefix not in page.text
    assert 5000 / 1000 < page.simulations < 5000 / 20  # a position takes dozens of lines
    assert json.loads(re.search(r"const MODEL = (.*);", page.text)[1])["sims"] == page.simulations


@pytest.mark.slow
def test_rules_that_read_a_data_file_are_refused_by_its_name(tmp_path):
    table = write(tmp_path, {"goal.txt": "5"})
    source = f"from pathlib import Path\nGOAL = int(Path({str(table)!r}).read_text())\ngoal = lambda: GOAL\n{COUNT}"
    with pytest.raises(UserError, match="the rules read the file goal.txt"):
        export(tmp_path, {"count.py": source})
    assert not (tmp_path / "game.html").exists()


def test_a_runtime_that_is_not_the_pinned_one_is_refused(tmp_path):
    files = {"count.py": f"goal = lambda: 5\n{COUNT}"}
    with pytest.raises(UserError, match="it has no pyodide.mjs. Run `npm install pyodide@314.0.8`"):
        export(tmp_path, files, runtime=tmp_path)
    with pytest.raises(UserError, match="pyodide.mjs is not that file of Pyodide 314.0.8"):
        export(tmp_path, files | {"pyodide.mjs": "export {};"}, runtime=tmp_path)


def test_an_instance_that_a_page_cannot_make_again_is_refused(tmp_path):
    with pytest.raises(UserError, match="cannot tell how this one was made"):
        export_model(untrained(Coins(coins=(1, 2, 3)), net_kind="mlp"), tmp_path / "game.html")

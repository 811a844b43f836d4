"""The code in the guides runs as it is printed, on a tiny budget."""

import re
import shlex
import sys

import pytest

from rl.runs import presets
from tests.runs import ROOT

TINY = {"iterations": 1, "selfplay.games": 16, "selfplay.moves": 2, "judge.every": 0, "judge.simulations": 4}


def blocks(page):
    return re.findall(r"```(python|sh)\n(.*?)```", (ROOT / "docs" / page).read_text(encoding="utf-8"), re.DOTALL)


@pytest.mark.parametrize(("page", "least"), [("your-game.md", 9), ("api.md", 5), ("export.md", 2)])
def test_every_block_runs(command, monkeypatch, tmp_path, page, least):
    read = presets.read_toml
    monkeypatch.setattr(presets, "read_toml", lambda path: read(path) | TINY)
    monkeypatch.setattr(sys, "path", [*sys.path, str(ROOT / "examples")])
    assert len(blocks(page)) >= least
    names = {}
    for language, code in blocks(page):
        if language == "sh":
            for line in code.splitlines():
                result = command(*shlex.split(line.replace(" --minutes 10", ""))[2:])
                assert result.returncode == 0, result.stderr
        elif file := re.match(r"# (\w+\.py)\n", code):
            assert code[file.end() :] == (ROOT / "examples" / file[1]).read_text(encoding="utf-8")
            (tmp_path / file[1]).write_text(code, encoding="utf-8")
        else:
            exec(code, names)

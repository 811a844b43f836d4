"""Running a page's Python once at export, so that what would fail for a playtester is refused at once."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from envs.errors import UserError
from rl.exporters.class_page.rule_files import RuleFiles, lacking
from rl.exporters.inside.description import Description

_PROGRAM = "rl.exporters.inside.rehearse"


def rehearse(own: dict[str, str], files: RuleFiles, description: Description, games: list[Any]) -> float:
    """Gives the lines of Python that a position costs. Adds to `files` any that the rules import by a computed name."""
    while True:
        report = _run(own, files.sources, {"description": description._asdict(), "games": games})
        if report["data_files"]:
            raise UserError(
                f"the rules read the file {report['data_files'][0]}, and a page holds no file but their Python. "
                "Put what it says into a .py file, and import that"
            )
        if "error" not in report:
            return report["lines"]
        if not report["missing"]:
            raise UserError(f"with only the files that a page holds, {report['error']}")
        count = len(files.sources)
        files.add_module(report["missing"])
        if len(files.sources) == count:
            raise lacking(report["missing"], "as they run")


def _run(own: dict[str, str], users: dict[str, str], given: dict[str, Any]) -> dict[str, Any]:
    # With -S there are no installed packages. The seed fixes the order of sets, and so the count of lines.
    command = [sys.executable, "-S", "-B", "-m", _PROGRAM]
    environment = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
    environment |= {"PYTHONHASHSEED": "0", "PYTHONUTF8": "1"}
    with tempfile.TemporaryDirectory() as name:
        page = Path(name).resolve()
        folder = page / "rules"
        _write(page, own)
        _write(folder, users)
        done = subprocess.run(
            [*command, folder], input=json.dumps(given).encode(), capture_output=True, cwd=page, env=environment
        )
        if done.returncode != 0:
            raise UserError(f"the rules stopped when tried for a page:\n{done.stderr.decode(errors='replace')[-2000:]}")
        report = json.loads(folder.with_suffix(".json").read_bytes())
    if "error" in report:
        report["error"] = report["error"].replace(f"{folder}{os.sep}", "")
    return report


def _write(folder: Path, sources: dict[str, str]) -> None:
    for place, source in sources.items():
        (folder / place).parent.mkdir(parents=True, exist_ok=True)
        (folder / place).write_text(source, encoding="utf-8")

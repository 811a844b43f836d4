"""Trying a page's Python before the page is written: in a process of its own, with the page's files and no package.

It is given the folder of the user's files. It reads `{description, games}`, and writes its report beside that folder.
"""

import json
import os
import sys
import traceback
from pathlib import Path
from typing import Any

from rl.exporters.inside.start import numpy_in_name_only
from rl.exporters.inside.work import lines_run


class DataFiles:
    """An audit hook, which notes each file that is read and is neither Python's own nor the page's code."""

    def __init__(self, page: Path) -> None:
        self.read: list[str] = []
        self._page = page
        self._library = Path(traceback.__file__).parent

    def __call__(self, event: str, arguments: Any) -> None:
        is_read = event == "sqlite3.connect" or (event == "open" and not arguments[2] & os.O_WRONLY)
        if not is_read or isinstance(arguments[0], int) or arguments[0] == ":memory:":
            return
        path = Path(os.fsdecode(arguments[0])).absolute()
        is_code = path.is_relative_to(self._page) and path.suffix in (".py", ".pyc")
        if not (is_code or path.is_relative_to(self._library)):
            self.read.append(path.name)


def rehearse(folder: Path) -> dict[str, Any]:
    with numpy_in_name_only():
        from rl.exporters.inside.answers import load_answers

    given = json.load(sys.stdin)
    data_files = DataFiles(folder.parent)
    sys.addaudithook(data_files)
    try:
        answers = load_answers(str(folder), given["description"])
        answers.check(given["games"])
        lines = _lines_for_a_position(answers, given["games"][0])
        _show(answers, given["games"][0])
        return {"lines": lines, "data_files": [*data_files.read]}
    except Exception as error:
        cause = error.__cause__ or error
        missing = cause.name if isinstance(cause, ModuleNotFoundError) else ""
        return {"error": str(error), "missing": missing, "data_files": [*data_files.read]}


def _lines_for_a_position(answers: Any, game: Any) -> float:
    """On average, for all that a search asks about one."""

    def search_along() -> None:
        answers.begin_search([])
        for number, move in enumerate(game["moves"]):
            answers.for_search("key", number)
            if answers.for_search("legal", number):
                answers.for_search("observe", number)
            answers.for_search("step", number, move)

    return lines_run(search_along) / max(len(game["moves"]), 1)


def _show(answers: Any, game: Any) -> None:
    """The rules' names, text and drawings may need files too."""
    table = answers.table
    state = table.initial()
    for move in [*game["moves"], None]:
        table.labels(state, state.legal or list(state.chances))
        table.picture(state, state, state.to_play, state.legal)
        if move is not None:
            state = state.after(move)


if __name__ == "__main__":
    rules_folder = Path(sys.argv[1])
    report = json.dumps(rehearse(rules_folder))
    rules_folder.with_suffix(".json").write_text(report, encoding="utf-8")  # the rules may print

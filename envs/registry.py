"""From what a user types after `--game` to a `Game`."""

import difflib
import re
from typing import Any

from envs.errors import UserError
from envs.game import Game

FORMS = ("tictactoe", "mnk:COLUMNS,ROWS,K", "connect4", "connect4:COLUMNS,ROWS")

EXAMPLES = ("tictactoe", "mnk:4,3,3", "mnk:9,8,4", "mnk:15,15,5", "connect4", "connect4:5,4", "connect4:8,7")
"""Games of every built-in kind. The conformance test checks each."""

_KNOWN_AS = {
    "tictactoe": "tictactoe",
    "ttt": "tictactoe",
    "noughtsandcrosses": "tictactoe",
    "connect4": "connect4",
    "connectfour": "connect4",
    "c4": "connect4",
    "gomoku": "mnk:15,15,5",
    "mnk": "mnk:COLUMNS,ROWS,K",
}


def make_game(spec: Any) -> Game:
    """The game that `spec` names, in one of the `FORMS`. A `Game` is given back as it is."""
    if not isinstance(spec, str):
        return spec
    kind, colon, arguments = spec.strip().partition(":")
    kind = kind.strip().lower()
    if kind == "connect4":
        from envs.connect4 import ConnectFour

        return ConnectFour(*_sizes(spec, arguments, "COLUMNS,ROWS", "connect4:5,4")) if colon else ConnectFour()
    if kind == "mnk" or (kind == "tictactoe" and not colon):
        from envs.mnk import MNK

        return MNK(*_sizes(spec, arguments, "COLUMNS,ROWS,K", "mnk:4,4,3")) if kind == "mnk" else MNK(3, 3, 3)
    close = difflib.get_close_matches(re.sub(r"[-_ ]", "", kind[:40]), _KNOWN_AS, n=1)
    suggestion = f" Did you mean {_KNOWN_AS[close[0]]}?" if close else ""
    raise UserError(f"unknown game {spec[:80]!r}.{suggestion} The games are: {', '.join(FORMS)}")


def _sizes(spec: str, arguments: str, names: str, example: str) -> list[int]:
    sizes = re.split(r"\s*,\s*|\s+", arguments.strip())
    if len(sizes) != names.count(",") + 1 or not all(re.fullmatch(r"[0-9]{1,18}", size) for size in sizes):
        raise UserError(f"game {spec[:80]!r} needs the whole numbers {names} after a colon, such as {example}")
    return [int(size) for size in sizes]

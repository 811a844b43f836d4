"""A game on each line: moves as `envs.notation` reads them, a game that `rl.eval` saved, or a link from the page.

    4453 # a comment
    f5 d6 c3 0-1
    2816  # last move 3; won as X
    http://127.0.0.1:8765/#game=connect4&moves=4,4,3&side=first

`rl.eval --save-games` writes positions, and a finished game is not one, so its last move is in the comment.
"""

import re
from collections.abc import Iterator
from urllib.parse import parse_qs

from envs.board import Board
from envs.code_names import names_code
from envs.errors import UserError
from envs.game import Game
from envs.notation import Notation, notation_for
from envs.notation.typed import refuse_long_line
from envs.records.boards import read_cell
from envs.records.record import Transcript, at_line, other_game, results_by_lead

GAME_START = re.compile(r"^[ \t]*[^#\s]", re.MULTILINE)

_TITLE = re.compile(r"# (.*): a game per line, up to its last move")
_SAVED = re.compile(r"(?:last move (?P<last>\w+)|the opponent resigned); (?P<result>.*?)(?: as (?P<seat>\w+))?")
_LINK = re.compile(r"(?:URL=)?(?:(?:https?|file)://[^#]*)?#(\w+=\S*)")
_COMMENT = re.compile(r"(?<!\S)#")
_RESULT = re.compile(r"(.+)[ ,;](([0-9]{1,2})-([0-9]{1,2})|1/2-1/2|\*)")


def read(game: Game, text: str) -> Iterator[Transcript]:
    notation = notation_for(game)
    is_saved = False
    for line, content in enumerate(map(str.strip, text.split("\n")), start=1):
        if not content:
            continue
        with at_line(line):
            refuse_long_line(content)
            if title := _TITLE.match(content):
                _require_game(game, title[1])
                is_saved = True
            transcript = _linked(notation, content, line) or _listed(notation, content, line, is_saved)
        if transcript:
            yield transcript


def _require_game(game: Game, name: str) -> None:
    """A class's name holds the path of its file, which may have moved. Its moves are checked all the same."""
    if name != game.name and not (names_code(name) and names_code(game.name)):
        raise other_game(game, name)


def _linked(notation: Notation, content: str, line: int) -> Transcript | None:
    link = _LINK.match(content)
    fields = parse_qs(link[1]) if link else {}
    if not fields.keys() & {"game", "moves"}:
        return None
    _require_game(notation.game, fields.get("game", [notation.game.name])[0])
    return _transcript(notation, fields.get("moves", ["-"])[0], line, by_number=True)


def _listed(notation: Notation, content: str, line: int, is_saved: bool) -> Transcript | None:
    moves, *comment = _COMMENT.split(content, maxsplit=1)
    moves = " ".join(moves.split()).strip(",; ")  # a spreadsheet pads a row with its separators
    if re.fullmatch(r'"[^"]*"', moves):
        moves = moves[1:-1]
    if not moves:
        return None
    if comment and (saved := _SAVED.fullmatch(comment[0].strip(",; \t"))):
        return _saved(notation, moves, saved, line)
    if notation.has_own_names or is_saved:  # a name can be anything, so nothing else may share the line
        return _transcript(notation, moves, line, by_number=is_saved)
    return _typed(notation, moves, line)


def _typed(notation: Notation, moves: str, line: int) -> Transcript:
    """Moves with any separator, and perhaps a result that gives the first player's share first."""
    result = _RESULT.fullmatch(moves)
    if result:
        moves = result[1]
    transcript = _transcript(notation, re.sub(r" ?[,;] ?| ", ",", moves.strip(",; ")), line, by_number=False)
    if result and result[2] != "*":
        transcript.result = result[2]
        lead = int(result[3]) - int(result[4]) if result[3] else 0
        transcript.results = results_by_lead(lead)
    return transcript


def _saved(notation: Notation, moves: str, comment: re.Match[str], line: int) -> Transcript:
    transcript = _transcript(notation, moves, line, by_number=True)
    transcript.result = comment[0].partition("; ")[2]
    if comment["last"]:
        transcript.moves.append(_last_move(notation.board, comment["last"]))
    else:
        opponent = 1 if comment["seat"] == notation.seats.sides[0] else 0
        transcript.lost_by(opponent, "resignation")
    return transcript


def _last_move(board: Board | None, word: str) -> int:
    if re.fullmatch(r"0*[1-9][0-9]{0,8}", word):
        return int(word) - 1
    if board is None or board.gravity:
        raise UserError(f"{word[:40]!r} is not a move")
    return read_cell(board, word)


def _transcript(notation: Notation, moves: str, line: int, by_number: bool) -> Transcript:
    written = notation.read(moves, by_number)
    if written.is_board:
        raise UserError("expected a game's moves, not a board")
    names = ("",) * notation.game.num_players
    return Transcript(line, moves=list(written.moves), passes=list(written.passes), names=names)

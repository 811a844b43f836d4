"""Positions as people write them: moves counted from 1 (`152`, `1,5,2`, `-` for the start), or a board."""

import csv
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from envs.errors import UserError
from envs.game import ONGOING, Array, Game, InARow
from envs.notation.boards import looks_like_board, moves_to_board
from envs.text import read_text

MAX_POSITIONS = 1_000_000
MAX_LINE_LENGTH = 100_000

_POSITION_WORD = re.compile(r"pos|move|board|state|seq|game|line|opening", re.IGNORECASE)
_SCORE_WORD = re.compile(r"score|value", re.IGNORECASE)
_NUMBER = re.compile(r"[-+]?(\d+(_\d+)*\.?\d*|\.\d+)([eE][-+]?\d+)?", re.ASCII)
# Word processors and spreadsheets change dashes, dots and quotes as one types.
_AS_TYPED = str.maketrans({"\u2212": "-", "\u2013": "-", "\u2014": "-", "\u2026": "...", "\u201c": '"', "\u201d": '"'})
_NO_STATE = np.empty(0)


@dataclass(frozen=True, eq=False)
class Position:
    """An unfinished position that play can reach. The last three fields come from a file."""

    text: str
    """As the user typed it."""
    state: Array
    """A batch of one."""
    moves: tuple[int, ...] | None
    """Counted from 0, or None if it was given as a board."""
    line: int | None = None
    score: float | None = None
    """For the player to move. Where a line has a score per action, the best of them."""
    move_scores: Array | None = None
    """`[num_actions]` float for the player to move, NaN for an illegal move."""


def format_moves(game: Game, moves: Sequence[int]) -> str:
    """Moves counted from 0, as the text that `parse_position` reads."""
    return ("" if game.num_actions <= 9 else ",").join(str(move + 1) for move in moves) or "-"


def parse_position(game: Game, text: str) -> Position:
    """Raises `UserError` unless `text` is a legal, unfinished position. No text means the start."""
    text = text.strip() or "-"
    try:
        moves, is_board = _parse_moves(game, text)
        state, faults = _replay(game, [moves])
        if faults:
            raise UserError(faults[0])
    except UserError as error:
        raise UserError(f"position {_quoted(text)}: {error}") from None
    return Position(text, state, None if is_board else tuple(moves))


def read_positions(game: Game, path: str | Path) -> list[Position]:
    """A position a line, each optionally followed by one score or a score per action (`-` where illegal)."""
    header, lines = _after_header(_content_lines(path))
    delimiter, width = _columns(path, header)
    if not lines:
        raise UserError(f"{path} holds no positions")

    unplaced, games, faults = [], [], {}
    for row, (number, line) in enumerate(lines):
        try:
            text, *fields = _split(line, delimiter, width)
            moves, is_board = _parse_moves(game, text)
            scores = _parse_scores(game, text, fields)
        except UserError as error:
            faults[row] = str(error)
            break
        unplaced.append(Position(text, _NO_STATE, None if is_board else tuple(moves), number, *scores))
        games.append(moves)
    states, illegal = _replay(game, games)
    faults = _misplaced_dashes(game, unplaced, states) | illegal | faults
    if faults:
        number, line = lines[min(faults)]
        raise UserError(f"{path}, line {number}, {_quoted(line)}: {faults[min(faults)]}")
    return [replace(position, state=states[row : row + 1]) for row, position in enumerate(unplaced)]


def _quoted(text: str) -> str:
    return repr(text if len(text) <= 70 else text[:67] + "...")


def _content_lines(path: str | Path) -> list[tuple[int, str]]:
    lines = []
    for number, line in enumerate(read_text(path).split("\n"), start=1):
        if len(line) > MAX_LINE_LENGTH:
            raise UserError(f"{path}, line {number}: longer than the limit of {MAX_LINE_LENGTH:,} characters")
        line = re.split(r"(?<!\S)#", line, maxsplit=1)[0].strip()  # within a word, # is a spreadsheet's error
        if line.strip(",; \t"):  # a spreadsheet saves an empty row as its separators
            lines.append((number, line))
        if len(lines) > MAX_POSITIONS:
            raise UserError(f"{path} has more than the limit of {MAX_POSITIONS:,} positions")
    return lines


def _after_header(lines: list[tuple[int, str]]) -> tuple[str, list[tuple[int, str]]]:
    """The header, if there is one, and the lines below it. A title may stand above it."""
    header, start = "", 0
    for row, (_, line) in enumerate(lines):
        first = re.split(r"[\s,;]", line, maxsplit=1)[0].strip('"')
        if not first[:1].isalpha() or looks_like_board(first):
            break
        if _POSITION_WORD.search(line) or _SCORE_WORD.search(line):
            header, start = line, row + 1
    return header, lines[start:]


def _columns(path: str | Path, header: str) -> tuple[str | None, int]:
    """The header's delimiter, which is None for white space, and its number of columns."""
    delimiter = next((mark for mark in ";," if mark in header), None)
    first, *others = header.split(delimiter) or [""]
    elsewhere = _SCORE_WORD.search(first) or (delimiter and any(map(_POSITION_WORD.search, others)))
    if elsewhere and not _POSITION_WORD.search(first):
        raise UserError(f"{path}: the position must be the first column, but the header is {_quoted(header)}")
    return delimiter, 1 + len(others)


def _split(line: str, delimiter: str | None, width: int) -> list[str]:
    """The position, then the scores. Commas join moves, unless a header has shown that they separate columns."""
    if delimiter is not None and delimiter in line:
        fields = [field.strip() for field in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))]
        if len(fields) != width:
            raise UserError(
                f"the header has {width} columns, but this has {len(fields)}; put a list of moves in quotes"
            )
        while len(fields) > 1 and not fields[-1]:
            fields.pop()
        return fields
    position = re.match(r'"[^"]*"(?!\S)|[^\s,/]*(?:\s*[,/]\s*[^\s,/]*)*', line)
    assert position is not None
    return [field.strip('"').strip() for field in (position[0], *line[position.end() :].split())]


def _parse_moves(game: Game, text: str) -> tuple[list[int], bool]:
    """The moves, counted from 0 and not yet checked against the rules, and whether `text` was a board."""
    text = text.translate(_AS_TYPED)
    if len(text) > MAX_LINE_LENGTH:
        raise UserError(f"longer than the limit of {MAX_LINE_LENGTH:,} characters")
    if text == "-":
        return [], False
    if looks_like_board(text):
        if not isinstance(game, InARow):
            raise UserError(f"{game.name} has no notation for boards; give the moves, such as 1,2")
        return moves_to_board(game, "".join(text.split())), True
    if re.fullmatch(r"[0-9]+(\s+[0-9]+)+", text):
        raise UserError(f"separate moves with commas, as in {_quoted(','.join(text.split()))}")
    parts = [part.strip() for part in text.split(",")] if "," in text or game.num_actions > 9 else list(text)
    for part in parts:
        if not (part.isascii() and part.isdigit()):
            board = ", or a board with / between rows" if isinstance(game, InARow) else ""
            raise UserError(f"expected moves from 1 to {game.num_actions}, such as 1,2, or - for the start{board}")
        if len(part) > 9 or not 1 <= int(part) <= game.num_actions:
            commas = ", and commas separate them" if len(part) > 1 and "," not in text else ""
            raise UserError(
                f"there is no move {part[:20]}: moves in {game.name} run from 1 to {game.num_actions}{commas}"
            )
    return [int(part) - 1 for part in parts], False


def _parse_scores(game: Game, text: str, fields: list[str]) -> tuple[float | None, Array | None]:
    if not fields:
        return None, None
    fields = [field.translate(_AS_TYPED) for field in fields]
    if len(fields) not in (1, game.num_actions):
        message = f"expected one score or {game.num_actions} after the position, but found {len(fields)} fields"
        if all(field.isdigit() for field in (text, *fields)):
            message += f". If these are moves, separate them with commas: {_quoted(','.join([text, *fields]))}"
        raise UserError(message)
    for field in fields:
        if not ((field == "-" and len(fields) > 1) or (_NUMBER.fullmatch(field) and math.isfinite(float(field)))):
            raise UserError(f"{_quoted(field)} is not a score")
    scores = [math.nan if field == "-" else float(field) for field in fields]
    best = max((score for score in scores if not math.isnan(score)), default=None)
    return best, np.array(scores) if len(scores) == game.num_actions else None


def _replay(game: Game, games: list[list[int]]) -> tuple[Array, dict[int, str]]:
    """The state after each list of moves, all played as one batch, and what is wrong with the first faulty ones."""
    states, faults = game.initial(len(games)), {}
    lengths = np.array([len(moves) for moves in games], np.int64)
    starts, flat = lengths.cumsum() - lengths, np.array([move for moves in games for move in moves], np.int64)
    rows, ply = np.flatnonzero(lengths), 0
    while len(rows):
        actions = flat[starts[rows] + ply]
        legal = np.concatenate(
            [
                game.legal(states[rows[part]])[np.arange(len(part)), actions[part]]
                for part in np.array_split(np.arange(len(rows)), len(rows) // 4096 + 1)
            ]
        )
        if not legal.all():
            row = int(rows[~legal][0])
            faults[row] = _why_illegal(game, states[row : row + 1], ply, games[row][ply])
        rows, ply = rows[legal], ply + 1
        states[rows] = game.step(states[rows], actions[legal])
        rows = rows[lengths[rows] > ply]
    outcomes = game.outcome(states)
    for row in np.flatnonzero(outcomes != ONGOING)[:1].tolist():
        faults.setdefault(row, f"the game is already over: {_result(game, outcomes[row])}")
    return states, faults


def _why_illegal(game: Game, state: Array, ply: int, action: int) -> str:
    if (outcome := game.outcome(state)[0]) != ONGOING:
        return f"the game is already over after {ply} moves: {_result(game, outcome)}"
    if not isinstance(game, InARow):
        return f"move number {ply + 1} is illegal: {action + 1} cannot be played there"
    return f"move number {ply + 1} is illegal: " + ("column {} is full" if game.gravity else "cell {} is taken").format(
        action + 1
    )


def _result(game: Game, outcome: int) -> str:
    names = ("X", "O") if isinstance(game, InARow) else ("the first player", "the second player")
    return "it is a draw" if outcome == 0 else f"{names[int(outcome < 0)]} has won"


def _misplaced_dashes(game: Game, positions: list[Position], states: Array) -> dict[int, str]:
    """The first row whose scores per action do not fit its legal moves."""
    scored = {row: p.move_scores for row, p in enumerate(positions) if p.move_scores is not None}
    if not scored:
        return {}
    rows = list(scored)
    legal = game.legal(states[rows])
    for index, action in np.argwhere(np.isnan(list(scored.values())) == legal)[:1]:
        fault = "is legal, but has no score" if legal[index, action] else "is illegal, so its score must be -"
        return {rows[index]: f"move {action + 1} {fault}"}
    return {}

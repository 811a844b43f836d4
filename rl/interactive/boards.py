"""A position and the moves of a game, as text for a terminal. `rl.solve` uses this too, so it imports no torch."""

from collections.abc import Sequence
from string import ascii_lowercase

from envs.game import Array, Board, Game, grid_of, kind_of
from envs.notation.labels import line_names, move_word, side_names
from envs.text import printable


def mover(game: Game, state: Array) -> str:
    return "XO"[game.to_play(state)[0]]


def player_name(game: Game, player: int) -> str:
    """`X` or `O`, but `player 1` or `player 2` where the board has other marks or the game is of another kind."""
    grid = grid_of(game)
    is_lettered = kind_of(game).classic if grid is None else grid.marks[1:3] == "XO"
    return "XO"[player] if is_lettered else f"player {player + 1}"


def draw_board(game: Game, state: Array) -> str:
    """The game's own drawing, with no character that could drive the terminal, and with what its moves are called."""
    drawing = printable(game.render(state[0]))
    if isinstance(game, Board) and game.gravity:
        return drawing + _footer([str(column + 1) for column in range(game.columns)])
    if isinstance(game, Board) and side_names(game, state, [0]):
        lines = drawing.split("\n")  # rules and rows of cells take turns
        lines[1::2] = [f"{line} {row}" for row, line in enumerate(lines[1::2], start=1)]
        return "\n".join(lines) + _footer(ascii_lowercase[: game.columns])
    return drawing


def _footer(columns: Sequence[str]) -> str:
    return "\n" + " ".join(f"{column:>3}" for column in columns)


def game_record(game: Game, start: Array, moves: Sequence[int]) -> str:
    """The line `Moves: 1 5 2`, below one with the same moves by name if they have names as well."""
    names = line_names(game, start, moves)
    return (f"By name: {names}\n" if names else "") + f"Moves: {' '.join(move_word(game, move) for move in moves)}"

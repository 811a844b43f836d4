import contextlib
import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from envs.errors import UserError
from envs.game import ONGOING, replay
from envs.notation import positions
from envs.notation.positions import format_moves, parse_position, read_positions
from envs.registry import make_game
from rl.exact import enumerate_positions
from tests.plain_games import TakeAway

TICTACTOE, WIDE, CONNECT4 = GAMES = [make_game(spec) for spec in ("tictactoe", "mnk:4,3,3", "connect4")]


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("positions") / "mes données 1.txt"

    def read(content, game=TICTACTOE):
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_positions(game, path)

    return read


def board_text(cells):
    return "/".join("".join(".XO"[cell] for cell in row) for row in cells)


@pytest.mark.parametrize(
    "text", ["152", "1,5,2", " 1, 5 ,2\n", "XX./.O./...", "xx./.o./...", "XX_ / _O_ / ___", "XX..O....", "XX./.O./…"]
)
def test_every_spelling_gives_the_same_position(text):
    position = parse_position(TICTACTOE, text)
    assert TICTACTOE.cells(position.state).tolist() == [[[1, 1, 0], [0, 2, 0], [0, 0, 0]]]
    assert position.text == text.strip()
    assert position.moves == ((0, 4, 1) if "1" in text else None)


def test_digits_are_one_move_where_there_are_more_than_nine_actions():
    assert parse_position(WIDE, "12").moves == (11,)
    assert parse_position(TICTACTOE, "12").moves == (0, 1)
    assert [format_moves(game, moves) for game, moves in ((WIDE, [0, 1]), (TICTACTOE, [0, 1]), (WIDE, []))] == [
        "1,2",
        "12",
        "-",
    ]


@pytest.mark.parametrize(
    ("game", "text", "message"),
    [
        (TICTACTOE, "151", "move number 3 is illegal: cell 1 is taken"),
        (TICTACTOE, "150", "there is no move 0"),
        (TICTACTOE, "15,2", "there is no move 15"),
        (TICTACTOE, "1 5 2", "commas, as in '1,5,2'"),
        (TICTACTOE, "1,,2", "expected moves from 1 to 9"),
        (TICTACTOE, "1²", "expected moves from 1 to 9"),
        (TICTACTOE, "14253", "already over: X has won"),
        (TICTACTOE, "142536", "already over after 5 moves"),
        (TICTACTOE, "152374689", "already over: it is a draw"),
        (TICTACTOE, "XX./OOO/X..", "already over: O has won"),
        (TICTACTOE, "XXX/OOO/...", "both X and O have a line"),
        (TICTACTOE, "XX./.../...", "2 X and 0 O"),
        (TICTACTOE, "XX./.0./...", "not '0'"),
        (TICTACTOE, "XX./.O.", "3 rows of 3"),
        (WIDE, "152", "commas separate them"),
        (WIDE, "9" * 5000, "there is no move"),
        (CONNECT4, "1111111", "column 1 is full"),
        (CONNECT4, "X....../" + "......./" * 4 + "O......", "floats"),
        (CONNECT4, "......./" * 4 + "X....../O......", "no order of moves"),
        (TakeAway(4), "X./..", "no notation for boards"),
        (TakeAway(4), "23", "move number 2 is illegal"),
        (TakeAway(4), "22", "the second player has won"),
    ],
    ids=lambda value: str(getattr(value, "name", value))[:30],
)
def test_a_bad_position_is_refused_with_the_cause(game, text, message):
    with pytest.raises(UserError, match=message):
        parse_position(game, text)


@pytest.mark.parametrize("spec", ["mnk:3,2,3", "connect4:4,2"])
def test_a_board_is_accepted_exactly_if_an_unfinished_game_reaches_it(spec):
    game = make_game(spec)
    table, accepted = enumerate_positions(game), set()
    for cells in itertools.product(range(3), repeat=game.max_moves):
        with contextlib.suppress(UserError):
            state = parse_position(game, board_text(np.reshape(cells, (game.rows, -1)))).state
            assert tuple(game.cells(state).ravel()) == cells
            accepted.add(table.index(state)[0])
    assert accepted == set(np.flatnonzero(table.ongoing))


@given(st.sampled_from(GAMES), st.lists(st.integers(0, 100), max_size=41))
def test_moves_and_boards_of_any_game_read_back(game, choices):
    moves = []
    for choice in choices:
        legal = np.flatnonzero(game.legal(replay(game, moves))).tolist()
        longer = [*moves, legal[choice % len(legal)]]
        moves = longer if game.outcome(replay(game, longer))[0] == ONGOING else moves
    state = replay(game, moves)
    assert parse_position(game, format_moves(game, moves)).moves == tuple(moves)
    assert (parse_position(game, board_text(game.cells(state)[0])).state == state).all()


SCRAPS = st.lists(st.sampled_from([*'1234590xXO.,,/-#;" \t\n\r\0é', "1e9", "nan", "position", "position,score\n"]))


@given(st.sampled_from(GAMES), SCRAPS.map("".join) | st.text())
def test_any_text_is_an_unfinished_position_or_a_clear_error(game, text):
    with contextlib.suppress(UserError):
        assert game.outcome(parse_position(game, text).state)[0] == ONGOING


@given(st.sampled_from(GAMES), SCRAPS.map("".join) | st.binary())
def test_any_file_is_unfinished_positions_or_a_clear_error(read, game, content):
    try:
        found = read(content, game)
    except UserError as error:
        assert "mes données 1.txt" in str(error)
    else:
        assert all((parse_position(game, position.text).state == position.state).all() for position in found)


@given(
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"]),
    st.sampled_from(["\n", "\r\n", "\r", "  \n\n", " # déjà vu\n"]),
    st.sampled_from(["", "# openings\n", "position score\n", "\nMoves\tValue\n", "My test positions\n\nmoves score\n"]),
    st.sampled_from(["152", "1,5,2", "1, 5, 2", '"1,5,2"', "xx./.o./..."]),
    st.sampled_from([" ", "\t", "   "]),
    st.sampled_from(["1000", "1_000", "1e3", "+1000.0"]),
)
def test_a_file_reads_the_same_however_it_was_saved(read, encoding, end, header, moves, gap, score):
    first, second = read(f"{header}{moves}{gap}{score}{end}-".encode(encoding))
    assert (first.state == replay(TICTACTOE, [0, 4, 1])).all() and first.score == 1000
    assert (second.moves, second.score, second.move_scores) == ((), None, None)


@pytest.mark.parametrize("content", ['position,score\n15,-1\n"1,5",-1\n,\n', '"moves";"score"\n"15";"-1"\n1,5;-1'])
def test_a_header_with_commas_or_semicolons_makes_them_separate_columns(read, content):
    assert [(position.moves, position.score) for position in read(content)] == [((0, 4), -1)] * 2


def test_a_score_per_action_is_nan_where_the_move_is_illegal(read):
    [position] = read("# full column\n111111 - 1 2 -3 0 5 -1\n", CONNECT4)
    np.testing.assert_array_equal(position.move_scores, [np.nan, 1, 2, -3, 0, 5, -1])
    assert (position.line, position.score) == (2, 5)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("1\n\n1 5 2\n", "line 3.*commas: '1,5,2'"),
        ("1\n11\nrubbish\n", "line 2.*cell 1 is taken"),
        ("1\n14253\n11\n", "line 2.*already over"),
        ("XX./.Q./...\n1\n", "line 1.*not 'Q'"),
        ("rubbish\n1\n", "line 1"),
        ("1\nposition\n", "line 2"),
        ("1 nan\n", "'nan' is not a score"),
        ("1 1e999\n", "not a score"),
        ("1 0 0 0 0 0 0 0 0 0\n", "move 1 is illegal, so its score must be -"),
        ("1 - - 0 0 0 0 0 0 0\n", "move 2 is legal"),
        ("position,score\n1,5,2\n", "line 2.*header has 2 columns"),
        ("score position\n1 5\n", "position must be the first column"),
        ("id,moves\n1,5\n", "position must be the first column"),
        ("position,score\n1,#DIV/0!\n", "not a score"),
        ("position\n# nothing\n", "holds no positions"),
        ("1" * 100_001, "limit of 100,000 characters"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_file_is_refused_with_its_first_faulty_line(read, content, message):
    with pytest.raises(UserError, match=message):
        read(content)


def test_too_many_positions_are_refused(read, monkeypatch):
    monkeypatch.setattr(positions, "MAX_POSITIONS", 3)
    assert len(read("1\n" * 3)) == 3
    with pytest.raises(UserError, match="limit of 3 positions"):
        read("1\n" * 4)

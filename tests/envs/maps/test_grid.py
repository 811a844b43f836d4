import numpy as np
import pytest

from envs.errors import UserError
from envs.maps.files import load_map, pack_map, same_map, unpack_map
from envs.maps.points import require_reachable, snap
from envs.maps.scenarios import read_scenarios
from tests.envs.maps.drawn import ROOMS, grid, map_text

SMALL = map_text("..@", "G.T", "S..")


def load(tmp_path, content, name="small.map"):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return load_map(tmp_path / name)


def test_a_diagonal_costs_root_two_and_never_cuts_a_corner():
    costs = grid("..@", "...").graph.matrix().toarray()
    root = 2**0.5
    expected = [[0, 1, 1, root, 0], [1, 0, root, 1, 0], [1, root, 0, 1, 0], [root, 1, 1, 0, 1], [0, 0, 0, 1, 0]]
    np.testing.assert_allclose(costs, expected)


@pytest.mark.parametrize(
    "content",
    [
        SMALL,
        SMALL.rstrip(),
        SMALL.replace("\n", "\r\n"),
        SMALL.replace("\n", " \n\n"),
        SMALL.encode("utf-16"),
        SMALL.encode("utf-8-sig"),
        SMALL.replace("height 3\nwidth 3", "Width\t3\nHeight  3"),
    ],
)
def test_a_map_reads_the_same_however_it_was_saved(tmp_path, content):
    assert load(tmp_path, content).open.tolist() == [[True, True, False], [True, True, False], [True, True, True]]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (SMALL[:-2], "truncated: it promises 3 rows of 3 cells, and has 2"),
        (SMALL[:-4], "truncated"),
        (SMALL[:20], "truncated or is not a Moving AI map"),
        ("", "truncated or is not a Moving AI map"),
        (SMALL + "...\n", "has 4 rows"),
        (SMALL.replace("G.T", "G."), "line 6: the row has 2 cells"),
        (SMALL.replace("G.T", "G?T"), "line 6: '\\?' is neither"),
        (map_text(".@", "@."), "nowhere to walk"),
        (SMALL.replace(" 3", " 99999"), "the limit is"),
    ],
)
def test_a_broken_map_is_refused_with_its_cause(tmp_path, content, message):
    with pytest.raises(UserError, match=message):
        load(tmp_path, content)


def test_other_files_are_not_taken_for_maps(tmp_path):
    with pytest.raises(UserError, match="eval --scenarios"):
        load(tmp_path, "version 1", "small.map.scen")
    with pytest.raises(UserError, match="no map file"):
        load_map(tmp_path / "absent.map")


@pytest.mark.parametrize("text", ["2,1", " 2, 1 ", "(2, 1)", "[2,1]", "2 1", "2;1", "2.0,1.2"])
def test_x_is_the_column(text):
    world = grid("...", "@..")
    assert world.xy[snap(world, text)[0]].tolist() == [2, 1]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("0,1", "in a wall.*nearest open cell is 0,0"),
        ("3,0", "off the map.*x runs from 0 to 2 and y from 0 to 1"),
        ("-1,0", "off the map"),
        ("1", "a point is x,y"),
        ("1,2,3", "a point is x,y"),
        ("nan,0", "a point is x,y"),
    ],
)
def test_a_bad_point_is_refused_with_its_cause(text, message):
    with pytest.raises(UserError, match=message):
        snap(grid("...", "@.."), text)


def test_an_unreachable_goal_comes_with_the_nearest_that_is_not():
    world = grid("...@.")
    with pytest.raises(UserError, match="4,0 is unreachable from 0,0.*nearest goal that has one is 2,0"):
        require_reachable(world, 0, 3)


def test_a_packed_grid_is_the_same_map():
    assert same_map(unpack_map(pack_map(grid(*ROOMS))), grid(*ROOMS))
    assert not same_map(grid(*ROOMS[::-1]), grid(*ROOMS))


def scenarios(tmp_path, *lines):
    (tmp_path / "a.scen").write_text("\n".join(["version 1", *lines]), encoding="utf-8")
    return read_scenarios(tmp_path / "a.scen", grid("..@.", "..@@"))


GOOD = "0\tmaps/drawn.map\t4\t2\t1\t0\t0\t1\t1.41421356"


def test_scenarios_name_places_with_tabs_or_spaces(tmp_path):
    found = scenarios(tmp_path, GOOD, "", "0 drawn.map 4 2 1 1 1 1 0", "")
    assert (found.pairs.tolist(), found.lengths.tolist()) == ([[1, 3], [4, 4]], [1.41421356, 0])


def test_a_few_scenarios_that_cannot_be_walked_are_skipped_with_reasons(tmp_path):
    found = scenarios(tmp_path, GOOD, GOOD, "0 drawn.map 4 2 2 0 0 0 2", "0 drawn.map 4 2 0 0 3 0 3")
    assert len(found.pairs) == 2
    assert found.skipped == [
        "line 4: 2,0 is in a wall of drawn.map",
        "line 5: 3,0 is unreachable from 0,0 on drawn.map",
    ]


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["0 other.map 8 8 0 0 1 1 1.4"], r"another map \(other.map\) of 8 × 8"),
        (["0 other.map 4 2 2 0 1 1 1.4"], r"another map \(other.map\): 2,0 is in a wall"),
        (["0 drawn.map 4 2 2 0 1 1 1.4"], "another map of the same name"),
        ([GOOD, GOOD.replace("drawn", "other")], "line 3.*another map"),
        ([GOOD, GOOD[:-13]], "line 3 is truncated"),
        ([], "holds 0 scenarios"),
    ],
)
def test_bad_scenarios_are_refused_with_their_cause(tmp_path, lines, message):
    with pytest.raises(UserError, match=message):
        scenarios(tmp_path, *lines)


def test_the_quirky_files_load(shared_data):
    quirks = shared_data / "grids" / "quirks"
    assert same_map(load_map(quirks / "Berlin_0_256.crlf.map"), load_map(quirks.parent / "Berlin_0_256.map"))
    found = read_scenarios(quirks / "swampofsorrows.map.scen", load_map(quirks / "swampofsorrows.map"))
    lines = (quirks / "swampofsorrows.map.scen").read_text(encoding="utf-8").strip().count("\n")
    assert len(found.pairs) + len(found.skipped) == lines

from math import hypot

import numpy as np
import pytest
import shapely

from envs.maps.squares import SLACK
from tests.envs.maps.drawn import FOOTWAY, load, osm_text, point, seconds

#        4 ------------- 3
#        |    8 --- 7    |      The square is 100 m a side, and the thing in its middle 20 m.
#  11 -- 9    |     |    10 -- 12
#        |    5 --- 6    |
#        1 ------------- 2
NODES = {1: (0, 0), 2: (100, 0), 3: (100, 100), 4: (0, 100), 5: (40, 40), 6: (60, 40), 7: (60, 60), 8: (40, 60)}
NODES |= {9: (0, 50), 10: (100, 50), 11: (-10, 50), 12: (110, 50)}
RIM, MIDDLE = [1, 2, 10, 3, 4, 9, 1], [5, 6, 7, 8, 5]
PEDESTRIAN = {"highway": "pedestrian"}
SQUARE = PEDESTRIAN | {"area": "yes"}
ACROSS, ROUND_THE_MIDDLE, ROUND_THE_RIM = 120, 40 + 2 * hypot(40, 10), 220


def metres(tmp_path, ways, relation="", nodes=None):
    text = osm_text(NODES | (nodes or {}), [*ways, ([11, 9], FOOTWAY), ([10, 12], FOOTWAY)], relation)
    return pytest.approx(seconds(load(tmp_path, text, speed=1), point(-10, 50), point(110, 50)), abs=0.1)


def multipolygon(*roles, mark=""):
    members = "".join(f'<member type="way" ref="{way}" role="{role}"/>' for way, role in roles)
    tags = '<tag k="type" v="multipolygon"/><tag k="highway" v="pedestrian"/>'
    return f'<relation id="1" {mark}>{members}{tags}</relation>'


@pytest.mark.parametrize(
    ("tags", "expected"),
    [
        (SQUARE, ACROSS),
        ({"railway": "platform"}, ACROSS),
        ({"man_made": "pier"}, ACROSS),
        (PEDESTRIAN, ROUND_THE_RIM),
        ({"man_made": "pier", "area": "no"}, ROUND_THE_RIM),
        (SQUARE | {"building": "yes"}, ROUND_THE_RIM),
        (SQUARE | {"access": "private"}, np.inf),
    ],
)
def test_a_surface_is_crossed_and_a_loop_is_followed(tmp_path, tags, expected):
    assert metres(tmp_path, [(RIM, tags)]) == expected


def test_a_multipolygon_is_crossed_but_not_through_its_hole(tmp_path):
    ways, outer = [(RIM[:4], {}), (RIM[3:], {}), (MIDDLE, {})], [(1, "outer"), (2, "outer")]
    assert metres(tmp_path, ways, multipolygon(*outer)) == ACROSS
    assert metres(tmp_path, ways, multipolygon(*outer, (3, "inner"))) == ROUND_THE_MIDDLE
    assert metres(tmp_path, ways, multipolygon(*outer, (99, "inner"))) == ROUND_THE_RIM  # a hole that the file lacks


@pytest.mark.parametrize("mark", ['action="delete"', 'visible="false"'])
def test_a_deleted_multipolygon_is_not_walked(tmp_path, mark):
    assert metres(tmp_path, [(RIM, {})], multipolygon((1, "outer"), mark=mark)) == np.inf


def test_no_walk_crosses_a_building_or_a_fence(tmp_path):
    assert metres(tmp_path, [(RIM, SQUARE), (MIDDLE, {"building": "yes"})]) == ROUND_THE_MIDDLE
    assert metres(tmp_path, [(RIM, SQUARE), ([5, 8], {"barrier": "fence"})]) == ROUND_THE_RIM


def test_a_shut_gate_in_the_rim_lets_nobody_in_and_stops_nobody_inside(tmp_path):
    shut = {"barrier": "gate", "access": "no"}
    assert metres(tmp_path, [(RIM, SQUARE)], nodes={9: (0, 50, shut)}) == np.inf
    corners = {2: (100, 0, shut), 3: (100, 100, shut)}
    assert metres(tmp_path, [(RIM, SQUARE | {"building": "yes"})], nodes=corners) == ROUND_THE_RIM


def test_a_walk_goes_on_from_one_square_into_the_next(tmp_path):
    halves = [([1, 13, 15, 14, 4, 9, 1], SQUARE), ([13, 2, 10, 3, 14, 15, 13], SQUARE)]
    assert metres(tmp_path, halves, nodes={13: (50, 0), 14: (50, 100), 15: (50, 50)}) == ACROSS


@pytest.mark.parametrize("seed", range(5))
def test_walks_stay_inside_a_jagged_square_and_are_straight_where_they_can_be(tmp_path, seed):
    angles, radii = np.arange(20) * np.pi / 10, np.random.default_rng(seed).uniform(30, 90, 20)
    corners = np.stack([np.cos(angles), np.sin(angles)], axis=1) * radii[:, None]
    nodes = {number: tuple(xy) for number, xy in enumerate(corners, 1)}
    doors = [([number, 99], FOOTWAY) for number in range(1, 21, 2)]  # node 99 is beyond the extract
    world = load(tmp_path, osm_text(nodes, [([*nodes, 1], SQUARE), *doors]), speed=1)
    steps = shapely.linestrings(world.xy[np.stack([world.graph.sources(), world.graph.targets], axis=1)])
    assert shapely.Polygon(world.xy[:20]).buffer(0.05).covers(steps).all()
    for a in corners[::2]:
        for b in corners[::2]:
            if shapely.Polygon(corners).contains(shapely.LineString([a, b])):
                assert seconds(world, point(*a), point(*b)) <= SLACK * hypot(*(a - b)) + 0.05

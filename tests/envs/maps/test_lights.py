import pytest

from tests.envs.maps.drawn import FOOTWAY, LIGHT, load, osm_text, point, seconds

ROAD, SIGNAL = {"highway": "primary"}, {"highway": "crossing", "crossing": "traffic_signals"}


def waits(tmp_path, lines, signals, *trips):
    """How many lights each trip waits at. `lines` lists ways as `(points, tags)`, and they join at equal points."""
    numbers = {xy: number for number, xy in enumerate({xy: 0 for points, _ in lines for xy in points}, 1)}
    nodes = {number: (*xy, signals.get(xy, {})) for xy, number in numbers.items()}
    text = osm_text(nodes, [([numbers[xy] for xy in points], tags) for points, tags in lines])
    lit, dark = load(tmp_path, text, light_wait=1), load(tmp_path, text, light_wait=0)
    return [round(seconds(lit, point(*a), point(*b)) - seconds(dark, point(*a), point(*b)), 6) for a, b in trips]


def east(y, tags=ROAD):
    return [(-50, y), (0, y), (50, y)], tags


def north(*ys, tags=FOOTWAY):
    return [(0, y) for y in (-50, *ys, 90)], tags


OVER, ALONG = ((0, -50), (0, 90)), ((-50, 0), (50, 0))


@pytest.mark.parametrize("road", [ROAD, {"highway": "cycleway"}])
def test_those_who_cross_wait_and_those_who_walk_along_do_not(tmp_path, road):
    onto_the_road = ((0, -50), (50, 0))
    trips = OVER, OVER[::-1], ALONG, onto_the_road
    assert waits(tmp_path, [east(0, road), north(0)], {(0, 0): SIGNAL}, *trips) == [1, 1, 0, 0.5]


def test_a_stop_line_for_cars_holds_up_no_walker(tmp_path):
    assert waits(tmp_path, [east(0)], {(0, 0): LIGHT}, ALONG) == [0]


def test_a_divided_road_with_a_tramway_is_one_light_and_its_middle_path_is_free(tmp_path):
    lines = [east(0), east(5, FOOTWAY), east(20), north(0, 5, 10, 20)]
    signals = {(0, y): SIGNAL for y in (0, 10, 20)}
    assert waits(tmp_path, lines, signals, OVER, ALONG, ((-50, 5), (50, 5))) == [1, 0, 0]


def test_signals_at_both_kerbs_are_one_light_and_the_sidewalk_is_free(tmp_path):
    sidewalk = FOOTWAY | {"footway": "sidewalk"}
    lines = [east(0, sidewalk), east(6), east(12, sidewalk), ([(0, 0), (0, 6), (0, 12)], FOOTWAY)]
    signals = {(0, y): SIGNAL for y in (0, 6, 12)}
    assert waits(tmp_path, lines, signals, ((-50, 0), (50, 12)), ALONG) == [1, 0]


def test_two_roads_far_apart_are_two_lights(tmp_path):
    assert waits(tmp_path, [east(0), east(60), north(0, 60)], {(0, 0): SIGNAL, (0, 60): SIGNAL}, OVER) == [2]


def test_two_arms_of_a_junction_are_two_lights(tmp_path):
    barred = ROAD | {"foot": "no"}
    roads = [([(0, 0), (0, 8), (0, 50)], barred), ([(0, 0), (8, 0), (50, 0)], barred)]
    path = [(-8, 8), (0, 8), (8, 8), (8, 0), (8, -8)]
    assert waits(tmp_path, [*roads, (path, FOOTWAY)], {(0, 8): SIGNAL, (8, 0): SIGNAL}, (path[0], path[-1])) == [2]


def test_to_follow_a_road_through_a_crossroads_is_to_cross_the_other(tmp_path):
    assert waits(tmp_path, [east(0), north(0, tags=ROAD)], {(0, 0): LIGHT}, OVER, ALONG) == [1, 1]
    assert waits(tmp_path, [east(0), north(0, tags={"highway": "motorway"})], {(0, 0): LIGHT}, ALONG) == [1]
    assert waits(tmp_path, [east(0), ([(0, 0), (0, 90)], ROAD)], {(0, 0): LIGHT}, ALONG) == [0]


@pytest.mark.parametrize(("stop_lines", "expected"), [([(0, -9), (0, 9)], 1), ([(0, 9)], 0), ([(0, -40), (0, 40)], 0)])
def test_a_crossroads_has_a_light_if_two_of_its_arms_have_signals_near_it(tmp_path, stop_lines, expected):
    lines = [east(0), north(-40, -9, 0, 9, 40, tags=ROAD)]
    assert waits(tmp_path, lines, dict.fromkeys(stop_lines, LIGHT), OVER, ALONG) == [expected, expected]


def test_a_light_may_be_tagged_on_the_crossing_s_way(tmp_path):
    crossing = north(0, tags=FOOTWAY | {"footway": "crossing", "crossing:signals": "yes"})
    assert waits(tmp_path, [east(0), crossing], {}, OVER, ALONG) == [1, 0]

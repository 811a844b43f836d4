import gzip

import numpy as np
import pytest

from envs.maps.tags import is_shut, is_walkable
from tests.envs.maps.drawn import FOOTWAY, load, osm_text, point, seconds

DIRECT, ROUND = 100, 300


def tags(text):
    return dict(pair.split("=") for pair in text.split())


def block(gate=None, way=FOOTWAY):
    """Way 1 runs 100 m east through node 2, and way 2 takes 300 m to the same spot."""
    nodes = {1: (0, 0), 2: (50, 0, gate or {}), 3: (100, 0), 4: (0, 100), 5: (100, 100)}
    return osm_text(nodes, [([1, 2, 3], way), ([1, 4, 5, 3], FOOTWAY)])


def metres(tmp_path, content, name="a.osm"):
    return round(seconds(load(tmp_path, content, name, speed=1), point(0, 0), point(100, 0)))


@pytest.mark.parametrize(
    "text",
    [
        "highway=steps",
        "highway=primary oneway=yes",
        "highway=service access=private foot=yes",
        "highway=service access=destination",
        "highway=service access=private;customers",
        "highway=service vehicle=no",
        "highway=trunk motorroad=yes foot=designated",
        "highway=trunk motorroad=yes sidewalk=right",
        "highway=primary sidewalk=no",
        "highway=primary sidewalk:left=separate sidewalk:right=yes",
        "highway=primary sidewalk=separate foot=yes",
        "railway=platform",
        "public_transport=platform",
        "man_made=pier",
    ],
)
def test_these_ways_can_be_walked(text):
    assert is_walkable(tags(text))


@pytest.mark.parametrize(
    "text",
    [
        "highway=motorway",
        "highway=motorway access=yes",
        "highway=trunk motorroad=yes",
        "highway=cycleway foot=no",
        "highway=path access=yes foot=private",
        "highway=path access=private foot=unknown",
        "highway=service access=military",
        "highway=service access=permit",
        "highway=track access=agricultural;forestry",
        "highway=primary foot=use_sidepath",
        "highway=primary sidewalk:both=separate",
        "highway=primary access=no sidewalk=both",
        "highway=construction foot=yes",
        "highway=path impassable=yes",
        "man_made=pier access=private",
        "railway=rail",
        "leisure=park foot=yes",
    ],
)
def test_these_ways_cannot_be_walked(text):
    assert not is_walkable(tags(text))


@pytest.mark.parametrize(
    ("text", "shut"),
    [
        ("barrier=gate", False),
        ("barrier=bollard motor_vehicle=no", False),
        ("barrier=gate access=private foot=yes", False),
        ("barrier=gate locked=yes foot=yes", False),
        ("barrier=fence access=permissive", False),
        ("barrier=fence", True),
        ("barrier=gate locked=yes access=permissive", True),
        ("barrier=gate access=yes foot=no", True),
        ("entrance=yes access=private", True),
    ],
)
def test_tags_decide_whether_a_node_is_shut(text, shut):
    assert is_shut(tags(text)) == shut


def test_a_shut_gate_is_reached_from_both_sides_but_never_passed(tmp_path):
    assert metres(tmp_path, block({"barrier": "gate"})) == DIRECT
    shut = block({"barrier": "gate", "access": "no"})
    assert metres(tmp_path, shut) == ROUND
    assert seconds(load(tmp_path, shut, speed=1), point(48, 0), point(52, 0)) == pytest.approx(ROUND + 2 * 49, abs=0.1)


@pytest.mark.parametrize("mark", ['action="delete"', "action = 'delete'", 'visible="false"'])
@pytest.mark.parametrize("element", ['<way id="1"', '<node id="2"'])
def test_a_deleted_way_or_node_is_not_walked(tmp_path, element, mark):
    text = block().replace(element, f"{element} {mark}")
    assert metres(tmp_path, text) == metres(tmp_path, gzip.compress(text.encode()), "a.osm.gz") == ROUND


def test_an_object_that_was_only_modified_is_kept(tmp_path):
    assert metres(tmp_path, block().replace('<way id="1"', '<way id="1" action="modify" visible="true"')) == DIRECT


@pytest.mark.parametrize("way", ["railway=platform", "man_made=pier"])
def test_a_platform_or_pier_is_walked(tmp_path, way):
    assert metres(tmp_path, block(way=tags(way))) == DIRECT


def test_a_point_does_not_snap_to_a_pier_that_no_way_leads_to(tmp_path):
    nodes = {1: (0, 0), 2: (100, 0), 3: (100, 10), 4: (100, 60)}
    world = load(tmp_path, osm_text(nodes, [([1, 2], FOOTWAY), ([3, 4], {"man_made": "pier"})]))
    assert np.isfinite(seconds(world, point(0, 0), point(100, 9)))

"""Maps small enough to work out on paper."""

import numpy as np
from scipy.sparse.csgraph import dijkstra

from envs.maps.files import load_map
from envs.maps.grid import make_grid
from envs.maps.points import snap

DEGREE = 111_195.08
"""Metres, on a sphere of the Earth's mean radius."""
SOUTH, WEST = -0.5, 30.0
"""Near the equator, so that a degree of longitude is a degree long to within 0.004%."""


def grid(*rows):
    return make_grid("drawn.map", np.array([[cell == "." for cell in row] for row in rows]))


def map_text(*rows):
    return f"type octile\nheight {len(rows)}\nwidth {len(rows[0])}\nmap\n" + "\n".join(rows) + "\n"


def point(x, y):
    """What a user types for the spot `x` metres east and `y` north."""
    return f"{SOUTH + y / DEGREE:.7f},{WEST + x / DEGREE:.7f}"


def load(tmp_path, content, name="a.osm", **costs):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return load_map(tmp_path / name, **costs)


def seconds(world, a, b):
    return dijkstra(world.graph.matrix(), indices=snap(world, a)[0])[snap(world, b)[0]]


def osm_text(nodes, ways, relations=""):
    """`nodes` maps an id to `(x, y)` in metres or `(x, y, tags)`. `ways` lists `(node ids, tags)`, with ids from 1."""

    def tags(pairs):
        return "".join(f'<tag k="{key}" v="{value}"/>' for key, value in pairs.items())

    lines = ['<?xml version="1.0" encoding="UTF-8"?>', '<osm version="0.6">']
    for number, (x, y, *extra) in nodes.items():
        lat, lon = point(x, y).split(",")
        lines.append(f'<node id="{number}" lat="{lat}" lon="{lon}">{tags(extra[0] if extra else {})}</node>')
    for number, (refs, pairs) in enumerate(ways, 1):
        lines.append(f'<way id="{number}">' + "".join(f'<nd ref="{ref}"/>' for ref in refs) + f"{tags(pairs)}</way>")
    return "\n".join([*lines, relations, "</osm>", ""])


FOOTWAY, LIGHT = {"highway": "footway"}, {"highway": "traffic_signals"}

#   y
#  200  4 ======= 5 ======= L6      L: a traffic light     =: one bridge of two ways, 200 m long
#       |                   |
#  100  L7       ###        |       #: a building of 40 m × 20 m around (100, 100)
#       |                   |
#    0  1 ------ L2 ------- 3          8 -- 9: a path that joins nothing
#       0        100       200        400  420   x
VILLAGE = osm_text(
    {1: (0, 0), 2: (100, 0, LIGHT), 3: (200, 0), 4: (0, 200), 5: (100, 200), 6: (200, 200, LIGHT)}
    | {7: (0, 100, {"highway": "crossing", "crossing": "traffic_signals"}), 8: (400, 0), 9: (420, 0)}
    | {11: (80, 90), 12: (120, 90), 13: (120, 110), 14: (80, 110)},
    [
        ([4, 7, 1, 2, 3, 6], FOOTWAY),
        ([4, 5], FOOTWAY | {"bridge": "yes"}),
        ([5, 6], FOOTWAY | {"bridge": "yes"}),
        ([8, 9], FOOTWAY),
        ([11, 12, 13, 14, 11], {"building": "yes"}),
    ],
)

ROOMS = (
    "........@.......",
    "........@.......",
    "..@@@...@..@@@..",
    "....@...@....@..",
    "....@...@....@..",
    "....@........@..",
    "@@.@@@@@@@@@@@@.",
    "................",
    "...@@@@@@@@@....",
    "...........@.@@@",
    "...........@.@..",
)
"""The two cells at the bottom right are walled in."""

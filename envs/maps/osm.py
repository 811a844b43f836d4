"""OpenStreetMap extracts: which ways can be walked, and where the lights, bridges and buildings are."""

from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import osmium
import shapely

from envs.errors import UserError
from envs.maps.streets import StreetPlan

MAX_BYTES = {"pbf": 256 * 2**20, "osm.gz": 512 * 2**20, "osm.bz2": 512 * 2**20, "osm": 4096 * 2**20}
"""By osmium's name for the format."""

_STREETS = {"trunk", "primary", "secondary", "tertiary"}
_WALKABLE = {
    *_STREETS,
    *(f"{street}_link" for street in _STREETS),
    *("unclassified", "residential", "living_street", "service", "road", "track"),
    *("footway", "pedestrian", "path", "steps", "corridor", "elevator", "platform", "cycleway", "bridleway"),
}
_UNBUILT = {"proposed", "construction", "abandoned", "razed"}
_ALLOWED = {"yes", "designated", "permissive", "destination"}
_FORBIDDEN = {"no", "private"}


def is_walkable(tags: Any) -> bool:
    highway, foot = tags.get("highway"), tags.get("foot")
    if highway is None or highway in _UNBUILT or foot in _FORBIDDEN:
        return False
    if foot in _ALLOWED:
        return True
    return highway in _WALKABLE and tags.get("access") not in _FORBIDDEN and tags.get("motorroad") != "yes"


def is_impassable(tags: Any) -> bool:
    """Whether this is a building that one cannot walk over or under."""
    return tags.get("building", "no") not in {"no", "roof", "bridge"} and tags.get("location") != "underground"


def is_light(tags: Any) -> bool:
    return "traffic_signals" in (tags.get("highway"), tags.get("crossing")) or tags.get("crossing:signals") == "yes"


def read_plan(path: Path, file_format: str) -> StreetPlan:
    if path.stat().st_size > MAX_BYTES[file_format]:
        raise UserError(f"{path} is larger than the limit of {MAX_BYTES[file_format] // 2**20} MiB; cut out a part")
    try:
        plan = _plan(osmium.io.File(str(path), file_format))
    except (RuntimeError, ValueError, osmium.InvalidLocationError) as error:
        raise UserError(f"{path} is truncated or is not an OpenStreetMap extract ({error})") from None
    if not len(plan.stretches):
        raise UserError(f"{path} has no footways or streets that can be walked (with their nodes in the file)")
    return plan


def _plan(file: Any) -> StreetPlan:
    # Three passes, since osmium's one-pass assembly needs a sorted file with positive ids. Editors give new objects
    # negative ones, and Overpass lists nodes after the ways that use them.
    buildings = _building_relations(file)
    ways, outlines = _ways(file, buildings)
    wanted = {node for nodes, _ in ways for node in nodes}.union(*outlines.values())
    located, lit = _nodes(file, wanted)

    numbers: dict[int, int] = {}
    stretches: dict[tuple[int, int], bool] = {}
    for nodes, bridge in ways:
        for a, b in pairwise(nodes):
            # An extract's edge cuts ways. Joining up what is left would invent a short cut.
            if a != b and a in located and b in located:
                low, high = sorted(numbers.setdefault(node, len(numbers)) for node in (a, b))
                stretches[low, high] = bridge or stretches.get((low, high), False)
    areas = (_area([outlines.get(way, []) for way in members], located) for members in buildings)
    return StreetPlan(
        nodes=np.array([located[node] for node in numbers]),
        stretches=np.array(list(stretches), dtype=np.int64),
        on_bridge=np.array(list(stretches.values()), dtype=bool),
        lights=np.array([number for node, number in numbers.items() if node in lit], dtype=np.int64),
        buildings=[area for area in areas if not area.is_empty],
    )


def _read(file: Any, kind: Any) -> Any:
    return osmium.FileProcessor(file, kind)


def _building_relations(file: Any) -> list[list[int]]:
    """The ways that outline each building of several parts."""
    return [
        [member.ref for member in relation.members if member.type == "w"]
        for relation in _read(file, osmium.osm.RELATION)
        if relation.tags.get("type") == "multipolygon" and is_impassable(relation.tags)
    ]


def _ways(file: Any, buildings: list[list[int]]) -> tuple[list[tuple[list[int], bool]], dict[int, list[int]]]:
    """The nodes of walkable ways (and whether each is a bridge), and of outlines. Adds one-way `buildings`."""
    members = {way for ways in buildings for way in ways}
    walkable, outlines = [], {}
    for way in _read(file, osmium.osm.WAY):
        if is_walkable(way.tags):
            walkable.append(([node.ref for node in way.nodes], way.tags.get("bridge", "no") != "no"))
        if way.id in members or is_impassable(way.tags):
            outlines[way.id] = [node.ref for node in way.nodes]
            if way.id not in members:
                buildings.append([way.id])
    return walkable, outlines


def _nodes(file: Any, wanted: set[int]) -> tuple[dict[int, tuple[float, float]], set[int]]:
    """Latitudes and longitudes, and the nodes that have a light."""
    located, lit = {}, set()
    for node in _read(file, osmium.osm.NODE):
        if node.id in wanted and node.location.valid():
            located[node.id] = (node.lat, node.lon)
            if len(node.tags) and is_light(node.tags):
                lit.add(node.id)
    return located, lit


def _area(ways: list[list[int]], located: dict[int, tuple[float, float]]) -> shapely.Geometry:
    """What the ways enclose, less courtyards. An outline with missing nodes encloses nothing."""
    whole = [nodes for nodes in ways if len(nodes) > 1 and all(node in located for node in nodes)]
    return shapely.build_area(shapely.MultiLineString([[located[node][::-1] for node in nodes] for nodes in whole]))

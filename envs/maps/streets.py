"""From ways, lights and building outlines in degrees to a walking graph in seconds."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import shapely

from envs.errors import UserError
from envs.game import Array
from envs.maps.graph import Streets, join

SPEED = 1.4
"""Metres a second."""
LIGHT_WAIT = 20.0
"""Seconds."""
MAX_STEP = 25.0
"""Longer stretches are divided, so that there is a place to snap to near every point of a street. In metres."""
MAX_PLACES = 4_000_000
METRES_PER_DEGREE = 6_371_008.8 * np.pi / 180


class StreetPlan(NamedTuple):
    """A town as it is mapped."""

    nodes: Array
    """`[nodes, 2]`: latitude and longitude."""
    stretches: Array
    """`[stretches, 2]`: nodes with a straight walk between them."""
    on_bridge: Array
    """`[stretches]` bool."""
    lights: Array
    """A node for each traffic light."""
    waits: Array
    """`[stretches, 2]`: the share of a light's wait that is paid at each end, in whichever direction one walks."""
    buildings: Sequence[shapely.Geometry]
    """Outlines, with x as longitude."""


def to_metres(degrees: Array, origin: Array) -> Array:
    """`[..., 2]` latitudes and longitudes as metres east and north of `origin`."""
    north, east = np.moveaxis(degrees - origin, -1, 0)
    return np.stack([_wrap(east) * np.cos(np.radians(origin[..., 0])), north], axis=-1) * METRES_PER_DEGREE


def to_degrees(xy: Array, origin: Array) -> Array:
    east, north = np.moveaxis(xy / METRES_PER_DEGREE, -1, 0)
    return np.stack([origin[0] + north, _wrap(origin[1] + east / np.cos(np.radians(origin[0])))], axis=-1)


def make_streets(name: str, plan: StreetPlan, speed: float, light_wait: float, from_osm: bool) -> Streets:
    origin = np.sort(plan.nodes, axis=0)[len(plan.nodes) // 2]
    xy, a, b, stretch = _divide(name, to_metres(plan.nodes, origin), plan.stretches)
    # Each step is measured at its own latitude, since `xy` is true to scale only at the origin's.
    start, end = to_degrees(xy[a], origin), to_degrees(xy[b], origin)
    middle = np.stack([(start[:, 0] + end[:, 0]) / 2, start[:, 1]], axis=1)
    seconds = np.hypot(*(to_metres(end, middle) - to_metres(start, middle)).T) / speed
    pace = min(1.0, np.cos(np.radians(middle[:, 0])).min() / np.cos(np.radians(origin[0]))) / speed
    at_end = np.stack([a, b], axis=1) == plan.stretches[stretch]
    waits = light_wait * plan.waits[stretch] * at_end
    graph = join(len(xy), a, b, seconds + waits[:, 0] + waits[:, 1])

    spans = np.stack([a, b], axis=1)[plan.on_bridge[stretch]]
    bridges = join(len(xy), spans[:, 0], spans[:, 1], np.ones(len(spans))).parts()[spans[:, 0]]
    spans = np.column_stack([spans, np.unique(bridges, return_inverse=True)[1]])

    outlines = shapely.transform(np.array(plan.buildings, dtype=object), lambda p: to_metres(p[:, ::-1], origin))
    walls, owners = _sides(outlines)
    footprints = shapely.area(outlines).astype(np.float64)
    return Streets(name, graph, xy, origin, float(pace), plan.lights, spans, walls, owners, footprints, from_osm)


def _wrap(longitude: Array) -> Array:
    return longitude - 360 * np.round(longitude / 360)


def _divide(name: str, xy: Array, stretches: Array) -> tuple[Array, Array, Array, Array]:
    """All places, both ends of every step, and the stretch that each step is a piece of."""
    along = xy[stretches[:, 1]] - xy[stretches[:, 0]]
    pieces = np.maximum(1, np.ceil(np.hypot(*along.T) / MAX_STEP)).astype(np.int64)
    if len(xy) + (pieces - 1).sum() > MAX_PLACES:
        raise UserError(f"{name} has more than {MAX_PLACES:,} walkable places; cut out a smaller area")
    stretch = np.repeat(np.arange(len(pieces)), pieces)
    piece = np.arange(len(stretch)) - np.repeat(np.cumsum(pieces) - pieces, pieces)
    inner = piece > 0
    a = np.where(inner, len(xy) + np.cumsum(inner) - 1, stretches[stretch, 0])
    b = np.where(piece == pieces[stretch] - 1, stretches[stretch, 1], np.roll(a, -1))
    added = xy[stretches[stretch, 0]] + along[stretch] * (piece / pieces[stretch])[:, None]
    return np.concatenate([xy, added[inner]]), a, b, stretch


def _sides(outlines: Array) -> tuple[Array, Array]:
    polygons, building = shapely.get_parts(outlines, return_index=True)
    rings, polygon = shapely.get_rings(polygons, return_index=True)
    corners, ring = shapely.get_coordinates(rings, return_index=True)
    same = ring[1:] == ring[:-1]
    walls = np.hstack([corners[:-1], corners[1:]])[same].astype(np.float32)
    return walls, building[polygon[ring[1:][same]]].astype(np.int32)

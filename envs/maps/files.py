"""Opening a map by name, and keeping one as plain arrays."""

from pathlib import Path
from typing import Any

import numpy as np

from envs.errors import UserError
from envs.maps.graph import Graph, Grid, Map, Streets
from envs.maps.grid import make_grid, read_grid
from envs.maps.osm import MAX_BYTES, read_extract
from envs.maps.paths import walking_plan
from envs.maps.streets import LIGHT_WAIT, SPEED, make_streets
from envs.maps.town import town_plan

TOWN = "town"
_STREET_FIELDS = ("name", "xy", "origin", "pace", "lights", "spans", "walls", "wall_owners", "footprints", "from_osm")


def load_map(source: str | Path, speed: float = SPEED, light_wait: float = LIGHT_WAIT) -> Map:
    """`town`, a Moving AI `.map` file or an OpenStreetMap extract. Streets use `speed` (m/s) and `light_wait` (s)."""
    if source == TOWN:
        return make_streets(TOWN, town_plan(), speed, light_wait, from_osm=False)
    path = Path(source).expanduser()
    if not path.is_file():
        raise UserError(f"there is no map file at {source}. Give a .map or OpenStreetMap file, or {TOWN}.")
    name = path.name if path.name.isprintable() else ascii(path.name)  # it is shown in terminals
    ending = path.name.lower().removesuffix(".txt").removesuffix(".xml").replace(".osm.xml.", ".osm.")
    if ending.endswith(".map"):
        return read_grid(path, name)
    for file_format in MAX_BYTES:
        if ending.endswith(f".{file_format}"):
            plan = walking_plan(read_extract(path, file_format))
            if plan is None:
                raise UserError(f"{path} has no footways or streets that can be walked (with their nodes in the file)")
            return make_streets(name, plan, speed, light_wait, from_osm=True)
    hint = " A scenario file goes after eval --scenarios." if ending.endswith(".scen") else ""
    raise UserError(f"{source} is not a map: its name should end in .map, .osm.pbf, .osm, .osm.gz or .osm.bz2.{hint}")


def pack_map(world: Map) -> dict[str, Any]:
    """Arrays and plain values. Checkpoints hold these keys, so they cannot be renamed."""
    if isinstance(world, Grid):
        return {"name": world.name, "open": world.open}
    return {field: getattr(world, field) for field in _STREET_FIELDS} | world.graph._asdict()


def unpack_map(packed: dict[str, Any]) -> Map:
    if "open" in packed:
        return make_grid(packed["name"], packed["open"])
    graph = Graph(*(packed[field] for field in Graph._fields))
    graph.matrix().check_format()  # kernels index with these unchecked
    return Streets(graph=graph, **{field: packed[field] for field in _STREET_FIELDS})


def same_map(a: Map, b: Map) -> bool:
    """Whether the two have the same places and steps, whatever their files are called."""
    same_steps = np.array_equal(a.graph.first, b.graph.first) and np.array_equal(a.graph.targets, b.graph.targets)
    return same_steps and np.allclose(a.xy, b.xy)

from pathlib import Path

import pytest

from envs.maps.points import snap
from rl.nav.astar import Pathfinder
from rl.nav.model import open_model
from tests.envs.maps.drawn import VILLAGE, point

STORED = Path(__file__).parent / "stored"


def cost(model):
    start, goal = (snap(model.world, point(x, 0))[0] for x in (0, 200))
    return Pathfinder(model.world.graph).route(model.heuristic, start, goal).cost


@pytest.mark.parametrize("checkpoint", ["village.pt", "village-features.pt"])
def test_a_file_that_gives_another_map_than_the_stored_one_is_routed_as_it_reads(tmp_path, capsys, checkpoint):
    stored, file = open_model(STORED / checkpoint), tmp_path / "village.osm"
    assert cost(stored) == pytest.approx(200 / 1.4 + 20, abs=0.05)
    file.write_text(VILLAGE, encoding="utf-8")
    assert open_model(STORED / checkpoint, str(file)).at_home
    file.write_text(VILLAGE.replace('k="highway" v="traffic_signals"', 'k="barrier" v="fence"', 1), encoding="utf-8")
    fenced = open_model(STORED / checkpoint, str(file))
    assert not fenced.at_home and cost(fenced) == pytest.approx(600 / 1.4 + 2 * 20, abs=0.1)
    assert ("Leave out --map" in capsys.readouterr().err) == (stored.settings.model == "walks")

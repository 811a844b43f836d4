import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from envs.maps.files import load_map
from envs.maps.points import snap
from envs.maps.senses import BRIDGE, EXITS, LIGHT, WALLS, sense
from tests.envs.maps.drawn import FOOTWAY, ROOMS, VILLAGE, grid, osm_text, point


def test_gymnasium_accepts_the_environment():
    check_env(gymnasium.make("envs.maps:Walk-v0", world=grid(*ROOMS)).unwrapped)


def test_a_step_costs_its_length_and_back_undoes_it():
    env = gymnasium.make_vec("envs.maps:Walk-v0", 64, world=grid(*ROOMS), max_steps=2)
    start, info = env.reset(seed=0)
    there, rewards, _, truncated, info = env.step(info["action_mask"].sum(axis=1) - 1)
    np.testing.assert_allclose(-rewards, np.hypot(*(there["position"] - start["position"]).T), rtol=1e-6)
    assert rewards.max() <= -1 and not truncated.any() and env.observation_space.contains(there)
    home, _, _, truncated, _ = env.step(info["back"])
    assert np.array_equal(home["place"], start["place"]) and truncated.all()
    fresh, rewards, *_ = env.step(np.zeros(64, dtype=int))
    assert not rewards.any() and not np.array_equal(fresh["place"], home["place"])


def test_an_exit_that_does_not_exist_stays_put_at_a_cost():
    env = gymnasium.make("envs.maps:Walk-v0", world=grid(".."))
    start, _ = env.reset(seed=0)
    there, reward, *_ = env.step(5)
    assert (there["place"], reward) == (start["place"], -1)


def test_a_walker_on_a_grid_senses_walls_by_direction_and_range():
    world = grid("......", "..@...", "......")
    senses = sense(world)[snap(world, "3,1")[0]]
    # East, south-east, south and so on round. The edge of the map is a wall.
    assert senses[WALLS].reshape(4, 8)[:3].tolist() == [[0, 0, 0, 0, 1, 0, 0, 0], [0, 1, 1, 1, 1, 1, 1, 1], [1] * 8]
    assert senses[EXITS].tolist() == [1, 1, 1, 0, 0, 0, 1, 1]


@pytest.mark.parametrize(("at", "bridge", "light"), [((0, 0), 0, 0), ((100, 0), 0, 1), ((100, 200), 1, 0)])
def test_a_walker_senses_bridges_and_lights(tmp_path, at, bridge, light):
    (tmp_path / "a.osm").write_text(VILLAGE, encoding="utf-8")
    world = load_map(tmp_path / "a.osm")
    assert sense(world)[snap(world, point(*at))[0], [BRIDGE, LIGHT]].tolist() == [bridge, light]


def test_a_walker_in_a_street_senses_a_house_fifteen_metres_north(tmp_path):
    nodes = {1: (0, 0), 2: (20, 0), 3: (-5, 15), 4: (5, 15), 5: (5, 25), 6: (-5, 25)}
    text = osm_text(nodes, [([1, 2], FOOTWAY), ([3, 4, 5, 6, 3], {"building": "yes"})])
    (tmp_path / "a.osm").write_text(text, encoding="utf-8")
    world = load_map(tmp_path / "a.osm")
    senses = sense(world)[snap(world, point(0, 0))[0]]
    assert np.argwhere(senses[WALLS].reshape(4, 8)).tolist() == [[2, 2], [3, 2]]  # within 20 m and within 40 m
    assert senses[EXITS].tolist() == [1, 0, 0, 0, 0, 0, 0, 0]

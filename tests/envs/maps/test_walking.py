import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from envs.errors import UserError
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


def test_a_reset_mask_restarts_only_its_walkers_and_each_counts_its_own_steps():
    env, first_exit = gymnasium.make_vec("envs.maps:Walk-v0", 64, max_steps=3), np.zeros(64, dtype=int)
    mask = np.arange(64) % 2 == 0
    env.reset(seed=0)
    before, *_, info_before = env.step(first_exit)
    after, info = env.reset(options={"reset_mask": mask})
    assert np.array_equal(after["place"] != before["place"], mask)
    assert np.array_equal(info["back"], np.where(mask, -1, info_before["back"]))
    steps = [env.step(first_exit) for _ in range(4)]
    assert np.array_equal([truncated for *_, truncated, _ in steps], [mask & False, ~mask, mask, mask & False])
    assert np.array_equal([rewards == 0 for _, rewards, *_ in steps[2:]], [~mask, mask])


@pytest.mark.parametrize("mask", [[True], [0, 1], None])
def test_a_reset_mask_is_one_bool_for_each_walker(mask):
    with pytest.raises(UserError, match="reset_mask must be 2 bools"):
        gymnasium.make_vec("envs.maps:Walk-v0", 2, world=grid("..")).reset(options={"reset_mask": mask})


def test_each_round_of_starts_is_one_draw_from_the_seeded_generator():
    world, random = grid(*ROOMS), np.random.default_rng(5)
    env = gymnasium.make_vec("envs.maps:Walk-v0", 7, world=world, max_steps=1)
    starts = [env.reset(seed=5)[0], *[env.step(np.zeros(7, dtype=int))[0] for _ in range(4)][1::2]]
    for start in starts:
        assert np.array_equal(start["place"], random.integers(world.graph.size, size=7))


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

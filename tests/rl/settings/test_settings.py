import math

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from envs.errors import UserError
from rl.runs.config_files import find_config
from rl.runs.presets import resolve
from rl.settings import PRESETS
from rl.settings.base import build, flatten, parse_overrides
from rl.settings.files import read_toml
from rl.settings.games import Config

CLEAN = '# café\ngame = "connect4"\niterations = 1000\n\n[learn]\nrate = 0.001\n'


def load(path):
    return build(Config, read_toml(path))


@pytest.fixture(scope="module")
def scratch(tmp_path_factory):
    return tmp_path_factory.mktemp("réglages à moi") / "my config.toml"


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("\n", "\r\n").encode("utf-16"),
        CLEAN.encode("utf-16-le"),
        CLEAN.encode("cp1252"),
        CLEAN.replace("\n", "\r").encode(),
        CLEAN.replace("\n", "  \n\n\t").encode(),
        CLEAN.replace("1000", "1_000").replace("0.001", "1e-3").encode(),
        CLEAN.replace("1000", "1e3").replace(" ", "\u00a0").encode(),
    ],
)
def test_a_config_as_people_save_it_equals_the_clean_one(scratch, data):
    scratch.write_bytes(data)
    config = load(scratch)
    assert (config.game, config.iterations, config.learn.rate) == ("connect4", 1000, 0.001)


@pytest.mark.parametrize("line", ["rate = 0,5", "game = connect4", "seed = 2", "[learn", "proofs = True"])
def test_a_line_that_is_not_toml_is_named(scratch, line):
    scratch.write_text(f"seed = 1\n\n{line}\n", encoding="utf-8")
    with pytest.raises(UserError, match="line 3"):
        load(scratch)


@pytest.mark.parametrize(
    ("pair", "key", "value"),
    [
        ("learn.rate=1e-3", "learn.rate", 0.001),
        ("learn.rate = .5", "learn.rate", 0.5),
        ("iterations=1_000", "iterations", 1000),
        ("search.proofs=False", "search.proofs", False),
        ("net.kind=resnet", "net.kind", "resnet"),
        ('net.kind="resnet"', "net.kind", "resnet"),
        ("game=mnk:4,4,3", "game", "mnk:4,4,3"),
    ],
)
def test_set_reads_values_as_people_type_them(pair, key, value):
    assert flatten(build(Config, parse_overrides([pair])).model_dump())[key] == value


@pytest.mark.parametrize("pair", ["iterations=1.5", "iterations=1,000", "iterations=true", "learn.rate=inf", "learn=3"])
def test_a_value_that_could_be_misread_is_refused(pair):
    with pytest.raises(UserError, match=pair.partition("=")[0]):
        build(Config, parse_overrides([pair]))


def test_a_file_goes_on_top_of_its_game_s_preset_and_set_on_top_of_both(scratch):
    scratch.write_text(CLEAN, encoding="utf-8")
    _, config = resolve(str(scratch), {"iterations": 7}, {})
    assert (config.net.kind, config.learn.rate, config.iterations) == ("lines", 0.001, 7)


@pytest.mark.parametrize("path", sorted(PRESETS.glob("*.toml")), ids=lambda path: path.stem)
def test_every_preset_is_valid(path):
    assert read_toml(path).items() <= flatten(load(path).model_dump()).items()


def test_any_file_gives_settings_or_a_clear_error(scratch):
    loaded = set()

    @given(st.binary(max_size=60) | st.text("[]=.\"'\n#{},_e-01 seednet", max_size=40).map(str.encode))
    @example(b"seed=1_0")
    def try_to_load(data):
        scratch.write_bytes(data)
        try:
            loaded.add(load(scratch).seed)
        except UserError as error:
            assert str(scratch) in str(error) or "setting" in str(error)

    try_to_load()
    assert 10 in loaded


# A setting of each type, what it accepts, and a wider range of what people might type.
NUMBERS = st.integers(-3, 3) | st.integers(8190, 8195) | st.integers() | st.floats(-2, 2) | st.floats()
ACCEPTS = {
    "net.width": lambda value: type(value) in (int, float) and 1 <= value <= 8192 and value == int(value),
    "selfplay.td_lambda": lambda value: type(value) in (int, float) and 0 <= value <= 1,
    "learn.rate": lambda value: type(value) in (int, float) and 0 < value < math.inf,
    "search.reuse_tree": lambda value: value in (True, False),
}


@pytest.mark.parametrize("key", ACCEPTS)
@given(value=NUMBERS | st.booleans() | st.lists(st.integers(), max_size=2))
def test_a_value_in_range_is_kept_as_it_was_written_and_any_other_is_refused(key, value):
    overrides = parse_overrides([f"{key}={str(value).lower()}"])
    if ACCEPTS[key](value):
        assert flatten(build(Config, overrides).model_dump())[key] == float(value)
    else:
        with pytest.raises(UserError, match=key):
            build(Config, overrides)


@pytest.mark.parametrize("path", sorted(PRESETS.glob("*.toml")), ids=lambda path: path.stem)
def test_set_can_say_whatever_a_preset_does(path):
    pairs = [f"{key}={value}" for key, value in read_toml(path).items() if value != ""]
    assert build(Config, parse_overrides(pairs)) == load(path)


@pytest.mark.parametrize(
    ("typed", "hint"),
    [
        ("othello", "For a game, use --game othello."),
        ("connect4:5,4", "For a game, use --game connect4:5,4."),
        ("conect4", "Did you mean connect4?"),
    ],
)
def test_what_is_no_preset_gets_the_nearest_one_or_the_flag_for_a_game(typed, hint):
    with pytest.raises(UserError) as refusal:
        find_config(typed)
    assert f"{typed!r}. {hint} The presets are" in str(refusal.value)

from rl.nav.settings import NavSettings
from rl.settings import PRESETS
from rl.settings.base import flatten
from rl.settings.files import read_toml
from rl.settings.games import Config
from rl.settings.reference import DESCRIPTIONS, describe

GAME_KEYS = flatten(Config().model_dump()).keys()


def test_every_setting_is_described_and_nothing_else_is():
    assert DESCRIPTIONS.keys() == GAME_KEYS | flatten(NavSettings().model_dump()).keys()


def test_the_first_preset_names_every_setting():
    assert read_toml(PRESETS / "tictactoe.toml").keys() == GAME_KEYS


def test_a_row_gives_the_default_as_toml_and_the_range_in_words():
    rows = {setting.key: (setting.default, setting.allowed) for setting in describe(Config)}
    assert rows["net.width"] == ("128", "1 to 8,192")
    assert rows["learn.rate"] == ("0.003", "above 0")
    assert rows["learn.replay_share"] == ("0.4", "above 0, up to 1")
    assert rows["judge.every"] == ("10", "0 or more")
    assert rows["search.proofs"] == ("true", "true or false")
    assert rows["precision"] == ('"auto"', "auto, fp32 or bf16")

"""Settings that runs and files of a release name, and that are constants."""

import shutil
from pathlib import Path

import pytest
import torch

from rl.runs.presets import resolve
from rl.settings.files import read_toml
from rl.settings.games import Config
from tests.runs import ROOT, metrics, same_weights, sets

STORED = ROOT / "tests" / "stored" / "format-1" / "tictactoe"
RESUME = ["rl.train", *sets("iterations=3", "judge.every=0"), "--resume", "--run-dir"]


def stored_with(folder, table, name, value):
    """A copy of the stored run, as if it had been trained with this setting."""
    shutil.copytree(STORED, folder)
    config = Path(folder, "config.toml")
    usual = read_toml(config)[f"{table}.{name}"]
    text = config.read_text(encoding="utf-8")
    config.write_text(text.replace(f"{name} = {usual}", f"{name} = {value}"), encoding="utf-8")
    for path in Path(folder, "checkpoints").iterdir():
        content = torch.load(path, weights_only=True)
        content["settings"][table][name] = value
        torch.save(content, path)


def test_each_constant_is_what_the_release_had():
    assert Config.retired.items() <= read_toml(STORED / "config.toml").items()


def test_a_release_s_config_file_opens_without_a_word(capsys):
    _, config = resolve(str(STORED / "config.toml"), {}, {})
    assert config.learn.rate == read_toml(STORED / "config.toml")["learn.rate"]
    assert capsys.readouterr().err == ""


def test_another_value_in_a_file_is_announced(tmp_path, capsys):
    (tmp_path / "old.toml").write_text("[learn]\nfinal_rate_share = 0.5\nrate = 0.25\n", encoding="utf-8")
    _, config = resolve(str(tmp_path / "old.toml"), {}, {})
    assert config.learn.rate == 0.25
    assert "learn.final_rate_share is not a setting in this Nought, so training uses 0.02" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("table", "name", "value"), [("selfplay", "archive_size", 7), ("learn", "final_rate_share", 0.5)]
)
def test_a_run_with_another_value_plays_the_same_and_says_so_when_it_resumes(command, table, name, value):
    shutil.copytree(STORED, "usual")
    stored_with("other", table, name, value)
    usual, other = (command("rl.analyze", run, "--sims", 20, "--json") for run in ("usual", "other"))
    assert (other.returncode, other.stdout, other.stderr) == (0, usual.stdout, usual.stderr)

    assert "warning" not in command(*RESUME, "usual").stderr
    assert command(*RESUME, "other").stderr.count(f"warning: {table}.{name} is not a setting") == 1
    assert metrics("other")[-1]["iteration"] == 3
    assert same_weights("other", "usual")
    assert f"{table}.{name}" not in read_toml("other/config.toml")

import pytest
import torch

from rl.nets.build import build_network
from rl.nets.hardware import choose_hardware
from rl.runs.presets import resolve
from rl.settings.files import read_toml
from tests.runs import ROOT, SHORT, sets

NIM = f"{ROOT / 'examples' / 'nim.py'}:Nim"
RESNET = {"net.kind": "resnet", "net.width": 8}


def precision(preset, overrides):
    game, config = resolve(preset, overrides, {})
    return choose_hardware("cpu", "auto", 0, build_network(game, config.net, 0)).precision


@pytest.mark.parametrize(
    ("preset", "overrides", "expected"),
    [
        *((name, {}, "fp32") for name in ("tictactoe", "small-board", "large-game", "connect4")),
        ("small-game", {"game": NIM}, "fp32"),
        ("tictactoe", {"net.width": 1024}, "bf16"),
        ("tictactoe", RESNET, "bf16"),
    ],
)
def test_a_cpu_with_bf16_uses_it_only_for_heavy_networks(monkeypatch, preset, overrides, expected):
    monkeypatch.setattr(torch.cpu, "_is_avx512_bf16_supported", lambda: True)
    assert precision(preset, overrides) == expected


def test_a_cpu_that_lacks_bf16_or_a_torch_that_cannot_tell_means_fp32(monkeypatch):
    monkeypatch.setattr(torch.cpu, "_is_avx512_bf16_supported", lambda: False)
    assert precision("tictactoe", RESNET) == "fp32"
    monkeypatch.delattr(torch.cpu, "_is_avx512_bf16_supported")
    assert precision("tictactoe", RESNET) == "fp32"


@pytest.mark.parametrize(
    ("preset", "overrides", "expected"),
    [
        ("tictactoe", {}, "cpu"),
        ("connect4", {}, "cpu"),
        ("tictactoe", {"net.width": 1024}, "cuda:0"),
        ("tictactoe", RESNET, "cuda:0"),
    ],
)
def test_auto_takes_a_gpu_only_for_heavy_networks(monkeypatch, preset, overrides, expected):
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 1)
    game, config = resolve(preset, overrides, {})
    assert choose_hardware("auto", "fp32", 0, build_network(game, config.net, 0)).device == expected


def test_a_run_stores_auto_so_that_the_next_machine_decides_again(command):
    command("rl.train", *SHORT, *sets("precision=auto", "device=auto"), "--run-dir", "run")
    assert {"precision": "auto", "device": "auto"}.items() <= read_toml("run/config.toml").items()

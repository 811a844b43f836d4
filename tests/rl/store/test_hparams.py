import json
import shutil

import pytest
from tensorboard.backend.event_processing.data_provider import MultiplexerDataProvider
from tensorboard.backend.event_processing.plugin_event_multiplexer import EventMultiplexer
from tensorboard.plugins.base_plugin import TBContext
from tensorboard.plugins.hparams.hparams_plugin import HParamsPlugin
from werkzeug.test import Client

from tests.runs import SHORT, metrics


def hparams_page(folder):
    """The table's rows by run, as TensorBoard's own server gives them to its page."""
    events = EventMultiplexer().AddRunsFromDirectory(str(folder))
    events.Reload()
    plugin = HParamsPlugin(TBContext(data_provider=MultiplexerDataProvider(events, str(folder))))
    request = {"sliceSize": 100, "allowedStatuses": ["STATUS_UNKNOWN", "STATUS_SUCCESS"]}
    answer = Client(plugin.get_plugin_apps()["/session_groups"]).post(data=json.dumps(request))
    return {row["name"]: row for row in answer.json["sessionGroups"]}


def test_every_run_is_listed_once_with_its_newest_settings_and_final_result(command, connect4_run, tmp_path):
    shutil.copytree(connect4_run, "runs/other", ignore=shutil.ignore_patterns("*.pt"))
    command("rl.train", *SHORT, "--set", "iterations=2", "--seed", 7, "--run-dir", "runs/extended")
    command("rl.train", "--set", "iterations=4", "--run-dir", "runs/extended", "--resume")
    rows = hparams_page(tmp_path / "runs")
    assert sorted(rows) == ["extended", "other"]
    assert rows["other"]["hparams"]["game"] == "connect4"
    assert rows["extended"]["hparams"].items() >= {"seed": 7, "iterations": 4, "search.proofs": True}.items()
    for name, tag in (("extended", "minimax/optimal_share"), ("other", "minimax/mistake_rate")):
        shown = {metric["name"]["tag"]: metric["value"] for metric in rows[name]["metricValues"]}
        first = min(shown)  # the page opens with the first few alone
        assert shown[first] == shown[tag] == pytest.approx(metrics(f"runs/{name}")[-1][tag])

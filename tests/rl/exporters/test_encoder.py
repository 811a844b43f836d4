"""player/encoder.js against envs/encoding/encoder.py, on every shape of state that the latter is tested with."""

import json
from random import Random

import pytest

from envs.encoding.values import Group, freeze
from rl.exporters.scripts import join
from tests.envs.encoding.test_encoder import SHAPES, fitted, slots
from tests.rl.exporters.in_node import run_node
from tests.runs import ROOT

pytestmark = pytest.mark.slow


def ported(value):
    """A frozen value as its author would write it in JavaScript."""
    if type(value) is int and abs(value) >= 2**53:
        return f"{value}n"
    if type(value) is not Group:
        return json.dumps(value)
    if value.kind in ("sequence", "set"):
        items = f"[{', '.join(map(ported, value.contents))}]"
        return items if value.kind == "sequence" else f"new Set({items})"
    pairs = f"[{', '.join(f'[{ported(key)}, {ported(part)}]' for key, part in value.contents)}]"
    if value.kind == "dict":
        return f"new Map({pairs})"
    return f"Object.assign(new ({{ '{value.kind}': class {{}} }})['{value.kind}'](), Object.fromEntries({pairs}))"


def test_states_that_were_seen_and_states_that_were_not_are_written_as_in_python(tmp_path):
    random = Random(0)
    calls = []
    wanted = []
    for shape in SHAPES.values():
        encoding = fitted([shape(random, 4) for _ in range(60)])
        states = [shape(random, most) for most in (3, 4, 4, 6, 9, 12, 12)]
        listed = ", ".join(ported(freeze(state)) for state in states)
        calls.append(f"[{listed}].map((state) => makeEncoder({encoding.text})(state, 0))")
        wanted.append([slots(encoding, state).tolist() for state in states])
    module = tmp_path / "encoded.mjs"
    script = join(ROOT / "rl/exporters/player/encoder.js", {})
    module.write_text(f"{script}\nconsole.log(JSON.stringify([{', '.join(calls)}]));", encoding="utf-8")
    got = run_node(module)
    for name, in_node, in_python in zip(SHAPES, got, wanted, strict=True):
        for found, expected in zip(in_node, in_python, strict=True):
            assert found == pytest.approx(expected, rel=1e-6), name

"""Running an exported module in Node."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

PORTS = Path(__file__).with_name("ports.mjs")


def run_module(module, body, given=None):
    """What the function `body` returns. It sees the module's exports, the `ports` and `given`."""
    script = f"""
        import {{ readFileSync }} from "node:fs";
        import {{ checkRules, createPlayer, rules }} from {json.dumps(Path(module).resolve().as_uri())};
        import * as ports from {json.dumps(PORTS.as_uri())};
        const given = JSON.parse(readFileSync(0, "utf8"));
        const refusal = (action) => {{ try {{ action(); return null; }} catch (error) {{ return error.message; }} }};
        console.log(JSON.stringify((() => {{ {body} }})()));
    """
    return run_node("--input-type=module", "--eval", script, given=given)


def run_node(*arguments, given=None):
    """The JSON that it prints."""
    if shutil.which("node") is None:
        pytest.skip("there is no node on PATH")
    done = subprocess.run(["node", *arguments], input=json.dumps(given), capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr[-2000:]
    return json.loads(done.stdout)

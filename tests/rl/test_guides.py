"""The commands and the code in the README and the manual run as they are printed, on a tiny budget."""

import io
import re
import shlex
import shutil
import sys
from pathlib import Path

import pytest

from envs.user_code import load_module
from rl import api
from rl.runs import variants
from rl.web import server
from tests.runs import ROOT, sets

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("brief_checks", "one_onnx_registry")]

TINY = {
    "iterations": 1,
    "minutes": 0,
    "threads": 1,
    "selfplay.games": 16,
    "selfplay.moves": 2,
    "learn.steps": 2,
    "learn.batch": 64,
    "judge.every": 0,
    "judge.simulations": 4,
}
TINY_FLAGS = sets(*(f"{key}={value}" for key, value in TINY.items()))
TINY_WALKS = sets("iterations=1", "walks.steps_per_place=5", "walks.goals=16", "walks.updates=2")

SHORTER_GAMES = {"zombie_dice.py": ("goal=13", "goal=2"), "oh_hell.py": ("TRICKS = 4", "TRICKS = 1")}
"""What is replaced in the copy of an example."""

SMALL_SAMPLES = {
    "envs.adapters.checks.drawings._MOST_COMPARED": 30,
    "envs.adapters.checks.random_games.MOST_GAMES": 10,
    "envs.adapters.checks.views._SAMPLE": 100,
    "envs.adapters.measure.survey.MOST_POSITIONS": 200,
    "envs.adapters.measure.survey._CHUNK": 64,
    "envs.encoding.samples._GAMES": 20,
    "rl.exact.expected_listing.MOST_STATES": 1000,
    "rl.runs.exploiter.ITERATIONS": 1,
    "rl.runs.exploiter.MOST_GAMES": 6,
}

NOT_NOUGHT = ("source .venv/", "python -m venv ", "pip install ", "tensorboard ", "make test")
"""Commands that install or start other programs."""


def blocks(page):
    """A block that is marked as another language, such as `text`, needs what a test does not have."""
    return re.findall(r"```(python|sh|console)\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL)


def commands(language, code):
    """A loop over seeds runs for its first two."""
    if language == "console":
        return re.findall(r"(?m)^\$ (.*)", code)

    def unrolled(loop):
        return "".join(loop[2].replace("$seed", seed) for seed in loop[1].split()[:2])

    return re.sub(r"(?s)for seed in ([\d ]+); do\n(.*?)done\n", unrolled, code).splitlines()


def run_blocks(page, shell, python):
    assert blocks(page)
    for language, code in blocks(page):
        if language == "python":
            python(code)
        else:
            for line in commands(language, code):
                shell(line)


@pytest.fixture
def shell(command, monkeypatch, tmp_path):
    """Runs a line of the docs beside a copy of the examples, with training cut short, and gives what it printed."""
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.setattr(server, "serve", lambda *arguments: None)

    def run(line):
        if not line or line.startswith(NOT_NOUGHT):
            return ""
        line = line.replace("make train", "python -m rl.train")
        line = re.sub(r" --minutes \d+", "", line)
        line = line.replace(" --games 999", " --games 6")
        match shlex.split(line, comments=True):
            case ["echo", text, ">", file]:
                Path(file).write_text(text, encoding="utf-8")
                return ""
            case ["python", "examples/alphazero.py"]:
                example = load_module(Path("examples/alphazero.py"))
                vars(example).update(ITERATIONS=1, GAMES=2, UPDATES=1)
                example.train(0, example.RUNS / "tiny")
                return ""
            case ["python", "-m", "rl.export", *arguments] if arguments[-1].endswith(".jsonl"):
                result = command("rl.export", *arguments, "--games", 8)
            case ["python", "-m", "rl.compare", "--variants", *games]:
                result = command("rl.compare", "--variants", *games, "--games", 6)
            case ["python", "-m", "rl.train", *arguments]:
                result = command("rl.train", *arguments, *TINY_FLAGS)
            case ["python", "-m", "rl.nav", "train", *arguments]:
                result = command("rl.nav.__main__", "train", *arguments, *TINY_WALKS)
            case ["python", "-m", "rl.nav", *arguments]:
                result = command("rl.nav.__main__", *arguments)
            case ["python", "-m", module, *arguments]:
                monkeypatch.setattr(sys, "stdin", io.StringIO("quit\n"))
                result = command(module, *arguments)
            case _:
                pytest.fail(f"this test cannot run: {line}")
        assert result.returncode == 0, f"{line}\n{result.stderr}"
        return result.stdout

    return run


@pytest.fixture
def python(shell, monkeypatch):
    """Runs a block of Python, with training cut short. A block that begins with a file's name is saved as that."""
    train = api.train
    names = {}

    def train_briefly(*arguments, settings=None, **options):
        return train(*arguments, settings=(settings or {}) | TINY, **options)

    def run(code):
        heading = re.match(r"# (\w+\.py)\n", code)
        if heading:
            example = ROOT / "examples" / heading[1]
            if example.exists():  # which may go on to optional members
                assert example.read_text(encoding="utf-8").startswith(code[heading.end() :])
            Path(heading[1]).write_text(code, encoding="utf-8")
        else:
            exec(code, names)

    monkeypatch.setattr(api, "train", train_briefly)
    return run


@pytest.mark.parametrize(
    ("page", "needs_a_run"),
    [
        ("README.md", False),
        ("docs/training.md", False),
        ("docs/evaluation.md", True),
        ("docs/play.md", False),
        ("docs/experiments.md", False),
        ("docs/your-game.md", False),
        ("docs/drawing.md", False),
        ("docs/shipping.md", False),
        ("docs/navigation.md", False),
        ("docs/reference.md", False),
    ],
)
def test_every_block_runs(shell, python, page, needs_a_run):
    if needs_a_run:
        shell("python -m rl.train")
    run_blocks(page, shell, python)


@pytest.mark.parametrize("page", ["docs/tabletop.md", "docs/cards.md"])
def test_every_block_about_tabletop_games_runs(shell, python, page, monkeypatch, tmp_path):
    """The games are shortened, and whatever would sample or list them soon stops."""
    for name, (usual, shorter) in SHORTER_GAMES.items():
        example = tmp_path / "examples" / name
        example.write_text(example.read_text(encoding="utf-8").replace(usual, shorter), encoding="utf-8")
    for name, value in SMALL_SAMPLES.items():
        monkeypatch.setattr(name, value)
    monkeypatch.setattr(variants.Training, "overrides", lambda training: TINY)
    run_blocks(page, shell, python)


def test_the_tutorials_commands_run_and_the_solver_prints_what_it_shows(shell):
    steps = [step for _, code in blocks("docs/tutorial.md") for step in re.split(r"(?m)^\$ ", code)[1:]]
    assert len(steps) >= 9
    for step in steps:
        line, _, shown = step.partition("\n")
        printed = shell(line)
        # The other commands' figures depend on the training, which is cut short here.
        if "rl.solve" in line and "..." not in shown:
            assert printed == shown


@pytest.mark.parametrize(
    ("page", "language", "examples"),
    [
        ("docs/tutorial.md", "python", ["alphazero.py"]),
        ("docs/experiments.md", "text", ["methods/uct.py"]),
        ("docs/your-game.md", "text", ["pig.py"]),
        ("docs/tabletop.md", "python", ["zombie_dice.py"]),
        ("docs/cards.md", "python", ["kuhn.py", "bids.py"]),
        ("docs/drawing.md", "python", ["nim.py"]),
    ],
)
def test_quoted_code_is_the_examples_own(page, language, examples):
    def unindented(code):
        return re.sub(r"(?m)^ +", "", code)

    quotes = re.findall(rf"(?s)```{language}\n(def .*?|if .*?|\w+ = .*?)```", (ROOT / page).read_text(encoding="utf-8"))
    source = unindented("".join((ROOT / "examples" / name).read_text(encoding="utf-8") for name in examples))
    assert quotes
    assert [quote for quote in quotes if unindented(quote) not in source] == []

"""Does a change make a stronger player? Trains each contender, and plays it against one opponent.

A contender or the opponent is some words in quotes: settings as for `--set`, and perhaps the `commit` that trains it.
The opponent may also be a run.

    python -m benchmarks.tuning "minutes=3 net.head=96" --against "minutes=3" --games othello hex:7 --threads 1
    python -m benchmarks.tuning "minutes=2" "minutes=5" --against "minutes=10 commit=main" --games connect4

Runs are kept, so an opponent is trained once. This checkout plays the matches, and each run has its own settings for
the search. A time in minutes needs a machine with nothing else to do.
"""

import argparse
import hashlib
import multiprocessing
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from envs.code_names import names_code
from rl.judge.intervals import mean_interval
from rl.judge.match import play_match
from rl.judge.openings import make_openings
from rl.nets.hardware import usable_cores
from rl.runs.model import load_model
from tests.runs import ROOT, metrics, sets

SOURCES = ("envs", "rl", "configs")
KEEP = ROOT / "build" / "tuning"


class Training(NamedTuple):
    words: str
    game: str
    seed: int
    threads: int
    keep: Path

    @property
    def commit(self) -> str | None:
        named = [word.removeprefix("commit=") for word in self.words.split() if word.startswith("commit=")]
        return full_name(named[0]) if named else None

    @property
    def settings(self) -> list[str]:
        return [word for word in self.words.split() if not word.startswith("commit=")]

    @property
    def folder(self) -> Path:
        """Named by all that the result depends on, but the machine."""
        facts = [self.commit or digest_of_sources(), *sorted(self.settings), self.game, self.seed, self.threads]
        return self.keep / hashlib.sha256(repr(facts).encode()).hexdigest()[:16]


def git(*arguments: str) -> bytes:
    return subprocess.run(["git", *arguments], cwd=ROOT, check=True, stdout=subprocess.PIPE).stdout


def full_name(commit: str) -> str:
    return git("rev-parse", commit).decode().strip()


@cache
def digest_of_sources() -> str:
    files = sorted(file for name in SOURCES for file in (ROOT / name).rglob("*") if file.suffix in (".py", ".toml"))
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()


def files_of(commit: str | None, keep: Path = KEEP) -> Path:
    """A copy of the commit's files, or else this checkout."""
    if commit is None:
        return ROOT
    folder = keep / "commits" / commit
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        archive = folder.with_suffix(".zip")
        git("archive", "--output", str(archive), commit, *SOURCES)
        shutil.unpack_archive(archive, folder)
        archive.unlink()
    return folder


def train(training: Training, code: Path) -> None:
    """The first run of a commit on a game compiles kernels, so a tiny one goes ahead of the one that counts."""
    unfinished = training.folder.with_suffix(".unfinished")
    command = [sys.executable, "-m", "rl.train", "--game", training.game, "--run-dir", str(unfinished)]
    command += sets(f"seed={training.seed}", f"threads={training.threads}", *training.settings)
    for budget in (sets("minutes=0", "iterations=3"), []):
        shutil.rmtree(unfinished, ignore_errors=True)
        environment = os.environ | {"PYTHONPATH": str(code)}
        result = subprocess.run(command + budget, cwd=code, env=environment, capture_output=True, text=True)
        if result.returncode:
            sys.exit(f"{training.words!r} failed on {training.game}:\n{result.stderr[-2000:]}")
    for state in unfinished.glob("checkpoints/state-*"):  # these hold the replay, and are large
        state.unlink()
    unfinished.rename(training.folder)


def train_all(trainings: list[Training], at_once: int) -> None:
    missing = {training.folder: training for training in trainings if not training.folder.exists()}.values()
    codes = [files_of(training.commit, training.keep) for training in missing]
    with ThreadPoolExecutor(at_once) as pool:
        list(pool.map(train, missing, codes))


def points(contender: Path, opponent: Path | str, game: str, simulations: int, count: int, seed: int) -> np.ndarray:
    """The contender's, in each of `count` games. Each opening is played from both sides."""
    models = [load_model(run, game) for run in (contender, opponent)]
    players = [model.player(simulations) for model in models]
    random = np.random.default_rng(seed)
    openings = make_openings(models[0].game, count // 2, random)
    return (play_match(models[0].game, players, count, random, openings).verdicts() + 1) / 2


def report(trainings: list[Training], by_seed: list[np.ndarray]) -> str:
    """The interval allows for the luck of the games, and not for that of the seeds."""
    score, low, high = mean_interval(np.concatenate(by_seed), together=2)
    each = ", ".join(f"{found.mean():.1%}" for found in by_seed)
    millions = np.mean([metrics(training.folder)[-1]["simulations"] for training in trainings]) / 1e6
    return f"  {score:.1%} ({low:.1%} to {high:.1%}; by seed {each}) after {millions:,.0f} million simulations"


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("contenders", nargs="+", metavar="WORDS")
    parser.add_argument("--against", required=True, metavar="WORDS | RUN")
    parser.add_argument("--games", nargs="+", default=["othello"], type=with_full_path, metavar="G")
    parser.add_argument("--seeds", nargs="+", default=[0], type=int, metavar="S", help="the opponent has seed 0")
    parser.add_argument("--threads", type=int, default=usable_cores(), help="for each run; spare cores take others")
    parser.add_argument("--sims", type=int, default=100)
    parser.add_argument("--match", type=int, default=600, metavar="N", help="games for each contender and seed")
    parser.add_argument("--keep", type=Path, default=KEEP, metavar="DIR")
    return parser.parse_args()


def with_full_path(game: str) -> str:
    """A commit trains in a folder of its own."""
    return str(Path.cwd() / game) if names_code(game) else game


def compare(game: str, args: argparse.Namespace) -> None:
    keep = args.keep.resolve()
    by_words = {
        words: [Training(words, game, seed, args.threads, keep) for seed in args.seeds] for words in args.contenders
    }
    contenders = [training for trainings in by_words.values() for training in trainings]
    at_once = max(1, usable_cores() // args.threads)
    opponent = args.against
    if "=" in opponent and not Path(opponent).exists():
        fixed = Training(opponent, game, 0, args.threads, keep)
        train_all([fixed, *contenders], at_once)
        opponent = fixed.folder
    else:
        train_all(contenders, at_once)

    matches = [(each.folder, opponent, game, args.sims, args.match, each.seed) for each in contenders]
    with multiprocessing.get_context("spawn").Pool(min(usable_cores(), len(matches))) as pool:
        found = dict(zip(contenders, pool.starmap(points, matches, chunksize=1), strict=True))
    print(f"{Path(game).name}, against {args.against}: {args.match} games a seed, at {args.sims} simulations")
    for words, trainings in by_words.items():
        print(f"{report(trainings, [found[training] for training in trainings])}: {words}", flush=True)


if __name__ == "__main__":
    arguments = parse_arguments()
    for name in arguments.games:
        compare(name, arguments)

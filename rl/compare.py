"""Compare runs. Those that differ only in their seed are a group, and each group's result has a 95% interval.

examples:
  python -m rl.compare runs
  python -m rl.compare runs/sweep --metric loss/total --csv sweep.csv
  python -m rl.compare runs/connect4_* --png curves.png --against seconds
  python -m rl.compare --variants "race.py:Race(goal=20)" "race.py:Race(goal=30)" --minutes 5

--variants compares games in place of runs. It trains each for the same time, unless there is such a run already, plays
each against itself, and says in what each differs from the first by more than chance.
"""

import argparse
import json

from envs.extras import require
from rl import cli
from rl.console.messages import say
from rl.console.progress import waiting
from rl.settings.limits import MAX_GAMES, MAX_SIMULATIONS, MAX_THREADS
from rl.store.outputs import CSV, PNG, Outputs

AXES = ("simulations", "seconds", "cpu_seconds", "games", "iteration")

MINUTES = 5.0
GAMES = 1000
MOST_SEEDS = 100

_FOR_RUNS = {"runs": "RUN", "metric": "--metric", "against": "--against"}
_FOR_VARIANTS = {name: f"--{name}" for name in ("minutes", "seeds", "games", "sims", "threads", "json")}
_FOR_VARIANTS["start_from"] = "--from"


def build_parser() -> argparse.ArgumentParser:
    parser = cli.make_parser("rl.compare", __doc__)
    parser.add_argument("runs", nargs="*", metavar="RUN", help="a run folder, or a folder with runs in it")
    parser.add_argument("--metric", metavar="NAME", help="any name in metrics.jsonl (default: the judge's result)")
    parser.add_argument("--csv", metavar="FILE", help="write a row per run, or per trait of each variant")
    parser.add_argument("--png", metavar="FILE", help="draw the curves, or the variants' traits")
    parser.add_argument("--against", choices=AXES, help="the x axis of --png (default: simulations)")
    add = parser.add_argument_group("comparing variants of a game").add_argument
    add("--variants", nargs="+", metavar="GAME", help="two or more games, each as for --game")
    add("--minutes", type=cli.positive_number, metavar="M", help=f"the training of each run (default {MINUTES:g})")
    seeds = "runs for each variant; several also cover the luck of training (default 1)"
    add("--seeds", type=cli.whole_number(1, MOST_SEEDS), metavar="N", help=seeds)
    add("--games", type=cli.whole_number(1, MAX_GAMES), metavar="N", help=f"games for each run (default {GAMES})")
    sims = "simulations a move in those games (default: none with dice or cards, else 50)"
    add("--sims", type=cli.whole_number(0, MAX_SIMULATIONS), metavar="N", help=sims)
    add("--threads", type=cli.whole_number(1, MAX_THREADS), metavar="N", help="for training (default: all cores)")
    add("--from", dest="start_from", metavar="RUN", help="begin every run with this run's weights")
    add("--json", action="store_const", const=True, help="one JSON object")
    return parser


def main(argv: list[str] | None = None) -> None:
    parser = build_parser()
    args = parser.parse_args(argv)
    if not args.runs and not args.variants:
        parser.error("give a RUN to compare, or --variants")
    for name, flag in (_FOR_RUNS if args.variants else _FOR_VARIANTS).items():
        if getattr(args, name) not in (None, []):
            parser.error(f"{flag} cannot go with --variants" if args.variants else f"{flag} is for --variants")
    job = _compare_variants if args.variants else _compare_runs
    job(args)


def _compare_variants(args: argparse.Namespace) -> None:
    outputs = Outputs(*args.variants, args.start_from)
    sheet = outputs.add(args.csv, CSV)
    picture = outputs.add(args.png, PNG)
    if picture:
        require("matplotlib", "plot")

    with cli.quick_imports():
        from rl.reports.files import saving
        from rl.reports.variants.plot import draw_variants
        from rl.reports.variants.sheet import variant_rows
        from rl.reports.variants.text import describe_variants
        from rl.runs.variants import Training, variants_report

    budget = Training(args.minutes or MINUTES, args.seeds or 1, args.threads, args.start_from)
    with saving(sheet, picture, variant_rows, draw_variants) as saved:
        report = variants_report(args.variants, budget, args.games or GAMES, args.sims, outputs)
        saved.append(report)
        print(json.dumps(report) if args.json else describe_variants(report), flush=True)


@waiting("Comparing")
def _compare_runs(args: argparse.Namespace) -> None:
    outputs = Outputs(*args.runs)
    sheet = outputs.add(args.csv, CSV)
    picture = outputs.add(args.png, PNG)
    if picture:
        require("matplotlib", "plot")

    with cli.quick_imports():
        from rl.reports.comparison.groups import compare
        from rl.reports.comparison.runs import choose_metric, read_runs
        from rl.reports.comparison.sheet import write_csv
        from rl.reports.comparison.text import describe

    with outputs.loading():
        runs = read_runs(args.runs)
    metric = choose_metric(runs, args.metric)
    against = args.against or next(name for name in AXES if all(name in run.last for run in runs))
    groups = compare(runs, metric)
    print(describe(groups, metric, against), flush=True)
    if sheet:
        write_csv(sheet, groups, metric)
        say(f"Wrote {sheet}")
    if picture:
        from rl.reports.comparison.plot import write_png

        write_png(picture, groups, metric, against)
        say(f"Wrote {picture}")


if __name__ == "__main__":
    cli.run_command(main)

"""What `rl.analyze --review` prints for a file of games: tables or lines of JSON, each game as soon as it is done."""

import json
from collections.abc import Sequence
from pathlib import Path

from envs.errors import UserError
from envs.notation import Notation, notation_for
from envs.progress import part
from envs.records import Record, read_records
from rl.analysis.game_words import player_names, result_text, seat_names, source_text
from rl.analysis.review import ReviewedMove
from rl.analysis.review_json import game_json
from rl.analysis.reviewers import reviewer_for
from rl.console.messages import say
from rl.console.progress import progress_bar, waiting
from rl.drawings.curves import MOST_GAMES, draw_curves
from rl.players.strength import Strength
from rl.runs.model import Model
from rl.terminal.review import figures_note, moves_table, summary


def review_file(model: Model, path: str, strength: Strength, as_json: bool, picture: Path | None) -> None:
    """A bad record refuses the whole file, before any game is reviewed."""
    notation = notation_for(model.game)
    with waiting("Reading the games"):
        records = read_records(model.game, path)
    if picture is not None and len(records) > MOST_GAMES:
        raise UserError(f"--draw has room for {MOST_GAMES} games, and {path} has {len(records):,}")
    with waiting("Preparing minimax"):
        reviewer = reviewer_for(model, strength)
    if caveat := reviewer.caveat(records[0].start):
        say(caveat)

    drawn = []
    with progress_bar("Reviewing"):
        for done, record in enumerate(records):
            with part(done / len(records), (done + 1) / len(records), f"game {done + 1:,} of {len(records):,}"):
                reviewed = reviewer.review(record.start, record.moves)
            if as_json:
                print(json.dumps(game_json(notation, record, reviewed)), flush=True)
            else:
                gap = "\n" if done else ""
                print(gap + _game_text(notation, record, reviewed), flush=True)
            if picture is not None:
                drawn.append((record, reviewed))
    if picture is not None:
        say(f"Wrote {draw_curves(notation, drawn).save(picture)}")


def _game_text(notation: Notation, record: Record, reviewed: Sequence[ReviewedMove]) -> str:
    makers = dict(enumerate(seat_names(notation)))
    lines = [f"{source_text(record)}: {' against '.join(player_names(notation, record))}, {len(reviewed)} moves"]
    if record.swapped:
        lines.append("The second player swapped, so the first stone is shown as theirs.")
    if record.moves:
        lines += [figures_note(reviewed), ""]
        lines += [moves_table(notation, record, reviewed, makers), ""]
    lines += [summary(reviewed, makers), f"Result: {result_text(notation, record)}."]
    return "\n".join(lines)

"""Going on with a run on a game: what forbids it, and the command that does it."""

from envs.errors import UserError
from envs.game import Game
from rl.console.messages import command_line, shell_words
from rl.learn.cluster import Cluster
from rl.nets.growing import has_grown
from rl.runs.edited_rules import rules_change
from rl.runs.stored_network import net_settings
from rl.settings.games import NetSettings
from rl.settings.mistakes import naming
from rl.store.run import RunFolder


def refuse_a_misfit(game: Game, net: NetSettings, cluster: Cluster, run: RunFolder) -> None:
    """A run goes on only with the rules and the number of ranks that it had, and a network that is no smaller."""
    if run.resumed is None:
        return
    with naming(f"cannot resume {run.folder}"):
        has_grown(net_settings(run.resumed), net)
    if change := rules_change(run.resumed, game):
        raise UserError(
            f"cannot resume {run.folder}: {change}. To start a new run from its weights, use "
            f"{shell_words('--from', run.folder)} in place of --resume and --run-dir."
        )
    if run.finished:
        return
    ranks = len(run.resumed["state"]["ranks"])
    if ranks != cluster.size:
        raise UserError(f"cannot resume {run.folder}: its number of ranks was {ranks} and is now {cluster.size}")


def how_to_resume(run: list[object], ranks: int) -> str:
    flags = ["--resume", "--run-dir", *run]
    if ranks > 1:  # only the user knows on which machines they were started
        ending = shell_words("-m", "rl.train", *flags)
        return f"To go on, start the same {ranks} ranks with torchrun, and end its command with:\n  {ending}"
    return f"To go on:\n  {command_line('rl.train', *flags)}"

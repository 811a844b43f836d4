"""What each setting means. The manual's reference is generated from `describe`."""

from collections.abc import Iterator
from typing import Any, Literal, NamedTuple, get_args, get_origin

import tomli_w
from pydantic.fields import FieldInfo

from rl.settings.base import Section

_EVERY_RUN = {
    "seed": "The same seed, settings and threads give the same weights.",
    "iterations": "The budget. An iteration is self-play and then gradient steps. In navigation it is a round of "
    "updates, or one tree.",
    "minutes": "Above 0, a wall-clock budget in place of `iterations`.",
    "checkpoints.snapshot_every": "Iterations between snapshots of the weights.",
    "checkpoints.keep_snapshots": "Beyond this many snapshots, their spacing doubles. 0 keeps all.",
    "checkpoints.state_seconds": "The least time between the full states that `--resume` needs. 0 is every iteration.",
}

_GAME = {
    "game": "The game, as for `--game`.",
    "method": "As for `--method`. A run stores the file's name, the functions that it defines, and a digest of them.",
    "start_from": "As for `--from`: a run whose weights to begin with, in place of random ones.",
    "from_games": "As for `--from-games`: recorded games to learn from in the first iterations.",
    "survey": "Nought fills this in for a game of your own: whether it was small enough to list.",
    "threads": "0 is all cores.",
    "device": "`cpu`, `cuda`, `cuda:N`, `mps` or `auto`.",
    "precision": "`auto` takes `bf16` where the hardware and the network's size make it quicker.",
}

_NET = {
    "net.kind": "`mlp`, `one-hot`, `state`, `lines` (k in a row), `windows`, `resnet` or `FILE.py:Class`.",
    "net.width": "Units in a layer, or channels in a `resnet`.",
    "net.depth": "Hidden layers, or residual blocks for `state`, `lines`, `windows` and `resnet`.",
    "net.head": "`state`, `lines` and `windows`: units in the layers after the gate. 0 is as many as `net.width`.",
    "net.playable": "`windows`, and `lines` where stones drop: a pattern also says which cells can be played now.",
    "net.direct": "`windows`, and `lines` where stones do not drop: a pattern adds straight to its moves' logits.",
    "net.patterns": "`windows`: the most patterns that a window may show, which decides how many cells it has.",
    "net.views": "`windows`: look at the board under up to this many symmetries, which divide the width among them.",
    "net.shared": "`state`, and `windows` in Othello and Hex: both players read one table.",
    "net.board": "For a class with both `board_rows` and `observe`: the network sees the board too.",
    "net.legal": "The network is shown the legal moves of an OpenSpiel game whose tensor hides them.",
    "net.pairs": "`state`: the most pairs of numbers that get rows of their own.",
    "net.smooth": "`state`: near numbers share nearly all their rows, so that fewer games are needed.",
    "net.whole_rows": "`state`: rows that a hash of the whole observation picks, to know positions by heart.",
    "net.encoding": "Nought fills this in for a class that gives the network nothing: how its states are encoded.",
}

_SEARCH = {
    "search.algorithm": "How the search chooses moves to try, in training and in play.",
    "search.proofs": "Carry proven wins, draws and losses up the tree.",
    "search.lookahead": "Take a win at once, drop moves that lose at once, and pass through forced moves.",
    "search.reuse_tree": "Self-play keeps a game's tree from one move to the next.",
    "search.exploration": "PUCT: the weight of the prior against the value.",
    "search.unvisited": "PUCT: an unvisited move is worth what its parent is, or a draw.",
    "search.unvisited_penalty": "PUCT: below the root, an unvisited move is worth this much less.",
    "search.policy": "PUCT: take the policy and the move from the moves' values, or from their visits.",
    "search.prior_weight": "From values, the policy is `softmax(prior_weight * log(prior) + value_weight * Q)`.",
    "search.value_weight": "Larger makes the policy from values sharper.",
    "search.gumbel_actions": "Gumbel: how many moves the root considers.",
    "search.gumbel_value_scale": "Gumbel: the weight of Q against the logit.",
    "search.chance_events": "How many events a simulation averages at a roll. Of more, it takes a sample.",
}

_SELFPLAY = {
    "selfplay.games": "Games played at once, by each rank. With something hidden: the most deals in a round.",
    "selfplay.moves": (
        "Moves made in each game in an iteration. With something hidden: the most rounds in an iteration."
    ),
    "selfplay.simulations": "Simulations for each move. With something hidden: the most side lines of a deal at once.",
    "selfplay.uniform_share": "The share of the root's prior that is spread evenly over the moves.",
    "selfplay.dirichlet_share": "PUCT: the share of the root's prior that is replaced by Dirichlet noise.",
    "selfplay.dirichlet_alpha": "PUCT: smaller puts that noise on fewer moves.",
    "selfplay.gumbel_noise": "Gumbel: the scale of the noise at the root.",
    "selfplay.temperature": "PUCT: moves follow `softmax(score / temperature)`, or `visits ** (1 / temperature)`.",
    "selfplay.caution": (
        "From values, a move's score is `Q - caution / sqrt(visits)`. "
        "With something hidden: the regret that the network's policy outweighs."
    ),
    "selfplay.random_moves": "The share of moves that are played at random instead.",
    "selfplay.random_opening": "A game starts after up to this many random moves.",
    "selfplay.short_openings": "The share of games that start after at most two, so that first moves are explored.",
    "selfplay.archive_share": "The share of games that start from a position that the network misjudged.",
    "selfplay.stop_when_decided": "End a game once it is proven, and half the time once its value is beyond 0.95.",
    "selfplay.share_searches": "Games that are in the same position share one search. For small games.",
    "selfplay.root_wins": "Try every move of the root for a win at once, which is costly with slow rules.",
    "selfplay.chance_events": "Above 0, it replaces `search.chance_events` in self-play.",
    "selfplay.afterstates": "For an encoded state: value a move by the network before the roll, and not by its events.",
    "selfplay.integers": "With AVX2, run small dense layers in 16-bit integers. They keep two or three digits.",
    "selfplay.td_lambda": "The value target: 0 is the search's value, and 1 the game's outcome.",
    "selfplay.td_cut": "A target ignores what follows a move that is this much worse than the best. 2 never does.",
}

_LEARN = {
    "learn.steps": "Gradient steps in an iteration.",
    "learn.batch": "Samples in a step, on each rank.",
    "learn.rate": "The learning rate.",
    "learn.decay_from": "The share of the budget after which the rate falls in a line, to 2%. 1 keeps it flat.",
    "learn.weight_decay": "As in AdamW.",
    "learn.value_loss_weight": "The weight of the value's cross-entropy, against the policy's.",
    "learn.symmetries": "Turn and mirror each sample at random.",
    "learn.replay_size": "The most samples kept.",
    "learn.replay_share": "Draw from this newest share of all the samples so far.",
    "learn.distinct": "Draw every position equally often, by its newest sample. For small games.",
    "learn.table_rate_factor": "`lines` and `windows`: the table's learning rate, as a multiple of `learn.rate`.",
    "learn.table_decay": "`lines` and `windows`: as `learn.weight_decay`, for the table.",
    "learn.centre": "`lines` and `windows`: the table ignores the part of the gradient that a whole batch shares.",
    "learn.byte_table": "`lines` and `windows`: training reads a quicker copy of the table, with a byte a weight.",
    "learn.overlap": "With several threads, learn during self-play, whose weights are then an iteration older.",
}

_JUDGE = {
    "judge.simulations": "The default for `--sims`. No `judge` setting affects the weights.",
    "judge.uniform_share": "As `selfplay.uniform_share`, for evaluation and play.",
    "judge.caution": "As `selfplay.caution`, for evaluation and play.",
    "judge.every": "Iterations between judgements, besides twelve that are spread over the run. 0 is none at all.",
    "judge.games": "The most games against each opponent in a judgement.",
    "judge.positions": "Positions that are generated and solved for judging, where a game has too many to list.",
}

_NAVIGATION = {
    "map": "The map's file, or `town`.",
    "model": "A network that learns from random walks, or trees over hand-made features.",
    "streets.speed": "Metres a second.",
    "streets.light_wait": "Seconds at a traffic light.",
    "walks.steps_per_place": "Steps to walk, for each place of the map.",
    "walks.goals": "Goals to stitch walks from. Beyond 200,000 places there are fewer in proportion.",
    "walks.updates": "Gradient steps in an iteration. Small maps get fewer.",
    "walks.rate": "The first learning rate, which then falls in a line.",
    "walks.cost_ratio": "The mean path cost, as a multiple of the best, that the heuristic's weight is tuned to.",
    "features.pairs": "Pairs of places to label.",
    "features.radius": "The radius of the area around a goal. 0 is 40% of the map's shorter side, kept within 200 to "
    "1,000 m, or 8 to 40 cells.",
    "features.held_out": "The share of places that are held out of training.",
    "features.depth": "The depth of each tree.",
    "features.rate": "The learning rate of each tree.",
}

DESCRIPTIONS = _EVERY_RUN | _GAME | _NET | _SEARCH | _SELFPLAY | _LEARN | _JUDGE | _NAVIGATION


class Setting(NamedTuple):
    """A row of the reference."""

    key: str
    default: str
    """As TOML. It holds where no preset sets another."""
    allowed: str
    description: str


def describe(model: type[Section]) -> Iterator[Setting]:
    """Every setting of `Config` or `NavSettings`, in the order in which they are declared."""
    for key, field in fields_of(model).items():
        if key in DESCRIPTIONS:
            yield Setting(key, _as_toml(field.default), _allowed(field), DESCRIPTIONS[key])


def _as_toml(value: Any) -> str:
    return tomli_w.dumps({"value": value}).removeprefix("value = ").strip()


def _allowed(field: FieldInfo) -> str:
    if field.annotation is bool:
        return "true or false"
    if field.annotation is str:
        return "text"
    if get_origin(field.annotation) is Literal:
        *others, last = [choice for choice in get_args(field.annotation) if choice]
        return f"{', '.join(others)} or {last}"
    return _range(field)


def _range(field: FieldInfo) -> str:
    limits: dict[str, float] = {}
    for rule in field.metadata:
        limits |= {name: getattr(rule, name) for name in ("ge", "gt", "le") if hasattr(rule, name)}
    if "gt" in limits:
        lowest = f"above {limits['gt']:,}"
        return f"{lowest}, up to {limits['le']:,}" if "le" in limits else lowest
    return f"{limits['ge']:,} to {limits['le']:,}" if "le" in limits else f"{limits['ge']:,} or more"


def fields_of(model: type[Section], prefix: str = "") -> dict[str, FieldInfo]:
    """Every setting of `model`, by its flat key."""
    fields = {}
    for name, field in model.model_fields.items():
        if isinstance(field.annotation, type) and issubclass(field.annotation, Section):
            fields.update(fields_of(field.annotation, f"{prefix}{name}."))
        else:
            fields[prefix + name] = field
    return fields

"""Every setting of a game run, with its range. rl/settings/reference.py says what each one means.

A default here is what a stored run means when it does not name the setting, so defaults never change, and a new
setting's default is the behaviour from before it existed. Tuning belongs in configs/.
"""

from typing import Literal, Self

from pydantic import Field, field_validator, model_validator

from envs.code_names import names_code
from rl.settings.base import RunSettings, Section
from rl.settings.limits import MAX_SIMULATIONS, MAX_THREADS


class NetSettings(Section):
    kind: str = "mlp"
    width: int = Field(default=128, ge=1, le=8192)
    depth: int = Field(default=2, ge=1, le=100)
    head: int = Field(default=0, ge=0, le=8192)
    playable: bool = False
    direct: bool = False
    patterns: int = Field(default=729, ge=4, le=65_536)
    views: int = Field(default=8, ge=1, le=64)
    shared: bool = False
    board: bool = False
    legal: bool = False
    pairs: int = Field(default=256, ge=0, le=8192)
    smooth: bool = False
    whole_rows: int = Field(default=0, ge=0, le=2**22)
    encoding: str = ""

    @field_validator("kind")
    @classmethod
    def _known_kind(cls, kind: str) -> str:
        if kind not in ("mlp", "one-hot", "lines", "windows", "state", "resnet") and not names_code(kind):
            raise ValueError("should be 'mlp', 'one-hot', 'lines', 'windows', 'state', 'resnet' or FILE.py:Class")
        return kind

    @property
    def custom(self) -> bool:
        """Whether the network is the user's own, which has no use for `width` and `depth`."""
        return names_code(self.kind)


class SearchSettings(Section):
    algorithm: Literal["puct", "gumbel"] = "puct"
    proofs: bool = True
    lookahead: bool = False
    reuse_tree: bool = True
    exploration: float = Field(default=1.5, ge=0, le=1000)
    unvisited: Literal["parent", "draw"] = "parent"
    unvisited_penalty: float = Field(default=0.15, ge=0, le=2)
    policy: Literal["values", "visits"] = "values"
    prior_weight: float = Field(default=0.5, ge=0, le=1)
    value_weight: float = Field(default=5, gt=0, le=1000)
    gumbel_actions: int = Field(default=16, ge=1, le=256)
    gumbel_value_scale: float = Field(default=0.1, gt=0, le=100)
    chance_events: int = Field(default=12, ge=1, le=1024)

    @model_validator(mode="after")
    def _lookahead_needs_proofs(self) -> Self:
        if self.lookahead and not self.proofs:
            raise ValueError("search.lookahead = true needs search.proofs = true")
        return self


class SelfPlaySettings(Section):
    games: int = Field(default=256, ge=1, le=1_000_000)
    moves: int = Field(default=8, ge=1, le=100_000)
    simulations: int = Field(default=32, ge=1, le=MAX_SIMULATIONS)
    uniform_share: float = Field(default=0.25, ge=0, le=1)
    dirichlet_share: float = Field(default=0, ge=0, le=1)
    dirichlet_alpha: float = Field(default=1, ge=0.01, le=1000)
    gumbel_noise: float = Field(default=1, ge=0, le=1000)
    temperature: float = Field(default=0.15, ge=0, le=1000)
    caution: float = Field(default=0.5, ge=0, le=100)
    random_moves: float = Field(default=0.1, ge=0, le=1)
    random_opening: int = Field(default=8, ge=0, le=1000)
    short_openings: float = Field(default=0, ge=0, le=1)
    archive_share: float = Field(default=0, ge=0, le=1)
    stop_when_decided: bool = True
    share_searches: bool = False
    root_wins: bool = True
    chance_events: int = Field(default=0, ge=0, le=1024)
    afterstates: bool = False
    integers: bool = False
    td_lambda: float = Field(default=0.9, ge=0, le=1)
    td_cut: float = Field(default=0.05, ge=0, le=2)


class LearnSettings(Section):
    steps: int = Field(default=32, ge=1, le=1_000_000)
    batch: int = Field(default=256, ge=1, le=65_536)
    rate: float = Field(default=0.003, gt=0)
    decay_from: float = Field(default=0.3, ge=0, le=1)
    weight_decay: float = Field(default=0.01, ge=0, le=100)
    value_loss_weight: float = Field(default=2, ge=0, le=1000)
    symmetries: bool = True
    replay_size: int = Field(default=100_000, ge=1, le=2**31 - 1)
    replay_share: float = Field(default=0.4, gt=0, le=1)
    distinct: bool = False
    table_rate_factor: float = Field(default=1, gt=0, le=1000)
    table_decay: float = Field(default=0, ge=0, le=100)
    centre: bool = False
    byte_table: bool = False
    overlap: bool = False


class JudgeSettings(Section):
    simulations: int = Field(default=200, ge=0, le=MAX_SIMULATIONS)
    uniform_share: float = Field(default=0.1, ge=0, le=1)
    caution: float = Field(default=1, ge=0, le=100)
    every: int = Field(default=10, ge=0)
    games: int = Field(default=100, ge=2, le=100_000)
    positions: int = Field(default=500, ge=0, le=100_000)


class Config(RunSettings):
    retired = {"selfplay.archive_size": 50_000, "learn.final_rate_share": 0.02}

    game: str = "tictactoe"
    start_from: str = ""
    method: str = ""
    from_games: str = ""
    survey: Literal["", "small", "large"] = ""
    threads: int = Field(default=0, ge=0, le=MAX_THREADS)
    device: str = Field(default="cpu", pattern=r"^(cpu|auto|mps|cuda(:[0-9]+)?)$")
    precision: Literal["auto", "fp32", "bf16"] = "auto"
    net: NetSettings = Field(default_factory=NetSettings)
    search: SearchSettings = Field(default_factory=SearchSettings)
    selfplay: SelfPlaySettings = Field(default_factory=SelfPlaySettings)
    learn: LearnSettings = Field(default_factory=LearnSettings)
    judge: JudgeSettings = Field(default_factory=JudgeSettings)

"""The user's own torch module as a network, and the checks that it passes first."""

import inspect
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from envs.code_spelling import code_name
from envs.errors import UserError
from envs.game import Game
from envs.user_code import load_class, users_code
from rl.nets.network import Network, values_for
from rl.nets.positions import some_states
from rl.nets.value_range import is_squashed

_SAMPLES = 7
_SHORT_OF_ONE = 1 - 1e-6


class CustomNet(Network):
    """Wraps `Class(observation_shape, num_actions)`, whose `forward` takes `observation` and, if it likes, `to_play`.

    It gives logits and a value, `[B]` or `[B, 1]`. A value that stays within ±1 is turned back into a raw one.
    With a result for each seat it gives `[B, players]`, counted from the mover, and a class that has a parameter
    `num_values` is told how many that is.
    """

    draws_at_random = True

    def __init__(self, game: Game, spec: str | type) -> None:
        super().__init__()
        cls = load_class(spec) if isinstance(spec, str) else spec
        if not (isinstance(cls, type) and issubclass(cls, nn.Module)):
            raise UserError(f"the network {code_name(spec)} should be a class derived from torch.nn.Module")
        self.label = f"{cls.__name__}.forward"
        self.num_values = values_for(game)
        told = {"num_values": self.num_values} if "num_values" in inspect.signature(cls).parameters else {}
        with users_code(f"{cls.__name__}(observation_shape={game.observation_shape}, num_actions={game.num_actions})"):
            self.module = cls(game.observation_shape, game.num_actions, **told)
        self.takes_player = _takes_player(self.module)
        self.squashed = False
        self._check(game)

    def forward(self, observation: Tensor, to_play: Tensor) -> tuple[Tensor, Tensor]:
        logits, value = self._call(observation, to_play)
        if self.num_values == 1:
            value = value.reshape(-1)
        if self.squashed:  # clamped, since a trained network may go where no trial did, and atanh has no answer there
            value = torch.atanh(value.float().clamp(-1, 1) * _SHORT_OF_ONE)
        return logits, value

    def _call(self, observation: Tensor, to_play: Tensor) -> Any:
        with users_code(f"{self.label}, given observations of shape {tuple(observation.shape)},"):
            return self.module(observation, to_play) if self.takes_player else self.module(observation)

    def _check(self, game: Game) -> None:
        inputs = some_positions(game, _SAMPLES)
        self.eval()
        with torch.no_grad():
            batch = self._outputs(game, inputs, _SAMPLES)
            again = self._outputs(game, inputs, _SAMPLES)
            alone = self._outputs(game, inputs, 1)
        if not all(map(torch.equal, batch, again)):
            raise UserError(
                f"{self.label} gives different answers to the same positions in eval mode. "
                "For dropout, use nn.Dropout or pass training=self.training."
            )
        if not all(torch.allclose(a[:1], b, rtol=1e-2, atol=1e-3) for a, b in zip(batch, alone, strict=True)):
            raise UserError(f"in eval mode, the answer of {self.label} depends on the other positions in the batch")
        if not any(parameter.requires_grad for parameter in self.parameters()):
            raise UserError(f"{type(self.module).__name__} has no parameters to train")
        logits = batch[0]
        if (logits >= 0).all() and ((logits.sum(1) - 1).abs() < 1e-4).all():
            raise UserError(f"{self.label} should return logits, not probabilities: leave out the softmax")
        before = {key: value.clone() for key, value in self.named_buffers()}
        self._check_training(game, inputs)
        self._restore_buffers(before)
        self.squashed = is_squashed(self.module, lambda: self._values(inputs), self.label)
        self._restore_buffers(before)

    def _check_training(self, game: Game, inputs: list[Tensor]) -> None:
        self.train()
        with torch.enable_grad():
            logits, value = self._outputs(game, inputs, _SAMPLES)
            for name, output in (("logits", logits), ("value", value)):
                if not output.requires_grad:
                    raise UserError(f"no gradient can flow from the {name} that {self.label} returns")
            with users_code(f"the backward pass of {self.label}"):
                (logits.sum() + value.sum()).backward()
        self.zero_grad()
        self.eval()

    def _restore_buffers(self, before: dict[str, Tensor]) -> None:
        """Makes batch norm and its like forget the checks."""
        for key, buffer in self.named_buffers():
            buffer.detach().copy_(before.get(key, buffer))

    def _values(self, inputs: list[Tensor]) -> Tensor:
        return self._call(*(tensor.clone() for tensor in inputs))[1].reshape(-1)

    def _outputs(self, game: Game, inputs: list[Tensor], count: int) -> tuple[Tensor, Tensor]:
        outputs = self._call(*(tensor[:count].clone() for tensor in inputs))
        is_pair = isinstance(outputs, tuple | list) and len(outputs) == 2
        if not (is_pair and all(isinstance(output, Tensor) for output in outputs)):
            raise UserError(f"{self.label} should return two tensors, logits and a value, not {type(outputs).__name__}")
        logits, value = outputs
        wanted: dict[str, Any] = {"logits": [(count, game.num_actions)], "a value": [(count,), (count, 1)]}
        if self.num_values > 1:
            self._check_seats(value, count)
            wanted["a value"] = [(count, self.num_values)]
        for (name, shapes), output in zip(wanted.items(), outputs, strict=True):
            squeezed_value = count == 1 and output is value and value.ndim == 0
            if tuple(output.shape) not in shapes and not squeezed_value:
                raise UserError(
                    f"{self.label} returned {name} of shape {tuple(output.shape)} for a batch of {count}; "
                    f"it should be {' or '.join(map(str, shapes))}"
                )
            if not (output.is_floating_point() and output.isfinite().all()):
                raise UserError(f"{self.label} should return {name} of finite floats")
        return logits, value.reshape(count, -1)

    def _check_seats(self, value: Tensor, count: int) -> None:
        if value.numel() != count * self.num_values:
            raise UserError(
                f"in this game each player has a result of their own, so {self.label} should return a value for each "
                f"seat, [B, {self.num_values}], starting with the mover's. It returned the shape "
                f"{tuple(value.shape)} for a batch of {count}. A class with a parameter num_values is told how many."
            )


def _takes_player(module: nn.Module) -> bool:
    names = inspect.signature(module.forward).parameters
    required = [p for p in names.values() if p.default is p.empty and p.kind <= p.POSITIONAL_OR_KEYWORD]
    return len(required) == 2 or list(names)[1:2] == ["to_play"]


def some_positions(game: Game, count: int, with_legal: bool = False) -> list[Tensor]:
    """The observations, players and perhaps legal moves of `count` unfinished positions from random play."""
    batch = some_states(game, count)
    arrays = [game.observe(batch), game.to_play(batch)]
    if with_legal:
        arrays.append(game.legal(batch))
    return [torch.from_numpy(array.astype(np.float32)) for array in arrays]

"""Batches for a network of very many actions, which works out the logits of the legal ones alone."""

import numpy as np

from envs.arrays import Array
from rl.learn.samples import Samples


def legal_outputs(ring: Samples, picks: Array, action_images: Array, num_actions: int) -> tuple[Array, Array]:
    """The `policy` and the `outputs` of a `Batch`. `picks` are slots of the `ring`, each with a symmetry."""
    slots = picks[:, 0]
    actions = ring["actions"][slots]
    width = (actions >= 0).sum(axis=1).max()
    actions = actions[:, :width]
    policy = np.where(actions < 0, np.float32(-1), ring["policy"][slots, :width])
    value_output = num_actions
    images = np.where(actions < 0, value_output, action_images[picks[:, 1:], actions])
    return policy, np.column_stack([images, np.full(len(picks), value_output)])

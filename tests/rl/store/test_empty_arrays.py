import pickle

import numpy as np
import torch

from rl.store.checkpoint import write_checkpoint


def test_empty_arrays_that_came_from_another_process_are_saved(tmp_path):
    sent = {"keys": np.empty(0, np.uint64), "values": np.empty(0, np.float32)}
    write_checkpoint(tmp_path / "state.pt", pickle.loads(pickle.dumps(sent, 5)))
    assert torch.load(tmp_path / "state.pt", weights_only=True)["values"].shape == (0,)

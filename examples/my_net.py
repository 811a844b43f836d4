import math

from torch import nn


class Net(nn.Module):
    def __init__(self, observation_shape, num_actions):
        super().__init__()
        self.body = nn.Sequential(
            nn.Flatten(),
            nn.Linear(math.prod(observation_shape), 128),
            nn.BatchNorm1d(128),
            nn.ReLU(),
            nn.Dropout(0.05),
            nn.Linear(128, 128),
            nn.ReLU(),
        )
        self.policy = nn.Linear(128, num_actions)
        self.value = nn.Linear(128, 1)

    def forward(self, observation):  # float32, [batch, *observation_shape]
        x = self.body(observation)
        return self.policy(x), self.value(x).tanh()

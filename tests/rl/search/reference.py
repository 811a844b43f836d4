"""A plain search, one object per node and one position at a time, to check the kernels against."""

import math

import numpy as np

from envs.game import ONGOING


class Node:
    def __init__(self, game, evaluate, state):
        self.state, self.player = state, int(game.to_play(state)[0])
        self.actions = np.flatnonzero(game.legal(state)[0]).tolist()
        self.visits, self.q, self.proofs = dict.fromkeys(self.actions, 0), {}, {}
        outcome = int(game.outcome(state)[0])
        self.proof = None if outcome == ONGOING else outcome * (1 - 2 * self.player)
        if self.proof is None:
            logits, values = evaluate(state)
            weights = {a: math.exp(logits[0, a]) for a in self.actions}
            self.prior = {a: weight / sum(weights.values()) for a, weight in weights.items()}
            self.own_value = float(values[0])

    def open_actions(self):
        return [a for a in self.actions if self.proofs.get(a) != -1]

    def value(self):
        if self.proof is not None:
            return self.proof
        seen = [a for a in self.open_actions() if a in self.q]
        return (self.own_value + sum(self.visits[a] * self.q[a] for a in seen)) / (
            1 + sum(self.visits[a] for a in seen)
        )

    def sigma(self, scale):
        total = sum(self.visits.values())
        mean = sum(self.prior[a] * q for a, q in self.q.items()) / sum(self.prior[a] for a in self.q) if self.q else 0
        mixed = (self.own_value + total * mean) / (1 + total)
        return {a: (50 + max(self.visits.values())) * scale * (self.q.get(a, mixed) + 1) / 2 for a in self.actions}


def puct(node, settings, at_root):
    unvisited = (node.value() if settings.unvisited == "parent" else 0) - (0 if at_root else settings.unvisited_penalty)
    reach = settings.exploration * math.sqrt(max(sum(node.visits.values()), 1))
    return max(
        node.open_actions(), key=lambda a: node.q.get(a, unvisited) + reach * node.prior[a] / (1 + node.visits[a])
    )


def gumbel_below(node, settings):
    sigma = node.sigma(settings.gumbel_value_scale)
    weights = {a: node.prior[a] * math.exp(sigma[a]) for a in node.open_actions()}
    total = sum(node.visits.values())
    return max(weights, key=lambda a: weights[a] / sum(weights.values()) - node.visits[a] / (1 + total))


def halving(node, settings, simulations):
    """The root's actions, round after round."""

    def score(a):
        return math.log(node.prior[a]) + node.sigma(settings.gumbel_value_scale)[a]

    count = min(settings.gumbel_actions, len(node.actions))
    phases, kept = max(1, math.ceil(math.log2(count))), list(node.actions)
    while True:
        for _ in range(max(1, simulations // (phases * count))):
            waiting, kept = kept, []
            for _ in range(count):
                kept.append(max(waiting, key=score))
                waiting.remove(kept[-1])
                yield kept[-1]
        count = max(min(2, count), count // 2)


def search(game, evaluate, settings, state, simulations):
    """The root, after the search."""
    root = Node(game, evaluate, state)
    nodes, at_root = {}, halving(root, settings, simulations)

    def descend(node):
        if settings.algorithm == "puct":
            action = puct(node, settings, node is root)
        else:
            action = next(at_root) if node is root else gumbel_below(node, settings)
        after = game.step(node.state, np.array([action]))
        key = after.tobytes()
        if key not in nodes:
            nodes[key] = Node(game, evaluate, after)
        elif nodes[key].proof is None:
            descend(nodes[key])
        child = nodes[key]
        sign = 1 if child.player == node.player else -1
        node.visits[action] += 1
        node.q[action] = sign * child.value()
        if settings.proofs and child.proof is not None:
            node.proofs[action] = sign * child.proof
            if node.proofs[action] == 1 or len(node.proofs) == len(node.actions):
                node.proof = max(node.proofs.values())

    for _ in range(simulations):
        if root.proof is None:
            descend(root)
    return root

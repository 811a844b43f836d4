// What is special at the root, as in rl/search/root.py: a look for wins on the way in, and the move on the way out.

import { bestEdge, completion } from "./choose.js";
import { LOST, WON, resultFor, softmax, valueOf } from "./tree.js";

/** Proves the moves that win at once. A search that samples 16 of 81 moves would usually miss one. */
export function markWins(game, root) {
  for (const edge of root.edges) {
    const outcome = game.outcome(game.step(root.position, edge.move));
    if (outcome !== null && resultFor(outcome, root.toPlay) === WON) {
      Object.assign(edge, { q: WON, proof: WON });
      root.proof = WON;
    }
  }
}

const isKnown = ({ visits, proof }) => visits > 0 || proof !== null;

/** Gives {move, value, proven, options}. Values run from -1 to 1 for the mover, and an untried option's is null. */
export function summarise(root, settings, priors) {
  const { edges, proof } = root;
  const gumbel = settings.algorithm === "gumbel";
  const forPuct = { unvisited: Math.max(valueOf(root) - settings.unvisited_penalty, -1) };
  const { unvisited, slope } = gumbel ? completion(root, settings) : forPuct;
  const qOf = (edge) => (isKnown(edge) ? edge.q : unvisited);
  const isSound = (edge) => (proof === null ? edge.proof !== LOST : edge.proof === proof);
  const improved = (edge) => (isSound(edge) ? Math.log(edge.prior) + slope * qOf(edge) : -Infinity); // Gumbel's logit
  const most = edges.reduce((top, edge) => (edge.proof === LOST ? top : Math.max(top, edge.visits)), 0);

  function liking(edge, i) {
    const { prior, visits } = edge;
    const q = qOf(edge);
    if (!isSound(edge)) return -Infinity;
    if (!root.visits) return prior;
    if (gumbel && proof !== null) return improved(edge); // the halving was cut short
    if (gumbel) return visits === most ? Math.log(priors[i]) + slope * q : -Infinity;
    if (settings.policy === "visits") return visits + 1e-6 * prior;
    // Of lost moves, the one that took longest to refute.
    if (edge.proof !== null) return q + 1e-4 * (edge.proof === LOST ? visits : prior);
    return visits ? q - settings.caution / Math.sqrt(visits) : prior - settings.caution - 3;
  }

  const best = bestEdge(edges, liking);

  function rootValue() {
    if (proof !== null) return proof;
    if (!root.visits || !isKnown(best)) return root.first;
    if (!gumbel) return best.q;
    return softmax(edges.map(improved)).reduce((sum, share, i) => sum + share * qOf(edges[i]), 0);
  }

  return {
    move: best.move,
    value: rootValue(),
    proven: proof !== null,
    options: edges.map((edge, i) => {
      const { move, prior, visits } = edge;
      return { move, prior, visits, value: isKnown(edge) ? edge.q : null, eligible: liking(edge, i) > -Infinity };
    }),
  };
}

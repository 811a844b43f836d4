// The search's tree, and its one backup rule, as in rl/search/tree.py. Lines of play that meet share a node.
//
// Values and proofs are for the player to move at the node that holds them. A proof is an exact value, or null.

export const WON = 1;
export const LOST = -1;
const MIN_PRIOR = 1e-12;
const NEARLY_WON = 1 - 2 ** -24;

/** Gives nodeOf(position), which asks the rules and the network about a position the first time that it is met. */
export function makeTree(game, network, lookahead) {
  const nodes = new Map();

  function describe(position) {
    const outcome = game.outcome(position);
    if (outcome !== null) return endNode(position, outcome);
    const node = newNode(position, null);
    node.toPlay = game.toPlay(position);
    const chances = game.chances(position);
    node.chance = chances.length > 0;
    if (node.chance) node.edges = chances.map(([event, probability]) => newEdge(event, probability, null));
    else addMoves(node);
    return node;
  }

  /** The network is asked only if the look-ahead neither settles the position nor leaves a single move. */
  function addMoves(node) {
    const { position } = node;
    const legal = game.legal(position);
    const { moves, verdict } = lookahead ? game.lookahead(position) : { moves: legal, verdict: null };
    if (!moves.length) throw new Error("legal gave no move, but outcome says that the game is not over");
    node.proof = verdict;
    node.forced = lookahead && verdict === null && moves.length === 1;
    let priors = moves.map(() => 1);
    if (node.forced) {
      node.weight = 0;
    } else if (verdict === null) {
      const { logits, value, values } = network(game.observe(position), node.toPlay, legal);
      const ownLogits = moves.map((move) => logits[move]);
      node.first = value;
      node.total = value;
      node.firstValues = values && bySeat(values, node.toPlay);
      node.values = node.firstValues;
      priors = softmax(ownLogits, MIN_PRIOR);
    }
    node.edges = moves.map((move, i) => newEdge(move, priors[i], verdict));
  }

  return (position) => {
    const key = game.key(position);
    let node = nodes.get(key);
    if (!node) {
      node = describe(position);
      nodes.set(key, node);
    }
    return node;
  };
}

const newNode = (position, proof) => ({
  position,
  toPlay: 0,
  proof,
  chance: false,
  forced: false, // whether the look-ahead leaves it one move
  first: 0, // the network's value
  total: 0, // its value is total / weight
  weight: 1,
  visits: 0,
  edges: [],
  firstValues: undefined, // the last three are for several.js
  values: undefined,
  proofs: undefined,
});

function endNode(position, outcome) {
  const node = newNode(position, resultFor(outcome, 0));
  if (Array.isArray(outcome)) {
    node.values = outcome.map(Math.fround);
    node.proofs = node.values;
  }
  return node;
}

/** An `outcome` is a list with each player's result, or else player 0's, of which player 1's is the opposite. */
export function resultFor(outcome, player) {
  if (Array.isArray(outcome)) return outcome[player];
  return player === 0 ? outcome : -outcome;
}

/** Values that are counted from the `mover`, in the order of the seats. */
const bySeat = (values, mover) => values.map((_, seat) => Math.fround(values.at(seat - mover)));

const newEdge = (move, prior, proof) => ({
  move,
  prior: Math.fround(prior),
  q: proof ?? 0,
  visits: 0,
  underWay: 0, // simulations that have taken it and are not yet backed up
  proof,
  child: null,
});

export function softmax(logits, least = 0) {
  const top = logits.reduce((a, b) => Math.max(a, b));
  return sharesOf(logits.map((logit) => Math.max(Math.exp(logit - top), least)));
}

export function sharesOf(weights) {
  const total = weights.reduce((a, b) => a + b);
  return weights.map((weight) => weight / total);
}

/** V = (the network's value + sum of N Q) / (1 + sum of N), over the moves that are not proven lost. */
export const valueOf = (node) => node.proof ?? node.total / Math.max(node.weight, 1);

/** Counts one visit of `edge`: N += 1, and Q = V(child), negated if the mover changes. */
export function visit(node, edge, proofs) {
  const { child } = edge;
  const sign = child.toPlay === node.toPlay ? 1 : -1;
  const proven = proofs && child.proof !== null;
  node.total -= edge.visits * edge.q;
  node.weight -= edge.visits;
  node.visits += 1;
  edge.visits += 1;
  edge.q = Math.fround(sign * valueOf(child));
  if (proven) edge.proof = edge.q;
  if (node.chance) return expect(node);
  if (proven) node.proof = edge.proof === WON ? WON : minimax(node.edges);
  if (edge.proof !== LOST) {
    node.total += edge.visits * edge.q;
    node.weight += edge.visits;
  }
}

/** The best of the moves, once all of them are proven. */
export function minimax(edges) {
  if (edges.some(({ proof }) => proof === null)) return null;
  return edges.reduce((best, { proof }) => Math.max(best, proof), LOST);
}

/**
 * The likelier events are in a sample more often, so they must not also weigh more.
 * Each weighs max(P, level), at the level that makes the weights add up to 1.
 */
export function eventLevel(node) {
  const { edges } = node;
  const followed = edges.filter(({ visits }) => visits);
  let level = Infinity;
  let lower = node.visits < edges.length ? 1 : 0;
  while (lower < level) {
    level = lower;
    const above = followed.filter(({ prior }) => prior > level);
    const sharing = followed.length - above.length;
    if (sharing) lower = above.reduce((left, { prior }) => left - prior, 1) / sharing;
  }
  return level;
}

/** Where chance moves, V = sum of P Q. */
function expect(node) {
  const { edges } = node;
  const followed = edges.filter(({ visits }) => visits);
  const level = eventLevel(node);
  const shares = sharesOf(followed.map(({ prior }) => Math.max(prior, level)));
  node.total = shares.reduce((sum, share, i) => sum + share * followed[i].q, 0);
  node.weight = 1;
  if (edges.some(({ proof }) => proof === null)) return;
  const allAlike = edges.every(({ q }) => q === edges[0].q);
  node.proof = allAlike ? edges[0].q : belowCertain(node.total);
}

/** Rounding must not turn a likely win into a certain one. */
export const belowCertain = (value) => Math.min(Math.max(value, -NEARLY_WON), NEARLY_WON);

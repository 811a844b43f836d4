// The backup rule where each player has a result of their own, as in rl/search/several.py.
//
// A node's and an edge's own numbers are the mover's, as with two sides.
// A node also has `values` and `proofs`, by seat.

import { LOST, WON, belowCertain, eventLevel, minimax } from "./tree.js";

/** Counts one visit of `edge`: N += 1, and Q = the child's value for this node's mover. */
export function visitForEachSeat(node, edge, proofs) {
  node.visits += 1;
  edge.visits += 1;
  edge.q = edge.child.values[node.toPlay];
  if (proofs) edge.proof = provenFor(edge.child, node.toPlay);
  if (edge.proof !== null) node.proof = edge.proof === WON && !node.chance ? WON : minimax(node.edges);
  node.values = averageValues(node);
  if (node.proof !== null) proveSeats(node);
  node.total = node.values[node.toPlay];
  node.weight = 1;
}

const provenFor = (node, seat) => (node.proof === null ? null : node.proofs[seat]);

/** Each seat's value is a mean over the node's children. The network counts as one visit, while a choice is open. */
function averageValues(node) {
  const visited = node.edges.filter(({ visits }) => visits);
  const level = node.chance ? eventLevel(node) : 0;
  const parts = visited.map((edge) => ({ values: edge.child.values, weight: weightOf(node, edge, level) }));
  if (!node.chance && node.proof === null) parts.unshift({ values: node.firstValues, weight: 1 });
  const mass = parts.reduce((sum, { weight }) => sum + weight, 0);
  const totalFor = (seat) => parts.reduce((sum, { values, weight }) => sum + weight * values[seat], 0);
  return parts[0].values.map((_, seat) => Math.fround(totalFor(seat) / mass));
}

function weightOf(node, edge, level) {
  if (node.chance) return Math.max(edge.prior, level);
  if (node.proof !== null) return edge.proof === node.proof ? 1 : 0; // ties are split evenly
  return edge.proof === LOST ? 0 : edge.visits;
}

/** The mover's result is certain. Another seat's is too, if nothing that the mover may do could change it. */
function proveSeats(node) {
  const possible = node.edges.filter(({ proof }) => node.chance || proof === null || proof === node.proof);
  node.proofs = node.values.map((value, seat) => {
    const results = possible.map(({ proof, child }) => (proof === null ? null : provenFor(child, seat)));
    if (results.includes(null)) return null;
    if (results.some((result) => result !== results[0])) return node.chance ? belowCertain(value) : null;
    node.values[seat] = results[0];
    return results[0];
  });
  if (node.chance) node.proof = node.proofs[node.toPlay];
  node.proofs[node.toPlay] = node.proof;
  node.values[node.toPlay] = node.proof;
}

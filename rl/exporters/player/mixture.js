// The player where something is hidden, as in rl/players/mixture.py. It draws its move from the network's policy for
// its own view. It never searches, since a search sees every hand.

import { drawnPlace } from "./levels.js";
import { softmax } from "./tree.js";

/** Gives what a search would, and each option's `probability`. A `careless` share of the moves is made at random. */
export function mix(game, network, position, careless, luck) {
  const legal = game.legal(position);
  const { logits, value } = network(game.observe(position), game.toPlay(position), legal);
  const priors = softmax(legal.map((move) => logits[move]));
  const probabilities = priors.map((prior) => (1 - careless) * prior + careless / legal.length);
  const options = legal.map((move, i) => {
    return { move, prior: priors[i], probability: probabilities[i], visits: 0, value: null, eligible: true };
  });
  return { move: legal[drawnPlace(probabilities, luck)], value, proven: false, simulations: 0, options };
}

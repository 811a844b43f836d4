// Levels of play, as in rl/judge/levels.py. A level's `manner` is {simulations, prior_weight, value_weight}, and the
// best level has none.

export const simulationsAt = (manner, simulations) => Math.min(simulations, manner?.simulations ?? Infinity);

/** Draws a move in proportion to prior ** prior_weight * exp(value_weight * value), by a `luck` from 0 up to 1. */
export function moveAt(manner, { move, value, proven, options }, luck) {
  if (!manner || proven) return move;
  let total = 0;
  const sums = options.map((option) => (total += option.prior ** manner.prior_weight * Math.exp(manner.value_weight * (option.value ?? value))));
  return options[sums.findIndex((sum) => sum > luck * total)].move;
}

/** A stand-in for Math.random whose numbers depend on `seed` alone: SplitMix64. */
export function seeded(seed) {
  let counter = BigInt(seed);
  const mixed = (bits, shift, factor) => BigInt.asUintN(64, (bits ^ (bits >> shift)) * factor);
  return () => {
    counter = BigInt.asUintN(64, counter + 0x9e3779b97f4a7c15n);
    const bits = mixed(mixed(mixed(counter, 30n, 0xbf58476d1ce4e5b9n), 27n, 0x94d049bb133111ebn), 31n, 1n);
    return Number(bits >> 11n) / 2 ** 53;
  };
}

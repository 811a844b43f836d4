// Levels of play, as in rl/players/levels.py. A level's `manner` has its rows of that file's tables, and its two
// constants. The best level has none.

import { sharesOf } from "./tree.js";

export const simulationsAt = (manner, simulations) => Math.min(simulations, manner?.simulations ?? Infinity);

/** The move for a `luck` from 0 up to 1: a hasty one that looks natural, or one about as good as the best. */
export function moveAt(manner, { move, value, proven, options }, luck) {
  if (!manner || proven) return move;
  const loss = (option) => (option.value === null ? manner.untried_loss : Math.max(value - option.value, 0));
  const isGood = (option) => option.move === move || (option.eligible && loss(option) <= manner.as_good);
  const hasty = sharesOf(options.map((option) => option.prior ** manner.prior_weight / (1 + loss(option) ** 2)));
  const careful = sharesOf(options.map((option) => (isGood(option) ? option.visits + 1 : 0)));
  const haste = Math.min(manner.haste * (1 + value) ** 2, 1);
  const chances = options.map((_, i) => haste * hasty[i] + (1 - haste) * careful[i]);
  return options[drawnPlace(chances, luck)].move;
}

/** The place among `chances` that a `luck` from 0 up to 1 stands for. */
export function drawnPlace(chances, luck) {
  let total = 0;
  const sums = chances.map((chance) => {
    total += chance;
    return total;
  });
  return sums.findIndex((sum) => sum > luck * total);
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

// Which rows of the table a flat observation selects. rl/nets/sparse/slots.py explains the words.

const PRIME = 2 ** 31 - 1;

/** Gives one view: a list of rows within the player's half. */
export function selectSlots({ edges, read_slots, codes, terms, multipliers, hash_rows, per_player }, observation) {
  const slots = observation.length;
  const edgesEach = edges.length / slots;
  const levels = new Int32Array(slots);
  for (let slot = 0; slot < slots; slot++) {
    const number = Math.fround(observation[slot]);
    while (levels[slot] < edgesEach && number >= edges[slot * edgesEach + levels[slot]]) levels[slot] += 1;
  }
  const codeOf = (reading) => codes[reading * (edgesEach + 1) + levels[read_slots[reading]]];

  const selected = [0];
  for (let term = 0; term < terms.length; term += 4) {
    const one = codeOf(terms[term]);
    const other = codeOf(terms[term + 1]);
    if (one >= 0 && other >= 0) selected.push(terms[term + 2] + terms[term + 3] * one + other);
  }
  for (let block = 0; block * slots < multipliers.length; block++) {
    const hash = levels.reduce((sum, level, slot) => (sum + level * multipliers[block * slots + slot]) % PRIME, 0);
    selected.push(per_player - (block + 1) * hash_rows + (hash % hash_rows));
  }
  return [selected];
}

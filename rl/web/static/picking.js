// Making a move by clicking its cells in turn. Several moves may begin alike, or have the very same cells.
//
// `moves` is a list of {move, cells}, and `picked` the cells that have been clicked so far.

/** The moves that begin with the picked cells. */
export const matching = (moves, picked) => moves.filter(({ cells }) => picked.every((cell, i) => cells[i] === cell));

/** The moves that need no further cell. Each gets a button. */
export const complete = (moves, picked) =>
  matching(moves, picked).filter(({ cells }) => cells.length === picked.length);

/**
 * The moves of one cell that the person may mean by a piece and then its neighbour, such as a copy in Ataxx.
 * `areNeighbours` takes two cells.
 */
function besidePicked(moves, picked, areNeighbours) {
  if (picked.length !== 1) return [];
  return moves.filter(({ cells }) => cells.length === 1 && areNeighbours(picked[0], cells[0]));
}

/** For each cell that can be clicked next, the moves that it leads to. */
export function nextCells(moves, picked, areNeighbours = () => false) {
  const next = new Map();
  for (const { move, cells } of matching(moves, picked)) {
    const cell = cells[picked.length];
    if (cell !== undefined) next.set(cell, [...(next.get(cell) ?? []), move]);
  }
  for (const { move, cells } of besidePicked(moves, picked, areNeighbours)) {
    if (!next.has(cells[0])) next.set(cells[0], [move]);
  }
  return next;
}

/** Gives {move} once a click has settled it, and otherwise {picked}, with a `remark` if the click led nowhere. */
export function afterClick(moves, picked, cell, areNeighbours = () => false) {
  const longer = [...picked, cell];
  const left = matching(moves, longer);
  if (left.length === 1 && left[0].cells.length === longer.length) return { move: left[0].move, picked: [] };
  if (left.length) return { picked: longer };
  if (picked.includes(cell)) return { picked: picked.slice(0, picked.lastIndexOf(cell)) };
  if (!picked.length) return { picked, remark: "No move starts there." };
  // A change of mind may begin another move. Away from the piece it never makes a whole one: it was more likely a slip.
  const isBeside = besidePicked(moves, picked, areNeighbours).some(({ cells }) => cells[0] === cell);
  const beginsAnother = nextCells(moves, []).has(cell) && !complete(moves, [cell]).length;
  if (isBeside || beginsAnother) return afterClick(moves, [], cell);
  return { picked: [], remark: "That move cannot go there." };
}

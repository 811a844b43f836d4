// Checking a port of the rules against games that the Python rules played.

const CLOSE = 1e-5; // Python's numbers are float32, and were written with 7 digits
const MOST_LISTED = 12;

/** Gives the number of positions that agree, or throws at the first that does not. */
export function compareWith(games, game) {
  if (!games.length) throw new Error("there are no recorded games in the module of a built-in game; pass some");
  const seen = new Map();
  games.forEach((recorded, index) => replayRecorded(game, recorded, index + 1, seen));
  return games.reduce((count, { positions }) => count + positions.length, 0);
}

function replayRecorded(game, { moves, positions }, number, seen) {
  let ply = 0;
  try {
    let position = game.start();
    for (; ply < positions.length; ply++) {
      const recorded = positions[ply];
      const key = game.key(position);
      const fault = differenceAt(game, position, recorded) ?? confusion(seen, key, recorded);
      if (fault) throw new Error(fault);
      const after = ply < moves.length ? game.step(position, moves[ply], Boolean(recorded.events)) : undefined;
      if (game.key(position) !== key) throw new Error("a method changed the state that it was given. Work on a copy");
      position = after;
    }
  } catch (cause) {
    const where = ply ? `after the moves [${moves.slice(0, ply).join(", ")}]` : "at the start";
    const message = `The rules differ from Python's ${where}, in recorded game ${number}: ${cause.message}.`;
    throw new Error(message, { cause });
  }
}

const isClose = (got, wanted) => Math.abs(got - wanted) <= CLOSE * Math.max(1, Math.abs(wanted));

/** The first thing about a position that is not as `recorded`, in words. */
function differenceAt(game, position, recorded) {
  const result = game.outcome(position);
  if (result !== null || recorded.outcome !== undefined) {
    return outcomeDifference([result ?? []].flat().map(game.inUnits), [recorded.outcome ?? []].flat());
  }
  const chances = game.chances(position);
  if (chances.length || recorded.events) return chancesDifference(chances, recorded);
  const player = game.toPlay(position);
  if (player !== recorded.to_play) return `to_play gives ${player}, and Python's gave ${recorded.to_play}`;
  return (
    legalDifference(game, game.legal(position), recorded.legal) ??
    seenDifference(game.facts, game.observe(position), recorded.observation)
  );
}

/** Each is a list of results, which is empty while the game goes on. */
function outcomeDifference(got, wanted) {
  if (got.length === wanted.length && got.every((score, i) => isClose(score, wanted[i]))) return undefined;
  const written = (scores) => JSON.stringify(scores.length > 1 ? scores : (scores[0] ?? null));
  return `outcome gives ${written(got)}, and Python's gave ${written(wanted)}`;
}

function chancesDifference(got, { events = [], probabilities }) {
  const wanted = events.map((event, i) => [event, probabilities[i]]);
  const agreesAt = ([event, probability], i) => event === wanted[i][0] && isClose(probability, wanted[i][1]);
  if (got.length === wanted.length && got.every(agreesAt)) return undefined;
  return `chances gives ${JSON.stringify(got)}, and Python's gave ${JSON.stringify(wanted)}`;
}

function legalDifference(game, got, wanted) {
  function onlyIn(one, other) {
    const others = new Set(other);
    const only = one.filter((action) => !others.has(action));
    const listed = only.slice(0, MOST_LISTED).map(game.nameOf).join(", ");
    return only.length > MOST_LISTED ? `${listed} and more` : listed;
  }

  const extra = onlyIn(got, wanted);
  const missing = onlyIn(wanted, got);
  const faults = [];
  if (extra) faults.push(`allows ${extra}, which Python's did not`);
  if (missing) faults.push(`lacks ${missing}`);
  return faults.length ? `legal ${faults.join(", and ")}` : undefined;
}

function seenDifference({ planes, observes, rows, columns, layers, has_gaps, encoding }, got, wanted) {
  const onBoard = planes ? planes * rows * columns : 0;
  if (got.length !== wanted.length) {
    const sources = [];
    if (planes) sources.push(`board_rows (${rows} rows of ${columns})`);
    if (observes) sources.push("observe");
    return `${sources.join(" with ")} gives the network ${got.length} numbers, and Python's gave ${wanted.length}`;
  }
  const place = wanted.findIndex((number, i) => !isClose(got[i], number));
  if (place < 0) return undefined;
  if (encoding) {
    const difference = `is encoded as ${got[place]} at index ${place}, and Python's as ${wanted[place]}`;
    return `the ${encoding.name} ${difference}. It needs the same parts as Python's, in the same order`;
  }
  if (place >= onBoard) {
    return `observe gives ${got[place]} at index ${place - onBoard}, and Python's gave ${wanted[place]}`;
  }
  const cell = place % (rows * columns);
  const markIn = (seen) =>
    1 + Array.from({ length: planes }, (_, plane) => seen[plane * rows * columns + cell]).indexOf(1);
  const where = `row ${Math.floor(cell / columns)}, column ${cell % columns}`;
  if (layers.length > 1 || has_gaps) return `board_rows differs from Python's in ${where}`;
  return `board_rows gives ${markIn(got)} in ${where}, and Python's gave ${markIn(wanted)}`;
}

/** The search takes states with one key for one position, so they had better be. */
function confusion(seen, key, { to_play, legal, observation, events, outcome }) {
  const content = JSON.stringify([to_play, legal, observation, events, outcome]);
  if (!seen.has(key)) seen.set(key, content);
  if (seen.get(key) === content) return undefined;
  return "this state cannot be told from a different one. Give the rules a key(state) that covers all of it";
}

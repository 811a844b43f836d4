// The game as the part of the address after "#", such as #game=connect4&moves=4,4,3&side=first&sims=600

const SIDES = ["first", "second", "both"];

export function freshGame(about) {
  return { moves: [], at: 0, side: about.side, simulations: about.simulations, checkpoint: about.checkpoint };
}

export function writeLink(about, game) {
  const moves = game.moves.map((move) => about.words?.[move - 1] ?? move);
  const fields = { game: about.game, moves: moves.join(",") || "-", side: game.side, sims: game.simulations };
  if (game.checkpoint !== about.checkpoint) fields.checkpoint = game.checkpoint;
  if (game.at < game.moves.length) fields.at = game.at;
  return `#${new URLSearchParams(fields)}`.replaceAll("%2C", ",").replaceAll("%3A", ":");
}

/**
 * Throws if the link is not for this game. Settings that this server does not offer become the nearest it does.
 * Only the rules know what a name means, so `readNames` is asked about any moves that are not plain numbers.
 */
export async function readLink(about, hash, readNames) {
  const fields = new URLSearchParams(hash.slice(1));
  const number = (name, otherwise) => (/^\d{1,15}$/.test(fields.get(name)) ? Number(fields.get(name)) : otherwise);
  if ((fields.get("game") ?? about.game) !== about.game) {
    throw new Error(`it is for ${fields.get("game").slice(0, 80)}, and this server plays ${about.game}`);
  }
  const text = fields.get("moves") || "-";
  const numbers = () => (text === "-" ? [] : text.split(about.actions > 9 || text.includes(",") ? "," : "").map(Number));
  const moves = /^(-|\d{1,9}(,\d{1,9})+|\d+)$/.test(text) ? numbers() : await readNames(text);
  const wanted = number("checkpoint", about.checkpoint);
  return {
    moves,
    at: Math.min(number("at", moves.length), moves.length),
    side: SIDES.includes(fields.get("side")) ? fields.get("side") : about.side,
    simulations: Math.min(number("sims", about.simulations), about.max_simulations),
    checkpoint: about.checkpoints.reduce((a, b) => (Math.abs(b - wanted) < Math.abs(a - wanted) ? b : a)),
  };
}

// The game as the part of the address after "#", such as #game=connect4&moves=4,4,3&side=first&sims=600&checkpoint=100
//
// If a setting changed during the game, `earlier` has those of the first moves, as COUNT:SIDE:SIMS:CHECKPOINT:LEVEL,...
// With something hidden, a link has no moves, only the id of the `deal` that the server keeps.

import { freshGame, isReviewing, isSide, settingsOf } from "./game.js";

export function writeLink(about, game) {
  const moves = game.moves.map((move) => about.words?.[move - 1] ?? move);
  const [side, sims, checkpoint, level] = writeSettings(game);
  const fields = { game: about.game, moves: moves.join(",") || "-", side, sims, checkpoint, level };
  const hasLuck = about.chance || [game, ...game.made].some((settings) => settings.level < about.levels);
  if (hasLuck) fields.seed = game.seed;
  const earlier = writeEarlier(game);
  if (earlier) fields.earlier = earlier;
  if (isReviewing(game)) fields.at = game.at;
  if (!game.help) fields.help = "off";
  return hashOf(fields);
}

export function writeDealLink(about, deal, { side, checkpoint, level, help }) {
  const fields = { game: about.game, deal: deal ?? "", side, checkpoint, level };
  if (!help) fields.help = "off";
  return hashOf(fields);
}

const hashOf = (fields) => `#${new URLSearchParams(fields)}`.replaceAll("%2C", ",").replaceAll("%3A", ":");

const writeSettings = ({ side, simulations, checkpoint, level }) => [side, simulations ?? "clock", checkpoint, level];

function writeEarlier(game) {
  const write = (settings) => writeSettings(settings).join(":");
  const stretches = [];
  for (const settings of game.made.map(write)) {
    if (stretches.at(-1)?.settings === settings) stretches.at(-1).count += 1;
    else stretches.push({ count: 1, settings });
  }
  if (stretches.at(-1)?.settings === write(game)) stretches.pop();
  return stretches.map(({ count, settings }) => `${count}:${settings}`).join(",");
}

/**
 * Gives {game, remark}, or throws if the link is not for this game. Settings that this server does not offer become
 * the nearest it does. Only the rules know what a name means, so `readNames` is asked about moves that are not numbers.
 */
export async function readLink(about, hash, readNames) {
  const fields = fieldsOf(about, hash);
  const moves = await readMoves(about, fields.get("moves") || "-", readNames);
  const settings = settingsIn(about, fields);
  const earlier = readEarlier(about, fields.get("earlier") ?? "", moves.length);
  const game = {
    moves,
    made: moves.map((_, ply) => earlier[ply] ?? settingsOf(settings)),
    at: Math.min(whole(fields.get("at"), moves.length), moves.length),
    ...settings,
    seed: whole(fields.get("seed"), freshGame(about).seed),
    help: fields.get("help") !== "off",
  };
  const wanted = whole(fields.get("checkpoint"), game.checkpoint);
  const remark = `This run has no checkpoint ${wanted}, so you are playing its nearest, ${game.checkpoint}.`;
  return { game, remark: wanted === game.checkpoint ? "" : remark };
}

/** Gives {deal, settings}, or throws if the link is not for this game. */
export function readDealLink(about, hash) {
  const fields = fieldsOf(about, hash);
  if (fields.has("moves")) throw new Error("this game hides something, so a link cannot give its moves");
  const { side, checkpoint, level } = settingsIn(about, fields);
  return { deal: fields.get("deal"), settings: { side, checkpoint, level, help: fields.get("help") !== "off" } };
}

function fieldsOf(about, hash) {
  const fields = new URLSearchParams(hash.slice(1));
  if ((fields.get("game") ?? about.game) !== about.game) {
    throw new Error(`it is for ${fields.get("game").slice(0, 80)}, and this server plays ${about.game}`);
  }
  return fields;
}

async function readMoves(about, text, readNames) {
  if (text === "-") return [];
  if (/^\d{1,9}(,\d{1,9})+$/.test(text)) return text.split(",").map(Number);
  if (!/^\d+$/.test(text)) return readNames(text);
  const isDigitPerMove = about.actions <= 9 && !about.chance;
  return isDigitPerMove ? [...text].map(Number) : [Number(text)];
}

/** The settings of each of the first moves, of which there are at `most` so many. */
function readEarlier(about, text, most) {
  return text.split(",").flatMap((stretch) => {
    const [count, ...settings] = stretch.split(":");
    return Array(Math.min(whole(count, 0), most)).fill(readSettings(about, ...settings));
  });
}

function settingsIn(about, fields) {
  return readSettings(about, ...["side", "sims", "checkpoint", "level"].map((name) => fields.get(name)));
}

function readSettings(about, side, simulations, checkpoint, level) {
  const wanted = whole(checkpoint, about.checkpoint);
  const sims = whole(simulations, freshGame(about).simulations);
  // Settings that are all there but for the level are a saved game's, at the best. A few typed ones follow the server.
  const usualLevel = side && simulations && checkpoint ? about.levels : about.level;
  return {
    side: side && isSide(about, side) ? side : about.side,
    simulations: sims && Math.min(sims, about.max_simulations),
    level: Math.min(Math.max(whole(level, usualLevel), 1), about.levels),
    checkpoint: about.checkpoints.reduce((a, b) => (Math.abs(b - wanted) < Math.abs(a - wanted) ? b : a)),
  };
}

const whole = (text, otherwise) => (/^\d{1,15}$/.test(text) ? Number(text) : otherwise);

// A game as a person tells it: turn by turn, with who rolled what, and who could not move.
//
// A turn is {seat, deeds, isOver}, with all that a seat did before another's turn. A deed is {label, rolled, ply}.

import { listed } from "./elements.js";
import { byChance, hasStopped } from "./game.js";

export function turnsOf(position) {
  const turns = [];
  position.played.forEach((label, ply) => {
    const seat = position.turns[ply];
    if (turns.at(-1)?.seat !== seat) turns.push({ seat, deeds: [] });
    const turn = turns.at(-1);
    const isLastOfGame = ply === position.played.length - 1 && hasStopped(position);
    turn.deeds.push({ label, ply, rolled: byChance(position, ply) });
    turn.isOver = position.turns[ply + 1] !== seat && !isLastOfGame;
  });
  return turns;
}

/** Such as "rolled 4 and 6, then played hold". */
export function turnText(turn) {
  const saysNothing = ({ label, rolled }, index) => !rolled && /^roll$/i.test(label) && turn.deeds[index + 1]?.rolled;
  const deeds = turn.deeds.filter((deed, index) => !saysNothing(deed, index));
  return deedsText(deeds) + stuckText(turn);
}

/** Only the rolls with which a turn ends, or nothing if it ends with a move. */
export function lastRollsText(turn) {
  const rolls = turn.deeds.slice(turn.deeds.findLastIndex(({ rolled }) => !rolled) + 1);
  return rolls.length ? deedsText(rolls) + stuckText(turn) : "";
}

/** Chance gives cards and coins too. An event is taken for dice if its label says so, or has only digits. */
export function chanceWords(label) {
  const pips = label.replace(/^roll(ed|s)?:?\s+/i, "");
  const isDice = pips !== label || /^[\d\s,+-]+$/.test(label);
  return isDice ? { verb: "rolled", what: pips } : { verb: "got", what: label };
}

function deedsText(deeds) {
  const groups = [];
  for (const { label, rolled } of deeds) {
    const { verb, what } = rolled ? chanceWords(label) : { verb: "played", what: label };
    if (groups.at(-1)?.verb !== verb) groups.push({ verb, labels: [] });
    groups.at(-1).labels.push(what);
  }
  const phrases = groups.map(({ verb, labels }) => `${verb} ${listed(labels)}`);
  return phrases.length > 1 ? `${phrases.slice(0, -1).join(", ")}, then ${phrases.at(-1)}` : phrases[0];
}

function stuckText({ deeds, isOver }) {
  if (!isOver || !deeds.at(-1).rolled) return "";
  return deeds.every(({ rolled }) => rolled) ? ", and could not move" : ", and could not go on";
}

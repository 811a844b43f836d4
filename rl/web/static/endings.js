// How a game ended, in words. An `outcome` is as a class gives it: the first player's result, or a list of everyone's.
//
// `nameOf(seat)` gives a sentence's subject, such as "You" or "Player 2".

import { listed } from "./elements.js";

/** For a position at which play has stopped. */
export function endText(about, { outcome, limit, limit_text: limitText }, nameOf) {
  if (limit === "safety") return limitText;
  const text = resultText(about, outcome, nameOf);
  return limit ? `${limitText} ${text}` : text;
}

/** Each seat's score as a line of table.js, where each has one. */
export function scoreLines({ score_range: range }, { outcome }, nameOf) {
  if (!range || !Array.isArray(outcome)) return [];
  return [{ text: outcome.map((score, seat) => `${nameOf(seat)} scored ${amount(score)}.`).join(" ") }];
}

function resultText({ players, score_range: range }, outcome, nameOf) {
  if (Array.isArray(outcome)) return range ? ownScores(outcome, range, nameOf) : sharedWins(outcome, nameOf);
  if (players === 1 && range) return `The score is ${amount(outcome)}, ${outOf(range)}.`;
  if (players === 1) return outcome > 0 ? "It is solved." : "It is not solved.";
  if (range) return opposedScores(outcome, range, nameOf);
  return outcome === 0 ? "A draw." : cheered(whoWins([nameOf(outcome > 0 ? 0 : 1)]));
}

/** A draw is 0 or, if the scores do not pass through 0, their middle. */
function opposedScores(score, [low, high], nameOf) {
  const isMargin = low < 0 && high > 0;
  const lead = isMargin ? score : score - (low + high) / 2;
  const verdict = lead ? whoWins([nameOf(lead > 0 ? 0 : 1)]) : "A draw";
  if (isMargin && !lead) return "A draw.";
  if (isMargin) return `${verdict} by ${amount(Math.abs(score))}, out of a possible ${amount(lead > 0 ? high : -low)}.`;
  if (low !== 0) return `${verdict}. ${nameOf(0)} scored ${amount(score)}, ${outOf([low, high])}.`;
  const shares = [score, high - score].sort((a, b) => b - a);
  return `${verdict}, ${shares.map(amount).join(" to ")}, ${outOf([low, high])}.`;
}

function ownScores(scores, range, nameOf) {
  const best = Math.max(...scores);
  const winners = seatsWith(scores, best).map(nameOf);
  if (winners.length === scores.length) return `Everyone scores ${amount(best)}, ${outOf(range)}.`;
  return `${whoWins(winners)} with ${amount(best)}, ${outOf(range)}.`;
}

function sharedWins(results, nameOf) {
  const winners = seatsWith(results, 1).map(nameOf);
  const losers = seatsWith(results, -1).map(nameOf);
  if (winners.length === results.length) return "Everyone wins!";
  if (losers.length === results.length) return "Everyone loses.";
  if (winners.length) return cheered(whoWins(winners));
  return losers.length ? `Nobody wins. ${listed(losers)} lost.` : "A draw.";
}

const seatsWith = (results, wanted) => [...results.keys()].filter((seat) => results[seat] === wanted);

function whoWins(names) {
  const youFirst = [...names.filter((name) => name === "You"), ...names.filter((name) => name !== "You")];
  return `${listed(youFirst)} ${names.length > 1 || names[0] === "You" ? "win" : "wins"}`;
}

const cheered = (verdict) => `${verdict}${verdict.startsWith("You ") ? "!" : "."}`;

const amount = (score) => `${Number(score.toPrecision(6))}`.replace(/^-/, "−");

function outOf([low, high]) {
  return low === 0 ? `out of ${amount(high)}` : `on a scale from ${amount(low)} to ${amount(high)}`;
}
